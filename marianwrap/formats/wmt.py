"""The SGML of WMT test sets, with the term tags of the WMT21 terminology task.

It is not XML (a bare `<` may stand in the text), so it is read by pattern.
"""

import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path
from typing import NamedTuple

from marianwrap.errors import InputError
from marianwrap.formats.plain import read_lines

_ATTRIBUTES = r"""((?:\s+\w+\s*=\s*(?:"[^"]*"|[^\s">]+))*+)\s*>"""
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*(?:"([^"]*)"|(\S+))""")
_OPENING = re.compile(r"\s*<(?:(?:src|ref|tst)set\b|doc\s|seg\s+id|mteval\b)", re.IGNORECASE)
_DOCUMENT = re.compile(rf"\s*<doc{_ATTRIBUTES}", re.IGNORECASE)
_SEGMENT = re.compile(rf"\s*<seg{_ATTRIBUTES}(.*)</seg>\s*", re.IGNORECASE | re.DOTALL)
_TERM_TAG = re.compile(rf"<term{_ATTRIBUTES}|</term>")
_LANGUAGE = re.compile(r'trglang="(\w[\w-]*)"')


class TaggedTerm(NamedTuple):
    text: str  # as this segment has it
    alternatives: tuple[str, ...] = ()
    by_lemma: bool = False  # the tag's type says tgt_lemma
    id: str = ""


class TaggedSegment(NamedTuple):
    text: str
    terms: tuple[TaggedTerm, ...] = ()
    id: str = ""
    document: str = ""


def is_sgml(lines: list[str]) -> bool:
    first = next((line for line in lines if line.strip() and not line.startswith("<?xml")), "")
    return _OPENING.match(first) is not None


def target_language(lines: list[str]) -> str | None:
    found = _LANGUAGE.search("".join(lines[:3]))
    return found[1] if found else None


def read_sgml(path: Path) -> list[TaggedSegment]:
    return list(parse_sgml(list(read_lines(path)), path))


def parse_sgml(lines: list[str], path: Path) -> Iterator[TaggedSegment]:
    document = ""
    for number, line in enumerate(lines, 1):
        if found := _DOCUMENT.match(line):
            document = _attributes(found[1]).get("docid", "")
        elif found := _SEGMENT.fullmatch(line):
            text, terms = _untag(found[2])
            yield TaggedSegment(text, terms, _attributes(found[1]).get("id", ""), document)
        elif "<seg" in line.lower():
            raise InputError(f'{path}, line {number}: expected one whole <seg id="…">…</seg>')


def _attributes(text: str) -> dict[str, str]:
    return {name: unescape(quoted or bare) for name, quoted, bare in _ATTRIBUTE.findall(text)}


def _untag(content: str) -> tuple[str, tuple[TaggedTerm, ...]]:
    text = ""
    done = 0
    opened: list[tuple[int, dict[str, str]]] = []
    terms = []
    for tag in _TERM_TAG.finditer(content):
        text += unescape(content[done : tag.start()])
        done = tag.end()
        if tag[1] is not None:
            opened.append((len(text), _attributes(tag[1])))
        elif opened:
            start, fields = opened.pop()
            if inner := " ".join(text[start:].split()):
                alternatives = tuple(filter(None, fields.get("tgt", "").split("|")))
                by_lemma = "tgt_lemma" in fields.get("type", "")
                terms.append(TaggedTerm(inner, alternatives, by_lemma, fields.get("id", "")))
    return " ".join((text + unescape(content[done:])).split()), tuple(terms)
