"""Draws labelled desktop dialogs with Qt, off screen, in its Fusion and Windows styles."""

import argparse
import os
import random
from pathlib import Path
from typing import Any

import numpy as np
from PySide6 import QtWidgets
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPalette
from PySide6.QtWidgets import QStyle, QWidget

from . import records
from .look import HAN, SANS, Look, draw_look
from .render import use_fetched_fonts
from .spoil import Item
from .words import Words


class Dialog:
    def __init__(self, rng: random.Random) -> None:
        self.rng, self.words, self.window = rng, Words(rng, chinese=rng.random() < 0.4), QWidget()
        self.marked: list[tuple[QWidget, Item]] = []
        columns = QtWidgets.QHBoxLayout(self.window)
        for _ in range(rng.randint(1, 3)):
            column = QtWidgets.QVBoxLayout()
            for _ in range(rng.randint(1, 3)):
                column.addWidget(rng.choice([self.form, self.form, self.tabs, self.table, self.listing])())
            column.addLayout(self.side_by_side(*(self.button() for _ in range(rng.randint(1, 3)))))
            columns.addLayout(column)

    def mark(self, widget: QWidget, kind: str, **facts: Any) -> QWidget:
        if kind in records.CONTROLS:
            facts["disabled"] = self.rng.random() < 0.15
            widget.setDisabled(facts["disabled"])
        self.marked.append((widget, {"kind": kind, **facts}))
        return widget

    def side_by_side(self, *widgets: QWidget) -> QtWidgets.QHBoxLayout:
        line = QtWidgets.QHBoxLayout()
        line.addStretch()
        for widget in widgets:
            line.addWidget(widget)
        return line

    def button(self) -> QWidget:
        label = self.words.action()
        return self.mark(QtWidgets.QPushButton(label), "button", label=label)

    def option(self) -> QWidget:
        kind, label, on = self.rng.choice(["checkbox", "radio"]), self.words.phrase(), self.rng.random() < 0.5
        widget = (QtWidgets.QCheckBox if kind == "checkbox" else QtWidgets.QRadioButton)(label, autoExclusive=False, checked=on)
        return self.mark(widget, kind, label=label, state="on" if on else "off")

    def field(self, label: str) -> QWidget:
        kind, value = self.rng.choice(["input", "input", "select", "select", "slider"]), self.words.column()()
        if kind == "slider":
            return self.mark(QtWidgets.QSlider(Qt.Orientation.Horizontal, value=self.rng.randint(5, 95)), kind, label=label)
        if kind == "select":
            choices = QtWidgets.QComboBox(editable=self.rng.random() < 0.3)
            choices.addItem(value)
            return self.mark(choices, kind, label=label, value=value)
        value, hint = self.rng.choice([(value, ""), (value, ""), ("", self.words.phrase()), ("", "")])
        return self.mark(QtWidgets.QLineEdit(value, placeholderText=hint), kind, label=label, value=value, placeholder=hint)

    def form(self) -> QWidget:
        group = QtWidgets.QGroupBox(self.words.short())
        rows = QtWidgets.QFormLayout(group, verticalSpacing=self.rng.randint(2, 10))
        for _ in range(self.rng.randint(2, 7)):
            label = self.words.short() + ":"
            if self.rng.random() < 0.4:
                rows.addRow(self.option())
            else:
                rows.addRow(self.mark(QtWidgets.QLabel(label), "text", text=label), self.field(label))
        return group

    def tabs(self) -> QWidget:
        book, count = QtWidgets.QTabWidget(usesScrollButtons=False), self.rng.randint(2, 4)
        current = self.rng.randrange(count)
        for index in range(count):
            book.addTab(self.form() if index == current else QWidget(), self.words.short())
        book.setCurrentIndex(current)
        self.mark(book.tabBar(), "tabs")
        return book

    def table(self) -> QWidget:
        makers = [self.words.column() for _ in range(self.rng.randint(2, 4))]
        grid = QtWidgets.QTableWidget(self.rng.randint(3, 9), len(makers), alternatingRowColors=self.rng.random() < 0.4)
        grid.setHorizontalHeaderLabels([self.words.short() for _ in makers])
        grid.setShowGrid(self.rng.random() < 0.6)
        grid.verticalHeader().setVisible(self.rng.random() < 0.5)
        for row in range(grid.rowCount()):
            for column, make in enumerate(makers):
                grid.setItem(row, column, QtWidgets.QTableWidgetItem(make()))
        grid.resizeRowsToContents()
        grid.setMinimumWidth(100 * len(makers) + 30)
        return self.mark(grid, "table")

    def listing(self) -> QWidget:
        choices = QtWidgets.QListWidget()
        choices.addItems([self.words.phrase() for _ in range(self.rng.randint(3, 8))])
        choices.setCurrentRow(self.rng.randrange(3))
        return self.mark(choices, "list")

    def items_of(self, widget: Any, item: Item) -> list[Item]:
        def placed(rect: QRect, **facts: Any) -> Item:
            corner = widget.mapTo(self.window, rect.topLeft())
            return facts | {"box": [corner.x(), corner.y(), rect.width(), rect.height()], "whole": True, "front": False}

        def written(words: str, within: QRect, left: int | None = None, **facts: Any) -> list[Item]:
            rect = QRect(QPoint(), widget.fontMetrics().size(0, words))
            rect.moveCenter(within.center())
            rect.moveLeft(rect.left() if left is None else left)
            text = placed(rect, kind="text", text=words, size=widget.font().pixelSize(), length=len(words))
            return [text, placed(rect, **facts)] if facts else [text] * bool(words)

        kind, whole = item["kind"], widget.rect()
        if kind == "tabs":
            states = ["on" if at == widget.currentIndex() else "off" for at in range(widget.count())]
            tabs = ((widget.tabText(at), widget.tabRect(at), state) for at, state in enumerate(states))
            return [part for label, rect, state in tabs for part in written(label, rect, kind="tab", label=label, state=state)]
        if kind == "list":
            entries = [widget.item(at) for at in range(widget.count()) if whole.contains(widget.visualItemRect(widget.item(at)))]
            facts = [{"kind": "selected"} if entry.isSelected() else {} for entry in entries]
            return [part for e, own in zip(entries, facts, strict=True) for part in written(e.text(), widget.visualItemRect(e), 4, **own)]
        if kind == "table":
            filled = QRect(0, 0, widget.horizontalHeader().length() + 24, widget.verticalHeader().length() + 26)
            return [placed(filled & whole, kind="table"), placed(filled & whole, kind="unlabelled-text")]
        if kind in records.SWITCHES:
            option = QtWidgets.QStyleOptionButton()
            option.initFrom(widget)
            part = QStyle.SubElement.SE_CheckBoxIndicator if kind == "checkbox" else QStyle.SubElement.SE_RadioButtonIndicator
            mark = widget.style().subElementRect(part, option, widget)
            return [placed(mark, **item), *written(item["label"], whole, mark.right() + 6)]
        if kind == "text":
            return written(item["text"], whole, 0)
        words = item["label"] if kind == "button" else item.get("value") or item.get("placeholder", "")
        return [placed(whole, **item), *written(words, whole, None if kind == "button" else 4)]


def palette(look: Look) -> QPalette:
    colors = QPalette(QColor(look.shade(0.08)), QColor(look.shade(0.06)))
    colors.setColor(QPalette.ColorRole.Highlight, QColor(look.accent))
    colors.setColor(QPalette.ColorRole.PlaceholderText, QColor(look.shade(0.5)))
    colors.setColor(QPalette.ColorRole.AlternateBase, QColor(look.shade(0.05)))
    return colors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1, help="a new one adds new pages to the folder")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    use_fetched_fonts()
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = QtWidgets.QApplication([])
    for index in range(args.pages):
        name = f"{args.seed}-{index:04}-qt"
        rng = random.Random(name)
        look, scale, font = draw_look(rng, {}), rng.choice([1, 1, 1.5, 2]), QFont([rng.choice(SANS), rng.choice(HAN)])
        font.setPixelSize(rng.randint(11, 14))
        application.setStyle(rng.choice(["Fusion", "Fusion", "Windows"]))
        application.setPalette(palette(look))
        application.setFont(font)
        dialog = Dialog(rng)
        dialog.window.show()
        application.processEvents()
        image = QImage(dialog.window.size() * scale, QImage.Format.Format_RGBX8888)
        image.setDevicePixelRatio(scale)
        dialog.window.render(image)
        pixels = np.array(image.constBits()).reshape(image.height(), image.width(), 4)[:, :, :3].copy()
        items = [part for widget, item in dialog.marked for part in dialog.items_of(widget, item)]
        records.write(args.folder, name, pixels, items, scale, scene="application", library="qt")
        dialog.window.close()


if __name__ == "__main__":
    main()
