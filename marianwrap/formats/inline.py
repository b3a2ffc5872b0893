"""Writes the content of a TMX or XLIFF segment as one string, with its codes spelled as tags.

Text stands unescaped. A code stands as its element without namespaces, which is what
`marianwrap.text.codes` recognises.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from marianwrap.errors import InputError
from marianwrap.formats.xml import Element, escape, local_name, quote

MAX_DEPTH = 50
# The type of a <ph> in which an export wraps what TMX has no other place for.
WRAPPER = "x-marianwrap"

_NATIVE = ("bpt", "ept", "ph", "it", "ut")  # these hold the original format's markup, not text
_MARKS = ("mrk", "sm", "em")

# A stretch of the string, the element that it spells (None for text), and which part of that.
Piece = tuple[str, Element, Literal["whole", "open", "close"]]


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


def flatten(segment: Element, marks: bool = True) -> str:
    """With `marks` off, annotations such as comments are left out, and their text stays."""
    return "".join([piece[0] for piece in pieces(segment, marks)])


def pieces(segment: Element, marks: bool = True, depth: int = 0) -> list[Piece]:
    if depth > MAX_DEPTH:
        raise _TooDeepError(segment)
    found: list[Piece] = [(segment.text or "", None, "whole")]
    for child in segment[:]:
        name = local_name(child.tag)
        if name == "ph" and child.get("type") == WRAPPER:
            found.append((unquote(child.text or ""), None, "whole"))
        elif name in _NATIVE:
            found.append((_markup(child, name, depth), child, "whole"))
        elif name == "cp":
            found.append((_code_point(child.get("hex", "")), None, "whole"))
        elif name == "mrk" and (change := _tracked_change(child)):
            found += pieces(child, marks, depth + 1) if change == "added" else ()
        elif name == "mrk" and (
            child.get("translate") == "no" or child.get("mtype") == "protected"
        ):
            text = escape("".join(child.itertext()))
            found.append((f"{_start('ph', *child.items())}>{text}</ph>", child, "whole"))
        elif name in _MARKS and not marks:
            found += pieces(child, marks, depth + 1)
        elif child.text or len(child):
            found.append((f"{_start(name, *child.items())}>", child, "open"))
            found += pieces(child, marks, depth + 1)
            found.append((f"</{name}>", child, "close"))
        else:
            found.append((f"{_start(name, *child.items())}/>", child, "whole"))
        if tail := child.tail:
            found.append((tail, None, "whole"))
    return found


@lru_cache(maxsize=1024)
def _start(name: str, *attributes: tuple[str, str]) -> str:
    return f"<{name}" + "".join(f" {local_name(key)}={quote(value)}" for key, value in attributes)


def _markup(element: Element, name: str, depth: int) -> str:
    if depth > MAX_DEPTH:
        raise _TooDeepError(element)
    content = escape(element.text or "")
    for child in element[:]:
        content += _markup(child, local_name(child.tag), depth + 1) + escape(child.tail or "")
    start = _start(name, *element.items())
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
