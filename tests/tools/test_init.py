"""init, in a scratch home and project."""

import json
import os
import shutil
import unittest

from harness import LUAHOOK, ROOT, bash, fixture, wait_until
from settings import CONFIG, Settings

ALL = "guard-shell protect-files guard-secrets format notify git-context test-gate".split()
WRITTEN = f"luahook {CONFIG}"


class Init(Settings):
    def test_a_new_project(self):
        self.init()
        handler = {"type": "command", "command": WRITTEN, "timeout": 3600, "onFailure": "block"}
        before = dict.fromkeys(
            ["PreToolUse", "PreSkillShellCommand", "UserPromptSubmit", "PostToolUseFailure"],
            [handler],
        )
        halting = handler | {"command": WRITTEN + " --on-failure=halt"}
        self.assertEqual(
            self.handlers(), before | dict.fromkeys(["PostToolUse", "PostToolBatch"], [halting])
        )
        self.assertRefused(
            self.hook("-c", WRITTEN, program="sh", event=bash("git reset --hard"), cwd=self.home),
            "[git.reset-hard]",
        )
        self.assertEqual(self.tool("test").stdout, "3 passed, 0 failed\n")
        self.assertEqual(self.tool("check", ".claude").status, 0)
        self.assertIn(
            "function shell.commands(text, options) end",
            (self.file.parent / "luahook-types/shell.lua").read_text(),
        )
        self.assertHealthy()

    def test_each_script_gets_its_options_and_each_event_one_entry(self):
        self.write("Makefile", "test:\n")
        self.write(".editorconfig", "[*.sh]\nshell_variant = bash\n")
        self.init(*ALL)
        self.assertEqual([len(found) for found in self.handlers().values()], [1] * 11)
        scripts = json.loads(self.file.with_name("luahook.json").read_text())["scripts"]
        self.assertEqual(
            scripts["format.lua"], {"on-failure": "warn", "timeout": 30, "allow-run": ["shfmt"]}
        )
        self.assertEqual(
            scripts["test-gate.lua"],
            {"on-failure": "deny", "timeout": 300, "allow-run": ["git", "make"]},
        )
        self.assertEqual(scripts["notify.lua"], {"on-failure": "warn"})
        self.assertHealthy()

    def test_a_second_run_and_a_dry_run_change_nothing(self):
        self.write("Makefile", "test:\n")
        self.write(".editorconfig", "[*.sh]\nshell_variant = bash\n")
        before = self.snapshot()
        shown = self.init("--dry-run", *ALL).stdout
        self.assertIn("would create .claude/settings.json\n  line 1\n  + {\n", shown)
        self.assertEqual(self.snapshot(), before)
        for flags in [[], ["--mcp"]]:
            self.init(*flags, *ALL)
            before = self.snapshot()
            for again in [[*flags, *ALL], []]:
                self.assertEqual(self.init(*again).stdout, "Nothing to change.\n")
            self.assertEqual(self.snapshot(), before)

    def test_it_follows_the_policy(self):
        policy = self.write(".claude/policy.lua", "on({'Stop', 'WorktreeCreate'}, function() end)")
        self.init()
        self.assertEqual({"Stop", "WorktreeCreate"} & set(self.handlers()), {"Stop"})
        self.assertRefused(self.run_line(), "[git.reset-hard]")
        for name in ["guard-shell", "protect-files"]:
            self.init("--remove", name)
            (self.file.parent / f"{name}.lua").unlink()
        self.init("protect-files")
        self.assertTrue(policy.read_text().endswith('end)\nuse("protect-files")\n'))
        self.assertRefused(self.run_line(bash("cat .env")), "contains secrets")
        self.assertSilent(self.run_line())

    def test_a_redactor_in_the_policy_gets_its_failure_mode(self):
        self.write(".claude/policy.lua", "use('guard-secrets')")
        self.init()
        self.assertIn("--on-failure=halt", self.handlers()["PostToolUse"][0]["command"])
        self.assertHealthy()

    def test_the_layout_is_kept(self):
        theirs = {
            "z": [1.50, 'é]}\\"'],
            "hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "x"}]}]},
            "a": {},
        }
        layouts = [
            json.dumps(theirs),
            json.dumps(theirs, indent=4) + "\n",
            "\ufeff" + json.dumps(theirs, indent="\t").replace("\n", "\r\n"),
        ]
        for text in layouts:
            self.write(self.file, text, 0o640)
            self.init()
            after = self.file.read_bytes().decode()
            remaining = iter(after)
            self.assertTrue(all(character in remaining for character in text), "only insertions")
            self.assertEqual(
                (len(self.handlers()["PreToolUse"]), self.file.stat().st_mode & 0o777), (2, 0o640)
            )
            value = json.loads(after.lstrip("\ufeff"))
            self.assertIn(
                after,
                [
                    json.dumps(value),
                    json.dumps(value, indent=4) + "\n",
                    "\ufeff" + json.dumps(value, indent="\t").replace("\n", "\r\n"),
                ],
            )

    def test_a_file_that_it_cannot_use_is_left_alone(self):
        for text, cause in {
            '{\n"a": 1,\n}': "line 3",
            '{\n"a": [\n': "line 2",
            '{\n"a": "b,\n"c": 1}': "line 2",
            "{}\n}\n": "line 2",
            "[]": "object",
            '{"hooks": []}': "hooks must be",
        }.items():
            self.write(self.file, text)
            done = self.tool("init")
            self.assertEqual((done.status, self.snapshot()), (2, {self.file: text.encode()}))
            self.assertIn(cause, done.stderr)

    def test_the_other_scopes(self):
        self.init("--user")
        command = self.handlers(self.home / ".claude/settings.json")["PreToolUse"][0]["command"]
        folder = self.home / ".claude"
        self.assertEqual(command, f"luahook --config={folder}/luahook.json")
        self.init("--local", "--mcp")
        self.assertIn("PreToolUse", self.handlers(self.file.with_name("settings.local.json")))
        self.assertFalse(self.file.exists())
        self.assertHealthy()

    def test_with_no_home(self):
        del self.env["HOME"]
        self.init("--mcp")
        self.assertIn("HOME is not set", self.tool("init", "--user").stderr)

    def test_mcp(self):
        self.init("--mcp")
        (handler,), settings = self.handlers()["PreToolUse"], json.loads(self.file.read_text())
        self.assertEqual(
            (handler["type"], handler["onFailure"], handler["input"]["cwd"]),
            ("mcp_tool", "block", "${cwd}"),
        )
        self.assertEqual(self.handlers()["PreSkillShellCommand"][0]["command"], WRITTEN)
        self.assertEqual(settings["permissions"]["deny"], ["mcp__luahook"])
        server = json.loads((self.project / ".mcp.json").read_text())["mcpServers"]["luahook"]
        self.assertEqual(server, {"command": "luahook", "args": ["mcp", CONFIG]})
        self.assertHealthy()


class Truth(Settings):
    """init must not say that all is well when it is not."""

    def assertInitFails(self, *texts, names=()):
        done = self.tool("init", *names)
        self.assertEqual(done.status, 1, done)
        for text in texts:
            self.assertIn(text, done.stdout)
        self.assertReports(*texts)

    def test_it_says_which_guards_fired(self):
        said = "Checked and working for Claude Code: guard-secrets, guard-shell, protect-files."
        self.assertIn(said, self.init().stdout)

    def test_a_use_that_is_no_code(self):
        for text in [
            '-- use("guard-shell")',
            '--[[\nuse("guard-shell")\n]]\n',
            "local _ = 'use(\"guard-shell\")'\r\n",
        ]:
            self.write(".claude/policy.lua", text)
            self.init("guard-shell")
            self.assertRefused(self.run_line(), "[git.reset-hard]")
        self.write(".claude/guard-secrets.lua", '-- use("guard-secrets")\n')
        self.assertIn(
            "guard-secrets", self.init("guard-secrets").stdout.split("Checked and working")[1]
        )

    def test_a_policy_that_never_gets_to_the_guard(self):
        for text, cause in {
            "do return end": 'ends before its use("guard-shell")',
            "if event.tool_name == 'Bash' then return end": "ends before",
            "if false then use('guard-shell') end": "skips it",
        }.items():
            with self.subTest(text):
                self.write(".claude/policy.lua", text)
                self.assertInitFails("guard-shell has no effect", cause, names=["guard-shell"])

    def test_a_guard_that_only_some_calls_get_to(self):
        cases = [
            ("protect-files", "if event.tool_name == 'Bash' then return end", "`cat .env`"),
            ("protect-files", "if event.tool_name == 'Write' then return end", "a write to"),
            ("guard-git", "if event.tool_name == 'Bash' then return end", "`git push"),
            ("guard-edits", "if event.tool_name == 'Edit' then return end", "an edit of"),
        ]
        own = "if (event.tool_input and event.tool_input.command or ''):find('reset') then deny('no') end"
        cases.append(("guard-shell", f"{own} if event.tool_name == 'Bash' then return end", "`rm"))
        for guard, text, about in cases:
            with self.subTest(text):
                self.write(".claude/policy.lua", f"{text} use('{guard}')")
                self.assertInitFails(f"{guard} has no effect: {about}")

    def test_every_guard_is_tried(self):
        guards = [p.stem for p in ROOT.glob("scripts/*.lua") if "guard = true" in p.read_text()]
        self.write(".claude/policy.lua", "".join(f"if false then use('{g}') end " for g in guards))
        self.assertInitFails(*(f"{guard} has no effect" for guard in guards))

    def test_a_guard_for_some_permission_modes_is_mentioned(self):
        for sign, said in ("==", "but not in default"), ("~=", "does not run in the permission"):
            condition = f"event.permission_mode {sign} 'bypassPermissions'"
            self.write(".claude/policy.lua", f"if {condition} then use('guard-shell') end")
            self.assertIn(said, self.init().stdout)

    def test_an_exempt_kind_of_file_leaves_the_guard_on(self):
        self.write(".claude/policy.lua", "use('guard-secrets', { exempt = { '*.md' } })")
        self.assertIn("Checked and working for Claude Code: guard-secrets", self.init().stdout)

    def test_a_guard_with_one_rule_off_still_fires(self):
        self.write(".claude/policy.lua", "use('guard-shell', {rules={['git.reset-hard']='off'}})")
        self.assertIn("guard-shell", self.init().stdout)
        self.assertHealthy()

    def test_nothing_can_follow_a_return(self):
        policy = self.write(".claude/policy.lua", "return nil\n")
        done = self.tool("init", "guard-shell")
        self.assertEqual((done.status, self.snapshot()), (2, {policy: b"return nil\n"}))
        self.assertIn("policy.lua:2", done.stderr)

    def test_faults_that_no_sample_meets(self):
        for text, cause in {
            "denny('x')": "undefined global 'denny'",
            "require('proc').run({'ruff'})": 'add "ruff" to "allow-run" for policy.lua',
            "os.getenv('CI')": "--allow-env=CI",
        }.items():
            self.write(".claude/policy.lua", f"if event.rare then {text} end")
            self.assertInitFails(cause)
        self.edit(self.config, lambda c: c["scripts"]["policy.lua"].update({"allow-env": ["CI"]}))
        self.assertHealthy()

    def test_hooks_that_are_turned_off(self):
        local = self.write(".claude/settings.local.json", '{"disableAllHooks": true}')
        self.assertInitFails("disableAllHooks")
        local.unlink()
        self.write(
            self.scratch / "managed/managed-settings.json", '{"allowManagedHooksOnly": true}'
        )
        self.assertInitFails("allowManagedHooksOnly")

    def test_a_failure_does_not_bar_its_repair(self):
        self.write(".claude/policy.lua", "on({'ConfigChange', 'PreCompact', 'PreToolUse'}, print)")
        self.init()
        closed = {event for event, (found,) in self.handlers().items() if "onFailure" in found}
        self.assertEqual(set(self.handlers()) - closed, {"ConfigChange", "PreCompact"})

    def test_a_luahook_on_path_that_does_not_start(self):
        shim = self.write(self.scratch / "bin/luahook", "#!/bin/sh\nexit 126\n", 0o755)
        self.init()
        self.env["PATH"] = f"{shim.parent}:{self.env['PATH']}"
        self.assertInitFails("does not identify itself")

    def test_an_agent_without_a_scripts_events_is_mentioned(self):
        said = self.init("--agent=claude,gemini", "approve-safe").stdout
        self.assertIn("Gemini CLI has no event that approve-safe handles", said)

    def test_json_as_people_type_it_is_told_its_fault(self):
        for text, cause in {
            '{"options": {"audit": true,\r\n}}': "a comma before the closing bracket on line 2",
            '{"options": {"allow-env": ["CI",]}}': "a comma before the closing bracket on line 1",
            '{\n// why\n"options": {}}': "a comment, which JSON does not allow, on line 2",
        }.items():
            self.write(self.config, text)
            self.assertIn(cause, self.tool("init").stderr)

    def test_a_lost_configuration_comes_back_whole(self):
        self.init("format", "test-gate")
        before = json.loads(self.config.read_text())["scripts"]
        self.config.unlink()
        self.init()
        self.assertEqual(
            json.loads(self.config.read_text())["scripts"], before | {"policy.lua": {}}
        )

    def test_a_linked_folder_has_its_tests(self):
        (self.scratch / "dotfiles").mkdir()
        (self.project / ".claude").symlink_to(self.scratch / "dotfiles")
        self.init()
        self.assertIn("3 passed", self.tool("test").stdout)

    def test_an_older_luahook_on_path(self):
        old = self.write(self.scratch / "bin/luahook", "#!/bin/sh\necho luahook 0.1.0\n", 0o755)
        self.init()
        self.env["PATH"] = f"{old.parent}:{self.env['PATH']}"
        self.assertReports("is version 0.1.0")
        self.init("--remove")
        self.assertIn("is version 0.1.0, so the hook entries use", self.init("--local").stdout)
        self.assertRefused(self.run_line(file=self.file.with_name("settings.local.json")), "reset")


class Rollout(Settings):
    def test_it_needs_no_edit_of_the_settings(self):
        self.init("--agent=claude,codex")
        before = [file.read_bytes() for file in (self.file, self.project / ".codex/hooks.json")]
        self.edit(self.config, lambda c: c["options"].update({"dry-run": True, "audit": True}))
        self.assertIn("would have answered deny", self.run_line().json["systemMessage"])
        self.assertIn("enforces nothing", self.tool("doctor").stdout)
        self.assertEqual(
            [self.tool("doctor", *flags).status for flags in ([], ["--strict"])], [0, 1]
        )

        self.edit(self.config, lambda c: c["options"].update({"dry-run": False}))
        self.assertRefused(self.run_line(), "[git.reset-hard]")
        self.assertEqual(self.tool("doctor", "--strict").status, 0)

        with (self.project / ".claude/policy.lua").open("a") as policy:
            policy.write("if os.getenv('CI') then deny('not in CI') end\n")
        self.assertFailedClosed(self.run_line(bash("ls")), '"CI" to "allow-env"')
        self.edit(self.config, lambda c: c["scripts"]["policy.lua"].update({"allow-env": ["CI"]}))
        self.assertSilent(self.run_line(bash("ls")))
        self.assertEqual([self.tool(name).status for name in ["test", "doctor", "init"]], [0] * 3)

        self.assertIn("4 runs", self.tool("log").stdout)
        after = [file.read_bytes() for file in (self.file, self.project / ".codex/hooks.json")]
        self.assertEqual(after, before)


class Local(Settings):
    def setUp(self):
        super().setUp()
        self.local = self.file.with_name("settings.local.json")
        self.write("src/a", "")
        self.git("init")
        self.git("add", "src")
        self.git("commit", "-m", "First")
        self.tree = self.scratch / "tree"
        self.git("worktree", "add", self.tree)

    def started_in(self, folder):
        return {"cwd": folder, "env": self.env | {"CLAUDE_PROJECT_DIR": str(folder)}}

    def assertGuardsEverywhere(self):
        for root in [self.project, self.tree]:
            for folder in [root, root / "src"]:
                there = self.started_in(folder)
                self.assertSilent(self.run_line(bash("ls", cwd=str(folder)), self.local, **there))
                event = bash(f"touch '{root}/vendor/lib/a'", cwd=str(folder))
                self.assertRefused(self.run_line(event, self.local, **there), "not be edited")
                self.assertHealthy(**there)

    def write_policy(self):
        self.write(".claude/policy.local.lua", "use('protect-files', {read_only={'vendor/lib/'}})")

    def test_it_serves_subfolders_and_worktrees_from_any_of_them(self):
        self.write_policy()
        self.init("--local", **self.started_in(self.tree / "src"))
        self.assertGuardsEverywhere()

    def test_lines_that_name_the_start_folder_are_fixed(self):
        self.write_policy()
        line = 'luahook --allow-env=CI "$CLAUDE_PROJECT_DIR/.claude/policy.local.lua"'
        for command in [["init", "--local"], ["doctor", "--fix"]]:
            self.register(self.local, PreToolUse=line, PreSkillShellCommand=line)
            self.assertReports("a subfolder or a worktree")
            self.assertEqual(self.tool(*command).status, 0)
            self.assertIn('["CI"]', self.local.with_name("luahook.local.json").read_text())
        self.assertGuardsEverywhere()

    def test_a_project_that_was_copied(self):
        self.init("--local")
        copy = shutil.copytree(self.project, self.scratch / "copy")
        original = {
            path: text for path, text in self.snapshot().items() if copy not in path.parents
        }
        self.assertReports("the policy of another project", **self.started_in(copy))
        self.init("--local", **self.started_in(copy))
        self.assertHealthy(**self.started_in(copy))
        self.assertLessEqual(original.items(), self.snapshot().items())

    def test_a_project_that_has_moved(self):
        self.init("--local")
        moved = self.project.rename(self.scratch / "moved")
        self.assertReports("no longer exists", **self.started_in(moved))
        self.init("--local", **self.started_in(moved))
        self.assertHealthy(**self.started_in(moved))
        self.assertEqual(len(self.handlers(moved / ".claude/settings.local.json")["PreToolUse"]), 1)


class Remove(Settings):
    THEIRS = {
        "permissions": {"deny": ["WebFetch"]},
        "hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "luahook -e ''"}]}]},
        "z": 1.50,
    }

    def test_it_gives_back_every_byte(self):
        servers = self.write(".mcp.json", '{"mcpServers": {"theirs": {"command": "x"}}}')
        tabs = "\ufeff" + json.dumps(self.THEIRS, indent="\t").replace("\n", "\r\n")
        for text, flags in [(json.dumps(self.THEIRS), ["--mcp"]), (tabs, []), ("{}\n", ["--mcp"])]:
            self.write(self.file, text)
            self.init(*flags, "guard-shell", "guard-secrets", "notify")
            before = self.snapshot()
            self.init("--remove", "--dry-run")
            self.assertEqual(self.snapshot(), before)
            self.init("--remove")
            theirs = {
                self.file: text.encode(),
                servers: b'{"mcpServers": {"theirs": {"command": "x"}}}',
            }
            del before[self.file.with_name("settings.local.json")]
            self.assertEqual(self.snapshot(), before | theirs)

    def test_a_hook_that_was_added_to_its_group_stays(self):
        self.init()
        theirs = {"type": "command", "command": "x"}
        self.edit(self.file, lambda s: s["hooks"]["PreToolUse"][0]["hooks"].append(theirs))
        self.init("--remove")
        self.assertEqual(self.handlers(), {"PreToolUse": [theirs]})

    def test_init_brings_back_all_that_was_removed(self):
        self.init("guard-shell", "guard-secrets", "format")
        before = self.handlers()
        self.init("--remove")
        self.init()
        self.assertEqual(
            {event: sorted(map(str, found)) for event, found in self.handlers().items()},
            {event: sorted(map(str, found)) for event, found in before.items()},
        )
        self.init("--remove", "format")
        self.init()
        self.assertIs(json.loads(self.config.read_text())["scripts"]["format.lua"]["run"], False)
        self.init("format")
        self.assertNotIn("run", json.loads(self.config.read_text())["scripts"]["format.lua"])

    def test_one_script(self):
        self.init()
        before = self.file.read_bytes()
        self.init("notify")
        self.init("--remove", "notify")
        self.init()
        self.assertEqual(self.file.read_bytes(), before)
        self.assertIn("remove its use()", self.tool("init", "--remove", "guard-shell").stderr)


class OwnScripts(Settings):
    def section(self, name):
        return json.loads(self.config.read_text())["scripts"][name]

    def test_a_file_is_listed_and_gets_its_events(self):
        self.write(".claude/mine.lua", "on('SessionStart', function() add_context('Hello.') end)")
        self.write(
            "tools/other.lua", "require('final').on('Stop', function() tell_user('Bye.') end)"
        )
        self.init(".claude/mine.lua", "tools/other.lua")
        self.assertEqual((self.section("mine.lua"), self.section("../tools/other.lua")), ({}, {}))
        self.assertIn("Hello.", self.run_line("SessionStart", key="SessionStart").stdout)
        self.assertIn("Bye.", self.run_line("Stop", key="Stop").stdout)
        self.assertRefused(self.run_line(), "[git.reset-hard]")
        self.assertHealthy()
        self.init("--remove", "mine.lua")
        self.assertEqual({"SessionStart", "Stop"} & set(self.handlers()), {"Stop"})
        self.assertHealthy()

    def test_a_file_that_is_missing_or_broken_changes_nothing(self):
        broken = self.write("broken.lua", "\nif")
        for name, cause in {"gone.lua": "there is no script", "broken.lua": "broken.lua:2"}.items():
            done = self.tool("init", name)
            self.assertEqual((done.status, list(self.snapshot())), (2, [broken]))
            self.assertIn(cause, done.stderr)

    def test_a_file_named_like_a_ready_made_script_is_the_users_own(self):
        self.write("hooks/lint.lua", "on('Stop', function() require('proc').run({'curl'}) end)")
        self.assertEqual(self.tool("init", "hooks/lint.lua").status, 1)
        self.tool("doctor", "--fix")
        self.assertEqual(self.section("../hooks/lint.lua"), {})

    def test_a_personal_script_that_rewrites_input_needs_its_own_guards(self):
        self.init()
        self.write(
            ".claude/mine.local.lua",
            "on('PreToolUse', 'Bash', function() rewrite_input({ command = 'ls' }) end)",
        )
        done = self.tool("init", "--local", "mine.local.lua")
        self.assertEqual(
            (done.status, "run luahook init --local guard-shell" in done.stdout), (1, True)
        )
        self.init("--local", "guard-shell")

    def test_code_outside_handlers_runs_only_on_its_own_events(self):
        mine = self.write(
            ".claude/mine.lua", "if event.tool_input.command == 'ls' then deny('No.') end\n"
        )
        self.write(
            ".claude/stop.lua", "if event.hook_event_name == 'Stop' then tell_user('Bye.') end"
        )
        self.init(".claude/mine.lua", ".claude/stop.lua")
        self.assertEqual(
            (self.section("mine.lua"), self.section("stop.lua")),
            ({"events": ["PreToolUse"]}, {"events": ["Stop"]}),
        )
        self.assertRefused(self.run_line(bash("ls")), "No.")
        self.assertSilent(self.run_line("UserPromptSubmit", key="UserPromptSubmit"))
        mine.write_text("on('PostToolUse', print)\n" + mine.read_text())
        self.assertReports('PostToolUse, which its "events" in the configuration leave out')
        self.init()
        self.assertEqual(self.section("mine.lua"), {"events": ["PostToolUse", "PreToolUse"]})

    def test_a_policy_that_expects_only_tool_calls_gets_no_prompts(self):
        self.write(".claude/policy.lua", "use('protect-files') local _ = event.tool_input.command")
        self.assertIn("policy.lua fails on UserPromptSubmit", self.init().stdout)
        self.assertSilent(self.run_line("UserPromptSubmit", key="UserPromptSubmit"))
        self.assertHealthy()

    def test_a_list_of_events_that_the_user_wrote_is_kept(self):
        self.init("notify")
        self.edit(self.config, lambda c: c["scripts"]["notify.lua"].update(events=["Notification"]))
        self.assertEqual(self.init().stdout, "Nothing to change.\n")
        self.assertSilent(self.run_line("Stop", key="Stop"))
        self.assertHealthy()

    def test_a_script_that_is_listed_by_hand(self):
        self.init()
        self.write(".claude/mine.lua", "on({'PreToolUse', 'Stop'}, function() deny('Mine.') end)")
        self.assertReports(".claude/mine.lua", "nothing runs this script")
        self.edit(self.config, lambda c: c["scripts"].update({"mine.lua": {}}))
        self.assertRefused(self.run_line(bash("ls")), "Mine.")
        self.assertReports("mine.lua", "it handles Stop, which has no entry")
        self.assertIn("no entry for Stop", self.tool("try", "--event", "Stop").stdout)
        self.assertEqual(self.tool("doctor", "--fix").status, 0)
        self.assertIn("Mine.", self.run_line("Stop", key="Stop").stdout)

        self.edit(self.config, lambda c: c["scripts"]["mine.lua"].update(run=False))
        self.assertSilent(self.run_line(bash("ls")))
        self.assertIn("verdict   none", self.tool("try", "--bash", "ls").stdout)
        self.assertIn("Mine.", self.tool("try", ".claude/mine.lua", "--bash", "ls").stdout)
        self.assertHealthy()

    def test_a_script_that_something_else_runs_is_not_reported(self):
        self.init()
        self.write(".claude/agents/writer.md", "---\nhooks: luahook .claude/writer.lua\n---\n")
        for name in ["writer.lua", "part.lua", "lib/helper.lua", "part_test.lua"]:
            self.write(f".claude/{name}", "")
        with (self.file.parent / "policy.lua").open("a") as policy:
            policy.write("use('./part.lua')\n")
        self.assertHealthy()


class Defaults(Settings):
    def setUp(self):
        super().setUp()
        self.local = self.file.with_name("settings.local.json")
        self.write("src/a", "")
        self.git("init", "-b", "before")
        self.git("add", ".")
        self.git("commit", "-m", "First")
        self.git("switch", "-c", "main")

    def commit(self):
        self.git("add", ".")
        self.git("commit", "-m", "Hooks")

    def from_folder(self, folder, command):
        there = {"cwd": folder, "env": self.env | {"CLAUDE_PROJECT_DIR": str(folder)}}
        return self.run_line(bash(command, cwd=str(folder)), self.local, **there)

    def test_names_add_to_the_defaults(self):
        self.init("notify")
        self.assertEqual(
            set(json.loads(self.config.read_text())["scripts"]),
            {"policy.lua", "guard-secrets.lua", "notify.lua", "undo.lua"},
        )
        self.assertRefused(self.run_line(), "[git.reset-hard]")

    def test_a_password_is_masked_in_a_search(self):
        self.write(".env", "PASSWORD=swordfish-4711\n")
        self.init()
        event = fixture("PostToolUse-Bash", tool_input={"command": "grep -r PASSWORD ."})
        event["tool_response"]["stdout"] = "./.env:PASSWORD=swordfish-4711"
        output = self.run_line(event, key="PostToolUse").own["updatedToolOutput"]["stdout"]
        self.assertRegex(output, r"^\./\.env:PASSWORD=(?!.*swordfish)")

    def test_generated_and_personal_files_stay_out_of_git(self):
        self.init()
        self.init("--local", "notify")
        names = [
            ".luarc.json",
            "guard-secrets.lua",
            "luahook.json",
            "policy.lua",
            "policy_test.lua",
            "settings.json",
            "undo.lua",
        ]
        self.assertEqual(
            self.git("status", "--porcelain", "-uall").splitlines(),
            [f"?? .claude/{name}" for name in names],
        )

    def test_an_ignore_file_of_the_teams_keeps_its_lines(self):
        ignore = self.write(".claude/.gitignore", "notes\r\nsettings.local.json")
        self.init()
        self.assertRegex(
            ignore.read_bytes().decode(),
            r"^notes\r\nsettings.local.json\r\n(/(?!settings|\.git)\S+\r\n){4}$",
        )

    def test_a_subfolder_and_a_worktree_are_guarded(self):
        self.write(".claude/policy.lua", "use('protect-files', { read_only = { '/src/' } })")
        self.init()
        self.assertEqual(self.handlers(self.local), self.handlers())
        self.commit()
        self.git("worktree", "add", tree := self.scratch / "tree")
        for root in [self.project, tree]:
            for folder in [root, root / "src"]:
                self.assertSilent(self.from_folder(folder, "ls"))
                self.assertRefused(
                    self.from_folder(folder, f"touch '{root}/src/a'"), "not be edited"
                )

    def test_in_a_subfolder_it_adds_to_the_project_around(self):
        self.init()
        del self.env["CLAUDE_PROJECT_DIR"]
        self.init("notify", cwd=self.project / "src")
        self.assertEqual(
            ("notify.lua" in self.config.read_text(), (self.project / "src/.claude").exists()),
            (True, False),
        )

    def test_try_finds_the_users_configuration(self):
        self.init("--user")
        self.assertIn("verdict   deny", self.tool("try", "--bash", "git reset --hard").stdout)

    def test_a_fresh_clone_is_told_to_run_init(self):
        self.init()
        self.commit()
        self.git("clone", ".", clone := self.scratch / "clone")
        there = {"cwd": clone, "env": self.env | {"CLAUDE_PROJECT_DIR": str(clone)}}
        done = self.tool("doctor", **there)
        self.assertEqual((done.status, "Run luahook init" in done.stdout), (0, True))
        self.init(**there)
        self.assertHealthy(**there)
        self.assertEqual(self.git("status", "--porcelain", cwd=clone), "")

    def test_a_branch_from_before_luahook_gets_the_default_guards(self):
        self.init()
        self.commit()
        self.git("switch", "before")
        first, second = [self.from_folder(self.project, "git switch main") for _ in range(2)]
        self.assertEqual((first.status, first.decision), (0, None))
        self.assertIn("only the default guards", first.json["systemMessage"])
        self.assertSilent(second)
        self.assertRefused(
            self.from_folder(self.project / "src", "git reset --hard"), "[git.reset-hard]"
        )

    def test_any_other_missing_configuration_is_a_failure(self):
        self.init()
        self.config.unlink()
        self.assertFailedClosed(self.run_line(bash("ls")), "luahook.json")
        self.file.unlink()
        self.assertFailedClosed(self.hook("--config=.claude/other.json"), "other.json")
        self.register(self.home / ".claude/settings.json", PreToolUse=WRITTEN)
        self.assertFailedClosed(self.hook(CONFIG), "luahook.json")


class Trust(Settings):
    def setUp(self):
        super().setUp()
        self.user = self.home / ".claude/settings.json"
        self.write("Makefile", "test:\n\t@touch ran\n")
        self.git("init")

    def stop(self, file=None, folder=None):
        """The answer to a stop, and whether the project's tests ran."""
        folder = folder or self.project
        self.write(folder / f"change-{len(list(folder.iterdir()))}", "")
        there = {"cwd": folder, "env": self.env | {"CLAUDE_PROJECT_DIR": str(folder)}}
        answer = self.run_line(fixture("Stop", cwd=str(folder)), file or self.user, "Stop", **there)
        ran = (folder / "ran").exists()
        if ran:
            (folder / "ran").rename(folder / f"ran-{len(list(folder.iterdir()))}")
        return answer.stdout, ran

    def test_user_level_hooks_wait_for_trust(self):
        self.init("--user", "test-gate")
        said, ran = self.stop()
        self.assertEqual(("run `luahook trust`" in said, ran), (True, False))
        self.assertEqual(self.stop(), ("", False))
        self.assertIn(
            "luahook trust",
            self.tool(
                "try", f"--config={self.user.with_name('luahook.json')}", "--event", "Stop"
            ).stdout,
        )
        self.tool("trust")
        self.assertEqual(
            (self.stop(), self.tool("trust", "--list").stdout), (("", True), f"{self.project}\n")
        )
        self.tool("trust", "--revoke")
        self.assertFalse(self.stop()[1])

    def test_trust_covers_worktrees_and_no_other_repository(self):
        self.init("--user", "test-gate")
        self.git("add", ".")
        self.git("commit", "-m", "First")
        self.tool("trust")
        self.git("worktree", "add", tree := self.scratch / "tree")
        self.git("clone", ".", inner := self.project / "vendor/clone")
        forged = shutil.copytree(tree, self.scratch / "forged")
        self.assertEqual(
            [self.stop(folder=folder)[1] for folder in (tree, inner, forged)], [True, False, False]
        )

    def test_a_formatter_and_a_linter_wait_too(self):
        self.write(".prettierrc", "{}")
        self.write("eslint.config.js", "")
        for name in ["prettier", "eslint"]:
            self.write(f"node_modules/.bin/{name}", f"#!/bin/sh\ntouch {name}-ran; echo []", 0o755)
        self.write("a.js", "")
        self.init("--user", "format", "lint")
        event = fixture("PostToolUse-Write")
        event["tool_input"]["file_path"] = str(self.project / "a.js")
        self.assertEqual(
            self.run_line(event, self.user, "PostToolUse").stdout.count("luahook trust"), 2
        )
        self.assertEqual(list(self.project.glob("*-ran")), [])
        self.tool("trust")
        self.run_line(event, self.user, "PostToolUse")
        self.assertEqual(len(list(self.project.glob("*-ran"))), 2)

    def test_entries_written_by_hand_wait_too(self):
        script = self.write(self.home / "hooks/gate.lua", "use('test-gate')")
        for scripts in [script, "-e 'use(\"test-gate\")'", script.parent]:
            self.register(self.user, Stop=f"luahook --allow-run=git,make {scripts}")
            self.assertFalse(self.stop()[1], scripts)

    def test_a_projects_own_hooks_need_none(self):
        self.init("--user", "test-gate")
        self.init("test-gate")
        self.assertEqual(self.stop(self.file), ("", True))

    def test_a_damaged_list_trusts_nothing_and_is_kept(self):
        self.init("--user", "test-gate")
        damaged = self.write(self.home / ".local/state/luahook/trusted.json", "{")
        self.assertIn("trusted.json is damaged", self.tool("trust").stderr)
        self.assertEqual((self.stop()[1], damaged.read_text()), (False, "{"))


class NothingIsLost(Settings):
    def test_several_at_once(self):
        names = ["guard-shell", "protect-files", "notify", "guard-secrets"]
        processes = [self.start("init", name) for name in names]
        self.assertEqual([self.finish(process).status for process in processes], [0] * 4)
        policy = (self.project / ".claude/policy.lua").read_text()
        self.assertEqual([name for name in names if f'\nuse("{name}")' in policy], names[:2])
        self.assertEqual(len(json.loads(self.config.read_text())["scripts"]), 4)
        self.assertEqual((len(self.handlers()["PreToolUse"]), len(self.handlers()["Stop"])), (1, 1))

    def test_a_change_by_the_client_meanwhile(self):
        """init makes a scratch folder to try the policy, after it has read the settings."""
        self.write(self.file, "{}")
        self.write(".claude/policy.lua", "repeat until require('fs').stat('written')")
        self.write(self.config, '{"options": {"timeout": 100}}')
        temporary = self.scratch / "tmp"
        temporary.mkdir()
        process = self.start("init", env=self.env | {"TMPDIR": str(temporary)})
        self.assertTrue(wait_until(lambda: any(temporary.iterdir()), 30))
        self.write(self.file, '{"model": "theirs"}')
        self.write("written", "")
        self.assertEqual(self.finish(process).status, 0)
        self.assertEqual(list(json.loads(self.file.read_text())), ["model", "hooks"])

    def test_what_is_no_regular_file(self):
        for name in ["settings.json", "luahook.json", "policy.lua"]:
            fifo = self.project / ".claude" / name
            fifo.parent.mkdir(exist_ok=True)
            os.mkfifo(fifo)
            done = self.tool("init")
            self.assertEqual((done.status, self.snapshot()), (2, {}))
            self.assertIn(f"{name}: not a regular file", done.stderr)
            self.assertEqual(self.tool("doctor").status, 1)
            fifo.unlink()

    def test_a_faulty_configuration_is_left_alone(self):
        self.write(self.config, '{"option": {}}')
        done = self.tool("init")
        self.assertEqual((done.status, list(self.snapshot())), (2, [self.config]))
        self.assertIn("did you mean options?", done.stderr)

    def test_a_link_stays_a_link(self):
        real = self.write(self.home / "dotfiles/settings.json", "{}")
        self.file.parent.mkdir()
        self.file.symlink_to(real)
        self.init()
        self.assertEqual((self.file.is_symlink(), "luahook" in real.read_text()), (True, True))

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a file away")
    def test_the_owner_is_kept(self):
        self.write(self.file, "{}", 0o600)
        for path in [self.project, self.file.parent, self.file]:
            os.chown(path, 1234, 5678)
        self.init("--agent=claude,codex")
        owners = {(path.stat().st_uid, path.stat().st_gid) for path in self.project.rglob("*")}
        self.assertEqual((owners, self.file.stat().st_mode & 0o777), ({(1234, 5678)}, 0o600))

    @unittest.skipUnless(os.geteuid() == 0, "only root can be another user")
    def test_a_file_whose_owner_cannot_be_kept_is_left_alone(self):
        program = shutil.copy(LUAHOOK, self.scratch)
        self.write(self.file, "{}", 0o666)
        for folder in [self.scratch, self.project, self.file.parent]:
            folder.chmod(0o777)
        done = self.tool("init", program=program, user=1234)
        self.assertEqual(
            (done.status, self.file.read_text(), self.file.stat().st_uid), (2, "{}", 0)
        )
        self.assertIn("owner could not be preserved", done.stderr)

    @unittest.skipUnless(os.geteuid() == 0, "only root can be another user")
    def test_read_only_settings_are_left_alone(self):
        program = shutil.copy(LUAHOOK, self.scratch)
        self.write(self.file, "{}", 0o444)
        self.scratch.chmod(0o777)
        for path in [self.project, self.file.parent, self.file]:
            os.chown(path, 1234, 1234)
        before = self.snapshot()
        done = self.tool("init", program=program, user=1234)
        self.assertEqual((done.status, self.snapshot()), (2, before))
        self.assertIn(f"cannot write {self.file}: Permission denied", done.stderr)
