"""One reader for every bilingual file, and the writer of memory exports."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from marianwrap.errors import InputError
from marianwrap.formats.catalog import read_mo, read_po
from marianwrap.formats.files import MAX_SEGMENT, XML, create_text, format_suffix
from marianwrap.formats.gettext import catalog_units
from marianwrap.formats.plain import read_aligned
from marianwrap.formats.sheets import TABBED, WORKBOOKS
from marianwrap.formats.table import read_table, write_tsv
from marianwrap.formats.units import Unit
from marianwrap.text.languages import Pair


def read_units(
    path: Path | tuple[Path, Path], pair: Pair, skipped: Counter[str] | None = None
) -> Iterator[Unit]:
    """The units of a file, or of two line-aligned files, lazily and in order.

    What is left out is counted in `skipped`, by reason.
    """
    skipped = Counter() if skipped is None else skipped
    units = read_aligned(*path) if isinstance(path, tuple) else _read(path, pair, skipped)
    for unit in units:
        source, target = unit[0], unit[1]
        if not source or not target or source.isspace() or target.isspace():
            skipped["no target" if source.strip() else "no source"] += 1
        elif len(source) > MAX_SEGMENT or len(target) > MAX_SEGMENT:
            skipped[f"longer than {MAX_SEGMENT:,} characters"] += 1
        else:
            yield unit


def _read(path: Path, pair: Pair, skipped: Counter[str]) -> Iterator[Unit]:
    suffix = format_suffix(path)
    if suffix in (*TABBED, ".csv", *WORKBOOKS):
        return read_table(path, suffix, pair, skipped)
    if suffix in (".po", ".pot"):
        return catalog_units(path, read_po(path), pair, skipped)
    if suffix in (".mo", ".gmo"):
        return catalog_units(path, read_mo(path), pair, skipped)
    if suffix in XML:
        return _read_xml(path, pair, skipped)
    raise InputError(
        f"{path}: cannot read {suffix} files; use TMX, XLIFF, PO, MO, TSV, CSV or XLSX"
    )


def _read_xml(path: Path, pair: Pair, skipped: Counter[str]) -> Iterator[Unit]:
    from marianwrap.formats import inline, tmx, xliff, xml

    root = xml.root_name(path)
    read = {"tmx": tmx.read_tmx, "xliff": xliff.read_xliff}.get(root)
    if not read:
        cause = "is a glossary (TBX)" if root in ("martif", "tbx") else f"starts with <{root}>"
        raise InputError(f"{path}: {cause}; bilingual XML must be TMX or XLIFF")
    with inline.depth_checked(path):
        yield from read(path, pair, skipped)


def write_units(path: Path, units: Iterable[Unit], pair: Pair) -> int:
    """Write TMX or TSV, by the suffix, and return the number of units."""
    suffix = format_suffix(path, writing=True)
    if suffix not in (".tmx", ".tsv"):
        raise InputError(f"{path}: name the output .tmx or .tsv, with .gz after it if you like")
    with create_text(path) as file:
        if suffix == ".tsv":
            return write_tsv(file, units, pair)
        from marianwrap.formats.tmx import write_tmx

        return write_tmx(file, units, pair)
