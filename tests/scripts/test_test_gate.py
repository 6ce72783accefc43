"""test-gate, with real runners and real repositories."""

import resource
import shutil
import signal

from harness import fixture
from real_tools import RealTools

COUNTED = "{ command = { 'sh', '-c', 'echo >>../runs; test ! -e ../broken' } }"


def fill_the_disk():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))


class TestGate(RealTools):
    HOOK, PROGRAMS = "test-gate", "node npm"
    FOLDER = "my projét"  # pytest takes no brackets

    def setUp(self):
        super().setUp()
        self.git("init")

    def gate(self, options="{}", event="Stop", grant="*", limit=None, **changes):
        return self.lua(
            f"use('test-gate', {options})",
            f"--allow-run={grant}",
            "--timeout=100",
            "--on-failure=deny",
            event=fixture(event, cwd=str(self.project), **changes),
            preexec_fn=limit,
        )

    def runs(self):
        runs = self.scratch / "runs"
        return len(runs.read_text()) if runs.exists() else 0

    def assertNoTests(self, files, options="{}"):
        session = str(files)
        self.lay(files)
        answer = self.gate(options, session_id=session)
        self.assertEqual((answer.status, list(answer.json)), (0, ["systemMessage"]), answer)
        self.assertIn("found no tests", answer.stdout)
        self.write("changed", session)
        self.assertSilent(self.gate(options, session_id=session))

    def test_no_tests_is_no_failure_and_is_said_once(self):
        placeholder = """{"scripts": {"test": "echo \\"Error: no test specified\\" && exit 1"}}"""
        self.assertNoTests({"package.json": "{}"})
        self.assertNoTests({"package.json": placeholder})
        self.assertNoTests({"package.json": '{"scripts": {}}'}, "{ command = 'npm test' }")
        self.assertNoTests({"Makefile": "all:\n"})
        self.assertNoTests({"pyproject.toml": ""})
        self.assertNoTests({"pytest.ini": ""}, "{ command = 'pytest -qq' }")

    def test_no_tests_however_the_runner_is_called(self):
        self.assertNoTests({"GNUmakefile": "all:\n"})
        self.assertNoTests({"d/Makefile": "all:\n"}, "{ command = 'make -s -C d check' }")
        self.assertNoTests({"GNUmakefile": "test:\n\tpytest\n"})
        self.assertNoTests({"package.json": "{}"}, "{ command = 'npm run test:unit' }")
        self.assertNoTests({"pytest.ini": "[pytest]\nwarns = 1\n"})

    def test_a_runner_with_no_tests_gives_way_to_the_next(self):
        self.lay({"pyproject.toml": "[tool.ruff]", "Makefile": "test:\n\tfalse\n"})
        self.assertIn("`make test` failed", self.gate().json.get("reason", ""))

    def test_a_package_with_no_tests_hides_no_failure_of_another(self):
        top = '{"workspaces": ["a", "b"], "scripts": {"test": "npm test --workspaces"}}'
        self.lay({"package.json": top, "a/package.json": '{"name": "a"}'})
        self.write("b/package.json", '{"name": "b", "scripts": {"test": "exit 1"}}')
        self.assertIn("`npm test` failed", self.gate().json.get("reason", ""))

    def test_what_looks_like_no_tests_still_fails(self):
        self.write("package.json", "{}")
        for text in "test: lost\n", "test:\n\t$(MAKE) -C sub test\n", "test:\n\texit 5\n":
            self.lay({"Makefile": text, "sub/Makefile": "all:\n"})
            self.assertIn(
                "`make test` failed", self.gate(session_id=text).json.get("reason", ""), text
            )
        self.assertEqual(self.gate("{ command = { 'sh', '-c', 'exit 5' } }").status, 2)

    def test_make_with_nothing_to_do_has_run_no_tests(self):
        self.assertNoTests({"Makefile": "all:\n", "test/a": ""})
        self.assertIn("no test rule", self.notes())
        self.assertNoTests({"Makefile": "test:\n\tfalse\n"}, "{ command = 'make -s test' }")
        self.write("Makefile", ".PHONY: test\ntest:\n\t@true\n")
        self.assertSilent(self.gate())

    def test_the_tests_run_as_in_ci(self):
        self.write("package.json", '{"scripts": {"test": "echo CI is $CI; false"}}')
        self.assertIn("CI is true", self.gate().json["reason"])

    def test_init_grants_the_package_manager_alone(self):
        self.assertIn("test-gate found no tests", self.notes())
        self.write(self.bin / "pnpm", "", 0o755)
        self.lay({"package.json": '{"scripts": {"test": "x"}}', "pnpm-lock.yaml": ""})
        self.assertEqual(self.granted_by_init(), {"git", "pnpm"})

    def test_a_guess_that_is_not_granted_does_not_block(self):
        for files, grant in (
            ({"pytest.ini": ""}, "pytest"),
            ({"package.json": "{}", "Makefile": ""}, "make"),
        ):
            self.lay(files)
            self.assertIn(f"--allow-run={grant}", self.gate(grant="git").json["systemMessage"])
        self.write("Cargo.toml", "")
        (self.project / "package.json").unlink()
        self.assertIn("--allow-run=cargo", self.gate(grant="git").json["reason"])

    def test_an_edit_in_a_submodule_that_was_dirty(self):
        self.write("sub/a", "1")
        for command in ["init"], ["add", "."], ["commit", "-m", "One"]:
            self.git(*command, cwd=self.project / "sub")
        self.git("submodule", "add", "./sub")
        self.git("commit", "-m", "One")
        self.git("config", "diff.ignoreSubmodules", "all")
        self.write("sub/a", "22")
        self.gate(COUNTED, "SessionStart")
        self.gate(COUNTED)
        self.assertEqual(self.runs(), 0)
        self.write("sub/a", "333")
        self.gate(COUNTED)
        self.assertEqual(self.runs(), 1)

    def test_a_status_of_over_4_mib(self):
        folder = "/".join(["d" * 250] * 12)
        for number in range(1500):
            self.write(f"{folder}/{number:04}", "")
        self.gate(COUNTED, "SessionStart")
        self.write(f"{folder}/0750", "changed")
        self.gate(COUNTED)
        self.assertEqual(self.runs(), 1)

    def test_the_tests_decide_where_nothing_can_be_stored(self):
        self.env["HOME"] = str(self.write("../file", ""))
        self.assertSilent(self.gate(COUNTED, "SessionStart"))
        self.assertSilent(self.gate(COUNTED))
        self.write("../broken", "")
        self.assertIn("failed with exit code 1", self.gate(COUNTED).json["reason"])
        self.assertEqual(list(self.gate(COUNTED, stop_hook_active=True).json), ["systemMessage"])
        self.assertEqual(self.runs(), 3)

    def test_a_full_disk(self):
        self.write("a", "")
        self.assertSilent(self.gate(COUNTED, limit=fill_the_disk))
        self.assertEqual(self.runs(), 1)

    def test_pytest_in_the_projects_environment(self):
        self.lay({"pyproject.toml": "", "test_a.py": "def test_sum():\n    assert 0\n"})
        self.write(".venv/bin/pytest", '#!/bin/sh\necho own; exec /usr/bin/pytest "$@"', 0o755)
        for name in "git", "sh":
            (self.bin / name).symlink_to(shutil.which(name))
        self.env["PATH"] = self.env["PATH"].partition(":/usr")[0]
        self.assertEqual(self.granted_by_init(), {"git", ".venv/bin/pytest"})
        reason = self.gate(grant="git,.venv/bin/pytest").json["reason"]
        self.assertRegex(reason, r"output:\nown(?s:.*)FAILED test_a.py::test_sum")

    def test_a_command_in_the_home_folder(self):
        self.write("a", "")
        self.write(self.home / "bin/check", '#!/bin/sh\necho "got $1"; exit 1', 0o755)
        for i, command in enumerate(["'~/bin/check ~/x'", "{ '~/bin/check', '~/x' }"]):
            answer = self.gate(
                f"{{ command = {command} }}", "Stop", "git,~/bin/check", session_id=f"s{i}"
            )
            self.assertIn(f"got {self.home}/x", answer.json["reason"])
