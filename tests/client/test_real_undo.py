"""What a real client removes or overwrites comes back."""

import others
from driver import ClientCase


class Undo:
    agent = None

    def test_a_removed_file_and_an_overwritten_one_come_back(self):
        removed, replaced = self.write("notes.txt", "notes\n"), self.write("plan.txt", "plan\n")
        self.git("init")
        self.assertEqual(self.tool("init", f"--agent={self.agent}").status, 0)
        self.drive(self.shell("rm notes.txt"), self.view("plan.txt"), self.overwrite("plan.txt"))
        self.assertEqual((removed.exists(), replaced.read_text()), (False, "new\n"))
        for _ in range(2):
            done = self.tool("undo")
            self.assertEqual(done.status, 0, done)
        self.assertEqual((removed.read_text(), replaced.read_text()), ("notes\n", "plan\n"))

    def overwrite(self, name):
        return self.create(name, "new")


class Claude(Undo, ClientCase):
    agent = "claude"


class Codex(Undo, others.Codex):
    agent = "codex"


class Gemini(Undo, others.Gemini):
    agent = "gemini"


class Copilot(Undo, others.Copilot):
    agent = "copilot"

    def overwrite(self, name):
        return self.change(name, "plan", "new")  # its tool `create` refuses a file that exists
