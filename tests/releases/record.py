#!/usr/bin/env python3
"""Has a release write its fixtures: record.py LUAHOOK

They go to tests/releases/VERSION/, and are never edited. The run takes place in a mount namespace
with an empty /home, so that every path in them is under /home/dev. A name's leading dot is kept
as "dot-", so that no agent takes a fixture for its settings, and a script's name gains ".txt", so
that no formatter touches it.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from harness import KEY, bash, fixture

HERE = Path(__file__).resolve().parent
HOME, PROJECT = Path("/home/dev"), Path("/home/dev/project")
STATE = HOME / ".local/state/luahook"
ENV = {"HOME": str(HOME), "CLAUDE_PROJECT_DIR": str(PROJECT), "PATH": f"{HOME}/bin:/usr/bin:/bin"}
HOOKS = "guard-shell protect-files guard-secrets format notify git-context test-gate".split()
STORES = """
local json, state = require("json"), require("state")
assert(state.session.set("budget.calls", 12))
assert(state.session.set("seen", { "a.c", "né.c" }))
assert(state.project.set("last", { ok = false, ratio = 0.5, note = 'a "b"\\n', none = json.null }))
assert(state.project.set("empty", { list = json.array(), table = {} }))
"""


def luahook(*arguments, event=None):
    options = {"env": ENV, "cwd": PROJECT, "text": True, "capture_output": True}
    return subprocess.run(["luahook", *arguments], input=json.dumps(event), **options)


def keep(source, target):
    for file in source.rglob("*"):
        name = f"/{file.relative_to(source)}".replace("/.", "/dot-")[1:]
        name += ".txt" if file.suffix == ".lua" else ""
        if (
            file.is_file()
            and "luahook-types" not in name
            and name not in ("Makefile", "dot-editorconfig")
        ):
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target / name)


def record(binary):
    (HOME / "bin").mkdir(parents=True)
    (HOME / "bin/luahook").symlink_to(binary)
    PROJECT.mkdir()
    target = HERE / luahook("--version").stdout.split()[1]
    target.mkdir()

    for name, flags in {"init": [], "init-mcp": ["--mcp"]}.items():
        shutil.rmtree(PROJECT)
        PROJECT.mkdir()
        (PROJECT / "Makefile").touch()
        (PROJECT / ".editorconfig").write_text("[*.sh]\nshell_variant = bash\n")
        luahook("init", *flags, *HOOKS).check_returncode()
        keep(PROJECT, target / name)

    luahook("-e", STORES, event=bash("ls", session_id="first-session")).check_returncode()
    for *flags, event in [
        [bash("git status")],
        [bash("git reset --hard")],
        [bash("git stash drop")],
        [bash(f"echo {KEY}")],
        [fixture("PreToolUse-Read", tool_input={"file_path": f"{PROJECT}/.env"})],
        ["--dry-run", bash("git push --force")],
        ["-e", "error('broken')", bash("ls")],
        [fixture("UserPromptSubmit")],
        [fixture("PostToolUse-Bash")],
        [fixture("Stop")],
    ]:
        luahook("--audit", ".claude/policy.lua", *flags, event=event)
        time.sleep(0.5)  # the writer may outlast the hook
    keep(STATE, target / "state")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if "EMPTY_HOME" not in os.environ:
        os.environ["EMPTY_HOME"] = "1"
        shell = ["sh", "-c", 'mount -t tmpfs none /home && exec "$@"', "sh"]
        os.execvp("unshare", ["unshare", "-r", "--mount", *shell, sys.executable, *sys.argv])
    record(Path(sys.argv[1]).resolve())
