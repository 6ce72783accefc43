"""From each agent's payload to the scripts' dialect."""

import json
import re
from pathlib import Path

from harness import FIXTURES, KEY, LUAHOOK, ROOT, at_least, fixture
from rules import AGENTS, EFFECTS, PAYLOADS, SHOP, TITLES, AgentCase, Effect, payload, usual

ALL = at_least(
    215, ((agent, name, value) for agent in AGENTS for name, value in PAYLOADS[agent].items())
)

# The first pattern that a fixture's name fits gives its event. Any other keeps its own name.
EVENTS = {
    "Failure": "PostToolUseFailure",
    "PreToolUse|BeforeTool-|before(Shell|MCP|Read)": "PreToolUse",
    "PostToolUse|AfterTool|after(Shell|File)": "PostToolUse",
    "PermissionRequest": "PermissionRequest",
    "UserPromptSubmit|BeforeAgent|beforeSubmit": "UserPromptSubmit",
    "SubagentStop|Stop-subagent": "SubagentStop",
    "Stop|AfterAgent": "Stop",
    "PreComp": "PreCompact",
    **{name: name for name in "SubagentStart SessionStart SessionEnd Notification".split()},
}
TOOLS = {
    "mcp": "mcp__",
    "terminal|run_task": "Bash",
    "create_directory": "create_directory",
    "multi_replace": "MultiEdit",
    "notebook": "NotebookEdit",
    "file_search|list_dir$": "Glob",
    "inner|-patch$(?<!heredoc-patch)|Use-patch|apply_patch|Delete": "apply_patch",
    "shell|bash": "Bash",
    "view|read": "Read",
    "write|create": "Write",
    "afterFileEdit": "MultiEdit",
    "edit|replace": "Edit",
    "grep|rg$": "Grep",
    "glob|list_directory": "Glob",
    "fetch": "WebFetch",
    "agent|task": "Agent",
    "Failure": "Bash",
}


def by_name(table, name):
    return next((value for pattern, value in table.items() if re.search(pattern, name, re.I)), None)


class Captured(AgentCase):
    def test_each_is_known_by_sight_and_gives_a_sensible_event(self):
        probe = "{event, require('agent').name, require('agent').raw}"
        for agent, name, raw in ALL:
            with self.subTest(agent=agent, name=name):
                name = name.split("/")[-1]
                event, seen_agent, seen_raw = self.seen(raw, probe)
                self.assertEqual((seen_agent, seen_raw), (agent, json.loads(self.encode(raw))))
                self.assertEqual(self.seen(raw, "event", f"--agent={agent}"), event)
                wanted = by_name(EVENTS, name) or name.split("-")[0]
                self.assertEqual(event["hook_event_name"], wanted)
                self.assertTrue(event["session_id"] and event["cwd"].startswith(str(self.project)))
                if "ToolUse" in wanted or wanted == "PermissionRequest":
                    self.assertTrue(event["tool_name"].startswith(by_name(TOOLS, name)), event)
                    self.assertEqual("tool_response" in event, wanted == "PostToolUse")
                    if event["tool_name"] in ("Read", "Write", "Edit"):
                        path = event["tool_input"]["file_path"]
                        self.assertTrue(path.startswith(f"{self.project}/"), path)

    def test_claudes_own_stay_claudes_and_load_no_other_adapter(self):
        for name in at_least(25, FIXTURES):
            self.assertEqual(self.seen(name, "require('agent').name"), "claude", name)
        names = "|".join([*AGENTS, "counterparts", "dialect", "outputs"])
        foreign = re.compile(
            rf"(agents\.(?:{names})|runtime\.substitutes\.(?!all))[\w.]*(?=\0)".encode()
        )
        # Only a name's last letter changes, so that the names stay in order.
        maimed, count = foreign.subn(lambda name: name[0][:-1] + b"~", Path(LUAHOOK).read_bytes())
        self.assertGreater(count, 15)  # a copy that lacks these, and so cannot run substitutes.all
        program = self.write("maimed", maimed, 0o755)
        code = "use('guard-shell') use('protect-files') ask(require('agent').name)"
        self.assertEqual(self.lua(code, program=program).decision, "ask")
        self.assertIn(
            "no module", self.lua(code, program=program, event=usual("codex", "before")).stderr
        )

    def test_no_ready_made_hook_fails_on_any(self):
        names = at_least(7, (path.stem for path in (ROOT / "scripts").glob("*.lua")))
        self.git("init")
        self.write("src/app.py", "price = 1\n")
        for agent, name, raw in ALL:
            with self.subTest(agent=agent, name=name):
                code = " ".join(f"use('{script}')" for script in sorted(names))
                answer = self.lua(code, "--allow-run=git", "--timeout=60", event=raw)
                self.assertNotIn("luahook:", answer.stderr + answer.stdout)
                self.assertEqual(answer.status, 0)
                self.assertNotRegex(answer.stdout, '"(deny|block)"')


class Dialect(AgentCase):
    def call(self, agent, name, tool_input=None, **changes):
        more = {"tool_input": tool_input} if tool_input is not None else {}
        return self.seen(payload(agent, name, **more, **changes))

    def test_a_shell_calls_own_folder_is_cwd(self):
        for agent, name, folder in [
            ("codex", "PreToolUse-shell-workdir", "web"),
            ("gemini", "BeforeTool-run_shell_command-dir", "src"),
            ("cursor", "preToolUse-Shell", "src"),
        ]:
            event = self.call(agent, name)
            self.assertEqual(event["cwd"], f"{self.project}/{folder}")
            self.assertEqual(event["tool_input"], {"command": "ls"})

    def test_fields_have_the_dialects_names(self):
        app = f"{self.project}/src/app.py"
        edit = {"file_path": app, "old_string": "price = 1", "new_string": "price = 2"}
        for name in ["PreToolUse-Edit", "preToolUse-edit"]:
            self.assertEqual(self.call("copilot", name)["tool_input"], edit)
        search = {"pattern": "price", "path": f"{self.project}/src", "glob": "*.py"}
        self.assertEqual(self.call("copilot", "PreToolUse-Grep")["tool_input"], search)
        self.assertEqual(self.call("gemini", "BeforeTool-grep_search")["tool_input"], search)
        self.assertEqual(
            self.call("copilot", "preToolUse-rg")["tool_input"]["paths"],
            [f"{self.project}/src", f"{self.project}/README.md"],
        )
        fetch = self.call("gemini", "BeforeTool-web_fetch", {"prompt": "http://a/ and http://b/"})
        self.assertEqual(fetch["tool_input"]["urls"], ["http://a/", "http://b/"])
        self.assertEqual(self.call("codex", "PostToolUse-shell")["tool_response"]["stdout"], "hi\n")
        read = self.call("gemini", "AfterTool-read_file")["tool_response"]
        self.assertEqual(read["file"]["content"], "price = 1\n")

    def test_a_field_that_the_tool_ignores_is_not_believed(self):
        given = {"pattern": "x", "path": "src", "paths": ["src"], "glob": "*.py"}
        event = self.call("gemini", "BeforeTool-grep_search", given)
        self.assertEqual(event["tool_input"], {"pattern": "x"})
        event = self.call("copilot", "PreToolUse-Read", {"path": "/a", "file_path": "/b"})
        self.assertEqual(event["tool_input"], {"file_path": "/a"})

    def test_matchers(self):
        patch, mcp = (
            payload("codex", "PreToolUse-patch-several"),
            payload("copilot", "PreToolUse-mcp"),
        )
        hyphens = mcp | {"tool_name": "my-shop-count-all"}
        for event, matcher, fits in [
            *((patch, name, True) for name in ["Write", "Edit", "apply_patch", "^Edit$"]),
            (patch, "Bash|Read", False),
            (mcp, "mcp__stock__count", True),
            (hyphens, "mcp__my-shop__count-all", True),
            (hyphens, "mcp__other__.*", False),
            (payload("gemini", "BeforeTool-mcp_stock_count"), "mcp__stock__count", True),
        ]:
            probe = f"(function() local fits = false on('PreToolUse', '{matcher}', function() fits = true end) return fits end)()"
            self.assertEqual(self.seen(event, probe), fits, matcher)

    def test_a_patch_of_one_file_has_a_file_path(self):
        for name, path in {
            "add": f"{self.project}/web/new.txt",
            "move": None,
            "several": None,
        }.items():
            event = self.call("codex", f"PreToolUse-patch-{name}")
            self.assertEqual(event["tool_input"].get("file_path"), path)
        self.agent, event = "codex", payload("codex", "PreToolUse-patch-add")
        self.assertEqual(
            self.at("before", "rewrite_input({command = 'x'})", event=event).input, {"command": "x"}
        )
        moved = self.at("before", "rewrite_input({file_path = '/x'})", event=event)
        self.assertIn("names its files in command", moved.refusal)

    def test_gemini_is_judged_by_what_its_tool_will_open(self):
        for name in ["README.md", "src/app.py", "@scope/a", "a/twice.py", "b/twice.py"]:
            self.write(name, "")
        for tool, given, opened in [
            ("read_file", "@README.md", "README.md"),
            ("read_file", "@/README.md", "README.md"),
            ("read_file", "READ%4DE.md", "README.md"),
            ("read_file", "src%2F..%2FREADME.md", "README.md"),
            ("read_file", "READ\0ME.md", "README.md"),
            ("read_file", "%41 100%", "%41 100%"),
            ("read_file", "%FF", "%FF"),
            ("read_file", "app.py", "app.py"),
            ("write_file", "@new/a", "new/a"),
            ("write_file", "@scope/b", "@scope/b"),
            ("write_file", f"{SHOP}/%2Eclaude/policy.lua", ".claude/policy.lua"),
            ("replace", "app.py", "src/app.py"),
            ("replace", "@app.py", "src/app.py"),
            ("replace", "a/twice.py", "a/twice.py"),
        ]:
            raw = payload("gemini", f"BeforeTool-{tool}")
            event = self.seen(raw | {"tool_input": raw["tool_input"] | {"file_path": given}})
            self.assertEqual(event["tool_input"]["file_path"], f"{self.project}/{opened}", given)
        self.agent, raw["tool_input"] = "gemini", raw["tool_input"] | {"file_path": "twice.py"}
        self.assertIn("Use its full path", self.at("before", "", event=raw).refusal)

    def test_the_guards_hold_on_every_agents_tools(self):
        guards = "use('guard-shell') use('protect-files') use('guard-secrets')"
        secret, token = f"{SHOP}/.env", f"token = '{KEY}'"
        patch = (
            "*** Begin Patch\n*** Add File: a\n+a\n*** Add File: {}\n+{}\n*** End Patch\n".format
        )
        for self.agent, name, given in [
            ("codex", "PreToolUse-shell", {"command": "git reset --hard"}),
            ("codex", "PreToolUse-patch-add", {"command": patch("yarn.lock", "a")}),
            ("codex", "PreToolUse-patch-add", {"command": patch("b.py", token)}),
            ("codex", "PreToolUse-view-image", {"path": ".env"}),
            ("gemini", "BeforeTool-run_shell_command", {"command": "cat ../.env", "dir_path": "a"}),
            ("gemini", "BeforeTool-read_file", {"file_path": "@%2Eenv"}),
            ("gemini", "BeforeTool-write_file", {"file_path": "b.py", "content": token}),
            ("gemini", "BeforeTool-grep_search", {"pattern": ".", "include_pattern": ".env"}),
            ("copilot", "PreToolUse-Read", {"path": secret}),
            ("copilot", "PreToolUse-Write", {"path": "b.py", "file_text": token}),
            ("copilot", "PreToolUse-Edit-patch", patch("yarn.lock", "a")),
            ("copilot", "PreToolUse-Grep", {"pattern": ".", "paths": ["src", ".env"]}),
            ("cursor", "preToolUse-Shell", {"command": "git reset --hard"}),
            ("cursor", "preToolUse-Delete", {"file_path": secret}),
        ]:
            with self.subTest(agent=self.agent, given=given):
                event = payload(self.agent, name, tool_input=given)
                refusal = self.at("before", guards, event=event).refusal
                self.assertRegex(refusal or "", "^(guard-shell|protect-files|guard-secrets)")

    def test_commands_are_read_as_the_agents_own_shell_would(self):
        probe = "require('shell').commands('a=\"b c\"; echo $a')"
        probe = f"(function(all) return #all[#all].argv end)({probe})"
        self.env["SHELL"] = "/bin/zsh"  # which does not split $a
        words = {agent: self.seen(usual(agent, "before"), probe) for agent in AGENTS}
        self.assertEqual(words, {"codex": 2, "gemini": 3, "copilot": 3, "cursor": 2, "vscode": 2})
        self.assertEqual(self.seen("PreToolUse-Bash", probe), 2)
        self.env["CLAUDE_CODE_SHELL"] = "/bin/bash"
        self.assertEqual(self.seen("PreToolUse-Bash", probe), 3)

    def test_a_scripts_own_module_of_that_name_wins(self):
        self.write("lib/agent.lua", "return { name = 'mine' }")
        self.assertEqual(self.seen("Stop", "require('agent').name"), "mine")


class BadInput(AgentCase):
    def test_what_matches_no_adapter_is_refused_and_names_the_agent(self):
        for agent in self.each():
            others = [usual(other, "before") for other in AGENTS if other != agent]
            if agent == "copilot":  # whose entry VS Code runs
                others.remove(usual("vscode", "before"))
            for event in [b"", b"{", b"[]", b"{}", fixture("PreToolUse-Bash"), *others]:
                with self.subTest(agent=agent, event=event):
                    answer = self.lua("", f"--agent={agent}", event=event)
                    self.assertIn(TITLES[agent], EFFECTS[agent]("before", answer).refusal)
                    for each in EFFECTS:
                        self.assertIsNotNone(EFFECTS[each]("before", answer).refusal)
        self.assertIn("Claude Code", self.lua("", event=b"{}").json["stopReason"])

    def test_the_wrong_agent_does_not_loop_on_stop(self):
        answer = self.lua("", "--agent=gemini", event=payload("codex", "Stop-again"))
        self.assertEqual(EFFECTS["codex"]("stop", answer), Effect())

    def test_a_known_tool_without_its_fields_is_refused(self):
        needed = {"command", "file_path", "path", "content", "file_text", "new_string", "pattern"}
        tried = 0
        for self.agent, name, raw in ALL:
            key = "toolArgs" if "toolArgs" in raw else "tool_input"
            if not re.search("pretooluse|beforetool-", name, re.I) or re.search(
                "mcp|create_dir", name
            ):
                continue
            fields = needed & set(raw[key]) if isinstance(raw[key], dict) else ()
            for given in [None, 7, *(raw[key] | {field: 7} for field in fields)]:
                with self.subTest(agent=self.agent, name=name, given=given):
                    refusal = self.at("before", "", event=raw | {key: given}).refusal
                    self.assertIn(f"is not what {TITLES[self.agent]} sends", refusal or "")
                    tried += 1
        self.assertGreater(tried, 150)
