"""Which plural forms a catalog has, and which source text each one translates."""

import gettext
import re
from pathlib import Path
from typing import NamedTuple

from marianwrap.errors import InputError
from marianwrap.formats.catalog import Message
from marianwrap.text.codes import find_codes
from marianwrap.text.languages import base_language
from marianwrap.text.segment import Segment

_SLAVIC_FEW = "n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20)"
_RULES = {
    "ja ko zh vi th id ms km lo my": "nplurals=1; plural=0;",
    "fr pt-BR oc": "nplurals=2; plural=(n > 1);",
    "ru uk be sr hr bs": f"nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : {_SLAVIC_FEW} ? 1 : 2);",
    "pl": f"nplurals=3; plural=(n==1 ? 0 : {_SLAVIC_FEW} ? 1 : 2);",
    "cs sk": "nplurals=3; plural=(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2);",
    "lt": "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : "
    "n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2);",
    "lv": "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2);",
    "ro": "nplurals=3; plural=(n==1 ? 0 : (n==0 || (n%100>0 && n%100<20)) ? 1 : 2);",
    "sl": "nplurals=4; plural=(n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3);",
    "ga": "nplurals=3; plural=(n==1 ? 0 : n==2 ? 1 : 2);",
    "is mk": "nplurals=2; plural=(n%10!=1 || n%100==11);",
    "ar": "nplurals=6; plural=(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : "
    "n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5);",
}
_RULE_OF = {code: rule for codes, rule in _RULES.items() for code in codes.split()}
_STATED = re.compile(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=\s*([^;]+)")


def usual_rule(language: str) -> str:
    rule = _RULE_OF.get(language) or _RULE_OF.get(base_language(language))
    return rule or "nplurals=2; plural=(n != 1);"


class Plurals(NamedTuple):
    size: int
    one: int  # the form for 1
    many: int  # the form for 5
    one_recurs: bool  # whether the form for 1 also serves larger numbers, as 21 in Russian

    def sources(self, message: Message) -> list[Segment]:
        """The text for each msgstr. Further plural forms are told apart by their context."""
        context = message.context or ""
        if message.plural is None:
            return [Segment(message.msgid, context)]
        # "One file" cannot stand for 21.
        lacks_number = len(find_codes(message.msgid)) < len(find_codes(message.plural))
        singular = self.one != self.many and not (self.one_recurs and lacks_number)
        return [
            Segment(message.msgid, context)
            if form == self.one and singular
            else Segment(message.plural, context if form == self.many else f"{context}[{form}]")
            for form in range(self.size)
        ]


def is_rule(text: str) -> bool:
    """False for the blank that a template has."""
    return bool(_STATED.search(text))


def read_rule(path: Path, text: str) -> Plurals:
    stated = _STATED.search(text)
    try:
        if not stated:
            raise ValueError("it needs nplurals and plural")
        form = gettext.c2py(stated[2])
        forms = [form(number) for number in range(112)]
    except (ValueError, ArithmeticError, SyntaxError) as error:
        raise InputError(f"{path}: the header's Plural-Forms is not valid: {error}") from error
    return Plurals(int(stated[1]), forms[1], forms[5], forms[1] in forms[2:])
