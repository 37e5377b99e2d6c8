"""Panes of an application: bars, menus, trees, forms, lists and chats. Each is given its size in CSS pixels."""

from collections.abc import Callable

from .composer import LOOK_ALIKE, SPRING, Composer, column, row, text, truth
from .figures import photo
from .look import GREEN, RED, mix, vivid


def chosen_style(page: Composer) -> str:
    """How the current item of a menu or list stands out."""
    look = page.look
    return page.rng.choice(
        [
            f"background:{look.accent};color:#fff",
            f"background:{look.tint(page.rng.uniform(0.12, 0.3))};color:{look.accent}",
            f"background:{look.tint(page.rng.uniform(0.2, 0.45))}",
            f"background:{look.shade(page.rng.uniform(0.1, 0.25))}",
            f"background:{look.tint(0.12)};box-shadow:inset {page.rng.choice([3, -3])}px 0 {look.accent};color:{look.accent}",
            f"background:{look.shade(0.09)};font-weight:600",
        ]
    )


def avatar(page: Composer, side: int) -> str:
    shape = f"width:{side}px;height:{side}px;flex:none;border-radius:{page.rng.choice([4, 99, 99])}px;overflow:hidden"
    if page.chance(0.5):
        return f'<span style="{shape}" {truth("ignore")}>{photo(page, side, side)}</span>'
    letter = text(page.words.short()[0].upper())
    return (
        f'<span {truth("ignore")} style="{shape};display:grid;place-items:center;color:#fff;background:{vivid(page.rng)}">{letter}</span>'
    )


def badge(page: Composer) -> str:
    fill = page.rng.choice([RED, page.look.accent, page.look.shade(0.4)])
    style = f"background:{fill};color:#fff;border-radius:99px;font-size:11px;line-height:16px;min-width:8px;padding:0 4px;text-align:center"
    return f'<span style="{style};box-sizing:content-box" {truth("tag")}>{page.rng.randint(1, page.rng.choice([9, 99]))}</span>'


def progress(page: Composer, width: float) -> str:
    fill = f"linear-gradient(90deg,{vivid(page.rng)} {page.rng.randint(5, 100)}%,{page.look.shade(0.12)} 0)"
    size = f"width:{width:.0f}px;height:{page.rng.randint(3, 20)}px"
    return f'<div {LOOK_ALIKE} style="{size};border-radius:{page.look.radius}px;background:{fill}"></div>'


def icon_run(page: Composer, count: int) -> str:
    color, boxed = page.rng.choice(["", "", page.look.accent, page.look.shade(0.6)]), page.chance(0.15)
    frame = f"border:1px solid {page.look.line};padding:5px;border-radius:{page.look.radius}px" if boxed else ""
    return row(*(row(page.icon(color=color), style=frame) for _ in range(count)), gap=page.rng.randint(5, 20))


def toolbar(page: Composer, width: float) -> str:
    rng = page.rng
    makers = [
        page.button,
        page.button,
        lambda: page.button() + page.button(),
        lambda: page.field("select", rng.randint(90, 130)),
        lambda: page.field("input", rng.randint(120, 260)),
        lambda: page.field("select", rng.randint(90, 180)),
        lambda: search_field(page, rng.randint(130, 300)),
        lambda: icon_run(page, rng.randint(2, 6)),
        lambda: page.option(rng.choice(["checkbox", "toggle"])),
        lambda: text(page.words.phrase()),
        lambda: row(*(page.button(page.words.short(), with_icon=False) for _ in range(3)), gap=rng.choice([0, 2, 4])),
        lambda: row(text(page.words.short()), page.icon("chevron-down", size=11), gap=3),
        lambda: f'<i style="width:1px;height:{page.look.size + 4}px;background:{page.look.shade(0.35)}"></i>',
        lambda: row(*(page.icon(colored=True, size=rng.choice([16, 18])) for _ in range(rng.randint(3, 7))), gap=6),
    ]
    parts = [rng.choice(makers)() for _ in range(max(1, min(rng.randint(2, 7), int(width / 140))))]
    parts.insert(rng.randint(0, len(parts)), SPRING)
    return row(*parts, gap=page.look.gap)


def top_bar(page: Composer, width: float) -> str:
    """A title bar, menu bar, breadcrumb or navigation bar."""
    rng, words, look = page.rng, page.words, page.look
    count = max(2, min(rng.randint(3, 8), int(width / 130)))
    lead = rng.choice(
        [
            lambda: row(*(text(words.short()) for _ in range(count)), gap=rng.randint(12, 32)),
            lambda: row(
                page.icon("menu"), text(rng.choice([" / ", " > "]).join(words.short() for _ in range(3)), f"color:{look.shade(0.6)}")
            ),
            lambda: row(page.icon(colored=True), text(words.phrase(), "font-weight:600")),
            lambda: row(*(row(page.icon(), text(words.short()), gap=4) for _ in range(count)), gap=16),
            lambda: icon_run(page, 2 * count),
            lambda: toolbar(page, width - 140),
            lambda: page.tabs(width - 140),
            lambda: f'<div style="width:{width * 0.7:.0f}px">{bottom_tabs(page)}</div>',
            lambda: row(
                *(
                    f'<i {truth("ignore")} style="width:12px;height:12px;border-radius:9px;background:{c}"></i>'
                    for c in (RED, "#fb3", GREEN)
                )
            ),
        ]
    )()
    tails: list[Callable[[], str]] = [
        lambda: icon_run(page, 3),
        lambda: page.icon("bell") + badge(page) + avatar(page, 26),
        lambda: page.icon("close"),
        lambda: search_field(page, rng.randint(130, 240)),
        lambda: system_keys(page),
        str,
    ]
    tail = rng.choice(tails)()
    return row(lead, SPRING, tail, gap=12, style=f"padding:{rng.randint(3, 12)}px 12px;border-bottom:1px solid {look.line}")


def alert(page: Composer) -> str:
    color = vivid(page.rng)
    style = f"background:{mix(page.look.ground, color, 0.14)};border-radius:{page.look.radius}px;padding:{page.rng.randint(5, 12)}px 12px"
    style += f";border:1px solid {mix(page.look.ground, color, 0.45)}" * page.chance(0.6)
    ink = f"color:{mix(page.look.ink, color, page.rng.choice([0, 0.6]))}"
    parts = [page.status_icon() * page.chance(0.5), text(page.words.sentence(), ink), SPRING, page.icon("close") * page.chance(0.3)]
    return f"<div {LOOK_ALIKE}>{row(*parts, style=style)}</div>"


def search_field(page: Composer, width: float) -> str:
    """A filled or outlined field with a lens at either end, as title bars and phones have."""
    rng, look = page.rng, page.look
    value, hint = rng.choice([("", page.words.phrase()), ("", "搜索" if page.words.chinese else "Search"), (page.words.short(), "")])
    face = rng.choice([f"background:{look.shade(rng.uniform(0.05, 0.16))}", f"border:1px solid {look.shade(rng.uniform(0.15, 0.4))}"])
    parts = [page.icon("search", look.shade(0.55), look.size), text(value or hint, f"color:{look.shade(0.45)}" * bool(hint)), SPRING]
    parts = rng.choice([parts, parts, [*parts[1:], parts[0]], [SPRING, *parts]])
    shape = f"height:{look.size * rng.uniform(1.6, 2.6):.0f}px;padding:0 8px;border-radius:{rng.choice([2, 6, 99])}px;overflow:hidden"
    facts = truth("input", label="", disabled=False, value=value, placeholder=hint)
    return f'<div style="width:{width:.0f}px;flex:none" {facts}>{row(*parts, gap=5, style=f"{face};{shape}")}</div>'


def system_keys(page: Composer) -> str:
    """The triangle, ring and square under an Android screen, or the buttons of a window."""
    paint = page.rng.choice(['fill="currentColor"', 'fill="none" stroke="currentColor" stroke-width="1.5"'])
    first = page.rng.choice(['<path d="M13 2v12L2 8z"/>', '<path d="M2 8h12" stroke="currentColor"/>'])
    shapes = [first, '<circle cx="8" cy="8" r="6.5"/>', f'<rect x="2" y="2" width="12" height="12" rx="{page.rng.randint(0, 2)}"/>']
    side = page.rng.randint(12, 18)
    keys = (f'<svg {truth("ignore")} viewBox="0 0 16 16" width="{side}" height="{side}" {paint}>{shape}</svg>' for shape in shapes)
    return row(*keys, gap=26, style="justify-content:space-evenly;padding:8px")


def pagination(page: Composer) -> str:
    rng, look = page.rng, page.look
    count, side = rng.randint(3, 7), round(look.size * rng.uniform(1.8, 2.4))
    current, boxed, gap = rng.randrange(count), page.chance(0.5), rng.choice([0, 4, 8])
    lit = rng.choice([f"background:{look.accent};color:#fff", f"border:1px solid {look.accent};color:{look.accent}"])
    plain = rng.choice([f"border:1px solid {look.shade(0.18)}", f"background:{look.shade(0.08)}"]) if boxed else ""
    plain += f";color:{look.accent}" * page.chance(0.4)
    shape = f"width:{side}px;height:{side}px;display:grid;place-items:center;border-radius:{look.radius * (gap > 0)}px"
    cells = [f'<span style="{shape};{plain}">{page.icon("chevron-left", size=13)}</span>']
    for index in range(count):
        label, on = str(index + 1), index == current
        facts = truth("button", label=label, disabled=False) if boxed or on else ""
        cells.append(f'<span {facts} style="{shape};{lit if on else plain}">{text(label, selected=on)}</span>')
    cells.append(f'<span style="{shape};{plain}">{page.icon("chevron-right", size=13)}</span>')
    parts = [text(f"{page.words.short()} {rng.randint(9, 900)}"), row(*cells, gap=gap), page.field("select", 104) * page.chance(0.4)]
    parts.insert(rng.randint(0, 1), SPRING)
    return row(*parts)


def menu(page: Composer, width: float, height: float) -> str:
    """A side menu, a tree or a plain list."""
    rng, look = page.rng, page.look
    is_tree, with_icons, with_boxes = page.chance(0.45), page.chance(0.7), page.chance(0.12)
    pitch = round(look.size * (rng.uniform(1.35, 2) if is_tree else rng.uniform(1.6, 3.3)))
    count = max(2, int(height / pitch * rng.uniform(0.5, 1)))
    current, lit, indent, depth = rng.randrange(-1, count), chosen_style(page), rng.randint(8, 22), 0
    with_status, shape = page.chance(0.2), f"height:{pitch}px;flex:none;border-radius:{rng.choice([0, look.radius])}px;padding-right:8px"
    items = []
    for index in range(count):
        label = page.words.file_name() if is_tree and page.chance(0.7) else page.words.phrase()
        opens = page.chance(0.25)
        twisty = page.icon("chevron-down" if opens else "chevron-right", size=look.size - 1)
        parts = [twisty if opens or page.chance(0.2) else f'<i style="width:{look.size - 1}px;flex:none"></i>'] if is_tree else []
        parts += [page.switch("checkbox", label)] if with_boxes else []
        if with_icons:
            parts.append(page.status_icon() if with_status else page.icon(rng.choice(["folder", "file", None]) if is_tree else None))
        parts += [text(label, "overflow:hidden", index == current), SPRING]
        parts += [rng.choice([lambda: badge(page), lambda: page.icon("chevron-down", size=12)])()] if not is_tree and opens else []
        items.append(row(*parts, gap=5 if is_tree else 10, style=f"{shape};padding-left:{8 + depth * indent}px;{lit * (index == current)}"))
        depth = min(depth + 1, 5) if opens and is_tree else rng.randint(0, depth) if page.chance(0.25) else depth
    return column(*items, gap=0)


def context_menu(page: Composer, width: float, height: float) -> str:
    rng, look = page.rng, page.look
    pitch, with_keys = round(look.size * rng.uniform(1.5, 2.2)), page.chance(0.6)
    count = max(2, int(height / (pitch + 2)))
    current, items = rng.randrange(-1, count), []
    for index in range(count):
        keys = text(f"Ctrl+{rng.choice('ACFNSVXZ')}", "opacity:.6") * (with_keys and page.chance(0.7))
        style = f"height:{pitch}px;padding:0 10px 0 22px;{f'background:{look.accent};color:#fff' * (index == current)}"
        style += f";border-bottom:1px solid {look.line};margin-bottom:3px" * page.chance(0.2)
        label = text(page.words.phrase(), "opacity:.4" * (index != current and page.chance(0.12)), index == current)
        items.append(row(label, SPRING, keys or page.icon("chevron-right", size=11) * page.chance(0.2), style=style))
    return column(*items, gap=0)


def checklist(page: Composer, width: float, height: float) -> str:
    kind, gap = page.rng.choice(["checkbox", "checkbox", "radio"]), page.rng.randint(0, 8)
    hint = f"font-size:{page.look.size - 2}px;color:{page.look.shade(0.55)};margin-left:24px"
    count = max(2, min(12, int(height / (page.look.size * 1.6 + gap))))
    return column(*(page.option(kind) + text(page.words.sentence(), hint) * page.chance(0.15) for _ in range(count)), gap=gap)


def form(page: Composer, width: float, height: float) -> str:
    rng, look, words = page.rng, page.look, page.words
    columns = max(1, min(rng.randint(1, 3), int(width / 330)))
    beside, colon = page.chance(0.5) and width > 330, rng.choice(["", "", "：" if words.chinese else ":"])
    caption_width, align = rng.randint(90, 140) * beside, rng.choice(["left", "right"])
    room = min(width / columns - caption_width - 36, rng.choice([220, 360, 800]))

    def entry() -> str:
        kind = rng.choices(["input", "select", "slider", "toggle", "checkbox", "radio", "option", "buttons"], [6, 4, 1.3, 1.5, 2, 2, 3, 1])[
            0
        ]
        label, disabled = words.short() if beside else words.phrase(), page.chance(0.15)
        if kind in ("input", "select", "slider"):
            control = page.field(kind, room * rng.choice([1, 1, 0.6]), label)
        elif kind == "toggle":
            control = page.switch(kind, label)
        elif kind in ("checkbox", "radio"):
            count, stacked = rng.randint(2, 3), page.chance(0.4) or room < 260
            on = rng.randrange(count)
            options = [
                page.option(kind, i == on if kind == "radio" else None, disabled, "" if stacked else words.short()) for i in range(count)
            ]
            control = column(*options, gap=look.gap / 2) if stacked else row(*options, gap=16)
        elif kind == "option":
            return page.option(rng.choice(["checkbox", "checkbox", "toggle"]))
        else:
            return row(page.button(), page.button())
        caption = text(label + colon, f"width:{caption_width}px;flex:none;text-align:{align}" if beside else "")
        hint = text(words.phrase(), f"font-size:{look.size - 2}px;color:{rng.choice([RED, look.shade(0.55)])}") * page.chance(0.15)
        return row(caption, column(control, hint, gap=2)) if beside else column(caption, control, hint, gap=look.gap / 3 + 1)

    entries = "".join(entry() for _ in range(columns * max(1, int(height / ((28 if beside else 48) + 2 * look.gap)))))
    grid = (
        f'<div style="display:grid;grid-template-columns:repeat({columns},1fr);gap:{look.gap + 2}px 20px;align-items:start">{entries}</div>'
    )
    if page.chance(0.2):
        legend = f'<legend class="g-plain">{words.short()}</legend>'
        grid = f'<fieldset style="border:1px solid {look.line};padding:8px;margin:0">{legend}{grid}</fieldset>'
    parts = [grid, row(SPRING * page.chance(0.6), page.button(), page.button())]
    parts.insert(rng.randrange(3), alert(page) * page.chance(0.25))
    return column(*parts, gap=12)


def settings(page: Composer, width: float, height: float) -> str:
    """Rows with a caption at the left and a value or control at the right, as on a phone."""
    rng, look = page.rng, page.look
    pitch, with_icons, with_avatars, two_lines = rng.randint(38, 62), page.chance(0.5), page.chance(0.25), page.chance(0.4)
    rule = f"border-bottom:1px solid {look.line}" * page.chance(0.8)
    items = []
    for _ in range(max(1, int(height / pitch))):
        label = page.words.phrase()
        kind = rng.choice(["toggle", "toggle", "link", "link", "value", "button", "checkbox", "radio", "tag", "select", "slider"])
        if kind in ("toggle", "checkbox", "radio"):
            tail = page.switch(kind, label)
        elif kind in ("select", "slider"):
            tail = page.field(kind, min(width * 0.4, 180), label)
        elif kind in ("link", "value"):
            tail = text(page.words.column()(), f"color:{look.shade(0.55)}") + page.icon("chevron-right", look.shade(0.45)) * (
                kind == "link"
            )
        else:
            tail = page.button() if kind == "button" else page.tag()
        lead = avatar(page, pitch - 14) if with_avatars else page.icon() if with_icons else ""
        detail = text(page.words.phrase(), f"font-size:{look.size - 2}px;color:{look.shade(0.55)}") * two_lines
        lead = f"<div {truth('picture')}>{photo(page, pitch * 1.6, pitch)}</div>" if with_avatars and two_lines and pitch > 48 else lead
        items.append(row(lead, column(text(label), detail, gap=0), SPRING, tail, gap=10, style=f"min-height:{pitch}px;{rule}"))
    return column(*items, gap=0)


def cards(page: Composer, width: float, height: float) -> str:
    rng, look, words = page.rng, page.look, page.words
    columns, kind = max(1, int(width / rng.randint(170, 330))), rng.choice(["figure", "product", "order", "launcher"])
    inner = width / columns - 44
    face = rng.choice([f"border:1px solid {look.line}", "box-shadow:0 1px 6px #0003", f"background:{look.shade(0.05)}"])

    def card() -> str:
        if kind == "launcher":
            return row(*(column(page.icon(size=28), text(words.short()), style="align-items:center;flex:1") for _ in range(3)))
        parts = [row(text(words.phrase(), "font-weight:600"), SPRING, rng.choice([page.tag(), page.icon(), page.status_icon()]))]
        if kind == "figure":
            parts += [text(words.column(numeric=True)(), f"font-size:{rng.randint(20, 34)}px"), progress(page, inner) * page.chance(0.5)]
        else:
            parts.insert(0, f"<div {truth('picture')}>{photo(page, inner, inner * 0.6)}</div>" * (kind == "product"))
            parts += [text(words.phrase(), f"color:{look.shade(0.55)}"), row(page.tag(), SPRING, page.button())]
        return column(*parts, style=f"{face};padding:12px;border-radius:{look.radius}px;overflow:hidden")

    items = "".join(card() for _ in range(columns * max(1, int(height / (130 + inner * 0.6 * (kind == "product"))))))
    return f'<div style="display:grid;grid-template-columns:repeat({columns},minmax(0,1fr));gap:{look.gap + 4}px">{items}</div>'


def chat(page: Composer, width: float, height: float) -> str:
    rng, look = page.rng, page.look
    fills = [f"background:{look.shade(0.09)}", rng.choice([f"background:{look.accent};color:#fff", "background:#95ec69;color:#111"])]
    fills[0] = rng.choice([fills[0], f"background:{look.shade(0.1) if look.dark else '#fff'};border:1px solid {look.line}"])
    shape = f"padding:{rng.randint(6, 10)}px 12px;border-radius:{rng.choice([4, 6, 12, 18])}px"
    shape += f";max-width:{width * 0.65:.0f}px;white-space:normal"
    with_avatars, messages = page.chance(0.75), []
    for _ in range(max(1, int((height - 50) / 62))):
        mine = page.chance(0.5)
        said = text(rng.choice([page.words.action, page.words.phrase, page.words.sentence])(), f"{shape};{fills[mine]}")
        said = f'<div class="g-row" {LOOK_ALIKE}>{said}</div>'
        if page.chance(0.15):
            messages.append(row(page.tag(f"{rng.randint(0, 23)}:{rng.randint(10, 59)}"), style="justify-content:center"))
        if page.chance(0.1):
            said = f"<div {truth('picture')}>{photo(page, 120, 100)}</div>"
        messages.append(row(avatar(page, 34) * with_avatars, said, style="flex-direction:row-reverse" * mine))
    return column(*messages, row(page.icon(), page.field("input", max(80, width - 150)), page.button()), gap=14)


def bottom_tabs(page: Composer) -> str:
    """A phone's bar of icons with captions."""
    look, count = page.look, page.rng.randint(3, 5)
    current = page.rng.randrange(count)
    items = [
        column(
            page.icon(size=22),
            text(page.words.short(), "font-size:11px", index == current),
            gap=2,
            style=f"flex:1;align-items:center;color:{look.accent if index == current else look.shade(0.65)}",
        )
        for index in range(count)
    ]
    return row(*items, style=f"padding:5px 0;border-top:1px solid {look.line}")
