"""Widgets whose looks are drawn at random. They are templates, as in `kits.toml`, and one page keeps one set."""

import random

from .look import GREEN, Look, mix, vivid

CENTRED = "display:inline-flex;align-items:center;justify-content:center;box-sizing:border-box;white-space:nowrap;gap:5px"
TICKS = ["M3.5 8.5l3 3 6-7", "M4 8l3 3 5-6", "M2.5 8l4 4.5 7-10"]
ARROWS = [
    '<path d="M4 6l4 4 4-4" fill="none"/>',
    '<path d="M4 6l4 4 4-4" fill="none"/>',
    '<path d="M4.5 6.5h7L8 10.5z" stroke="none"/>',
    '<path d="M5 6l3-3 3 3M5 10l3 3 3-3" fill="none"/>',
    '<path d="M5 6.5l3-4 3 4zM5 9.5l3 4 3-4z" stroke="none"/>',
]


def svg(body: str, size: float, color: str, weight: float) -> str:
    paint = f'fill="{color}" stroke="{color}" stroke-width="{weight:.1f}"'
    return f'<svg viewBox="0 0 16 16" width="{size:.0f}" height="{size:.0f}" {paint} style="flex:none">{body}</svg>'


def raised(rng: random.Random, look: Look, edge: str) -> str:
    """The surface of a plain button: flat, outlined, shadowed, glossy or bevelled."""
    face = look.shade(rng.uniform(0.12, 0.25)) if look.dark else "#ffffff"
    return rng.choice(
        [
            f"background:{look.ground};border:1px solid {edge}",
            f"background:{face};border:1px solid {edge}",
            f"background:{look.shade(rng.uniform(0.07, 0.2))}",
            f"background:{look.shade(0.12)};border:1px solid {look.shade(0.35)}",
            f"background:{face};box-shadow:0 0 0 .5px #0003,0 1px 2px #0004",
            f"background:linear-gradient({face},{mix(face, '#000000', rng.uniform(0.05, 0.2))});border:1px solid {edge}",
            f"background:{face};border:1px solid {look.shade(0.12)};border-bottom-color:{look.shade(0.35)}",
        ]
    )


def boxes(rng: random.Random, look: Look, faded: str) -> dict[str, str]:
    """Buttons, inputs and selects."""
    height, edge = round(look.size * rng.uniform(1.4, 2.8)), look.shade(rng.uniform(0.14, 0.55))
    radius = rng.choice([look.radius] * 5 + [99])
    shape = f"{CENTRED};height:{height}px;border-radius:{radius}px"
    plain = raised(rng, look, edge)
    faces = [plain] * 4 + [f"background:{look.accent};color:#fff"] * 2 + [f"background:{vivid(rng)};color:#fff"]
    faces += [f"border:1px solid {look.accent};color:{look.accent}", f"{plain};border:{rng.randint(1, 2)}px solid {look.accent}"]
    faces += [f"background:linear-gradient({mix(look.accent, '#ffffff', 0.3)},{look.accent});color:#fff"]
    greyed = rng.choice([faded, f"[[disabled:background:{look.shade(0.06)};color:{look.shade(0.33)};border:1px solid {look.shade(0.15)}]]"])
    padding, weight = rng.randint(6, 22), rng.choice([400, 400, 500, 600])
    sunken = look.shade(0.08) if look.dark else "#ffffff"
    well = rng.choice(
        [f"background:{sunken};border:1px solid {edge}"] * 4
        + [
            f"background:{look.shade(rng.uniform(0.05, 0.14))}",
            f"background:{sunken};border:1px solid {edge};box-shadow:inset 0 1px 2px #0002",
        ]
        + [f"background:{look.shade(0.05)};border-bottom:1px solid {look.shade(0.5)}"]
    )
    focus = f"[[||||||||border:{rng.randint(1, 2)}px solid {look.accent}|border:1px solid #e5484d]]"
    field = f"{shape};justify-content:flex-start;overflow:hidden;padding:0 {rng.randint(3, 12)}px"
    hint = f'<span style="color:{look.shade(rng.uniform(0.28, 0.55))}">$placeholder</span>'
    arrow = svg(rng.choice(ARROWS), look.size + rng.randint(-2, 3), look.shade(rng.uniform(0.4, 1)), rng.uniform(1, 2))
    if rng.random() < 0.25:
        knob = rng.choice([f"background:{look.accent};border-radius:4px", f"background:{look.shade(0.12)};border:1px solid {edge}"])
        mark = svg(rng.choice(ARROWS), look.size, "#fff" if look.accent in knob else look.ink, 1.6)
        arrow = f'<span style="{CENTRED};{knob};width:{min(height - 5, 20)}px;height:{height - 5}px;flex:none">{mark}</span>'
    return {
        "button": f'<span style="{shape};padding:0 {padding}px;min-width:{rng.choice([0, 0, 72])}px;font-weight:{weight};'
        f'[[{"|".join(faces)}]];{greyed}">$icon $text</span>',
        "input": f'<span style="{field};{well};{focus};{greyed}">$icon $value{hint}</span>',
        "select": f'<span style="{field};{rng.choice([well, plain])};padding-right:{rng.randint(2, 8)}px;{greyed}">'
        f'<span style="flex:1;overflow:hidden">$value{hint}</span>{arrow}</span>',
    }


def switches(rng: random.Random, look: Look, faded: str) -> dict[str, str]:
    """Checkboxes, radios, toggles and sliders."""
    side, edge = look.size + rng.randint(-1, 5), look.shade(rng.uniform(0.2, 0.85))
    empty = f"border:{rng.choice([1, 1, 1, 1.5, 2])}px solid {edge};background:{rng.choice([look.ground, look.shade(0.08)])}"
    if rng.random() < (0.2 if look.dark else 0.4):
        empty += ";background:#fff"
    if rng.random() < 0.2:
        empty = (
            f"background:{look.shade(0.25) if look.dark else '#fff'};border:1px solid {look.shade(0.22)};box-shadow:inset 0 1px 1px #0002"
        )
    solid = rng.random() < 0.65
    accent = rng.choice([look.accent] * 5 + [look.ink])
    chosen = f"background:{accent};border-color:{accent}" if solid else rng.choice(["", f"border-color:{accent}"])
    pen = (look.ground if accent == look.ink else "#fff") if solid else rng.choice([look.ink, accent])
    square = f"{CENTRED};width:{side}px;height:{side}px;{empty};[[on:{chosen}]];[[mixed:{chosen}]];{faded}"
    tick = svg(f'<path d="{rng.choice(TICKS)}" fill="none"/>', side - 2, pen, rng.uniform(1.3, 2.6))
    dash = svg(rng.choice(['<path d="M4 8h8"/>', '<path d="M5 5h6v6H5z"/>']), side - 2, pen, 2)
    dot = svg(f'<circle cx="8" cy="8" r="{rng.uniform(2.5, 3.8) if solid else rng.uniform(3.5, 5.5):.1f}"/>', side - 2, pen, 0)

    height = look.size + rng.randint(0, 14)
    width, inset = round(height * rng.uniform(1.6, 2.2)), rng.choice([1, 2, 2, 3, 4, -3])
    track, knob_side = height - 2 * max(-inset, 0), height - 2 * max(inset, 0)
    hollow = inset > 2 and rng.random() < 0.6
    idle = f"box-shadow:inset 0 0 0 1px {look.shade(0.6)}" if hollow else f"background:{look.shade(rng.uniform(0.12, 0.45))}"
    lit = rng.choice([look.accent, look.accent, GREEN])
    rounding = rng.choice([99] * 7 + [3])
    knob = (
        f"position:absolute;width:{knob_side}px;height:{knob_side}px;border-radius:{rounding}px;background:#fff;box-shadow:0 1px 2px #0005"
    )
    knob += f";[[on:right]][[off:left]]:{max(inset, 0)}px" + (f";[[off:background:{look.shade(0.6)}]]" if hollow else "")
    knob += f";[[on:background:{lit}]]" if inset < 0 else ""
    bed = f"width:{width}px;height:{track}px;border-radius:{rounding}px;[[off:{idle}]]"
    bed += f"[[on:background:{mix(lit, look.ground, 0.5 * (inset < 0))}]]"

    thumb, rail = rng.randint(10, 22), rng.randint(2, 6)
    grip = rng.choice(
        [f"background:{look.accent}", f"background:#fff;border:2px solid {look.accent}", "background:#fff;box-shadow:0 0 2px #000a"]
    )
    grip += rng.choice([f";width:{thumb}px;border-radius:99px"] * 4 + [f";width:{thumb // 2 + 2}px;border-radius:2px"])
    run = f"linear-gradient(90deg,{rng.choice([look.accent] * 3 + [look.shade(0.22)])} $number%,{look.shade(0.22)} 0)"
    return {
        "checkbox": f'<span style="{square};border-radius:{min(look.radius, 4)}px">[[on:{tick}]][[mixed:{dash}]]</span>',
        "radio": f'<span style="{square};border-radius:50%">[[on:{dot}]]</span>',
        "toggle": f'<span style="{CENTRED};position:relative;height:{height}px;{faded}"><i style="{bed}"></i><i style="{knob}"></i></span>',
        "slider": f'<span style="{CENTRED};position:relative;height:{thumb + 4}px;{faded}">'
        f'<i style="flex:1;height:{rail}px;border-radius:3px;background:{run}"></i>'
        f'<i style="position:absolute;left:calc($number% - 6px);height:{thumb}px;box-sizing:border-box;{grip}"></i></span>',
    }


def tab_strip(rng: random.Random, look: Look) -> dict[str, str]:
    rule, rounded = f"1px solid {look.shade(0.25)}", f"border-radius:{look.radius}px"
    short_bar = f"linear-gradient({look.accent},{look.accent}) bottom/36px 3px no-repeat"
    strip, idle, current = rng.choice(
        [
            (f"border-bottom:1px solid {look.line}", "", f"box-shadow:inset 0 -2px {look.accent};color:{look.accent}"),
            ("", f"color:{look.shade(0.6)}", f"box-shadow:inset 0 -{rng.randint(2, 3)}px {look.accent};font-weight:600"),
            (f"background:{look.shade(0.1)}", f"color:{look.shade(0.65)};border-right:1px solid {look.line}", f"background:{look.ground}"),
            (f"background:{look.shade(0.07)}", f"border-right:{rule}", f"background:{look.ground};box-shadow:inset 0 2px {look.accent}"),
            (
                f"box-shadow:inset 0 -1px {look.shade(0.25)}",
                f"border:{rule};background:{look.shade(0.1)}",
                f"background:{look.ground};border:{rule};border-bottom:0",
            ),
            (
                f"background:{look.shade(0.1)};{rounded};padding:2px;width:fit-content",
                "",
                f"background:{look.ground};{rounded};box-shadow:0 1px 2px #0004",
            ),
            (f"background:{look.shade(0.08)};border-bottom:2px solid {look.accent}", "", f"background:{look.accent};color:#fff"),
            (f"background:{look.shade(0.06)};border-bottom:{rule}", f"color:{look.shade(0.7)}", f"box-shadow:inset 0 -1px {look.ink}"),
            ("justify-content:space-around", f"color:{look.shade(0.65)}", f"font-weight:600;background:{short_bar}"),
            (f"background:{look.shade(0.08)}", "", f"background:{look.shade(0.2)};box-shadow:inset 0 -2px {look.accent}"),
        ]
    )
    cell = f"{CENTRED};padding:{rng.randint(2, 11)}px {rng.randint(5, 20)}px"
    return {
        "tabs": f'<div style="display:flex;{strip}">$tabs</div>',
        "tab": f'<span style="{cell};[[off:{idle}]][[on:{current}]]">$icon $text $after</span>',
    }


def draw_widgets(rng: random.Random, look: Look) -> dict[str, str]:
    faded = f"[[disabled:opacity:{rng.uniform(0.35, 0.55):.2f};filter:saturate({rng.choice([0, 1])})]]"
    colors = [vivid(rng) for _ in range(4)] + [look.shade(0.6)]
    paints = [
        [f"background:{color};color:#fff" for color in colors],
        [f"border:1px solid {color};color:{color}" for color in [*colors, "#ee0a24"]],
        [f"background:{mix(look.ground, color, 0.15)};color:{color}" for color in colors],
        [f"background:{mix(look.ground, color, 0.1)};color:{color};border:1px solid {mix(look.ground, color, 0.5)}" for color in colors],
    ]
    tag = (
        f"{CENTRED};font-size:{look.size - 2}px;line-height:1.3;padding:{rng.randint(0, 2)}px 7px;border-radius:{rng.choice([2, 4, 99])}px"
    )
    tags = {"tag": f'<span style="{tag};[[{"|".join(rng.choice(paints))}]]">$text</span>'}
    return boxes(rng, look, faded) | switches(rng, look, faded) | tab_strip(rng, look) | tags
