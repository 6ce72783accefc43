"""--audit, --dry-run, log and replay."""

import fcntl
import json
import re

from harness import KEY, Case, bash, fixture, wait_until

# A record as format 1 has it. Every later version must read this line.
FORMAT_1 = (
    '{"duration_ms":1.2,"event":"PreToolUse","fields":{"cwd":"/home/dev/project","session_id":"s"},'
    '"input":{"command":"git reset --hard"},"line":3,"reason":"No.","script":"/p.lua",'
    '"time":"2026-12-25T10:00:00Z","tool":"Bash","verdict":"deny","version":1}\n'
)


class Logged(Case):
    def setUp(self):
        super().setUp()
        self.log = self.home / ".local/state/luahook/audit.jsonl"

    def records(self, count):
        """The writer may outlast the hook."""

        def lines():
            return [
                line
                for file in sorted(self.log.parent.glob("audit*"), reverse=True)
                for line in file.read_bytes().splitlines(True)
            ]

        wait_until(lambda: sum(line.endswith(b"\n") for line in lines()) >= count, 30)
        self.assertEqual(len(lines()), count)
        return [json.loads(line) for line in lines()]


class Audit(Logged):
    def test_a_record(self):
        path = self.write("p.lua", "\ndeny('No: ' .. event.tool_input.command)")
        self.assertRefused(self.hook("--audit", "p.lua", event=bash(f"echo {KEY}")), "No: echo")
        (record,) = self.records(1)
        masked = "echo [masked by luahook: GitHub token]"
        wanted = {
            "version": 1,
            "event": "PreToolUse",
            "tool": "Bash",
            "input": {"command": masked},
            "verdict": "deny",
        }
        self.assertEqual(
            record, record | wanted | {"reason": "No: " + masked, "script": str(path), "line": 2}
        )
        self.assertGreater(record["duration_ms"], 0)
        self.assertEqual(self.log.stat().st_mode & 0o777, 0o600)

    def test_a_long_string_is_cut(self):
        self.assertSilent(self.lua("", "--audit", event=bash("x" * 300_000)))
        (record,) = self.records(1)
        self.assertLessEqual(len(record["input"]["command"]), 256 * 1024)
        self.assertIs(record["altered"], True)

    def test_no_tool_output_is_logged(self):
        for count, name in enumerate(["PostToolUse-Bash", "PostToolBatch"], 1):
            self.assertIn("tool_response", json.dumps(fixture(name)))
            self.assertSilent(self.lua("", "--audit", event=name))
            self.assertNotIn("tool_response", json.dumps(self.records(count)))

    def test_a_rotation_keeps_five_older_files(self):
        older = [self.write(f"{self.log}.{age}", f"age {age}") for age in range(1, 6)]
        self.write(self.log, "age 0".ljust(10 << 20))
        self.assertSilent(self.lua("", "--audit"))
        self.assertTrue(wait_until(lambda: "1 run," in self.tool("log", self.log).stdout))
        self.assertEqual(
            [file.read_text().strip() for file in older], [f"age {age}" for age in range(5)]
        )
        self.assertCountEqual(self.log.parent.iterdir(), [self.log, *older])

    def test_failures_are_logged_and_answers_stay_the_same(self):
        runs = [
            ("", "Stop"),
            ("error()", "Stop"),
            ("while true do end", "PreToolUse-Bash"),
            ("", b"{"),
        ]
        for count, (code, event) in enumerate(runs, 1):
            plain, audited = (
                self.lua(code, "--timeout=0.5", *flags, event=event) for flags in [[], ["--audit"]]
            )
            self.assertEqual(vars(plain), vars(audited))
            self.assertEqual("failure" in self.records(count)[-1], count > 1)

    def test_fifty_hooks_across_a_rotation(self):
        self.write(self.log, FORMAT_1 * 25000)
        processes = [self.start("--audit", "--timeout=60", "-e", "") for _ in range(50)]
        for i, process in enumerate(processes):
            self.feed(process, bash(f"{i} " + "x" * 200_000))
        for process in processes:
            self.assertSilent(self.finish(process))
        commands = [record["input"]["command"] for record in self.records(25050)[25000:]]
        self.assertCountEqual(commands, [f"{i} " + "x" * 200_000 for i in range(50)])
        self.assertTrue(self.log.with_suffix(".jsonl.1").exists())

    def test_a_stuck_lock_a_torn_line_and_a_bad_place_change_no_verdict(self):
        with self.write(self.log, '{"torn').open() as held:
            fcntl.flock(held, fcntl.LOCK_EX)
            self.assertSilent(self.lua("", "--audit"))
        self.assertTrue(wait_until(lambda: self.log.read_text().endswith("}\n")))
        self.assertIn("1 run, 1 none; 0 failures; skipped 1 line", self.tool("log").stdout)
        self.assertSilent(self.lua("", "--audit=/proc/none/log"))


class DryRun(Logged):
    def test_it_enforces_nothing_and_reports(self):
        for code, text in {
            "deny('No.')": "deny: No.",
            "allow()": "allow",
            "rewrite_input({})": "rewritten",
            "error('oops')": "oops",
            "halt('x')": "halt",
        }.items():
            answer = self.lua(code, "--dry-run", "--audit")
            self.assertEqual((answer.status, list(answer.json)), (0, ["systemMessage"]))
            self.assertIn(text, answer.json["systemMessage"])
        self.assertTrue(all(record["dry_run"] for record in self.records(5)))
        self.assertSilent(self.lua("", "--dry-run"))
        self.assertSilent(self.lua("", "--dry-run", event=b"{"))


class Reading(Logged):
    def setUp(self):
        super().setUp()
        quiet = (
            FORMAT_1.replace("git reset --hard", "ls \\u001b[2J")
            .replace('"deny"', '"none"')
            .replace("2026", "2020")
        )
        self.write(self.log, "\ufeff" + FORMAT_1 + "not json\n[1]\n" + quiet.replace("\n", "\r\n"))

    def test_log(self):
        shown = self.tool("log").stdout
        self.assertRegex(
            shown,
            r"(?s)deny  Bash  git reset --hard\n    No\..*ls \\x1b\[2J.*2 runs.*skipped 2 lines",
        )
        for flags, count in {
            "--verdict=deny": 1,
            "--verdict=failure": 0,
            "--tool=Read": 0,
            "--session=s": 2,
            "--session=other": 0,
            "--since=2025-01-01": 1,
            "--grep=reset": 1,
            "--event=PreToolUse": 2,
        }.items():
            done = self.tool("log", "--json", flags)
            self.assertEqual((done.status, len(done.stdout.splitlines())), (0, count), flags)
        self.assertIn("1  /p.lua:3", self.tool("log", "--summary").stdout)

    def test_log_finds_failures(self):
        self.log.write_text(FORMAT_1 + FORMAT_1.replace('"line"', '"failure":"oops","line"'))
        shown = self.tool("log", "--json", "--verdict=failure").stdout
        self.assertEqual(json.loads(shown)["failure"], "oops")

    def test_log_reads_rotated_files_from_the_oldest_whichever_are_there(self):
        for suffixes in [".2", ".1", ""], [".5", ".2", ""], [".3", ".1"]:
            for old in self.log.parent.iterdir():
                old.unlink()
            for suffix in suffixes:
                self.write(f"{self.log}{suffix}", FORMAT_1.replace("No.", suffix))
            records = map(json.loads, self.tool("log", "--json").stdout.splitlines())
            self.assertEqual([record["reason"] for record in records], suffixes)

    def test_log_tells_the_events_of_one_call_apart(self):
        names = ["PreToolUse", "PermissionRequest", "PostToolUse", "PostToolUseFailure"]
        self.log.write_text("".join(FORMAT_1.replace("PreToolUse", name) for name in names))
        titles = re.findall(r"deny  (.*)  git reset", self.tool("log").stdout)
        self.assertEqual(titles, ["Bash", *(f"{name} Bash" for name in names[1:])])

    def test_log_and_replay_read_a_pipe(self):
        self.write("log", FORMAT_1 * 299 + FORMAT_1.strip())
        for command, summary in [("log", "300 runs"), ("replay -e '' --from", "300 events")]:
            for line in [
                "cat log | luahook {} -",
                "cat log | luahook {} /dev/stdin",
                "luahook {} <(cat log)",
                "rm -f fifo; mkfifo fifo; cat log >fifo & luahook {} fifo",
            ]:
                done = self.tool("-c", line.format(command), program="bash")
                self.assertRegex(done.stdout, rf"\n{summary}[^\n]*(failures|change)\n$", line)

    def test_a_log_that_cannot_be_read_says_why(self):
        self.write("wide", FORMAT_1.encode("utf-16"))
        for name, cause in {"wide": "UTF-16", "none": "No such file", ".": "directory"}.items():
            done = self.tool("log", name)
            self.assertEqual((done.status, cause in done.stderr), (2, True), done)

    def test_replay_takes_only_what_a_user_typed_for_a_prompt(self):
        def entry(content, **fields):
            message = {"role": "user", "content": content}
            return json.dumps({"type": "user", "message": message, "cwd": "/"} | fields) + "\n"

        self.log.write_text(
            entry("first")
            + entry("This session is being continued", isCompactSummary=True)
            + entry([{"type": "text", "text": "[Request interrupted by user]"}])
            + entry("[Request interrupted by user for tool use]")
            + entry("<local-command-stdout>Compacted</local-command-stdout>")
            + entry("<command-name>/compact</command-name>")
            + entry("why [Request interrupted by user]?")
        )
        done = self.tool("replay", "-e", "deny('No.')", "--json", "--from", self.log)
        prompts = [json.loads(line)["input"] for line in done.stdout.splitlines()]
        self.assertEqual(prompts, ["first", "why [Request interrupted by user]?"])

    def test_replay_reads_a_codex_rollout(self):
        def call(name, command, output):
            arguments = json.dumps({"cmd": command})
            yield {
                "type": "function_call",
                "name": "exec_command",
                "arguments": arguments,
                "call_id": name,
            }
            yield {"type": "function_call_output", "call_id": name, "output": output}

        items = [
            *call("a", "ls", "Exit code: 0"),
            *call("b", "pwd", "Command blocked by PreToolUse hook: ?"),
        ]
        entries = [{"type": "session_meta", "payload": {"id": "s", "cwd": "/srv"}}]
        entries += [{"type": "response_item", "payload": item} for item in items]
        self.log.write_text("\n".join(map(json.dumps, entries)))
        done = self.tool(
            "replay", "-e", "ask(require('agent').name .. event.cwd)", "--from", self.log
        )
        self.assertEqual(
            done.stdout,
            "none  -> ask   Bash  ls\n    codex/srv\n2 events replayed, 1 would change\n",
        )

    def test_replay_shows_no_credential(self):
        self.log.write_text(FORMAT_1.replace("git reset --hard", f"echo {KEY}"))
        shown = self.tool("replay", "-e", "", "--from", self.log).stdout
        self.assertIn("echo [masked by luahook: GitHub token]", shown)

    def test_replay_fails_with_its_script(self):
        done = self.tool("replay", "-e", "error('oops')", "--from", self.log)
        self.assertEqual(done.status, 1)
        self.assertRegex(done.stdout, "(?s)oops.*; 2 failed")

    def test_replay_lists_what_would_change(self):
        self.assertRegex(
            self.tool("replay", "guard-shell", "--from", self.log).stdout,
            "^2 events replayed, 0 would change; skipped 2",
        )
        code = "require('fs').write('a', '') require('proc').run({'touch', 'b'}) if event.tool_input.command:find('^ls') then ask('?') end"
        done = self.tool(
            "replay",
            "--allow-write=.",
            "--allow-run=touch",
            "-e",
            code,
            "--json",
            "--from",
            self.log,
            self.log,
        )
        changes = [
            (change["was"], change["now"]) for change in map(json.loads, done.stdout.splitlines())
        ]
        self.assertEqual(changes, [("deny", "none"), ("none", "ask")] * 2)
        self.assertEqual(list(self.project.iterdir()), [])

    def test_replay_keeps_state_in_order(self):
        self.log.write_text(FORMAT_1 * 40)
        code = "ask(tostring(require('state').session.update('n', function(n) return (n or 0) + 1 end)))"
        done = self.tool("replay", "-e", code, "--json", "--from", self.log)
        self.assertEqual(
            [json.loads(line)["reason"] for line in done.stdout.splitlines()],
            [str(n) for n in range(1, 41)],
        )
        self.assertEqual(list(self.log.parent.iterdir()), [self.log])

    def test_progress_on_a_terminal(self):
        slow = "local stop = os.clock() + 0.15 while os.clock() < stop do end"
        self.assertIn(
            "1 events, 0 changed", self.in_terminal("replay", "-e", slow, "--from", self.log)
        )
