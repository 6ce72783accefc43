"""The module transcript, on files like the clients'. tests/client/ has it on real ones."""

import json
import random

from harness import Case

FIELDS = "input_tokens cache_read_input_tokens cache_creation_input_tokens output_tokens".split()
PROMPT = {"type": "user", "sessionId": "s", "message": {"role": "user", "content": "Go."}}
META = {"type": "session_meta", "payload": {"id": "s", "cwd": "/home/dev/project"}}


def reply(name, tokens, *blocks, **more):
    message = {
        "id": name,
        "role": "assistant",
        "content": blocks,
        "usage": dict(zip(FIELDS, tokens)),
    }
    return {"type": "assistant", "sessionId": "s", "message": message} | more


def text(words):
    return {"type": "text", "text": words}


def use(name, command):
    return {"type": "tool_use", "id": name, "name": "Bash", "input": {"command": command}}


def result(name, failed, content="done"):
    block = {"type": "tool_result", "tool_use_id": name, "content": content, "is_error": failed}
    return PROMPT | {"message": {"role": "user", "content": [block]}}


def item(kind, **payload):
    return {"type": kind, "payload": payload}


def running(total, last):
    usages = [
        {"input_tokens": 10 * n, "cached_input_tokens": 4 * n, "output_tokens": n}
        for n in (total, last)
    ]
    info = dict(zip(("total_token_usage", "last_token_usage"), usages))
    return item("event_msg", type="token_count", info=info)


def lines(*entries):
    return "".join(json.dumps(entry) + "\n" for entry in entries)


class Transcript(Case):
    AGENT = "claude"

    def setUp(self):
        super().setUp()
        self.file = self.write(self.home / "session.jsonl", "")

    def append(self, more):
        with self.file.open("a") as file:
            file.write(more)

    def ask(self, call):
        """The function's value, or else its message."""
        code = f"""local value, message = require("transcript").{call}
            print(require("json").encode(value or {{ message = message }}))"""
        event = {"hook_event_name": "Stop", "session_id": "s", "cwd": str(self.project)}
        event["transcript_path"] = str(self.file)
        answer = self.lua(code, f"--agent={self.AGENT}", "--timeout=60", event=event)
        self.assertSilent(answer)
        return json.loads(answer.stderr)

    def tokens(self):
        usage = self.ask("usage()")
        self.assertIn("total_tokens", usage)
        tokens = [usage[field] for field in FIELDS]
        self.assertEqual(usage["total_tokens"], sum(tokens))
        return tokens

    def calls(self):
        return [(*call["tool_input"].values(), call["failed"]) for call in self.ask("calls()")]


class Claude(Transcript):
    def test_a_reply_counts_once_wherever_the_file_is_cut(self):
        chance, entries = random.Random(1), [PROMPT]
        for number in range(60):
            for output in range(1, chance.randint(2, 4)):
                entries.append(
                    reply(f"m{number}", [1, number, 2, output], text("x" * chance.randrange(9000)))
                )
            entries.append(result("t", False, 'the word "assistant"'))
        whole, at = lines(*entries, *entries[:20]), 0
        while at < len(whole):
            step = chance.randrange(40000)
            self.append(whole[at : at + step])
            at += step
            complete = map(json.loads, whole[: at + 1].split("\n")[:-1])
            largest = {}
            for message in (entry["message"] for entry in complete if entry["type"] == "assistant"):
                largest[message["id"]] = max(
                    largest.get(message["id"], []), [*message["usage"].values()]
                )
            self.assertEqual(self.tokens(), [sum(each) for each in zip([0] * 4, *largest.values())])

    def test_only_what_is_new_is_read(self):
        padding = result("t", False, "x" * 300)
        self.append(lines(PROMPT, padding, reply("a", [1111, 0, 0, 1]), padding))
        self.assertEqual(self.tokens(), [1111, 0, 0, 1])
        self.file.write_text(self.file.read_text().replace("1111", "2222"))
        self.append(lines(reply("b", [1, 0, 0, 1])))
        self.assertEqual(self.tokens(), [1112, 0, 0, 2])

    def test_a_file_that_is_rewritten_is_read_again(self):
        for counts in [5, 6], [7], [8, 9, 10]:
            self.file.write_text(lines(*(reply(f"m{n}", [n, 0, 0, 0]) for n in counts)))
            self.assertEqual(self.tokens()[0], sum(counts))

    def test_as_an_editor_saves_it(self):
        saved = lines(reply("a", [1, 2, 3, 4]), reply("b", [1, 2, 3, 4], text("Done.")))
        self.file.write_bytes(("\ufeff" + saved.strip().replace("\n", "\r\n")).encode())
        self.assertEqual((self.tokens(), self.ask("last_message()")), ([2, 4, 6, 8], "Done."))

    def test_subagents_count_but_are_not_the_context(self):
        aside = reply("b", [10, 0, 0, 0], text("Aside."), isSidechain=True)
        self.append(lines(reply("a", [1, 2, 3, 4], text("Mine.")), aside))
        self.write(self.home / "session/subagents/agent-1.jsonl", lines(reply("c", [100, 0, 0, 0])))
        self.assertEqual((self.tokens()[0], self.ask("usage()")["context_tokens"]), (111, 10))
        self.assertEqual(self.ask("last_message()"), "Mine.")

    def test_a_workflows_agents_count(self):
        self.append(lines(reply("a", [1, 2, 3, 4])))
        for name in "w1/agent-1", "w2/agent-2", "w2/journal":
            file = self.home / f"session/subagents/workflows/{name}.jsonl"
            self.write(file, lines(reply(name, [100, 0, 0, 0])))
        self.assertEqual((self.tokens()[0], self.ask("usage()")["context_tokens"]), (201, 10))

    def test_calls(self):
        self.assertEqual(self.calls(), [])
        self.append(
            lines(reply("a", [1] * 4, use("1", "make"), use("2", "ls")), result("2", False))
        )
        self.assertEqual(self.calls(), [("make", False), ("ls", False)])
        self.append(
            lines(result("1", True), reply("b", [1] * 4, use("3", "pwd"))) + '{"type": "tool_use"'
        )
        self.assertEqual(self.calls(), [("make", True), ("ls", False), ("pwd", False)])

    def test_no_count_is_better_than_a_wrong_one(self):
        good = lines(reply("a", [1] * 4))
        for content, message in {
            "plain text\n": "not a transcript",
            '{"type": "other"}': "not a transcript",
            lines(META, running(1, 1)): "not a transcript",
            good + good[:60] + "\n" + good: "cannot be read",
            good + lines(reply("b", [])): "cannot be read",
            good + lines(reply("b", ["1"] * 4)): "cannot be read",
        }.items():
            self.file.write_text(content)
            self.assertIn(message, self.ask("usage()").get("message", ""), content)
        self.file.unlink()
        self.assertIn("No such file", self.ask("usage()")["message"])

    def test_it_works_where_nothing_can_be_stored(self):
        self.append(lines(reply("a", [1] * 4)))
        self.env["XDG_STATE_HOME"] = str(self.file)
        self.assertEqual(self.tokens(), [1] * 4)

    def test_another_file_needs_its_grant(self):
        answer = self.lua("require('transcript').calls('../other.jsonl')")
        self.assertFailedClosed(answer, "--allow-read=")

    def test_another_agent_has_none(self):
        self.AGENT = "gemini"
        event = {"hook_event_name": "BeforeAgent", "prompt": "", "transcript_path": str(self.file)}
        answer = self.lua("print(require('transcript').usage())", "--agent=gemini", event=event)
        self.assertIn("nil\tluahook cannot read the transcripts of Gemini", answer.stderr)


class Codex(Transcript):
    AGENT = "codex"

    def test_a_running_total_that_repeats_and_starts_again(self):
        self.append(lines(META, item("event_msg", type="token_count", info=None)))
        for total, last, wanted in (
            (1, 1, 1),
            (1, 1, 1),
            (3, 2, 3),
            (2, 2, 5),
            (4, 4, 9),
            (5, 1, 10),
        ):
            self.append(lines(running(total, last)))
            self.assertEqual(self.tokens(), [6 * wanted, 4 * wanted, 0, wanted])
        self.assertEqual(self.ask("usage()")["context_tokens"], 11)

    def test_the_calls_of_earlier_versions(self):
        arguments = json.dumps({"command": ["bash", "-lc", "make test"]})
        call = item(
            "response_item", type="function_call", name="shell", call_id="1", arguments=arguments
        )
        output = item(
            "response_item", type="function_call_output", call_id="1", output="Exit code: 2\n"
        )
        self.append(lines(META, call, output))
        self.assertEqual(self.calls(), [("make test", True)])

    def test_claudes_file_is_not_one(self):
        self.append(lines(PROMPT, reply("a", [1] * 4)))
        for call in "usage()", "calls()", "last_message()":
            self.assertIn("not a transcript of Codex", self.ask(call)["message"])
