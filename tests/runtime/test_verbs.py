"""How decisions, rewrites and text combine into one answer."""

import itertools
import json
import random
import re
import subprocess
import unicodedata

from harness import Case, bash, fixture


def random_text(rng):
    pool = 'ab "\\/\n\t\0\x1f\x7fé€😀\u2028\ufffd\ufdd0[]{}u'
    return "".join(rng.choices(pool, k=rng.randrange(8)))


def random_value(rng, depth=0):
    makers = [
        lambda: rng.choice([None, True, False, [], {}, 0, -0.0, 1e308, 5e-324, 0.1, 2**53, 1e21]),
        lambda: rng.randrange(-(2**53), 2**53),
        lambda: rng.random() * 10.0 ** rng.randrange(-300, 300),
        lambda: random_text(rng),
        lambda: [random_value(rng, depth + 1) for _ in range(rng.randrange(4))],
        lambda: {random_text(rng): random_value(rng, depth + 1) for _ in range(rng.randrange(4))},
    ]
    return rng.choice(makers[: 6 if depth < 5 else 4])()


def client_accepts(sequence):
    parts = re.findall(r"\a|\x1b\](?:0|1|2|9|99|777);[^\a\x1b]*(?:\a|\x1b\\)", sequence)
    for text in re.findall(r"\x1b\]9;([^\a\x1b]*)", sequence):
        first = text.lstrip().lstrip("+-")[:1]
        if (
            first
            and unicodedata.category(first)[0] == "N"
            and not re.fullmatch(r"4;[0-4](;\d*)?", text)
        ):
            return False
    return "".join(parts) == sequence and 0 < len(sequence.encode()) <= 4096


class Decisions(Case):
    def test_the_strictest_wins_in_any_order(self):
        ranked = ["allow()", "defer()", "ask('a')", "deny('d')"]
        for pair in itertools.permutations(ranked, 2):
            wanted = max(pair, key=ranked.index).split("(")[0]
            self.assertEqual(self.hook("-e", pair[0], "-e", pair[1]).decision, wanted)

    def test_nothing_undoes_a_denial(self):
        answer = self.lua("pcall(deny, 'No.') print('after') allow()")
        self.assertRefused(answer, "No.")
        self.assertNotIn("after", answer.stderr)

    def test_after_a_tool_deny_ends_only_its_script(self):
        scripts = ["pcall(deny, 'one') error()", "rewrite_output({stdout = 'x'})", "deny('two')"]
        answer = self.hook(
            *[part for code in scripts for part in ("-e", code)], event="PostToolUse-Bash"
        )
        self.assertEqual(
            (answer.json["reason"], answer.own["updatedToolOutput"]["stdout"]), ("one\ntwo", "x")
        )

    def test_print_stays_out_of_the_answer(self):
        answer = self.lua("print('debug', 1)")
        self.assertEqual((answer.stdout, answer.stderr), ("", "debug\t1\n"))

    def test_matchers(self):
        cases = {
            "Bash": 1,
            "Read, Bash": 1,
            "Bas": 0,
            "as.": 1,
            "*": 1,
            "": 1,
            "^ash": 0,
            "bash": 0,
        }
        for matcher, fits in cases.items():
            answer = self.lua(f"on('PreToolUse', '{matcher}', function(e) deny(e.tool_name) end)")
            self.assertEqual((answer.status, answer.stderr), (2 * fits, "Bash\n" * fits), matcher)
        self.assertFailedClosed(self.lua("on('PreTooluse', print)"), "did you mean PreToolUse")


class Rewrites(Case):
    def test_other_fields_are_kept_and_nothing_is_approved(self):
        answer = self.hook(
            "-e",
            "rewrite_input({command = 'ls'})",
            "-e",
            "assert(event.tool_input.command == 'ls')",
        )
        self.assertIn('"timeout":120000}', answer.stdout)
        self.assertEqual(
            answer.own["updatedInput"], fixture("PreToolUse-Bash")["tool_input"] | {"command": "ls"}
        )
        self.assertIsNone(answer.decision)

    def test_a_rewrite_voids_another_scripts_allow(self):
        self.assertIsNone(self.hook("-e", "allow()", "-e", "rewrite_input({})").decision)
        self.assertEqual(self.lua("allow() rewrite_input({})").decision, "allow")
        self.assertFailedClosed(self.lua("rewrite_input({}) defer()"), "ignores rewrite_input")

    def test_changing_the_event_changes_nothing(self):
        answer = self.hook(
            "-e",
            "event.tool_input.command = 'x' rewrite_input({})",
            "-e",
            "print(event.tool_input.command)",
        )
        self.assertEqual(
            (answer.own["updatedInput"]["command"], answer.stderr), ("echo hello", "echo hello\n")
        )

    def test_an_output_keeps_its_shape(self):
        answer = self.lua("rewrite_output({content = 'y'})", event="PostToolUse-Write")
        self.assertEqual(answer.own["updatedToolOutput"]["structuredPatch"], [])
        self.assertIsNone(answer.own["updatedToolOutput"]["originalFile"])
        for change in ["'text'", "{stdout = 1}", "function() return {} end"]:
            self.assertIn(
                "the agent needs",
                self.lua(f"rewrite_output({change})", event="PostToolUse-Bash").stderr,
            )

    def test_random_json_comes_back_the_same(self):
        rng = random.Random(1)
        for turn in range(60):
            value = {f"k{i}": random_value(rng) for i in range(50)}
            text = json.dumps(
                fixture("PreToolUse-Bash", tool_input=value),
                ensure_ascii=turn % 2,
                indent=turn % 3 or None,
            )
            answer = self.lua("rewrite_input({})", event=text.encode())
            back = json.loads(answer.stdout, parse_int=float)["hookSpecificOutput"]["updatedInput"]
            sent = json.loads(json.dumps(value), parse_int=float)
            self.assertEqual(json.dumps(back, sort_keys=True), json.dumps(sent, sort_keys=True))

    def test_long_strings_come_back_the_same(self):
        rng = random.Random(9)
        for alphabet in ['a"\\/\b\f\n\r\té', "\\", "ab", "a\x1b\n"]:
            texts = ["".join(rng.choices(alphabet, k=size)) for size in [65535, 65536, 200_001]]
            value = {
                "a": texts[0],
                "b": {"c": texts[1], "d": []},
                texts[2]: [texts[2]],
                "e": texts[2],
            }
            text = json.dumps(
                fixture("PreToolUse-Bash", tool_input=value), ensure_ascii=False
            ).encode()
            for flags in [["--timeout=60"], ["--timeout=60", "--audit"]]:
                self.assertTrue(
                    self.lua("rewrite_input({})", *flags, event=text).own["updatedInput"] == value
                )

    def test_bad_text_is_fixed(self):
        answer = self.lua(r"rewrite_input({more = '\xff\xc3'})", event=bash("\ud83d\0"))
        self.assertEqual(
            answer.own["updatedInput"], {"command": "\ufffd\0", "more": "\ufffd\ufffd"}
        )


class Text(Case):
    def test_context_is_cut_at_the_clients_cap(self):
        for unit, count, whole in [
            ("a", 10000, 1),
            ("a", 30000, 0),
            ("é", 10000, 1),
            ("😀", 5000, 1),
            ("😀", 5001, 0),
        ]:
            text = self.lua(f"add_context(('{unit}'):rep({count}))").own["additionalContext"]
            self.assertLessEqual(len(text.encode("utf-16-le")), 20000)
            self.assertEqual((text == unit * count, "luahook cut" not in text), (whole, whole))

    def test_random_bytes_make_a_sequence_that_the_client_accepts(self):
        rng = random.Random(2)
        pieces = [
            b"\a",
            b"\x1b",
            b"\x1b\\",
            b"\x1b]52;c;",
            b";",
            b"4;",
            b"3",
            b" ",
            b"-",
            "٣".encode(),
            b"\xc2",
            b"\x9c",
            b"\n",
        ]
        for _ in range(400):
            fields = {}
            for name in rng.sample(["title", "body", "window_title"], rng.randint(1, 3)):
                text = b"".join(
                    rng.choice([*pieces, rng.randbytes(3)])
                    for _ in range(rng.choice([1, 3, 9, 3000]))
                )
                fields[name] = '"' + "".join(f"\\x{byte:02x}" for byte in text) + '"'
            fields["protocol"] = repr(rng.choice(["osc9", "osc99", "osc777", "bell"]))
            table = ", ".join(f"{name} = {value}" for name, value in fields.items())
            sequence = self.lua(f"terminal_notify({{{table}}})", event="Stop").json[
                "terminalSequence"
            ]
            self.assertTrue(client_accepts(sequence), repr(sequence))
            self.assertLessEqual(sequence.count("\x1b"), 3)
            self.assertNotRegex(sequence, "[\x80-\x9f]")

    def test_the_protocol_follows_the_terminal(self):
        cases = [
            ({"TERM_PROGRAM": "iTerm.app"}, "\x1b]9;Claude Code: 3 failed\a"),
            ({"TERM": "xterm-kitty"}, "\x1b]99;;3 failed\a"),
            ({"TERM": "foot"}, "\x1b]777;notify;Claude Code;3 failed\a"),
            ({"TERM": "tmux-256color"}, "\a"),
            ({}, "\a"),
        ]
        for env, wanted in cases:
            self.assertEqual(
                self.lua("terminal_notify('3 failed')", env=self.env | env).json[
                    "terminalSequence"
                ],
                wanted,
            )

    def test_a_raw_sequence_passes_whole_or_not_at_all(self):
        self.assertEqual(
            self.lua(r"terminal_notify({sequence = '\27]2;t\a'})").json["terminalSequence"],
            "\x1b]2;t\a",
        )
        for raw in [r"\27]52;c;x\a", r"\27[2J", r"\ax", r"\27]9;3 failed\a", r"\27]2;open"]:
            self.assertFailedClosed(
                self.lua(f"terminal_notify({{sequence = '{raw}'}})"), "would drop"
            )

    def test_export_env_writes_nothing_for_a_bad_name_or_in_a_dry_run(self):
        file = self.write("env", "")
        self.env["CLAUDE_ENV_FILE"] = str(file)
        for code, flags, text in [
            ("export_env('A; echo', 'x')", [], "is not a valid variable name"),
            ("export_env('A', 'x')", ["--dry-run"], "would have exported"),
        ]:
            answer = self.lua(code, "--allow-export=*", *flags, event="SessionStart")
            self.assertIn(text, answer.stderr)
            self.assertEqual(file.read_text(), "")

    def test_export_env(self):
        file = self.write("env", "export KEPT=1 GONE=1")
        self.env["CLAUDE_ENV_FILE"] = str(file)
        code = "export_env('A', [[it's $(echo run)\n`x`]]) export_env('GONE', nil)"
        self.assertIn("--allow-export=A", self.lua(code, event="SessionStart").stderr)
        self.assertSilent(self.lua(code, "--allow-export=A,GONE", event="SessionStart"))
        shown = subprocess.check_output(
            ["bash", "-c", '. "$0"; printf %s "$KEPT$GONE$A"', file], text=True
        )
        self.assertEqual(shown, "1it's $(echo run)\n`x`")
