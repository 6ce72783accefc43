"""The entries and the launcher of an npm install. tests/release has the real package."""

import os

from harness import bash, npm_package
from settings import Settings


class Npm(Settings):
    def setUp(self):
        super().setUp()
        self.env["PATH"] = "/usr/bin:/bin"
        self.command = npm_package(self.project)
        (self.binary,) = self.project.glob("node_modules/luahook/*/luahook")

    def through(self, shell, event, **options):
        command = self.handlers()["PreToolUse"][0]["command"]
        return self.hook("-c", command, program=shell, event=event, **options)

    def test_the_entry_finds_the_package_in_each_shell(self):
        self.init(program=self.command)
        folder = self.write("src/deep/a", "").parent
        self.git("init")
        for shell in ["dash", "bash", "zsh"]:
            for start in [self.project, folder]:
                there = {"cwd": self.home, "env": self.env | {"CLAUDE_PROJECT_DIR": str(start)}}
                self.assertSilent(self.through(shell, bash("ls"), **there))
                self.assertRefused(self.through(shell, bash("git reset --hard"), **there), "reset")
        self.assertHealthy(program=self.command)
        self.assertEqual(self.init(program=self.command).stdout, "Nothing to change.\n")
        (self.project / "node_modules").rename(self.project / "away")
        self.assertReports("run npm install")

    def test_a_binary_that_cannot_run_refuses(self):
        self.init(program=self.command)
        for content, mode in [(b"\x7fELF" + bytes(99), 0o755), (b"", 0o755), (b"\x7fELF", 0o644)]:
            self.write(self.binary, content, mode)
            for shell in ["dash", "bash"]:
                for answer in (
                    self.through(shell, bash("ls")),
                    self.hook(self.command, "-e", "", program=shell),
                ):
                    self.assertEqual(answer.status, 2, answer)
                    self.assertIn("no binary for Linux", answer.stderr)

    def test_a_global_link_comes_to_point_at_the_binary(self):
        npm_package(self.home / "lib")
        link = self.home / "bin/luahook"
        link.parent.mkdir()
        link.symlink_to("../lib/node_modules/luahook/luahook")
        self.env["PATH"] = f"{link.parent}:{self.env['PATH']}"
        self.init("--dry-run", program=link)
        self.assertEqual(os.readlink(link), "../lib/node_modules/luahook/luahook")
        self.assertIn("links straight to npm's binary", self.init(program=link).stdout)
        self.assertRegex(os.readlink(link), r"^\.\./lib/node_modules/luahook/linux-\w+/luahook$")
        self.assertRefused(self.run_line(), "[git.reset-hard]")
