"""Panes that are mostly text: editors, terminals and prose."""

import html
import re

from .composer import Composer, column, text, truth
from .figures import chart, photo
from .look import AMBER, RED, SERIF, hsl, vivid
from .tables import grid


def colored(page: Composer, line: str, palette: list[str]) -> str:
    """Gives each word a colour, as a highlighter would."""
    pieces = re.findall(r"\w+|\"[^\"]*\"|\W+", line)
    return "".join(
        text(piece, f"color:{palette[sum(piece.encode()) % len(palette)]}") if len(piece) > 3 else html.escape(piece) for piece in pieces
    )


def editor(page: Composer, width: float, height: float) -> str:
    rng, look = page.rng, page.look
    pitch = round(look.size * rng.uniform(1.2, 1.65))
    palette = [look.ink] * 3 + [hsl(rng.random(), 0.6, 0.68 if look.dark else 0.36) for _ in range(4)]
    first, numbered, is_diff = rng.choice([1, rng.randint(1, 900)]), page.chance(0.75), page.chance(0.12)
    lines = []
    for number, line in enumerate(page.words.code(int(height / pitch)), first):
        paint = (
            rng.choice(["", "", "background:#f004", "background:#0c04"]) if is_diff else f"background:{look.tint(0.25)}" * page.chance(0.03)
        )
        gutter = ""
        if numbered:
            mark = page.icon(*rng.choice([("dot", RED), ("current-line", AMBER), ("play", "#2da44e")]), 13) if page.chance(0.04) else ""
            gutter = f'<i style="width:16px;flex:none">{mark}</i>' + text(f"{number:3}  ", f"color:{look.shade(0.45)}")
        lines.append(f'<div class="g-row" style="height:{pitch}px;{paint}">{gutter}<span>{colored(page, line, palette)}</span></div>')
    style = f"font-family:{look.mono};white-space:pre;background:{rng.choice([look.ground, look.shade(0.04)])}"
    tabs = page.tabs(width, files=True) if page.chance(0.6) and height > 200 else ""
    if width > 500 and page.chance(0.25):
        small = "<br>".join(colored(page, line, palette) for line in page.words.code(int(height / 3)))
        lines.append(
            f'<div class="g-unread" style="position:absolute;right:8px;top:0;width:80px;overflow:hidden;font-size:2px">{small}</div>'
        )
    style += ";position:relative"
    return column(tabs, f'<div style="{style}" {truth("code")}>{"".join(lines)}</div>', gap=2)


def character_table(page: Composer, count: int) -> str:
    """Columns lined up with spaces, bare or in a frame of characters."""
    rng, words = page.rng, page.words
    chinese, words.chinese = words.chinese, False
    makers = [words.column() for _ in range(rng.randint(3, 7))]
    cells = [[words.short().upper() for _ in makers]] + [[make() for make in makers] for _ in range(count)]
    words.chinese = chinese
    widths = [max(len(line[index]) for line in cells) for index in range(len(makers))]
    frame = rng.choice(["", "", "|-+++++++++", "│─┌┬┐├┼┤└┴┘"])
    bar = frame[:1]
    lines = [f"{bar} " + f" {bar} ".join(map(str.ljust, line, widths)) + f" {bar}" for line in cells]
    if frame:
        top, middle, bottom = (frame[at] + frame[at + 1].join(frame[1] * (w + 2) for w in widths) + frame[at + 2] for at in (2, 5, 8))
        lines = [top, lines[0], middle, *lines[1:], bottom]
    return f'<div style="width:fit-content" {truth("table")}>{html.escape(chr(10).join(lines))}</div>'


def terminal(page: Composer, width: float, height: float) -> str:
    rng, look, writer = page.rng, page.look, page.words.writer
    ground, ink = rng.choice([("#000", "#ccc"), ("#1e1e1e", "#ddd"), ("#300a24", "#fff"), ("#012456", "#eee"), (look.ground, look.ink)])
    spacing, palette = rng.uniform(1.1, 1.45), [ink] * 6 + [vivid(rng) for _ in range(3)]
    left, parts = int(height / look.size / spacing), []
    while left > 0:
        count = rng.randint(2, 12)
        parts.append(f"<div>{text(writer.word().lower() + '@host:~$ ', f'color:{palette[-1]}')}{html.escape(writer.tokens(30))}</div>")
        if page.chance(0.25):
            parts.append(character_table(page, count))
        else:
            lead = rng.choice(["", "", "[INFO] ", "2024-03-09 12:01:44 ", "  ✓ ", "* ", "| * ", "  - ", "[x] ", "├── "])
            for _ in range(count):
                line = rng.choice([writer.tokens, writer.english, writer.code, writer.tokens, writer.underlining])(rng.randint(15, 100))
                inverse = text(f" {writer.word().upper()} ", f"background:{vivid(rng)};color:{ground}") * page.chance(0.06)
                parts.append(f"<div>{inverse}{colored(page, lead + line, palette)}</div>")
        left -= count + 1
    style = f"font-family:{look.mono};white-space:pre;line-height:{spacing:.2f};background:{ground};color:{ink};padding:4px"
    return f'<div style="{style}" {truth("code")}>{"".join(parts)}</div>'


def formula(page: Composer) -> str:
    def term() -> str:
        a, b, c = (f"<mi>{page.rng.choice('abxynPθλ')}</mi>" for _ in range(3))
        shapes = [
            f"<mfrac>{a}<mrow>{b}<mo>+</mo>{c}</mrow></mfrac>",
            f"<munderover><mo>∑</mo>{a}{b}</munderover>{c}",
            f"<msqrt>{a}{b}</msqrt>",
        ]
        return page.rng.choice([*shapes, f"<msub>{a}{b}</msub><mo>(</mo>{c}<mo>|</mo>{a}<mo>)</mo>"])

    terms = "".join(term() + f"<mo>{page.rng.choice('=+−')}</mo>" for _ in range(page.rng.randint(1, 4))) + term()
    return f'<math display="block" style="font-family:{SERIF[0]}">{terms}</math>'


def seal(page: Composer) -> str:
    """A stamp or a watermark over the text."""
    rng = page.rng
    place = f"position:absolute;left:{rng.randint(0, 70)}%;top:{rng.randint(0, 60)}%;rotate:{rng.randint(-35, 20)}deg"
    ring = f"width:130px;height:130px;border:3px solid;border-radius:50%;display:grid;place-items:center;color:{RED};font-size:20px"
    return f'<div style="{place};{rng.choice([ring, "font-size:44px;opacity:.15"])}">{page.words.short()}<br>★</div>'


def published_chart(page: Composer, width: float, height: float) -> str:
    """A chart under a headline, with its notes and source, as reports print it."""
    rng, look, words = page.rng, page.look, page.words
    wide, high = rng.uniform(180, max(180, width)), rng.uniform(150, max(150, height - 150))
    small = f"font-size:{look.size - 2}px;color:{look.shade(0.55)}"
    above = [text(words.sentence(), f"font-weight:700;font-size:{look.size + 3}px"), text(words.sentence(), f"{small};font-style:italic")]
    figure = chart(page, wide, high, rng.choice(["pie", ""]))
    below = [text(words.sentence(), small) for _ in range(rng.randint(1, 3))]
    return column(*above, figure, *below, gap=4, style=f"white-space:normal;width:{wide:.0f}px")


def prose(page: Composer, width: float, height: float) -> str:
    """An article, a paper or a slide."""
    rng, look, words = page.rng, page.look, page.words
    columns = 1 if width < 600 else rng.choice([1, 1, 2, 3])
    inner, parts = width / columns - 24, []
    inline = f"background:{look.shade(0.09)};padding:1px 5px;border-radius:4px;font-family:{look.mono}"
    makers = [
        lambda: text(words.paragraph()),
        lambda: text(words.paragraph()),
        lambda: text(words.paragraph()),
        lambda: (
            text(words.sentence()) + text(words.file_name(), inline) + text(words.phrase(), f"color:{look.accent}") + text(words.sentence())
        ),
        lambda: text(words.phrase(), f"font-size:{look.size * rng.uniform(1.2, 2.8):.0f}px;font-weight:700"),
        lambda: text(words.phrase(), f"font-size:{look.size + 3}px;display:block;padding:4px 8px;background:{look.accent};color:#fff"),
        lambda: "<br>".join(
            text(bullet + words.sentence()) for bullet in [rng.choice(["• ", "- ", "1. ", "◦ ", "■ "])] * rng.randint(2, 5)
        ),
        lambda: "".join(f'<div class="g-row">{text(words.short() + ":", "width:130px")}{text(words.column()())}</div>' for _ in range(3)),
        lambda: f'<div {truth("picture")} style="width:fit-content">{photo(page, inner * rng.uniform(0.4, 1), rng.randint(90, 260))}</div>',
        lambda: formula(page),
        lambda: " ".join(text(words.phrase()) + " " + page.icon(rng.choice(["check", "close", None]), colored=True) for _ in range(3)),
        lambda: grid(page, inner, 200, printed=True),
        rng.choice([lambda: editor(page, inner, rng.randint(60, 180)), lambda: chart(page, min(inner, 520), 240)]),
    ]
    for _ in range(columns * (int(height / 90) + 1)):
        parts.append(f'<div class="g-clip" style="margin-bottom:{look.gap + 4}px;break-inside:avoid">{rng.choice(makers)()}</div>')
    parts.append(seal(page) * page.chance(0.12))
    font = rng.choice([look.font, f"'{rng.choice(SERIF)}', 'Noto Serif CJK SC'"])
    style = f"position:relative;columns:{columns};column-gap:{rng.randint(18, 40)}px;white-space:normal"
    style += f";font-family:{font};text-align:{rng.choice(['left', 'justify'])}"
    return f'<div style="{style};line-height:{rng.uniform(1.2, 1.8):.2f}">{"".join(parts)}</div>'
