"""Photographs, charts and diagrams. `page.js` has the libraries draw those that carry `data-figure`."""

import html
import itertools
import json
import math
from typing import Any

from photos import photos

from .composer import LOOK_ALIKE, Composer, truth
from .look import hsl, mix, vivid


def photo(page: Composer, width: float, height: float) -> str:
    """Part of a photograph, recoloured, and at times with drawn objects or a caption on it."""
    rng = page.rng
    side = max(width, height * 1.8) * rng.uniform(1, 2)
    source = f"url('{rng.choice(photos()).as_uri()}') {rng.randint(0, 100)}% {rng.randint(0, 100)}%/{side:.0f}px"
    tone = (
        f"hue-rotate({rng.choice([0, rng.randint(0, 360)])}deg) saturate({rng.uniform(0.3, 1.6):.1f}) contrast({rng.uniform(0.8, 1.5):.1f})"
    )
    extras = []
    for _ in range(rng.choice([0, 0, 1, 3, 6])):
        place = f"position:absolute;left:{rng.randint(-10, 80)}%;top:{rng.randint(-10, 70)}%;rotate:{rng.randint(-40, 40)}deg"
        size = min(width, height) * rng.uniform(0.3, 0.8)
        drawings = page.icon_families.get(rng.choice(["noto", "twemoji"]), {}).get("unlisted")
        other = f"background:url('{rng.choice(photos()).as_uri()}') center/{size * 3:.0f}px;border-radius:{rng.randint(0, 50)}%"
        drawing = rng.choice(drawings).svg if drawings and page.chance(0.5) else ""
        extras.append(f'<div style="{place};width:{size:.0f}px;height:{size:.0f}px;{"" if drawing else other}">{drawing}</div>')
    if width > 200 and page.chance(0.3):
        caption = (
            f"position:absolute;inset:{rng.randint(3, 75)}% 0 auto;text-align:center;color:#fff;text-shadow:0 0 3px #000;font-weight:700"
        )
        extras.append(f'<div style="{caption};font-size:{rng.randint(14, 36)}px">{page.words.phrase()}</div>')
    style = f"width:{width:.0f}px;height:{height:.0f}px;background:{source};filter:{tone};position:relative;overflow:hidden"
    return f'<div style="{style}">{"".join(extras)}</div>'


def picture(page: Composer, width: float, height: float) -> str:
    return f"<div {truth('picture')}>{photo(page, width, height)}</div>"


def drawn_by(library: str, spec: Any, kind: str, style: str) -> str:
    figure = html.escape(json.dumps({"library": library, "spec": spec}, ensure_ascii=False))
    return f'<div style="{style}" {truth(kind)} data-figure="{figure}"></div>'


def chart(page: Composer, width: float, height: float, kind: str = "") -> str:
    rng, look, words = page.rng, page.look, page.words
    kind = kind or rng.choice(["bar", "bar", "bar", "line", "line", "line", "pie", "scatter", "heatmap"])
    count = (
        rng.choice([rng.randint(3, 12), rng.randint(3, 12), rng.randint(12, 30 if kind == "bar" else 200)])
        if kind != "pie"
        else rng.randint(2, 7)
    )
    labels = (
        [words.short() for _ in range(count)] if count < 20 and page.chance(0.7) else [str(rng.choice([2000]) + i) for i in range(count)]
    )
    top = 10 ** rng.randint(1, 5)
    names = [words.short() for _ in range(1 if kind in ("pie", "heatmap") else rng.choice([1, 1, 2, 3, 5]))]
    colors = [rng.choice([vivid(rng)] * 5 + [look.shade(rng.uniform(0.3, 0.9))]) for _ in range(8)]

    def values() -> list[float]:
        walk = itertools.accumulate(rng.gauss(0, 0.6 / math.sqrt(count)) for _ in labels)
        return [round(top * (abs(0.5 + step) if kind == "line" else rng.uniform(0.08, 1))) for step in walk]

    level, stacked, filled, printed = (
        kind == "bar" and page.chance(0.3),
        page.chance(0.25),
        page.chance(0.25),
        count < 13 and page.chance(0.4),
    )
    title, legend, ink = words.phrase() * page.chance(0.7), page.chance(0.7), look.shade(rng.uniform(0.6, 1))
    size = f"width:{width:.0f}px;height:{height:.0f}px"
    if kind in ("bar", "line", "pie") and page.chance(0.3):
        paints = [{"backgroundColor": colors if kind == "pie" else color, "borderColor": color, "fill": filled} for color in colors]
        sets = [{"label": name, "data": values(), **paint} for name, paint in zip(names, paints, strict=False)]
        plugins = {"title": {"display": bool(title), "text": title, "color": ink}, "legend": {"display": legend}}
        options = {"animation": False, "responsive": False, "color": ink, "indexAxis": "y" if level else "x", "plugins": plugins}
        return drawn_by("chartjs", {"type": kind, "data": {"labels": labels, "datasets": sets}, "options": options}, "chart", size)

    def axis(**facts: Any) -> dict[str, Any]:
        lines = {"splitLine": {"show": page.chance(0.5), "lineStyle": {"color": look.line}}, "axisTick": {"show": page.chance(0.6)}}
        caption = {"name": words.short() * page.chance(0.4), "nameLocation": "middle", "nameGap": 32}
        slant = rng.choice([0, 0, 30, 45, 90]) * (facts["type"] == "category" and not level)
        lettering = {"color": ink, "fontSize": look.size - 1, "rotate": slant}
        return {"axisLine": {"show": page.chance(0.7)}, "axisLabel": lettering, **lines, **caption, **facts}

    position = rng.choice(["outside", "inside"]) if kind == "pie" else "inside" if stacked else "top"
    series: list[dict[str, Any]] = []
    for name in names:
        data: list[Any] = values()
        if kind == "pie":
            data = [{"name": label, "value": value} for label, value in zip(labels, data, strict=True)]
        elif kind == "scatter":
            data = [[rng.gauss(50, 20), rng.gauss(50, 20)] for _ in range(rng.randint(10, 120))]
        elif kind == "heatmap":
            data = [[x, y, rng.randint(0, 99)] for x in range(min(count, 12)) for y in range(5)]
        series.append({
            "type": kind, "name": name, "data": data, "stack": "all" if stacked else None, "smooth": page.chance(0.3),
            "label": {"show": printed or kind == "pie", "color": ink, "position": position},
            "areaStyle": {} if filled else None, "showSymbol": count < 30, "symbolSize": rng.randint(3, 9),
            "radius": [rng.choice(["0%", "35%"]), f"{rng.randint(48, 85)}%"],
            "barCategoryGap": f"{rng.choice([0, 20, 30, 50])}%",
        })  # fmt: skip
    spec: dict[str, Any] = {
        "animation": False, "color": colors, "series": series,
        "title": {"text": title, "left": rng.choice(["left", "center"]), "top": 2, "textStyle": {"color": ink, "fontSize": look.size + 2}},
        "legend": {"show": legend, "textStyle": {"color": ink}, **rng.choice([{"bottom": 0}, {"top": 24, "right": 10}])},
        "grid": {"left": 56, "right": 20, "top": 50, "bottom": 52, "show": page.chance(0.3), "borderColor": ink},
    }  # fmt: skip
    if kind != "pie":
        across = axis(type="value") if kind == "scatter" else axis(type="category", data=labels[: 12 if kind == "heatmap" else None])
        up = (
            axis(type="category", data=[words.short() for _ in range(5)])
            if kind == "heatmap"
            else axis(type="value", show=page.chance(0.9))
        )
        spec["xAxis"], spec["yAxis"] = (up, across) if level else (across, up)
    if kind == "heatmap":
        spec["visualMap"] = {"show": False, "min": 0, "max": 99, "inRange": {"color": [look.ground, colors[0]]}}
    return drawn_by("echarts", spec, "chart", size)


def mermaid(page: Composer, count: int) -> str:
    rng, words = page.rng, page.words
    kind = rng.choice(["flow", "flow", "flow", "sequence", "class"])
    links = [(rng.randrange(max(0, to - 3), to), to) for to in range(1, count)] + [(count - 1, rng.randrange(count - 1))]
    if kind == "sequence":
        lines = ["sequenceDiagram"] + [f"participant n{i} as {words.short()}" for i in range(4)]
        lines += [f"n{a % 4}{rng.choice(['->>', '-->>'])}n{b % 4}: {words.phrase()}" for a, b in links]
    elif kind == "class":
        lines = ["classDiagram"] + [f"Node{i} : +{words.file_name()}" for i in range(count) for _ in range(rng.randint(1, 4))]
        lines += [f"Node{a} {rng.choice(['<|--', '-->', '*--'])} Node{b}" for a, b in links]
    else:
        shapes = ['["{}"]'] * 4 + ['("{}")', '(["{}"])', '{{"{}"}}', '[("{}")]', '(("{}"))']
        lines = [f"flowchart {rng.choice(['TD', 'LR'])}"] + [f"n{i}" + rng.choice(shapes).format(words.short()) for i in range(count)]
        lines += [f'subgraph g["{words.short()}"]\nn1\nn2\nend'] * page.chance(0.4)
        lines += [f"n{a} {rng.choice(['-->', '-->', '-.->'])}" + f'|"{words.short()}"|' * page.chance(0.3) + f" n{b}" for a, b in links]
    theme = "dark" if page.look.dark else rng.choice(["default", "neutral", "forest", "base"])
    return f"%%{{init: {{'theme': '{theme}'}}}}%%\n" + "\n".join(lines)


def sketch(page: Composer, width: float, height: float) -> str:
    """Boxes on a grid with connectors and groups, as people draw them in a diagram editor."""
    rng, look = page.rng, page.look
    across, down = rng.randint(110, 210), rng.randint(38, 130)
    columns, rows = max(1, int(width / across)), max(2, int(height / down))
    wide, high, radius = across * rng.uniform(0.5, 0.85), min(down * rng.uniform(0.4, 0.7), 56), rng.choice([0, 0, 4, 8, 16])
    pen, style = rng.choice([look.ink, look.shade(0.6), look.accent]), rng.choice(["pale", "pale", "solid", "outline", "icons", "records"])
    colors, layered = [vivid(rng) for _ in range(rng.randint(1, 5))], page.chance(0.3)
    places = [(x, y) for x in range(columns) for y in range(rows) if page.chance(0.9 if layered else 0.65)] or [(0, 0)]
    shapes, nodes, upright_groups, glossy = [], [], page.chance(0.5), page.chance(0.25)
    for y in range(rows):
        if page.chance(0.9 if layered else 0.15):
            paint = f'fill="{mix(look.ground, rng.choice(colors), rng.uniform(0.08, 0.45))}"'
            paint += f' stroke="{pen}" stroke-dasharray="{rng.choice([0, 4])}"'
            first = rng.randrange(columns)
            x, group = (first, (1, rows)) if upright_groups else (0, (columns, 1))
            place = f'x="{x * across + 3}" y="{y * down * (not upright_groups) + 3}"'
            place += f' width="{group[0] * across - 6}" height="{group[1] * down - 6}"'
            shapes.append(f'<rect {place} rx="{radius}" {paint}/>')
    for x, y in places:
        cx, cy, color = (x + 0.5) * across, (y + 0.5) * down, rng.choice(colors)
        for tx, ty in [place for place in places if 0 < abs(place[0] - x) + abs(place[1] - y) <= 2 and place > (x, y)][: 2 * (not layered)]:
            ex, ey = (tx + 0.5) * across, (ty + 0.5) * down
            route = f"V{ey - high / 2 - 2}" if tx == x else rng.choice([f"V{ey}H", f"L{cx} {cy} "])
            route += "" if tx == x else f"{ex - wide / 2 - 2}" + f" {ey}" * route.startswith("L")
            dashes = rng.choice([0, 0, 0, 4])
            shapes.append(f'<path d="M{cx} {cy}{route}" fill="none" stroke="{pen}" stroke-dasharray="{dashes}" marker-end="url(#tip)"/>')
        fill = {"solid": color, "pale": mix(look.ground, color, 0.25), "records": hsl(0.15, 0.5, 0.15 if look.dark else 0.95)}.get(
            style, look.ground
        )
        face = f"background:{fill};border-radius:{rng.choice([radius] * 6 + [99])}px;color:{'#fff' if style == 'solid' else look.ink}"
        face += f";border:1px solid {pen if style != 'pale' else color}" * (style != "icons")
        face += f";background:linear-gradient({mix(fill, '#ffffff', 0.45)},{fill});box-shadow:1px 2px 3px #0005" * glossy
        label = rng.choice([page.words.short(), page.words.short(), f"{page.words.short()}<br>{page.words.short()}"])
        if style == "icons":
            label = page.icon(size=30, color=color, colored=page.chance(0.6)) + label
        elif style == "records":
            face += ";border-radius:0"
            label = f'<b style="border-bottom:1px solid {pen};width:100%">{label}</b>' + "<br>".join(
                page.words.file_name() for _ in range(down // 36)
            )
        elif page.chance(0.12):
            corners = f"{cx - wide * 0.6},{cy} {cx},{cy - high * 0.7} {cx + wide * 0.6},{cy} {cx},{cy + high * 0.7}"
            shapes.append(f'<polygon points="{corners}" fill="{fill}" stroke="{pen}"/>')
            face += ";background:none;border:0"
        place = f"position:absolute;left:{cx:.0f}px;top:{cy:.0f}px;translate:-50% -50%;width:{wide:.0f}px;min-height:{high:.0f}px"
        place += ";align-items:center;justify-content:center;text-align:center"
        nodes.append(f'<div class="g-column" {LOOK_ALIKE} style="{place};{face}">{label}</div>')
    tip = (
        f'<marker id="tip" markerWidth="8" markerHeight="8" refX="7" refY="4" orient="auto"><path d="M0 0L8 4L0 8z" fill="{pen}"/></marker>'
    )
    size = f"width:{columns * across}px;height:{rows * down}px"
    lines = f'<svg style="{size}" stroke-width="{rng.choice([1, 1, 1.5, 2])}">{tip}{"".join(shapes)}</svg>'
    return f'<div style="position:relative;{size}" {truth("diagram")}>{lines}{"".join(nodes)}</div>'


def diagram(page: Composer, width: float, height: float) -> str:
    rng, look = page.rng, page.look
    count = rng.randint(4, max(5, min(12, int(width * height / 40_000))))
    if page.chance(0.55):
        return sketch(page, width, height)
    if page.chance(0.6):
        return drawn_by("mermaid", mermaid(page, count), "diagram", "width:fit-content")
    shape = rng.choice(["box", "ellipse", "plaintext"])
    paint = f'color="{look.ink}" fontcolor="{look.ink}" fontsize={look.size * 0.75}'
    lines = [f"bgcolor=transparent rankdir={rng.choice(['TB', 'LR'])} node [{paint} shape={shape}] edge [{paint}]"]
    lines += [f'n{i} [label="{page.words.short()}"]' for i in range(count)]
    lines += [f'n{rng.randrange(max(0, to - 3), to)} -> n{to} [label="{page.words.short() * page.chance(0.3)}"]' for to in range(1, count)]
    return drawn_by("graphviz", "digraph {" + "\n".join(lines) + "}", "diagram", "width:fit-content")
