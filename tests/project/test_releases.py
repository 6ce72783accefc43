"""What each release wrote still opens and works. releases/record.py had it write these files."""

import json
import re
import shutil

from harness import BUILD, KEY, PATH, ROOT, Case, at_least, bash, fixture

RELEASES = ROOT / "tests/releases"


class Stores(Case):
    release = "0.1.0"

    def setUp(self):
        super().setUp()
        self.state = shutil.copytree(
            RELEASES / self.release / "state", self.home / ".local/state/luahook"
        )
        self.env["CLAUDE_PROJECT_DIR"] = "/home/dev/project"  # a store is named after this

    def value(self, expression):
        code = f"local state = require('state') print(require('json').encode(({expression})))"
        event = json.dumps(bash("ls", session_id="first-session")).encode()
        answer = self.lua(code, event=event)
        self.assertSilent(answer)
        return json.loads(answer.stderr)

    def test_every_value_is_read(self):
        self.assertEqual(self.value("state.session.get('budget.calls')"), 12)
        self.assertEqual(self.value("state.session.get('seen')"), ["a.c", "né.c"])
        self.assertEqual(
            self.value("state.project.get('last')"),
            {"ok": False, "ratio": 0.5, "note": 'a "b"\n', "none": None},
        )
        self.assertEqual(self.value("state.project.get('empty')"), {"list": [], "table": {}})

    def test_a_write_keeps_the_other_values(self):
        count = "state.session.update('budget.calls', function(n) return n + 1 end)"
        self.assertEqual([self.value(count), self.value(count)], [13, 14])
        self.assertIs(self.value("state.project.set('new', 1)"), True)
        self.assertEqual(self.value("state.session.get('seen')"), ["a.c", "né.c"])
        self.assertEqual(self.value("state.project.get('empty')"), {"list": [], "table": {}})


class AuditLog(Case):
    release = "0.1.0"

    def setUp(self):
        super().setUp()
        text = (RELEASES / self.release / "state/audit.jsonl").read_bytes()
        self.log = self.write(self.home / ".local/state/luahook/audit.jsonl", text)
        self.records = at_least(10, map(json.loads, text.splitlines()))

    def test_log_reads_every_record(self):
        shown = self.tool("log", "--json").stdout.splitlines()
        self.assertEqual(list(map(json.loads, shown)), self.records)
        self.assertEqual(
            self.tool("log").stdout.splitlines()[-1], "10 runs, 5 none, 4 deny, 1 ask; 1 failure"
        )

    def test_replay_reads_every_record(self):
        done = self.tool("replay", "-e", "halt('x')", "--json", "--from", self.log)
        self.assertIn("9 events replayed, 9 would change; 1 left out", done.stderr)
        self.assertEqual(
            [(row["event"], row["was"]) for row in map(json.loads, done.stdout.splitlines())],
            [
                (row["event"], row["verdict"])
                for row in self.records
                if row["event"] != "PostToolUse"
            ],
        )

    def test_the_guards_give_the_logged_verdicts(self):
        done = self.tool("replay", "guard-shell", "protect-files", "--json", "--from", self.log)
        changes = [(row["input"], row["now"]) for row in map(json.loads, done.stdout.splitlines())]
        self.assertEqual(changes, [("ls", "none")])  # a broken script had refused it


class Settings(Case):
    """The project that `init` set up with every ready-made hook."""

    release, folder = "0.1.0", "init"

    def setUp(self):
        super().setUp()
        source = RELEASES / self.release / self.folder
        for file in at_least(9, source.rglob("*.*")):
            name = str(file.relative_to(source)).replace("dot-", ".").removesuffix(".txt")
            self.write(name, file.read_bytes())
        self.write("Makefile", "test:\n\t@echo test_totals failed; false\n")
        self.git("init", "-b", "main")
        programs = self.scratch / "bin"  # doctor wants a grant for each formatter on PATH
        programs.mkdir()
        for name in ["sh", "git", "make", "shfmt"]:
            (programs / name).symlink_to(shutil.which(name, path=PATH))
        self.env["PATH"] = f"{BUILD}:{programs}"
        self.read_lines()

    def read_lines(self):
        hooks = json.loads((self.project / ".claude/settings.json").read_text())["hooks"]
        self.lines = [
            (name, handler)
            for name, groups in hooks.items()
            for group in groups
            for handler in group["hooks"]
        ]

    def run_command(self, handler, event):
        answer = self.hook("-c", handler["command"], program="sh", event=event)
        self.assertIn(answer.status, (0, 2), answer)
        return answer.json

    def call_server(self, handler, event):
        """As the client does it: each field is a string, and a missing one is empty."""
        event, arguments = json.loads(self.encode(event)), {}
        for name, template in handler["input"].items():
            value = event.get(re.fullmatch(r"\$\{(\w+)\}", template)[1], "")
            arguments[name] = value if isinstance(value, str) else json.dumps(value)
        params = {"name": handler["tool"], "arguments": arguments}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        servers = json.loads((self.project / ".mcp.json").read_text())["mcpServers"]
        entry = servers[handler["server"]]
        server = self.start(*entry["args"], program=entry["command"])
        self.feed(server, json.dumps(request).encode() + b"\n")
        return json.loads(json.loads(server.stdout.readline())["result"]["content"][0]["text"])

    def answers(self, event):
        """The answer of each line for this event, as JSON text."""
        ways = {"command": self.run_command, "mcp_tool": self.call_server}
        texts = [
            json.dumps(ways[handler["type"]](handler, event))
            for name, handler in self.lines
            if name == event["hook_event_name"]
        ]
        self.assertNotIn("The agent cannot fix this", "".join(texts))
        return "\n".join(at_least(1, texts))

    def assertAnswers(self, event, *patterns):
        """Together, the event's entries say all of these things; with none given, nothing."""
        text = self.answers(event)
        for pattern in patterns or [r"\A(\{\}\n?)+\Z"]:
            self.assertRegex(text, pattern)
        self.tried += [event["hook_event_name"]]

    def test_every_line_does_its_work(self):
        self.tried = []
        self.assertAnswers(fixture("SessionStart"), "Branch: .*main")
        self.assertAnswers(bash("git status"))
        self.assertAnswers(bash("git reset --hard"), r'"deny".*\[git.reset-hard\]')
        self.assertAnswers(bash("cat .env"), '"deny".*contains secrets')
        leak = {"file_path": "/home/dev/project/a.py", "content": KEY}
        self.assertAnswers(fixture("PreToolUse-Write", tool_input=leak), '"deny".*GitHub')
        skill = bash("git reset --hard", hook_event_name="PreSkillShellCommand")
        self.assertAnswers(skill, r'"deny".*\[git.reset-hard\]')
        self.assertAnswers(fixture("UserPromptSubmit", prompt=KEY), '"block".*GitHub')

        self.write(".editorconfig", "[*.sh]\nshell_variant = bash\n")
        written = fixture("PostToolUse-Write")
        written["tool_input"]["file_path"] = str(self.write("a.sh", "echo    a\n"))
        written["tool_response"]["content"] = KEY
        self.assertAnswers(written, "masked by luahook", "shfmt reformatted a.sh")
        batch = fixture("PostToolBatch")
        batch["tool_calls"][0]["tool_response"] = KEY
        self.assertAnswers(batch, '"block".*could not be masked')

        for name in ["Notification", "StopFailure"]:
            self.assertAnswers(fixture("Stop", hook_event_name=name), "terminalSequence")
        if "PermissionRequest" in dict(self.lines):  # for notify, after an upgrade
            self.assertAnswers(fixture("PermissionRequest"))
        if "PostToolUseFailure" in dict(self.lines):  # for undo
            self.assertAnswers(fixture("PostToolUseFailure"))
        stop = fixture("Stop", cwd=str(self.project))
        self.assertAnswers(stop, '"block".*test_totals failed')
        self.assertEqual(set(self.tried), {name for name, _ in self.lines})

    def test_the_tools_read_them(self):
        self.assertIn("Run luahook init to merge them", self.tool("doctor").stdout)
        self.assertEqual(self.tool("test").stdout, "3 passed, 0 failed\n")

    def test_init_brings_back_all_that_was_removed(self):
        self.assertEqual(self.tool("init", "--remove").status, 0)
        self.assertEqual(json.loads((self.project / ".claude/settings.json").read_text()), {})
        self.assertEqual(self.tool("init").status, 0)
        self.read_lines()
        self.test_every_line_does_its_work()


class Upgraded(Settings):
    """The same, after the upgrade."""

    command = ["init"]

    def setUp(self):
        super().setUp()
        kinds = {handler["type"] for _, handler in self.lines}
        self.upgrade = self.tool(*self.command)
        self.assertEqual(self.upgrade.status, 0, self.upgrade)
        self.read_lines()
        self.assertEqual({handler["type"] for _, handler in self.lines}, kinds)

    def test_the_tools_read_them(self):
        self.assertRegex(self.upgrade.stdout, r"Moved .*policy.lua.* into .claude/luahook.json")
        note = r"(format has nothing to run.*\n)?"
        self.assertRegex(self.tool("doctor").stdout, rf"\A{note}No problems found.\n\Z")
        self.assertRegex(self.tool("init").stdout, rf"\ANothing to change.\n{note}\Z")
        self.assertEqual(self.tool("test").stdout, "3 passed, 0 failed\n")

    def test_each_event_has_one_entry_which_names_no_script(self):
        self.assertEqual(len(self.lines), len(dict(self.lines)))
        texts = "".join(
            (self.project / name).read_text()
            for name in [".claude/settings.json", ".mcp.json"]
            if (self.project / name).exists()
        )
        self.assertEqual(
            set(re.findall(r"--[a-z-]+=[^\s\"]*|\w+\.lua", texts)),
            {"--config=.claude/luahook.json", "--on-failure=halt"},
        )
        self.assertNotRegex(
            (self.project / ".claude/luahook.json").read_text(), '"run"|events|halt'
        )


def variant(base, **fields):
    name = re.sub(r"\W", "_", "_".join([base.__name__, *map(str, fields.values())]))
    globals()[name] = type(name, (base,), fields)


for kind in Stores, AuditLog, Settings, Upgraded:
    variant(kind, release="0.2.0")
for kind in Settings, Upgraded:
    for release in "0.1.0", "0.2.0":
        variant(kind, release=release, folder="init-mcp")
variant(Upgraded, release="0.2.0", command=("doctor", "--fix"))
del kind
