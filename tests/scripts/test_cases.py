"""The three guards together, on real files. The cases are model-labelled, and none is ever run."""

import json
from pathlib import Path

from harness import Case, at_least, fixture

GUARDS = 'use("guard-shell") use("protect-files") use("guard-secrets")'


def read_cases(name):
    return [json.loads(line) for line in (Path(__file__).parent / name).read_text().splitlines()]


def event_of(case):
    if "prompt" in case:
        return fixture("UserPromptSubmit", prompt=case["prompt"])
    call = {
        "tool_name": case.get("tool", "Bash"),
        "tool_input": case.get("input") or {"command": case["command"]},
    }
    if "stdout" not in case:
        return fixture("PreToolUse-Bash", **call)
    event = fixture("PostToolUse-Bash", **call)
    return event | {"tool_response": event["tool_response"] | {"stdout": case["stdout"]}}


class Cases(Case):
    def judge(self, number, case):
        home = self.scratch / str(number) / "dev"
        self.project = home / case.get("project", "project")
        self.write(".git/HEAD", "ref: refs/heads/main\n")
        for name, text in case.get("files", {}).items():
            self.write(name, text)
        for name, target in case.get("links", {}).items():
            (self.project / name).symlink_to(target)

        def here(value):
            text = json.dumps(value).replace('"/home/dev/project', f'"{self.project}')
            return text.replace('"/home/dev', f'"{home}')

        env = self.env | {"HOME": str(home), "CLAUDE_PROJECT_DIR": str(self.project)}
        env |= json.loads(here(case.get("env", {})))
        answer = self.lua(GUARDS, "--timeout=60", event=here(event_of(case)).encode(), env=env)
        self.assertNotIn("A person must mend this", answer.stdout + answer.stderr)
        if "updatedToolOutput" in answer.own:
            return "shown" if case["secret"] in answer.stdout else "masked", answer
        return answer.decision or ("deny" if answer.status == 2 else "none"), answer

    def check(self, cases):
        for number, case in enumerate(cases):
            with self.subTest(case=case.get("command") or case.get("input") or case["prompt"]):
                result, answer = self.judge(number, case)
                self.assertIn(result, case["expect"], answer)

    def test_reported_cases(self):
        self.check(at_least(80, read_cases("cases.jsonl")))

    def test_their_siblings(self):
        self.check(at_least(68, read_cases("siblings.jsonl")))
