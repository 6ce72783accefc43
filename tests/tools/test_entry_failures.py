"""What Copilot's and Gemini's entries do when luahook cannot answer, and how older ones catch up."""

import json
import re
import shutil

from harness import npm_package
from settings import CONFIG, Settings

COPILOT, GEMINI = ".github/hooks/luahook.json", ".gemini/settings.json"
CALL = {"hook_event_name": "PreToolUse", "session_id": "s", "timestamp": "t", "tool_name": "Bash"}
CALL |= {"cwd": "/home/dev/project", "tool_input": {"command": "ls"}}


class Entries(Settings):
    def setUp(self):
        super().setUp()
        del self.env["CLAUDE_PROJECT_DIR"]
        self.git("init")
        self.write(".claude/policy.lua", "on({'PreToolUse', 'Stop'}, function() deny('No.') end)")

    def run_entry(self, key, shell="dash", **env):
        """VS Code runs Copilot's entry in sh."""
        command = self.handlers(self.project / COPILOT)[key][0]["bash"]
        return self.hook("-c", command, program=f"/bin/{shell}", event=CALL, env=self.env | env)

    def assertRefusesAndStops(self):
        for shell in ["dash", "bash"]:
            for key in ["PreToolUse", "UserPromptSubmit"]:
                answer = self.run_entry(key, shell)
                self.assertEqual((answer.status, "luahook" in answer.stderr), (2, True), answer)
            self.assertEqual(self.run_entry("Stop", shell).status, 1)

    def test_a_missing_or_crashing_program(self):
        self.init("--agent=copilot")
        self.env["PATH"] = str(self.scratch / "bin")
        self.assertRefusesAndStops()
        for body in ["exit 1", "kill -KILL $$"]:
            self.write(self.scratch / "bin/luahook", f"#!/bin/sh\n{body}\n", 0o755)
            self.assertRefusesAndStops()

    def test_an_npm_package_that_is_broken_or_missing(self):
        self.env["PATH"] = "/usr/bin:/bin"
        self.init("--agent=copilot", program=npm_package(self.project))
        self.assertEqual(self.run_entry("PreToolUse").stderr, "No.\n")
        (binary,) = self.project.glob("node_modules/luahook/linux-*/luahook")
        binary.unlink()
        self.assertRefusesAndStops()
        shutil.rmtree(self.project / "node_modules")
        self.assertRefusesAndStops()

    def test_luahooks_own_answers_are_unchanged(self):
        self.init("--agent=copilot")
        answer = self.run_entry("PreToolUse")
        self.assertEqual((answer.status, answer.stderr), (2, "No.\n"))
        self.write(self.scratch / "bin/luahook", "#!/bin/sh\nexit 2\n", 0o755)
        warning = self.run_entry("Stop", PATH=str(self.scratch / "bin"), COPILOT_CLI="1")
        self.assertEqual(warning.status, 2)

    def write_earlier_entries(self):
        for entries in (hooks := self.handlers(self.project / COPILOT)).values():
            halt = " --on-failure=halt" * ("halt" in entries[0]["bash"])
            entries[0].pop("powershell", None)
            entries[0]["bash"] = f"luahook --agent=copilot {CONFIG}{halt}"
        self.write(COPILOT, json.dumps({"version": 1, "hooks": hooks}))
        text = (self.project / GEMINI).read_text().replace("echo `# <#` >/dev/null; ", "")
        self.write(GEMINI, re.sub(' #> [^"]*', "", text))

    def test_earlier_entries_work_and_are_upgraded(self):
        self.init("--agent=claude,copilot,gemini")
        files = [self.project / COPILOT, self.project / GEMINI]
        current = [self.handlers(file) for file in files]
        for command in [["init"], ["doctor", "--fix"]]:
            self.write_earlier_entries()
            self.assertEqual(self.run_entry("PreToolUse").stderr, "No.\n")
            self.assertSilent(self.run_line(CALL))  # Claude Code's entry is still a duplicate
            said = self.assertReports("would fail open", "On native Windows").stdout
            self.assertNotIn("endless loop", said)
            self.assertEqual(self.tool(*command).status, 0)
            self.assertEqual([self.handlers(file) for file in files], current)
            self.assertSilent(self.run_line(CALL))
            self.assertEqual(self.init().stdout, "Nothing to change.\n")

    def test_your_own_command_for_windows_stays(self):
        self.init("--agent=copilot,gemini")
        self.write_earlier_entries()
        file = self.project / COPILOT
        self.edit(file, lambda value: value["hooks"]["PreToolUse"][0].update(powershell="mine"))
        self.init()
        self.assertEqual(self.handlers(file)["PreToolUse"][0]["powershell"], "mine")

    def test_a_stop_entry_that_refuses_is_fixed(self):
        self.init("--agent=copilot")
        file = self.project / COPILOT
        sound = self.handlers(file)
        self.edit(file, lambda value: value["hooks"].update(Stop=sound["PreToolUse"]))
        self.assertReports("in an endless loop")
        self.assertEqual(self.tool("doctor", "--fix").status, 0)
        self.assertEqual(self.handlers(file), sound)

    def test_an_entry_that_hides_a_refusal_is_no_duplicate(self):
        self.init("--agent=claude,copilot")
        self.assertSilent(self.run_line(CALL))
        stop = self.handlers(self.project / COPILOT)["Stop"]
        self.edit(self.project / COPILOT, lambda value: value["hooks"].update(PreToolUse=stop))
        self.assertEqual(self.run_line(CALL).status, 2)
