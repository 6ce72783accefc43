"""What the Python suites share: the binary, scratch folders, events and answers."""

import contextlib
import json
import os
import platform
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("BUILD", "build")
LUAHOOK = str(ROOT / os.environ.get("LUAHOOK", BUILD / "luahook"))  # the binary under test
SANITIZED = "ASAN_OPTIONS" in os.environ
EMULATED = "qemu" in Path(LUAHOOK).parts
THOROUGH = "THOROUGH" in os.environ  # the full counts, for `make test-faults`
KEY = "ghp_" + "aB3dE6gH9" * 4  # made up; in two parts, so that no scanner takes it for real
INHERITED = {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}
PATH = f"{Path(LUAHOOK).parent}:/usr/local/bin:/usr/bin:/bin"
FIXTURES = {path.stem: path for path in sorted((ROOT / "tests/events/claude").rglob("*.json"))}

# Each signal that luahook answers, and the cause that it gives.
SIGNALS = {
    signal.SIGALRM: "timed out",
    **{
        signal.Signals[name]: f"stopped by {name}"
        for name in "SIGTERM SIGINT SIGHUP SIGQUIT SIGXCPU".split()
    },
    **{
        signal.Signals[name]: f"crashed with {name}"
        for name in "SIGSEGV SIGBUS SIGILL SIGFPE SIGABRT SIGTRAP".split()
    },
}

RUNAWAYS = {
    "a loop": "while true do end",
    "a loop in pcall": "while true do pcall(function() while true do end end) end",
    "a Lua pattern": "('a'):rep(99):find(('a*'):rep(30) .. 'b')",
    "a PCRE2 pattern": "while true do pcall(require('re').test, ('a'):rep(60) .. '!', '^(a|aa)+$') end",
    "table.move": "table.move({}, 1, 1 << 60, 2)",
    "string.rep": "string.rep('', 1 << 60)",
}


def at_least(count, found):
    """What a test read or searched for, as a list. A loop over too few would pass unseen."""
    found = list(found)
    assert len(found) >= count, f"found {len(found)}, and expected at least {count}"
    return found


def fixture(name, **changes):
    """An event that was captured from the real client."""
    return json.loads(FIXTURES[name].read_text()) | changes


def bash(command, **changes):
    return fixture("PreToolUse-Bash", tool_input={"command": command}, **changes)


def everyday_commands():
    """Made-up commands in the mix that an agent sends. They are never run. ¶ is a line break."""
    lines = (ROOT / "tests/bench/commands.txt").read_text().splitlines()
    return at_least(40, (line.replace("¶", "\n") for line in lines))


def evaluate(code, value=None, *flags, env=None):
    """What Lua code returns, run as a hook's script with `input` set to the value."""
    script = f'input = event.input print(require("json").encode((function() {code} end)()))'
    done = subprocess.run(
        [LUAHOOK, *flags, "-e", script],
        input=json.dumps({"hook_event_name": "Stop", "cwd": "/home/dev/project", "input": value}),
        env=env or {"HOME": "/home/dev", **INHERITED},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stderr)


def npm_package(project):
    """Lays luahook out in a project as `npm install` does, and gives the command's path."""
    package, command = project / "node_modules/luahook", project / "node_modules/.bin/luahook"
    for folder in [package / f"linux-{platform.machine()}", command.parent]:
        folder.mkdir(parents=True)
    shutil.copy(LUAHOOK, package / f"linux-{platform.machine()}/luahook")
    shutil.copy(ROOT / "host/npm/hook.sh", package)
    shutil.copyfile(ROOT / "host/npm/launcher.sh", package / "luahook")
    (package / "luahook").chmod(0o755)
    command.symlink_to("../luahook/luahook")
    return command


def with_time_to_start(argument):
    """An emulator takes some tenths of a second to start a run, so a short deadline gets longer."""
    seconds = re.fullmatch(r"--timeout=(0\.\d+)", str(argument))
    return f"--timeout={float(seconds[1]) + 2}" if seconds and EMULATED else str(argument)


def wait_until(condition, seconds=10):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.005)
    return condition()


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Answer:
    def __init__(self, status, stdout, stderr):
        self.status, self.stdout = status, stdout.decode()
        self.stderr = stderr.decode(errors="replace")

    @property
    def json(self):
        return json.loads(self.stdout) if self.stdout else {}

    @property
    def own(self):
        return self.json.get("hookSpecificOutput", {})

    @property
    def decision(self):
        return self.own.get("permissionDecision")

    def __repr__(self):
        return f"status {self.status}, stdout {self.stdout[:2000]!r}, stderr {self.stderr[:2000]!r}"


class Case(unittest.TestCase):
    """Each test has a scratch home and project, and an environment that names nothing else."""

    maxDiff = None

    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp(prefix="luahook-")).resolve()
        self.addCleanup(shutil.rmtree, self.scratch, ignore_errors=True)
        self.home, self.project = self.scratch / "home", self.scratch / "my projét"
        self.home.mkdir()
        self.project.mkdir()
        self.env = {"HOME": str(self.home), "CLAUDE_PROJECT_DIR": str(self.project), "PATH": PATH}
        self.env |= INHERITED | {"LUAHOOK_MANAGED_SETTINGS": str(self.scratch / "managed")}
        self.env["GEMINI_CLI_SYSTEM_SETTINGS_PATH"] = str(self.home / "system/settings.json")

    def write(self, name, content, mode=None):
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if mode:
            path.chmod(mode)
        return path

    def wait_for(self, name):
        self.assertTrue(wait_until((self.project / name).exists, 30), name)
        return self.project / name

    def encode(self, event):
        """An event as bytes. The fixtures' project becomes the scratch one."""
        if isinstance(event, bytes):
            return event
        text = json.dumps(fixture(event) if isinstance(event, str) else event)
        return text.replace("/home/dev/project", json.dumps(str(self.project))[1:-1]).encode()

    def start(self, *arguments, program=LUAHOOK, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        options = {"cwd": self.project, "env": self.env} | pipes | options
        process = subprocess.Popen([program, *map(with_time_to_start, arguments)], **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def feed(self, process, event="PreToolUse-Bash"):
        """Sends a started hook its event, without waiting for the answer."""
        process.stdin.write(self.encode(event))
        process.stdin.flush()

    def finish(self, process, stdin=None):
        stdout, stderr = process.communicate(stdin, timeout=120)
        return Answer(process.returncode, stdout or b"", stderr or b"")

    def hook(self, *arguments, event="PreToolUse-Bash", **options):
        process = self.start(*arguments, **options)
        return self.finish(process, self.encode(event) if process.stdin else None)

    def lua(self, code, *flags, **options):
        return self.hook(*flags, "-e", code, **options)

    def tool(self, *arguments, **options):
        """Runs a subcommand."""
        return self.hook(*arguments, event=b"", **options)

    def git(self, *arguments, cwd=None):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        done = self.tool(*identity, *arguments, program="git", cwd=cwd or self.project)
        self.assertEqual(done.status, 0, done)
        return done.stdout.strip()

    def assertSilent(self, answer):
        self.assertEqual((answer.status, answer.stdout), (0, ""), answer)

    def assertRefused(self, answer, reason, *texts):
        """A tool call is refused in all three ways, for a reason that has these texts."""
        self.assertEqual((answer.status, answer.decision), (2, "deny"), answer)
        for text in (reason, *texts):
            self.assertIn(text, answer.own["permissionDecisionReason"])
            self.assertIn(text, answer.stderr)

    def assertFailedClosed(self, answer, cause, *texts):
        """The cause is required: a slip in the test's own script would fail closed too."""
        self.assertRefused(answer, "The agent cannot fix this", cause, *texts)
        self.assertTrue(answer.own["permissionDecisionReason"].startswith("luahook: "), answer)

    def in_terminal(self, *arguments, **options):
        """What a command prints with a terminal for its stdin, stdout and stderr."""
        ours, theirs = os.openpty()
        self.addCleanup(os.close, ours)
        self.start(*arguments, stdin=theirs, stdout=theirs, stderr=theirs, **options)
        os.close(theirs)
        output = b""
        with contextlib.suppress(OSError):  # Linux ends it with EIO
            while chunk := os.read(ours, 65536):
                output += chunk
        return output.decode()
