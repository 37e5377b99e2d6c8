"""Figures that each show one thing that a reader can get wrong. The tests hold their right values."""

import io

import matplotlib.pyplot as plt
import segno
from PIL import Image

DAYS = ["Mon", "Tue", "Wed", "Thu"]


def payload(axes):
    axes.bar(DAYS, [700, 500, 200, 150])
    axes.set(title="Payload size", yticks=range(0, 801, 200), yticklabels=[f"{size} B" for size in range(0, 801, 200)])
    axes.text(1.5, 650, "Error: data is incomplete", color="red")


def two_axes(axes):
    axes.plot(DAYS, [10, 30, 20, 40], color="tab:blue", label="Orders")
    axes.tick_params(axis="y", labelcolor="tab:blue")
    right = axes.twinx()
    right.plot(DAYS, [900, 700, 750, 500], color="tab:red", label="Latency")
    right.tick_params(axis="y", labelcolor="tab:red")
    axes.figure.legend(loc="outside lower center", ncols=2)


def dashboard(left, right):
    left.bar(DAYS, [12, 30, 22, 8], color="tab:green")
    left.set_title("Builds")
    right.plot(DAYS, [400, 100, 300, 200], color="tab:purple")
    right.set_title("Failures")


def plotted(draw, count=1):
    figure, axes = plt.subplots(1, count, figsize=(2 + 3 * count, 3), layout="constrained", squeeze=False)
    draw(*axes[0])
    figure.savefig(png := io.BytesIO(), dpi=120)
    plt.close(figure)
    return Image.open(png)


def code(text, **style):
    segno.make_qr(text).save(png := io.BytesIO(), kind="png", **style)
    return Image.open(png).convert("RGB")


def codes():
    """A small code, one that is light on dark, and one that is tilted."""
    page = Image.new("RGB", (420, 180), "white")
    page.paste(code("https://example.com/small", scale=2), (10, 50))
    page.paste(code("light on dark", scale=4, dark="white", light="#123"), (100, 30))
    page.paste(code("倾斜的二维码", scale=4).rotate(20, Image.BICUBIC, expand=True, fillcolor="white"), (240, 10))
    return page


def images():
    return {
        "bytes-and-note": plotted(payload),
        "two-axes": plotted(two_axes),
        "dashboard": plotted(dashboard, 2),
        "codes": codes(),
        "code-with-secret": code("https://example.com/login?password=Tr0ub4dor3xK9", scale=4),
    }
