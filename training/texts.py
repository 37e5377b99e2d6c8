"""What the lines say: code, terminal output, interface strings, prose, numbers and Chinese."""

import itertools
import pickle
import random
import re
import string
import struct
import sysconfig
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from opencc import OpenCC

import alphabet
from paths import CACHE, HERE

PACKAGES = Path(sysconfig.get_paths()["purelib"])
PLACEHOLDER = re.compile(r"%\d*\$?[-.\d]*l*[a-zA-Z]\w*|\$\(\w+\)|<[^>]*>|[_~](?=\w)")


@dataclass
class Corpus:
    code: list[str]
    english: list[str]
    chinese: list[str]
    traditional: list[str]
    english_words: list[str]
    chinese_words: dict[str, int]
    traditional_words: list[str]


def catalogue_strings(path: Path) -> Iterator[tuple[str, str]]:
    """The (English, translation) pairs of a gettext .mo file."""
    data = path.read_bytes()
    count, originals, translations = struct.unpack_from("<3I", data, 8)

    def entry(table: int, index: int) -> str:
        length, start = struct.unpack_from("<2I", data, table + 8 * index)
        return PLACEHOLDER.sub("", data[start : start + length].decode(errors="ignore").split("\x04")[-1].split("\0")[0])

    return ((entry(originals, i), entry(translations, i)) for i in range(1, count))


def source_lines(rng: random.Random) -> list[str]:
    """Lines of the Python, C++ and web code that the training environment itself holds, and of this project's Rust."""
    lines: list[str] = []
    roots = [(PACKAGES, "py", 1500), (PACKAGES, "h", 500), (PACKAGES, "json", 40), (HERE.parent / "src", "rs", 100)]
    roots += [(CACHE / "code", suffix, 500) for suffix in ("js", "ts", "md", "json", "css")]
    for root, suffix, most in roots:
        files = sorted(root.rglob(f"*.{suffix}"))
        for path in rng.sample(files, min(most, len(files))):
            found = [line.strip() for line in path.read_text(errors="ignore").splitlines()] if path.is_file() else []
            found = [line for line in found if 0 < len(line) < 140 and line.isascii() and line.isprintable()]
            lines += rng.sample(found, min(150, len(found)))
    return lines


def build_corpus() -> Corpus:
    covered = set(alphabet.ASCII + alphabet.second_head())
    english: set[str] = set()
    translated: dict[str, set[str]] = {"zh_CN": set(), "zh_TW": set()}
    for locale, lines in translated.items():
        for path in (CACHE / "text").glob(f"**/{locale}/**/*.mo"):
            for original, translation in catalogue_strings(path):
                english.update(line.strip() for line in original.splitlines() if covered.issuperset(line))
                lines.update(line.strip() for line in translation.splitlines() if covered.issuperset(line) and not line.isascii())
    code = source_lines(random.Random(0))
    english.update(line.lstrip("#/* ") for line in code if re.fullmatch(r"[#/* ]*([\w,.'()-]+ ){6,}\S+", line))
    rows = (line.split() for line in (PACKAGES / "jieba" / "dict.txt").read_text().splitlines())
    words = {word: int(count) for word, count, _ in rows if covered.issuperset(word) and not word.isascii()}
    frequent = " ".join(word for word, _ in Counter(words).most_common(25_000))
    traditional = [word for word in OpenCC("s2tw").convert(frequent).split() if covered.issuperset(word)]
    dictionary = next((CACHE / "text").rglob("american-english")).read_text().split()
    dictionary = [word for word in dictionary if covered.issuperset(word) and "'" not in word]
    return Corpus(code, sorted(english - {""}), sorted(translated["zh_CN"]), sorted(translated["zh_TW"]), dictionary, words, traditional)


@cache
def corpus() -> Corpus:
    saved = CACHE / "corpus.pickle"
    if not saved.exists():
        saved.write_bytes(pickle.dumps(build_corpus()))
    loaded: Corpus = pickle.loads(saved.read_bytes())
    return loaded


class Writer:
    """Seeded text of each kind. Lengths are in characters."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.corpus = corpus()
        self.words = list(self.corpus.chinese_words)
        # Flattened, so that rare words turn up.
        self.word_weights = list(itertools.accumulate(count**0.6 for count in self.corpus.chinese_words.values()))

    def some(self, characters: str, fewest: int, most: int) -> str:
        return "".join(self.rng.choices(characters, k=self.rng.randint(fewest, most)))

    def excerpt(self, line: str, length: int) -> str:
        start = self.rng.randint(-length // 2, max(0, len(line) - length // 2))
        start = max(0, min(start, len(line) - length))
        return line[start : start + length].strip()

    def word(self) -> str:
        return self.rng.choice(self.corpus.english_words)

    def number(self) -> str:
        rng = self.rng
        value = rng.random() * 10 ** rng.randint(0, 6)
        small = f"{rng.random() * 10 ** rng.randint(0, 2):.{rng.randint(0, 3)}f}"
        other = f"{rng.random() * 100:.{rng.randint(0, 2)}f}"
        day = f"{rng.randint(1950, 2040)}{rng.choice('--/.')}{rng.randint(1, 12):02}"
        forms = [
            f"{value:.0f}", f"{value:.0f}", f"{value:,.{rng.choice([0, 0, 2])}f}", f"{value:,.0f}".replace(",", " "), small, small,
            f"{rng.choice(['', '', '+', '-'])}{small}%", f"-{small}", f"{rng.choice('$$¥€£')}{value:,.2f}", f"{small} ± {other}",
            f"{small} ({other}{rng.choice(['', '%'])})", f"({small}{rng.choice(['-', '–', ', '])}{other})", day[:4],
            f"{rng.choice('<>≤≥=')}{rng.choice(['', ' '])}{small}",
            f"{small}{rng.choice(['*', '**', '†', '‡', '°', 'k', 'M', ' MB', ' µm', 'ms'])}",
            f"{day}{day[4]}{rng.randint(1, 31):02}", f"{rng.randint(0, 23):02}:{rng.randint(0, 59):02}", str(rng.randint(0, 12)),
            f"{self.some(string.ascii_uppercase, 1, 3)}{rng.choice(['-', '', ' '])}{value:.0f}", f"'{day[2:4]}",
        ]  # fmt: skip
        return rng.choice(forms)

    def amount(self) -> str:
        """Money, as ledgers and price tags give it. Most of the world's screens group with commas."""
        rng = self.rng
        digits = f"{10 ** rng.uniform(0.5, 7.5):,.{rng.choice([0, 2, 2, 2, 2, 1, 3])}f}"
        european, spaced = digits.translate(str.maketrans(",.", ".,")), digits.replace(",", " ")
        digits = rng.choices(
            [digits, digits.replace(",", ""), european, spaced, digits.lstrip("0123456789,") or digits], [74, 16, 5, 2, 3]
        )[0]
        sign, minus = rng.choice("$$$¥¥€£" * 2 + alphabet.CURRENCIES), rng.choice("--\N{MINUS SIGN}")
        forms = [digits, minus + digits, sign + digits, f"{minus}{sign}{digits}", f"({digits})", f"+{digits}", f"{digits} {sign}"]
        return rng.choices([*forms, f"{sign}{rng.randint(1, 999)}{self.some('⁰⁴⁵⁹⁹', 2, 2)}"], [50, 14, 24, 3, 3, 3, 2, 1])[0]

    def display(self) -> str:
        """What a meter or a clock shows."""
        rng = self.rng
        value = f"{rng.choice(['', '', '-'])}{10 ** rng.uniform(-1, 4):.{rng.randint(0, 3)}f}"
        return rng.choice([value, value, value, f"{rng.randint(0, 23):02}:{rng.randint(0, 59):02}", self.some(string.digits, 2, 8)])

    def science(self, length: int) -> str:
        """Powers, indices, footnotes and units among words."""
        rng, raised, lowered = self.rng, "⁰¹²³⁴⁵⁶⁷⁸⁹²³", "".join(alphabet.LOWERED) + "₁₂₂₃"

        def term() -> str:
            power, value = (
                rng.choice(["", "", "", "⁻"]) + self.some(raised, 1, 2),
                f"{10 ** rng.uniform(0, 3):.{rng.choice([0, 0, 1, 2])}f}",
            )
            unit = rng.choice("°C °C °F ° µm µg µA µs kΩ MΩ Ω ‰ % m² m³ cm² m/s² s⁻¹ nm mL".split())
            formula = "".join(rng.choice("H O C N S Fe Ca x a log PM".split()) + self.some(lowered, 0, 1) for _ in range(rng.randint(1, 3)))
            forms = [
                f"10{power}", f"{value} × 10{power}", value + power, self.word() + power.lstrip("⁻"), rng.choice("xnRre2χσ") + power,
                rng.choice(["Ca²⁺", "Na⁺", "2ⁿ", "O(n²)", "CO₂", "H₂O"]), formula, value + unit, f"{value} {unit}", f"{value} {unit}",
                f"{rng.choice('αβγδλθσπΔp')}{rng.choice(['', '', 't', 'x'])} {rng.choice('=≈≠≤≥<>±')} {value}", self.word(), self.word(),
            ]  # fmt: skip
            return rng.choice(forms)

        return " ".join(term() for _ in range(1 + length // 10))

    def operators(self, length: int) -> str:
        """Code that is rich in the pairs and triples which fonts join."""
        rng, line = self.rng, ""
        usual = "=> -> == === != !== >= <= && || :: ++ -- += := // ... ?? ?. << >> </ />".split()
        while len(line) < length:
            operator = rng.choice(usual if rng.random() < 0.85 else "<- |> <> <=> --> <!-- /* */ ** .. ## __ >>= =~ |= www = > <".split())
            space, operand = rng.choice(["", " ", " "]), rng.choice([self.word(), self.code(6), self.some("abijnxy0123", 1, 1), "()"])
            line += operand + space + operator + space
        return (line + rng.choice(["", self.word(), "{"])).strip()

    def table_cell(self) -> str:
        """What papers and reports put in tables."""
        rng = self.rng
        a, b, c = (f"{rng.random() * 10 ** rng.randint(0, 3):.{digits}f}" for digits in [rng.choice([0, 1, 1, 2, 2, 3])] * 3)
        words = " ".join(self.word() for _ in range(rng.randint(1, 3))).capitalize()
        unit = rng.choice(["%", "%", "n = " + str(rng.randint(5, 999)), "mm", "mg/dL", "µm", "years", "kg", "SD", "95% CI", "°C", "min"])
        dash, note = rng.choice(["–", "-", " – ", " - ", "~"]), rng.choice(["", "", "", "*", "**", "***", "†"])
        forms = [
            a, a, a, f"{a}%", f"{a}{note}", f"-{a}", f"{a} ({b})", f"{a} ({b}%)", f"{a} ± {b}", f"{a} (±{b})", f"{a} ({b}{dash}{c})",
            f"{a}{dash}{b}", f"{rng.choice('<<>≤≥')}0.0{rng.randint(0, 99):02}", f"0.{rng.randint(0, 999):03}{note}", self.number(),
            f"{a}/{b}", words, words, words + note, f"{words} ({unit})", f"{words} ({unit})", self.english(24), self.english(30),
            self.some(string.ascii_uppercase, 2, 6), f"{self.some(string.ascii_letters, 2, 4)}-{rng.randint(1, 999)}",
        ]  # fmt: skip
        return rng.choice(forms)

    def token(self) -> str:
        rng, word = self.rng, self.word
        forms = [
            lambda: self.some("0123456789abcdef", 6, 24),
            lambda: self.some(string.ascii_uppercase + string.digits * 2, 2, 12),
            lambda: "0x" + self.some("0123456789ABCDEF00", 2, 8),
            lambda: self.some(string.ascii_letters + string.digits, 3, 16),
            lambda: self.some(alphabet.ASCII[1:], 1, 8),
            lambda: rng.choice(["", "", word() + ".", word()]) + self.some("Il1Il1O0O0o", 2, 3),
            lambda: self.some(string.punctuation, 1, 3),
            lambda: rng.choice("^~-=_*#.`\"'|+/") * rng.randint(1, 9) + rng.choice(["", "", "^", "~~~", ">"]),
            lambda: rng.choice(["/", "~/", "./", "../", "https://", ""]) + "/".join(word() for _ in range(rng.randint(1, 3))),
            lambda: rng.choice("CDE") + ":\\" + "\\".join(word().title() for _ in range(rng.randint(1, 2))) + rng.choice(["", ">"]),
            lambda: f"{word()}.{rng.choice('py rs js ts c dll exe java json html log md xml yml toml tar.gz com io'.split())}"
            + rng.choice(["", "", f":{rng.randint(1, 999)}", f":{rng.randint(1, 99)}:{rng.randint(1, 40)}:"]),
            lambda: rng.choice(["-", "--"]) + rng.choice([word(), self.some(string.ascii_lowercase, 1, 2), "l"]),
            lambda: f"{word()}@{word()}{rng.choice([':~$', '.com', ':~#'])}",
            lambda: rng.choice("d-l") + "".join(rng.choice([c, c, "-"]) for c in "rwxrwxrwx"),
            lambda: "{0}{2}{1}".format(*rng.choice(["``", "''", '""', "[]", "()", "<>", "{}", "`'", "‘’", ("__", "__")]), word()),
            lambda: "_".join(word() for _ in range(2)).upper(),
            lambda: word() + word().title() + rng.choice(["", "()", "();", ":"]),
            lambda: ".".join(str(rng.randint(0, rng.choice([12, 255]))) for _ in range(rng.randint(2, 4))),
            lambda: rng.choice(["|", "$", ">", "#", "=", "-", "->", "=>", "!=", "==", "&&", "1", "0"]),
            self.number, self.number, word, word,
        ]  # fmt: skip
        return rng.choice(forms)()

    def tokens(self, length: int) -> str:
        line = self.token()
        while len(line) < length:
            line += self.rng.choice([" ", " ", " ", " ", "  "]) + self.token()
        return line

    def code(self, length: int) -> str:
        return self.excerpt(self.rng.choice(self.corpus.code), length)

    def english(self, length: int) -> str:
        rng = self.rng
        if rng.random() < 0.3:
            line = " ".join(self.word() + rng.choice(["", "", "", "", "", ",", "."]) for _ in range(1 + length // 9))
        else:
            line = self.excerpt(rng.choice(self.corpus.english), length)
        line = rng.choices([line, line.upper(), line.title(), line.capitalize()], [70, 8, 12, 10])[0]
        if rng.random() < 0.12:
            words = line.split(" ")
            at = rng.randrange(len(words))
            words[at] = rng.choice(
                ["{}...", "{};", "{}:", "{},", "{}().", "({})", '"{}"', "'{}'", "{}/{}", "{} I", "{} If", "{} It", "{} -"]
            ).format(words[at], self.word())
            line = " ".join(words)
        return line.replace("'", "’") if rng.random() < 0.3 else line

    def signs(self, length: int) -> str:
        rng, parts = self.rng, list[str]()
        while sum(map(len, parts)) < length:
            word, kind = self.word(), rng.random()
            at = rng.randrange(len(word))
            if kind < 0.4:
                parts.append(
                    word[:at] + rng.choice(alphabet.ACCENTED if at == 0 else alphabet.SMALL_ACCENTED + "éééüöäáñç") + word[at + 1 :]
                )
            elif kind < 0.5:
                parts.append(rng.choice(["“{}”", "‘{}’", "{} —", "{} –", "{}…", "• {}", "{} ·"]).format(word))
            else:
                parts.append(
                    rng.choice(rng.choice([alphabet.SIGNS, "→→→←↑↓✓✓✗±≤≥×°€£¥©µ—"]))
                    + rng.choice(["", " "])
                    + rng.choice([word, self.number(), ""])
                )
        return " ".join(parts).strip()

    def underlining(self, length: int) -> str:
        """What compilers and Markdown draw with punctuation."""
        rng = self.rng
        run = rng.choice(
            ["^" * length, "^" + "~" * length, "~" * (length // 2) + "^" * (length // 3), "^~", rng.choice("-=_*.#~") * length]
        )
        return rng.choice(["", "", "", "| ", "# "]) + run[:22] + rng.choice(["", "", " " + self.word()])

    def box_drawing(self, length: int) -> str:
        lead = self.rng.choice(["├── ", "└── ", "│ ", "├─ ", "└─ ", "│", self.some(alphabet.BOX_DRAWING, 1, 5) + " "])
        return lead + self.tokens(length // 3) + self.rng.choice(["", "", " │", " │ " + self.number()])

    def chinese(self, length: int) -> str:
        rng, kind = self.rng, self.rng.random()
        if kind < 0.24:
            return self.excerpt(rng.choice(self.corpus.chinese if kind < 0.21 else self.corpus.traditional), length + 2)
        line = ""
        while len(line) < length:
            if kind < 0.44:
                line += self.some(alphabet.han() if kind < 0.4 else alphabet.han()[: alphabet.COMMON_HAN], 1, 4)
            elif kind < 0.53:
                line += rng.choice(self.corpus.traditional_words)
            else:
                line += rng.choices(self.words, cum_weights=self.word_weights)[0]
            extra = rng.random()
            if extra < 0.13:
                line += rng.choice("，，，，，。。。、、：：“”" + alphabet.FULL_WIDTH + ",.:()/-")
            elif extra < 0.2:
                space = rng.choice(["", " "])
                latin = rng.choice([self.word, self.number, self.token, lambda: self.some(string.ascii_uppercase, 1, 4)])()[:12]
                line += space + rng.choice(["{}", "{}", "{}", "“{}”", '"{}"', "({})", "（{}）"]).format(latin) + space
            elif extra < 0.21:
                line += f"{rng.randint(1, 2040)}年{rng.randint(1, 12)}月"
        return line.strip()

    def foreign(self, first: int, last: int, length: int) -> str:
        letters = "".join(map(chr, range(first, last + 1, max(1, (last - first) // 900))))
        return " ".join(self.some(letters, 3, 8) for _ in range(1 + length // 8))
