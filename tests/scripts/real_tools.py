"""A project with the real formatters and linters on its PATH."""

import re
import shutil

from harness import PATH, ROOT, Case, fixture


def installed(name):
    tools = f"{ROOT}/.tools/npm/node_modules/.bin:{ROOT}/.tools/conda/bin:{PATH}"
    found = shutil.which(name, path=tools) or shutil.which(name)
    assert found, f"{name} is not installed: run make setup"
    return found


class RealTools(Case):
    HOOK = None
    PROGRAMS = "prettier biome eslint node npm ruff black clang-format rustfmt shfmt shellcheck"
    FOLDER = "my [old] projét"

    def setUp(self):
        super().setUp()
        self.project = self.project.rename(self.scratch / self.FOLDER)
        self.bin = self.scratch / "bin"
        self.bin.mkdir()
        for name in self.PROGRAMS.split():
            (self.bin / name).symlink_to(installed(name))
        self.env |= {"CLAUDE_PROJECT_DIR": str(self.project), "PATH": f"{self.bin}:{PATH}"}
        self.env |= {"LANG": "C.UTF-8", "LUAHOOK_MANAGED_SETTINGS": str(self.scratch / "managed")}

    def lay(self, files):
        for name, text in files.items():
            self.write(name, text)

    def install(self, name):
        """Puts a program at a path in the project."""
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(installed(path.name))

    def text(self, name):
        return (self.project / name).read_text()

    def tree(self):
        return {path: path.read_bytes() for path in self.project.rglob("*") if path.is_file()}

    def after(self, event, options="{}", flags=()):
        """What the hook tells the model. It may not fail or block."""
        code = f"use('{self.HOOK}', {options})"
        self.answer = self.lua(code, "--allow-run=*", "--timeout=100", *flags, event=event)
        self.assertEqual(self.answer.status, 0, self.answer)
        self.assertRegex(self.answer.stderr, rf"\A({self.HOOK} skipped .*\n)*\Z")
        return self.answer.own.get("additionalContext")

    def edit(self, name, text, **more):
        given = {"file_path": str(self.write(name, text)), "content": text}
        return self.after(fixture("PostToolUse-Write", tool_input=given), **more)

    def patch(self, files, **more):
        """One call that adds these files, and deletes another."""
        self.lay(files)
        added = [f"*** Add File: {name}\n+{text.strip()}" for name, text in files.items()]
        lines = ["*** Begin Patch", *added, "*** Delete File: gone.py", "*** End Patch"]
        given = {"tool_name": "apply_patch", "tool_input": {"command": "\n".join(lines)}}
        return self.after(fixture("PostToolUse-Write", **given), **more)

    def notes(self):
        """What doctor says after init, when it finds no fault."""
        self.granted_by_init()
        return self.tool("doctor").stdout

    def granted_by_init(self):
        """The programs that init grants, once doctor agrees."""
        done = self.tool("init", self.HOOK)
        self.assertEqual(done.status, 0, done)
        self.assertEqual(self.tool("doctor").status, 0)
        grants = re.search(r'"allow-run": \[(.*?)\]', self.text(".claude/luahook.json"), re.S)
        return set(re.findall(r'"(.*?)"', grants[1] if grants else ""))
