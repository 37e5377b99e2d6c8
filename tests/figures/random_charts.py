"""Random charts, drawn by ECharts, Chart.js and Matplotlib."""

import datetime
import io
import json
import math

import matplotlib.pyplot as plt
from figure import FONTS, Figure

NAMES = [["Desktop", "Tablet", "Phone", "Kiosk"], ["train", "valid", "test", "baseline"], ["华东", "华北", "西南", "海外"]]
WORDS = "Lisbon Oslo Nairobi Toronto Santiago Auckland Jakarta Dublin Vienna Seattle Kyoto Marseille".split()
TITLES = ["Orders by month", "Median latency", "Active users", "月度销售额", "Disk usage"]
PALETTES = [
    ["#5470c6", "#91cc75", "#fac858", "#ee6666"],
    ["#1f77b4", "#ff7f0e", "#2ca02c", "#d62728"],
    ["#36a2eb", "#ff6384", "#4bc0c0", "#ff9f40"],
    ["#6366f1", "#f59e0b", "#10b981", "#ec4899"],
]
KINDS = {
    "echarts": ["bar", "stacked", "level", "line", "area", "scatter", "pie", "combo", "heat"],
    "chartjs": ["bar", "stacked", "level", "line", "area", "scatter", "pie", "combo"],
    "matplotlib": ["bar", "stacked", "level", "line", "area", "scatter", "pie", "combo", "heat", "histogram", "log", "curve"],
}


def sequence(rng, count):
    first = datetime.date(rng.randint(2019, 2025), rng.randint(1, 12), rng.randint(1, 28))
    days = [first + datetime.timedelta(day) for day in range(count)]
    months = [divmod(12 * first.year + first.month + month, 12) for month in range(count)]
    return rng.choice([
        [str(first.year - 30 + year) for year in range(count)],
        [f"{year}-{month + 1:02}" for year, month in months],
        [f"{day:%b} {day.day}" for day in days],
        [f"{day:%m-%d}" for day in days],
        [f"{hour % 24:02}:00" for hour in range(min(count, 24))],
    ])  # fmt: skip


def walk(rng, count, size):
    values = [rng.uniform(0.25, 0.9) * size]
    while len(values) < count:
        values.append(min(size, max(0.1 * size, values[-1] + rng.uniform(-0.12, 0.12) * size)))
    return [round(value, 1) for value in values]


def content(rng, kind):
    size = rng.choice([50, 100, 800, 30000])
    if kind in ("line", "area", "log"):
        labels = sequence(rng, rng.randint(7, 28))
    elif kind == "scatter":
        labels = sorted(rng.sample(range(1, 40), rng.randint(8, 14)))
    else:
        labels = rng.sample(WORDS, rng.randint(4, 4 if kind == "pie" else 8))
    count = {"pie": 1, "level": 1, "combo": 2, "stacked": 3, "heat": 4, "area": rng.randint(1, 2)}.get(kind, rng.randint(1, 3))
    series = {name: walk(rng, len(labels), size) for name in rng.choice(NAMES)[:count]}
    for at, (name, values) in enumerate(series.items()):
        if kind == "heat":
            series[name] = [rng.randint(1, 99) for _ in values]
        elif kind == "pie":
            series[name] = [round(100 * value / sum(values), 1) for value in values]
        elif kind == "log":
            series[name] = [round(10 ** (4 * value / size), 1) for value in values]
        elif kind == "combo" and at == 1:
            series[name] = walk(rng, len(labels), 20)
    return labels, series


def echarts(rng, kind, labels, series, look):
    drawn = {"stacked": "bar", "level": "bar", "area": "line", "combo": "bar", "heat": "heatmap"}.get(kind, kind)
    style = {"type": drawn, "smooth": rng.random() < 0.3, "showSymbol": rng.random() < 0.6, "label": {"show": look["printed"]}}
    style |= {"stacked": {"stack": "all"}, "area": {"areaStyle": {"opacity": rng.choice([0.2, 0.5])}}}.get(kind, {})
    sets = [{"name": name, "data": values} | style for name, values in series.items()]
    names = {"type": "category", "data": labels, "boundaryGap": drawn != "line", "axisLabel": {}}
    if drawn in ("bar", "heatmap"):
        names["axisLabel"] = {"interval": 0, "rotate": 0 if kind in ("level", "heat") else look["slant"]}
    axes = {"xAxis": names, "yAxis": {"type": "value"}}
    if kind == "level":
        axes = {"xAxis": {"type": "value"}, "yAxis": names}
    elif kind == "combo":
        axes["yAxis"] = [{"type": "value"}, {"type": "value", "splitLine": {"show": False}}]
        sets[1] |= {"type": "line", "yAxisIndex": 1}
    elif kind == "scatter":
        axes["xAxis"] = {"type": "value"}
        sets = [one | {"data": list(zip(labels, one["data"], strict=True))} for one in sets]
    elif kind == "pie":
        axes = {}
        data = [{"name": name, "value": value} for name, value in zip(labels, sets[0]["data"], strict=True)]
        sets = [{"type": "pie", "radius": [rng.choice([0, "30%"]), "55%"], "data": data, "label": {"formatter": "{b}: {c}%"}}]
    elif kind == "heat":
        axes |= {"yAxis": {"type": "category", "data": list(series)}, "visualMap": {"max": 100, "show": False}}
        cells = [[x, y, value] for y, values in enumerate(series.values()) for x, value in enumerate(values)]
        sets = [{"type": "heatmap", "data": cells, "label": {"show": True}}]
    option = {"animation": False, "color": look["colors"], "backgroundColor": look["paper"], "title": {"text": look["title"]}}
    option |= {"textStyle": {"fontFamily": look["font"]}, "legend": {"show": len(sets) > 1}, "series": sets} | axes
    theme = "'dark'" if look["dark"] else "null"
    return {"library": "echarts/dist/echarts.min.js", "script": f"echarts.init(figure, {theme}).setOption({json.dumps(option)})"}


def chartjs(rng, kind, labels, series, look):
    drawn = {"stacked": "bar", "level": "bar", "area": "line", "combo": "bar"}.get(kind, kind)
    style = {"fill": kind == "area", "tension": rng.choice([0, 0.3]), "pointRadius": 4 if kind == "scatter" else rng.choice([0, 3])}
    alpha = "55" if kind == "area" else rng.choice(["", "99"])
    sets = [
        {"label": name, "data": values, "borderColor": color, "backgroundColor": color + alpha} | style
        for (name, values), color in zip(series.items(), look["colors"], strict=False)
    ]
    scales = {axis: {"stacked": kind == "stacked", "grid": {"color": "#8883"}} for axis in "xy"}
    if kind == "combo":
        sets[1] |= {"type": "line", "yAxisID": "right", "order": -1}
        scales["right"] = {"position": "right", "grid": {"display": False}}
    elif kind == "scatter":
        sets = [one | {"data": [{"x": x, "y": y} for x, y in zip(labels, one["data"], strict=True)]} for one in sets]
    elif kind == "pie":
        sets, scales = [{"data": sets[0]["data"], "backgroundColor": look["colors"]}], {}
    options = {"animation": False, "maintainAspectRatio": False, "indexAxis": "y" if kind == "level" else "x", "scales": scales}
    options["plugins"] = {"title": {"display": True, "text": look["title"]}}
    config = {"type": drawn, "data": {"labels": labels, "datasets": sets}, "options": options}
    defaults = f"Chart.defaults.font.family = '{look['font']}'; Chart.defaults.color = '{'#bbb' if look['dark'] else '#666'}'"
    script = f"{defaults}; void new Chart(figure.firstChild, {json.dumps(config)})"
    return {"library": "chart.js/dist/chart.umd.min.js", "html": "<canvas></canvas>", "script": script}


def draw_on(axes, rng, kind, labels, series, colors):
    places, rows = range(len(labels)), list(series.values())
    marker = rng.choice(["", "o", "s"])
    for at, ((name, values), color) in enumerate(zip(series.items(), colors, strict=False)):
        style = {"label": name, "color": color}
        if kind == "combo" and at == 1:
            axes.twinx().plot(places, values, marker=marker, **style)
        elif kind in ("bar", "combo"):
            width = 0.8 / (len(rows) if kind == "bar" else 1)
            axes.bar([place - 0.4 + width * (at + 0.5) for place in places], values, width, **style)
        elif kind == "stacked":
            axes.bar(places, values, bottom=[sum(row[place] for row in rows[:at]) for place in places], **style)
        elif kind == "level":
            axes.barh(labels, values, **style)
        elif kind == "scatter":
            axes.scatter(labels, values, **style)
        elif kind == "pie":
            axes.pie(values, labels=labels, autopct="%.1f%%", colors=colors)
        elif kind == "histogram":
            axes.bar([10 * place for place in places], values, 10, align="edge", edgecolor=rng.choice([None, "black"]), **style)
        elif kind == "curve":
            axes.plot(labels, values, **style)
        elif kind != "heat":
            axes.plot(places, values, marker=marker, linestyle=rng.choice(["-", "-", "-", "--"]), **style)
            if kind == "area":
                axes.fill_between(places, values, color=color, alpha=0.3)
    if kind == "heat":
        axes.figure.colorbar(axes.imshow(rows, cmap=rng.choice(["viridis", "Blues"]), aspect="auto"))
        axes.set_yticks(range(len(rows)), list(series))
        for y, row in enumerate(rows):
            for x, value in enumerate(row):
                shade = axes.images[0].to_rgba(value)
                axes.text(x, y, value, ha="center", va="center", color="black" if shade[1] > 0.6 else "white")


def matplotlib(rng, kind, labels, series, look):
    style = "dark_background" if look["dark"] else rng.choice(["default", "default", "ggplot", "seaborn-v0_8-whitegrid"])
    with plt.style.context([style, {"font.family": ["DejaVu Sans", "Noto Sans CJK JP"]}]):
        figure, axes = plt.subplots(figsize=(look["width"] / 100, look["height"] / 100), layout="constrained")
        draw_on(axes, rng, kind, labels, series, look["colors"])
        if kind in ("line", "area", "log"):
            axes.set_xticks(range(len(labels))[:: len(labels) // 6 + 1], labels[:: len(labels) // 6 + 1])
        elif kind in ("bar", "stacked", "combo", "heat"):
            axes.set_xticks(range(len(labels)), labels, rotation=look["slant"], ha="right" if look["slant"] else "center")
        if kind == "log":
            axes.set_yscale("log")
        if len(series) > 1 and kind != "heat":
            figure.legend(loc="outside lower center", ncols=3) if kind in ("combo", "stacked", "bar") else axes.legend()
        axes.set_title(look["title"])
        figure.savefig(png := io.BytesIO(), dpi=100 * look["scale"])
        plt.close(figure)
    return {"png": png.getvalue()}


def training_curve(rng):
    """A noisy fall with one spike, and the spike as (step, loss)."""
    steps, at = list(range(0, 8001, 20)), rng.randrange(150, 350)
    losses = [0.4 + 3 * math.exp(-step / 1500) + rng.gauss(0, 0.02) for step in steps]
    losses[at] = round(rng.uniform(2, 3), 2)
    return steps, {"loss": losses}, [str(steps[at]), losses[at]]


def make(rng, library, kind, scale):
    labels, series = content(rng, kind)
    if kind == "histogram":
        series = dict([series.popitem()])
        labels = [f"{10 * at}–{10 * at + 10}" for at in range(len(labels))]
    values = [[str(label), value] for row in series.values() for label, value in zip(labels, row, strict=True)]
    truth = {"values": values, "names": list(series) if len(series) > 1 else []}
    if kind == "curve":
        labels, series, spike = training_curve(rng)
        truth = {"spike": spike}
    dark = rng.random() < 0.25
    look = {"dark": dark, "paper": "#16181d" if dark else "#fff", "colors": rng.choice(PALETTES), "font": rng.choice(FONTS)}
    look |= {"width": rng.randrange(620, 900), "height": rng.randrange(360, 500), "scale": scale, "title": rng.choice(TITLES)}
    look |= {"slant": rng.choice([0, 0, 30, 45]), "printed": kind in ("bar", "level") and len(series) == 1 and rng.random() < 0.5}
    drawn = {"echarts": echarts, "chartjs": chartjs, "matplotlib": matplotlib}[library](rng, kind, labels, series, look)
    style = {"width": f"{look['width']}px", "height": f"{look['height']}px"}
    return Figure(truth | {"title": look["title"], "none": ["diagrams"]}, background=look["paper"], style=style, **drawn)
