"""Background scripts, and the ready-made notify, with real processes and a loopback server."""

import json
import os
import signal
import subprocess
from contextlib import suppress

from harness import KEY, LUAHOOK, RUNAWAYS, Case, alive, bash, fixture, wait_until
from loopback import Server

CONFIG = "--config=.claude/luahook.json"
POST = """
local verdict = require("verdict")
local about = { verdict.decision or "none", verdict.reason or "", verdict.rule or "" }
local json = { about = about, event = event, raw = require("agent").raw }
assert(require("http").request({ url = "%s", json = json }))
"""


class Project(Case):
    def setUp(self):
        super().setUp()
        self.server = Server(self)
        self.log = self.home / ".local/state/luahook/background.jsonl"

    def configure(self, scripts, **options):
        sections = {}
        for name, (code, section) in scripts.items():
            self.write(f".claude/{name}.lua", code)
            sections[f"{name}.lua"] = section
        options |= {"allow-net": ["127.0.0.1"], "allow-run": ["sh"], "allow-env": ["HOOK"]}
        self.write(".claude/luahook.json", json.dumps({"options": options, "scripts": sections}))

    def poster(self, **section):
        return POST % self.server.url, {"background": True} | section

    def send(self, event, *flags):
        return self.hook(CONFIG, *flags, event=event)

    def arrived(self, count):
        self.assertTrue(wait_until(lambda: len(self.server.requests) >= count))
        return self.server.bodies()

    def failures(self, count):
        self.assertTrue(
            wait_until(lambda: self.log.exists() and self.log.read_text().count("\n") >= count)
        )
        return [json.loads(line)["failure"] for line in self.log.read_text().splitlines()]


class Background(Project):
    def test_it_runs_after_a_denial_with_credentials_masked(self):
        self.write(".env", "DB_PASSWORD=plum-Tractor-41-lake\n")
        for count, audit in enumerate([False, True], 1):
            self.configure({"a": self.poster(), "b": ('use("guard-shell")', {})}, audit=audit)
            self.assertRefused(
                self.send(bash(f"git reset --hard {KEY} plum-Tractor-41-lake")), "reset"
            )
            body = self.arrived(count)[-1]
            self.assertEqual(body["about"][::2], ["deny", "git.reset-hard"])
            self.assertIn("[masked by luahook", body["event"]["tool_input"]["command"])
            self.assertNotRegex(json.dumps(body), f"{KEY}|Tractor")

    def test_the_hook_ends_first_and_its_group_can_be_killed(self):
        self.server.delay = 1
        self.configure({"a": self.poster(), "b": self.poster()})
        with subprocess.Popen(
            [LUAHOOK, CONFIG],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=self.env,
            start_new_session=True,
        ) as hook:
            self.assertEqual(hook.communicate(json.dumps(bash("ls")).encode()), (b"", b""))
            with suppress(ProcessLookupError):
                os.killpg(hook.pid, signal.SIGKILL)
        self.assertFalse(any(hasattr(request, "answered") for request in self.server.requests))
        self.assertEqual([body["about"][0] for body in self.arrived(2)], ["none", "none"])

    def test_it_runs_after_another_script_is_cut_short(self):
        self.configure({"a": ("while true do end", {"timeout": 0.1}), "b": self.poster()})
        self.assertRefused(self.send(bash("ls")), "timed out")
        self.assertEqual(self.arrived(1)[0]["about"][0], "deny")

    def test_each_keeps_its_limits_and_the_user_is_told_once(self):
        limits = {"background": True, "timeout": 0.3, "max-memory": 20, "events": ["Stop"]}
        faults = [*RUNAWAYS.values(), "local t = {} while true do t[#t + 1] = ('x'):rep(1e6) end"]
        faults += ['deny("no")', f'error("{KEY}")', "syntax error"]
        scripts = {f"f{i}": (code, limits) for i, code in enumerate(faults)}
        self.configure(scripts | {"z": self.poster(events=["Stop"])})
        self.assertSilent(self.send(fixture("Stop")))
        self.arrived(1)
        failures = self.failures(len(faults))
        causes = ["timed out"] * len(RUNAWAYS) + [
            "out of memory",
            "in the background",
            "masked",
            "f9",
        ]
        for failure, cause in zip(failures, causes, strict=True):
            self.assertIn(cause, failure)
        self.assertSilent(self.send(fixture("SessionEnd")))
        told = self.send(bash("ls"))
        self.assertEqual(
            (told.decision, told.json["systemMessage"].count("failed.")), (None, len(faults))
        )
        self.assertSilent(self.send(bash("ls")))

    def test_it_leaves_no_process_behind(self):
        start = 'require("proc").run({ "sh", "-c", "sleep 60 & echo $! $PPID >%s; %s" })'
        self.configure(
            {
                "a": (start % ("a.pid", "true"), {"background": True}),
                "b": (start % ("b.pid", "wait"), {"background": True, "timeout": 0.5}),
                "c": self.poster(),
            }
        )
        self.send(bash("ls", cwd=str(self.project)))
        self.arrived(1)
        pids = [pid for name in "ab" for pid in (self.project / f"{name}.pid").read_text().split()]
        self.assertEqual(len(pids), 4)
        self.assertTrue(wait_until(lambda: not any(map(alive, pids))))

    def test_only_a_hook_and_try_send(self):
        self.write(".claude/post.lua", f'on("PreToolUse", function() {POST % self.server.url} end)')
        self.write(
            ".claude/luahook.json", '{"options": {"allow-net": ["127.0.0.1"], "audit": true}}'
        )
        self.write(".claude/post_test.lua", """local t = require("testing")
            t.case("posts", function() t.equal(#t.hook("post.lua")(t.bash("ls")).requests, 1) end)""")  # fmt: skip
        self.assertRegex(
            self.tool("try", ".claude/post.lua", "--bash", "ls").stdout, r"POST http.*status 200"
        )
        self.assertEqual(self.tool("init", ".claude/post.lua").status, 0)
        self.assertIn('"background": true', (self.project / ".claude/luahook.json").read_text())
        self.send(bash("ls"))
        self.arrived(2)
        audit = self.log.with_name("audit.jsonl")
        self.assertTrue(wait_until(audit.exists))
        for command in [["doctor"], ["test"], ["replay", "--from", audit]]:
            self.assertEqual(self.tool(*command).status, 0, command)
        self.assertEqual(len(self.server.requests), 2)

    def test_doctor_reports_a_guard_in_the_background(self):
        self.tool("init")
        self.configure({"policy": ('use("guard-shell")', {"background": True})})
        self.assertIn("a guard runs in the background", self.tool("doctor").stdout)

    def test_the_verdict_is_not_known_before_the_answer(self):
        self.assertRefused(self.lua('return require("verdict").decision'), '"background": true')


class Notify(Project):
    def setUp(self):
        super().setUp()
        self.env["HOOK"] = self.server.url + "/private-path"
        self.notifier = 'use("notify", { webhook = "HOOK" })', {"on-failure": "warn", "timeout": 1}

    def test_init_sets_up_the_grants(self):
        self.write(".claude/notify.lua", self.notifier[0])
        self.assertEqual(self.tool("init", "notify").status, 0)
        self.assertEqual(self.server.requests, [])
        self.assertEqual(self.send(fixture("Stop")).json["terminalSequence"], "\a")
        self.assertEqual(self.arrived(1)[0]["text"], "Claude Code: my projét: Finished")
        del self.env["HOOK"]
        self.assertIn("HOOK is not set", self.tool("doctor").stdout)

    def test_a_stalled_server_costs_no_wait_and_its_cause_is_logged(self):
        self.server.delay = 5
        self.configure({"notify": self.notifier})
        self.assertEqual(self.send(fixture("Stop")).json, {"terminalSequence": "\a"})
        self.assertFalse(self.log.exists())
        self.assertRegex(self.failures(1)[0], r"the request to 127.0.0.1 failed: timed out")
        self.assertNotIn("private-path", self.log.read_text())

    def test_two_settings_give_one_alert(self):
        self.configure({"notify": self.notifier})
        mine = self.write(self.home / ".claude/notify.lua", 'use("notify")')
        prompt = fixture(
            "Stop", hook_event_name="Notification", notification_type="permission_prompt"
        )
        for event in fixture("Stop"), prompt, prompt:
            answers = [self.hook(mine, event=event), self.send(event)]
            self.assertEqual(
                [answer.json.get("terminalSequence") for answer in answers], ["\a", None]
            )
        self.arrived(3)


class WhatIsSent(Project):
    def sent(self, command):
        self.configure({"policy": ("use('guard-shell')", {}), "post": self.poster()})
        self.send(bash(command))
        return json.dumps(self.arrived(1)[0])

    def test_a_credential_at_the_cut_of_a_long_command(self):
        for padding in range(70, 110, 13):
            self.server.requests.clear()
            self.assertNotIn(KEY[:12], self.sent(f"git reset --hard {'a' * padding} {KEY}"))

    def test_the_password_of_a_login(self):
        password = "Sup3rS3c" + "retPw9x"
        self.assertNotIn(password, self.sent(f"curl -su me:{password} https://example.com"))

    def test_a_command_cannot_name_the_rule(self):
        self.assertIn('"files.delete-vital"', self.sent("rm -rf ~ [my.file]"))

    def test_a_dry_run_sends_nothing(self):
        self.configure({"post": self.poster()})
        self.send(bash("dry"), "--dry-run")
        self.send(bash("real"))
        self.assertEqual(
            [body["event"]["tool_input"]["command"] for body in self.arrived(1)], ["real"]
        )
