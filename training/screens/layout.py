"""Puts panes together into a whole page."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from . import documents, figures, panes, tables
from .composer import SPRING, Composer, column, row, text, truth
from .look import hsl, vivid

Pane = Callable[[Composer, float, float], str]
# Each pane, the least width and height that it needs in CSS pixels, and how often it is drawn.
PANES: list[tuple[Pane, int, int, float]] = [
    (panes.form, 260, 120, 6),
    (tables.data_table, 380, 160, 5),
    (panes.menu, 0, 0, 1.2),
    (panes.checklist, 0, 0, 0.8),
    (panes.settings, 280, 90, 1.5),
    (panes.cards, 240, 150, 1.2),
    (panes.chat, 300, 200, 0.9),
    (documents.editor, 300, 100, 1.3),
    (documents.terminal, 340, 90, 1),
    (documents.prose, 240, 100, 1.2),
    (tables.spreadsheet, 380, 220, 0.6),
    (figures.chart, 280, 190, 1.6),
    (figures.diagram, 380, 260, 1),
    (figures.picture, 120, 120, 0.4),
]
# What people paste by itself.
LONE_PANES: list[Pane] = [*[figures.chart, figures.diagram, documents.published_chart] * 3, *[documents.terminal, documents.prose] * 2]
LONE_PANES += [lambda page, width, height: tables.grid(page, width, height, printed=True)] * 5 + [
    documents.editor,
    figures.picture,
    documents.prose,
]


@dataclass
class Layout:
    scene: str
    width: int
    height: int
    html: str


def framed(content: str, width: float, height: float, style: str = "") -> str:
    return f'<div class="g-clip" style="width:{width:.0f}px;height:{height:.0f}px;flex:none;box-sizing:border-box;{style}">{content}</div>'


def pane(page: Composer, width: float, height: float, draw: Pane | None = None) -> str:
    rng, look = page.rng, page.look
    padding, heading = rng.choice([4, 8, 12, 16, 20]), ""
    if draw is None:
        fitting = [entry for entry in PANES if width >= entry[1] and height >= entry[2]]
        draw = rng.choices([entry[0] for entry in fitting], [entry[3] for entry in fitting])[0]
        if height > 220 and draw is not tables.data_table and page.chance(0.55):
            title = row(text(page.words.phrase(), f"font-weight:600;font-size:{look.size + rng.randint(0, 8)}px"), SPRING, page.icon())
            heading = rng.choice(
                [
                    lambda: page.tabs(width),
                    lambda: page.tabs(width),
                    lambda: panes.toolbar(page, width),
                    lambda: title,
                    lambda: panes.alert(page),
                ]
            )()
    body = draw(page, width - 2 * padding, height - 2 * padding - 50 * bool(heading))
    edge = rng.choice(["", f"box-shadow:inset -1px -1px {look.line}", f"box-shadow:inset 0 0 0 1px {look.line}"])
    return framed(column(heading, body, gap=look.gap), width, height, f"padding:{padding}px;{edge}")


def split(page: Composer, width: float, height: float) -> str:
    share = page.rng.uniform(0.35, 0.65)
    if width > 640 and page.chance(0.55):
        return row(split(page, width * share, height), split(page, width * (1 - share), height), gap=0, style="align-items:start")
    if height > 440 and page.chance(0.4):
        return column(split(page, width, height * share), split(page, width, height * (1 - share)), gap=0)
    return pane(page, width, height)


def contrasting(page: Composer, draw: Callable[[], str]) -> str:
    """Draws a bar or side menu, often on a colour of its own."""
    look = page.look
    ground = page.rng.choice([look.ground, look.shade(0.04), look.shade(0.08), hsl(0.6, 0.3, 0.14), vivid(page.rng)])
    is_own = ground not in (look.ground, look.shade(0.04), look.shade(0.08))
    page.look = replace(look, ground=ground, ink="#eeeeee" if is_own else look.ink)
    drawn = f'<div style="background:{ground};color:{page.look.ink};flex:none">{draw()}</div>'
    page.look = look
    return drawn


def application(page: Composer, width: int, height: int) -> str:
    rng = page.rng
    bars = [contrasting(page, lambda: panes.top_bar(page, width)) for _ in range(rng.choice([0, 1, 1, 2]))]
    rest, side = height - 38 * len(bars), rng.randint(150, 260) * (width > 700 and page.chance(0.6))
    menu = contrasting(page, lambda: pane(page, side, rest, panes.menu)) if side else ""
    return column(*bars, row(menu, split(page, width - side, rest), gap=0, style="align-items:start"), gap=0)


def workbench(page: Composer, width: int, height: int) -> str:
    """An editor with its tree, its tool pane and its status bar."""
    rng, look = page.rng, page.look
    strip = column(*(page.icon(size=22, color=look.shade(0.6)) for _ in range(6)), gap=22, style="padding:12px")
    side, lower = rng.randint(170, 280), rng.randint(110, height // 2)
    rest, wide = height - 60, width - side - 46
    tool = rng.choice([documents.terminal, documents.terminal, panes.menu, tables.grid])
    tools = framed(column(page.tabs(wide), tool(page, wide, lower - 30), gap=2), wide, lower, f"border-top:1px solid {look.line}")
    main = column(framed(documents.editor(page, wide, rest - lower), wide, rest - lower), tools, gap=0)
    tree = framed(panes.menu(page, side, rest), side, rest, f"background:{look.shade(0.04)}")
    facts = [row(page.icon(size=13) * page.chance(0.5), text(page.words.column()()), gap=3) for _ in range(6)]
    status = contrasting(page, lambda: row(*facts[:3], SPRING, *facts[3:], gap=14, style="padding:2px 8px;font-size:12px"))
    top = framed(contrasting(page, lambda: panes.top_bar(page, width)), width, 38)
    return column(top, row(strip, tree, main, gap=0, style="align-items:start"), status, gap=0)


def phone(page: Composer, width: int, height: int) -> str:
    rng = page.rng
    status = row(text("9:41", "font-weight:600"), SPRING, page.icon("wifi"), page.icon("battery"), style="padding:6px 16px")
    title = row(
        page.icon("chevron-left"), SPRING, text(page.words.phrase(), "font-weight:600"), SPRING, page.icon(), style="padding:10px 14px"
    )
    tabs = rng.choice([page.tabs(width), "", row(panes.search_field(page, width - 24), style="padding:4px 12px")])
    keys = contrasting(page, lambda: panes.system_keys(page)) if page.chance(0.4) else ""
    half = (height - 130 - 40 * bool(tabs) - 34 * bool(keys)) / 2
    body = pane(page, width, half, rng.choice([panes.settings, panes.cards, panes.form, panes.chat])) + pane(page, width, half)
    return column(contrasting(page, lambda: status + title), tabs, body, panes.bottom_tabs(page), keys, gap=0)


def overlay(page: Composer, width: int, height: int) -> str:
    """A dialog or a pop-up menu in front of the page."""
    rng, look = page.rng, page.look
    is_dialog = page.chance(0.6)
    wide = min(width - 40, rng.randint(300, 620) if is_dialog else rng.randint(150, 260))
    high = min(height - 140, rng.randint(70, 420))
    content = pane(
        page,
        wide,
        high,
        rng.choice([panes.form, panes.form, panes.checklist, documents.prose])
        if is_dialog
        else rng.choice([panes.menu, panes.context_menu, panes.context_menu]),
    )
    left, top = (width - wide) * rng.random(), (height - high) * rng.random()
    veil = ""
    if is_dialog:
        title = row(text(page.words.phrase(), "font-weight:600"), SPRING, page.icon("close"), style="padding:10px 14px")
        content = title + content + row(SPRING, page.button(), page.button(), style="padding:10px 14px")
        left, top = (width - wide) / 2, (height - high - 100) * rng.uniform(0.2, 0.6)
        veil = f'<div style="position:absolute;inset:0;z-index:9000;background:#000;opacity:{rng.choice([0, 0.3, 0.45, 0.55])}"></div>'
    face = (
        f"background:{look.shade(0.06 * look.dark)};border:1px solid {look.line};border-radius:{look.radius}px;box-shadow:0 4px 18px #0005"
    )
    place = f"position:absolute;z-index:9001;left:{left:.0f}px;top:{top:.0f}px"
    return f'{veil}<div class="g-front" style="{place};{face}" {truth("dialog" if is_dialog else "popup")}>{content}</div>'


def compose(page: Composer) -> Layout:
    rng = page.rng
    if page.kit.get("mobile") and page.chance(0.8):
        scene, width, height = "phone", rng.choice([360, 375, 390, 414]), rng.randint(660, 860)
        content = phone(page, width, height)
    elif page.chance(0.18 if page.kit["name"] == "own" else 0):
        scene, width, height = "workbench", rng.randint(800, 1300), rng.randint(480, 780)
        content = workbench(page, width, height)
    elif page.chance(0.5 if page.kit["name"] == "own" else 0.02):
        scene, width, height = "figure", rng.randint(300, 1000), rng.randint(280, 700)
        return Layout(scene, width, height, pane(page, width, height, rng.choice(LONE_PANES)))
    else:
        scene, width, height = "application", rng.randint(560, 1400), rng.randint(420, 860)
        content = application(page, width, height)
    return Layout(scene, width, height, content + (overlay(page, width, height) if page.chance(0.2) else ""))
