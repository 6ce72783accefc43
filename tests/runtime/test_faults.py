"""With a script that denies, no fault lets the call through. THOROUGH=1 runs the full counts."""

import collections
import json
import os
import random
import resource
import signal
import subprocess
import sys
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from harness import (
    BUILD,
    LUAHOOK,
    ROOT,
    SANITIZED,
    SIGNALS,
    THOROUGH,
    Case,
    bash,
    everyday_commands,
)

DENY = ["-e", "if require('re').test(event.tool_input.command, 'h(e)l+o') then deny('No.') end"]


def block_signals():
    """A signal then waits until luahook lets it in, so none can come before its handlers."""
    signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS)


def report(text):
    if THOROUGH:
        print(f"\n{text}")


class Faults(Case):
    def run_once(self, command, event=None, **options):
        options = {
            "env": self.env,
            "cwd": self.project,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        } | options
        return subprocess.run(
            command, input=self.encode(event or "PreToolUse-Bash"), timeout=60, **options
        )

    def assertWholeRefusal(self, status, stdout, about=None):
        self.assertEqual(status, 2, about)
        answer = json.loads(stdout)
        denied = answer.get("hookSpecificOutput", {}).get("permissionDecision") == "deny"
        self.assertTrue(denied or answer["continue"] is False, about)

    def test_each_allocation_fails_in_turn(self):
        hooks = {
            "a regex": (DENY, None),
            "guard-shell": (["-e", "use('guard-shell')"], bash("git reset --hard")),
        }
        for name, (arguments, event) in hooks.items():
            for stays in [{}, {"FAIL_STAYS": "1"}]:
                at, runs = 1, 0
                while True:
                    env = self.env | stays | {"FAIL_AT": str(at)}
                    done = self.run_once([BUILD / "luahook-faulty", *arguments], event, env=env)
                    self.assertWholeRefusal(done.returncode, done.stdout, (at, done))
                    if b"[allocation failed]" not in done.stderr:
                        self.assertRegex(done.stdout, rb"No\.|git.reset-hard")
                        break
                    at, runs = at + (1 if THOROUGH or at < 20 else 61), runs + 1
                self.assertGreater(at, 1000)
                report(f"{name}, {'for good' if stays else 'once'}: {runs} allocations failed")

    def test_signals_at_random_moments(self):
        rng, outcomes, event = (
            random.Random(7),
            collections.Counter(),
            self.encode("PreToolUse-Bash"),
        )
        begun = time.perf_counter()
        for _ in range(20):
            self.run_once([LUAHOOK, *DENY])
        span = (time.perf_counter() - begun) / 20
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        for _ in range(18000 if THOROUGH else 440):
            number = rng.choice(list(SIGNALS))
            with subprocess.Popen(
                [LUAHOOK, *DENY], env=self.env, cwd=self.project, preexec_fn=block_signals, **pipes
            ) as process:
                os.write(process.stdin.fileno(), event)
                until = time.perf_counter() + rng.uniform(0, span * 0.7)
                while time.perf_counter() < until:
                    pass
                os.kill(process.pid, number)
                try:
                    stdout, stderr = process.communicate(timeout=60)
                finally:
                    process.kill()
            self.assertWholeRefusal(process.returncode, stdout, (number, stdout, stderr))
            self.assertRegex(stdout.decode(), rf"No\.|{SIGNALS[number]}")
            outcomes["the script's refusal" if b"No." in stdout else "luahook's refusal"] += 1
        report(f"signals: {dict(outcomes)}")

    def test_each_signal_before_the_event(self):
        for number, cause in SIGNALS.items():
            with self.subTest(number.name):
                process = self.start("--timeout=100", *DENY, preexec_fn=block_signals)
                process.send_signal(number)
                self.assertEqual(process.wait(30), 2)
                answer = json.load(process.stdout)
                self.assertIs(answer["continue"], False)
                self.assertIn(cause, answer["stopReason"])

    def test_the_deadline_at_random_moments(self):
        rng, outcomes = random.Random(8), collections.Counter()
        for _ in range(10000 if THOROUGH else 300):
            done = self.run_once([LUAHOOK, f"--timeout={rng.uniform(0.000001, 0.0012):.6f}", *DENY])
            self.assertWholeRefusal(done.returncode, done.stdout, done)
            self.assertRegex(done.stdout, rb"No\.|timed out")
            outcomes["timed out" if b"timed out" in done.stdout else "the script's refusal"] += 1
        report(f"deadlines: {dict(outcomes)}")
        self.assertGreater(outcomes["timed out"], 0)

    def test_closed_descriptors(self):
        for redirection in ["<&-", ">&-", "2>&-", "<&- >&- 2>&-", ">/dev/full", "2>/dev/full"]:
            for flags in [[], ["--audit"]]:
                done = self.run_once(
                    ["sh", "-c", f'exec "$@" {redirection}', "sh", LUAHOOK, *flags, *DENY]
                )
                self.assertEqual(done.returncode, 2, redirection)

    def test_no_file_can_take_a_closed_descriptors_place(self):
        code = "require('fs').write('up', '') while true do end"
        line = [LUAHOOK, "--timeout=600", "--allow-write=.", "-e", code]
        process = self.start("-c", 'exec "$@" >&- 2>&-', "sh", *line, program="sh")
        self.feed(process)
        self.wait_for("up")
        for number in [1, 2]:
            self.assertEqual(os.readlink(f"/proc/{process.pid}/fd/{number}"), os.devnull)

    def test_half_an_answer_never_exits_0(self):
        big = ["--timeout=0.5", "-e", "rewrite_input({command = ('x'):rep(1e6)})"]
        stuck = self.start(*big)
        self.feed(stuck)
        self.assertEqual(stuck.wait(30), 2)
        gone = self.start(*big)
        gone.stdout.close()
        self.feed(gone)
        self.assertEqual(gone.wait(30), 2)

    def test_a_slow_reader_gets_it_all(self):
        process = self.start(
            "--timeout=60", "-e", "deny(('x'):rep(3e5))", stderr=subprocess.DEVNULL
        )
        self.feed(process)
        time.sleep(0.3)
        self.assertWholeRefusal(2, process.stdout.read())
        self.assertEqual(process.wait(), 2)

    def test_inherited_signals(self):
        def ignore():
            for number in [*SIGNALS, signal.SIGCHLD]:
                signal.signal(number, signal.SIG_IGN)

        for setup in [block_signals, ignore]:
            code = "assert(require('proc').run({'false'}).code == 1) while true do end"
            self.assertFailedClosed(
                self.lua(code, "--timeout=0.5", "--allow-run=false", preexec_fn=setup), "timed out"
            )

    def test_a_deleted_folder_and_no_home(self):
        self.write("policy.lua", "use('guard-shell') use('protect-files')")
        doomed = [
            "sh",
            "-c",
            'mkdir gone && cd gone && rmdir ../gone && exec "$@"',
            "sh",
            LUAHOOK,
            "--audit",
            "policy.lua",
        ]
        for absent, cause in [
            ([], b"[git.reset-hard]"),
            (["HOME"], b"[git.reset-hard]"),
            (["HOME", "CLAUDE_PROJECT_DIR", "PATH"], b"working directory"),
        ]:
            env = {name: value for name, value in self.env.items() if name not in absent}
            done = self.run_once(doomed, bash("git reset --hard"), env=env)
            self.assertWholeRefusal(done.returncode, done.stdout, done)
            self.assertIn(cause, done.stdout)

    def test_a_disk_that_takes_nothing(self):
        code = "print(require('fs').write('x', 'text')) print(require('state').session.set('k', 1)) deny('No.')"
        self.write("x", "old")
        full = self.lua(
            code,
            "--allow-write=.",
            "--audit",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
        )
        self.assertRefused(full, "No.")
        self.assertEqual([path.read_text() for path in self.project.iterdir()], ["old"])
        self.assertRefused(
            self.lua(
                code, "--allow-write=.", "--audit", env=self.env | {"XDG_STATE_HOME": "/proc/none"}
            ),
            "No.",
        )

    @unittest.skipIf(SANITIZED, "the sanitizers need descriptors and address space of their own")
    def test_tight_limits(self):
        self.write("policy.lua", DENY[1])
        image = int(subprocess.check_output(["size", LUAHOOK]).split()[-3]) // 1024
        limits = (
            [f"-n {count}" for count in range(3, 14)]
            + [f"-v {image + room}" for room in range(700, 3500, 100)]
            + ["-s 64"]
        )
        for limit in limits:
            for flags in [[], ["--audit"]]:
                done = self.run_once(
                    [
                        "sh",
                        "-c",
                        f'ulimit {limit} && exec "$@"',
                        "sh",
                        LUAHOOK,
                        *flags,
                        "policy.lua",
                    ]
                )
                self.assertWholeRefusal(done.returncode, done.stdout, (limit, done))
                self.assertRegex(
                    done.stdout, rb"No\.|Too many open files|No file descriptors|memory", limit
                )

    def test_safe_commands_meet_no_refusal_under_load(self):
        cores = len(os.sched_getaffinity(0))
        for _ in range(8 * cores):
            self.start("-c", "while True: pass", program=sys.executable)
        commands = everyday_commands()
        events = [bash(commands[i % len(commands)]) for i in range(2000 if THOROUGH else 64)]
        with ThreadPoolExecutor(2 * cores) as pool:
            runs = list(
                pool.map(
                    lambda event: self.run_once(
                        [LUAHOOK, ROOT / "tests/bench/three-guards.lua"], event
                    ),
                    events,
                )
            )
        self.assertEqual([done for done in runs if done.returncode or done.stdout], [])
        report(f"under load: {len(runs)} safe commands, none refused")
