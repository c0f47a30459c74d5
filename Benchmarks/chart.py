#!/usr/bin/env python3
"""Draws docs/images/speed.svg from the last column of the table in docs/performance.md."""
import re
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
LEFT, TOP, ROW, WIDTH = 90, 44, 20, 520

found = re.findall(r"^\| (\S+) \|.*\| ([\d.]+)× \|$", (DOCS / "performance.md").read_text(), re.MULTILINE)
bars = sorted(((float(ratio), name) for name, ratio in found), reverse=True)
scale = WIDTH / bars[0][0]
bottom = TOP + ROW * len(bars)
parts = [
    f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 60}" height="{bottom + 30}" '
    'font-family="sans-serif" font-size="13" fill="#1f2328">',
    '<rect width="100%" height="100%" fill="white"/>',
    f'<text x="{LEFT}" y="24" font-weight="bold">Times as fast as the fastest of RxSwift, OpenCombine and ReactiveSwift</text>',
]
for index, (ratio, name) in enumerate(bars):
    y = TOP + ROW * index
    parts += [
        f'<text x="{LEFT - 8}" y="{y + 12}" text-anchor="end">{name}</text>',
        f'<rect x="{LEFT}" y="{y}" width="{ratio * scale:.0f}" height="{ROW - 5}" fill="#2f6fde"/>',
        f'<text x="{LEFT + ratio * scale + 6:.0f}" y="{y + 12}">{ratio}×</text>',
    ]
parts += [
    f'<path d="M{LEFT + scale:.0f} {TOP - 4}V{bottom + 2}" stroke="#1f2328" stroke-dasharray="3"/>',
    f'<text x="{LEFT + scale:.0f}" y="{bottom + 18}" text-anchor="middle">equal</text>',
    "</svg>",
]
(DOCS / "images" / "speed.svg").write_text("\n".join(parts) + "\n")
