"""Measures the time that the proxy adds to a request, and its memory under many streams: `proxy.py BINARY`. Linux only."""

import base64
import json
import re
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SCREENSHOT = Path(__file__).resolve().parent.parent / "corpus/images/code-error.png"
REQUESTS = 100
STREAMS = 20
ROUNDS = 100
EVENT = b"data: %s\n\n" % (b"x" * 1000)
EVENTS_IN_A_STREAM = 200


class Upstream(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        events = int(self.headers["x-events"])
        self.wfile.write(b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n")
        for _ in range(events):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(EVENT), EVENT))
        self.wfile.write(b"0\r\n\r\n")


class Server(ThreadingHTTPServer):
    request_queue_size = 2 * STREAMS


def conversation(kilobytes: int, with_image: bool = False) -> bytes:
    """Tool results of 1 kB each, that speak of images as an agent's prompt does."""
    text = 'let kind = "image"; // reads an image\n' * 24
    parts: list[object] = [{"type": "tool_result", "tool_use_id": "1", "content": [{"type": "text", "text": text}]}] * kilobytes
    if with_image:
        parts.append({"type": "image", "source": {"type": "base64", "data": base64.b64encode(SCREENSHOT.read_bytes()).decode()}})
    return json.dumps({"model": "blind", "messages": [{"role": "user", "content": [part]} for part in parts]}).encode()


def post(connection: HTTPConnection, body: bytes, events: int = 1) -> float:
    """Milliseconds until the whole answer is here."""
    start = time.perf_counter()
    connection.request("POST", "/v1/messages", body, {"x-events": str(events)})
    assert len(connection.getresponse().read()) == events * len(EVENT)
    return 1000 * (time.perf_counter() - start)


def main(binary: str) -> None:
    upstream = Server(("127.0.0.1", 0), Upstream)
    threading.Thread(target=upstream.serve_forever, daemon=True).start()
    address = f"127.0.0.1:{upstream.server_port}"
    with subprocess.Popen([binary, "proxy", "--upstream", f"http://{address}", "--port", "0"], stdout=subprocess.PIPE, text=True) as proxy:
        try:
            assert proxy.stdout
            measure(address, proxy.stdout.readline().split()[0].removeprefix("http://"), proxy.pid)
        finally:
            proxy.terminate()


def measure(upstream: str, proxy: str, pid: int) -> None:
    direct, proxied = HTTPConnection(upstream), HTTPConnection(proxy)
    for kilobytes, with_image in [(10, False), (200, False), (1000, False), (200, True)]:
        body = conversation(kilobytes, with_image)
        added = statistics.median(post(proxied, body) - post(direct, body) for _ in range(REQUESTS))
        print(f"{len(body) // 1000} kB {'with a known image' if with_image else 'without images'}: {added:.2f} ms added")

    body, resident = conversation(200, with_image=True), []
    with ThreadPoolExecutor(STREAMS) as pool:
        for _ in range(ROUNDS):
            list(pool.map(lambda _: post(HTTPConnection(proxy), body, EVENTS_IN_A_STREAM), range(STREAMS)))
            status = dict(re.findall(r"(Vm\w+):\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text()))
            resident.append(int(status["VmRSS"]) // 1024)
    print(f"MiB after every tenth round of {STREAMS} streams at once: {resident[9::10]}; at most {int(status['VmHWM']) // 1024}")


if __name__ == "__main__":
    main(sys.argv[1])
