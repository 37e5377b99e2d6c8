"""The characters that the recogniser names, and the class of each in its two heads."""

import bz2
import re
from functools import cache

from opencc import OpenCC

from paths import CACHE

ICON = "\ufffc"
FOREIGN = "\ufffd"
ASCII = "".join(map(chr, range(32, 127)))

# First head: blank, ASCII, an icon, a letter of a script that is not covered, and "ask the second head".
BLANK = 0
FIRST_HEAD = ASCII + ICON + FOREIGN
WIDE = len(FIRST_HEAD) + 1
FIRST_CLASSES = WIDE + 1

FULL_WIDTH = "，。、；：？！（）【】《》「」『』〈〉"
SMALL_ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿßœšžčćěřłńśźżąęğşőűāēīōūňťďůľĺŕăđıțșėįųģķļņ"
ACCENTED = SMALL_ACCENTED + "ÀÁÂÃÄÅÆÇÈÉÊÍÎÑÓÔÕÖŐØÚÜŠŽČĆŁŘŚŻĐİŞ¿¡"
CURRENCIES = "€£¥₹₩₽¢₺₱₴₫₪฿₿₦"
SIGNS = "“”‘’–—…•·°±×÷≤≥≠≈∞√∑∈∂∫µαβγδεηθλπρστφχψωΔΩΦ†‡§¶©®™‰½¼¾«»←→↑↓↔⇒✓✗★☆●○■□▲▼▶◆♥※①②③④⑤⑥⑦⑧⑨⑩⌘❯" + CURRENCIES
# Each with the character that is drawn small to make it.
RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ", "0123456789+-n", strict=True))
LOWERED = dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True))
BOX_DRAWING = "─│┌┐└┘├┤┬┴┼═║█╭╮╰╯"
NOT_HAN = FULL_WIDTH + ACCENTED + SIGNS + "".join(RAISED | LOWERED) + BOX_DRAWING
# The first level of GB2312, which makes up more than 99% of simplified text.
COMMON_HAN = 3755


def gb2312(rows: range) -> str:
    return "".join(bytes([row, cell]).decode("gb2312", "ignore") for row in rows for cell in range(0xA1, 0xFF))


def general_standard() -> str:
    """The 8,105 characters of China's Table of General Standard Chinese Characters, by the Unihan database."""
    mappings = bz2.decompress(next((CACHE / "text").rglob("Unihan_OtherMappings.txt.bz2")).read_bytes()).decode()
    return "".join(chr(int(code, 16)) for code in re.findall(r"U\+(\w+)\tkTGH\t", mappings))


@cache
def han() -> str:
    """GB2312, the rest of the general standard, the first level of Big5, and the traditional forms of the common characters."""
    common = " ".join(gb2312(range(0xB0, 0xD8)))
    big5 = "".join(code.to_bytes(2).decode("big5", "ignore") for code in range(0xA440, 0xC67F))
    every = gb2312(range(0xB0, 0xF8)) + general_standard() + big5 + OpenCC("s2t").convert(common) + OpenCC("s2tw").convert(common)
    return "".join(dict.fromkeys(c for c in every if "\u4e00" <= c <= "\u9fff"))


@cache
def second_head() -> str:
    return NOT_HAN + han()
