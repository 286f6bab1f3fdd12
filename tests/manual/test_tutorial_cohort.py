"""The cohort tutorial runs as written on the real cohorts, and gives what it says."""

import re
from pathlib import Path

import pytest

import cleanclust
from tests.shared import shared

PAGE = (Path(__file__).resolve().parents[2] / "docs/tutorial-cohort.md").read_text()


@pytest.mark.slow
def test_it_runs_and_gives_the_quoted_figures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("unc", "duke", "scanb"):
        for file in (f"{name}.expression.tsv.gz", f"{name}.clinical.tsv"):
            Path(file).symlink_to(shared(f"cohorts/{file}"))
    with cleanclust.connect("cleanclust.duckdb") as lab:
        lab.ingest_genes(shared("annotation/gene_info.gz"))
        lab.ingest_go(shared("annotation/go-basic.obo.gz"), shared("annotation/gene2go.gz"), species="human")
        made = {}
        exec("".join(re.findall(r"^```python\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)), made)

    table, modules = made["table"], made["scores"].module_traits.set_index("label")
    basal, here = table["Basal-like"], modules.loc[made["module"]]
    quoted = [
        "groups of {}, {} and {}".format(*table.sum(axis=1)),
        f"second holds {basal.iloc[1]} of the {basal.sum()} basal-like",
        *(
            f"| {name} | {check.fit_p:.3f} | {check.outcome_p:.3f} |"
            for name, check in made["checks"].items()
        ),
        f"with {here['size']} genes. In UNC its hazard ratio is {here['hazard_ratio']:.2f}",
        f"from {len(modules)} modules",
        "measures {found} of its genes".format_map(made["carried"]),
        "is {correlation:.2f}, against {random_correlation:.2f}".format_map(made["carried"]),
        "an r2 of {r2:.2f}".format_map(made["grade"]),
        "is {hazard_ratio:.2f} ({lower:.2f} to {upper:.2f}), with a q of {q:.3f}".format_map(made["pooled"]),
        "which is {p_random:.3f}".format_map(made["pooled"]),
    ]
    assert [words for words in quoted if words not in " ".join(PAGE.split())] == []
    assert Path("unc.html").exists() and Path("prognosis.html").exists()
