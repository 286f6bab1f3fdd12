"""Writes the R package's functions and their help from the client, or with --check fails where stale."""

import ast
import importlib
import inspect
import json
import pkgutil
import re
import sys
from functools import cached_property
from pathlib import Path
from textwrap import fill
from typing import get_args

import cleanclust
from cleanclust import results
from cleanclust.calls.gene_lists import ListOptions
from cleanclust.jobs import Job

PACKAGE = Path(__file__).resolve().parents[1] / "client/r"
MADE = "Made from the Python client by `make references`."
GENERATED = ("R/lab.R", "man/cc_*.Rd", "man/cleanclust_*.Rd")
METHODS = {n: m for n, m in inspect.getmembers(cleanclust.Lab, inspect.isfunction) if n[0] != "_"}
RESERVED = {"function", "repeat", "next"}
IN_R = {
    r"A DataFrame or an AnnData object": "A matrix, data frame, ExpressionSet or SummarizedExperiment",
    r"\bNone\b": "NULL",
    r"\bTrue\b": "TRUE",
    r"\bFalse\b": "FALSE",
    r"\bDataFrame": "data frame",
    r"\bSeries\b": "named vector",
    r"\bdict(s?)\b": r"named list\1",
    r"\bpd\.NA\b|\bNaN\b": "NA",
    r"pair, with NULL": "pair, with NA",
    r"as (`scipy\.cluster\.hierarchy`|SciPy) takes it": "as an `hclust`",
    r"a matplotlib figure, (save .*), and return it": r"a figure, or \1",
    r'\{"(\w+)": ': r"list(\1 = ",
    r', "(\w+)": ': r", \1 = ",
    r"(?<== )([^{}]*?)(\}+)": lambda match: match[1] + ")" * len(match[2]),
    r'attrs\[("\w+")\]': r"attr(x, \1)",
    r"\blab\.(\w+)\(": r"cc_\1(lab, ",
    r'\[("[^\]]*")\]': r"c(\1)",
}
# For parameters that a method's docstring leaves to its summary or to their names.
COMMON = {
    "lab": "What `connect` returns.",
    "...": "Not used: the arguments after it need their full names.",
    "path": "The file to write.",
    "symbols": "Give gene symbols.",
    "collection": "A collection's name, such as `go`, or its release.",
    "set_id": "The set's id in its collection.",
    "gene": "An Entrez id, a symbol or an Ensembl id.",
    "species": "A species' name or taxon.",
    "sets": "The collections to use.",
    "ids": "Gene ids, or their file.",
    "genes": "Gene ids, or their file.",
    "lists": "A list of vectors of gene ids, or of their files.",
    "active": "Only the jobs that are queued or running.",
    "confirm": "Nothing is deleted unless this is TRUE.",
    "family": "The kind of release, where the name alone does not settle it.",
    "what": "A result, a dataset or a collection, or its id or name.",
    "result": "A result, or its id or label.",
    "label": "A text that stands for a result.",
    "name": "Its name in the store.",
    "id": "Its id.",
    "first": "The earlier release.",
    "second": "The later release.",
    "source": "The species of the genes.",
    "target": "The species of their orthologs.",
    "one_to_one": "Leave out the genes that have several orthologs.",
    "provides": "The input that the result must give other analyses, such as `sample groups`.",
    "to": "The new owner.",
    "words": "The words to look for.",
}


def name_in_r(name):
    return f"`{name}`" if name in RESERVED else name


def literal(value):
    """A Python value as R writes it."""
    if isinstance(value, list | tuple):
        return f"c({', '.join('NA' if item is None else literal(item) for item in value)})"
    if value is None or isinstance(value, bool):
        return {None: "NULL", True: "TRUE", False: "FALSE"}[value]
    return json.dumps(value)


def formals(method):
    """Each parameter with its default in R, or with None where it has none that R can write."""
    found = {}
    for name, parameter in list(inspect.signature(method).parameters.items())[1:]:
        if parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL):
            found["..."] = None
        if parameter.kind is parameter.VAR_KEYWORD:
            for options in get_args(parameter.annotation):
                found |= {key: "TRUE" if key == "wait" else "NULL" for key in options.__annotations__}
        elif parameter.kind is not parameter.VAR_POSITIONAL:
            plain = isinstance(parameter.default, str | int | float | tuple | None)
            found[name] = literal(parameter.default) if plain else None
    return found


def usage(head, parameters, width=90):
    parts = [name_in_r(name) + (f"\0=\0{default}" if default else "") for name, default in parameters.items()]
    text = fill(f"{head}({', '.join(parts)})", width, subsequent_indent="  ", break_long_words=False)
    return text.replace("\0", " ")


def functions():
    parts = [f"# {MADE}"]
    for name, method in METHODS.items():
        head = usage(f"cc_{name} <- function", {"lab": None} | formals(method))
        parts.append(f'{head} {{\n  call_lab("{name}")\n}}')
    return "\n\n".join(parts) + "\n"


def code_in_r(node):
    """An example's statement or expression. Raises NotImplementedError at one that has no plain R form."""
    match node:
        case ast.Expr(value):
            return code_in_r(value)
        case ast.Assign([target], value):
            return f"{code_in_r(target)} <- {code_in_r(value)}"
        case ast.Name(name):
            return name
        case ast.Constant(value):
            return literal(value)
        case ast.UnaryOp(ast.USub(), operand):
            return f"-{code_in_r(operand)}"
        case ast.Attribute(value, name) | ast.Subscript(value, ast.Constant(str(name))):
            return f"{code_in_r(value)}${name if name.isidentifier() else f'`{name}`'}"
        case ast.List(items) | ast.Tuple(items):
            if all(isinstance(item, ast.Constant) for item in items):
                return literal([item.value for item in items])
            return f"list({', '.join(map(code_in_r, items))})"
        case ast.Dict(keys, values):
            pairs = zip(keys, values, strict=True)
            entries = (f"{json.dumps(code_in_r(key).strip(chr(34)))} = {code_in_r(v)}" for key, v in pairs)
            return f"list({', '.join(entries)})"
        case ast.Call(ast.Attribute(owner, name) as function, arguments, keywords):
            given = [*map(code_in_r, arguments), *(f"{k.arg} = {code_in_r(k.value)}" for k in keywords)]
            if code_in_r(owner) == "lab":
                return f"cc_{name}({', '.join(['lab', *given])})"
            return f"{code_in_r(function)}({', '.join(given)})"
    raise NotImplementedError


def example_in_r(example):
    try:
        lines = [code_in_r(statement) for statement in ast.parse(example).body]
    except (NotImplementedError, SyntaxError):
        return ""
    return "\n".join(re.sub(r"^(.{60,90},) (?=\w+ = )", "\\1\n  ", x) if len(x) > 95 else x for x in lines)


def sections(owner):
    """A docstring's text, and its indented parts by heading."""
    text, *rest = re.split(r"(?m)^(Args|Attributes|Returns|Example):\n", inspect.getdoc(owner) or "")
    return text.strip(), {
        h: inspect.cleandoc("\n" + body) for h, body in zip(rest[::2], rest[1::2], strict=True)
    }


def entries(text):
    """The `name: text` entries of a docstring's part."""
    found = re.findall(r"(?m)^(\w+(?:, \w+)*): (.*(?:\n +.*)*)", text)
    return {name: meaning for names, meaning in found for name in names.split(", ")}


def escaped(text):
    return re.sub(r"[\\%{}]", r"\\\g<0>", text)


def escaped_code(code):
    return re.sub(r"[\\%]", r"\\\g<0>", code)


def prose(text):
    """A docstring's words as Rd, in R's terms."""

    def code(match):
        word = match[1]
        return rf"\code{{\link{{{word}}}}}" if word == "connect" else rf"\verb{{{word}}}"

    paragraphs = []
    for paragraph in text.split("\n\n"):
        paragraph = " ".join(paragraph.split())
        for python, r in IN_R.items():
            paragraph = re.sub(python, r, paragraph)
        paragraphs.append(re.sub(r"`([^`]+)`", code, escaped(paragraph)))
    return "\n\n".join(paragraphs)


def topic(kind):
    return "cleanclust_" + re.sub(r"(?<=[a-z])(?=[A-Z])", "_", kind.__name__).lower()


def links(kinds):
    return ", ".join(rf"\code{{\link{{{topic(kind)}}}}}" for kind in kinds)


def page(name, title, **parts):
    blocks = [f"\\{part}{{\n{text}\n}}" for part, text in parts.items() if text]
    return "\n".join(
        [
            f"% {MADE}",
            r"\encoding{UTF-8}",
            rf"\name{{{name}}}",
            rf"\alias{{{name}}}",
            rf"\title{{{title}}}",
            *blocks,
            "",
        ]
    )


def items(described):
    return "\n".join(rf"\item{{{name}}}{{{text}}}" for name, text in described.items())


def function_page(name, method, classes):
    text, parts = sections(method)
    signature = inspect.signature(method)
    known = (
        entries(sections(cleanclust.Lab.enrich)[1]["Args"]) | entries(inspect.getdoc(ListOptions)) | COMMON
    )
    for parameter in signature.parameters.values():
        for options in get_args(parameter.annotation) if parameter.kind is parameter.VAR_KEYWORD else ():
            for holder in (*getattr(options, "__orig_bases__", ()), options):
                known |= entries(inspect.getdoc(holder) or "")
    known |= entries(parts.get("Args", ""))
    parameters = {"lab": None} | formals(method)
    returned = [
        kind for kind in classes if re.search(rf"\.{kind.__name__}\b", str(signature.return_annotation))
    ]
    if "wait" in parameters and Job not in returned:
        returned.append(Job)
    value = prose(
        parts.get("Returns", "A DataFrame." if "DataFrame" in str(signature.return_annotation) else "")
    )
    example = example_in_r(parts.get("Example", ""))
    return page(
        f"cc_{name}",
        prose(re.split(r"(?<=\w)[.:](?:\s|$)|\.$", text or name, maxsplit=1)[0]),
        description=prose(text or name),
        usage=escaped_code(usage(f"cc_{name}", parameters)),
        arguments=items({p: prose(known.get(p, "See the description.")) for p in parameters}),
        value=f"{value} See {links(returned)}.".strip() if returned else value,
        examples=example and f"\\dontrun{{\n{escaped_code(example)}\n}}",
    )


def class_page(kind, classes):
    text, parts = sections(kind)
    described = {rf"\code{{x${n}}}": prose(m) for n, m in entries(parts.get("Attributes", "")).items()}
    for name, member in vars(kind).items():
        if name[0] != "_" and (inspect.isfunction(member) or isinstance(member, property | cached_property)):
            call = usage(name, formals(member), 1000) if inspect.isfunction(member) else name
            meaning, own = sections(member)
            details = [f"`{argument}`: {help}" for argument, help in entries(own.get("Args", "")).items()]
            described[rf"\code{{x${escaped_code(call)}}}"] = prose(" ".join([meaning, *details]))
    parents = [parent for parent in kind.__mro__[1:] if parent in classes]
    inherited = f"\n\nIt also has the members of {links(parents)}." if parents else ""
    members = items({name: meaning or "As its name says." for name, meaning in described.items()})
    return page(
        topic(kind),
        f"The members of {kind.__name__} objects",
        description=prose(text) + inherited,
        details=members and f"\\describe{{\n{members}\n}}",
    )


def returned_classes():
    found = [Job]
    for entry in pkgutil.iter_modules(results.__path__):
        module = importlib.import_module(f"{results.__name__}.{entry.name}")
        classes = inspect.getmembers(module, inspect.isclass)
        found += [kind for name, kind in classes if kind.__module__ == module.__name__ and name[0] != "_"]
    return found


def files():
    classes = returned_classes()
    return {
        "R/lab.R": functions(),
        **{f"man/cc_{name}.Rd": function_page(name, method, classes) for name, method in METHODS.items()},
        **{f"man/{topic(kind)}.Rd": class_page(kind, classes) for kind in classes},
    }


if __name__ == "__main__":
    made = {PACKAGE / name: text for name, text in files().items()}
    there = {path: path.read_text("utf-8") for pattern in GENERATED for path in PACKAGE.glob(pattern)}
    for path in sorted(path for path in made.keys() | there.keys() if made.get(path) != there.get(path)):
        if "--check" in sys.argv:
            sys.exit(f"client/r/{path.relative_to(PACKAGE)} is stale: run `make references`.")
        if path in made:
            path.write_text(made[path], "utf-8", newline="\n")
        else:
            path.unlink()
