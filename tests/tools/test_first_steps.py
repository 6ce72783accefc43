"""What a new user meets on the way from init to an enforced policy."""

import json

from harness import Case, bash, fixture, wait_until


class DryRun(Case):
    def test_an_ask_that_nobody_saw_is_not_remembered(self):
        self.assertIn("would have answered ask", self.lua("ask('Sure?')", "--dry-run").stderr)
        self.assertEqual(self.tool("try", "-e", "ask('Sure?')", "--bash", "ls").status, 0)
        self.assertEqual(list(self.home.iterdir()), [])

    def test_it_does_not_hold_back_an_approval(self):
        call = bash("ls")
        self.lua("ask('Sure?')", "--dry-run", event=call)
        same = {name: call[name] for name in ["session_id", "tool_input"]}
        answer = self.lua("use('approve-safe')", event=fixture("PermissionRequest", **same))
        self.assertEqual(answer.own["decision"]["behavior"], "allow")


class Project(Case):
    def setUp(self):
        super().setUp()
        self.git("init", "-b", "main")
        self.tool("init")

    def configure(self, **options):
        value = {"options": options, "scripts": {"policy.lua": {}}}
        self.write(".claude/luahook.json", json.dumps(value))

    def test_try_says_that_a_dry_run_would_not_enforce_its_verdict(self):
        for dry in [True, False]:
            self.configure(**{"dry-run": dry})
            shown = self.tool("try", "--read", ".env").stdout
            self.assertIn("verdict   deny", shown)
            self.assertEqual("dry run" in shown, dry)
            self.assertNotIn("hint", self.tool("try", "--bash", "ls").stdout)

    def test_try_names_the_events_that_the_scripts_wait_for(self):
        line = ["try", "approve-safe", "--bash", "ls"]
        self.assertIn("--event PermissionRequest\n", self.tool(*line).stdout)
        self.assertNotIn("hint", self.tool(*line, "--event", "PermissionRequest").stdout)
        for code in ["", "on('Stop', print) deny('No.')"]:
            self.assertNotIn("hint", self.tool("try", "-e", code, "--bash", "ls").stdout)

    def test_check_counts_no_type_definitions(self):
        self.assertEqual(self.tool("check").stdout, "4 scripts checked, 0 with errors\n")

    def test_log_says_how_to_get_one_and_names_scripts_from_here(self):
        self.assertIn('"audit": true', self.tool("log").stderr)
        self.configure(audit=True)
        self.write(".claude/policy.lua", "deny('No.')")
        self.hook("--config=.claude/luahook.json")
        self.assertTrue(wait_until(lambda: "1 run" in self.tool("log").stdout))
        self.assertIn("1  .claude/policy.lua:1\n", self.tool("log", "--summary").stdout)

    def test_doctor_tells_of_one_fault_once(self):
        self.tool("init", "--agent=codex,gemini")
        for code, fault in {
            "usee('guard-shell')": "undefined global",
            "on('PreToolUse', 'WebFetch', function() os.getenv('CI') end)": "lacks the grant",
        }.items():
            self.write(".claude/policy.lua", code)
            shown = self.tool("doctor").stdout
            self.assertEqual(shown.count(fault), 1, shown)
            self.assertIn("\n1 problem found.\n", shown)

    def test_doctor_mends_no_line_by_a_configuration_that_it_cannot_read(self):
        self.tool("init", "approve-safe", "--agent=claude,codex")
        settings = (self.project / ".claude/settings.json").read_text()
        self.write(".claude/luahook.json", '{"scripts": {},}')
        shown = self.tool("doctor", "--fix").stdout
        self.assertEqual((self.project / ".claude/settings.json").read_text(), settings)
        self.assertRegex(
            shown, r"^\.claude/settings.json: \w+\n\.codex/hooks.json: \w+\n  the hook"
        )
        self.assertIn("\n1 problem found.\n", shown)


class Syntax(Case):
    def test_a_habit_from_another_language_is_named(self):
        for code, hint in {
            "if 1 != 2 then end": " (use `~=` instead of `!=`, and `not` instead of `!`)",
            "if !event then end": " (use `~=` instead of `!=`, and `not` instead of `!`)",
            "if event && event then end": " (use `and` instead of `&&`)",
            "if event || event then end": " (use `or` instead of `||`)",
            "// a note": " (a comment begins with --)",
            "# a note": " (a comment begins with --)",
            "local a = { 'git.clean' = 'ask' }": ' (write a key as ["key"] = value)',
            'local a = { "git.clean": "ask" }': ' (write a key as ["key"] = value)',
            "local a = ['main']": " (write a list in braces)",
            "if event = 1 then end": " (compare with ==)",
            "local a = { b = 1 c = 2 } -- != && //": "",
            "local a = = 1": "",
        }.items():
            script = self.write("a.lua", f"local _\r\n{code}\r\n")
            said = self.tool("check", script).stdout.splitlines()[0]
            self.assertRegex(said, r"^a\.lua:2: syntax error: ")
            self.assertRegex(said.removesuffix(hint), r"near '[^']*'$", code)
            self.assertTrue(said.endswith(hint), said)
            self.assertFailedClosed(self.hook(script), said)
