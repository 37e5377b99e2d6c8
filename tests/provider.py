"""A model provider on loopback that speaks OpenAI's two APIs and Anthropic's, and the proxy in front of it.

Its model is text-only: a request with an image gets status 400. Otherwise it answers with the error line that it finds in
the request's text. If it was offered `find_in_image`, it first calls that on the image that the proxy named.
"""

import json
import os
import re
import subprocess
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("IMAGE_EVIDENCE_BIN", ROOT / "target/release/image-evidence"))
SCREENSHOT = ROOT / "corpus/images/code-error.png"
ERROR_LINE = "TypeError: Cannot read properties of undefined (reading 'map')"
NO_IMAGES = "this model does not support images"
CALL_ID = "call_follow_up"


@dataclass
class Received:
    method: str
    path: str
    headers: Message
    body: bytes

    def json(self):
        return json.loads(self.body)


def values(tree):
    """Every value in a JSON tree, at any depth."""
    yield tree
    for child in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from values(child)


def text_of(tree):
    return "\n".join(value for value in values(tree) if isinstance(value, str))


def has_image(request):
    conversation = [request.get("messages"), request.get("input")]
    return any(isinstance(part, dict) and part.get("type") in ("image", "image_url", "input_image") for part in values(conversation))


def follow_up(request):
    """The call of `find_in_image` that is due, as its name, its namespace if it has one, and its arguments."""
    image = re.search(r"attachment:[0-9a-f]{16}", text := text_of(request))
    if not image or CALL_ID in text:
        return None
    for outer in request.get("tools", []):
        for tool in outer.get("tools", [outer.get("function", outer)]):
            if tool.get("name", "").endswith("find_in_image"):
                namespace = {"namespace": outer["name"]} if "tools" in outer else {}
                return {"name": tool["name"], **namespace, "arguments": json.dumps({"file_path": image[0], "text": "EXPLORER"})}
    return None


def chat_events(words, call):
    def chunk(delta, finish=None):
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        return {"id": "1", "object": "chat.completion.chunk", "created": 1, "model": "blind", "choices": [choice]}

    yield chunk({"role": "assistant"})
    if call:
        yield chunk({"tool_calls": [{"index": 0, "id": CALL_ID, "type": "function", "function": call}]})
    for word in words:
        yield chunk({"content": word})
    yield chunk({}, "tool_calls" if call else "stop")
    yield "[DONE]"


def responses_events(words, call):
    response = {"id": "resp_1", "object": "response", "created_at": 1, "model": "blind", "output": []}
    yield {"type": "response.created", "response": response}
    if call:
        item = {"type": "function_call", "id": "fc_1", "call_id": CALL_ID, "status": "completed", **call}
        yield {"type": "response.output_item.added", "output_index": 0, "item": item}
    else:
        part = {"type": "output_text", "text": "", "annotations": []}
        item = {"type": "message", "id": "msg_1", "role": "assistant", "content": []}
        place = {"item_id": "msg_1", "output_index": 0, "content_index": 0}
        yield {"type": "response.output_item.added", "output_index": 0, "item": item}
        yield {"type": "response.content_part.added", **place, "part": part}
        for word in words:
            yield {"type": "response.output_text.delta", **place, "delta": word, "logprobs": []}
        item = {**item, "status": "completed", "content": [{**part, "text": "".join(words)}]}
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    yield {"type": "response.completed", "response": {**response, "status": "completed", "output": [item], "usage": usage}}


def anthropic_events(words, call):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "blind", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    block = {"type": "tool_use", "id": CALL_ID, "name": call["name"], "input": {}} if call else {"type": "text", "text": ""}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    if call:
        yield {"type": "content_block_delta", "index": 0, "delta": {"type": "input_json_delta", "partial_json": call["arguments"]}}
    for word in words:
        yield {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": word}}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


def text_only_model(handler, received):
    path = received.path.split("?")[0]
    request = received.json() if received.body else {}
    if has_image(request):
        return handler.send_json(400, {"type": "error", "error": {"type": "invalid_request_error", "message": NO_IMAGES}})
    if path.endswith(("/count_tokens", "/input_tokens")):
        return handler.send_json(200, {"object": "response.input_tokens", "input_tokens": len(text_of(request))})
    events = {"completions": chat_events, "responses": responses_events, "messages": anthropic_events}.get(path.split("/")[-1])
    if not events:
        return handler.send_json(404, {"error": {"message": "no such path"}})
    call = follow_up(request)
    found = re.search(r"TypeError: [^«\n]*", text_of(request))
    words = [] if call else re.findall(r"\S+\s*", found[0].strip() if found else "I see no error.")
    handler.start_stream()
    for event in events(words, call):
        name = f"event: {event['type']}\n" if "type" in event else ""
        handler.send_chunk(f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode())
    return handler.send_chunk(b"")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        while self.headers.get("transfer-encoding") == "chunked":
            size = int(self.rfile.readline(), 16)
            body += self.rfile.read(size + 2)[:size]
            if size == 0:
                break
        received = Received(self.command, self.path, self.headers, body)
        self.server.requests.append(received)
        self.server.answer(self, received)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = serve

    def send(self, status, body=b"", headers=()):
        self.send_response_only(status)
        for name, value in [*headers, ("content-length", len(body))]:
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def send_json(self, status, body):
        self.send(status, json.dumps(body).encode(), [("content-type", "application/json")])

    def start_stream(self):
        self.send_response_only(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()

    def send_chunk(self, data):
        """An empty one ends the stream."""
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def log_message(self, *_):
        pass


class Provider(ThreadingHTTPServer):
    """Keeps what it received in `requests`. Set `answer` to reply in another way."""

    request_queue_size = 64

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.requests = []
        self.answer = text_only_model
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()


@contextmanager
def run_proxy(upstream, *flags, **options):
    """The proxy's process, with its address as `url`."""
    command = [BINARY, "proxy", "--upstream", upstream, "--port", "0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options) as process:
        try:
            process.url = process.stdout.readline().split()[0]
            yield process
        finally:
            process.terminate()
