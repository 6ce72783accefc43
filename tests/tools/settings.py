"""What the suites of init and doctor share."""

import json

from harness import Case, bash

CONFIG = "--config=.claude/luahook.json"
RESET = bash("git reset --hard")  # only ever parsed


class Settings(Case):
    def setUp(self):
        super().setUp()
        self.file = self.project / ".claude/settings.json"
        self.config = self.project / ".claude/luahook.json"

    def init(self, *arguments, **options):
        done = self.tool("init", *arguments, **options)
        self.assertEqual(done.status, 0, done)
        return done

    def snapshot(self):
        return {path: path.read_bytes() for path in self.scratch.rglob("*") if path.is_file()}

    def handlers(self, file=None):
        hooks = json.loads((file or self.file).read_text("utf-8-sig"))["hooks"]
        return {
            event: [handler for group in groups for handler in group.get("hooks", [group])]
            for event, groups in hooks.items()
        }

    def register(self, file=None, **commands):
        """Settings with a sound handler for each command, or list of them, by event."""
        fields = {"type": "command", "timeout": 400, "onFailure": "block"}
        hooks = {
            event: [{"hooks": [fields | {"command": line}]} for line in text.splitlines()]
            for event, text in commands.items()
        }
        return self.write(file or self.file, json.dumps({"hooks": hooks}, indent=2))

    def edit(self, file, change):
        value = json.loads(file.read_text())
        change(value)
        file.write_text(json.dumps(value, indent=2))

    def run_line(self, event=RESET, file=None, key="PreToolUse", **options):
        """The answer of the first line for an event, started as a client starts it."""
        handler = self.handlers(file)[key][0]
        command = handler.get("bash") or handler["command"]
        return self.hook("-c", command, program="bash", event=event, **options)

    def assertHealthy(self, **options):
        done = self.tool("doctor", **options)
        self.assertEqual((done.status, done.stdout), (0, "No problems found.\n"))

    def assertReports(self, *texts, **options):
        done = self.tool("doctor", **options)
        self.assertEqual(done.status, 1, done)
        for text in (*texts, "fix: "):
            self.assertIn(text, done.stdout)
        return done
