"""tool.read_only() and approve-safe. Every command here is a string for the parser: none is run."""

import json
import shutil
from pathlib import Path

from harness import Case, at_least, bash, fixture

LINES = (Path(__file__).parent / "read_only.txt").read_text().splitlines()
FILES = """README.md src/a.go src/b.go docs/a.md .env .env.example keys/server.key odd/-ox
    .git/HEAD vendor/other/.git/HEAD vendor/bare/HEAD vendor/bare/refs/a ../beside/a"""
LINKS = {"out": "../beside", "innocent": ".env", "inner": "README.md", "links/a": "../../beside/a"}

JUDGE = """
local results = {}
for i, command in ipairs(event.commands) do
  rewrite_input({ command = command })
  local looks, why = require("tool").read_only(event.options)
  results[i] = looks or why
end
print(require("json").encode(results))
"""


def marked(sign):
    return [line[2:].replace("¶", "\n") for line in LINES if line.startswith(sign + " ")]


class Project(Case):
    def setUp(self):
        super().setUp()
        for name in FILES.split():
            self.write(name, "ref: refs/heads/main\n")
        for name, target in LINKS.items():
            (self.project / name).parent.mkdir(exist_ok=True)
            (self.project / name).symlink_to(target)

    def judge(self, texts, **options):
        """For each command True, or why not."""
        event = bash("", commands=texts, options=options)
        answer = self.lua(JUDGE, "--timeout=100", event=event)
        self.assertEqual(answer.status, 0, answer)
        return dict(zip(texts, json.loads(answer.stderr), strict=True))

    def assertJudged(self, looking, others, **options):
        results = self.judge(looking + others, **options)
        wrong = {text: why for text, why in results.items() if (why is True) != (text in looking)}
        self.assertEqual(wrong, {})


class ReadOnly(Project):
    def test_read_only_commands_and_their_look_alikes(self):
        self.assertJudged(at_least(53, marked("+")), at_least(550, marked("-")))

    def test_under_zsh(self):
        self.env["SHELL"] = "/bin/zsh"
        others = [
            "ls *(e:'touch x':)",
            "ls *(+x)",
            "cat =ls",
            "cat **/*.key",
            "ls >! x",
            "cat *(D)",
        ]
        others += [
            "x=$(cat README.md); echo ${(e)x}",
            "D=$PWD; ls $D:h",
            "cd src docs",
        ]
        self.assertJudged(["cd src && git log -1", "wc -l src/**/*.go"], others + marked("-"))

    def test_it_says_why(self):
        self.assertEqual(
            list(self.judge(["rg --pre ./x", "ls > x", "cat /etc/hosts", "make"]).values()),
            [
                "rg has the option --pre",
                "it writes x",
                "/etc/hosts is outside the project",
                "make is not known to be read-only",
            ],
        )

    def test_a_program_of_the_projects_under_a_known_name(self):
        self.write("bin/ls", "", 0o755)
        self.env["PATH"] = f"{self.project}/bin:{self.env['PATH']}"
        self.assertJudged(["cat README.md"], ["ls"])

    def test_one_that_a_relative_part_of_the_path_or_a_link_leads_to(self):
        for name in ["src/ls", "bin/wc", "own"]:
            self.write(name, "", 0o755)
        (self.home / "cat").symlink_to(self.project / "own")
        self.env["PATH"] = f":bin:{self.home}:{self.env['PATH']}"
        self.assertJudged(["ls"], ["cd src && ls", "wc README.md", "cat README.md"])

    def test_settings_of_the_projects_that_name_a_program_or_a_host(self):
        for name in ["src/.npmrc", "src/.cargo/config.toml", "docs/rust-toolchain.toml", "src/a/b"]:
            self.write(name, "")
        self.assertJudged(
            ["cargo -V", "npm outdated", "cd src && rustc -V"],
            ["cd src/a && cargo tree --locked", "cd src && npm outdated", "cd docs && rustc -V"],
        )

    def test_git_diff_with_no_repository_shows_whole_folders(self):
        shutil.rmtree(self.project / ".git")
        self.assertJudged(["git diff src docs"], ["git diff keys docs"])

    def test_a_team_adds_commands_and_folders(self):
        self.write("../docs/.git/HEAD", "")
        self.assertJudged(
            ["make test 2>&1 | tail", "cd src && go test ./...", "./check -q", "uv run pytest"]
            + ["git -C ../docs log", "cat ../docs/a"],
            ["make", "make test clean", "make test > x", "CC=./x make test", "make test; make"]
            + ["go test -exec ./x", "go test ../beside", "go test $(cat README.md)", "check -q"]
            + ["cd vendor/other && make test", "cat ../docs/.env", "cat ../beside/a"],
            commands=["make test", "go test *", "./check -q", "uv run pytest"],
            folders=["../docs"],
        )
        code = "require('tool').read_only({ commands = { 'make && ls' } })"
        self.assertFailedClosed(self.lua(code), "is not a single plain command")

    def test_a_folder_too_large_to_look_through(self):
        for number in range(20001):
            (self.project / f"src/{number}").touch()
        self.assertIn("too many files", self.judge(["grep -r x src"])["grep -r x src"])


class Hook(Project):
    def approves(self, given, name="Bash", options=""):
        event = fixture("PermissionRequest", tool_name=name, tool_input=given)
        answer = self.lua(f"use('approve-safe', {{ {options} }})", event=event)
        self.assertIn(answer.own.get("decision"), [None, {"behavior": "allow"}], answer)
        self.assertEqual(answer.status, 0, answer)
        return "decision" in answer.own

    def test_it_approves_or_says_nothing(self):
        self.assertTrue(self.approves({"command": "git -C src log"}))
        self.assertFalse(self.approves({"command": "PATH=./bin; ls"}))
        self.assertFalse(self.approves({"command": "ls", "dangerouslyDisableSandbox": True}))
        self.assertSilent(self.lua("use('approve-safe')", event=bash("ls")))

    def test_its_options(self):
        self.assertTrue(self.approves({"command": "make"}, options="commands = { 'make' }"))
        self.assertTrue(self.approves({"command": "ls out"}, options="folders = { '../beside' }"))
        self.assertFalse(self.approves({"command": "ls; gh pr list"}, options="except = { 'gh' }"))

    def test_it_says_when_the_team_listed_a_command(self):
        for command, reason in [
            ("make", "on the list of approved calls"),
            ("ls", "it is read-only"),
        ]:
            event = fixture("PermissionRequest", tool_input={"command": command})
            self.lua("use('approve-safe', { commands = { 'make' } })", "--audit=log", event=event)
            self.assertIn(reason, self.tool("log", "--json", "log").stdout.splitlines()[-1])

    def test_other_tools(self):
        for name, given, approved in [
            ("Read", {"file_path": "README.md"}, True),
            ("Grep", {"pattern": "x", "path": "src"}, True),
            ("Glob", {"pattern": "**/*.go"}, True),
            ("Read", {"file_path": "innocent"}, False),
            ("Read", {"file_path": "../beside/a"}, False),
            ("Grep", {"pattern": "x"}, False),
            ("Glob", {"pattern": "/etc/*"}, False),
            ("Edit", {"file_path": "README.md", "old_string": "a", "new_string": "b"}, False),
            ("Artifact", {"file_path": "README.md"}, False),
            ("WebFetch", {"url": "https://host.test"}, False),
            ("ExitPlanMode", {}, False),
            ("Monitor", {"ws": {"url": "wss://host.test"}}, False),
            ("mcp__files__read", {"command": "ls"}, False),
        ]:
            self.assertEqual(self.approves(given, name), approved, (name, given))

    def test_a_failure_leaves_the_dialog(self):
        answer = self.lua("use('approve-safe')", event=fixture("PermissionRequest", tool_input={}))
        self.assertEqual((answer.status, answer.own), (0, {}), answer)
        self.assertIn("tool_input.command", answer.json["systemMessage"])

    def test_a_call_that_a_guard_asked_about_keeps_its_dialog(self):
        self.lua("rewrite_input({ command = 'ls -a' }) ask('Sure?')", event=bash("ls"))
        session = {"session_id": bash("")["session_id"]}
        for command, approved in [("ls -a", False), ("ls -l", True)]:
            event = fixture("PermissionRequest", tool_input={"command": command}, **session)
            self.assertEqual(bool(self.lua("use('approve-safe')", event=event).stdout), approved)
        self.assertTrue(self.approves({"command": "ls -a"}))  # in another session

    def test_the_users_own_ask_rule_keeps_its_dialog(self):
        rules = ["Bash(git log:*)", "Bash(wc * README.md)", "Read(./docs/**)"]
        self.write(".claude/settings.json", json.dumps({"permissions": {"ask": rules}}))
        for command in ["git log", "ls && git 'log' -1", "wc -l README.md", "cat docs/a.md"]:
            self.assertFalse(self.approves({"command": command}), command)
        self.assertFalse(self.approves({"file_path": "docs/a.md"}, "Read"))
        self.assertTrue(self.approves({"command": "git status; cat README.md"}))
        self.write(".claude/settings.json", "{")
        self.assertFalse(self.approves({"command": "git status"}))

    def test_git_may_not_show_a_tracked_secret(self):
        shutil.rmtree(self.project / ".git")
        self.git("init")
        self.git("add", "src")
        showing = ["git diff", "git grep KEY", "git show", "git log -p"]
        for command in showing:
            self.assertTrue(self.approves({"command": command}), command)
        self.git("add", "-f", ".env")
        for command in showing:
            self.assertFalse(self.approves({"command": command}), command)
        for command in ["git status", "git log --oneline", "git diff --stat", "git diff -- src"]:
            self.assertTrue(self.approves({"command": command}), command)

    def test_git_may_not_enter_a_nested_repository_that_names_a_program(self):
        shutil.rmtree(self.project / ".git")
        self.git("init")
        self.git("init", "nested")
        self.git("commit", "--allow-empty", "-m", "x", cwd=self.project / "nested")
        self.git("config", "core.fsmonitor", "./program", cwd=self.project / "nested")
        self.assertTrue(self.approves({"command": "git status"}))
        self.git("add", "nested")
        for command in ["git status", "git diff"]:
            self.assertFalse(self.approves({"command": command}), command)

    def test_it_approves_nothing_when_its_memory_of_asks_is_unusable(self):
        event = fixture("PermissionRequest", tool_input={"command": "ls"})
        self.lua("ask('Sure?')", event=bash("pwd", session_id=event["session_id"]))
        self.assertTrue(self.approves({"command": "ls"}))
        (store,) = [p for p in self.scratch.rglob("*.json") if "luahook.asked" in p.read_text()]
        store.write_text("{")
        for _ in range(2):  # also once the damaged file has been set aside
            self.assertFalse(self.approves({"command": "ls"}))
        shutil.rmtree(store.parent)
        store.parent.write_text("")
        self.assertFalse(self.approves({"command": "ls"}))

    def test_a_guard_outranks_it(self):
        event = fixture("PermissionRequest", tool_input={"command": "ls"})
        self.assertSilent(self.lua("use('approve-safe') ask('Sure?')", event=event))
