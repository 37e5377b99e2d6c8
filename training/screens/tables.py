"""Tables as applications, papers and spreadsheets draw them."""

import html
import string
from collections.abc import Callable

from .composer import Composer, column, row, text, truth
from .kits import fill
from .look import SERIF, vivid
from .panes import avatar, pagination, progress, toolbar


def cell_maker(page: Composer) -> Callable[[], str]:
    """Makes the cells of a column that holds more than text."""
    rng, words, values = page.rng, page.words, page.words.column()
    actions = [page.icon(name) for name in rng.sample(["edit", "delete", "more", "eye", "copy", "download", None], rng.randint(1, 3))]
    typed = page.chance(0.6)
    gap, link = rng.randint(6, 16), f"color:{page.look.accent};text-decoration:{rng.choice(['none', 'underline'])}"
    return rng.choice(
        [
            page.tag,
            page.tag,
            lambda: row(page.status_icon(), text(words.short()), gap=5),
            lambda: row(page.icon(rng.choice(["file", "folder"])), text(words.file_name()), gap=5),
            lambda: page.switch("toggle", disabled=False),
            lambda: column(text(words.file_name()), text(values(), f"color:{page.look.shade(0.55)}"), gap=0),
            lambda: page.icon(rng.choice(["check", "close"]), typed=typed),
            lambda: row(*actions, gap=gap),
            lambda: text(values(), link),
            lambda: page.button(words.short(), with_icon=False),
            lambda: row(avatar(page, 22), text(words.short())),
            lambda: row(
                f'<i {truth("ignore")} style="width:7px;height:7px;border-radius:9px;background:{vivid(rng)}"></i>', text(words.short())
            ),
            rng.choice([lambda: progress(page, 70), lambda: page.switch("checkbox"), page.status_icon]),
        ]
    )


def rules(page: Composer, printed: bool) -> tuple[str, str, str]:
    """The styles of the table, its heading cells and its other cells."""
    rng, look = page.rng, page.look
    line = f"1px {rng.choice(['solid'] * 9 + ['dashed'])} {look.shade(rng.uniform(0.4, 1)) if printed else look.line}"
    padding = f"padding:{rng.choice([0, 1, 2, 3, 4] if printed else [1, 2, 4, 6, 8, 8, 10, 14])}px {rng.randint(3, 14)}px"
    head = rng.choice(["", "", f"background:{look.shade(rng.uniform(0.03, 0.15))}", f"background:{look.accent};color:#fff"])
    head += f";font-weight:{rng.choice([400, 600, 700])};{padding}"
    return rng.choice(
        [
            (f"border-top:{line};border-bottom:{line}" * printed, f"{head};border-bottom:{line}", f"{padding};vertical-align:top"),
            ("", f"{head};border:{line}", f"{padding};border:{line}"),
            (rng.choice(["", f"border:{line}"]), f"{head};border-bottom:{line}", f"{padding};border-bottom:{line}"),
            (f"border-top:{line};border-bottom:{line}" * printed, f"{head};border-bottom:{line}", padding),
            ("", f"{head};border-bottom:{line}", f"{padding};border-bottom:{line}")
            if not printed
            else (f"border:{line}", f"{head};border:{line}", f"{padding};border-right:{line}"),
        ]
    )


def grid(page: Composer, width: float, height: float, printed: bool = False) -> str:
    rng, look, words = page.rng, page.look, page.words
    count = max(2, min(rng.choice([2, 3, rng.randint(3, 11), rng.randint(3, 11)]), int(width / rng.randint(95, 150))))
    numeric, rich = page.chance(0.4 if printed else 0.1), 0.03 if printed else rng.choice([0, 0.3, 0.5])

    def plain(values: Callable[[], str]) -> Callable[[], str]:
        gaps = rng.choice([0, 0, 0, 0.3])
        return lambda: "" if page.chance(gaps) else html.escape(values())

    makers = [cell_maker(page) if page.chance(rich) else plain(words.column(numeric and index > 0)) for index in range(count)]
    if page.chance(0.5 if printed else 0.1):
        room = f"white-space:normal;max-width:{rng.randint(110, 300)}px"
        says = rng.choice([words.sentence, words.sentence, words.phrase, lambda: "• " + words.sentence() + "<br>• " + words.phrase()])
        makers[rng.choice([0, 0, count - 1])] = lambda: f'<div style="{room}">{says()}</div>'
    heads = [
        row(text(words.short()), page.icon(rng.choice(["sort", "filter"]), size=12)) if page.chance(rich / 3) else words.short()
        for _ in makers
    ]
    if not printed and page.chance(0.4):
        makers.insert(0, lambda: page.switch("checkbox", disabled=False))
        heads.insert(0, page.switch("checkbox"))
    aligns = [rng.choice(["left", "left", "left", "right", "center"]) for _ in makers]
    from_library = "table" in page.kit and not printed and page.chance(0.6)
    frame, head, cell = ("", "", "") if from_library else rules(page, printed)
    stripe = f"background:{look.shade(rng.uniform(0.03, 0.09))}" * (not from_library and page.chance(0.3))
    lines = ["<tr>" + "".join(f'<th style="{head};text-align:{a}">{h}</th>' for h, a in zip(heads, aligns, strict=True)) + "</tr>"]
    if printed and count > 3 and page.chance(0.35):
        groups = [1, (count - 1) // 2, count - 1 - (count - 1) // 2]
        lines[0] = (
            "<tr>"
            + "".join(f'<th colspan="{span}" style="{head}">{words.phrase() * (span > 1)}</th>' for span in groups)
            + "</tr>"
            + lines[0]
        )
    sections = printed and page.chance(0.3)
    for index in range(max(2, min(int(height / (look.size * 1.6)), rng.choice([4, 8, 14, 24, 40])))):
        paint = f"background:{look.tint(0.15)}" if not printed and page.chance(0.06) else stripe * (index % 2)
        if sections and page.chance(0.2):
            lines.append(f'<tr><td colspan="{count}" style="{cell};font-weight:700">{words.phrase()}</td></tr>')
        cells = (f'<td style="{cell};{paint};text-align:{a}">{make()}</td>' for make, a in zip(makers, aligns, strict=True))
        lines.append(f"<tr>{''.join(cells)}</tr>")
    classes = fill(page.kit["table"], rng, set()) if from_library else "g-table"
    font = f"font-family:'{rng.choice(SERIF)}'" * (printed and page.chance(0.4))
    style = f"{frame};{font};width:{rng.choice(['100%', '100%', 'auto'])};align-self:flex-start;margin:0"
    return f'<table class="{classes}" style="{style}" {truth("table")}><thead>{lines[0]}</thead><tbody>{"".join(lines[1:])}</tbody></table>'


def data_table(page: Composer, width: float, height: float) -> str:
    above = [page.tabs(width)] * page.chance(0.4) + [toolbar(page, width)] * page.chance(0.7) if height > 260 else []
    below = [pagination(page)] if page.chance(0.6) and width > 450 else []
    body = f'<div class="g-clip g-column" style="flex:0 1 auto">{grid(page, width, height - 45 * len(above + below))}</div>'
    return column(*above, body, *below, gap=page.look.gap, style=f"height:{height:.0f}px")


def spreadsheet(page: Composer, width: float, height: float) -> str:
    rng, look = page.rng, page.look
    pitch, wide = round(look.size * rng.uniform(1.35, 1.9)), rng.randint(64, 120)
    columns, rows = min(26, int(width / wide) + 1), int((height - 70) / pitch)
    used_columns, used_rows = rng.randint(2, max(2, columns)), rng.randint(3, max(3, rows))
    makers = [page.words.column() for _ in range(columns)]
    cell = f"border:1px solid {look.shade(rng.uniform(0.1, 0.25))};padding:0 3px;height:{pitch}px;overflow:hidden"
    edge = f"{cell};background:{look.shade(rng.uniform(0.04, 0.14))};text-align:center"
    title = rng.choice(["", "font-weight:700", f"background:{vivid(rng)};color:#fff"])
    letters = "".join(f'<td style="{edge};width:{wide}px">{letter}</td>' for letter in string.ascii_uppercase[:columns])
    lines, cursor = [f'<tr><td style="{edge};width:32px"></td>{letters}</tr>'], (rng.randrange(max(1, rows)), rng.randrange(columns))
    for y in range(rows):
        cells = []
        for x, make in enumerate(makers):
            used = x < used_columns and y < used_rows
            value = html.escape(make() if y else page.words.short()) * used
            style = (
                f"{title * (used and y == 0)};{'text-align:right' * value[:1].isdigit()};{'outline:2px solid #217346' * ((y, x) == cursor)}"
            )
            cells.append(f'<td style="{cell};{style}">{value}</td>')
        lines.append(f'<tr><td style="{edge}">{y + 1}</td>{"".join(cells)}</tr>')
    sheet = f'<table class="g-table" style="table-layout:fixed;width:{32 + columns * wide}px" {truth("table")}>{"".join(lines)}</table>'
    return column(row(page.field("select", 90), text("fx"), page.field("input", max(60, width - 150))), sheet, page.tabs(width), gap=3)
