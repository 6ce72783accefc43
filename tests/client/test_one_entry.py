"""A fresh init with a user's own output formatter, on each real client."""

import collections
import json

import others
from driver import ClientCase
from harness import LUAHOOK

PASSWORD = "plum-Tart-4-Kx9z"

# It undoes any masking that does not come after it: the password is whole only in its result.
FORMATTER = """
local function plain(value)
  if type(value) == "string" then return (value:gsub("<b>", "")) end
  if type(value) ~= "table" then return value end
  for key, item in pairs(value) do value[key] = plain(item) end
  return value
end
on("PostToolUse", "Bash", function() rewrite_output(plain) end)
"""


class OneEntry:
    agent = None

    def test_one_process_for_each_event_and_no_password(self):
        self.write(".env", f"DB_PASSWORD={PASSWORD}\n")
        self.write(".gitignore", ".env\n")
        self.write("marked.txt", f"start-of-line {PASSWORD[:5]}<b>{PASSWORD[5:]}\n")
        self.write("Makefile", "test:\n\t@echo totals-failed; cat .env; false\n")
        self.write(".claude/strip.lua", FORMATTER)
        self.git("init")
        self.git("add", ".")
        self.git("commit", "-m", "First")
        done = self.tool("init", f"--agent={self.agent}", "test-gate", ".claude/strip.lua")
        self.assertEqual(done.status, 0, done)

        seen = self.scratch / "events"
        seen.mkdir()
        shim = self.write(
            self.scratch / "bin/luahook", f'#!/bin/sh\ntee "{seen}/$$" | "{LUAHOOK}" "$@"\n', 0o755
        )
        self.env["PATH"] = f"{shim.parent}:{self.env['PATH']}"
        self.drive(
            *map(
                self.shell,
                ["grep -r PASSWORD . --exclude-dir=.claude", "cat marked.txt", "touch made"],
            )
        )

        for text in [
            "DB_PASSWORD=[masked by luahook",
            "start-of-line [masked by luahook",
            "totals-failed",
        ]:
            self.assertTrue(self.model_saw(text), text)
        self.assertFalse(self.model_saw(PASSWORD))
        events = [json.loads(file.read_text()) for file in seen.iterdir()]
        counts = collections.Counter(
            (event["hook_event_name"], json.dumps(event.get("tool_input")))
            for event in events
            if "tool_input" in event
        )
        self.assertEqual(list(counts.values()), [1] * 6, counts)


class Claude(OneEntry, ClientCase):
    agent = "claude"


class Codex(OneEntry, others.Codex):
    agent = "codex"


class Gemini(OneEntry, others.Gemini):
    agent = "gemini"


class Copilot(OneEntry, others.Copilot):
    agent = "copilot"
