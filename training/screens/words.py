"""What the pages say."""

import random
import re
import sysconfig
from collections.abc import Callable
from functools import cache
from pathlib import Path

from paths import CACHE
from texts import Writer, corpus

COMMON = {
    False: "OK Cancel Save Apply Close Next Back Submit Search Delete Edit Add Reset Yes No Run Open Help Browse... Export Login".split(),
    True: "确定 取消 保存 应用 关闭 下一步 返回 提交 搜索 删除 编辑 新增 重置 是 否 运行 打开 帮助 浏览 导出 登录 查询".split(),
}
# Text that an icon could pass for.
LONE_MARKS = "一 二 三 十 口 人 - — + x X O 0 1 I l i ? % # * A v N/A".split()


@cache
def phrases(chinese: bool) -> list[list[str]]:
    """Interface strings that are short, middling and long."""
    lines = [line for line in (corpus().chinese if chinese else corpus().english) if re.fullmatch(r"[^\W\d][\w ,.，。、]+", line)]
    lengths = [(2, 4), (4, 9), (10, 40)] if chinese else [(3, 11), (9, 24), (28, 90)]
    return [[line for line in lines if least <= len(line) <= most] for least, most in lengths]


@cache
def source_files() -> list[Path]:
    roots = [(Path(sysconfig.get_paths()["stdlib"]), "*.py"), (CACHE / "code", "**/*.[jt]s")]
    roots += [(CACHE / "code", "**/*.json"), (CACHE / "code", "**/*.scss")]
    found = (
        [path for path in sorted(root.glob(pattern)) if path.is_file() and 2000 < path.stat().st_size < 90_000] for root, pattern in roots
    )
    return [path for paths in found for path in paths[:: len(paths) // 150 + 1]]


@cache
def shared_writer() -> Writer:
    return Writer(random.Random())


class Words:
    def __init__(self, rng: random.Random, chinese: bool) -> None:
        self.rng, self.chinese, self.writer = rng, chinese, shared_writer()
        self.writer.rng = rng

    def short(self) -> str:
        return self.rng.choice(phrases(self.chinese)[0])

    def phrase(self) -> str:
        return self.rng.choice(phrases(self.chinese)[self.rng.random() < 0.6])

    def sentence(self) -> str:
        return self.rng.choice(phrases(self.chinese)[2])

    def paragraph(self) -> str:
        return " ".join(self.sentence() for _ in range(self.rng.randint(2, 8)))

    def action(self) -> str:
        return self.rng.choice([self.rng.choice(COMMON[self.chinese]), self.short(), self.phrase()])

    def file_name(self) -> str:
        return self.writer.word().lower() + self.rng.choice(["", ".py", ".js", ".rs", ".json", ".md", ".java", "_test.go"])

    def column(self, numeric: bool = False) -> Callable[[], str]:
        """Makes the values of one column."""
        rng, digits, decimals = self.rng, self.rng.randint(1, 6), self.rng.choice([0, 0, 1, 2, 2, 3])
        before, after = rng.choice([("", "")] * 5 + [("$", ""), ("¥", ""), ("", "%"), ("", " ms"), ("", " KB"), ("-", "")])
        prefix = self.writer.some("ABCDEFGHKMNPRSTUX", 1, 3)

        def amount() -> str:
            return f"{before}{rng.uniform(0, 10**digits):,.{decimals}f}{after}"

        others: list[Callable[[], str]] = [
            self.short,
            self.short,
            self.phrase,
            self.file_name,
            lambda: f"{prefix}-{rng.randrange(10**digits):0{digits}}",
            lambda: f"20{rng.randint(10, 29)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}" + " 10:42" * (decimals > 1),
            lambda: f"{self.writer.word().lower()}@example.com",
            lambda: f"{self.writer.word().title()} {self.writer.word().title()}",
            rng.choice([lambda: rng.choice(LONE_MARKS), self.short]),
        ]
        return amount if numeric or rng.random() < 0.3 else rng.choice(others)

    def code(self, count: int) -> list[str]:
        lines = self.rng.choice(source_files()).read_text(errors="ignore").expandtabs(4).splitlines()
        start = self.rng.randrange(max(1, len(lines) - count))
        return [line[:160] for line in lines[start : start + count]]
