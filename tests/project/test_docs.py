"""Every example in the README and the docs is run, and every link leads somewhere."""

import json
import re
import textwrap

from harness import ROOT, Case, at_least

PAGES = [
    ROOT / "README.md",
    ROOT / "examples/README.md",
    *at_least(12, sorted((ROOT / "docs").rglob("*.md"))),
]
EVENTS = "PreToolUse-Bash PreToolUse-Write PostToolUse-Bash PostToolUse-Write SessionStart Stop"
GRANTS = ["--allow-run=git,make,wc", "--allow-write=.", "--allow-export=CI"]


def blocks(language):
    for page in PAGES:
        for text in re.findall(rf"^ *```{language}\n(.*?)^ *```", page.read_text(), re.M | re.S):
            yield page.name, textwrap.dedent(text)


def links():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            yield page, name, anchor


class Docs(Case):
    def setUp(self):
        super().setUp()
        self.write("src/a", "")
        self.write("Makefile", "test:\n")
        self.git("init", "-b", "main")
        self.tool("init")
        self.env["CLAUDE_ENV_FILE"] = str(self.scratch / "env")

    def test_lua(self):
        for page, code in at_least(19, blocks("lua")):
            with self.subTest(page=page, code=code):
                if 'require("testing")' in code:
                    done = self.tool("test", self.write(".claude/docs_test.lua", code))
                    self.assertEqual(done.status, 0, done)
                    continue
                for event in EVENTS.split():
                    answer = self.hook(*GRANTS, self.write("example.lua", code), event=event)
                    self.assertNotIn("luahook:", answer.stderr)

    def test_shell(self):
        for page, text in at_least(10, blocks("sh")):
            for line in text.splitlines():
                with self.subTest(page=page, line=line):
                    goals = re.match(r"(?:sudo )?make ([a-z -]+)", line)
                    if goals:  # these would install; CI runs them
                        done = self.tool("-n", *goals[1].split(), program="make", cwd=ROOT)
                    else:
                        done = self.tool("-c", line, program="sh")
                    self.assertEqual(done.status, 0, done)

    def test_settings(self):
        self.write(".claude/policy.lua", "")
        for name in ["settings.local.json", "luahook.json", "guard-secrets.lua", "undo.lua"]:
            (self.project / ".claude" / name).unlink()
        for text in at_least(
            2, (text for _, text in blocks("json") if "hooks" in json.loads(text))
        ):
            text = text.replace("/usr/local/bin/", "").replace("/etc/claude-code", ".claude")
            self.write(".claude/settings.json", text)
            self.assertRegex(self.tool("doctor").stdout, r"(?m)^No problems found\.\n\Z")

    def test_links(self):
        for page, name, anchor in at_least(52, links()):
            target = page.parent / (name or page.name)
            self.assertTrue(target.exists(), (page, name))
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else [""]
            self.assertIn(anchor, [text.lower().replace(" ", "-") for text in headings])
