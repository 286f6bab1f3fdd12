"""A user's file as bytes or text, however it was packed or encoded."""

import codecs
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

from cleanclust.errors import InvalidInput, LimitExceeded, examples
from cleanclust_ingest.tabular.allowance import claim

_BLOCK_BYTES = 1 << 18
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # the likeliest first
_LONGEST_LINE = 256 << 20
_MOST_LAYERS = 3
_BYTES_PER_STRING = 80  # in a list, beside its characters
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


@dataclass(frozen=True)
class InputFile:
    """A file to read. Its kind is told by content, and messages show `name`, never `path`.

    `check` is called for each block read, and may raise to stop the reading.
    """

    path: Path
    name: str
    max_bytes: int = 32 << 30
    check: Callable[[], None] = lambda: None

    def error(self, message: str, line: int | None = None, column: int | None = None) -> InvalidInput:
        """An error that names this file, and the line and column (from 1) where given."""
        return located_error(self.name, message, line, column)

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """The content, with gzip and zip unpacked. A workbook, though a zip itself, is left whole."""
        with ExitStack() as stack:
            stream: IO[bytes] = stack.enter_context(self.path.open("rb"))
            try:
                for _ in range(_MOST_LAYERS):
                    stream = stack.enter_context(self._unpacked(stream))
            # zipfile raises the last three for unknown methods, passwords and impossible offsets.
            except (*_DAMAGE, NotImplementedError, RuntimeError, ValueError) as error:
                raise (error if isinstance(error, InvalidInput) else _damaged(self)) from None
            yield io.BufferedReader(_Guarded(self, stream), _BLOCK_BYTES)

    def blocks(self) -> Iterator[str]:
        """The text, a block of whole lines at a time. Every line ends in a line feed."""
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        begun: list[str] = []
        for piece in self._decoded():
            whole, newline, rest = newlines.decode(piece).rpartition("\n")
            if newline:
                yield "".join([*begun, whole, newline])
                begun = []
            begun.append(rest)
            if len(begun) * _BLOCK_BYTES > _LONGEST_LINE:
                raise self.error(
                    f"a line is longer than {_LONGEST_LINE >> 20} MB. Check that it is the right file."
                )
        if last := "".join(begun):
            yield last + "\n"

    def lines(self, kept: bool = True) -> Iterator[str]:
        """Every line, blank ones too, without its ending. Memory is claimed for lines that are `kept`."""
        for block in self.blocks():
            claim(self.name, size_as_cells(block) if kept else 0)
            start = 0
            while (end := block.find("\n", start)) >= 0:  # `split` is far slower on a matrix's long lines
                yield block[start:end]
                start = end + 1

    def content(self) -> io.BytesIO:
        """All the unpacked bytes, for formats that are not read from start to end."""
        content = io.BytesIO()
        with self.open() as stream:
            while block := stream.read(_BLOCK_BYTES):
                claim(self.name, content.write(block))
        content.seek(0)
        return content

    def _unpacked(self, stream: IO[bytes]) -> IO[bytes]:
        magic = stream.read(4)
        stream.seek(0)
        if magic.startswith(b"\x1f\x8b"):
            return cast(IO[bytes], gzip.GzipFile(fileobj=stream))
        if magic not in (b"PK\x03\x04", b"PK\x05\x06"):
            return stream
        archive = zipfile.ZipFile(stream)
        if _WORKBOOK_PARTS.intersection(archive.namelist()):
            if unzipped_size(archive) > self.max_bytes:
                raise _too_large(self)
            stream.seek(0)
            return stream
        names = [name for name in archive.namelist() if not _is_clutter(name)]
        if len(names) != 1:
            held = f"{len(names)} files ({examples(names)})" if names else "no file"
            raise self.error(f"the zip archive holds {held}. Unpack it and give the one file to read.")
        return archive.open(names[0])

    def _decoded(self) -> Iterator[str]:
        # ASCII reads alike in every encoding, so the first block that has anything else is the sample.
        decoder = None
        with self.open() as stream:
            while block := bytearray(stream.read(_BLOCK_BYTES)):
                while block[-1] > 127 and (more := stream.read(2)):  # never end inside a character
                    block += more
                if decoder is None and not block.isascii():
                    decoder = codecs.getincrementaldecoder(_encoding(bytes(block)))()
                try:
                    piece = (decoder.decode(block) if decoder else block.decode()).replace("\ufeff", "")
                except UnicodeError:
                    piece = "\0"
                if "\0" in piece:
                    raise self.error("this is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
                yield piece


def located_error(
    name: str, message: str, line: int | None = None, column: int | None = None
) -> InvalidInput:
    """An error that reads `name, line 3, column 2: message`."""
    place = "".join(f", {what} {at}" for what, at in (("line", line), ("column", column)) if at is not None)
    return InvalidInput(f"{name}{place}: {message}")


def size_as_cells(text: str) -> int:
    """About the bytes that tab-separated text takes once it is cut into strings."""
    return 2 * len(text) + _BYTES_PER_STRING * (text.count("\t") + text.count("\n") + 2)


def unzipped_size(archive: zipfile.ZipFile) -> int:
    return sum(part.file_size for part in archive.infolist())


def _encoding(sample: bytes) -> str:
    import charset_normalizer  # Few files need it, and every start of the server would load it.

    matches = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=10)
    return min((match.encoding for match in matches), key=_ENCODINGS.index, default="utf_8")


def _is_clutter(name: str) -> bool:
    return name.endswith(("/", ".DS_Store")) or name.startswith("__MACOSX/")


def _damaged(file: InputFile) -> InvalidInput:
    return file.error("the gzip or zip archive is truncated, damaged or locked. Download or pack it again.")


def _too_large(file: InputFile) -> LimitExceeded:
    return LimitExceeded(
        f"{file.name} unpacks to more than the limit of {file.max_bytes:,} bytes. Give a smaller file; "
        "an operator can raise the setting limits.unpacked_bytes."
    )


class _Guarded(io.RawIOBase):
    """Counts the unpacked bytes, and words the failures of the unpacking."""

    def __init__(self, file: InputFile, stream: IO[bytes]) -> None:
        self._file, self._stream, self._size = file, stream, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._file.check()
        try:
            count: int = cast(io.BufferedIOBase, self._stream).readinto(buffer)
        except _DAMAGE:
            raise _damaged(self._file) from None
        self._size += count
        if self._size > self._file.max_bytes:
            raise _too_large(self._file)
        return count
