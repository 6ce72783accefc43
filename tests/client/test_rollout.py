"""A dry run with the audit log, then enforcement, under each real client."""

import json

import others
from driver import ClientCase
from harness import wait_until

POLICY = """
on("PreToolUse", "Bash", function()
  local command = event.tool_input.command
  if command:find("denied") then deny("Not that one.") end
  if command:find("asked") then ask("Is that wise?") end
  if command:find("broken") then error("a slip in the policy") end
end)
"""
VERDICTS = {"asked": "ask", "broken": "deny", "denied": "deny", "plain": "none"}


class Rollout:
    def calls_logged(self):
        flags = ["--json", "--event=PreToolUse", "--tool=Bash"]
        records = map(json.loads, self.tool("log", *flags).stdout.splitlines())
        return [
            (each["agent"], each["input"]["command"], each["verdict"], "dry_run" in each)
            for each in records
        ]

    def test_a_dry_run_lets_all_through_and_the_log_foretells_the_refusals(self):
        self.git("init")
        self.write(".claude/policy.lua", POLICY)
        self.assertEqual(self.tool("init", "--agent=claude,codex,gemini,copilot").status, 0)
        logged = []
        for dry_run, made in (True, list(VERDICTS)), (False, ["plain"]):
            options = {"audit": True, "dry-run": dry_run}
            config = {"options": options, "scripts": {"policy.lua": {}}}
            self.write(".claude/luahook.json", json.dumps(config))
            self.drive(*(self.shell(f"touch made-{how}") for how in VERDICTS))
            self.assertEqual(self.made(), [f"made-{how}" for how in made])
            for how in made:
                (self.project / f"made-{how}").unlink()
            agent = type(self).__name__.lower()
            logged += [
                (agent, f"touch made-{how}", said, dry_run) for how, said in VERDICTS.items()
            ]
            wait_until(lambda logged=logged: len(self.calls_logged()) >= len(logged))
            self.assertCountEqual(self.calls_logged(), logged)


class Claude(Rollout, ClientCase):
    pass


class Codex(Rollout, others.Codex):
    pass


class Gemini(Rollout, others.Gemini):
    pass


class Copilot(Rollout, others.Copilot):
    pass
