"""The ready-made hooks together, on real files. The cases are model-labelled, and none is ever run."""

import json
import random
import re
import string
from pathlib import Path

from harness import Case, at_least, fixture

GUARDS = ["guard-shell", "protect-files", "guard-secrets"]
ALPHABETS = {
    "random": string.ascii_letters + string.digits,
    "RANDOM": string.ascii_uppercase + "234567",
}


def random_text(match):
    """What <random:N> or <RANDOM:N> stands for, so that no scanner flags the cases."""
    return "".join(random.Random(match[0]).choices(ALPHABETS[match[1]], k=int(match[2])))


def read_cases(name):
    text = (Path(__file__).parent / name).read_text()
    lines = re.sub(r"<(random|RANDOM):(\d+)>", random_text, text).splitlines()
    return [json.loads(line) for line in lines]


def script_of(case):
    options = case.get("options", {})
    return " ".join(
        f'use("{name}", {options.get(name, "{}")})' for name in case.get("hooks", GUARDS)
    )


def event_of(case):
    if "prompt" in case:
        return fixture("UserPromptSubmit", prompt=case["prompt"])
    call = {
        "tool_name": case.get("tool", "Bash"),
        "tool_input": case.get("input") or {"command": case["command"]},
    }
    if "stdout" not in case:
        return fixture(case.get("event", "PreToolUse-Bash"), **call)
    event = fixture("PostToolUse-Bash", **call)
    return event | {"tool_response": event["tool_response"] | {"stdout": case["stdout"]}}


class Cases(Case):
    def judge(self, number, case):
        home = self.scratch / str(number) / "dev"
        self.project = home / case.get("project", "project")
        self.write(".git/HEAD", "ref: refs/heads/main\n")
        for name, text in case.get("files", {}).items():
            self.write(name, text.replace("/home/dev/project", str(self.project)))
        for name, target in case.get("links", {}).items():
            (self.project / name).symlink_to(target)

        def here(value):
            text = json.dumps(value).replace('"/home/dev/project', f'"{self.project}')
            return text.replace('"/home/dev', f'"{home}')

        env = self.env | {"HOME": str(home), "CLAUDE_PROJECT_DIR": str(self.project)}
        env |= json.loads(here(case.get("env", {})))
        answer = self.lua(
            script_of(case), "--timeout=60", event=here(event_of(case)).encode(), env=env
        )
        self.assertNotIn("The agent cannot fix this", answer.stdout + answer.stderr)
        if "updatedToolOutput" in answer.own:
            return "shown" if case.get("secret", "") in answer.stdout else "masked", answer
        if "decision" in answer.own:
            return answer.own["decision"]["behavior"], answer
        return answer.decision or ("deny" if answer.status == 2 else "none"), answer

    def check(self, cases):
        for number, case in enumerate(cases):
            with self.subTest(case=case.get("command") or case.get("input") or case["prompt"]):
                result, answer = self.judge(number, case)
                self.assertIn(result, case["expect"], answer)

    def test_reported_cases(self):
        self.check(at_least(148, read_cases("cases.jsonl")))

    def test_their_siblings(self):
        self.check(at_least(83, read_cases("siblings.jsonl")))

    def test_leaks_and_losses(self):
        self.check(at_least(402, read_cases("leaks-and-losses.jsonl")))
