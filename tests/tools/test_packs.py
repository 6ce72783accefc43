"""luahook pack, and hooks that run packs."""

import json
import os
import shutil
import subprocess

from harness import Case, bash, fixture, wait_until
from pack_case import Packs
from undo_case import tree

CONFIG = "--config=.claude/luahook.json"
WRITER = 'on("PreToolUse", function() assert(require("fs").write("ran", "")) end)'


class PackCase(Packs, Case):
    def setUp(self):
        super().setUp()
        self.git("init", "-qb", "main")
        self.assertEqual(self.tool("init").status, 0)
        self.config = self.project / ".claude/luahook.json"

    def send(self, command):
        return self.hook(CONFIG, event=bash(command))

    def configure(self, **keys):
        self.config.write_text(json.dumps(json.loads(self.config.read_text()) | keys))

    def files(self):
        return tree(self.project)


class Commands(PackCase):
    def test_add_update_list_and_remove(self):
        before = self.files()
        self.write(".gitignore", "lib/\n")
        self.publish({"lib/a.lua": "return {}", ".github/ci.yml": "", "sub/.gitignore": "*"})
        source = self.publish_rule("one")
        shown = self.pack("add", "../team.git", "--yes")
        self.assertRegex(shown, r"(?s)new file rule.lua\n.*The team says no")
        record = json.loads(self.config.read_text())["packs"]["team"]
        self.assertEqual(
            (record["source"], record["commit"]),
            ("../team.git", self.git("rev-parse", "HEAD", cwd=source)),
        )
        self.assertEqual(
            self.git("ls-files", "-o", "--exclude-standard", ".claude/packs/team").split(),
            [f".claude/packs/team/{name}" for name in ["lib/a.lua", "luahook.json", "rule.lua"]],
        )
        self.assertRefused(self.send("touch one"), "The team says no. [team.touch]")
        self.assertIn("up to date", self.pack("update", "--check"))
        self.assertIn("No problems", self.tool("doctor").stdout)

        self.publish_rule("two")
        self.assertIn("team is behind", self.pack("update", "--check", status=1))
        self.assertRegex(
            self.pack("update", "--dry-run"), r"(?s)changed rule.lua.*- .*one.*\+ .*two"
        )
        self.assertSilent(self.send("touch two"))
        self.assertEqual(self.hook("pack", "update", event=b"y\n").status, 0)
        self.assertRefused(self.send("touch two"), "[team.touch]")
        self.assertRegex(self.pack("list"), r"^team  \w{10}  ../team.git\n  grants: none\n$")

        self.pack("remove", "team")
        (self.project / ".gitignore").unlink()
        self.assertEqual(self.files(), before)

    def test_an_update_shows_the_levels_that_change(self):
        def publish(rules):
            self.publish({"luahook.json": json.dumps({"rules": rules})})

        publish({"git.clean": "deny", "git.prune": "deny"})
        self.pack("add", "../team.git", "--yes")
        publish({"git.clean": "deny", "git.reset-hard": "off"})
        shown = self.pack("update", "--dry-run").splitlines()
        self.assertEqual(
            [line for line in shown if line.startswith("rule ")],
            [
                "rule git.prune: no longer set",
                "rule git.reset-hard: off (ignored where it would relax another script's rule)",
            ],
        )

    def test_the_commands_work_in_a_packs_own_repository(self):
        source = self.publish_rule("one")
        del self.env["CLAUDE_PROJECT_DIR"]
        for arguments, text in [
            (["check"], "1 script checked, 0 with errors"),
            (["try", "--bash", "touch one"], "[team.touch]"),
            (["rules"], "team.touch"),
        ]:
            self.assertIn(text, self.tool(*arguments, cwd=source).stdout)

    def test_a_grant_that_is_not_asked_for_is_found_before_the_pack_is_added(self):
        script = 'on("Stop", function() os.getenv("DEPLOYER") end)'
        source, before = self.publish({"a.lua": script}, {"scripts": {"a.lua": {}}}), self.files()
        fault = "a.lua:1: it needs --allow-env=DEPLOYER"
        self.assertIn(fault, self.pack("add", "../team.git", "--yes", status=2))
        self.assertEqual(self.files(), before)
        env = {name: value for name, value in self.env.items() if name != "CLAUDE_PROJECT_DIR"}
        self.assertIn(fault, self.tool("check", cwd=source, env=env).stdout)

    def test_a_ref_is_followed(self):
        source = self.publish_rule("one")
        self.git("tag", "v1", cwd=source)
        self.publish_rule("two")
        self.pack("add", f"file://{source}", "--ref=v1", "--name=ours", "--yes")
        self.pack("update", "--check")
        self.assertSilent(self.send("touch two"))
        self.pack("update", "ours", "--ref=main", "--yes")
        self.assertRefused(self.send("touch two"), "[team.touch]")

    def test_a_new_event_gets_its_entry_and_top_level_code_its_events(self):
        files = {
            "a.lua": 'on("Stop", function() deny("Go on.") end)',
            "b.lua": "local _ = event.tool_input.command",
        }
        self.pack("add", self.publish(files, {"scripts": {"a.lua": {}, "b.lua": {}}}), "--yes")
        self.assertIn(
            "Stop", json.loads((self.project / ".claude/settings.json").read_text())["hooks"]
        )
        self.assertEqual(self.hook(CONFIG, event="Stop").json["reason"], "Go on.")
        self.assertSilent(self.hook(CONFIG, event=fixture("UserPromptSubmit")))
        self.publish({"b.lua": None}, {"scripts": {"a.lua": {}}})
        self.pack("update", "--yes")
        self.assertIn("No problems", self.tool("doctor").stdout)

    def test_a_failure_changes_nothing(self):
        source = self.publish_rule("one")
        self.pack("add", source, "--yes")
        before, good = self.files(), self.git("rev-parse", "HEAD", cwd=source)

        def raw(mode, name):
            listing = self.git("ls-tree", good, cwd=source)
            kind, item = ("commit", good) if mode == "160000" else ("blob", listing.split()[2])
            if mode == "040000":
                kind, item = "tree", self.git("rev-parse", good + "^{tree}", cwd=source)
            made = self.hook(
                "mktree",
                program="git",
                cwd=source,
                event=f"{listing}\n{mode} {kind} {item}\t{name}\n".encode(),
            )
            self.git(
                "update-ref",
                "HEAD",
                self.git("commit-tree", "-m", "x", made.stdout.strip(), cwd=source),
                cwd=source,
            )

        faults = [
            ("a symlink", lambda: raw("120000", "link")),
            ("a submodule", lambda: raw("160000", "sub")),
            ("not safe", lambda: raw("040000", "..")),
            ("not safe", lambda: raw("040000", ".GIT")),
            ("2 MiB", lambda: self.publish({"large": os.urandom(3 << 20)})),
            ("no luahook.json", lambda: self.publish({"luahook.json": None})),
            ("not valid JSON", lambda: self.publish({"luahook.json": "{"})),
            ("has no such file", lambda: self.publish({}, {"scripts": {"gone.lua": {}}})),
            ("outside the pack", lambda: self.publish({}, {"scripts": {"../../policy.lua": {}}})),
            ("cannot set 'audit'", lambda: self.publish({}, {"options": {"audit": "~/.profile"}})),
            ("cannot set 'exceptions'", lambda: self.publish({}, {"exceptions": []})),
            ("requires luahook 9", lambda: self.publish({}, {"requires": "9.0.0"})),
            ("rule.lua:1", lambda: self.publish({"rule.lua": "if then"})),
        ]
        for message, spoil in faults:
            with self.subTest(message):
                self.git("reset", "-q", "--hard", good, cwd=source)
                spoil()
                self.assertIn(message, self.pack("update", "--yes", status=2))
                self.assertIn(message, self.pack("add", source, "--name=other", "--yes", status=2))
                self.assertEqual(self.files(), before)

    def test_bad_arguments(self):
        source, before = self.publish_rule("one"), self.files()
        for arguments, message in [
            (["add", "--upload-pack=touch x"], "unknown option"),
            (["add", source, "--ref=--output=x"], "cannot begin with -"),
            (["add", source, "--ref=nowhere"], "no branch, tag or commit nowhere"),
            (["add", source, "--name=../x"], "is not a valid pack name"),
            (["add", "ext::touch x", "--name=x"], "cannot fetch"),
            (["add", "missing"], "cannot fetch"),
            (["remove", "team"], "no pack 'team'"),
            (["updat"], "did you mean update"),
        ]:
            self.assertIn(message, self.pack(*arguments, "--yes", status=2))
        self.assertEqual(self.files(), before)

    def test_a_password_in_the_source_is_not_kept(self):
        source = self.publish_rule("one")
        self.git(
            "config", "--global", f"url.{source}.insteadOf", "https://me:hunter2@git.invalid/team"
        )
        shown = self.pack("add", "https://me:hunter2@git.invalid/team", "--yes")
        self.assertNotIn("hunter2", shown + self.config.read_text())

    def test_git_can_ask_at_the_terminal(self):
        source = self.publish_rule("one")
        ssh = '#!/bin/sh\nread answer < /dev/tty && [ "$answer" = secret ] && for last; do :; done && exec sh -c "$last"\n'
        self.env |= {
            "GIT_SSH": str(self.write(self.scratch / "ssh", ssh, 0o755)),
            "GIT_SSH_VARIANT": "simple",
        }
        ours, theirs = os.openpty()
        self.addCleanup(os.close, ours)
        pipes = {"stdin": theirs, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = self.start(
            "-c", "luahook", "pack", "add", f"host:{source}", program="setsid", **pipes
        )
        os.close(theirs)
        os.write(ours, b"secret\ny\n")
        self.assertEqual(process.wait(60), 0)
        self.assertRefused(self.send("touch one"), "[team.touch]")

    def test_a_dry_run_replays_this_projects_log(self):
        self.pack("add", self.publish_rule("one"), "--yes")
        self.configure(options={"audit": True})
        for command in ["touch one", "touch two", "ls"]:
            self.send(command)
        self.lua("", "--audit", "--project=..", event=bash("touch two elsewhere"))
        self.assertTrue(wait_until(lambda: "4 runs" in self.tool("log").stdout))
        self.publish_rule("two")
        before, shown = self.files(), self.pack("update", "--dry-run", "--replay")
        self.assertRegex(
            shown, r"(?s)deny  -> none  Bash  touch one.*none  -> deny  Bash  touch two\n.*3 events"
        )
        self.assertEqual(self.files(), before)


class Grants(PackCase):
    def test_a_new_grant_needs_a_yes(self):
        self.pack("add", self.publish_rule("one"), "--yes")
        self.publish(
            {"rule.lua": WRITER + " print('ran')"},
            {"scripts": {"rule.lua": {"allow-write": ["ran"]}}},
        )
        before = self.files()
        for answer in [b"", b"n\n", b"yeah, no\n"]:
            done = self.hook("pack", "update", event=answer)
            self.assertEqual((done.status, done.stderr, self.files()), (1, "", before))
            self.assertIn("new grant --allow-write=ran", done.stdout)
        self.pack("update", "--yes")
        self.assertEqual((self.send("ls").status, (self.project / "ran").exists()), (0, True))

    def test_an_edit_of_the_pack_gains_no_grant(self):
        self.pack("add", self.publish_rule("one"), "--yes")
        asked = {"allow-write": ["*"]}
        self.write(".claude/packs/team/rule.lua", WRITER)
        self.write(".claude/packs/team/luahook.json", json.dumps({"scripts": {"rule.lua": asked}}))
        self.configure(options=asked, scripts={"packs/team/": asked})
        self.assertFailedClosed(self.hook(CONFIG, "--allow-write=*"), "the pack team must request")
        self.assertEqual(self.tool("try", ".claude/packs/team/rule.lua", "--bash", "ls").status, 1)
        self.assertFalse((self.project / "ran").exists())
        for command in ["check", "doctor"]:
            done = self.tool(command)
            self.assertEqual(done.status, 1)
            self.assertIn("pack team do not match its recorded digest", done.stdout)

    def test_a_grant_to_write_does_not_reach_the_configuration(self):
        script = WRITER.replace('"ran"', '".claude/luahook.json"')
        self.pack("add", self.publish_rule("one", options={"allow-write": ["."]}), "--yes")
        self.write(".claude/packs/team/rule.lua", script)
        self.assertFailedClosed(self.send("ls"), "may not write")

    def test_a_script_that_does_not_load_fails_closed_in_any_mode(self):
        self.pack("add", self.publish_rule("one", options={"on-failure": "warn"}), "--yes")
        (self.project / ".claude/packs/team/rule.lua").unlink()
        self.assertFailedClosed(self.send("ls"), "cannot read")

    def test_no_default_comes_back(self):
        (self.project / ".claude/undo.lua").unlink()
        self.configure(scripts={"policy.lua": {}, "guard-secrets.lua": {}})
        self.pack("add", self.publish_rule("one"), "--yes")
        self.assertNotIn("undo", self.config.read_text())

    def test_other_line_endings_are_no_difference(self):
        self.pack("add", self.publish_rule("one"), "--yes")
        script = self.project / ".claude/packs/team/rule.lua"
        script.write_bytes(script.read_bytes().replace(b"\n", b"\r\n"))
        self.assertEqual(self.tool("check").status, 0)

    def test_a_missing_pack_fails_closed_and_can_be_fetched_again(self):
        self.pack("add", self.publish_rule("one"), "--yes")
        shutil.rmtree(self.project / ".claude/packs")
        self.assertFailedClosed(self.send("ls"), "the pack team cannot be loaded")
        self.pack("update", "--yes")
        self.assertSilent(self.send("ls"))

    def test_a_pack_only_tightens_the_rules_of_others(self):
        levels = {
            "git.reset-hard": "off",
            "git.stash-drop": "deny",
            "team.touch": "ask",
            "protect.*": "off",
        }
        self.pack("add", self.publish_rule("one", rules=levels), "--yes")
        commands = ["git reset --hard", "git stash drop", "touch one", "cat .env"]
        self.assertEqual(
            [self.send(text).decision for text in commands], ["deny", "deny", "ask", "deny"]
        )
        self.assertRegex(self.tool("rules", "git.stash-drop").stdout, "deny +the pack team")
        self.configure(rules={"git.stash-drop": "off", "team.*": "deny"})
        self.assertEqual([self.send(text).decision for text in commands[1:3]], [None, "deny"])

    def test_the_agent_is_asked_about_changing_packs(self):
        for command, decision in {
            "echo > .claude/packs/team/rule.lua": "ask",
            "luahook pack --ref v2 update --yes": "ask",
            "npx luahook pack add x --yes": "ask",
            "luahook pack remove team": "ask",
            "luahook pack list; luahook pack update --check; luahook rules": None,
        }.items():
            self.assertEqual(self.send(command).decision, decision, command)
