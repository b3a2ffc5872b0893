"""Splits an ICU plural or select message into plain texts, and rebuilds it from theirs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

_MAX_DEPTH = 10
_CHOICE = re.compile(r"\{\s*[\w.]+\s*,\s*(plural|selectordinal|select)\s*,(?:\s*offset:\s*\d+)?")
_SELECTOR = re.compile(r"\s*(?:=\d+|[\w-]+)\s*\{")
_CHOICE_END = re.compile(r"\s*\}")
_TOKEN = re.compile(r"''|'[{}#](?:[^']|'')*+'|[{}#]")
_ARGUMENT = re.compile(r"\{\{[^{}]*\}\}|\{[^{}]*\}")
_APOSTROPHES = re.compile(r"'+(?=[{}#]|\Z)|''+")


@dataclass
class IcuMessage:
    """`texts` holds each branch, and last the text around them all.

    In those, `#`, quoted braces and nested choices stand as placeholders such as `{_0}`.
    """

    texts: list[str] = field(default_factory=list)
    _stem: str = "_"
    _doubled: bool = False  # whether the source writes an apostrophe as two
    # What each placeholder stands for: syntax, and the indexes of texts.
    _expansions: list[list[str | int]] = field(default_factory=list)

    def rebuild(self, translations: Sequence[str]) -> str:
        """The message with each of `texts` replaced by its translation."""
        placeholder = re.compile(rf"\{{{self._stem}(\d{{1,6}})\}}")
        built: list[str] = []

        def expand(found: re.Match[str]) -> str:
            parts = self._expansions[int(found[1])]
            return "".join(part if isinstance(part, str) else built[part] for part in parts)

        for source, text in zip(self.texts, translations, strict=True):
            if sorted(placeholder.findall(text)) != sorted(placeholder.findall(source)):
                text = source  # a translation that lost a branch would break the message
            if self._doubled:
                text = text.replace("'", "''")
            else:  # in l'{name}, a single apostrophe would start a quotation
                text = _APOSTROPHES.sub(lambda found: found[0] * 2, text)
            built.append(placeholder.sub(expand, text))
        return built[-1]

    def _placeholder(self, parts: list[str | int]) -> str:
        self._expansions.append(parts)
        return f"{{{self._stem}{len(self._expansions) - 1}}}"

    def _read_text(self, source: str, at: int, depth: int, plural: bool) -> int:
        """Add the text that starts at `at`, and return the offset of the brace that ends it."""
        text = ""
        while token := _TOKEN.search(source, at):
            text += source[at : token.start()]
            at = token.end()
            if token[0] == "}":
                if not depth:
                    raise ValueError("a brace closes nothing")
                self.texts.append(text)
                return token.start()
            if token[0] == "''":
                text += "'"
                self._doubled = True
            elif token[0] != "{":
                literal = token[0] == "#" and not plural
                text += "#" if literal else self._placeholder([token[0]])
            elif choice := _CHOICE.match(source, token.start()):
                parts, at = self._read_choice(source, choice, depth + 1, plural)
                text += self._placeholder(parts)
            elif argument := _ARGUMENT.match(source, token.start()):
                simple = re.fullmatch(r"\{\w+\}", argument[0])
                text += argument[0] if simple else self._placeholder([argument[0]])
                at = argument.end()
            else:
                raise ValueError("an argument is not closed")
        if depth:
            raise ValueError("a branch is not closed")
        self.texts.append(text + source[at:])
        return len(source)

    def _read_choice(
        self, source: str, choice: re.Match[str], depth: int, plural: bool
    ) -> tuple[list[str | int], int]:
        parts: list[str | int] = [choice[0]]
        at = choice.end()
        while depth <= _MAX_DEPTH and (selector := _SELECTOR.match(source, at)):
            at = self._read_text(source, selector.end(), depth, plural or choice[1] != "select") + 1
            parts += selector[0], len(self.texts) - 1, "}"
        end = _CHOICE_END.match(source, at)
        if not end or len(parts) == 1:
            raise ValueError("a choice is not closed")
        return [*parts, end[0]], end.end()


def split_icu(text: str) -> IcuMessage | None:
    """None unless `text` is a well-formed message with a plural or a select."""
    if "{" not in text or not _CHOICE.search(text):
        return None
    taken = max(map(len, re.findall(r"(?<=\{)_+", text)), default=0)
    message = IcuMessage(_stem="_" * (taken + 1))
    try:
        message._read_text(text, 0, 0, plural=False)
    except ValueError:
        return None
    return message if len(message.texts) > 1 else None
