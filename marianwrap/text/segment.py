"""A segment to translate or look up."""

from typing import NamedTuple


class Segment(NamedTuple):
    """Source text with what tells it from an equal text elsewhere (msgctxt, resname)."""

    text: str
    context: str = ""
