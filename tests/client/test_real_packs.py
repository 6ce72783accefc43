"""Packs and exceptions, on the real clients. The machine has no network but loopback."""

import shutil
import time

import others
from driver import ClientCase
from pack_case import Packs


class Versions(Packs):
    agent = None

    def test_each_project_keeps_its_own_version(self):
        source = self.publish_rule("^one$")
        for name in ["kept", "updated"]:
            self.move_to(self.scratch / name)
            self.git("init", "-qb", "main")
            self.assertEqual(self.tool("init", f"--agent={self.agent}").status, 0)
            self.pack("add", source, "--yes")
        self.publish_rule("^t?[ow][no]e?$")
        self.pack("update", "--yes")
        shutil.rmtree(source)
        for name, made in {"kept": ["three", "two"], "updated": ["three"]}.items():
            for command in ["add -A", "commit -qm Hooks", f"clone -q . ../clone-{name}"]:
                self.git(*command.split(), cwd=self.scratch / name)
            self.move_to(self.scratch / f"clone-{name}")
            self.drive(*(self.shell(f"touch {file}") for file in ["one", "two", "three"]))
            self.assertEqual(sorted(path.name for path in self.project.glob("[ot]*")), made)


class Claude(Versions, ClientCase):
    agent = "claude"

    def test_an_exception_passes_is_logged_and_expires(self):
        self.pack("add", self.publish_rule("made"), "--yes")
        self.drive(self.shell("touch made-1"))
        self.assertTrue(self.model_saw("[team.touch]"))
        self.assertFalse(self.model_saw("luahook allow"))
        self.assertEqual(self.tool("allow", "team.touch", "--for=20s").status, 0)
        ends = time.monotonic() + 20
        self.drive(self.shell("touch made-2"))
        self.assertIn("made-2  (exception to team.touch)", self.tool("log").stdout)
        time.sleep(max(0, ends - time.monotonic()))
        self.drive(self.shell("touch made-3"))
        self.assertEqual([path.name for path in self.project.glob("made-*")], ["made-2"])


class Codex(Versions, others.Codex):
    agent = "codex"
