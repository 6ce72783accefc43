"""A background script that posts to a slow server, on the real clients."""

import json

import others
from driver import ClientCase
from harness import KEY, wait_until
from loopback import Server

SCRIPT = """
local verdict = require("verdict")
on("PreToolUse", function()
  local json = { command = event.tool_input.command, decision = verdict.decision }
  assert(require("http").request({ url = "%s", json = json }))
  require("fs").write("answered", "")
end)
"""


class Background:
    def test_the_agent_does_not_wait_and_the_request_arrives_masked(self):
        server = Server(self, delay=3)
        section = {"allow-net": ["127.0.0.1"], "allow-write": ["answered"]}
        self.write(".claude/post.lua", SCRIPT % server.url)
        self.write(".claude/luahook.json", json.dumps({"scripts": {"post.lua": section}}))
        self.git("init")
        done = self.tool("init", f"--agent={self.agent}", ".claude/post.lua")
        self.assertEqual(done.status, 0, done)

        self.drive(self.shell(f"true {KEY}"), self.shell("touch made"))
        made, answered = self.project / "made", self.project / "answered"
        self.assertTrue(wait_until(answered.exists))
        self.assertGreater(answered.stat().st_mtime - made.stat().st_mtime, 1)
        body = server.bodies()[0]
        self.assertIn("true [masked by luahook: GitHub token]", body["command"])


class Claude(Background, ClientCase):
    agent = "claude"


class Codex(Background, others.Codex):
    agent = "codex"
