"""The entries that init writes, in the real PowerShell, started as each client does on Windows."""

import json

from harness import ROOT, Case, npm_package

POWERSHELL = ROOT / ".tools/powershell/bin/pwsh"
REASON = "luahook cannot run on native Windows. Start the agent in WSL."
GEMINI_ADDS = "; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }"


class Windows(Case):
    def hooks(self, agent, file):
        """The entries of a project with luahook on PATH, and then of one with the npm package."""
        self.assertTrue(POWERSHELL.exists(), "use make setup test-client")
        for from_npm in [False, True]:
            self.setUp()
            self.write(".claude/policy.lua", "on({'PreToolUse', 'Stop'}, print)")
            options = {"program": npm_package(self.project)} if from_npm else {}
            done = self.tool("init", f"--agent={agent}", **options)
            self.assertEqual(done.status, 0, done)
            text = (self.project / file).read_text()
            self.assertEqual("node_modules" in text, from_npm)
            yield json.loads(text)["hooks"]

    def powershell(self, command):
        env = {"HOME": str(self.home), "PATH": "/usr/bin:/bin", "POWERSHELL_TELEMETRY_OPTOUT": "1"}
        flags = ["-NoProfile", "-NonInteractive", "-Command"]
        return self.hook(*flags, command, program=POWERSHELL, env=env)

    def test_gemini_refuses_with_the_reason_and_can_stop(self):
        for hooks in self.hooks("gemini", ".gemini/settings.json"):
            call, prompt, stop = (
                self.powershell(hooks[event][0]["hooks"][0]["command"] + GEMINI_ADDS)
                for event in ["BeforeTool", "BeforeAgent", "AfterAgent"]
            )
            for answer in [call, prompt]:
                self.assertEqual((answer.status, answer.stdout.strip()), (2, REASON), answer)
            self.assertLess(stop.status, 2, stop)

    def test_copilot_and_vs_code_refuse_with_the_reason_and_can_stop(self):
        for hooks in self.hooks("copilot", ".github/hooks/luahook.json"):
            for event in ["PreToolUse", "UserPromptSubmit"]:
                answer = self.powershell(hooks[event][0]["powershell"])
                self.assertEqual((answer.status, answer.stderr.strip()), (2, REASON), answer)
                denial = {"permissionDecision": "deny", "permissionDecisionReason": REASON}
                self.assertEqual(answer.json, denial)
            self.assertNotIn("powershell", hooks["Stop"][0])
