"""Opens plain and compressed files, and holds the limits on what is read."""

import bz2
import copy
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

from marianwrap.errors import InputError
from marianwrap.outputs import replacing
from marianwrap.text.languages import Pair

MAX_SEGMENT = 100_000  # characters in a source or a target
MAX_LINE = 1_000_000  # bytes in a line of a text file
MAX_DOCUMENT = 256 * 2**20  # bytes in a file that has to be held whole
MAX_EXPANSION = 500  # bytes unpacked for each byte of an archive...
FREE_EXPANSION = 16 * 2**20  # ...beyond these

XLIFF = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf")
XML = (*XLIFF, ".tmx", ".tbx", ".xml")

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_ARCHIVES = (".zip", ".mqxlz")
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def format_suffix(path: Path, writing: bool = False) -> str:
    """The suffix that names the format: `.tmx` for `a.TMX`, `a.tmx.gz` or a zip of `a.tmx`."""
    suffix = path.suffix.lower()
    if suffix in _ARCHIVES and not writing:
        with _explained(path), zipfile.ZipFile(path) as archive:
            return Path(_member(archive, path).filename).suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in _OPENERS else suffix


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or f"the file is damaged ({error})"
        raise InputError(f"{path}: cannot be read: {cause}") from error


def _member(archive: zipfile.ZipFile, path: Path) -> zipfile.ZipInfo:
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not member.filename.startswith("__MACOSX/")
    ]
    if path.suffix.lower() == ".mqxlz":  # memoQ packs a skeleton beside the document
        members = [member for member in members if member.filename.endswith(".mqxliff")]
    if len(members) != 1:
        names = ", ".join(member.filename for member in members[:5])
        raise InputError(f"{path}: holds {len(members)} files ({names}); unpack the one you want")
    return members[0]


def check_expansion(path: Path, unpacked: int, packed: int) -> None:
    if unpacked > FREE_EXPANSION + MAX_EXPANSION * packed:
        raise InputError(
            f"{path}: unpacks to over {MAX_EXPANSION} times its size; "
            "if you trust it, unpack it yourself"
        )


class _Input(io.RawIOBase):
    """Names the file in read errors, and stops an archive that unpacks without end."""

    def __init__(self, path: Path, stream: IO[bytes], packed: int | None) -> None:
        self._path, self._stream, self._packed = path, stream, packed
        self._count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _explained(self._path):
            data = self._stream.read(len(buffer))
        self._count += len(data)
        if self._packed is not None:
            check_expansion(self._path, self._count, self._packed)
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._stream.close()
        super().close()


def open_bytes(path: Path) -> io.BufferedReader:
    """Open a file, unpacking it on the way if its suffix says so."""
    suffix = path.suffix.lower()
    with _explained(path):
        packed: int | None = path.stat().st_size
        if suffix in _ARCHIVES:
            with zipfile.ZipFile(path) as archive:
                try:
                    stream = archive.open(_member(archive, path))
                except RuntimeError as error:  # a password, or an unknown method
                    raise InputError(f"{path}: cannot be unpacked: {error}") from error
        elif suffix in _OPENERS:
            stream = _OPENERS[suffix](path)
        else:
            stream, packed = path.open("rb", buffering=0), None
    return io.BufferedReader(_Input(path, stream, packed), 2**16)


def read_whole(path: Path) -> bytes:
    with open_bytes(path) as file:
        data = file.read(MAX_DOCUMENT + 1)
    if len(data) > MAX_DOCUMENT:
        raise InputError(f"{path}: is larger than {MAX_DOCUMENT >> 20} MB; split it")
    return data


@contextmanager
def create_text(path: Path) -> Iterator[TextIO]:
    """A text file that appears whole or not at all, compressed if its suffix says so."""
    opener = _OPENERS.get(path.suffix.lower(), open)
    with replacing(path) as scratch, opener(scratch, "wt", encoding="utf-8", newline="") as file:
        yield file


def write_like(source: Path, path: Path, data: bytes) -> None:
    """Write a changed copy of `source`. An archive keeps its other members."""
    suffix = path.suffix.lower()
    if suffix in _ARCHIVES and source.suffix.lower() != suffix:
        raise InputError(f"{path}: can be written only from another {suffix} file")
    with replacing(path) as scratch:
        if suffix not in _ARCHIVES:
            with _OPENERS.get(suffix, open)(scratch, "wb") as file:
                file.write(data)
            return
        with zipfile.ZipFile(source) as old, zipfile.ZipFile(scratch, "w") as new:
            unpacked = sum(member.file_size for member in old.infolist())
            check_expansion(source, unpacked, source.stat().st_size)
            document = _member(old, source)
            for member in old.infolist():
                with _explained(source):
                    content = data if member is document else old.read(member)
                new.writestr(copy.copy(member), content)


def missing_pair(path: Path, pair: Pair, languages: Iterable[str]) -> InputError:
    listed = ", ".join(sorted(set(languages) - {""})[:60]) or "not stated"
    return InputError(f"{path}: has nothing for {pair}; its languages are {listed}")
