"""What reaches the user: reasons, notifications, and the place of an error."""

import re

from harness import ROOT, Case, bash

CONTROLS = "\x1b[2J\x07\x08\r\x7f\x85\x9b\u2028\u202e\u202a\u2066\u2069"
SPELT = r"\x1b[2J\x07\x08\x0d\x7f\u{85}\u{9b}\u{2028}\u{202e}\u{202a}\u{2066}\u{2069}"
RAW = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"


def strings(value):
    if isinstance(value, dict):
        return [text for item in value.values() for text in strings(item)]
    return [value] if isinstance(value, str) else []


class Controls(Case):
    def test_they_are_spelt_out_in_all_that_a_user_reads(self):
        for verb in "deny ask allow halt tell_user error".split():
            for flags in [], ["--dry-run"], ["--on-failure=warn"]:
                with self.subTest(verb=verb, flags=flags):
                    code = f"{verb}(event.tool_input.command)"
                    answer = self.lua(code, *flags, event=bash(f"é\tא\n{CONTROLS}"))
                    said = " ".join([*strings(answer.json), answer.stderr])
                    self.assertIn(f"é\tא\n{SPELT}", said)
                    self.assertNotRegex(said, RAW)

    def test_a_guard_does_not_pass_them_on(self):
        answer = self.lua("use('protect-files')", event=bash(f"cat 'a{CONTROLS}/.env'"))
        self.assertRefused(answer, SPELT)

    def test_a_rewrite_keeps_them(self):
        answer = self.lua("rewrite_input({})", event=bash(CONTROLS))
        self.assertEqual(answer.own["updatedInput"]["command"], CONTROLS)


class Notifications(Case):
    def sequence(self, protocol, text):
        code = "local text = event.tool_input.command terminal_notify({ title = text, body = text, window_title = text, protocol = '%s' })"
        return self.lua(code % protocol, event=bash(text)).json["terminalSequence"]

    def test_no_control_is_inside_a_sequence(self):
        for protocol, count in {"osc9": 2, "osc99": 3, "osc777": 2}.items():
            payloads = re.findall("\x1b]([^\a]*)\a", self.sequence(protocol, CONTROLS))
            self.assertEqual(len(payloads), count)
            self.assertNotRegex("".join(payloads), RAW)

    def test_each_in_kitty_has_an_id_of_its_own(self):
        ids = [re.findall(r"99;i=([\w-]+):", self.sequence("osc99", "Done")) for _ in range(5)]
        self.assertEqual([title for title, _ in ids], [body for _, body in ids])
        self.assertEqual(len({title for title, _ in ids}), 5)


class Internal(Case):
    FAULT = "\nrequire('secrets').find(setmetatable({}, { __pairs = function() return 1 end }))"

    def test_an_error_in_luahook_names_its_file(self):
        self.assertFailedClosed(
            self.lua(self.FAULT), "(-e):2: ", "(in luahook's stdlib/runtime/masking"
        )

    def test_a_debug_build_adds_the_line_and_still_blames_the_script(self):
        flags = [f"BUILD={self.scratch}", "DEBUG=1", "CFLAGS=-O0", "HARDENING="]
        done = self.tool("-s", *flags, program="make", cwd=ROOT)
        self.assertEqual(done.status, 0, done)
        debug = self.scratch / "luahook"
        said = self.lua(self.FAULT, program=debug).stderr
        file, line = re.match(r"luahook: \(-e\):2: .* \(in luahook's (.*):(\d+)\)", said).groups()
        self.assertIn("pairs(", (ROOT / file).read_text().splitlines()[int(line) - 1])
        for arguments in ["-e", "deny(1)"], ["-e", "use('guard-shell', { x = 1 })"]:
            self.assertEqual(
                vars(self.hook(*arguments, program=debug)), vars(self.hook(*arguments))
            )
