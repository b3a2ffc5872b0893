"""The visible sheets of an XLSX workbook, as rows of text."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import python_calamine as calamine

from marianwrap.errors import InputError
from marianwrap.formats.concepts import MAX_SYNONYMS
from marianwrap.formats.files import MAX_DOCUMENT, check_expansion, read_whole

MAX_CELLS = 20_000_000  # in the rectangle that a sheet's filled cells span

_ROW_OR_CELL = re.compile(rb"<(?:\w+:)?(row|c)(?=[\s/>])([^<>]*+)>(?:\s*<(?:\w+:)?v>(\d{1,9})<)?")
_REFERENCE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{0,9})(\d{1,12})""")
_SHARED = re.compile(rb"""\st\s*=\s*["']s["']""")


def read_workbook(path: Path) -> Iterator[Iterator[tuple[int, list[str]]]]:
    data = read_whole(path)
    try:
        _check_size(path, data)
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            for about in workbook.sheets_metadata:
                if (about.typ, about.visible) == (
                    calamine.SheetTypeEnum.WorkSheet,
                    calamine.SheetVisibleEnum.Visible,
                ):
                    yield _rows(workbook.get_sheet_by_name(about.name, load_merged_cells=True))
    except InputError:
        raise
    except Exception as error:  # damage surfaces from zipfile, zlib and calamine alike
        raise InputError(
            f"{path}: is not a readable workbook ({error}); save it as .xlsx without a password"
        ) from error


def _rows(sheet: calamine.CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    top, left = sheet.start or (0, 0)
    rows = [[_text(cell) for cell in cells] for cells in sheet.to_python()]
    # A term merged down over the rows of its translations belongs to each of them.
    for (first, column), (last, _) in sheet.merged_cell_ranges:
        if first >= top and last - first < MAX_SYNONYMS and 0 <= column - left < sheet.width:
            for cells in rows[first - top + 1 : last - top + 1]:
                cells[column - left] = rows[first - top][column - left]
    return enumerate(rows, top + 1)


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _check_size(path: Path, data: bytes) -> None:
    """Calamine allots every cell up to the farthest one and copies each shared string into its
    cells, and it ends the process if memory runs out. So measure before it does."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        size = sum(member.file_size for member in members)
        check_expansion(path, size, len(data))
        lengths: list[int] = []
        for member in sorted(
            members, key=lambda member: "sharedstr" not in member.filename.lower()
        ):
            if size > MAX_DOCUMENT:
                break
            content = archive.read(member)
            if "sharedstr" in member.filename.lower():
                lengths = [len(item) for item in re.split(rb"<(?:\w+:)?si[\s/>]", content)[1:]]
                continue
            height, width, copied = _extent(content, lengths)
            size += copied
            if height * width > MAX_CELLS:
                raise InputError(
                    f"{path}: a sheet spans {height:,} rows and {width:,} columns, over "
                    f"{MAX_CELLS:,} cells; delete the stray cells or save it as CSV"
                )
    if size > MAX_DOCUMENT:
        raise InputError(f"{path}: unpacks to over {MAX_DOCUMENT >> 20} MB; save it as CSV")


def _extent(sheet: bytes, lengths: list[int]) -> tuple[int, int, int]:
    """The last filled row and column, and the bytes that cells take from the shared strings."""
    height = width = copied = row = column = 0
    for found in _ROW_OR_CELL.finditer(sheet):
        name, attributes, value = found.groups()
        reference = _REFERENCE.search(attributes)
        if name == b"row":
            row, column = int(reference[2]) if reference else row + 1, 0
            continue
        column += 1
        if reference:
            row, column = int(reference[2]), 0
            for letter in reference[1].upper():
                column = column * 26 + letter - ord("A") + 1
        if not attributes.endswith(b"/"):
            height, width = max(height, row), max(width, column)
        if value and int(value) < len(lengths) and _SHARED.search(attributes):
            copied += lengths[int(value)]
    return height, width, copied
