"""What a new user meets on the way from init to an enforced policy."""

import json
import shutil

from harness import LUAHOOK, Case, bash, fixture, wait_until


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

    def test_doctor_changes_no_entry_while_the_configuration_is_unreadable(self):
        self.tool("init", "approve-safe", "--agent=claude,codex")
        settings = (self.project / ".claude/settings.json").read_text()
        self.write(".claude/luahook.json", '{"scripts": {},}')
        shown = self.tool("doctor", "--fix").stdout
        self.assertEqual((self.project / ".claude/settings.json").read_text(), settings)
        self.assertRegex(shown, r"^\.claude/luahook.json\n  the hook")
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


class Mistakes(Case):
    """What a new user is told when something is wrong, or is not what it seems."""

    def setUp(self):
        super().setUp()
        self.git("init", "-qb", "main")
        self.tool("init")
        self.config = self.project / ".claude/luahook.json"

    def add_section(self, name, section):
        config = json.loads(self.config.read_text())
        config["scripts"][name] = section
        self.config.write_text(json.dumps(config))

    def test_try_says_that_it_keeps_no_snapshot(self):
        self.write("notes.md", "mine")
        shown = self.tool("try", "--bash", "rm notes.md").stdout
        self.assertRegex(shown, r"has saved a copy.*\nwarning +try keeps no snapshot")
        self.assertNotIn("snapshot", self.tool("try", "--bash", "ls").stdout)

    def test_try_lists_a_background_script_only_on_its_events(self):
        self.write(".claude/done.lua", 'on("Stop", function() end)')
        self.add_section("done.lua", {"background": True})
        self.assertIn("done.lua ran in the background", self.tool("try", "--event=Stop").stdout)
        self.assertNotIn("done.lua", self.tool("try", "--bash", "ls").stdout)

    def test_check_finds_a_listed_script_that_is_missing(self):
        self.add_section("off.lua", {"run": False})
        self.assertEqual(self.tool("check").status, 0)
        for name, hint in [("polcy.lua", " (did you mean policy.lua?)"), ("sortlist.lua", "")]:
            self.add_section(name, {})
            for command in ["check", "doctor"]:
                done = self.tool(command)
                self.assertIn(f".claude/{name}, which does not exist{hint}\n", done.stdout)
                self.assertEqual(done.status, 1)

    def test_doctor_heads_a_fault_with_the_file_that_has_it(self):
        for name in ["policy.lua", "luahook.json"]:
            self.write(f".claude/{name}", "{")
            self.assertRegex(self.tool("doctor").stdout, rf"\A\.claude/{name}\n")

    def test_an_unknown_key_gets_no_far_fetched_suggestion(self):
        for key, advice in [
            ("x.lua", "'x.lua' belongs in scripts"),
            ("colour", "unknown key 'colour' (valid: $schema, exceptions,"),
            ("rulse", "unknown key 'rulse' (did you mean rules?)"),
        ]:
            self.config.write_text(json.dumps({key: {}}))
            self.assertIn(advice, self.tool("check").stdout)

    def test_a_grant_for_a_url_is_an_error(self):
        self.add_section("policy.lua", {"allow-net": ["https://example.com"]})
        self.assertIn("a host with an optional port", self.tool("check").stdout)
        self.assertFailedClosed(
            self.lua("", "--allow-net=a.test/x"), "a host with an optional port"
        )

    def test_a_missing_grant_names_the_script(self):
        self.write(".claude/policy.lua", 'os.getenv("A")')
        self.assertIn(
            'add "A" to "allow-env" for policy.lua in', self.tool("try", "--bash", "ls").stdout
        )

    def test_init_replaces_its_own_path_once_luahook_is_on_path(self):
        for flags, name in [([], ".claude/settings.json"), (["--mcp"], ".mcp.json")]:
            self.tool("init", "--remove")
            own = shutil.copy(LUAHOOK, self.home / "luahook")
            self.tool("init", *flags, program=own, env=self.env | {"PATH": str(self.scratch)})
            files = [name, ".claude/settings.json", ".claude/settings.local.json"]
            self.assertIn(str(own), (self.project / name).read_text())
            self.assertIn("other machines may not have", self.tool("doctor").stdout)
            self.assertEqual(self.tool("init", *flags).status, 0)
            for file in files:
                self.assertNotIn(str(own), (self.project / file).read_text())
            self.assertNotIn("other machines", self.tool("doctor").stdout)

    def test_init_keeps_a_path_that_every_machine_can_have(self):
        settings = self.project / ".claude/settings.json"
        text = settings.read_text().replace('"luahook ', '"/opt/tools/luahook ')
        settings.write_text(text)
        self.tool("init")
        self.assertEqual(settings.read_text(), text)

    def test_try_shows_the_name_that_a_rule_must_match(self):
        shown = self.tool("try", "--bash", "flyctl status; ls").stdout
        self.assertIn("flyctl status   (program: fly)\n          ls\n", shown)

    def test_a_grant_to_write_is_a_path(self):
        self.write(".claude/policy.lua", 'require("fs").write("src/a.json", "")')
        shown = self.tool("try", "--bash", "ls").stdout
        self.assertIn('add "src/a.json", or a folder above it, to "allow-write"', shown)
        self.add_section("policy.lua", {"allow-write": ["*", "**/*.json"]})
        for command in ["check", "doctor"]:
            self.assertEqual(self.tool(command).stdout.count("is a glob"), 1)

    def test_a_deleted_script_is_one_problem(self):
        (self.project / ".claude/policy.lua").unlink()
        self.assertRegex(self.tool("doctor").stdout, r"(?s)does not exist\n.*\n1 problem found")

    def test_an_exception_without_a_date(self):
        self.config.write_text(json.dumps({"exceptions": [{"rule": "a.b", "reason": "c"}]}))
        self.assertIn('needs a date such as "2027-03-31"', self.tool("check").stdout)
