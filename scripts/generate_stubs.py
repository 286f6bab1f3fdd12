"""Writes the Python stubs of the proto files, or with --check fails where the committed ones are stale."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorSet

ROOT = Path(__file__).resolve().parents[1]
TARGET = ROOT / "client/cleanclust/v1"


def comments(described: FileDescriptorSet) -> Iterator[tuple[str, str]]:
    """The comment on each service, RPC, message and field. Python's descriptors lack them."""
    for file in described.file:
        for location in file.source_code_info.location:
            if location.leading_comments and len(location.path) in (2, 4) and location.path[0] in (4, 6):
                element, names = file, []
                for number, place in zip(location.path[::2], location.path[1::2], strict=True):
                    element = getattr(element, element.DESCRIPTOR.fields_by_number[number].name)[place]
                    names.append(element.name)
                yield ".".join(names), " ".join(location.leading_comments.split())


def generate() -> dict[str, bytes]:
    protos = sorted(str(path.relative_to(ROOT / "proto")) for path in (ROOT / "proto").rglob("*.proto"))
    tools = Path(sys.executable).parent
    with tempfile.TemporaryDirectory() as folder:
        plugins = [f"--plugin={tools / name}" for name in ("protoc-gen-mypy", "protoc-gen-mypy_grpc")]
        outputs = [f"--python_out={folder}", f"--grpc_python_out={folder}"]
        outputs += [f"--mypy_out=quiet:{folder}", f"--mypy_grpc_out=quiet:{folder}"]
        outputs += [f"--descriptor_set_out={folder}/described", "--include_source_info"]
        command = [sys.executable, "-m", "grpc_tools.protoc", "-I.", *plugins, *outputs, *protos]
        if subprocess.run(command, cwd=ROOT / "proto", check=False).returncode:
            sys.exit(1)
        stubs = {path.name: path.read_bytes() for path in Path(folder).rglob("*.py*")}
        described = FileDescriptorSet.FromString(Path(folder, "described").read_bytes())
    stubs["comments.json"] = f"{json.dumps(dict(comments(described)), indent=0)}\n".encode()
    return stubs | {"__init__.py": b'"""Generated from proto/cleanclust/v1 by `make stubs`."""\n'}


def main() -> None:
    stubs = generate()
    TARGET.mkdir(exist_ok=True)
    present = {path.name: path.read_bytes() for path in TARGET.glob("*.*")}
    stale = sorted(name for name in stubs.keys() | present.keys() if stubs.get(name) != present.get(name))
    if "--check" in sys.argv:
        sys.exit(f"Stale stubs, run `make stubs`: {', '.join(stale)}" if stale else 0)
    for name in stale:
        if name in stubs:
            (TARGET / name).write_bytes(stubs[name])
        else:
            (TARGET / name).unlink()


if __name__ == "__main__":
    main()
