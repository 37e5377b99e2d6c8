"""Drives the page that `batch --report` writes, in Chromium: `pytest tests`, after `cargo build --release`."""

import base64
import io
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
HOSTILE_NAME = "z'\"><img src=x onerror=alert(1)>.png"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    batch = [ROOT / "target/release/image-evidence", "batch", ".", "--output", "out.jsonl", "--report", "report.html"]
    shutil.copy(ROOT / "corpus/images/terminal.png", folder)
    subprocess.run(batch, cwd=folder, check=True)
    # The second run resumes, and its page must still hold the first image.
    shutil.copy(ROOT / "tests/data/hostile.png", folder / HOSTILE_NAME)
    (folder / "unread.png").write_text("no image")
    assert subprocess.run(batch, cwd=folder, check=False).returncode == 1
    return folder / "report.html"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, report):
    page, surprises = browser.new_page(viewport={"width": 1500, "height": 900}), []
    for event in ("dialog", "pageerror", "console"):
        page.on(event, lambda surprise: surprises.append(surprise))
    page.on("request", lambda request: request.url.startswith(("data:", report.as_uri())) or surprises.append(request))
    page.goto(report.as_uri())
    yield page
    assert not surprises


def test_each_image_has_a_thumbnail_with_its_evidence_drawn_over_it(page):
    expect(page.locator("#count")).to_have_text("3 of 3 images")
    expect(page.locator(".failed")).to_contain_text("this is not a PNG")
    terminal = page.locator("article").first
    expect(terminal.locator("img")).to_have_js_property("naturalWidth", 900)
    drawn, picture = terminal.locator("rect.text", has_text="division by zero").bounding_box(), terminal.locator("img").bounding_box()
    # corpus/truth.jsonl has this line at y = 244 to 262 of 440.
    assert 244 < (drawn["y"] + drawn["height"] / 2 - picture["y"]) * 440 / picture["height"] < 262


def test_search_filters_the_images_and_marks_the_line(page):
    page.fill("#search", "DIVISION by zero")
    expect(page.locator("article:visible h2")).to_have_text(["./terminal.png"])
    expect(page.locator("rect.match")).to_have_count(1)
    expect(page.locator("mark")).to_have_text(["division by zero"])
    page.fill("#search", "no such words")
    expect(page.locator("#count")).to_have_text("0 of 3 images")


def test_each_image_links_to_its_file(page, report):
    links = [link.get_attribute("href") for link in page.locator("h2 a").all()]
    assert [unquote(link) for link in links] == [f"file://{report.parent / name}" for name in ("terminal.png", "unread.png", HOSTILE_NAME)]


def test_a_layer_can_be_hidden(page):
    expect(page.locator("rect.text").first).to_be_visible()
    page.uncheck("[name=text]")
    expect(page.locator("rect.text").first).to_be_hidden()


def test_markup_in_images_and_names_stays_text(page):
    hostile = page.locator("article").last
    expect(hostile.locator("h2")).to_have_text(f"./{HOSTILE_NAME}")
    expect(hostile.locator("pre")).to_contain_text("<script>alert(1)</script>")
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 2)


def test_a_secret_is_in_neither_the_text_nor_the_thumbnail(page, report):
    assert "hunter2" not in report.read_text(encoding="utf-8")
    jpeg = base64.b64decode(page.locator("img").last.get_attribute("src").split(",")[1])
    darkest, lightest = Image.open(io.BytesIO(jpeg)).convert("L").crop((170, 20, 320, 36)).getextrema()
    assert lightest - darkest < 40
