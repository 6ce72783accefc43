"""Every failure ends in a refusal, with a message that names its cause."""

import json
import signal

from harness import RUNAWAYS, SIGNALS, Case, fixture


class Limits(Case):
    def test_the_deadline_ends_every_runaway(self):
        for name, code in RUNAWAYS.items():
            with self.subTest(name):
                path = self.write("slow.lua", "local _\n_ = nil;" + code)
                self.assertFailedClosed(
                    self.hook("--timeout=0.4", "slow.lua"), f"{path}:2: timed out"
                )

    def test_a_regex_limit_is_no_miss(self):
        code = "require('re').test(('a'):rep(60) .. '!', '(*LIMIT_MATCH=999)^(a|aa)+$')"
        self.assertFailedClosed(self.lua(code), "match limit")

    def test_silent_stdin(self):
        process = self.start("--timeout=0.1", "-e", "")
        self.assertEqual(process.wait(30), 2)
        answer = json.load(process.stdout)
        self.assertIs(answer["continue"], False)
        self.assertIn("timed out", answer["stopReason"])

    def test_an_event_on_an_open_pipe_is_answered_at_once(self):
        process = self.start("--timeout=100", "-e", "deny('No.')")
        self.feed(process)
        self.assertEqual((process.wait(30), process.stderr.read()), (2, b"No.\n"))

    def test_memory(self):
        for code in [
            "local t = {} while true do t[#t + 1] = {} end",
            "pcall(string.rep, 'x', 1 << 30) allow()",
            "pcall(string.rep, 'x', 1 << 30)",
        ]:
            self.assertFailedClosed(self.lua(code, "--max-memory=16"), "--max-memory")

    def test_garbage_does_not_count_against_the_cap(self):
        self.assertSilent(
            self.lua(
                "for i = 1, 200 do local _ = ('x'):rep(1 << 20) end",
                "--max-memory=8",
                "--timeout=60",
            )
        )

    def test_recursion(self):
        for code in [
            "local function f() return 1 + f() end f()",
            "local function f() ('x'):gsub('x', f) end f()",
        ]:
            self.assertFailedClosed(self.lua(code, "--timeout=60"), "stack overflow")

    def test_each_signal_during_a_script(self):
        code = "allow() require('fs').write('up', '') while true do end"
        requests = [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT]
        for flags, numbers in [([], SIGNALS), (["--audit"], requests)]:
            for number in numbers:
                with self.subTest(number.name, flags=flags):
                    process = self.start("--timeout=600", "--allow-write=.", *flags, "-e", code)
                    self.feed(process)
                    self.wait_for("up").unlink()
                    process.send_signal(number)
                    self.assertFailedClosed(self.finish(process), SIGNALS[number])


class Modes(Case):
    def test_each_mode(self):
        self.assertEqual(self.lua("error()", "--on-failure=ask").decision, "ask")
        self.assertIs(self.lua("error()", "--on-failure", "halt").json["continue"], False)
        answer = self.hook("--on-failure=warn", "-e", "error('oops')", "-e", "add_context('on')")
        self.assertEqual((answer.status, answer.own["additionalContext"]), (0, "on"))
        self.assertIn("oops", answer.json["systemMessage"])
        self.assertEqual(
            self.lua("error()", "--on-failure=ask", event="UserPromptSubmit").status, 2
        )

    def test_a_mode_lasts_for_its_own_script(self):
        self.write("soft.lua", "on_failure('warn') error('soft')")
        self.write("hard.lua", "error('hard')")
        self.assertFailedClosed(self.lua("use('./soft.lua') error('after')"), "after")
        self.assertFailedClosed(self.lua("on_failure('warn') pcall(use, './hard.lua')"), "hard")

    def test_the_deadline_takes_the_stricter_mode(self):
        self.assertFailedClosed(
            self.lua("on_failure('warn') while true do end", "--timeout=0.3"), "timed out"
        )
        answer = self.lua(
            "on_failure('halt') while true do end", "--timeout=0.3", "--on-failure=warn"
        )
        self.assertIs(answer.json["continue"], False)
        answer = self.lua(
            "use('guard-secrets') while true do end", "--timeout=0.3", event="PostToolUse-Bash"
        )
        self.assertNotIn("continue", answer.json)
        self.assertIn("timed out", answer.json["reason"])

    def test_a_failure_weakens_nothing(self):
        for end in ["error()", "while true do end"]:
            flags = ["--on-failure=warn", "--timeout=0.3"]
            self.assertEqual(self.lua(f"ask('a') {end}", *flags).decision, "ask")
            self.assertIsNone(self.lua(f"allow() {end}", *flags).decision)
            answer = self.lua(
                f"rewrite_output({{stdout = 'x'}}) {end}", "--timeout=0.3", event="PostToolUse-Bash"
            )
            self.assertEqual(answer.own["updatedToolOutput"]["stdout"], "x")

    def test_a_broken_stop_script_blocks_once(self):
        self.assertEqual(self.lua("error()", event="Stop").status, 2)
        answer = self.lua("error()", event=fixture("Stop", stop_hook_active=True))
        self.assertEqual((answer.status, list(answer.json)), (0, ["systemMessage"]))


class BadInput(Case):
    def test_events(self):
        whole = self.encode("PreToolUse-Bash")
        cases = {
            b"": "empty",
            whole[:-9]: "incomplete",
            b'{"a": NaN}': "not usable JSON",
            b'{"a": 0x10}': "not usable JSON",
            b"[1]": "not a JSON object",
            b"{}": "hook_event_name",
            whole.decode().encode("utf-16"): "UTF-16",
            b'{"a":' + b"[" * 200: "200 levels",
            b'{"a":"' + b"x" * (64 << 20): "64 MiB",
        }
        for text, cause in cases.items():
            answer = self.lua("", "--timeout=60", event=text)
            self.assertEqual((answer.status, answer.json["continue"]), (2, False))
            self.assertRegex(answer.stderr, f"^luahook: .*{cause}")

    def test_events_as_they_may_come(self):
        event = fixture("PreToolUse-Bash", newer={"a": "\0"})
        for text in [
            "\ufeff" + json.dumps(event),
            json.dumps(event, indent="\t").replace("\n", "\r\n"),
        ]:
            self.assertRefused(
                self.lua("deny(event.tool_input.command)", event=text.encode()), "echo hello"
            )

    def test_scripts(self):
        cases = {
            b"local a\n<<<<<<< HEAD\n=======\n>>>>>>> b\n": ":2: unresolved merge conflict",
            b"\x1bLuaT\0": ": this is bytecode",
            "deny('x')".encode("utf-16"): ":1: the file is UTF-16",
            "deny(“x”)".encode(): ":1: syntax error",
            b"\n\ndenny('x')": ":3: undefined global 'denny' (did you mean deny?)",
            b"\nerror({})": ":2: an error was raised with a table",
            b"#!/bin/x\r\n\r\nrequire('re').test(1, '')": ":3: re: the subject must be a string",
        }
        for text, cause in cases.items():
            path = self.write(
                "a folder with a rather long name, which Lua would cut short/é.lua", text
            )
            self.assertFailedClosed(self.hook(path), f"{path}{cause}")

    def test_scripts_as_editors_save_them(self):
        for head in ["\ufeff", "#!/usr/bin/env luahook\r\n", "\ufeff#!/usr/bin/env luahook\n"]:
            self.write("my é.lua", head + "-- x\r\ndeny('No.')\r\n")
            self.assertEqual(self.hook("my é.lua", cwd=self.home).stderr, "No.\n")
        script = self.write("guard", "#!/usr/bin/env luahook\ndeny('No.')", 0o755)
        self.assertRefused(self.hook(program=script), "No.")

    def test_command_lines(self):
        cases = {
            "--timeot=1 a.lua": "did you mean --timeout",
            "--timeout=0 a.lua": "above 0",
            "a.lua --timeout": "needs a value",
            "--on-failure=open a.lua": "halt, deny, ask or warn",
            "missing.lua": "No such file",
            "policy": "not a command",
            "guard-shell": "ready-made",
            "": "no script",
        }
        for line, cause in cases.items():
            self.assertFailedClosed(self.hook(*line.split()), cause)
        self.assertEqual(
            self.hook("--nope", event=fixture("Stop", stop_hook_active=True)).status, 0
        )

    def test_a_terminal_on_stdin(self):
        self.assertIn("luahook try", self.in_terminal("a.lua"))
