"""The characters that the recogniser names, and the class of each in its two heads."""

from functools import cache

from opencc import OpenCC

ICON = "\ufffc"
FOREIGN = "\ufffd"
ASCII = "".join(map(chr, range(32, 127)))

# First head: blank, ASCII, an icon, a letter of a script that is not covered, and "ask the second head".
BLANK = 0
FIRST_HEAD = ASCII + ICON + FOREIGN
WIDE = len(FIRST_HEAD) + 1
FIRST_CLASSES = WIDE + 1

FULL_WIDTH = "，。、；：？！（）【】《》「」『』〈〉"
ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿßœšžčćěřłńśźżąęğşőűāēīōūÀÁÂÄÅÆÇÈÉÊÍÑÓÖØÚÜŠŽČŁ¿¡"
SIGNS = "“”‘’–—…•·°±×÷≤≥≠≈∞√∑µαβγδεθλπρστφχωΔΩ†‡§¶©®™€£¥₹₩₽¢‰²³½¼«»←→↑↓↔⇒✓✗★☆●○■□▲▼▶◆♥※℃①②③④⑤⌘❯"
BOX_DRAWING = "─│┌┐└┘├┤┬┴┼═║█"


def gb2312(rows: range) -> str:
    return "".join(bytes([row, cell]).decode("gb2312", "ignore") for row in rows for cell in range(0xA1, 0xFF))


@cache
def han() -> str:
    """All of GB2312, then the traditional forms of its common half and the variants usual in Taiwan."""
    simplified = "".join(c for c in gb2312(range(0xB0, 0xF8)) if c >= "\u4e00")
    common = " ".join(gb2312(range(0xB0, 0xD8)))
    traditional = OpenCC("s2t").convert(common) + OpenCC("s2tw").convert(common)
    traditional += "髮乾幹裡裏麵複覆曆鐘錶週遊係繫臺隻準製衝鬆範穫匯彙儘盡誌籤佈併於註託徵採捨閒祕噁妳牠佔"
    return "".join(dict.fromkeys(simplified + "".join(c for c in traditional if "\u4e00" <= c <= "\u9fff")))


@cache
def second_head() -> str:
    return FULL_WIDTH + ACCENTED + SIGNS + BOX_DRAWING + han()
