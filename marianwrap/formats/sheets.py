"""Rows of cells from TSV, CSV and workbooks, and cells that are safe to export."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from marianwrap.errors import InputError
from marianwrap.formats.files import MAX_DOCUMENT, check_expansion, read_whole
from marianwrap.formats.plain import read_ended_lines

Row = tuple[int, list[str]]  # with the number of its line
TABBED = (".tsv", ".tab", ".txt", ".utf8", "")
WORKBOOKS = (".xlsx", ".xlsm")
MAX_CELLS = 20_000_000  # in the rectangle that a sheet's cells span

_FORMULA = re.compile(r"""['\s]*["=+\-@]""")
_OLD_MAC_LINE = re.compile(r"[^\r]+\r?|\r")


def guard(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet could take for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def read_sheets(path: Path, suffix: str, quoted_tabs: bool) -> Iterator[Iterator[Row]]:
    """The tables of a file. `quoted_tabs` says whether a TSV may quote its cells."""
    if suffix in WORKBOOKS:
        yield from _worksheets(path)
        return
    lines = _lines(path)
    head = list(islice(lines, 50))
    lines = chain(head, lines)
    separator = _separator(head, suffix)
    if separator != "\t" or suffix == ".csv":
        yield _quoted_rows(path, lines, separator)
    elif quoted_tabs:
        yield iter(_tabbed_glossary(path, list(lines)))
    else:
        yield _bare_rows(lines)


def _lines(path: Path) -> Iterator[str]:
    lines = read_ended_lines(path)
    first = next(lines, "")
    if first.endswith("\n"):
        return chain([first], lines)
    return iter(_OLD_MAC_LINE.findall(first))


def _separator(head: list[str], suffix: str) -> str:
    """The separator that cuts most rows into the same number of cells."""
    if head and (told := re.fullmatch(r'"?sep=([^"\s]|\t)"?\s*', head[0])):
        return told[1]
    if suffix != ".csv" and (suffix not in (".tsv", ".tab") or any("\t" in line for line in head)):
        return "\t"

    def regularity(separator: str) -> tuple[int, int]:
        text = re.sub(r'"[^"]*"', "", "".join(head))
        counts = Counter(line.count(separator) for line in re.split(r"[\r\n]+", text))
        del counts[0]
        return counts.total(), max(counts.values(), default=0)

    return max("\t;,", key=regularity)


def _bare_rows(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        yield number, line.removesuffix("\n").removesuffix("\r").split("\t")


def _quoted_rows(path: Path, lines: Iterable[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {number}: is not valid CSV ({error}); "
            'close each quoted cell, and write a quote inside one as ""'
        ) from error


def _tabbed_glossary(path: Path, lines: list[str]) -> list[Row]:
    """Excel quotes cells in a TSV and OmegaT does not, so quotes count only if they all fit."""
    try:
        rows = list(_quoted_rows(path, lines, "\t"))
    except InputError:
        return list(_bare_rows(lines))
    swallowed = any("\t" in cell and "\n" in cell for _, cells in rows for cell in cells)
    return list(_bare_rows(lines)) if swallowed else rows


def _worksheets(path: Path) -> Iterator[Iterator[Row]]:
    import python_calamine as calamine

    data = io.BytesIO(read_whole(path))
    try:
        _check_size(path, data)
        data.seek(0)
        with calamine.CalamineWorkbook.from_filelike(data) as workbook:
            sheets = [
                workbook.get_sheet_by_name(about.name)
                for about in workbook.sheets_metadata
                if about.visible == calamine.SheetVisibleEnum.Visible
                and about.typ == calamine.SheetTypeEnum.WorkSheet
            ]
    except InputError:
        raise
    except Exception as error:  # damage surfaces from zipfile, zlib and calamine alike
        raise InputError(
            f"{path}: is not a readable workbook ({error}); save it as .xlsx without a password"
        ) from error
    for sheet in sheets:
        if sheet.start:
            rows = enumerate(sheet.to_python(), sheet.start[0] + 1)
            yield ((number, [_text(cell) for cell in cells]) for number, cells in rows)


def _check_size(path: Path, data: io.BytesIO) -> None:
    """Calamine allots every cell up to the farthest one, so look before it does."""
    with zipfile.ZipFile(data) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        check_expansion(path, unpacked, len(data.getbuffer()))
        if unpacked > MAX_DOCUMENT:
            raise InputError(f"{path}: unpacks to over {MAX_DOCUMENT >> 20} MB; save it as CSV")
        for member in archive.infolist():
            height = width = 0
            for cell in _FILLED_CELL.finditer(archive.read(member)):
                column = 0
                for letter in cell[1].upper():
                    column = column * 26 + letter - ord("A") + 1
                height, width = max(height, int(cell[2])), max(width, column)
            if height * width > MAX_CELLS:
                raise InputError(
                    f"{path}: a sheet spans {height:,} rows and {width:,} columns, over "
                    f"{MAX_CELLS:,} cells; delete the stray cells or save it as CSV"
                )


_FILLED_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*+(?<!/)>""")


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
