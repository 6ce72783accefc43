"""An HTTP server on the loopback address, for the tests of what luahook sends."""

import contextlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = SimpleNamespace(
            method=self.command, path=self.path, headers=self.headers, body=body
        )
        self.server.requests.append(request)
        time.sleep(self.server.delay)
        with contextlib.suppress(OSError):
            for piece in self.server.reply:
                self.wfile.write(piece)
            request.answered = True

    do_GET = do_HEAD = do_POST = do_PUT = answer


class Server(ThreadingHTTPServer):
    """It keeps each request, and sends the pieces of `reply` after `delay` seconds."""

    block_on_close = False

    def __init__(self, case, delay=0):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.delay = [], delay
        self.reply = [b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"]
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        case.addCleanup(self.server_close)
        case.addCleanup(self.shutdown)

    def bodies(self):
        return [json.loads(request.body) for request in self.requests]
