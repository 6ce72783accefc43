"""The events that try makes up; and try, test, replay and log in a project, from anywhere in it."""

import json

from harness import Case, wait_until

AGENTS = ["claude", "codex", "gemini", "copilot", "cursor", "vscode"]


class Events(Case):
    def event(self, *flags):
        """As a script sees it."""
        done = self.tool("try", "-e", "print(require('json').encode(event))", "--json", *flags)
        self.assertEqual(done.status, 0, done)
        return json.loads(json.loads(done.stdout)["printed"])

    def test_an_edit(self):
        event = self.event("--edit", "a.ts", "--old", "x", "--new", "y")
        wanted = {"file_path": f"{self.project}/a.ts", "old_string": "x", "new_string": "y"}
        self.assertEqual((event["tool_name"], event["tool_input"]), ("Edit", wanted))
        for agent in AGENTS:
            shown = self.tool("try", "protect-files", "--agent", agent, "--edit", ".env").stdout
            self.assertRegex(shown, "verdict   deny\nreason    protect-files", agent)

    def test_an_event_given_inline_or_on_stdin(self):
        text = '{"hook_event_name": "Stop", "last_assistant_message": "Hi"}'
        self.assertEqual(self.event("--event", text)["last_assistant_message"], "Hi")
        done = self.hook("try", "notify", "--event", "-", event=text.encode())
        self.assertRegex(done.stdout, "^event +Stop\n")
        self.assertIn("not usable JSON", self.tool("try", "notify", "--event", "{a").stderr)

    def test_any_field(self):
        sets = [
            "tool_input.timeout=5",
            "tool_input.command=42",
            "agent_id=a=b",
            "a.b=[false]",
            "c=false",
        ]
        event = self.event("--bash", "ls", *(f"--set={text}" for text in sets))
        self.assertEqual(event["tool_input"], {"command": "42", "timeout": 5})
        self.assertEqual(
            [event[name] for name in ("agent_id", "a", "c")], ["a=b", {"b": [False]}, False]
        )

    def test_what_the_scripts_did_is_listed(self):
        code = """require("fs").write("out.txt", "") require("state").session.set("a", 1)
            require("proc").run({ "false", "a b" }) require("desktop").notify({ body = "Hi" })
            require("final").later(function() error("late") end)"""
        self.env["PATH"] = str(
            self.write(self.scratch / "bin/false", "#!/bin/sh\nexit 1\n", 0o755).parent
        )
        done = self.tool(
            "try", "--allow-write=.", "--allow-run=false", "-e", code, "--event", "Stop"
        )
        rows = r"wrote +out.txt\nran +false 'a b' +.exit code 1.\ndesktop +Claude Code: Hi +.notify-send is not"
        self.assertRegex(done.stdout, rf"apply.\n{rows}.*\nlater +luahook: .*late")
        self.assertEqual(done.status, 1)

    def test_any_tool(self):
        event = self.event("--tool", "mcp__db__query", "--input", '{"sql": "SELECT 1", "ids": []}')
        self.assertEqual(event["tool_name"], "mcp__db__query")
        self.assertEqual(event["tool_input"], {"sql": "SELECT 1", "ids": []})
        event = self.event("--tool", "TodoWrite", "--event", "PostToolUse")
        self.assertEqual((event["hook_event_name"], event["tool_input"]), ("PostToolUse", {}))

    def test_a_prompt_a_folder_and_a_mode(self):
        event = self.event("--prompt", "", "--cwd", "src/../lib", "--permission-mode", "plan")
        self.assertEqual(
            [event[name] for name in ["hook_event_name", "prompt", "cwd", "permission_mode"]],
            ["UserPromptSubmit", "", f"{self.project}/lib", "plan"],
        )
        event = self.event("--read", "a", "--cwd", "~/x")
        self.assertEqual(event["tool_input"], {"file_path": f"{self.home}/x/a"})

    def test_flags_that_make_no_event(self):
        for line, message in {
            "--tool X --input {": "--input: not usable JSON",
            "--tool X --input [1]": "--input: not a JSON object",
            "--bash ls --input {}": "--input requires --tool",
            "--write a --new b": "--new requires --edit",
            "--edit a --read b": "pass one of",
            "--cwd .": "pass one of",
            "--bash ls --permission-mode yolo": "needs default, plan",
            "--bash ls --agent cluade": "needs claude, codex",
            "--event ConfigChange --agent codex": "Codex CLI has no event ConfigChange",
        }.items():
            done = self.tool("try", "-e", "", *line.split())
            self.assertEqual((done.status, done.stdout), (2, ""), line)
            self.assertIn(message, done.stderr)

    def test_it_shows_what_another_agent_is_answered(self):
        code = "print('hi') ask(require('agent').name .. ' ' .. require('path').project())"
        for agent in AGENTS[1:]:
            shown = self.tool("try", "-e", code, "--agent", agent, "--bash", "ls -l").stdout
            for row in ["commands  ls -l", "verdict   ask", f"reason    {agent} {self.project}"]:
                self.assertIn(row + "\n", shown)
            self.assertRegex(shown, r"(?s)^agent     [CGV].*\nanswer    {.*\nprinted   hi\ntime")
            self.assertEqual("`approve " in shown, agent not in ("copilot", "vscode"))
        self.assertEqual(list(self.home.iterdir()), [])

    def test_a_saved_event_names_its_own_agent(self):
        payload = {"sessionId": "s", "timestamp": 1, "cwd": "/", "toolName": "bash"}
        saved = self.write("saved.json", json.dumps(payload | {"toolArgs": {"command": "ls"}}))
        shown = self.tool(
            "try", "-e", "deny(require('agent').raw.toolName)", "--event", saved
        ).stdout
        self.assertRegex(
            shown, "(?s)^agent     Copilot CLI\nevent     PreToolUse Bash\n.*reason    bash"
        )


class Project(Case):
    def setUp(self):
        super().setUp()
        del self.env["CLAUDE_PROJECT_DIR"]
        self.below = self.write("src/deep/a", "").parent
        self.write("rule", "No.")
        self.write(".claude/p.lua", "os.getenv('CI') deny(assert(require('fs').read('rule')))")
        self.configure({"allow-env": ["CI"]})

    def configure(self, section):
        config = {"options": {"audit": "log", "dry-run": True}, "scripts": {"p.lua": section}}
        self.write(".claude/luahook.json", json.dumps(config))

    def test_try_uses_its_file(self):
        for cwd, scripts in [
            (self.project, [".claude/p.lua"]),
            (self.below, []),
            (self.below, ["../../.claude/p.lua", "--config=../../.claude/luahook.json"]),
            (self.home, ["--project", self.project]),
        ]:
            for agent in AGENTS:
                done = self.tool("try", *scripts, "--bash", "ls", "--agent", agent, cwd=cwd)
                self.assertIn("verdict   deny\nreason    No.\n", done.stdout, done)
        self.assertFalse((self.project / "log").exists())
        self.configure({})
        self.assertIn('add "CI" to "allow-env"', self.tool("try", "--bash", "ls").stdout)
        self.configure({"alow-env": []})
        done = self.tool("try", "--bash", "ls")
        self.assertEqual((done.status, "did you mean allow-env?" in done.stderr), (2, True), done)

    def test_with_no_file_the_script_is_the_policy(self):
        (self.project / ".claude/luahook.json").unlink()
        self.assertIn("no script was specified", self.tool("try", "--bash", "ls").stderr)
        self.write(".claude/policy.lua", "ask('Sure?')")
        self.assertIn("Sure?", self.tool("try", "--bash", "ls", cwd=self.below).stdout)

    def test_a_test_has_the_same_result_from_anywhere(self):
        self.write(
            ".claude/p_test.lua",
            """
            local t = require("testing")
            t.case("disk", function() t.denies(t.hook("p.lua")(t.bash("ls")), "No.") end)
            t.case("fake", function()
              t.denies(t.hook("p.lua")(t.bash("ls"), { files = { rule = "Fake." } }), "Fake.")
            end)
            t.case("guard", function() t.asks(t.hook("protect-files")(t.write(".claude/p.lua"))) end)""",
        )
        for cwd, paths in [
            (self.project, []),
            (self.project / ".claude", []),
            (self.below, []),
            (self.below, ["../.."]),
            (self.home, [self.project]),
        ]:
            self.assertEqual(self.tool("test", *paths, cwd=cwd).stdout, "3 passed, 0 failed\n", cwd)

    def test_a_test_runs_as_each_agent(self):
        self.write(
            ".claude/p_test.lua",
            """
            local t = require("testing")
            t.case("name", function()
              local result = t.hook("-e", "ask(require('agent').name)")(t.edit("a", "b", "c"))
              t.asks(result, result.agent)
              print(result.agent)
              t.denies(t.hook("p.lua")(t.bash("ls")), "No.")
              t.contains(t.hook("--agent=cursor", "p.lua")(t.bash("ls")).stdout, '"permission":"deny"')
            end)
            t.case("rare", function() t.silent(t.hook("-e", "")(t.event("ConfigChange"))) end)""",
        )
        done = self.tool("test", "--agent", ",".join(AGENTS), cwd=self.below)
        self.assertEqual((done.status, done.stderr.split()), (0, AGENTS), done)
        self.assertIn(
            "p_test.lua (codex): rare\n  Codex CLI has no event ConfigChange", done.stdout
        )
        self.assertTrue(done.stdout.endswith("\n7 passed, 0 failed, 5 skipped\n"))
        self.assertIn(
            ": rare # SKIP Cursor has", self.tool("test", "--tap", "--agent=cursor").stdout
        )
        self.assertEqual(self.tool("test", "--agent=codex,").status, 2)

    def test_an_agent_that_a_test_names_must_have_the_event(self):
        self.write(
            "a_test.lua",
            "local t = require('testing') t.case('x', function() t.hook('--agent=codex', '-e', '')(t.event('Setup')) end)",
        )
        self.assertRegex(self.tool("test").stdout, "has no event Setup\n0 passed, 1 failed\n$")

    def test_log_and_replay_use_its_file(self):
        self.assertEqual(self.hook("--config=.claude/luahook.json").status, 0)
        self.assertTrue(
            wait_until(lambda: "1 run, 1 deny" in self.tool("log", cwd=self.below).stdout)
        )
        done = self.tool("replay", "--from", "../../log", cwd=self.below)
        self.assertEqual(done.stdout, "1 event replayed, 0 would change\n")

    def test_the_mcp_server_reads_its_file_for_each_call(self):
        server = self.start("mcp", "--config=.claude/luahook.json")

        def call():
            params = {"name": "hook", "arguments": {"hook_event_name": "UserPromptSubmit"}}
            message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
            self.feed(server, json.dumps(message).encode() + b"\n")
            return json.loads(json.loads(server.stdout.readline())["result"]["content"][0]["text"])

        self.assertEqual(list(call()), ["systemMessage"])
        self.configure({"allow-env": ["CI"], "dry-run": False})
        self.assertEqual(call(), {"decision": "block", "reason": "No."})
