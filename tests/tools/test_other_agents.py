"""--audit, --dry-run, log and replay under the agents other than Claude Code."""

import json
import re

from harness import Case, wait_until

AGENTS = ["codex", "gemini", "copilot", "cursor", "vscode"]
EVENTS = [
    ["--bash", "ls"],
    ["--write", "a", "--content", "b"],
    ["--bash", "ls", "--event", "PostToolUse"],
    ["--prompt", "Hello"],
    ["--event", "Stop"],
]
SCRIPTS = ["", "deny('No.')", "ask('Sure?')", "halt('Stop.')", "error('oops')", "rewrite_input({})"]
SHOW = "deny(require('json').encode({ require('agent').name, event.tool_input or {}, event.cwd }))"


class OtherAgents(Case):
    def payload(self, agent, flags):
        done = self.tool("try", "-e", "", "--agent", agent, "--json", *flags)
        return json.dumps(json.loads(done.stdout)["payload"]).encode()

    def runs(self):
        for agent in AGENTS:
            for flags in EVENTS:
                yield agent, self.payload(agent, flags)

    def answer(self, code, *flags, event):
        """From an empty state store, and without the approval code, which is random."""
        self.count = getattr(self, "count", 0) + 1
        env = self.env | {"XDG_STATE_HOME": str(self.scratch / str(self.count))}
        done = self.lua(code, *flags, event=event, env=env)
        return done.status, *(
            re.sub(r"approve \w+", "", text) for text in (done.stdout, done.stderr)
        )

    def records(self, count):
        log = self.wait_for("log")
        self.assertTrue(wait_until(lambda: log.read_text().count("\n") == count, 30))
        return list(map(json.loads, log.read_text().splitlines()))

    def test_audit_changes_no_answer(self):
        for agent, event in self.runs():
            for code in SCRIPTS:
                flag = f"--agent={agent}"
                audited = self.answer(code, flag, "--audit=log", event=event)
                self.assertEqual(audited, self.answer(code, flag, event=event))
        self.records(len(AGENTS) * len(EVENTS) * len(SCRIPTS))

    def test_a_dry_run_answers_as_a_script_that_only_tells_the_user(self):
        for agent, event in self.runs():
            for code in SCRIPTS:
                done = self.lua(code, f"--agent={agent}", "--dry-run", event=event)
                self.assertEqual(done.stderr.startswith("luahook --dry-run would have"), code != "")
                told = f"tell_user({json.dumps(done.stderr.strip())})" if code else ""
                status, stdout, _ = self.answer(told, f"--agent={agent}", event=event)
                self.assertEqual((done.status, done.stdout), (status, stdout))
        stored = "".join(store.read_text() for store in self.home.rglob("*.json"))
        self.assertNotRegex(stored, '"(halt|approvals)"')

    def test_a_run_that_is_killed_is_refused_in_the_agents_form(self):
        kill = "require('proc').run({ 'sh', '-c', 'kill -KILL $PPID' })"
        for agent in AGENTS:
            event, flags = self.payload(agent, EVENTS[0]), ["--allow-run=sh", "--audit=log"]
            status, stdout, stderr = self.answer(kill, *flags, event=event)
            self.assertIn("without a complete answer", stderr)
            denial = f"deny({json.dumps(stderr.strip())})"
            self.assertEqual((status, stdout), self.answer(denial, event=event)[:2])
        self.assertEqual([record["agent"] for record in self.records(5)].count("gemini"), 1)

    def test_the_log_names_the_agent_and_holds_what_scripts_saw(self):
        for count, (agent, event) in enumerate(self.runs(), 1):
            self.answer(SHOW, "--audit=log", event=event)
            record = self.records(count)[-1]
            seen = [agent, record.get("input", {}), record["fields"]["cwd"]]
            self.assertEqual((record["version"], record["agent"]), (1, agent))
            self.assertEqual(json.loads(record["reason"]), seen)
            self.assertNotIn("hello", json.dumps(record))  # the sample's output
        self.assertRegex(
            self.tool("log", "log", "--agent=gemini", "--event=PreToolUse").stdout,
            r"(?s)deny  Bash  ls  \(gemini\)\n.*deny  Write  .*\n2 runs",
        )
        self.assertIn("5  cursor\n", self.tool("log", "log", "--summary").stdout)

        replayed = self.tool(
            "replay", "-e", SHOW.replace("deny", "halt"), "--json", "--from", "log"
        )
        self.assertEqual(
            [json.loads(line)["reason"] for line in replayed.stdout.splitlines()],
            [each["reason"] for each in self.records(25) if each["event"] != "PostToolUse"],
        )

    def test_the_log_says_that_an_ask_was_approved(self):
        flags, call = ["--agent=codex", "--audit=log"], self.payload("codex", EVENTS[0])
        code = "on('PreToolUse', function() ask('Sure?') end)"
        prompt = re.search(r"approve \w+", self.lua(code, *flags, event=call).stdout)[0]
        self.lua(code, "--agent=codex", event=self.payload("codex", ["--prompt", prompt]))
        self.records(1)
        self.assertSilent(self.lua(code, *flags, event=call))
        self.assertEqual([record.get("approved") for record in self.records(2)], [None, True])
        self.assertIn("ask   Bash  ls  (codex, approved)", self.tool("log", "log").stdout)

    def test_a_call_that_two_lines_get_is_logged_once(self):
        self.write("p.lua", "deny('No.')")
        hook = {"type": "command", "bash": "luahook --agent=copilot --audit=log p.lua"}
        settings = {"version": 1, "hooks": {"PreToolUse": [hook]}}
        self.write(".github/hooks/luahook.json", json.dumps(settings))
        claude = {"type": "command", "command": "luahook --audit=log p.lua"}
        self.write(
            ".claude/settings.json", json.dumps({"hooks": {"PreToolUse": [{"hooks": [claude]}]}})
        )
        for flags in [], ["--agent=copilot"]:
            self.hook(*flags, "--audit=log", "p.lua", event=self.payload("copilot", EVENTS[0]))
        self.assertEqual([record["verdict"] for record in self.records(1)], ["deny"])

    def test_the_log_masks_the_secrets_of_the_agents_project(self):
        self.write(".env", "DB_PASSWORD=plum-Tart-4-Kx9z\n")
        event = self.payload("gemini", ["--bash", "echo plum-Tart-4-Kx9z"])
        env = {"HOME": str(self.home), "GEMINI_PROJECT_DIR": str(self.project)}
        self.lua("", "--audit=log", event=event, env=env, cwd=self.home)
        self.assertRegex(self.records(1)[0]["input"]["command"], r"^echo \[masked by luahook")
