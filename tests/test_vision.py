"""`ask` and `ask_image`, against a vision server on loopback that keeps what it was shown."""

import base64
import io
import json
import subprocess
import threading

import pytest
from PIL import Image
from provider import BINARY, ROOT, SCREENSHOT

SECRETS = ROOT / "tests/agent/images/secrets.png"


def run(*args, call=None, env=None):
    return subprocess.run([BINARY, *args], input=call, env=env or {}, capture_output=True, text=True, check=False)


@pytest.fixture
def flags(provider):
    provider.answer = lambda handler, _: handler.send_json(200, {"choices": [{"message": {"content": "A cat.\n«red icon»"}}]})
    return ["--vision-url", f"{provider.url}/v1", "--vision-model", "eyes"]


def shown(provider):
    image, _ = provider.requests[-1].json()["messages"][0]["content"]
    return base64.b64decode(image["image_url"]["url"].removeprefix("data:image/png;base64,"))


def test_the_answer_is_marked_as_an_opinion_and_the_key_is_sent(provider, flags):
    env = {"IMAGE_EVIDENCE_VISION_KEY": "key", "HTTP_PROXY": provider.url}
    assert json.loads(run("ask", SCREENSHOT, "What is it?", *flags, env=env).stdout) == {"model": "eyes", "opinion": "A cat.\n«red icon»"}
    [request] = provider.requests
    assert (request.path, request.headers["authorization"], request.json()["model"]) == ("/v1/chat/completions", "Bearer key", "eyes")
    assert request.json()["messages"][0]["content"][1] == {"type": "text", "text": "What is it?"}
    assert Image.open(io.BytesIO(shown(provider))).size == (1536, 864)
    head, *answer = run("ask", SCREENSHOT, "What is it?", "--format", "text", *flags).stdout.splitlines()
    assert head.startswith('«The opinion of the vision model "eyes"')
    assert answer == ["> A cat.", "> <<red icon>>"]


def test_secrets_are_painted_over_even_where_the_region_leaves_out_their_names(provider, flags, tmp_path):
    def text_shown(*options):
        assert run("ask", SECRETS, "What is it?", *flags, *options).returncode == 0
        (tmp_path / "shown.png").write_bytes(shown(provider))
        return json.loads(run(tmp_path / "shown.png", "--mask", "off").stdout)["image_evidence"]["ocr"]["full_text"]

    assert "swordfish" in text_shown("--mask", "off")
    text = text_shown()
    assert "alice@" in text
    assert "swordfish" not in text
    for mask in json.loads(run(SECRETS).stdout)["image_evidence"]["masks"]:
        text_shown("--region", "{x},{y},{width},{height}".format(**mask))
        assert Image.open(tmp_path / "shown.png").getcolors() == [(mask["width"] * mask["height"], (0, 0, 0))]


def test_a_model_is_offered_the_tool_only_with_the_setting(provider, flags):
    url = "data:image/png;base64," + base64.b64encode(SECRETS.read_bytes()).decode()
    call = json.dumps({"name": "ask_image", "arguments": {"file_path": url, "question": "What is it?"}, "images": []})
    assert "ask_image" not in run("tool", "--list").stdout
    assert "there is no tool" in run("tool", call=call).stderr
    assert "--vision-url" in run("ask", SECRETS, "What is it?").stderr
    assert "--vision-model" in run("tool", "--list", *flags[:2]).stderr
    assert provider.requests == []
    assert [tool["name"] for tool in json.loads(run("tool", "--list", *flags).stdout) if tool["uses_network"]] == ["ask_image"]
    assert "> A cat." in run("tool", *flags, call=call).stdout


def test_a_server_s_failure_is_explained_without_the_key(provider, flags):
    done = threading.Event()
    cases = [
        (lambda handler, _: handler.send_json(401, {"error": {"message": "swordfish is wrong"}}), "401 Unauthorized: [masked] is wrong"),
        (lambda handler, _: handler.send(200, b"<html>"), "no text in the form of a chat completion"),
        (lambda handler, _: handler.send(307, headers=[("location", f"{provider.url}/moved")]), "307"),
        (lambda *_: done.wait(), "did not answer: timeout"),
    ]
    for provider.answer, words in cases:
        patience = "1" if "timeout" in words else "60"
        failed = run("ask", SECRETS, "What?", *flags, "--vision-timeout", patience, env={"IMAGE_EVIDENCE_VISION_KEY": "swordfish"})
        assert (failed.returncode, words in failed.stderr) == (1, True), failed.stderr
    done.set()
    assert {request.path for request in provider.requests} == {"/v1/chat/completions"}
