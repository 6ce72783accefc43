"""proc, and the ready-made scripts with the real programs that they run."""

import json
import os
import signal

from harness import ROOT, Case, alive, at_least, bash, fixture, wait_until


class Proc(Case):
    def run_sh(self, script, options="{}", *flags):
        code = f"print(require('json').encode(assert(require('proc').run({{'sh', '-c', [[{script}]]}}, {options}))))"
        answer = self.lua(code, "--allow-run=sh", *flags)
        return json.loads(answer.stderr) if answer.status == 0 else answer

    def test_a_result(self):
        result = self.run_sh(
            'cat; echo "$A$HOME $PWD" >&2; exit 3', "{stdin = 'in', env = {A = 'a', HOME = false}}"
        )
        self.assertEqual(
            result, {"code": 3, "stdout": "in", "stderr": f"a {self.project}\n", "timed_out": False}
        )

    def test_the_child_starts_clean(self):
        self.assertEqual(
            self.run_sh("exec ls /proc/self/fd")["stdout"].split(), ["0", "1", "2", "3"]
        )
        masks = self.run_sh("exec grep -E 'Sig(Blk|Ign)' /proc/self/status")["stdout"].split()[1::2]
        self.assertEqual([int(mask, 16) & 0x7FFFFFFF for mask in masks], [0, 0])

    def test_an_inherited_descriptor_does_not_reach_the_child(self):
        code = "print(require('proc').run({'ls', '/proc/self/fd'}).stdout)"
        with self.write("private", "").open() as file:
            answer = self.lua(code, "--allow-run=ls", pass_fds=[file.fileno()])
        self.assertEqual(answer.stderr.split(), ["0", "1", "2", "3"])

    def test_the_child_starts_in_the_given_folder(self):
        folder = self.write("src/a", "").parent
        self.assertEqual(self.run_sh("pwd -P", "{cwd = 'src'}")["stdout"], f"{folder}\n")

    def test_a_grant_covers_no_other_name_of_the_program(self):
        program = self.write("bin/list", "#!/bin/sh\n", 0o755)
        program.with_name("erase").symlink_to(program)
        answer = self.lua("require('proc').run({'bin/erase'})", "--allow-run=bin/list")
        self.assertFailedClosed(answer, "--allow-run=bin/erase")

    def test_floods_do_not_deadlock(self):
        result = self.run_sh("cat; echo end", "{stdin = ('x'):rep(1e7)}", "--timeout=60")
        self.assertLess(len(result["stdout"]), 5 << 20)
        self.assertTrue(result["stdout"].endswith("xend\n"))
        self.assertEqual(self.run_sh("exit 0", "{stdin = ('x'):rep(1e7)}")["code"], 0)

    def test_a_daemon_does_not_hold_the_hook(self):
        result = self.run_sh("sleep 100 & echo $!", "{}", "--timeout=60")
        self.addCleanup(os.kill, int(result["stdout"]), signal.SIGKILL)
        self.assertFalse(result["timed_out"])

    def test_the_whole_group_ends_at_its_timeout(self):
        result = self.run_sh("trap '' TERM; sleep 100 & echo $!; wait", "{timeout = 0.3}")
        self.assertEqual((result["timed_out"], result["code"]), (True, 137))
        self.assertTrue(wait_until(lambda: not alive(int(result["stdout"]))))

    def test_the_group_ends_with_the_hook(self):
        process = self.start(
            "--allow-run=sh",
            "-e",
            "require('proc').run({'sh', '-c', 'sleep 100 & echo $! >p; mv p pid; wait'})",
        )
        self.feed(process)
        pid = int(self.wait_for("pid").read_text())
        process.send_signal(signal.SIGALRM)
        self.assertFailedClosed(self.finish(process), "timed out")
        self.assertTrue(wait_until(lambda: not alive(pid)))

    def test_grants(self):
        self.write("bin/sh", "#!/bin/sh\n", 0o755)
        self.assertFailedClosed(
            self.lua("require('proc').run({'ls'})", "--allow-run=sh"), "--allow-run=ls"
        )
        self.assertFailedClosed(
            self.lua("require('proc').run({'bin/sh'})", "--allow-run=sh"), "--allow-run=bin/sh"
        )
        self.assertSilent(self.lua("assert(require('proc').run({'bin/sh'}))", "--allow-run=bin/sh"))
        self.assertFailedClosed(self.run_sh("", "{timeout = 9}"), "--timeout")
        self.assertFailedClosed(
            self.lua("require('proc').run('ls -l')", "--allow-run=*"), "no shell"
        )


class ReadyMade(Case):
    def test_each_runs_as_a_plain_file_and_ignores_other_events(self):
        scripts = {path.stem: path for path in at_least(7, (ROOT / "scripts").glob("*.lua"))}
        for script in scripts.values():
            for event in ["SessionEnd", "CwdChanged", "PreToolUse-Glob"]:
                self.assertSilent(self.hook(script, event=event))
        self.assertRefused(
            self.hook(scripts["guard-shell"], event=bash("git reset --hard")), "[git.reset-hard]"
        )

    def test_format_with_shfmt(self):
        self.write(".editorconfig", "[*.sh]\nshell_variant = bash\nindent_size = 2\n")

        def edit(name, text):
            path = self.write(name, text)
            event = fixture("PostToolUse-Write", tool_input={"file_path": str(path)})
            return self.lua("use('format')", "--allow-run=shfmt", event=event).own.get(
                "additionalContext"
            ), path.read_text()

        self.assertEqual(
            edit("a b/-x.sh", "echo    a\n"),
            ("shfmt reformatted a b/-x.sh after the edit, so its text has changed.", "echo a\n"),
        )
        self.assertEqual(edit("x.sh", "echo a\n"), (None, "echo a\n"))
        self.assertIn("syntax error", edit("x.sh", "if\n")[0])

    def test_git_context(self):
        def context():
            return self.lua("use('git-context')", "--allow-run=git", event="SessionStart").own.get(
                "additionalContext"
            )

        self.assertIsNone(context())
        self.git("init", "-b", "main")
        self.assertIn("Recent commits: none", context())
        self.git("commit", "--allow-empty", "-m", "First step")
        self.write("né.txt", "")
        self.assertRegex(
            context(),
            r"as of \d{4}-.*\nBranch: main\nUncommitted changes:\n\?\? né.txt\nRecent commits:\n\w+ First step",
        )

    def test_test_gate(self):
        def stop(event="Stop", **changes):
            code = "use('test-gate', {command = 'sh check'})"
            return self.lua(
                code, "--allow-run=git,sh", event=fixture(event, cwd=str(self.project), **changes)
            )

        self.git("init")
        self.write("check", "echo >>../runs; cat failure && echo took 0.$$s && exit 1; exit 0")
        stop("SessionStart")
        self.assertSilent(stop())
        self.assertFalse((self.scratch / "runs").exists())

        self.write("failure", "test_a failed")
        self.assertSilent(stop(background_tasks=[{"status": "running"}]))
        self.assertIn("test_a failed", stop().json["reason"])
        for turn in range(3):  # the same failure, after other changes
            self.write("other", "x" * turn)
            self.assertEqual(list(stop().json), ["systemMessage"])
        statuses = []
        for name in ["b", "cc", "ddd", "eeee"]:
            self.write("failure", f"test_{name} failed")
            statuses.append(stop(stop_hook_active=name != "b").status)
        self.assertEqual(statuses, [2, 2, 2, 0])
        (self.project / "failure").unlink()
        self.assertSilent(stop())
