"""doctor, in a scratch home and project."""

import json
import shutil

from harness import ROOT
from settings import Settings

POLICY = 'luahook "$CLAUDE_PROJECT_DIR/.claude/policy.lua"'


class Doctor(Settings):
    def plant(self, event="PreToolUse", matcher=None, file=None, **changes):
        handler = {"type": "command", "command": POLICY, "onFailure": "block"} | changes
        self.write(
            file or self.file,
            json.dumps({"hooks": {event: [{"matcher": matcher or "", "hooks": [handler]}]}}),
        )

    def test_each_planted_fault(self):
        policy = self.write(".claude/policy.lua", "")
        self.write("broken.lua", "\nif")
        self.write("context.lua", "use('git-context')")
        self.write("stop.lua", "on('Stop', print)")
        self.write("case.lua", "on('PreToolUse', 'bash', print)")
        self.write("rule.lua", "on('PreToolUse', 'Bash(npm *)', print)")
        self.write("files.lua", "use('protect-files')")
        self.write("secrets.lua", "use('guard-secrets')")
        self.write("bash.lua", "event.tool_input.command:find('x')")
        self.write(
            "grant.lua", "on('PreToolUse', 'Edit', function() require('proc').run({'true'}) end)"
        )
        faults = [
            ({"command": "luahook case.lua"}, "case-sensitive"),
            ({"command": "luahook rule.lua"}, "permission rule"),
            ({"command": "luahook files.lua", "matcher": "Bash|Read"}, "hides Write, Edit"),
            ({"event": "PostToolUse", "command": "luahook secrets.lua"}, "--on-failure=halt"),
            ({"command": "luahook bash.lua"}, "bash.lua:1"),
            ({"command": "luahook grant.lua"}, "--allow-run=true"),
            ({"command": "luahook broken.lua", "matcher": "mcp__a__b"}, "broken.lua:2"),
            ({"type": None}, '"type"'),
            ({"timeout": "10"}, "not a number"),
            ({"command": "/nowhere/luahook x.lua"}, "cannot start"),
            ({"command": "luahook missing.lua"}, "No such file"),
            ({"command": "luahook broken.lua"}, "broken.lua:2"),
            ({"command": "luahook --timeot=1 stop.lua"}, "did you mean --timeout"),
            ({"onFailure": "continue"}, '"onFailure": "block"'),
            ({"command": POLICY + " || true"}, "fail open"),
            ({"command": f"command -v luahook >/dev/null || exit 0; {POLICY}"}, "may skip"),
            ({"command": f'[ -n "$CI" ] && {POLICY}'}, "may skip"),
            ({"command": f"if test -e on; then {POLICY}; fi"}, "may skip"),
            ({"command": f"echo {{}} | {POLICY}"}, "not pass it the event"),
            ({"command": POLICY + " --version"}, "runs no script"),
            ({"type": "prompt"}, 'this "type"'),
            ({"command": "luahook files.lua", "if": "Bash(git *)"}, '"if" hides'),
            ({"async": True}, "fail open"),
            ({"command": "luahook --on-failure=warn -e 'use(\"guard-shell\")'"}, "fail open"),
            ({"command": POLICY.replace('"', "")}, "unquoted"),
            ({"command": f"luahook {policy}"}, "unquoted"),
            ({"timeout": 3}, '"timeout": 10'),
            ({"command": "luahook stop.lua"}, "also handle Stop"),
            ({"event": "SessionStart", "command": "luahook context.lua"}, "--allow-run=git"),
            ({"matcher": "mcp__memory"}, "mcp__memory__.*"),
            ({"matcher": "bash"}, "write Bash"),
            ({"event": "Stop", "if": "Bash(x)"}, "never runs"),
            ({"event": "PreTooluse"}, "write PreToolUse"),
        ]
        self.plant()
        self.assertHealthy()
        for changes, text in faults:
            with self.subTest(changes):
                self.plant(**changes)
                self.assertReports(text)

    def test_what_may_stand_before_luahook(self):
        self.write(".claude/policy.lua", "")
        for head in 'cd "$CLAUDE_PROJECT_DIR" &&', "command -v luahook >&2 || exit 2;", "A=1 exec":
            self.plant(command=f"{head} {POLICY}")
            self.assertHealthy()

    def test_a_key_that_appears_twice_in_the_configuration(self):
        self.init()
        self.write(self.config, '\ufeff{"options": {"dry-run": true,\r\n"dry-run": false}}')
        self.assertReports("'dry-run' twice")

    def test_a_script_is_tried_only_on_the_tools_of_its_matcher(self):
        for matcher, field in {
            "Bash": "command",
            "Write|Edit": "file_path",
            "mcp__a__b": "sql",
        }.items():
            self.write(".claude/policy.lua", f"assert(event.tool_input.{field})")
            self.plant(matcher=matcher)
            self.assertHealthy()

    def test_a_dry_run_is_mentioned(self):
        self.write(".claude/policy.lua", "")
        self.plant(command=POLICY + " --dry-run")
        done = self.tool("doctor")
        self.assertEqual((done.status, "enforces nothing" in done.stdout), (0, True))

    def test_faults_of_whole_files(self):
        self.assertReports("luahook init")
        self.init()
        local = self.write(
            ".claude/settings.local.json", '\ufeff{\r\n\t"disableAllHooks": true\r\n}'
        )
        self.assertReports("disableAllHooks")
        local.write_text("{,}")
        self.assertReports("line 1")
        local.unlink()
        self.plant(file=self.home / ".claude/settings.json", command="luahook .claude/policy.lua")
        self.assertReports("relative")

    def test_faults_of_mcp_hooks(self):
        self.init("--mcp")
        self.file.with_name("settings.local.json").unlink()
        good = self.file.read_text()
        for old, text in {
            '"${cwd}"': '"cwd": "${cwd}"',
            '"mcp__luahook"': "permissions.deny",
            '"block"': "fail open",
        }.items():
            self.file.write_text(good.replace(old, '"x"'))
            self.assertReports(text)
        (self.project / ".mcp.json").unlink()
        self.assertReports("no MCP server")

    def test_it_has_no_side_effects(self):
        self.write(
            ".claude/policy.lua",
            "require('fs').write('a', '') require('proc').run({'touch', 'b'}) require('state').project.set('c', 1)",
        )
        self.plant(command=POLICY + " --allow-write=. --allow-run=touch --audit")
        self.plant(
            file=self.file.with_name("settings.local.json"), command=f"{shutil.which('touch')} d"
        )
        before = self.snapshot()
        self.assertHealthy()
        self.assertEqual(self.snapshot(), before)


class Routes(Settings):
    """A policy that does not come from the project's settings."""

    def setUp(self):
        super().setUp()
        self.plugin = shutil.copytree(ROOT / "examples/plugin", self.scratch / "the plugin")
        self.user = self.home / ".claude/settings.json"

    def install(self):
        entry = {"scope": "user", "installPath": str(self.plugin)}
        installed = {"version": 2, "plugins": {"team@market": [entry]}}
        self.write(self.home / ".claude/plugins/installed_plugins.json", json.dumps(installed))
        self.write(self.user, '{"enabledPlugins": {"team@market": true}}')

    def test_an_installed_plugin(self):
        self.install()
        self.assertHealthy()
        self.write(self.plugin / "policy.lua", "do return end use('guard-shell')")
        self.assertReports("hooks/hooks.json", "guard-shell has no effect")
        self.write(self.file, '{"enabledPlugins": {"team@market": false}}')
        self.assertReports("no hook runs luahook here")

    def test_hooks_that_the_manifest_names_or_holds(self):
        self.install()
        hooks = json.loads((self.plugin / "hooks/hooks.json").read_text().replace("block", "x"))
        (self.plugin / "hooks/hooks.json").unlink()
        self.write(self.plugin / "more.json", json.dumps(hooks))
        for value in ["./more.json", ["./more.json"], hooks["hooks"]]:
            self.write(self.plugin / ".claude-plugin/plugin.json", json.dumps({"hooks": value}))
            self.assertReports("would fail open")
        before = self.snapshot()
        self.assertEqual((self.tool("doctor", "--fix").status, self.snapshot()), (1, before))

    def test_a_plugin_that_is_not_installed(self):
        self.write(self.plugin / "policy.lua", "if")
        self.assertIn("policy.lua:1", self.tool("doctor", "--plugin-dir", self.plugin).stdout)
        self.assertReports("policy.lua:1", env=self.env | {"CLAUDE_PROJECT_DIR": str(self.plugin)})

    def test_managed_settings(self):
        policy = self.write(self.scratch / "managed/policy.lua", "")
        self.write(self.file, '{"disableAllHooks": true}')  # which does not reach them
        for name in ["managed-settings.json", "managed-settings.d/10-team.json"]:
            self.register(policy.parent / name, PreToolUse=f"luahook {policy}")
            self.assertHealthy()
            self.register(policy.parent / name, PreToolUse="luahook policy.lua")
            self.assertReports(name, "looked up in each project")
            self.register(policy.parent / name, PreToolUse=f"luahook {policy}x.lua")
            self.assertReports("No such file")
            (policy.parent / name).unlink()

    def test_a_subfolder_and_the_way_round(self):
        self.git("init")
        self.init()
        del self.env["CLAUDE_PROJECT_DIR"]
        folder = self.write("src/deep/a", "").parent
        self.assertHealthy(cwd=folder)
        self.file.with_name("settings.local.json").unlink()
        self.assertReports("so the folder is unguarded", "luahook init there", cwd=folder)
        self.init("--user")
        self.assertIn("only its other hooks run", self.tool("doctor", cwd=folder).stdout)
        self.assertEqual(self.tool("doctor", "--fix", cwd=folder).status, 0)
        self.assertHealthy(cwd=folder)


class Fix(Settings):
    def test_each_mechanical_fault(self):
        self.write(".claude/rules.lua", "use('guard-secrets') on('ConfigChange', print)")
        line = "luahook $CLAUDE_PROJECT_DIR/.claude/rules.lua"
        self.register(PreToolUse=line, PostToolUse=line, ConfigChange=line)

        def spoil(settings):
            (handler,) = settings["hooks"]["PreToolUse"][0]["hooks"]
            del handler["type"], handler["onFailure"]
            handler["timeout"] = "3"
            theirs = [{"type": "command", "command": "x"}]
            settings["hooks"]["PostToolUse"] += [
                {"matcher": matcher, "hooks": theirs} for matcher in ["bash|edit", "mcp__memory"]
            ]

        self.edit(self.file, spoil)
        self.assertReports("luahook doctor --fix can fix")
        done = self.tool("doctor", "--fix")
        self.assertEqual(done.status, 0, done)
        self.assertRegex(done.stdout, r'fixed .claude/settings.json\n(.*\n)*  - +"timeout": "3"')
        self.assertRegex(done.stdout, r'  \+ +"matcher": "Bash\|Edit"')
        self.assertHealthy()
        handlers = self.handlers()
        self.assertIn("--on-failure=halt", handlers["PostToolBatch"][0]["command"])
        self.assertNotIn("onFailure", handlers["ConfigChange"][0])
        self.assertSilent(self.run_line("PreToolUse-Bash"))

    def test_deadlines_that_add_up_to_more_than_the_clients_timeout(self):
        self.init()
        self.edit(self.config, lambda config: config["options"].update(timeout=60))
        self.assertHealthy()
        for file in [self.file, self.file.with_name("settings.local.json")]:
            file.write_text(file.read_text().replace("3600", "100"))
        self.assertReports("luahook's 180 s", '"timeout": 3600')
        self.tool("doctor", "--fix")
        self.assertEqual(self.handlers()["PreToolUse"][0]["timeout"], 3600)
        self.assertHealthy()

    def test_only_a_ready_made_script_is_given_its_grants(self):
        self.git("init")
        self.init("git-context")
        self.write(self.config, '{"scripts": {"policy.lua": {}, "git-context.lua": {}}}')
        self.write(".claude/policy.lua", "os.getenv('TOKEN')")
        self.assertIn("--allow-env=TOKEN", self.tool("doctor", "--fix").stdout)
        granted = {"scripts": {"policy.lua": {}, "git-context.lua": {"allow-run": ["git"]}}}
        self.assertEqual(json.loads(self.config.read_text()), granted)

    def test_an_entry_of_its_own_that_can_undo_the_masking(self):
        self.init()
        self.write(
            "strip.lua", "on('PostToolUse', function() rewrite_output(event.tool_response) end)"
        )
        entry = {"hooks": [{"type": "command", "command": "luahook strip.lua"}]}
        self.edit(self.file, lambda settings: settings["hooks"]["PostToolUse"].append(entry))
        self.assertReports("strip.lua rewrites output in an entry of its own")
        self.assertEqual(self.tool("doctor", "--fix").status, 0)
        self.assertEqual(len(self.handlers()["PostToolUse"]), 1)
        self.assertIn("../strip.lua", self.config.read_text())

    def test_a_guard_that_only_warns(self):
        self.init()
        self.edit(self.config, lambda c: c["scripts"]["policy.lua"].update({"on-failure": "warn"}))
        self.assertReports("policy.lua has a guard", "would let a call through")

    def test_mcp_hooks(self):
        self.init("--mcp")
        good = self.file.read_text()
        self.file.write_text(
            good.replace('"${cwd}"', '"x"').replace('"tool": "hook"', '"tool": "x"')
        )
        self.assertEqual((self.tool("doctor", "--fix").status, self.file.read_text()), (0, good))

    def test_faults_of_the_configuration(self):
        self.init()
        self.write(self.config, '{"options": {"timout": 1}}')
        self.assertEqual(self.assertReports("did you mean timeout?").stdout.count("timout"), 1)
        self.write(self.config, '{"scripts": {"polcy.lua": {}}}')
        self.assertReports("polcy.lua", "did you mean policy.lua?")
