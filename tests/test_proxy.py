"""The proxy, between the official SDKs or plain HTTP and a provider that rejects images."""

import base64
import gzip
import http.client
import json
import os
import re
import socket
import ssl
import subprocess
import threading
import zlib

import anthropic
import brotli
import openai
import pytest
import zstandard
from provider import BINARY, ERROR_LINE, NO_IMAGES, ROOT, SCREENSHOT, Provider, run_proxy, text_of

PATIENCE_S = 60
LIMIT_BYTES = 128 << 20
DATA = base64.b64encode(SCREENSHOT.read_bytes()).decode()
URL = f"data:image/png;base64,{DATA}"
ANTHROPIC_IMAGE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": DATA}}
RESPONSES_IMAGE = {"type": "input_image", "image_url": URL, "detail": "auto"}


def chat(*urls, model="blind"):
    parts = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    return {"model": model, "messages": [{"role": "user", "content": [{"type": "text", "text": "What is wrong?"}, *parts]}]}


def start(proxy, body=None, headers=None, path="/chat/completions", method="POST"):
    connection = http.client.HTTPConnection(proxy.url.removeprefix("http://"), timeout=PATIENCE_S)
    connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers or {})
    return connection


def send(proxy, *args, **options):
    connection = start(proxy, *args, **options)
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


def sent_texts(provider):
    return [part["text"] for part in provider.requests[-1].json()["messages"][0]["content"][1:]]


def ask_chat(url):
    with openai.OpenAI(base_url=f"{url}/v1", api_key="key") as client:
        return "".join(chunk.choices[0].delta.content or "" for chunk in client.chat.completions.create(**chat(URL), stream=True))


def ask_responses(url):
    conversation = [
        {"role": "user", "content": [RESPONSES_IMAGE]},
        {"type": "function_call", "call_id": "1", "name": "view_image", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "1", "output": [RESPONSES_IMAGE]},
    ]
    with openai.OpenAI(base_url=f"{url}/v1", api_key="key") as client:
        assert client.responses.input_tokens.count(model="blind", input=conversation).input_tokens < len(DATA)
        with client.responses.stream(model="blind", input=conversation) as stream:
            return stream.get_final_response().output_text


def ask_anthropic(url):
    messages = [
        {"role": "user", "content": [ANTHROPIC_IMAGE]},
        {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": "Read", "input": {}}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": [ANTHROPIC_IMAGE]}]},
    ]
    with anthropic.Anthropic(base_url=url, api_key="key") as client:
        assert client.messages.count_tokens(model="blind", messages=messages).input_tokens < len(DATA)
        with client.messages.stream(model="blind", max_tokens=100, messages=messages) as stream:
            return "".join(stream.text_stream)


@pytest.mark.parametrize("ask", [ask_chat, ask_responses, ask_anthropic])
def test_an_sdk_is_refused_without_the_proxy_and_streams_the_error_line_with_it(ask, provider, proxy):
    with pytest.raises((openai.BadRequestError, anthropic.BadRequestError), match=NO_IMAGES):
        ask(provider.url)
    assert ask(proxy.url) == ERROR_LINE


def test_an_image_has_one_text_in_every_api_and_after_a_restart(provider, proxy):
    ask_responses(proxy.url)
    ask_anthropic(proxy.url)
    with run_proxy(provider.url, env={"RAYON_NUM_THREADS": "1"}) as other:
        ask_chat(other.url)
    texts = re.findall(r"An image, whose.*?</image_evidence>", text_of([each.json() for each in provider.requests]), re.DOTALL)
    assert len(texts) == 9
    assert len(set(texts)) == 1


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "/v1/messages?beta=true&a=%2F", b' {"messages" : [{"content": "an \\"image\\" \\ud83d"}], "n": 1.0}\n'),
        ("POST", "/chat/completions", b'{"type": "image", \xff'),
        ("POST", "/chat/completions", json.dumps(chat(URL, model="qwen3-vl")).encode()),
        ("POST", "/v1/moderations", json.dumps(chat(URL)).encode()),
        ("PUT", "/v1/files", b"x" * 3_000_000),
        ("GET", "/v1/models", None),
        ("DELETE", "/v1/responses/resp_1", None),
    ],
    ids=["no image", "no JSON", "a model that sees", "another API", "an upload", "GET", "DELETE"],
)
def test_all_else_passes_both_ways_unchanged(method, path, body, provider, proxy):
    packed = gzip.compress(b"slow down")
    answered = [("retry-after", "7"), ("set-cookie", "a=1"), ("set-cookie", "b=2"), ("content-encoding", "gzip")]
    provider.answer = lambda handler, _: handler.send(429, packed, answered)
    headers = {"authorization": "Bearer key", "x-api-key": "key", "accept": "text/x", "accept-encoding": "gzip"}
    response = send(proxy, body, {**headers, "connection": "x-hop", "x-hop": "1"}, path, method)
    [received] = provider.requests
    assert (received.method, received.path, received.body) == (method, f"/base{path}", body or b"")
    length = {"content-length": str(len(body))} if body else {}
    assert dict(received.headers) == {**headers, **length, "host": provider.url.removeprefix("http://")}
    assert (response.status, response.body) == (429, packed)
    assert response.getheaders() == [*answered, ("content-length", str(len(packed)))]


def test_a_redirect_is_handed_back_and_not_followed(provider, proxy):
    provider.answer = lambda handler, _: handler.send(307, headers=[("location", f"{provider.url}/moved")])
    assert send(proxy, chat()).getheader("location") == f"{provider.url}/moved"
    assert len(provider.requests) == 1


@pytest.mark.parametrize(
    ("encoding", "pack"), [("gzip", gzip.compress), ("deflate", zlib.compress), ("br", brotli.compress), ("zstd", zstandard.compress)]
)
def test_a_compressed_body_is_unpacked_only_if_it_has_an_image(encoding, pack, provider, proxy):
    provider.answer = lambda handler, _: handler.send(200)
    with_image, without = (pack(json.dumps(body).encode()) for body in (chat(URL), chat()))
    send(proxy, with_image, {"content-encoding": encoding})
    assert ERROR_LINE in sent_texts(provider)[0]
    assert "content-encoding" not in provider.requests[-1].headers
    for body in (without, with_image[:-40]):
        send(proxy, body, {"content-encoding": encoding})
        assert (provider.requests[-1].body, provider.requests[-1].headers["content-encoding"]) == (body, encoding)


def test_events_arrive_as_they_are_sent_and_hanging_up_ends_the_upstream_s_stream(provider, proxy):
    hung_up = threading.Event()

    def answer(handler, _):
        handler.start_stream()
        handler.send_chunk(b"data: first\n\n")
        if handler.connection.recv(1) == b"":
            hung_up.set()

    provider.answer = answer
    connection = start(proxy, chat())
    with connection.getresponse() as response:
        assert response.readline() == b"data: first\n"
    connection.close()
    assert hung_up.wait(PATIENCE_S)


def test_a_stream_that_breaks_off_does_not_look_complete(provider, proxy):
    def answer(handler, _):
        handler.start_stream()
        handler.send_chunk(b"data: first\n\n")
        handler.close_connection = True

    provider.answer = answer
    with pytest.raises((http.client.IncompleteRead, ConnectionError)):
        send(proxy, chat())


def test_bad_and_remote_images_become_sentences_and_the_request_goes_on(provider, proxy):
    cut_short = "data:image/png;base64," + base64.b64encode(SCREENSHOT.read_bytes()[:900]).decode()
    urls = [cut_short, "data:image/svg+xml,<svg/>", "data:image/png;base64,@", f"{provider.url}/cat.png", URL]
    assert send(proxy, chat(*urls)).status == 200
    expected = ["cut short", "SVG files are not read", "not valid base64", f"not fetched: {provider.url}/cat.png", ERROR_LINE]
    for text, words in zip(sent_texts(provider), expected, strict=True):
        assert words in text
    assert len(provider.requests) == 1


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": "https://example.com"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"host": "rebound.example.com:8790"}, 403),
        ({"connection": "upgrade", "upgrade": "websocket"}, 426),
        ({"content-length": str(LIMIT_BYTES + 1)}, 413),
    ],
)
def test_web_pages_websockets_and_huge_requests_are_refused_from_their_headers(headers, status, provider, proxy):
    response = send(proxy, b"", headers)
    assert response.status == status
    assert json.loads(response.body)["error"]["message"].startswith("image-evidence proxy: ")
    assert provider.requests == []


def test_the_limit_holds_for_the_unpacked_body(provider, proxy):
    response = send(proxy, zstandard.compress(b" " * (LIMIT_BYTES + 1)), {"content-encoding": "zstd"})
    assert (response.status, provider.requests) == (413, [])
    assert b"128 MiB" in response.body


def test_an_upstream_that_is_down_is_named_without_the_key():
    with socket.socket() as bound_but_deaf:
        bound_but_deaf.bind(("127.0.0.1", 0))
        upstream = f"http://127.0.0.1:{bound_but_deaf.getsockname()[1]}"
        with run_proxy(upstream) as proxy:
            response = send(proxy, chat(), path="/chat/completions?key=swordfish")
    assert response.status == 502
    assert f"{upstream} did not answer".encode() in response.body
    assert b"swordfish" not in response.body


def test_an_https_upstream_is_reached_only_with_a_trusted_certificate(tmp_path):
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key.pem -out cert.pem"
    extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    subprocess.run([*make.split(), *extensions.split()], cwd=tmp_path, capture_output=True, check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    with Provider(tls) as provider:
        with run_proxy(provider.url) as proxy:
            assert b"certificate" in send(proxy, chat()).body
        assert provider.requests == []
        with run_proxy(provider.url, env={"SSL_CERT_FILE": str(tmp_path / "cert.pem")}) as proxy:
            assert ask_chat(proxy.url) == ERROR_LINE


def test_secrets_are_masked_and_nothing_is_logged_or_written(provider, tmp_path):
    secrets = base64.b64encode((ROOT / "tests/agent/images/secrets.png").read_bytes()).decode()
    with run_proxy(provider.url, cwd=tmp_path, env={"HOME": str(tmp_path), "TMPDIR": str(tmp_path)}) as proxy:
        send(proxy, chat(f"data:image/png;base64,{secrets}"), {"authorization": "Bearer key"})
        proxy.terminate()
        assert proxy.stdout.read() == ""
    [text] = sent_texts(provider)
    assert "[masked" in text
    assert "swordfish" not in text
    assert list(tmp_path.iterdir()) == []


def test_the_tools_and_the_command_take_the_name_that_the_proxy_gave(provider, proxy):
    def run(*args, call=None, **env):
        done = subprocess.run([BINARY, *args], input=call, env={**os.environ, **env}, capture_output=True, text=True, check=False)
        return done.stdout + done.stderr

    def pick_color(name, *flags):
        call = {"name": "pick_color", "arguments": {"file_path": name, "at": "1500,600"}, "images": []}
        return run("tool", *flags, call=json.dumps(call))

    send(proxy, chat(URL))
    name = re.search(r"file_path is (\S+)", sent_texts(provider)[0])[1]
    assert "#1E1E1E" in pick_color(name, "--proxy", proxy.url)
    assert "--proxy" in pick_color(name)
    assert "attach it again" in pick_color("attachment:0123456789abcdef", "--proxy", proxy.url)
    assert "EXPLORER" in run("find", name, "explorer", IMAGE_EVIDENCE_PROXY=proxy.url)
    assert len(provider.requests) == 1


def test_a_wrong_setting_stops_it_at_the_start(provider):
    cases = [
        (["--upstream", "example.com"], 2, "http://"),
        (["--upstream", provider.url, "--port", str(provider.server_port)], 2, "the proxy itself"),
        (["--upstream", provider.url, "--port", "0", "--mask-pattern", "("], 2, "pattern"),
        (["--upstream", "https://example.com", "--port", str(provider.server_port)], 1, "cannot listen on port"),
    ]
    for flags, status, words in cases:
        done = subprocess.run([BINARY, "proxy", *flags], capture_output=True, text=True, timeout=PATIENCE_S, check=False)
        assert (done.returncode, words in done.stderr) == (status, True), done.stderr
