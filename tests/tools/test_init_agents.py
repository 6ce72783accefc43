"""init --agent, and doctor on the other agents' settings."""

import json

from harness import ROOT, Case
from settings import CONFIG, Settings

# Each agent's file, and its key for the event before a tool.
AGENTS = {
    "codex": (".codex/hooks.json", "PreToolUse"),
    "gemini": (".gemini/settings.json", "BeforeTool"),
    "copilot": (".github/hooks/luahook.json", "PreToolUse"),
    "cursor": (".cursor/hooks.json", "preToolUse"),
}
HASH = "75e86661103ff73b478d4c3f9d54c002146a0c827a3c8e9e270b11aaec9085e9"
EVERY = "--agent=claude," + ",".join(AGENTS)


def payload(agent, folder):
    """A call of the agent's shell."""
    common = {"session_id": "s", "cwd": str(folder), "tool_input": {"command": "ls"}}
    own = {
        "codex": {"turn_id": "t", "tool_name": "Bash"},
        "gemini": {"timestamp": "t", "transcript_path": "/t", "tool_name": "run_shell_command"},
        "copilot": {"timestamp": "t", "tool_name": "Bash"},
        "cursor": {"cursor_version": "1", "conversation_id": "s", "tool_name": "Shell"},
    }
    return common | own[agent] | {"hook_event_name": AGENTS[agent][1]}


class Agents(Settings):
    def setUp(self):
        super().setUp()
        del self.env["CLAUDE_PROJECT_DIR"]
        self.git("init")
        self.files = {name: self.project / row[0] for name, row in AGENTS.items()}

    def answer(self, agent, folder, file=None, **options):
        file, key = file or self.files[agent], AGENTS[agent][1]
        return self.run_line(payload(agent, folder), file, key, cwd=folder, **options)

    def assertSound(self, **options):
        done = self.tool("doctor", **options)
        self.assertEqual(done.status, 0, done)
        return done.stdout


class Init(Agents):
    PROJECT = "deny('in ' .. require('path').project() .. '.')"

    def test_each_runs_the_same_policy(self):
        self.write(".claude/policy.lua", self.PROJECT)
        said = self.init(EVERY).stdout
        for agent in AGENTS:
            self.assertIn(f"in {self.project}.", self.answer(agent, self.project).stdout, agent)
        for text in ["Hooks need review", "--skip-trust", "--trust-folder", "trusted workspace"]:
            self.assertIn(text, said)
        self.assertEqual(self.init().stdout, "Nothing to change.\n")
        self.assertIn("you have no Codex settings yet", self.assertSound())

    def test_codex_finds_the_project_from_a_subfolder(self):
        for project in [self.project, self.project / "packages/my app"]:
            self.write(project / ".claude/policy.lua", self.PROJECT)
            self.init("--agent=codex", cwd=project)
            folder = self.write(project / "src/.claude/policy.lua", "").parent.parent
            answer = self.answer("codex", folder, project / ".codex/hooks.json")
            self.assertIn(f"in {project}.", answer.stdout)
        self.assertFalse(self.file.exists())

    def test_copilot_reads_the_root_of_the_repository(self):
        project = self.write("app/.claude/policy.lua", self.PROJECT).parent.parent
        self.init("--agent=copilot", cwd=project)
        self.assertIn(f"in {project}.", self.answer("copilot", self.project).stdout)

    def test_a_policy_runs_once_though_two_files_are_read(self):
        self.write(".claude/policy.lua", self.PROJECT)
        self.init(EVERY)
        for agent in ["copilot", "cursor"]:
            self.assertNotIn("deny", self.run_line(payload(agent, self.project)).stdout)
            self.init("--remove", f"--agent={agent}")
            self.assertIn("deny", self.run_line(payload(agent, self.project)).stdout)

    def test_our_deadline_comes_first_and_no_failure_loops(self):
        self.write(".claude/policy.lua", "on({'PreToolUse', 'Stop', 'SessionEnd'}, print)")
        self.write(self.config, '{"options": {"timeout": 20}}')
        self.init(EVERY)
        codex, gemini, copilot, cursor = map(self.handlers, self.files.values())
        before = [
            codex["PreToolUse"],
            gemini["BeforeTool"],
            copilot["PreToolUse"],
            cursor["preToolUse"],
        ]
        self.assertEqual(
            [h.get("timeout") or h["timeoutSec"] for (h,) in before], [3600, 3600000, 3600, 3600]
        )
        self.assertEqual((before[0][0]["onFailure"], before[3][0]["failClosed"]), ("block", True))
        (end,) = codex["SessionEnd"]  # Codex waits 3 s at most
        self.assertEqual(end["timeout"], 3)
        self.assertNotIn("onFailure", codex["Stop"][0])

        self.env["PATH"] = "/usr/bin:/bin"  # with no luahook
        statuses = [
            self.run_line(b"", self.files[agent], key).status
            for agent, key in [
                ("gemini", "BeforeTool"),
                ("gemini", "AfterAgent"),
                ("codex", "Stop"),
            ]
        ]
        self.assertEqual(statuses, [2, 1, 1])

    def test_the_prompt_gets_a_line_that_spares_the_policy(self):
        self.write(
            ".claude/policy.lua", "if event.tool_input.command == 'ls' then ask('Sure?') end"
        )
        self.init("--agent=codex")
        code = self.answer("codex", self.project).stdout.split("approve ")[1][:20].split()[0]
        prompt = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "turn_id": "u"}
        prompt |= {"cwd": str(self.project), "prompt": "approve " + code.strip("\\\"`.',")}
        self.assertNotIn(
            "block", self.run_line(prompt, self.files["codex"], "UserPromptSubmit").stdout
        )
        self.assertSilent(self.answer("codex", self.project))

    def test_another_agent_gets_all_the_scripts(self):
        self.init("guard-shell", "guard-secrets", "notify")
        self.init("--agent=gemini")
        events = set(self.handlers(self.files["gemini"]))
        self.assertLessEqual({"BeforeTool", "AfterTool", "AfterAgent"}, events)
        self.init("git-context")
        self.assertEqual(set(self.handlers(self.files["gemini"])) - events, {"SessionStart"})
        done = self.tool("init", "--remove", "--agent=gemini", "guard-secrets")
        self.assertIn("all agents run the same scripts", done.stderr)

    def test_init_brings_back_each_agent_that_was_removed(self):
        self.init("--agent=codex,copilot")
        before = self.snapshot()
        self.init("--remove")
        self.init()
        self.assertEqual(self.snapshot(), before)

    def test_their_settings_keep_every_byte(self):
        theirs = {
            "codex": '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "x"}]}]}}',
            "gemini": '// ours\r\n{\r\n\t"url": "http://x/*", /* "hooks": 1, */\r\n\t"ui": {} // end\r\n}',
            "cursor": '{\n  "version": 1,\n  "hooks": {\n    "stop": [{"command": "x"}]\n  }\n}\n',
        }
        for agent, text in theirs.items():
            self.write(self.files[agent], text)
        self.init(EVERY)
        self.assertEqual(self.handlers(self.files["codex"])["PreToolUse"][0]["command"], "x")
        self.assertSound()
        self.init("--remove")
        self.assertEqual({name: self.files[name].read_bytes().decode() for name in theirs}, theirs)
        self.assertFalse(self.files["copilot"].exists())

    def test_comments_in_what_is_changed(self):
        for text in ["// only this", '{"hooks": { // none yet\n}}', '{"a": 1 /* , */ }']:
            self.write(self.files["gemini"], text)
            for flags in [[], ["--remove"]]:
                self.init("--agent=gemini", *flags)
                self.assertRegex(self.files["gemini"].read_text(), "// only|// none|/\\* , \\*/")
            self.assertNotIn("luahook", self.files["gemini"].read_text())

    def test_the_users_own_settings(self):
        self.write(self.home / ".claude/policy.lua", self.PROJECT)
        self.init("--user", "--agent=codex,gemini")
        for agent in ["codex", "gemini"]:
            answer = self.answer(agent, self.project, self.home / AGENTS[agent][0])
            self.assertIn(f"in {self.project}.", answer.stdout)
        self.assertSound()

    def test_what_cannot_be_done(self):
        for flags, cause in {
            "--agent=codx": "claude, codex, gemini, copilot, cursor or vscode, not 'codx'",
            "--agent=codex --local": "Codex CLI has no local settings",
            "--agent=codex --mcp": "--mcp is for Claude Code",
        }.items():
            done = self.tool("init", *flags.split())
            self.assertEqual((done.status, (self.project / ".claude").exists()), (2, False))
            self.assertIn(cause, done.stderr)

    def test_mcp_warns_of_copilot(self):
        self.write(".github/hooks/theirs.json", '{"version": 1, "hooks": {}}')
        self.init()
        self.assertHealthy()
        self.assertIn("makes Copilot CLI drop every hook", self.init("--mcp").stdout)
        self.assertReports("Copilot CLI has settings here", "--agent=copilot")


class Doctor(Agents):
    def test_each_planted_fault(self):
        self.write(".claude/policy.lua", "on({'PreToolUse', 'Stop'}, print)")
        pasted = '\\"$GEMINI_PROJECT_DIR/.claude/policy.lua\\"'
        self.init("--agent=" + ",".join(AGENTS))
        sound = {agent: file.read_text() for agent, file in self.files.items()}
        bare = f"luahook --agent=gemini {CONFIG}"
        closed = self.handlers(self.files["gemini"])["BeforeTool"][0]["command"]
        for file in self.files.values():
            file.unlink()
        for agent, old, new, text, fixable in [
            ("codex", '"block"', '"continue"', "would fail open", True),
            ("codex", 'exit 1",', 'exit 1", "onFailure": "block",', "in an endless loop", True),
            ("codex", '"hooks": {', '"version": 1, "hooks": {', "runs none of the hooks", False),
            ("codex", "--agent=codex", "--agent=gemini", "for another agent", False),
            ("codex", "--agent=codex ", "", "has no --agent", False),
            ("codex", '"UserPromptSubmit"', '"PostCompact"', "you could not approve", False),
            ("gemini", "3600000", "10", "timeout of 0.01 s", True),
            ("gemini", closed, bare, "would fail open", True),
            ("gemini", " || exit 1", "", "in an endless loop", True),
            ("gemini", '"BeforeTool"', '"PreToolUse"', "write BeforeTool", False),
            (
                "gemini",
                "luahook.json",
                f"luahook.json {pasted}",
                "already quotes $GEMINI_PROJECT_DIR",
                False,
            ),
            ("copilot", ": 3600", ": 5", '"timeoutSec": 3600', True),
            ("copilot", "luahook.json", "gone.json", "No such file", False),
            ("cursor", "true", "false", '"failClosed": true', True),
        ]:
            with self.subTest(agent=agent, text=text):
                self.files[agent].write_text(sound[agent].replace(old, new))
                self.assertReports(AGENTS[agent][0], text)
                if fixable:
                    self.assertEqual(self.tool("doctor", "--fix").status, 0)
                self.files[agent].unlink()

    def test_an_agent_with_settings_and_no_lines(self):
        self.init()
        self.write(self.home / ".gemini/settings.json", "not ours to judge")
        self.assertHealthy()
        self.write(self.files["gemini"], '{"model": {}}')
        self.assertReports("Gemini CLI has settings here", "luahook init --agent=gemini")

    def test_only_gemini_is_unguarded_in_a_subfolder(self):
        self.init("--agent=codex,gemini,copilot")
        done = self.assertReports("Gemini CLI does not read", cwd=self.write("src/a", "").parent)
        self.assertIn("1 problem found", done.stdout)

    def test_the_trust_of_gemini_and_copilot(self):
        self.init("--agent=gemini,copilot")
        above, here = str(self.scratch), str(self.project)
        for name, trusting, wary in [
            (
                ".gemini/trustedFolders.json",
                {above + "/other": "TRUST_PARENT"},
                {above: "TRUST_FOLDER", here: "DO_NOT_TRUST"},
            ),
            (".copilot/config.json", {"trustedFolders": [above]}, {"trustedFolders": [here + "x"]}),
        ]:
            self.write(self.home / name, json.dumps(wary))
            self.assertReports("does not trust this folder")
            self.write(self.home / name, json.dumps(trusting))
        self.assertHealthy()
        self.write(self.home / ".gemini/trustedFolders.json", "{}")
        self.write(
            self.home / ".gemini/settings.json", '{"security": {"folderTrust": {"enabled": false}}}'
        )
        self.assertHealthy()

    def test_the_trust_of_codex(self):
        """tests/client/test_setup.py has Codex itself give the hashes."""
        self.write(".claude/policy.lua", "")
        command = f"luahook --agent=codex {CONFIG} .claude/policy.lua"
        handler = {"type": "command", "command": command, "timeout": 10, "onFailure": "block"}
        hooks = dict.fromkeys(["PreToolUse", "UserPromptSubmit"], [{"hooks": [handler]}])
        self.write(self.files["codex"], json.dumps({"hooks": hooks}))
        self.write(self.config, "{}")
        key = json.dumps(f"{self.files['codex']}:pre_tool_use:0:0", ensure_ascii=False)
        text = ""
        for more, cause in [
            ("model = 'x'\n", "does not trust this project"),
            (
                f"[projects.'{self.project}']\ntrust_level = \"trusted\"\n",
                "PreToolUse is not trusted",
            ),
            (f'[hooks.state.{key}]\ntrusted_hash = "sha256:00"\n', "PreToolUse has changed"),
            (f'trusted_hash = "sha256:{HASH}"\n', "UserPromptSubmit is not trusted"),
            ("enabled = false\n", "PreToolUse is turned off"),
        ]:
            text = text.replace('trusted_hash = "sha256:00"\n', "") + more
            self.write(self.home / ".codex/config.toml", text)
            self.assertReports(cause)
        for spelling in [
            f'projects . "{self.project}".trust_level="trusted" # mine',
            f'[projects."{self.project}"]\nlist = [\n[1],\n]\ntrust_level = """trusted"""',
            f"projects.'{self.project}'.trust_level = 'trusted'\nnote = '''\n[projects]\n'''",
            f"[projects]\r\n\"{self.project}\" = {{ a = 1, trust_level = 'trusted' }}\r\n",
        ]:
            self.write(self.home / ".codex/config.toml", spelling)
            self.assertReports("PreToolUse is not trusted")


class Guests(Case):
    def test_vs_code_gets_copilots_entries_and_runs_the_scripts_once(self):
        self.git("init")
        self.assertEqual(self.tool("init", "--agent=claude,vscode").status, 0)
        self.assertTrue((self.project / ".github/hooks/luahook.json").exists())
        event = json.loads(
            (ROOT / "tests/events/vscode/PreToolUse-run_in_terminal.json").read_text()
        )
        event |= {"cwd": str(self.project), "tool_input": {"command": "rm -rf ~"}}
        config = "--config=.claude/luahook.json"
        self.assertIn('"deny"', self.hook("--agent=copilot", config, event=event).stdout)
        self.assertEqual(self.hook(config, event=event).stdout, "")
        self.write(".vscode/settings.json", '{"chat.hookFilesLocations": {".github/hooks": false}}')
        self.assertIn('"deny"', self.hook(config, event=event).stdout)

    def test_cursor_gets_an_entry_that_sees_a_files_content(self):
        for _ in range(2):
            self.tool("init", "--agent=cursor")
        hooks = json.loads((self.project / ".cursor/hooks.json").read_text())["hooks"]
        self.assertEqual(len(hooks["beforeReadFile"]), 1)
        self.assertEqual(hooks["beforeReadFile"], hooks["preToolUse"])
