"""Numbers in running text: finding them, reading them and writing them as a language does."""

import re
import unicodedata
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from marianwrap.text.languages import base_language

_SPACES = " \u00a0\u202f\u2009"
# Digits glued to a word ("MP3", "x86") are part of it. Dates, times and versions are one number.
NUMBER = re.compile(
    r"\d(?<![\dA-Za-z_\u00c0-\u052f]\d)"
    rf"(?:\d{{3}}-\d\d?-\d\d?(?!\d)|\d?-\d\d?-\d{{2,4}}(?!\d)"
    rf"|\d{{0,2}}(?:[{_SPACES}'’]\d{{3}}(?!\d))+(?:[.,]\d+)?|\d*(?:[.,:/，．]\d+)*)"
)
_WIDE_MARKS = str.maketrans("，．", ",.")
_ORDINAL_AFTER = re.compile(
    r"(?:st|nd|rd|th|e|er|re|è?re|[eè]me|nde?|de|ste|te|o|a|:[ae])s?\b|\.?[ºªᵉ]"
    r"|-?(?:[ыоиеа]?[йяемх]|[ое]?(?:го|му)|[ую]?ю)\b|番|位|[^\W\d]?[^\W\d]?目|번째"
)
_ORDINAL_DOT = frozenset(
    {"bs", "cs", "da", "de", "et", "fi", "hr", "hu", "is", "lv", "nb", "nn", "no", "pl"}
    | {"sk", "sl", "sr", "tr"}
)
_DOT_AND_MORE = re.compile(r"\.\s?\w")
_DATE = re.compile(
    r"\d\d?/\d\d?(?:/\d+)?|\d+([-/])\d\d?\1\d+|\d\d?\.\d\d?\.\d{4}|\d{4}\.\d\d\.\d\d"
)
_OTHER_DAYS = r"\d\d?\s?(?:[-–,&]|\w{1,7}\b)\s?"  # "3 and 4 May", "May 3-4"


class Quantity(NamedTuple):
    """A number taken apart. The digits are kept as written, with their leading zeros."""

    whole: str
    fraction: str
    group: str  # the separator of thousands, if one was used

    @property
    def value(self) -> Decimal:
        return Decimal(f"{self.whole}.{self.fraction}" if self.fraction else self.whole)


class NumberFormat:
    """What CLDR says about numbers in one language."""

    def __init__(self, language: str) -> None:
        from babel import Locale

        self._locale = Locale.parse(language, sep="-")
        self._ordinal_dot = base_language(language) in _ORDINAL_DOT
        symbols = self._locale.number_symbols["latn"]
        self.decimal: str = symbols["decimal"]
        self._group: str = symbols["group"]
        self._sizes = self._locale.decimal_formats[None].grouping
        groups = _SPACES + "'’" + self._group
        self._quantity = re.compile(
            rf"(\d+|[^\D0]\d{{0,2}}(?:([{groups}])\d{{{self._sizes[1]}}})*([{groups}])\d{{3}})"
            rf"(?:{re.escape(self.decimal)}(\d+))?"
        )
        months = "|".join(
            re.escape(name.rstrip("."))
            for widths in self._locale.months.values()
            for width in ("wide", "abbreviated")
            for name in widths[width].values()
        )
        self._month_before = re.compile(
            rf"(?:\b(?:{months})\.?,?\s?(?:the\s)?|[月월]\s?)(?:{_OTHER_DAYS})*$", re.IGNORECASE
        )
        self._month_after = re.compile(
            rf"\.?\s?(?:(?:[-–,&]|\w{{1,7}})\s?\d\d?\.?\s?)*(?:of\s|de\s|-)?(?:{months})\b",
            re.IGNORECASE,
        )

    def read(self, number: str) -> Quantity | None:
        """None for a version, a time, or a number in another language's format."""
        found = self._quantity.fullmatch(number.translate(_WIDE_MARKS))
        if not found:
            return None
        return Quantity(re.sub(r"\D", "", found[1]), found[4] or "", found[3] or "")

    def write(self, quantity: Quantity, like: str) -> str:
        """Write `quantity` with the digits and the separator that the number `like` has."""
        whole = quantity.whole
        if quantity.group:
            model = self.read(like)
            chunks = []
            size = self._sizes[0]
            while whole:
                chunks.append(whole[-size:])
                whole, size = whole[:-size], self._sizes[1]
            whole = ((model and model.group) or self._group).join(reversed(chunks))
        text = whole + (self.decimal + quantity.fraction if quantity.fraction else "")
        zero = ord(like[0]) - unicodedata.decimal(like[0])
        return "".join(chr(zero + int(char)) if char.isdecimal() else char for char in text)

    def plural(self, quantity: Quantity) -> str:
        return self._locale.plural_form(quantity.value)

    def is_ordinal_or_day(self, number: re.Match[str]) -> bool:
        """Is this match of NUMBER an ordinal, a day of the month or a whole date?"""
        text, (start, end) = number.string, number.span()
        if _DATE.fullmatch(number[0]) or text[:start].rstrip().endswith(("第", "제")):
            return True
        if _ORDINAL_AFTER.match(text, end):
            return True
        if self._ordinal_dot and _DOT_AND_MORE.match(text, end):
            return True
        return len(number[0]) <= 2 and bool(
            self._month_before.search(text[max(0, start - 40) : start])
            or self._month_after.match(text[end : end + 40])
        )


@cache
def number_format(language: str) -> NumberFormat | None:
    """None for a language that CLDR does not know."""
    from babel import UnknownLocaleError

    for code in (language, base_language(language)):
        try:
            return NumberFormat(code)
        except (UnknownLocaleError, ValueError):
            continue
    return None
