"""The interface libraries of `kits.toml`, and the filling in of their templates."""

import random
import re
import tomllib
from pathlib import Path
from string import Template
from typing import Any

Kit = dict[str, Any]
FLAGS = ("on", "off", "mixed", "disabled", "dark", "light")


def load() -> dict[str, Kit]:
    kits: dict[str, Kit] = tomllib.loads((Path(__file__).parent / "kits.toml").read_text())
    return {name: kits.get(kit.get("like", ""), {}) | kit | {"name": name} for name, kit in kits.items()}


def fill(template: str, rng: random.Random, flags: set[str], **values: object) -> str:
    def choose(match: re.Match[str]) -> str:
        flag, _, text = match[1].partition(":")
        return (text if flag in flags else "") if flag in FLAGS else rng.choice(match[1].split("|"))

    return Template(re.sub(r"\[\[(.*?)\]\]", choose, template)).safe_substitute(values, on=str("on" in flags).lower())
