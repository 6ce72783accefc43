"""The modules http and desktop: the real curl against a loopback server, and stubs for the desktop."""

import itertools
import json
import shutil
import socket

from harness import Case, bash
from loopback import Server

REQUEST = """
local response, problem = require("http").request(event.options)
print(require("json").encode(response or problem))
"""


class Http(Case):
    def setUp(self):
        super().setUp()
        self.server = Server(self)

    def run_request(self, grant="127.0.0.1", **options):
        options = {"url": self.server.url} | options
        return self.lua(REQUEST, f"--allow-net={grant}", event=bash("", options=options))

    def request(self, *grant, **options):
        answer = self.run_request(*grant, **options)
        self.assertEqual(answer.status, 0, answer)
        return json.loads(answer.stderr)

    def test_a_response(self):
        self.server.reply = [
            b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 404 Not Found\r\nX-A: 1\r\nx-a: 2\r\n\r\n"
            b"HTTP/1.1 200 OK\r\n\r\nbody"
        ]
        wanted = {"status": 404, "headers": {"x-a": "1, 2"}, "body": "HTTP/1.1 200 OK\r\n\r\nbody"}
        self.assertEqual(self.request(), wanted)
        self.server.reply = [b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n"]
        self.assertEqual(self.request(method="head")["body"], "")
        self.assertEqual([request.method for request in self.server.requests], ["GET", "HEAD"])

    def test_values_stay_values(self):
        secret = self.write("secret.txt", "private")
        for body in [f"@{secret}", "", "a\0b\r\n", '"\nurl = "file:///etc/passwd', "é" * 500_000]:
            self.request(body=body, method="PUT")
            self.assertEqual(self.server.requests.pop().body, body.encode())
        headers = {"X-A": '@secret.txt\\" -o x', "X-Empty": "", "Content-Type": "text/x"}
        self.request(url=self.server.url + '/{a,b}[1-2] é"\\\n-K x\n', headers=headers, json=[1])
        (request,) = self.server.requests
        self.assertEqual(request.path, '/{a,b}[1-2]%20%C3%A9"\\%0A-K%20x')
        self.assertEqual({name: request.headers[name] for name in headers}, headers)
        self.assertEqual((request.method, request.body), ("POST", b"[1]"))

    def test_what_could_mean_something_else_is_an_error(self):
        place = self.server.url[len("http://") :]
        for options in [
            {"url": "file:///etc/passwd"},
            {"url": f"-K{place}"},
            {"url": f"http://{place}\\@localhost/"},
            {"url": f"http://{place} localhost/"},
            {"url": f"http://a@b@{place}/"},
            {"url": "http://127.0.0.1:99999/"},
            {"headers": {"X-A": "a\r\nX-B: b"}},
            {"headers": {"@file": "a"}},
            {"headers": {"Host": "localhost"}},
            {"method": "GET / HTTP/1.1\r\n"},
            {"body": "a", "json": 1},
            {"timeout": 0},
        ]:
            self.assertRefused(self.run_request("*", **options), "http.request: ")
        self.assertEqual(self.server.requests, [])

    def test_the_grant(self):
        port = self.server.server_port
        self.env["http_proxy"] = self.server.url
        for grant, host, is_granted in [
            (f"127.0.0.1:{port}", f"user:pw@127.0.0.1:{port}", True),
            ("127.0.0.1:1", f"127.0.0.1:{port}", False),
            ("*.Example.test", "A.b.example.test.", True),
            ("example.test:80", "example.test", True),
            ("*.example.test", "notexample.test", False),
            ("example.test", "example.test.other.test", False),
            ("example.test", "example.test@other.test", False),
        ]:
            answer = self.run_request(grant, url=f"http://{host}/")
            self.assertEqual("--allow-net=" not in answer.stderr, is_granted, (grant, host))
        self.assertEqual(len(self.server.requests), 3)

    def test_the_proxy_applies_and_curlrc_does_not(self):
        self.write(self.home / ".curlrc", 'header = "X-From: curlrc"\nlocation\n')
        self.server.reply = [b"HTTP/1.1 302 Found\r\nLocation: http://other.test/\r\n\r\n"]
        self.env["http_proxy"] = self.server.url
        self.assertEqual(self.request("a.test", url="http://a.test/b")["status"], 302)
        (request,) = self.server.requests
        self.assertEqual((request.path, request.headers["X-From"]), ("http://a.test/b", None))

    def test_nothing_is_in_the_arguments(self):
        shim = f'#!/bin/sh\necho "$@" >"{self.scratch}/argv"\nexec {shutil.which("curl")} "$@"\n'
        self.env["PATH"] = str(self.write(self.scratch / "bin/curl", shim, 0o755).parent)
        self.assertEqual(self.request(headers={"A": "b"}, body="c")["body"], "ok")
        self.assertEqual((self.scratch / "argv").read_text(), "--disable --config /dev/fd/3\n")

    def test_failures_give_their_cause(self):
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            message = self.request(url=f"http://127.0.0.1:{closed.getsockname()[1]}/secret")
        self.assertRegex(message, "^the request to 127.0.0.1 failed: Failed to connect[^/]*$")
        self.server.reply = itertools.chain(
            [b"HTTP/1.1 200 OK\r\n\r\n"], itertools.repeat(b"x" * 9999)
        )
        self.assertIn("over the limit of 4 MiB", self.request())
        self.server.delay = 5
        self.assertIn("timed out after 0.2 s", self.request(timeout=0.2))
        self.env["PATH"] = str(self.scratch)
        self.assertIn("curl is not installed", self.request())


class Desktop(Case):
    def notify(self, program, code="", **what):
        stub = f"#!/bin/sh\nprintf '%s\\n' \"$@\" >'{self.scratch}/argv'\n{code}\n"
        self.env["PATH"] = str(self.write(self.scratch / "bin" / program, stub, 0o755).parent)
        script = 'print(require("desktop").notify(event.what))'
        return self.lua(script, event=bash("", what=what)).stderr

    def arguments(self):
        return (self.scratch / "argv").read_text().splitlines()

    def test_texts_stay_text(self):
        self.assertEqual(self.notify("notify-send", title="-u", body="<b>\\n\x1b&"), "true\n")
        self.assertEqual(self.arguments()[:2], ["--", "-u"])
        self.assertRegex(self.arguments()[2], r"^&lt;b&gt;\\\\n[^\x1b]*&amp;$")
        self.env["LUAHOOK_PLATFORM"] = "macos"
        self.notify("osascript", body='" & (do shell script "id")')
        self.assertEqual(self.arguments()[-3:], ["--", "Claude Code", '" & (do shell script "id")'])

    def test_where_there_is_none(self):
        self.assertIn("notify-send is not installed", self.notify("other"))
        self.assertIn(
            "failed: No display", self.notify("notify-send", "echo No display >&2; exit 1")
        )
