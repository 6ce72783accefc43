"""init on entries that each name a script. test_releases.py has whole projects from each release."""

import json

from harness import bash, fixture
from settings import CONFIG, Settings

GUARDS = f"luahook {CONFIG} .claude/policy.lua"
NOTIFY = f"luahook {CONFIG} .claude/notify.lua"
POLICY = {"PreToolUse": GUARDS, "PreSkillShellCommand": GUARDS}


class Upgrade(Settings):
    def setUp(self):
        super().setUp()
        self.write(".claude/policy.lua", 'use("guard-shell")\n')
        self.listed({"policy.lua": {}})

    def register(self, file=None, **commands):
        if NOTIFY in commands.values():
            self.write(".claude/notify.lua", 'use("notify")\n')
        return super().register(file, **commands)

    def listed(self, scripts, **options):
        self.write(
            self.config, json.dumps({"requires": "0.2.0", "options": options, "scripts": scripts})
        )

    def scripts(self):
        return json.loads(self.config.read_text())["scripts"]

    def commands(self, event, file=None):
        return [handler["command"] for handler in self.handlers(file)[event]]

    def assertSettled(self):
        self.assertEqual(self.init().stdout, "Nothing to change.\n")
        self.assertEqual(self.tool("doctor").status, 0)

    def test_options_and_grants_move_with_their_script(self):
        code = "on({'PreToolUse', 'Stop'}, function() os.getenv('A') end) on('Stop', function() os.getenv('C') end)"
        self.write("hooks/mine.lua", code)
        common = 'luahook --audit --allow-env A --allow-read="$HOME/notes" "$CLAUDE_PROJECT_DIR/hooks/mine.lua"'
        self.listed({"policy.lua": {}}, **{"dry-run": True})
        self.register(
            **POLICY
            | {"PreToolUse": f"{GUARDS}\n{common}", "Stop": f"{common} --allow-env=C --timeout=20"}
        )
        self.assertIn("Moved policy.lua, mine.lua from 4 separate hooks", self.init().stdout)
        moved = {
            "allow-env": ["A", "C"],
            "allow-read": ["~/notes"],
            "audit": True,
            "dry-run": False,
            "timeout": 20,
        }
        self.assertEqual(self.scripts()["../hooks/mine.lua"], moved)
        self.assertEqual(self.commands("PreToolUse"), [f"luahook {CONFIG}"])
        self.assertSilent(self.run_line("Stop", key="Stop"))
        self.assertEqual(json.loads(self.config.read_text())["requires"], "0.3.0")

    def test_guard_secrets_is_added_and_no_guard_that_was_taken_out(self):
        self.register(**POLICY)
        self.assertIn("Added the default scripts: guard-secrets, undo.", self.init().stdout)
        self.assertEqual(
            self.scripts(), {"policy.lua": {}, "guard-secrets.lua": {}, "undo.lua": {"timeout": 60}}
        )
        self.assertSilent(self.run_line(bash("cat .env")))
        self.assertSettled()

    def test_a_script_with_no_entry_stays_off(self):
        for name in ["guard-secrets", "notify"]:
            self.write(f".claude/{name}.lua", f'use("{name}")\n')
        self.listed({"policy.lua": {}, "notify.lua": {"on-failure": "warn"}})
        self.register(**POLICY)
        self.assertIn('notify.lua had no entry, so it is marked "run": false', self.init().stdout)
        self.assertEqual(
            [section.get("run") for section in self.scripts().values()], [None, False, False, None]
        )
        self.assertEqual(set(self.handlers()), {*POLICY, "PostToolUse", "PostToolUseFailure"})
        self.assertSettled()

    def test_an_event_with_no_entry_stays_off(self):
        self.write(".claude/stop.lua", "on('Stop', function() end)")
        self.register(
            **POLICY, Notification=NOTIFY, StopFailure=NOTIFY, Stop="luahook .claude/stop.lua"
        )
        self.assertIn("notify.lua had no entry for Stop", self.init().stdout)
        self.assertSilent(self.run_line("Stop", key="Stop"))
        self.assertSettled()
        self.init("notify")
        self.assertIn("terminalSequence", self.run_line("Stop", key="Stop").json)

    def test_code_outside_handlers_keeps_its_events(self):
        self.write(".claude/policy.lua", "if event.tool_input.command == 'ls' then deny('No.') end")
        self.register(PreToolUse=GUARDS)
        self.init()
        self.assertRefused(self.run_line(bash("ls")), "No.")
        self.assertSilent(self.run_line("UserPromptSubmit", key="UserPromptSubmit"))
        self.assertSilent(
            self.run_line(
                fixture("PostToolUse-Bash", tool_input={"command": "ls"}), key="PostToolUse"
            )
        )
        self.assertSettled()

    def test_an_entry_that_the_user_has_shaped_stays(self):
        self.write("mine.lua", "on('PreToolUse', function() deny('Mine.') end)")
        self.write("other.json", "{}")
        for group, fields in [
            ({"matcher": "WebFetch"}, {}),
            ({}, {"if": "Bash(git *)"}),
            ({}, {"statusMessage": "Checking"}),
            ({}, {"command": "cd . && luahook mine.lua"}),
            ({}, {"command": "A=1 luahook mine.lua"}),
            ({}, {"command": "luahook mine.lua -e ''"}),
            ({}, {"command": "luahook --config=other.json mine.lua"}),
        ]:
            with self.subTest(group | fields):
                self.listed({"policy.lua": {}, "../mine.lua": {}})
                handler = {"type": "command", "command": "luahook mine.lua", "onFailure": "block"}
                theirs = group | {"hooks": [handler | fields]}
                self.register(**POLICY)
                self.edit(
                    self.file,
                    lambda settings, new=theirs: settings["hooks"]["PreToolUse"].append(new),
                )
                self.assertIn("mine.lua keeps its own entries", self.init().stdout)
                self.assertEqual(
                    json.loads(self.file.read_text())["hooks"]["PreToolUse"][0], theirs
                )
                self.assertSilent(self.hook(CONFIG, event=bash("ls")))

    def test_a_script_for_some_agents_only_stays(self):
        codex, own = (
            self.project / ".codex/hooks.json",
            GUARDS.replace(" --", " --agent=codex --", 1),
        )
        codes = "luahook --agent=codex --on-failure=warn -e '-- reads approval codes'"
        self.register(**POLICY, Notification=NOTIFY, StopFailure=NOTIFY, Stop=NOTIFY)
        self.register(codex, PreToolUse=own, UserPromptSubmit=codes)
        self.assertIn("trust the hooks", self.init().stdout)
        self.assertEqual(
            (self.commands("Stop"), self.scripts()["notify.lua"]), ([NOTIFY], {"run": False})
        )
        self.assertEqual(
            {event: len(found) for event, found in self.handlers(codex).items()},
            dict.fromkeys(["PreToolUse", "PostToolUse", "UserPromptSubmit"], 1),
        )
        self.assertNotIn(" -e ", codex.read_text())

    def test_entries_that_disagree_on_failure_stay(self):
        self.register(PreToolUse=GUARDS, PreSkillShellCommand=GUARDS + " --on-failure=halt")
        self.init()
        self.assertEqual(
            self.commands("PreSkillShellCommand"),
            [GUARDS + " --on-failure=halt", f"luahook {CONFIG}"],
        )

    def test_a_folder_of_scripts(self):
        self.write("hooks/SessionStart/a.lua", "add_context('Hello.')")
        self.register(**POLICY, SessionStart="luahook --max-memory=9 hooks/")
        self.init()
        self.assertEqual(self.scripts()["../hooks/"]["max-memory"], 9)
        self.assertIn("Hello.", self.run_line("SessionStart", key="SessionStart").stdout)
        self.assertSilent(self.run_line(bash("ls")))
        self.assertSettled()

    def test_removing_one_script_keeps_the_others(self):
        self.register(**POLICY, Notification=NOTIFY, StopFailure=NOTIFY, Stop=NOTIFY)
        self.init("--remove", "notify")
        self.assertEqual(set(self.handlers()), set(POLICY))
        self.assertRefused(self.run_line(), "[git.reset-hard]")

    def test_an_entry_that_stays_does_not_turn_the_others_off_after_a_removal(self):
        self.register(**POLICY, Stop="luahook .claude/mine.lua -e ''")
        self.write(".claude/mine.lua", "on('Stop', print)")
        for flags in [], ["--remove"], []:
            self.init(*flags)
        self.assertRefused(self.hook(CONFIG, event=bash("git reset --hard")), "[git.reset-hard]")
        self.assertIn("PostToolUse", self.handlers())

    def test_a_wrapper_with_a_byte_order_mark_and_inits_own_matcher(self):
        self.write(".claude/format.lua", '\ufeff-- Formats.\r\nuse("format")\r\n')
        self.register(**POLICY, PostToolUse=f"luahook {CONFIG} .claude/format.lua")
        self.edit(
            self.file, lambda s: s["hooks"]["PostToolUse"][0].update(matcher="Write|Edit|MultiEdit")
        )
        self.init()
        self.assertEqual(self.commands("PostToolUse"), [f"luahook {CONFIG} --on-failure=halt"])

    def test_it_fails_if_an_entry_that_stays_can_undo_the_masking(self):
        self.write(
            "strip.lua", "on('PostToolUse', function() rewrite_output(event.tool_response) end)"
        )
        self.register(**POLICY, PostToolUse="luahook strip.lua")
        self.edit(self.file, lambda s: s["hooks"]["PostToolUse"][0].update(matcher="Bash"))
        done = self.tool("init")
        self.assertEqual((done.status, "delete that entry" in done.stdout), (1, True))
        self.assertIn(
            "other entries also run strip.lua",
            self.tool("try", "--event", "PostToolUse", "--bash", "ls").stdout,
        )

    def test_or_if_guard_secrets_stays_apart_from_test_gate(self):
        self.write(".claude/guard-secrets.lua", 'use("guard-secrets")')
        secrets = f"luahook {CONFIG} --on-failure=halt .claude/guard-secrets.lua"
        self.register(**POLICY, PostToolUse=secrets)
        self.edit(self.file, lambda s: s["hooks"]["PostToolUse"][0].update(matcher="Bash"))
        done = self.tool("init", "test-gate")
        self.assertEqual((done.status, "test-gate.lua can show secrets" in done.stdout), (1, True))
