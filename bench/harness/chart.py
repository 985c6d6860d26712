"""Draws time / Enzyme's time as bars on a logarithmic axis."""

import math
from collections.abc import Mapping, Sequence

from .report import figure

WIDTH, LEFT, RIGHT, TOP, ROW, BAR = 720, 130, 30, 78, 30, 11
SERIES = [("index loops", "#2166ac"), ("iterators and helpers", "#e08214")]


def _text(x: float, y: float, text: str, anchor: str = "start", size: int = 13) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} font-size="{size}" fill="#222">{text}</text>'


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    size = f'width="{width:.1f}" height="{height:.1f}"'
    return f'<rect x="{x:.1f}" y="{y:.1f}" {size} fill="{colour}"/>'


def draw(groups: Sequence[Mapping[str, Sequence[float]]]) -> str:
    """Each row has a ratio for each series. A gap parts one group from the next."""
    logs = [math.log2(r) for group in groups for row in group.values() for r in row]
    # The margin leaves room for each bar's label.
    low, high = math.floor(min(0, *logs) - 0.4), math.ceil(max(0, *logs) + 0.4)
    bottom = TOP + ROW * (sum(map(len, groups)) + (len(groups) - 1) / 2)
    height = bottom + 50

    def x(ratio: float) -> float:
        return LEFT + (math.log2(ratio) - low) / (high - low) * (WIDTH - LEFT - RIGHT)

    title = "Value and gradient: ad-host's time / Enzyme's time"
    parts = [f"<title>{title}</title>", _box(0, 0, WIDTH, height, "white")]
    parts.append(_text(LEFT, 28, title, size=16))
    for i, (label, colour) in enumerate(SERIES):
        parts.append(_box(LEFT + 120 * i, 45, BAR, BAR, colour))
        parts.append(_text(LEFT + 120 * i + 17, 55, label))
    for tick in (2.0**power for power in range(low, high + 1)):
        colour = "#222" if tick == 1 else "#ddd"
        parts.append(_box(x(tick) - 0.5, TOP - 6, 1, bottom - TOP + 6, colour))
        parts.append(_text(x(tick), bottom + 17, f"{tick:g}", "middle"))
    parts.append(_text(x(1) - 10, bottom + 38, "faster than Enzyme", "end"))
    parts.append(_text(x(1) + 10, bottom + 38, "slower"))

    y = float(TOP)
    for group in groups:
        for name, row in group.items():
            parts.append(_text(LEFT - 10, y + BAR + 4, name, "end"))
            for i, (ratio, (_, colour)) in enumerate(zip(row, SERIES, strict=True)):
                start, end = sorted([x(1), x(ratio)])
                top = y + i * (BAR + 1)
                parts.append(_box(start, top, max(end - start, 1), BAR, colour))
                at, anchor = (end + 4, "start") if ratio >= 1 else (start - 4, "end")
                parts.append(_text(at, top + BAR - 1, figure(ratio), anchor, 11))
            y += ROW
        y += ROW / 2

    size = f'width="{WIDTH}" height="{height:g}" viewBox="0 0 {WIDTH} {height:g}"'
    root = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif">'
    return "\n".join([root, *parts, "</svg>", ""])
