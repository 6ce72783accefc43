"""A project with undo, in which calls go through the hook and then really run.

Only commands that a test has made itself are run, with relative paths, in its scratch project.
"""

import itertools
import json
import os
import stat

from harness import Case, bash, fixture

CONFIG = "--config=../hooks/luahook.json"  # where no command removes it


def tree(folder):
    """Each path below a folder: a file's mode and bytes, a link's target, or a folder's mode."""
    found = {}
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name != ".git"]
        for path in (os.path.join(parent, name) for name in folders + files):
            status, name = os.lstat(path), os.path.relpath(path, folder)
            if stat.S_ISLNK(status.st_mode):
                found[name] = ("link", os.readlink(path))
            elif stat.S_ISDIR(status.st_mode):
                found[name] = ("folder", stat.S_IMODE(status.st_mode))
            else:
                with open(path, "rb") as file:
                    found[name] = ("file", stat.S_IMODE(status.st_mode), file.read())
    return found


class UndoCase(Case):
    def setUp(self):
        super().setUp()
        self.store, self.ids = self.home / ".local/state/luahook/undo", itertools.count()
        self.use("guard-shell", "undo")

    def use(self, *names):
        for name in names:
            self.write(f"../hooks/{name}.lua", f'use("{name}")\n')
        scripts = {f"{name}.lua": {"timeout": 60} for name in names}
        self.write("../hooks/luahook.json", json.dumps({"scripts": scripts}))

    def commit(self):
        self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-qm", "Start", "--allow-empty")

    def before(self, command):
        self.last = bash(command, tool_use_id=f"call{next(self.ids)}")
        return self.hook(CONFIG, event=self.last)

    def after(self, name="PostToolUse-Bash"):
        same = {
            key: self.last[key] for key in ("session_id", "tool_name", "tool_input", "tool_use_id")
        }
        self.assertSilent(self.hook(CONFIG, event=fixture(name, **same)))

    def shell(self, command):
        return self.tool("-c", command, program="bash")

    def call(self, command):
        """A call that the hook lets through."""
        answer = self.before(command)
        self.assertEqual((answer.status, answer.decision), (0, None), answer)
        self.shell(command)
        self.after()
        return answer

    def undo(self, *arguments, status=0):
        done = self.tool("undo", *arguments)
        self.assertEqual(done.status, status, done)
        return done.stdout + done.stderr

    def snapshots(self):
        return json.loads(self.tool("undo", "--list", "--json").stdout)

    def copied(self, command):
        """The files that the hook copies for a command, which is not run."""
        known = len(self.snapshots())
        self.before(command)
        new = self.snapshots()
        files = new[0]["files"] if len(new) > known else []
        return [os.path.relpath(path, self.project) for path in files]
