"""approve-safe and the real client in its default mode, where a call that would ask does not run."""

import json
import os
import select
import time

from driver import CLIENT, ClientCase, run

READS = run("cd src && git log -1")


class Approvals(ClientCase):
    def setUp(self):
        super().setUp()
        self.commit_then_change()

    def ask(self, *calls):
        self.drive(*calls, allowed="Read", flags=["--permission-mode", "default"])

    def approve(self):
        self.assertEqual(self.tool("init", "approve-safe").status, 0)

    def test_without_the_hook_it_would_ask(self):
        self.ask(READS)
        self.assertEqual((len(self.requests), self.model_saw("Author: Test")), (2, False))

    def test_a_read_only_command_runs_unasked(self):
        self.approve()
        self.ask(READS, run("awk '{ print toupper($1) }' ../*.txt | head -5"))
        self.assertTrue(self.model_saw("Author: Test") and self.model_saw("UNCOMMITTED"))

    def test_what_only_seems_to_does_not(self):
        self.write("bin/ls", "#!/bin/sh\n: > made\n", 0o755)
        self.approve()
        self.ask(run("PATH=./bin; ls"), run("bin/ls"), run("git log --output=made"))
        self.assertEqual((len(self.requests), self.made()), (4, []))

    def test_a_deny_rule_and_a_guard_outrank_it(self):
        code = "on('PreToolUse', function() if event.tool_input.command:find('log') then ask('?') end end)"
        self.policy(code + " use('approve-safe')", "PreToolUse", "PermissionRequest")
        settings = json.loads((self.project / ".claude/settings.json").read_text())
        settings["permissions"] = {"deny": ["Bash(git show:*)"]}
        self.write(".claude/settings.json", json.dumps(settings))
        self.ask(READS, run("git show"))
        self.assertEqual((len(self.requests), self.model_saw("Author: Test")), (3, False))

    def test_a_guards_question_reaches_the_user(self):
        """Only in a terminal does the client offer a guard's dialog to the hooks."""
        code = "on('PreToolUse', function() if event.tool_input.command:find('show') then ask('Pelican?') end end)"
        self.policy(code + " use('approve-safe')", "PreToolUse", "PermissionRequest")
        state = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": ["dummy"]}}
        state["projects"] = {str(self.project): {"hasTrustDialogAccepted": True}}
        (self.home / ".claude.json").write_text(json.dumps(state))
        env = self.client_environment([READS, run("git show")]) | {"TERM": "foot"}
        ours, theirs = os.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        terminal = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
        arguments = ["Go.", "--permission-mode", "default"]
        self.start(*arguments, program=CLIENT, env=env, start_new_session=True, **terminal)
        output, deadline = b"", time.monotonic() + 60
        while time.monotonic() < deadline and len(self.requests) < 3:
            output += os.read(ours, 65536) if select.select([ours], [], [], 0.1)[0] else b""
            if b"Pelican?" in output:  # an approval would follow at once
                deadline = min(deadline, time.monotonic() + 3)
        self.assertIn(b"Pelican?", output)
        self.assertEqual((len(self.requests), self.model_saw("Author: Test")), (2, True))
