"""No fault lets a call or an output through, by each agent's own rules, and none loops on a stop.
THOROUGH=1 runs the full counts."""

import json
import os
import random
import signal
import subprocess
import time

from harness import BUILD, LUAHOOK, SIGNALS, THOROUGH, Answer
from rules import EFFECTS, AgentCase, usual

# A script that stops each moment from going on as it would. Cursor cannot withhold an output.
STOPS = {
    "before": "deny('No.')",
    "after": "on_failure('halt') rewrite_output({stdout = 'No.'})",
    "prompt": "deny('No.')",
}
BROKEN = ["error('oops')", "while true do end", "local t = {} while true do t[#t + 1] = {} end"]
LIMITS = ["--timeout=0.2", "--max-memory=8"]


def block_signals():
    signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS)


class Closed(AgentCase):
    def cases(self):
        for agent in self.each():
            for moment, code in STOPS.items():
                if moment != "after" or agent not in ("cursor", "vscode"):  # they withhold nothing
                    yield moment, code

    def assertStopped(self, moment, answer, about=None):
        effect = EFFECTS[self.agent](moment, answer)
        said = effect.output if moment == "after" else effect.refusal
        self.assertRegex(said or "", r"No\.|luahook", (self.agent, moment, about, answer))
        self.assertNotRegex(said, r"(?m)^(Output: )?(hi|hello)$")

    def run_once(self, command, moment, **env):
        event = self.encode(usual(self.agent, moment))
        options = {"env": self.env | env, "cwd": self.project, "capture_output": True}
        done = subprocess.run(command, input=event, timeout=60, **options)
        return Answer(done.returncode, done.stdout, done.stderr)

    def test_a_broken_script(self):
        for moment, _ in self.cases():
            for code in BROKEN:
                self.assertStopped(moment, self.lua(code, *LIMITS, event=usual(self.agent, moment)))

    def test_a_failure_that_only_warns_stops_nothing(self):
        for agent in self.each():
            for moment in [*STOPS, "stop", "start"]:
                effect = self.at(moment, "error('oops')", "--on-failure=warn")
                self.assertEqual((effect.refusal, effect.output), (None, None))
                self.assertTrue(agent == "cursor" or "oops" in effect.message)

    def test_an_ask_that_is_cut_short_does_not_run(self):
        for _ in self.each():
            effect = self.at(
                "before", "ask('Sure?') " + BROKEN[1], "--timeout=0.2", "--on-failure=ask"
            )
            self.assertTrue(effect.refusal or effect.dialog)

    def test_the_hosts_first_answer_is_the_runtimes(self):
        first, later = self.lua("", "--max-memory=0.01"), self.lua("", event=b"{")
        self.assertIn("before an event was read", first.stderr)
        fields = [
            json.loads(answer.stdout.replace(json.dumps(answer.json["stopReason"]), '""'))
            for answer in [first, later]
        ]
        self.assertEqual(*fields)

    def test_each_allocation_fails_in_turn(self):
        runs = 0
        for moment, code in self.cases():
            for flags, stays in [([f"--agent={self.agent}"], {}), ([], {"FAIL_STAYS": "1"})]:
                at = 1
                while True:
                    command = [BUILD / "luahook-faulty", *flags, "-e", code]
                    answer = self.run_once(command, moment, FAIL_AT=str(at), **stays)
                    self.assertStopped(moment, answer, at)
                    if "[allocation failed]" not in answer.stderr:
                        break
                    at, runs = at + (1 if THOROUGH else 83), runs + 1
                self.assertGreater(at, 1000)
        if THOROUGH:
            print(f"\nother agents: {runs} allocations failed")

    def test_signals_at_random_moments(self):
        rng, runs = random.Random(9), 0
        for moment, code in self.cases():
            begun = time.perf_counter()
            self.run_once([LUAHOOK, "-e", code], moment)
            span = time.perf_counter() - begun
            for _ in range(1000 if THOROUGH else 25):
                number, runs = rng.choice(list(SIGNALS)), runs + 1
                pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
                options = {"env": self.env, "cwd": self.project, "preexec_fn": block_signals}
                with subprocess.Popen([LUAHOOK, "-e", code], **options, **pipes) as process:
                    os.write(process.stdin.fileno(), self.encode(usual(self.agent, moment)))
                    until = time.perf_counter() + rng.uniform(0, min(span, 0.003))
                    while time.perf_counter() < until:
                        pass
                    os.kill(process.pid, number)
                    self.assertStopped(moment, self.finish(process), number)
        if THOROUGH:
            print(f"\nother agents: {runs} signals")

    def test_a_lost_stdout(self):
        for _ in self.each():
            line = [LUAHOOK, "-e", "deny('42')"]
            answer = self.run_once(["sh", "-c", 'exec "$@" >&-', "sh", *line], "before")
            self.assertIsNotNone(EFFECTS[self.agent]("before", answer).refusal, answer)


class Stops(AgentCase):
    def blocks(self, code, *flags):
        """How often the agent is sent back. Gemini and Cursor do not say that they were."""
        for count in range(5):
            active = count > 0 and self.agent not in ("gemini", "cursor")
            refusal = self.at("stop", code, *flags, stop_hook_active=active).refusal
            if refusal is None:
                return count
            self.at("prompt", "", prompt=refusal)

    def test_a_broken_script_sends_the_agent_back_once_a_turn(self):
        for agent in self.each():
            for code in [*BROKEN, "if not event.stop_hook_active then deny('Again.') end"]:
                for _ in range(2):
                    self.assertEqual(self.blocks(code, *LIMITS), 1, (agent, code))
                    self.at("prompt", "")

    def test_a_sound_script_needs_no_line_on_the_prompt(self):
        self.agent, code = "gemini", "if not event.stop_hook_active then deny('Again.') end"
        refusals = [self.at("stop", code).refusal for _ in range(4)]
        self.assertEqual(refusals, ["Again.", None] * 2)

    def test_with_nowhere_to_count_none_does(self):
        for _ in self.each("gemini", "cursor"):
            self.env["XDG_STATE_HOME"] = "/proc/none"
            self.assertEqual(self.blocks(BROKEN[0]), 0)

    def test_a_bad_line_does_not_loop(self):
        for _ in self.each():
            self.assertEqual(self.blocks("", "--no-such-flag"), 1)
            self.at("prompt", "")
            self.assertLessEqual(self.blocks(BROKEN[0], "--on-failure=halt"), 1)
