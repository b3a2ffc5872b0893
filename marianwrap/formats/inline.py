"""Writes the content of a TMX or XLIFF segment as one string, with its codes spelled as tags.

Text stands unescaped. A code stands as its element without namespaces, which is what
`marianwrap.text.codes` recognises.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import unquote

from marianwrap.errors import InputError
from marianwrap.formats.xml import Element, escape, local_name, quote

MAX_DEPTH = 50
# The type of a <ph> in which an export wraps what TMX has no other place for.
WRAPPER = "x-marianwrap"

_NATIVE = ("bpt", "ept", "ph", "it", "ut")  # these hold the original format's markup, not text
_MARKS = ("mrk", "sm", "em")


class _TooDeepError(Exception):
    def __init__(self, element: Element) -> None:
        super().__init__(f"line {element.sourceline}: inline codes nest over {MAX_DEPTH} deep")


@contextmanager
def depth_checked(path: Path) -> Iterator[None]:
    """Name the file when a segment that is read inside the block nests too deep."""
    try:
        yield
    except _TooDeepError as error:
        raise InputError(f"{path}, {error}") from None


class Piece(NamedTuple):
    text: str
    element: Element = None  # None for text
    part: Literal["whole", "open", "close"] = "whole"


def flatten(segment: Element, marks: bool = True) -> str:
    """With `marks` off, annotations such as comments are left out, and their text stays."""
    if not len(segment):
        return segment.text or ""
    return "".join([piece.text for piece in pieces(segment, marks)])


def pieces(segment: Element, marks: bool = True, depth: int = 0) -> Iterator[Piece]:
    if depth > MAX_DEPTH:
        raise _TooDeepError(segment)
    if segment.text:
        yield Piece(segment.text)
    for child in segment:
        name = local_name(child.tag)
        if name == "ph" and child.get("type") == WRAPPER:
            yield Piece(unquote(child.text or ""))
        elif name in _NATIVE:
            yield Piece(_markup(child, depth), child)
        elif name == "cp":
            yield Piece(_code_point(child.get("hex", "")))
        elif name == "mrk" and (change := _tracked_change(child)):
            if change == "added":
                yield from pieces(child, marks, depth + 1)
        elif name == "mrk" and (
            child.get("translate") == "no" or child.get("mtype") == "protected"
        ):
            yield Piece(f"<ph{_attributes(child)}>{escape(''.join(child.itertext()))}</ph>", child)
        elif name in _MARKS and not marks:
            yield from pieces(child, marks, depth + 1)
        elif child.text or len(child):
            yield Piece(f"<{name}{_attributes(child)}>", child, "open")
            yield from pieces(child, marks, depth + 1)
            yield Piece(f"</{name}>", child, "close")
        else:
            yield Piece(f"<{name}{_attributes(child)}/>", child)
        if child.tail:
            yield Piece(child.tail)


def _attributes(element: Element) -> str:
    return "".join([f" {local_name(name)}={quote(value)}" for name, value in element.items()])


def _markup(element: Element, depth: int) -> str:
    if depth > MAX_DEPTH:
        raise _TooDeepError(element)
    name = local_name(element.tag)
    content = escape(element.text or "")
    for child in element:
        content += _markup(child, depth + 1) + escape(child.tail or "")
    start = f"<{name}{_attributes(element)}"
    return f"{start}>{content}</{name}>" if content else f"{start}/>"


def _tracked_change(mark: Element) -> str | None:
    kind = mark.get("mtype", "")
    if kind == "x-mq-tc":
        return "deleted" if mark.get("{MQXliff}tctype") == "del" else "added"
    found = re.fullmatch(r"x-sdl-(?:feedback-)?(added|deleted)", kind)
    return found[1] if found else None


def _code_point(digits: str) -> str:
    value = int(digits, 16) if re.fullmatch(r"[0-9a-fA-F]{1,6}", digits) else -1
    return chr(value) if 0 <= value < 0xD800 or 0xDFFF < value <= 0x10FFFF else "\ufffd"
