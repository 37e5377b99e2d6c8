"""The clipboard, on a display of its own. Needs Xvfb and xclip."""

import json
import subprocess
import time

import pytest
from provider import BINARY, ERROR_LINE, SCREENSHOT

CALL = json.dumps({"name": "read_image", "arguments": {"file_path": "clipboard:"}, "images": []})


@pytest.fixture
def display():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield {"DISPLAY": f":{server.stdout.readline().strip()}"}
        server.terminate()


def copy(display, kind, content):
    """xclip stays in the background to serve it, until the display ends."""
    xclip = ["xclip", "-display", display["DISPLAY"], "-selection", "clipboard", "-target", kind]
    subprocess.run(xclip, input=content, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    for _ in range(200):
        if subprocess.run([*xclip, "-out"], capture_output=True, check=False).stdout == content:
            return
        time.sleep(0.05)
    pytest.fail("xclip did not take the clipboard")


def run(env, *args, call=None):
    done = subprocess.run([BINARY, *args], input=call, env=env, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr


def test_the_command_reads_a_copied_image_or_file_and_a_model_only_if_allowed(display):
    assert "the clipboard cannot be read" in run({}, "clipboard:")
    assert "the clipboard holds no image" in run(display, "clipboard:")
    copy(display, "text/uri-list", SCREENSHOT.as_uri().encode())
    assert ERROR_LINE in run(display, "tool", "--allow-clipboard", call=CALL)
    copy(display, "image/png", SCREENSHOT.read_bytes())
    assert ERROR_LINE in run(display, "--format", "text", "clipboard:")
    assert "has not allowed" in run(display, "tool", call=CALL)
    assert ERROR_LINE in run(display, "tool", "--allow-clipboard", call=CALL)
    assert ["clipboard:" in run(display, "tool", "--list", *flags) for flags in ([], ["--allow-clipboard"])] == [False, True]
