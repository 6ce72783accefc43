"""Every verb on every event, against the client's protocol as written out here."""

import re

from harness import FIXTURES, ROOT, Case, at_least, fixture

PERMISSION = "PreToolUse PreSkillShellCommand PreModelSwitch".split()
BLOCK = """PostToolUse PostToolUseFailure PostToolBatch UserPromptSubmit UserPromptExpansion Stop
SubagentStop PreCompact TaskCreated TaskCompleted TeammateIdle ConfigChange""".split()
ELICIT = ["Elicitation", "ElicitationResult"]
EXIT = ["WorktreeCreate", "WorktreeRemove"]
CANNOT_BLOCK = """PermissionDenied SubagentStart StopFailure Interrupt SessionStart Setup SessionEnd
Notification PostCompact PostModelSwitch InstructionsLoaded CwdChanged FileChanged DirectoryAdded
MessageDisplay""".split()
EVENTS = PERMISSION + BLOCK + ELICIT + EXIT + CANNOT_BLOCK + ["PermissionRequest"]
CONTEXT = """PreToolUse PostToolUse PostToolUseFailure PostToolBatch UserPromptSubmit
UserPromptExpansion SubagentStart SessionStart PostModelSwitch""".split()
LENIENT = "ConfigChange PreCompact TaskCompleted TeammateIdle".split()

CALLS = {
    "deny": 'deny("x")',
    "ask": 'ask("x")',
    "allow": "allow()",
    "defer": "defer()",
    "halt": 'halt("x")',
    "add_context": 'add_context("x")',
    "tell_user": 'tell_user("x")',
    "terminal_notify": 'terminal_notify("x")',
    "rewrite_input": "rewrite_input({})",
    "rewrite_output": "rewrite_output({})",
    "export_env": 'export_env("A", "x")',
    "respond": "respond({})",
}


def event(name, **more):
    return fixture("PostToolUse-Bash", hook_event_name=name, **more)


def refusal(name, reason):
    own = {"hookEventName": name}
    block = {"decision": "block", "reason": reason}
    if name in PERMISSION:
        return {
            "hookSpecificOutput": own
            | {"permissionDecision": "deny", "permissionDecisionReason": reason}
        }
    if name == "PermissionRequest":
        return {"hookSpecificOutput": own | {"decision": {"behavior": "deny", "message": reason}}}
    if name in ELICIT:
        return block | {"hookSpecificOutput": own | {"action": "decline"}}
    return block if name in BLOCK else {}


class Events(Case):
    def test_silence_is_no_output(self):
        self.assertEqual(len(set(EVENTS)), 35)
        for name in EVENTS + ["FromTheFuture"]:
            self.assertSilent(
                self.lua(f"on({{'{EVENTS[0]}', 'Stop'}}, function() end)", event=event(name))
            )
        for name in at_least(25, FIXTURES):
            self.assertSilent(self.lua("assert(event.session_id)", event=name))

    def test_deny_takes_each_events_form(self):
        for name in set(EVENTS) - set(CANNOT_BLOCK):
            answer = self.lua('deny("No.")', event=event(name))
            self.assertEqual(
                (answer.status, answer.json, answer.stderr), (2, refusal(name, "No."), "No.\n")
            )

    def test_failure_follows_the_table(self):
        for name in EVENTS + ["FromTheFuture"]:
            for code, cause in {'error("oops")': "oops", "while true do end": "timed out"}.items():
                with self.subTest(name=name, code=code):
                    answer = self.lua(
                        code,
                        "--timeout=0.2"
                        if "while" in code and name in LENIENT
                        else "--timeout=0.03",
                        event=event(name),
                    )
                    if "before an event" in answer.stderr:  # a loaded machine
                        answer = self.lua(code, "--timeout=2", event=event(name))
                    self.assertRegex(
                        answer.stderr, f"^luahook: .*{cause}.*The agent cannot fix this"
                    )
                    if name in LENIENT:
                        self.assertEqual(answer.status, 0)
                        self.assertLessEqual(
                            set(answer.json), {"systemMessage", "terminalSequence"}
                        )
                        self.assertIn("luahook: ", answer.stdout)
                    else:
                        self.assertEqual(
                            (answer.status, answer.json), (2, refusal(name, answer.stderr[:-1]))
                        )

    def test_lenient_events_block_when_told_to(self):
        for name in LENIENT:
            answer = self.lua("error()", "--on-failure=deny", event=event(name))
            self.assertEqual((answer.status, answer.json["decision"]), (2, "block"))

    def test_context(self):
        for name in CONTEXT:
            answer = self.lua('add_context("a") add_context("b")', event=event(name))
            self.assertEqual(
                (answer.status, answer.own),
                (0, {"hookEventName": name, "additionalContext": "a\nb"}),
            )
        self.assertEqual(
            self.lua('add_context("Keep it.")', event=event("PreCompact")).stdout, "Keep it.\n"
        )
        self.assertIn("loop (deny", self.lua('add_context("a")', event="Stop").stderr)

    def test_the_table_in_the_docs_is_true(self):
        rows = re.findall(
            r"^\| (\w+) \| (.*?) \| (.*?) \| (.*?) \|$", (ROOT / "docs/events.md").read_text(), re.M
        )
        rows = [row for row in rows if row[0] != "Event"]
        self.assertCountEqual([row[0] for row in rows], EVENTS)
        self.env["CLAUDE_ENV_FILE"] = str(self.scratch / "env")
        for name, matcher, verbs, fields in rows:
            with self.subTest(name):
                answers = {
                    verb: self.lua(call, "--allow-export=A", event=event(name))
                    for verb, call in CALLS.items()
                }
                carried = {
                    verb
                    for verb, answer in answers.items()
                    if "cannot be used on" not in answer.stderr
                }
                self.assertEqual(
                    set(re.findall(r"`(\w+)`", verbs)) | ({"respond"} if fields != "-" else set()),
                    carried,
                )
                valid = re.search(
                    r"valid: (.*?)\)", self.lua("respond({x = 1})", event=event(name)).stderr
                )
                self.assertCountEqual(
                    re.findall(r"`(\w+)`", fields), valid[1].split(", ") if valid else []
                )
                matched = self.lua(
                    f"on('{name}', 'yes', function() print('hit') end)",
                    event=event(name, **{matcher.strip("`"): "yes"}),
                )
                self.assertIn("has no matcher" if matcher == "-" else "hit", matched.stderr)

    def test_a_verb_out_of_place_names_the_events_that_take_it(self):
        self.assertIn(
            "It works on PostToolUse.", self.lua("rewrite_output({})", event="Stop").stderr
        )

    def test_respond(self):
        answer = self.lua("respond({watchPaths = {}, sessionTitle = 't'})", event="SessionStart")
        self.assertEqual(
            answer.own, {"hookEventName": "SessionStart", "watchPaths": [], "sessionTitle": "t"}
        )
        self.assertIn(
            "absolute", self.lua("respond({watchPaths = {'a'}})", event="SessionStart").stderr
        )
        answer = self.lua("respond({worktreePath = '/a b'})", event=event("WorktreeCreate"))
        self.assertEqual((answer.status, answer.stdout), (0, "/a b\n"))

    def test_permission_request(self):
        request = {"event": "PermissionRequest"}
        self.assertSilent(self.lua("allow() ask('?')", **request))
        decision = self.lua("rewrite_input({command = 'ls'}) allow()", **request).own["decision"]
        self.assertEqual(
            (decision["behavior"], decision["updatedInput"]["command"]), ("allow", "ls")
        )
        self.assertEqual(
            self.lua("rewrite_input({})", **request).own["decision"]["behavior"], "deny"
        )

    def test_halt(self):
        answer = self.lua("halt('Enough.')")
        self.assertRefused(answer, "Enough.")
        self.assertEqual((answer.json["continue"], answer.json["stopReason"]), (False, "Enough."))
        answer = self.lua("halt('Enough.')", event="Stop")
        self.assertEqual(
            (answer.status, answer.json), (0, {"continue": False, "stopReason": "Enough."})
        )
