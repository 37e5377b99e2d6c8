"""One page in the making: its library, look and words, and the marked-up widgets that all panes are made of.

An element with `data-truth` is reported, with that JSON, by `page.js`.
"""

import html
import json
import random
from typing import Any

from . import icons
from .kits import Kit, fill
from .look import AMBER, BLUE, GREEN, RED, draw_look
from .own_widgets import draw_widgets
from .words import Words

STATUSES = {"check": GREEN, "circled-cross": RED, "circled-exclamation": RED, "warning": AMBER, "info": BLUE, "close": RED, "clock": AMBER}
# What stands at the end of an input, where a select has its arrow.
TRAILING = ["circled-cross", "eye", "eye-off", "calendar", "search", "close", "check"]
USUAL_ICONS = icons.NAMES[: icons.NAMES.index("arrow-right") + 1]


def truth(kind: str, **facts: Any) -> str:
    return f'data-truth="{html.escape(json.dumps({"kind": kind, **facts}, ensure_ascii=False))}"'


def row(*parts: str, gap: float = 8, style: str = "") -> str:
    return f'<div class="g-row" style="gap:{gap}px;{style}">{"".join(parts)}</div>'


def column(*parts: str, gap: float = 8, style: str = "") -> str:
    return f'<div class="g-column" style="gap:{gap}px;{style}">{"".join(parts)}</div>'


def text(words: str, style: str = "", selected: bool = False) -> str:
    return f'<span style="{style}" {truth("selected", text=words) if selected else ""}>{html.escape(words)}</span>'


# Marks a box that looks like a control and is none.
LOOK_ALIKE = truth("look-alike")
SPRING = '<i style="flex:1"></i>'


class Composer:
    def __init__(self, rng: random.Random, kit: Kit) -> None:
        self.rng, self.kit, self.look = rng, kit, draw_look(rng, kit)
        self.words = Words(rng, chinese=rng.random() < 0.4)
        self.own = draw_widgets(rng, self.look)
        self.size = rng.choice(kit.get("sizes", [""]))
        self.shade = "dark" if self.look.dark else "light"
        self.icon_families = icons.families(kit.get("held_out", False))
        self.family = rng.choice([name for name in self.icon_families if name not in (*icons.COLORED, "glyphs")])
        self.colored_icons = rng.random() < 0.2 and not kit.get("held_out")
        self.icon_size = self.look.size + rng.choice([0, 0, 1, 2, 2, 4, 6])

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def icon(self, name: str | None = None, color: str = "", size: int = 0, colored: bool = False, typed: bool = False) -> str:
        rng = self.rng
        wanted = name or rng.choice([rng.choice(USUAL_ICONS)] * 2 + [rng.choice(icons.NAMES), icons.UNLISTED])
        preferred = ["glyphs"] if typed else icons.COLORED if colored or self.colored_icons else [self.family]
        holders = [family for family, drawings in self.icon_families.items() if drawings.get(wanted)]
        if not holders:
            return self.icon(icons.UNLISTED, color, size)
        icon = rng.choice(self.icon_families[rng.choice([family for family in holders if family in preferred] or holders)][wanted])
        side = round((size or self.icon_size) * (1.25 if typed else 1))
        style = f"width:{side}px;height:{side}px;color:{color or 'inherit'}"
        return f'<span class="g-icon" style="{style}" {truth("icon", name=wanted, red=color == RED)}>{icon.svg}</span>'

    def status_icon(self) -> str:
        return self.icon(*self.rng.choice(list(STATUSES.items())))

    def markup(self, kind: str, flags: set[str], own: bool = False, **values: object) -> str:
        """The library's widget, or ours where it has none."""
        template = self.own[kind] if own or kind not in self.kit else self.kit[kind]
        return fill(template, self.rng, flags | {self.shade}, **{"size": self.size, "icon": "", "after": "", "placeholder": ""} | values)

    def mounted(self, kind: str, markup: str, attributes: str, own: bool = False) -> str:
        if own or kind not in self.kit or "vue" not in self.kit:
            return f"<span {attributes}>{markup}</span>"
        template = fill(self.kit.get("around", "$widget"), self.rng, {self.shade}, widget=markup)
        return f'<span {attributes} data-vue="{html.escape(template)}"></span>'

    def button(self, label: str = "", with_icon: bool = True) -> str:
        label, disabled = label or self.words.action(), self.chance(0.14)
        icon = self.icon(size=self.look.size) + "&nbsp;" if with_icon and self.chance(0.25) else ""
        markup = self.markup("button", {"disabled"} if disabled else set(), text=label, icon=icon)
        return self.mounted("button", markup, f'class="g-widget" {truth("button", label=label, disabled=disabled)}')

    def field(self, kind: str, width: float, label: str = "") -> str:
        """An input, select or slider."""
        rng, own = self.rng, kind == "input" and self.chance(0.15)
        template = self.own[kind] if own else self.kit.get(kind, self.own[kind])
        disabled = self.chance(0.2) and "disabled" in template
        value, placeholder = self.words.column()()[: int(width / self.look.size)].strip(), ""
        if "$placeholder" in template and self.chance(0.5 if kind == "input" else 0.25):
            value, placeholder = "", self.words.phrase()[: int(width / self.look.size)] if kind == "select" or self.chance(0.65) else ""
        value = "" if kind == "slider" else value.replace("'", "")
        values = {"value": value, "placeholder": placeholder, "number": rng.randint(8, 92), "icon": self.icon("search") if own else ""}
        markup = self.markup(kind, {"disabled"} if disabled else set(), own, **values)
        facts = truth(kind, label=label, disabled=disabled, value=value, placeholder=placeholder)
        tall = "g-tall" if kind == "input" and label and self.chance(0.12) else ""
        field = self.mounted(kind, markup, f'class="g-widget g-field {tall}" style="width:{width:.0f}px" {facts}', own)
        if kind != "input" or tall or not self.chance(0.3):
            return field
        name, color = rng.choice(
            [("circled-cross", RED), ("circled-exclamation", RED)] + [(name, self.look.shade(0.5)) for name in TRAILING]
        )
        place = f"position:absolute;right:{rng.randint(7, 12)}px;z-index:3;display:flex"
        return row(
            field, f'<span style="{place}">{self.icon(name, color, self.look.size)}</span>', style="position:relative;width:fit-content"
        )

    def switch(self, kind: str, label: str = "", on: bool | None = None, disabled: bool | None = None) -> str:
        """A checkbox, radio or toggle, without its label."""
        state = "on" if (self.chance(0.45) if on is None else on) else "off"
        if on is None and self.chance(0.08) and "mixed" in self.kit.get(kind, self.own[kind]):
            state = "mixed"
        disabled = self.chance(0.1) if disabled is None else disabled
        markup = self.markup(kind, {state} | ({"disabled"} if disabled else set()))
        return self.mounted(kind, markup, f'class="g-widget" {truth(kind, label=label, state=state, disabled=disabled)}')

    def option(self, kind: str, on: bool | None = None, disabled: bool | None = None, label: str = "") -> str:
        """A checkbox, radio or toggle with its label after it."""
        label, disabled = label or self.words.phrase(), self.chance(0.12) if disabled is None else disabled
        words = text(label, f"color:{self.look.shade(0.4)}" if disabled else "")
        return row(self.switch(kind, label, on, disabled), words, gap=self.look.gap // 3 + (self.kit["name"] != "browser") * 3)

    def tag(self, label: str = "") -> str:
        return self.mounted("tag", self.markup("tag", set(), text=label or self.words.short()), f'class="g-widget" {truth("tag")}')

    def tabs(self, width: float, files: bool = False) -> str:
        rng, own = self.rng, files or self.chance(0.25)
        count = max(2, min(rng.randint(2, 9), int(width / (125 if files else 90))))
        current, with_icons = rng.randrange(count), self.chance(0.7 if files else 0.15)
        items = []
        for index in range(count):
            extras = {"icon": self.icon(colored=files) if with_icons else "", "after": self.icon("close", size=12) if files else ""}
            label = self.words.file_name() if files else self.words.short()
            label = label.upper() if own and self.look.size < 13 and not files else label
            items.append(self.markup("tab", {"on" if index == current else "off"}, own, text=label, number=index, **extras))
        markup = self.markup("tabs", set(), own, tabs="".join(items), current=current)
        return self.mounted("tabs", markup, f'style="display:block;flex:none" {truth("tabs", current=current)}', own)
