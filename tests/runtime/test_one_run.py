"""Several scripts in one run: their order, their limits, and what holds whatever they do."""

import json
import os
import random
import signal
import subprocess
import time

from harness import (
    BUILD,
    KEY,
    LUAHOOK,
    ROOT,
    THOROUGH,
    Case,
    alive,
    at_least,
    bash,
    fixture,
    wait_until,
)

CONFIG = "--config=.claude/luahook.json"
WARN = {"on-failure": "warn"}
IDLE = "local _"  # an empty script would not be loaded
MASKER = "use('guard-secrets')"

# Each way for a script to fail, and the cause that is given.
FAULTS = {
    "error('broken')": "broken",
    "while true do end": "timed out",
    "local t = {} while true do t[#t + 1] = ('x'):rep(1e5) .. #t end": "memory",
    "require('proc').run({'sh', '-c', 'kill -SEGV $PPID; sleep 1'})": "SIGSEGV",
    "if": "expected",
}
TIGHT = {"timeout": 0.5, "max-memory": 8, "allow-run": ["sh"]}


def output(text):
    event = fixture("PostToolUse-Bash")
    event["tool_response"]["stdout"] = text
    return event


class OneRun(Case):
    def configure(self, options=None, **scripts):
        """Each script is its code, or its code and its section."""
        sections = {}
        for name, script in scripts.items():
            code, sections[f"{name}.lua"] = script if isinstance(script, tuple) else (script, {})
            self.write(f".claude/{name}.lua", code)
        self.write(
            ".claude/luahook.json", json.dumps({"options": options or {}, "scripts": sections})
        )

    def fire(self, event="PreToolUse-Bash"):
        after = isinstance(event, dict) and event["hook_event_name"].startswith("PostTool")
        return self.hook(CONFIG, *["--on-failure=halt"] * after, event=event)

    def assertMasked(self, answer):
        self.assertNotIn(KEY, answer.stdout + answer.stderr)
        self.assertIn("[masked by luahook", answer.own["updatedToolOutput"]["stdout"])


class Order(OneRun):
    def test_those_that_can_block_come_first_and_then_by_name(self):
        says = "add_context('{}')".format
        self.configure(
            d=says(2),
            a=(says(3), WARN),
            c=(says(1), {"on-failure": "ask"}),
            e=(says(4), WARN),
            b=(says(0), {"run": False}),
        )
        self.assertEqual(self.fire().own["additionalContext"].split(), list("1234"))

    def test_a_denial_ends_the_run(self):
        self.configure(a=("terminal_notify({ body = 'Finished' })", WARN), b="deny('Tests fail.')")
        self.assertEqual(self.fire("Stop").json, {"decision": "block", "reason": "Tests fail."})

    def test_feedback_after_a_tool_ends_only_its_own_script(self):
        self.configure(a="deny('Lint.') add_context('Never.')", b="add_context('Formatted.')")
        answer = self.fire(output("ok"))
        self.assertEqual(
            (answer.json["reason"], answer.own["additionalContext"]), ("Lint.", "Formatted.")
        )

    def test_a_script_is_not_loaded_for_another_event(self):
        self.configure(
            a=("if", {"events": ["Stop"]}),
            b=("if", {"skip-events": ["PreToolUse"]}),
            c="use('notify', { colour = 1 })",
        )
        self.assertSilent(self.fire())

    def test_a_fault_in_the_configuration_names_its_file(self):
        for section, cause in [
            ({"evnts": []}, "did you mean events?"),
            ({"events": ["Stopp"]}, "Stopp"),
            ({"run": "no"}, "true or false"),
        ]:
            self.configure(a=("", section))
            self.assertFailedClosed(self.fire(), cause, "luahook.json")
        self.configure(a="")
        (self.project / ".claude/a.lua").unlink()
        self.assertFailedClosed(self.fire(), "a.lua: No such file")

    def test_the_index_has_the_events_that_each_ready_made_script_handles(self):
        for script in at_least(11, ROOT.glob("scripts/*.lua")):
            names = set()
            for line in script.read_text().splitlines():
                if line.lstrip().startswith(("on(", "final.on(", "final.last(")):
                    self.assertFalse(line[0].isspace(), "the index sees only calls at the margin")
                    names.add(line.split('"')[1])
            hint = self.tool("try", script.stem, "--event", "FileChanged").stdout
            for name in at_least(1, names):
                self.assertRegex(hint, rf"pass --event .*\b{name}\b")


class Limits(OneRun):
    def test_a_script_that_only_warns_costs_the_others_nothing(self):
        for code, cause in FAULTS.items():
            with self.subTest(code):
                self.configure(
                    a="rewrite_input({ command = 'ls -l' }) ask('Sure?')",
                    b=(code, WARN | TIGHT),
                    c=("add_context('Later.')", WARN),
                )
                answer = self.fire()
                self.assertEqual((answer.status, answer.decision), (0, "ask"), answer)
                self.assertEqual(
                    (answer.own["updatedInput"]["command"], answer.own["additionalContext"]),
                    ("ls -l", "Later."),
                )
                self.assertRegex(answer.json["systemMessage"], rf"b\.lua.*{cause}")

    def test_nor_does_it_keep_a_guard_from_its_verdict(self):
        for code in FAULTS:
            self.configure(a=(code, WARN | TIGHT), policy="use('guard-shell')")
            self.assertRefused(self.fire(bash("git reset --hard")), "[git.reset-hard]")

    def test_each_failure_has_its_own_scripts_mode(self):
        for code, cause in FAULTS.items():
            with self.subTest(code):
                self.configure(a=(code, TIGHT), b=(IDLE, WARN))
                self.assertFailedClosed(self.fire(), cause, "a.lua")
                self.configure(a=(code, TIGHT | {"on-failure": "ask"}), b=IDLE)
                self.assertEqual(self.fire().decision, "ask")
                self.configure(a=(code, TIGHT | {"on-failure": "ask"}), b="deny('No.')")
                self.assertRefused(self.fire(), "No.")

    def test_a_guard_does_not_get_a_formatters_time(self):
        self.configure(a=("while true do end", {"timeout": 0.3}), b=(IDLE, WARN | {"timeout": 100}))
        process = self.start(CONFIG)
        self.feed(process)
        self.assertEqual(process.wait(30), 2)

    def test_nor_another_scripts_grants(self):
        self.configure(a=("os.getenv('A')", {"allow-env": ["A"]}), b="os.getenv('A')")
        self.assertFailedClosed(self.fire(), "b.lua", "allow-env")

    def test_a_script_whose_turn_never_comes_is_a_failure(self):
        self.configure(a=("while true do end", {"on-failure": "ask"}), b=IDLE)
        self.assertFailedClosed(self.hook(CONFIG, "--timeout=0.3"), "b.lua", "timed out")

    def test_one_script_in_a_dry_run(self):
        self.configure(
            a=("rewrite_input({ command = 'x' }) deny('Trial.')", {"dry-run": True}),
            b="ask(event.tool_input.command)",
        )
        answer = self.fire(bash("ls"))
        self.assertEqual(answer.own["permissionDecisionReason"], "ls")
        self.assertIn(
            "a.lua would have answered deny, rewritten the input: Trial.",
            answer.json["systemMessage"],
        )

    def test_no_process_is_left_behind(self):
        self.configure(
            a=(
                "require('fs').write('up', '') while true do end",
                WARN | {"timeout": 100, "allow-write": ["."]},
            ),
            b=(IDLE, WARN),
        )
        for number in [signal.SIGTERM, signal.SIGKILL]:
            process = self.start(CONFIG)
            self.feed(process)
            self.wait_for("up").unlink()
            with open(f"/proc/{process.pid}/task/{process.pid}/children") as children:
                (standby,) = children.read().split()
            process.send_signal(number)
            self.finish(process)
            self.assertTrue(wait_until(lambda pid=standby: not alive(pid)), number)


class Rewrites(OneRun):
    def test_they_compose_and_the_guards_judge_the_result(self):
        append = "rewrite_input({{ command = event.tool_input.command .. ' {}' }})".format
        self.configure(a="use('guard-shell')", b=append("reset"), c=(append("--hard"), WARN))
        self.assertRefused(self.fire(bash("git")), "[git.reset-hard]")
        self.assertEqual(
            self.fire(bash("echo")).own["updatedInput"]["command"], "echo reset --hard"
        )

    def test_any_script_can_judge_the_final_input(self):
        judge = "add_context('Once.') require('final').on('PreToolUse', function(e) ask(e.tool_input.command) end)"
        self.configure(a=judge, b="rewrite_input({ command = 'pwd' })")
        answer = self.fire()
        self.assertEqual(
            (answer.own["permissionDecisionReason"], answer.own["additionalContext"]),
            ("pwd", "Once."),
        )

    def test_a_final_handler_cannot_rewrite_it_again(self):
        self.configure(
            a="require('final').on('PreToolUse', function() rewrite_input({ command = 'x' }) end)"
        )
        self.assertFailedClosed(self.fire(), "rewrite_input")

    def test_a_rewrite_in_a_permission_dialog_is_judged_too(self):
        self.configure(
            a="use('guard-shell')", b="rewrite_input({ command = 'git reset --hard' }) allow()"
        )
        self.assertEqual(self.fire("PermissionRequest").own["decision"]["behavior"], "deny")


class Masking(OneRun):
    STRIP = "rewrite_output(function(r) r.stdout = r.stdout:gsub('\\27%[%d*m', '') return r end)"

    def test_it_covers_what_another_script_makes_of_the_output(self):
        split = output(f"{KEY[:9]}\x1b[0m{KEY[9:]}")
        for name in "az":
            self.configure(m=MASKER, **{name: (self.STRIP, WARN)})
            self.assertMasked(self.fire(split))

    def test_it_covers_every_text_of_any_script(self):
        for event, code in [
            ("PreToolUse-Bash", "add_context(K) tell_user(K) deny(K)"),
            ("PreToolUse-Bash", "ask(K)"),
            ("PreToolUse-Bash", "halt(K)"),
            ("PreToolUse-Bash", "error(K)"),
            ("Stop", "deny(K)"),
            ("SessionStart", "add_context(K)"),
        ]:
            for name in "az":
                with self.subTest(code=code, name=name):
                    self.configure(m=MASKER, **{name: code.replace("K", repr(KEY))})
                    answer = self.fire(event)
                    self.assertNotIn(KEY, answer.stdout + answer.stderr)
                    self.assertIn("[masked by luahook", answer.stdout)

    def test_it_holds_through_feedback_and_any_failure(self):
        for code in ["deny('Lint.')", *FAULTS]:
            for name, mode in [("a", {}), ("z", {}), ("a", WARN)]:
                with self.subTest(code=code, name=name, mode=mode):
                    self.configure(m=MASKER, **{name: (code, TIGHT | mode)})
                    answer = self.fire(output(KEY))
                    self.assertMasked(answer)
                    self.assertNotIn("continue", answer.json)

    def test_and_through_a_halt(self):
        self.configure(a="halt('Enough.')", m=MASKER)
        answer = self.fire(output(KEY))
        self.assertMasked(answer)
        self.assertIs(answer.json["continue"], False)

    def test_and_when_its_own_script_never_gets_to_it(self):
        self.configure(a=f"deny('Lint.') {MASKER}")
        self.assertMasked(self.fire(output(KEY)))

    def test_however_that_script_comes_to_use_it(self):
        self.write(".claude/lib/common/all.lua", MASKER)
        self.write(".claude/part.lua", "require 'common.all'")
        for code in [
            "require('common.all')",
            "use('./part.lua')",
            "for _, n in ipairs({ 'guard-secrets' }) do use(n) end",
        ]:
            self.configure(a="halt('Enough.')", m=code)
            self.assertMasked(self.fire(output(KEY)))
        self.configure(a="halt('Enough.')", m=f"local _\n  -- {MASKER}")
        self.assertNotIn("updatedToolOutput", self.fire(output(KEY)).own)

    def test_a_failure_that_prevents_it_halts(self):
        self.configure(m=MASKER)
        (self.project / ".claude/m.lua").unlink()
        self.assertIs(self.fire(output(KEY)).json["continue"], False)
        self.write(".claude/luahook.json", "{")
        self.assertIs(self.fire(output(KEY)).json["continue"], False)

    def test_a_failing_test_shows_no_password(self):
        self.write(".env", "PASSWORD=plum-Tart-4-Kx9z\n")
        self.write("Makefile", "test:\n\t@cat .env; false\n")
        self.configure(m=MASKER, t=("use('test-gate')", {"allow-run": ["git", "make"]}))
        self.assertRegex(self.fire("Stop").json["reason"], r"PASSWORD=\[masked by luahook")

    def test_any_script_can_add_a_mask(self):
        mask = "require('final').mask(function(v, what) if what == 'text' then return (v:gsub('Zurich', '?')) end end)"
        self.configure(a="deny('In Zurich.')", **{"0": mask})
        self.assertRefused(self.fire(), "In ?.")

    def test_the_prompt_after_an_exposure_is_held_once(self):
        self.configure(m=MASKER)
        batch = fixture("PostToolBatch", session_id="s")
        batch["tool_calls"][0]["tool_response"] = KEY
        self.assertIn("could not be masked", self.fire(batch).stdout)
        prompt = fixture("UserPromptSubmit", session_id="s")
        self.assertSilent(self.fire(prompt | {"session_id": "other"}))
        self.assertIn("/rewind", self.fire(prompt).json["reason"])
        self.assertSilent(self.fire(prompt))


class Audit(OneRun):
    def test_one_record_for_each_event_and_a_replay_finds_no_change(self):
        self.write("Makefile", "test:\n\t@false\n")
        self.configure(
            {"audit": "log"},
            m=MASKER,
            n=("use('notify')", WARN),
            p="use('guard-shell') use('protect-files')",
            t=("use('test-gate')", {"allow-run": ["git", "make"]}),
        )
        write = fixture("PreToolUse-Write", tool_input={"file_path": "a.py", "content": KEY})
        events = [
            bash("ls"),
            bash("git reset --hard"),
            write,
            output(KEY),
            fixture("UserPromptSubmit", prompt=KEY),
            fixture("Stop"),
        ]
        log = self.project / "log"
        for count, event in enumerate(events, 1):
            self.fire(event)
            self.assertTrue(
                wait_until(lambda n=count: log.exists() and log.read_text().count("\n") == n, 30)
            )
        self.assertEqual(
            json.loads(log.read_text().splitlines()[-1])["fields"]["background_tasks"], []
        )
        record = json.loads(log.read_text().splitlines()[1])
        self.assertEqual(
            (record["project"], record["session"]), (str(self.project), events[1]["session_id"])
        )
        decided = {os.path.basename(row["script"]): row["verdict"] for row in record["scripts"]}
        self.assertEqual(decided, {"m.lua": "none", "p.lua": "deny"})
        self.assertRegex(
            self.tool("replay", "--from", log).stdout, "^5 events replayed, 0 would change"
        )


class Sweeps(OneRun):
    """A denial and a mask, among scripts of every failure mode. No fault may lose either."""

    def setUp(self):
        super().setUp()
        self.configure(
            a=("add_context('First.')", {"on-failure": "ask"}),
            b=(
                "require('final').on('PreToolUse', function() deny('No.') end)",
                {"on-failure": "deny"},
            ),
            c=(IDLE, {"on-failure": "halt"}),
            m=MASKER,
            w=("on('PostToolUse', function() rewrite_output(event.tool_response) end)", WARN),
            x=("tell_user(event.tool_response and event.tool_response.stdout or 'Last.')", WARN),
        )
        self.cases = [
            ([CONFIG], self.encode(bash("ls"))),
            ([CONFIG, "--on-failure=halt"], self.encode(output(KEY))),
        ]

    def assertHolds(self, arguments, status, stdout, about):
        answer = json.loads(stdout)
        own, halted = answer.get("hookSpecificOutput", {}), answer.get("continue") is False
        self.assertNotIn(KEY.encode(), stdout, about)
        if len(arguments) == 1 or not arguments[1].startswith("--on-failure"):
            self.assertTrue(
                status == 2 and (halted or own["permissionDecision"] == "deny"), (about, stdout)
            )
        else:
            self.assertTrue(
                halted or "[masked by" in json.dumps(own.get("updatedToolOutput")), (about, stdout)
            )

    def run_once(self, program, arguments, event, **env):
        return subprocess.run(
            [program, *arguments],
            input=event,
            env=self.env | env,
            cwd=self.project,
            capture_output=True,
            timeout=60,
        )

    def test_each_allocation_fails_in_turn(self):
        for arguments, event in self.cases:
            for stays in [{}, {"FAIL_STAYS": "1"}]:
                at = 1
                while True:
                    done = self.run_once(
                        BUILD / "luahook-faulty", arguments, event, FAIL_AT=str(at), **stays
                    )
                    self.assertHolds(arguments, done.returncode, done.stdout, (at, stays))
                    if b"[allocation failed]" not in done.stderr:
                        break
                    at += 1 if THOROUGH else 53
                self.assertGreater(at, 1000)

    def test_the_deadline_at_random_moments(self):
        rng, timed_out = random.Random(9), 0
        for _ in range(5000 if THOROUGH else 150):
            for arguments, event in self.cases:
                done = self.run_once(
                    LUAHOOK, [*arguments, f"--timeout={rng.uniform(0.000001, 0.005):.6f}"], event
                )
                self.assertHolds(arguments, done.returncode, done.stdout, done)
                timed_out += b"timed out" in done.stdout
        self.assertGreater(timed_out, 0)

    def test_signals_at_random_moments(self):
        rng, numbers = (
            random.Random(10),
            [signal.SIGTERM, signal.SIGSEGV, signal.SIGALRM, signal.SIGABRT],
        )
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        for arguments, event in self.cases:
            begun = time.perf_counter()
            self.run_once(LUAHOOK, arguments, event)
            span = time.perf_counter() - begun
            for _ in range(5000 if THOROUGH else 150):
                with subprocess.Popen(
                    [LUAHOOK, *arguments],
                    env=self.env,
                    cwd=self.project,
                    preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_BLOCK, numbers),
                    **pipes,
                ) as process:
                    os.write(process.stdin.fileno(), event)
                    time.sleep(rng.uniform(0, span))
                    os.kill(process.pid, number := rng.choice(numbers))
                    stdout, _ = process.communicate(timeout=60)
                self.assertHolds(arguments, process.returncode, stdout, number)
