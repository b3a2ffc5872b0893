"""Line charts as inline SVG."""

import math
from collections.abc import Mapping, Sequence
from html import escape

Points = Sequence[tuple[float, float]]

_WIDTH, _HEIGHT = 460, 270
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 20, 12, 44
_COLOURS = ("#2563eb", "#d9480f", "#0f8a5f", "#8b5cf6")


def line_chart(
    title: str, lines: Mapping[str, Points], x_label: str, y_label: str, marked: Points = ()
) -> str:
    points = [point for line in lines.values() for point in line]
    if not points:
        return ""
    xs, ys = _ticks([x for x, _ in points]), _ticks([y for _, y in points])

    def left(x: float) -> float:
        return round(_LEFT + (x - xs[0]) / (xs[-1] - xs[0]) * (_WIDTH - _LEFT - _RIGHT), 1)

    def top(y: float) -> float:
        return round(_TOP + (ys[-1] - y) / (ys[-1] - ys[0]) * (_HEIGHT - _TOP - _BOTTOM), 1)

    shapes = [
        f'<path class="grid" d="M{_LEFT} {top(y)}H{_WIDTH - _RIGHT}"/>'
        f'<text x="{_LEFT - 8}" y="{top(y) + 4}" text-anchor="end">{y:g}</text>'
        for y in ys
    ]
    shapes += [
        f'<text x="{left(x)}" y="{_HEIGHT - 26}" text-anchor="middle">{x:,g}</text>' for x in xs
    ]
    legend = []
    for number, (name, line) in enumerate(lines.items()):
        colour = _COLOURS[number % len(_COLOURS)]
        path = " ".join(f"{left(x)},{top(y)}" for x, y in line)
        shapes.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        legend.append(f'<span><i style="background:{colour}"></i>{escape(name)}</span>')
    shapes += [
        f'<circle cx="{left(x)}" cy="{top(y)}" r="4" fill="currentColor"/>' for x, y in marked
    ]
    shapes.append(
        f'<text x="{_WIDTH / 2}" y="{_HEIGHT - 6}" text-anchor="middle">{escape(x_label)}</text>'
        f'<text transform="translate(12 {_HEIGHT / 2 - 16}) rotate(-90)" text-anchor="middle">'
        f"{escape(y_label)}</text>"
    )
    return (
        f"<figure><figcaption>{escape(title)}</figcaption>"
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{escape(title)}">'
        f'{"".join(shapes)}</svg><div class="legend">{"".join(legend)}</div></figure>'
    )


def _ticks(values: Sequence[float]) -> list[float]:
    """Round numbers that enclose the values."""
    low, high = min(values), max(values)
    rough = (high - low or 1) / 6
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [round(number * step, 9) for number in range(first, max(last, first + 1) + 1)]
