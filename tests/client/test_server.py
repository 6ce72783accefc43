"""luahook mcp, with the real client and with the official SDK."""

import json

from driver import MODULES, ClientCase, call, run
from harness import KEY, LUAHOOK

POLICY = """
use("guard-shell")
on("PreToolUse", function()
  local command = event.tool_input.command
  if command == "touch made-old" then rewrite_input({ command = "touch made-new" }) end
  if command == "touch made-loop" then while true do end end
end)
on("PostToolUse", function() add_context("Interrupted is " .. tostring(event.tool_response.interrupted == false)) end)
on("UserPromptSubmit", function() add_context("The prompt is a " .. type(event.prompt)) end)
on("Stop", function() if event.stop_hook_active == false then deny("One more turn.") end end)
"""

SDK = """
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command: process.argv[1], args: ["mcp", "-e", "deny(event.prompt)"] }));
await client.ping();
const { tools } = await client.listTools();
const { content } = await client.callTool({ name: tools[0].name, arguments: { hook_event_name: "UserPromptSubmit", prompt: "Hi" } });
console.log(content[0].text);
await client.close();
"""


class Server(ClientCase):
    def test_the_real_client_with_only_mcp_tool_hooks(self):
        work = self.commit_then_change()
        self.write(".claude/policy.lua", POLICY)
        self.tool("init", "--mcp")
        settings = json.loads((self.project / ".claude/settings.json").read_text())
        for event in ["PreSkillShellCommand", "PostToolBatch", "PostToolUseFailure"]:
            del settings["hooks"][event]
        self.assertNotIn('"command"', json.dumps(settings))
        self.write(".claude/settings.json", json.dumps(settings))

        commands = [
            "cd src",
            "git reset --hard",
            "touch made-old",
            "touch made-loop",
            "touch made-next",
        ]
        self.drive(*map(run, commands), prompt='{"a": 1}')
        self.assertEqual(
            (work.read_text(), self.made()), ("uncommitted", ["made-new", "made-next"])
        )
        for text in [
            "guard-shell refused",
            "timed out",
            "Interrupted is true",
            "The prompt is a string",
            "One more turn.",
        ]:
            self.assertTrue(self.model_saw(text), text)
        self.assertEqual(len(self.requests), len(commands) + 2)
        self.assertNotIn("mcp__luahook", json.dumps(self.requests[-1]["tools"]))

    def test_a_key_from_another_mcp_tool_arrives_masked(self):
        other = {"command": "luahook", "args": ["mcp", "-e", f"deny('token {KEY}')"]}
        self.write("servers.json", json.dumps({"mcpServers": {"other": other}}))
        for flags in [[], ["--mcp"]]:
            self.tool("init", *flags, "guard-secrets")
            tool_call = call("mcp__other__hook", hook_event_name="Stop")
            self.drive(tool_call, allowed="mcp__other", flags=["--mcp-config", "servers.json"])
            self.assertEqual((self.model_saw("token [masked"), self.model_saw(KEY)), (True, False))

    def test_the_sdk(self):
        done = self.tool(
            "--input-type=module", "-e", SDK, LUAHOOK, program="node", cwd=MODULES.parent
        )
        self.assertEqual((done.status, done.json), (0, {"decision": "block", "reason": "Hi"}), done)
