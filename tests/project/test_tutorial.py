"""The README and each walkthrough are followed from top to bottom, and print what they show.

A block that names a file is written to it, or added to it if the name has a +: for JSON, to its
scripts. A console block's commands are run. With RECORD=1 the page is given their output.
"""

import json
import os
import re

from harness import ROOT, Case, at_least, bash, wait_until
from loopback import Server

BLOCK = re.compile(r"(?ms)^```(\w+) ?(\+?)(\S*)\n(.*?)^```$")
SHOWN = "/home/dev/shop"
VARIES = r"[\d.]+ ms|\d{4}-\d\d-\d\dT[\d:]+Z|approve \w{6}|\b[0-9a-f]{8}\b"


class Tutorial(Case):
    def setUp(self):
        super().setUp()
        self.project = self.home / "shop"
        self.project.mkdir()
        del self.env["CLAUDE_PROJECT_DIR"]
        self.env["LUAHOOK_MANAGED_SETTINGS"] = str(self.scratch / "managed")
        self.git("init", "-b", "main")
        self.shown = {str(self.project): SHOWN, str(self.home): "/home/dev"}

    def output(self, command):
        done = self.tool("-c", f"exec 2>&1; {command}", program="sh")
        text = done.stdout
        for real, shown in self.shown.items():
            text = text.replace(real, shown)
        return text

    def session(self, text):
        shown = ""
        for command, wanted in re.findall(
            r"(?ms)^\$ ((?:[^\n]*\\\n)*[^\n]*)\n(.*?)(?=^\$ |\Z)", text
        ):
            if command == "luahook log":  # the log's writer may outlast the hook
                wait_until(lambda command=command: "1 run" in self.output(command))
            found = self.output(command)
            if re.sub(VARIES, "", found) == re.sub(VARIES, "", wanted):
                found = wanted
            shown += f"$ {command}\n{found}"
        return shown

    def follow(self, block):
        language, adds, name, text = block.groups()
        if language == "console":
            return f"```console\n{self.session(text)}```"
        if language == "json" and adds:
            config = json.loads((self.project / name).read_text())
            config["scripts"] |= json.loads(
                "{" + text.replace('"hooks.slack.com"', '"hooks.slack.com", "127.0.0.1"') + "}"
            )
            self.write(name, json.dumps(config))
        elif name and name != "install":
            self.write(name, ((self.project / name).read_text() + "\n" if adds else "") + text)
        return block[0]

    def assertPrintsWhatItShows(self, name, commands):
        page = (ROOT / name).read_text()
        at_least(commands, re.findall(r"(?m)^\$ ", page))
        followed = BLOCK.sub(self.follow, page)
        self.assertNotRegex(followed, r"\d problems? found\.\n(?!```\n\nGrants)|[1-9]\d* failed\n")
        if "RECORD" in os.environ:
            (ROOT / name).write_text(followed)
        self.assertEqual(followed, page, "if that is right, run this test with RECORD=1")

    def test_the_team_policy(self):
        self.assertPrintsWhatItShows("docs/tutorial.md", 15)

    def test_the_formatter(self):
        self.output("luahook init")
        self.assertPrintsWhatItShows("docs/guides/formatter.md", 5)
        self.assertEqual((self.project / "a.sh").read_text(), "echo hello\n")

    def test_the_notifier(self):
        server = Server(self)
        self.env["WEBHOOK_URL"], self.shown[server.url] = (
            server.url + "/a/b",
            "https://hooks.slack.com",
        )
        self.output("luahook init")
        self.assertPrintsWhatItShows("docs/guides/notifier.md", 3)
        self.assertEqual(
            server.bodies(), [{"text": "luahook denied a call under the rule git.stash-clear"}]
        )

    def test_the_readme(self):
        self.output("luahook init")
        notes = self.write("notes.md", "notes")
        self.hook("--config=.claude/luahook.json", event=bash("rm notes.md"))
        notes.unlink()
        self.assertPrintsWhatItShows("README.md", 2)
        self.assertEqual(notes.read_text(), "notes")
        stub = self.write(
            self.scratch / "bin/notify-send", '#!/bin/sh\necho "$@" > "$0.shown"\n', 0o755
        )
        self.env["PATH"] = f"{stub.parent}:{self.env['PATH']}"
        self.output("luahook init .claude/done.lua && luahook try --event Stop")
        self.assertIn("The agent has finished", stub.with_suffix(".shown").read_text())
