"""What the makers of charts and diagrams hand to make.py."""

from dataclasses import dataclass, field

FONTS = ["DejaVu Sans", "Noto Sans CJK SC", "DejaVu Serif"]


@dataclass
class Figure:
    """A page to photograph, or a finished image, with what a reader should find in it."""

    truth: dict
    png: bytes = b""
    html: str = ""
    # A script of the libraries' folder, and an expression that draws with it into the element `#figure`.
    library: str = ""
    script: str = ""
    background: str = "#fff"
    style: dict = field(default_factory=dict)
