"""Random diagrams, drawn by mermaid, by Graphviz, and as a person would in a drawing program."""

import json

from figure import FONTS, Figure

NODES = [
    "Load config,Parse input,Run tests,Build image,Deploy,Send alert,Cache,Gateway,Scheduler,Worker,Archive,Review,Sign in".split(","),
    "读取配置,解析请求,运行测试,构建镜像,发布上线,发送告警,缓存,网关,调度器,工作节点,归档,人工复核,登录".split(","),
]
LABELS = ["yes,no,retry,on error,HTTP,pushes,timeout,done".split(","), "成功,失败,重试,超时,写入,回调,HTTP,完成".split(",")]
CLASSES = "Invoice Customer Product Address Payment Shipment".split()
FIELDS = "name total created status email weight price owner".split()
KINDS = {
    "mermaid": ["flow", "groups", "sequence", "classes", "states", "mindmap"],
    "graphviz": ["flow", "groups", "plain"],
    "drawn": ["elbows", "icons"],
}


def graph(rng, count):
    """A tree with a few more edges; each edge is (from, to, label, dashed)."""
    language = rng.random() < 0.35
    names = rng.sample(NODES[language], count)
    pairs = [(rng.randrange(max(0, to - 3), to), to) for to in range(1, count)]
    for a, b in (rng.sample(range(count), 2) for _ in range(rng.randint(0, 3))):
        if (a, b) not in pairs and (b, a) not in pairs:
            pairs.append((a, b))
    return names, [(a, b, rng.choice(LABELS[language]) if rng.random() < 0.5 else "", rng.random() < 0.2) for a, b in pairs]


def mermaid_source(rng, kind, names, edges):
    if kind == "sequence":
        lines = [f"participant n{at} as {name}" for at, name in enumerate(names)]
        return ["sequenceDiagram", *lines, *(f"n{a}{'-->>' if dashed else '->>'}n{b}: {label}" for a, b, label, dashed in edges)]
    if kind == "classes":
        lines = [f"{name} : +{field}" for name in names for field in rng.sample(FIELDS, 2)]
        return ["classDiagram", *lines, *(f"{names[a]} {'..>' if dashed else '-->'} {names[b]}" for a, b, _, dashed in edges)]
    if kind == "states":
        lines = [f'state "{name}" as n{at}' for at, name in enumerate(names)]
        return ["stateDiagram-v2", *lines, *(f"n{a} --> n{b}" + (label and f": {label}") for a, b, label, _ in edges)]
    if kind == "mindmap":

        def branch(at, depth):
            return [" " * depth + names[at], *(line for a, b, *_ in edges if a == at for line in branch(b, depth + 2))]

        return ["mindmap", *branch(0, 2)]
    shapes = ['["{}"]', '["{}"]', '("{}")', '(["{}"])', '{{"{}"}}', '[("{}")]', '(("{}"))', '{{{{"{}"}}}}']
    lines = [f"n{at}" + rng.choice(shapes).format(name) for at, name in enumerate(names)]
    lines += [f"n{a} {'-.->' if dashed else '-->'}{label and f'|{label}|'} n{b}" for a, b, label, dashed in edges]
    return [f"flowchart {rng.choice(['TD', 'LR'])}", *lines, *(["subgraph Backend", "n2", "n3", "end"] if kind == "groups" else [])]


def mermaid(rng, kind, names, edges):
    theme = rng.choice(["default", "neutral", "forest", "dark", "base"])
    config = {"theme": theme, "fontFamily": rng.choice(FONTS), "look": "classic", "flowchart": {"curve": rng.choice(["basis", "linear"])}}
    source = json.dumps("\n".join(mermaid_source(rng, kind, names, edges)))
    fit = "figure.firstChild.style.width = figure.firstChild.style.maxWidth"
    script = f"mermaid.initialize({json.dumps(config)}); mermaid.render('m', {source}).then(m => {{ figure.innerHTML = m.svg; {fit} }})"
    return {"library": "mermaid/dist/mermaid.min.js", "script": script, "background": "#0d1117" if theme == "dark" else "#fff"}


def graphviz(rng, kind, names, edges):
    fill = rng.choice(["", "", "style=filled fillcolor=lightblue", 'style="filled,rounded" fillcolor="#ffe9b3"'])
    shapes = ["plaintext"] if kind == "plain" else ["box", "box", "ellipse", "ellipse", "diamond", "cylinder"]
    lines = [f"rankdir={rng.choice(['TB', 'LR'])} node [fontname=Helvetica {'' if kind == 'plain' else fill}]"]
    lines += [f"edge [fontname=Helvetica arrowhead={rng.choice(['normal', 'normal', 'vee', 'empty'])}]"]
    lines += [f'n{at} [label="{name}" shape={rng.choice(shapes)}]' for at, name in enumerate(names)]
    lines += [f'n{a} -> n{b} [label="{label and f" {label} "}" {"style=dashed" * dashed}]' for a, b, label, dashed in edges]
    lines += ['subgraph cluster_a { label="Backend" n2 n3 }'] if kind == "groups" else []
    source = json.dumps("digraph {" + "\n".join(lines) + "}")
    return {"library": "@viz-js/viz/dist/viz-global.js", "script": f"Viz.instance().then(v => figure.append(v.renderSVGElement({source})))"}


def drawn(rng, kind, names, edges):
    """A tree from the top, whose edges fork from shared trunks. Its nodes are boxes, or icons with captions."""
    places = {}

    def lay_out(at, depth, left):
        right = left
        for child in (b for a, b, *_ in edges if a == at):
            right = lay_out(child, depth + 1, right)
        right = max(right, left + 160)
        places[at] = ((left + right) // 2, 35 + 135 * depth)
        return right

    width, parts = lay_out(0, 0, 0), []
    ink, weight = rng.choice(["#000", "#555", "#2b6cb0"]), rng.choice([1, 1.5, 2])
    head = rng.choice(['<path d="M0 0L10 5L0 10Z" fill="{}"/>', '<path d="M1 1L9 5L1 9" fill="none" stroke="{}" stroke-width="1.4"/>'])
    marker = 'id="head" markerUnits="userSpaceOnUse" markerWidth="10" markerHeight="10" refX="9" refY="5" orient="auto"'
    for a, b, label, _ in edges:
        (x, y), (to_x, to_y) = places[a], places[b]
        path = f"M{x} {y + (42 if kind == 'icons' else 22)}V{y + 62}H{to_x}V{to_y - 24}"
        parts.append(f'<path d="{path}" fill="none" stroke="{ink}" stroke-width="{weight}" marker-end="url(#head)"/>')
        parts.append(f'<text x="{to_x + 8}" y="{y + 88}" font-size="13">{label}</text>')
    for at, (x, y) in places.items():
        fill, line, words = rng.choice([("#dae8fc", "#6c8ebf", "#000"), ("#fff", "#000", "#000"), ("#c2410c", "none", "#fff")])
        if kind == "icons":
            color = rng.choice(["#e8710a", "#1a73e8", "#7b42bc"])
            parts.append(f'<rect x="{x - 20}" y="{y - 20}" width="40" height="40" rx="{rng.choice([4, 20])}" fill="{color}"/>')
            parts.append(f'<path d="M{x - 11} {y + 8}l7-17l7 11l8-6v12z" fill="#fff"/>')
        else:
            parts.append(f'<rect x="{x - 60}" y="{y - 22}" width="120" height="44" rx="5" fill="{fill}" stroke="{line}"/>')
        down, words = (35, "#000") if kind == "icons" else (5, words)
        parts.append(f'<text x="{x}" y="{y + down}" text-anchor="middle" font-size="14" fill="{words}">{names[at]}</text>')
    size = f'width="{width + 20}" height="{max(y for _, y in places.values()) + 50}" font-family="{rng.choice(FONTS)}"'
    return {"html": f"<svg {size}><marker {marker}>{head.format(ink)}</marker>{''.join(parts)}</svg>"}


def make(rng, library, kind, _scale):
    names, edges = graph(rng, rng.randint(4, 5) if kind in ("sequence", "classes") else rng.randint(5, 9))
    if kind == "classes":
        names = rng.sample(CLASSES, len(names))
    if kind == "sequence":
        edges = [(a, b, label or "request", dashed) for a, b, label, dashed in edges]
    if kind == "mindmap" or library == "drawn":
        edges = edges[: len(names) - 1]
    if kind in ("classes", "mindmap", "plain"):
        edges = [(a, b, "", dashed) for a, b, _, dashed in edges]
    page = {"mermaid": mermaid, "graphviz": graphviz, "drawn": drawn}[library](rng, kind, names, edges)
    # A mind map's branches have no direction, so they are not scored as edges.
    truth = {"branches" if kind == "mindmap" else "edges": [[names[a], names[b], label] for a, b, label, _ in edges], "none": ["charts"]}
    if kind in ("flow", "groups", "sequence"):
        truth["dashed"] = [[names[a], names[b]] for a, b, _, dashed in edges if dashed]
    return Figure(truth | ({"group": ["Backend", *names[2:4]]} if kind == "groups" else {}), **page)
