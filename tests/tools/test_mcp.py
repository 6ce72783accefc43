"""luahook mcp, spoken to as the client does."""

import json
import os
import signal
import subprocess
from pathlib import Path

from harness import (
    FIXTURES,
    KEY,
    SANITIZED,
    THOROUGH,
    Case,
    alive,
    at_least,
    bash,
    fixture,
    wait_until,
)

SERVED = "PreToolUse PermissionRequest PostToolUse UserPromptSubmit Stop Elicitation".split()
ELICITATION = {
    "hook_event_name": "Elicitation",
    "session_id": "s",
    "cwd": "/",
    "mcp_server_name": "a",
    "message": "{}",
}
BY_COMMAND = """
local command = event.tool_input.command
if command == "loop" then while true do end end
if command == "memory" then local _ = ("x"):rep(1 << 30) end
if command == "kill" then require("proc").run({ "sh", "-c", "kill -KILL $PPID" }) end
if command == "crash" then require("proc").run({ "sh", "-c", "kill -SEGV $PPID" }) end
if command == "sleep" then require("proc").run({ "sh", "-c", "echo $$ >p; mv p pid; exec sleep 100" }) end
"""


class Server(Case):
    def serve(self, *arguments):
        self.server = self.start("mcp", "--allow-run=sh", *arguments, stderr=subprocess.DEVNULL)

    def send(self, message):
        line = (
            message
            if isinstance(message, bytes)
            else json.dumps({"jsonrpc": "2.0"} | message).encode()
        )
        self.server.stdin.write(line + b"\n")
        self.server.stdin.flush()

    def receive(self):
        return json.loads(self.server.stdout.readline())

    def ask(self, message):
        self.send(message)
        return self.receive()

    def begin(self, event, number=1):
        """Each field goes as a string, and a missing one as an empty string."""
        fields = {"agent_id": ""} | json.loads(self.encode(event))
        arguments = {
            name: value if isinstance(value, str) else json.dumps(value)
            for name, value in fields.items()
        }
        self.send(
            {
                "id": number,
                "method": "tools/call",
                "params": {"name": "hook", "arguments": arguments},
            }
        )

    def call(self, event):
        self.begin(event)
        result = self.receive()["result"]
        self.assertNotIn("isError", result)
        return json.loads(result["content"][0]["text"])

    def reason(self, event):
        return self.call(event).get("hookSpecificOutput", {}).get("permissionDecisionReason")

    def children(self):
        return Path(f"/proc/{self.server.pid}/task/{self.server.pid}/children").read_text().split()

    def test_the_protocol(self):
        self.serve("-e", "")
        self.assertEqual(self.ask({"id": 0, "method": "server/discover"})["error"]["code"], -32601)
        for asked, given in [("2024-11-05", "2024-11-05"), ("1999-01-01", "2025-11-25")]:
            self.assertEqual(
                self.ask({"id": 1, "method": "initialize", "params": {"protocolVersion": asked}})[
                    "result"
                ]["protocolVersion"],
                given,
            )
        self.send({"method": "notifications/initialized"})
        self.assertEqual(
            self.ask({"id": "a", "method": "ping"}), {"jsonrpc": "2.0", "id": "a", "result": {}}
        )
        self.assertEqual(
            [
                tool["name"]
                for tool in self.ask({"id": 2, "method": "tools/list"})["result"]["tools"]
            ],
            ["hook"],
        )
        bad = [
            (b"{", -32700),
            (b"[]", -32600),
            (b'{"id":3}', -32600),
            ({"jsonrpc": "1.0", "id": 3, "method": "ping"}, -32600),
            (b"x" * (65 << 20), -32600),
            ({"id": 3, "method": "tools/call", "params": {"name": "x"}}, -32602),
        ]
        for line, code in bad:
            self.assertEqual(self.ask(line)["error"]["code"], code)
        self.assertEqual(self.call("Stop"), {})

    def test_a_batch(self):
        def batch(*messages):
            self.send(json.dumps([{"jsonrpc": "2.0"} | each for each in messages]).encode())

        def call(number, command):
            arguments = bash(command, cwd=str(self.project))
            arguments["tool_input"] = json.dumps(arguments["tool_input"])
            params = {"name": "hook", "arguments": arguments}
            return {"id": number, "method": "tools/call", "params": params}

        self.serve("--timeout=100", "-e", BY_COMMAND + "deny(command)")
        notice = {"method": "notifications/initialized"}
        batch(notice, notice)  # has no answer
        batch(*(call(n, f"ls {n}") for n in range(100)), notice, {"id": "x", "method": "none"})
        replies = {reply["id"]: reply for reply in self.receive()}
        self.assertEqual(replies.pop("x")["error"]["code"], -32601)
        self.assertCountEqual(replies, range(100))
        for number, reply in replies.items():
            self.assertIn(f'"ls {number}"', reply["result"]["content"][0]["text"])
        self.assertEqual([reply["error"]["code"] for reply in self.ask(b"[1,[]]")], [-32600] * 2)

        batch(call(1, "sleep"), {"id": 2, "method": "ping"})
        self.wait_for("pid")
        batch({"method": "notifications/cancelled", "params": {"requestId": 1}})
        self.assertEqual(self.receive(), [{"jsonrpc": "2.0", "id": 2, "result": {}}])

    def test_nobody_need_read_its_stderr(self):
        self.server = self.start("mcp", "-e", "print(('x'):rep(99999)) deny('No.')")
        self.addCleanup(signal.alarm, 0)
        self.addCleanup(signal.signal, signal.SIGALRM, signal.SIG_DFL)
        signal.signal(signal.SIGALRM, lambda *_: self.server.kill())
        signal.alarm(60)
        self.assertEqual([self.reason(bash("ls")) for _ in range(20)], ["No."] * 20)
        self.assertEqual(self.server.stderr.read(200_010), (b"x" * 99999 + b"\nNo.\n") * 2 + b"xx")

    def test_every_fixture_gets_the_command_hooks_verdict(self):
        events = map(fixture, FIXTURES)
        events = at_least(16, (event for event in events if event["hook_event_name"] in SERVED))
        events += [
            ELICITATION,
            fixture("Stop", stop_hook_active=True),
            fixture("UserPromptSubmit", prompt='{"a": false}'),
        ]
        events += [fixture("PostToolUse-mcp", tool_response=text) for text in [KEY, "42", ""]] + [
            bash("git reset --hard")
        ]
        for code in [
            "deny(require('json').encode(event))",
            "error('x')",
            "halt('x')",
            "use('guard-shell') use('guard-secrets')",
        ]:
            self.serve("-e", code)
            for event in events:
                self.assertEqual(self.call(event), self.lua(code, event=event).json)

    def test_a_failure_is_the_events_own_refusal(self):
        self.serve("--timeout=0.5", "-e", BY_COMMAND)
        for command, cause in {
            "loop": "timed out",
            "memory": "memory",
            "kill": "without a complete answer",
            "crash": "SIGSEGV",
        }.items():
            self.assertIn(cause, self.reason(bash(command)))
            self.assertEqual(self.call(bash("ls")), {})
        self.assertIn("not usable JSON", self.reason(fixture("PreToolUse-Bash", tool_input="{")))
        self.assertEqual(self.call({"cwd": "/"})["decision"], "block")

    def test_nothing_leaks_and_an_edit_takes_effect(self):
        script = self.write(
            "p.lua", "deny(tostring(rawget(_G, 'x')) .. math.random(1 << 50)) x = 1"
        )
        self.serve("p.lua")
        self.assertEqual(len({self.reason(bash("ls")) for _ in range(3)}), 3)
        script.write_text("deny('Edited.')")
        self.assertEqual(self.reason(bash("ls")), "Edited.")

    def test_a_slow_call_holds_up_no_other_and_can_be_cancelled(self):
        self.serve("--timeout=100", "-e", BY_COMMAND)
        self.begin(bash("sleep"), 7)
        pid = int(self.wait_for("pid").read_text())
        self.assertEqual(self.call(bash("ls")), {})
        self.send({"method": "notifications/cancelled", "params": {"requestId": 7}})
        self.assertTrue(wait_until(lambda: not alive(pid) and not self.children()))
        self.assertEqual(self.ask({"id": 8, "method": "ping"})["id"], 8)

    def test_it_ends_with_its_input_or_a_signal_and_leaves_no_child(self):
        for end in [
            lambda: self.server.stdin.close(),
            lambda: self.server.send_signal(signal.SIGTERM),
        ]:
            self.serve("--timeout=100", "-e", BY_COMMAND)
            self.begin(bash("sleep"))
            pids = [self.wait_for("pid").read_text().strip(), *self.children()]
            end()
            self.assertEqual(self.server.wait(30), 0)
            self.assertTrue(wait_until(lambda pids=pids: not any(map(alive, pids))))
            (self.project / "pid").unlink()

    def test_audit_and_dry_run(self):
        self.serve("--dry-run", "--audit=log", "-e", "deny('No.')")
        self.assertEqual(list(self.call(bash("ls"))), ["systemMessage"])
        self.assertTrue(wait_until(lambda: '"verdict":"deny"' in self.wait_for("log").read_text()))

    def test_many_calls_leave_nothing_behind(self):
        def usage():
            status = Path(f"/proc/{self.server.pid}/status").read_text()
            return int(status.split("VmHWM:")[1].split()[0]), len(
                os.listdir(f"/proc/{self.server.pid}/fd")
            )

        self.serve("--timeout=0.3", "-e", BY_COMMAND)
        total, samples = 10000 if THOROUGH else 1500, []
        for i in range(1, total + 1):
            answer = self.call(bash("ls" if i % 100 else ["loop", "crash", "kill"][i // 100 % 3]))
            self.assertTrue(answer or i % 100)
            if i in (total * 2 // 3, total) or i == 1000:
                samples.append(usage())
        self.assertEqual((samples[0][1], self.children()), (samples[-1][1], []))
        if not SANITIZED:  # ASan holds on to what is freed
            self.assertLess(samples[-1][0] - samples[0][0], 512)
        if THOROUGH:
            print(f"\n{total} calls: (peak KiB, descriptors) {samples}")
