#!/usr/bin/env python3
"""Runs the suites, one on each core: run.py [--client | --extra | --release] [NAME...]

The Python suites see luahook from outside. Each is a test_*.py in tests/ or in a folder of it, and
its NAME has no folder: test_faults, or test_faults.Faults.test_tight_limits. A Lua suite runs on
`luahook test`, and its NAME is its path. LUAHOOK names another binary than build/luahook.
"""

import io
import os
import re
import subprocess
import sys
import tempfile
import time
import unittest
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from harness import INHERITED, LUAHOOK, PATH, ROOT, at_least

APART = ["client", "extra", "release"]  # their suites run only when asked for, and with no network
PARTS = {}  # by name: the tests of one Python class, or None for a Lua suite


def isolate():
    """Starts this program again in a network namespace that has only loopback."""
    if "LOOPBACK_ONLY" not in os.environ:
        os.environ["LOOPBACK_ONLY"] = "1"
        shell = ["sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"]
        os.execvp(
            "unshare", ["unshare", "--map-root-user", "--net", *shell, sys.executable, *sys.argv]
        )


def python_suites(group):
    """The names of the suites in one of APART, or else of the rest. Each can then be imported."""
    files = [*ROOT.glob("tests/test_*.py"), *ROOT.glob("tests/*/test_*.py")]
    sys.path += sorted({str(file.parent) for file in files})
    folders = {group} if group else {file.parent.name for file in files} - set(APART)
    names = sorted(file.stem for file in files if file.parent.name in folders)
    assert len({file.stem for file in files}) == len(files), "two suites have one name"
    return at_least(2 if group else 15, names)


def lua_suites():
    files = [*ROOT.glob("tests/**/*_test.lua"), *ROOT.glob("examples/**/*_test.lua")]
    return at_least(10, sorted(str(file.relative_to(ROOT)) for file in files))


def add_tests(suite):
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            add_tests(test)
        else:
            PARTS.setdefault(test.id().rpartition(".")[0], []).append(test)


def run_lua(path):
    with tempfile.TemporaryDirectory() as home:
        env = {"HOME": home, "PATH": PATH, **INHERITED}
        command = [LUAHOOK, "test", "--timeout=600", path]
        done = subprocess.run(command, cwd=ROOT, env=env, stdout=subprocess.PIPE, text=True)
    counts = re.search(r"^(\d+) passed, (\d+) failed\n\Z", done.stdout, re.M)
    if not counts:
        return 0, 1, done.stdout
    return int(counts[1]), int(counts[2]), done.stdout[: counts.start()]


def run_python(tests):
    output = io.StringIO()
    result = unittest.TextTestRunner(stream=output, verbosity=0).run(unittest.TestSuite(tests))
    failed = {getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors}
    passed = max(result.testsRun - len(failed) - len(result.skipped), 0)
    return passed, len(failed), output.getvalue()


def run_part(name):
    started = time.monotonic()
    passed, failed, output = run_python(PARTS[name]) if PARTS[name] else run_lua(name)
    summary = f"{name}: {passed} of {passed + failed} in {time.monotonic() - started:.0f} s"
    return passed, failed, (output if failed else "") + summary


def main(names):
    group = next((folder for folder in APART if f"--{folder}" in names), None)
    if group:
        isolate()
        names.remove(f"--{group}")
    every = python_suites(group) + ([] if group else lua_suites())
    for name in names or every:
        if name.endswith(".lua"):
            PARTS[name] = None
        else:
            add_tests(unittest.defaultTestLoader.loadTestsFromName(name))
    passed = failed = 0
    with ProcessPoolExecutor(len(os.sched_getaffinity(0)), get_context("fork")) as pool:
        for good, bad, report in pool.map(run_part, PARTS):
            passed, failed = passed + good, failed + bad
            print(report, flush=True)
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
