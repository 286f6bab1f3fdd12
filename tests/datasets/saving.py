"""Test input in the forms that people save it in."""

import io
import zipfile

import openpyxl

from cleanclust_ingest.tabular.files import InputFile


def saved(folder, content, name="table.txt", **options):
    """Text or bytes as an uploaded file, whose path says nothing of its kind."""
    path = folder / f"upload-{name}.bin"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return InputFile(path, name, **options)


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
