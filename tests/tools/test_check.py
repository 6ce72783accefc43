"""luahook check: what it finds with nothing run, and what it must leave alone."""

import re

from harness import ROOT, Case, at_least

MANY_CONSTANTS = "local _ = {" + ",".join(f"k{i} = {i}.5" for i in range(300)) + "}"

FAULTS = {
    "denny('x')": "undefined global 'denny' (did you mean deny?)",
    "local _ = evnt.cwd": "undefined global 'evnt' (did you mean event?)",
    "local function f() return function() return helper end end": "undefined global 'helper'",
    "_G.denny('x')": "undefined global 'denny'",
    f"{MANY_CONSTANTS} denny('x')": "undefined global 'denny'",
    "a_name_that_is_longer_than_forty_characters_in_all()": "undefined global 'a_name_",
    "count = (count or 0) + 1": "undefined global 'count'",
    "do local hidden = 1 end print(hidden)": "undefined global 'hidden'",
    "io.open('x')": "undefined global 'io' (not in the sandbox",
    "tool.commands()": "undefined global 'tool' (it needs require(\"tool\"))",
    "os.execute('x')": "os has no function 'execute'",
    "require('tool').comands()": "tool has no function 'comands' (did you mean commands?)",
    "local re = require('re') on('Stop', function() re.tset() end)": "re has no function 'tset'",
    "on('PreToolUs', print)": "on: unknown event 'PreToolUs' (did you mean PreToolUse?)",
    "on({ 'Stop', event.x, 'Stpo' }, print)": "on: unknown event 'Stpo'",
    "return on('Stpo', print)": "on: unknown event 'Stpo'",
    "local when, name = on, 'Stpo' when(name, print)": "on: unknown event 'Stpo'",
    f"{MANY_CONSTANTS} on('Stpo', print)": "on: unknown event 'Stpo'",
    "on('Stpo', event.a or event.b, select(1, print))": "on: unknown event 'Stpo'",
    "on('Stop', 'Bash', print)": "on: Stop has no matcher",
    "use 'guard-shel'": "did you mean guard-shell?",
    "use('rules.lua')": "use: there is no ",
    "use('protect-files', { secret = { '*.pem' } })": "protect-files: unknown option 'secret'",
    "require('tooll')": "require: no module 'tooll' (did you mean tool?)",
    "require('testing')": "require: no module 'testing'",
    "require('base.json')": "require: no module 'base.json'",
    "on_failure('wran')": "on_failure: unknown mode 'wran'",
}

SOUND = [
    "function later() return sooner() end function sooner() end",
    "total = 0 total = total + 1",
    "seen = nil\nif seen then end",
    "rawset(_G, 'x', 1) print(x)",
    "_G.x = 1 print(x)",
    "for name, value in pairs(event) do _G[name] = value end print(cwd)",
    "local on, use = print, print on('x') use('y')",
    "function use() end use('y')",
    "local _ENV = { x = 1 } return x",
    "print('denny(1)') -- on('Stpo', denny)",
    "on(event.x and 'Stop' or 'Pre' .. 'ToolUse', print)",
    "use(event.x or 'guard-' .. event.y)",
    "use(('guard-%s'):format('shell'))",
    "local name = 'none' if event.x then name = 'notify' end if name ~= 'none' then use(name) end",
    "local name = 'none' local function pick() name = 'notify' end pick() use(name)",
    "local t = { 'Stpo' } t[1] = 'Stop' on(t, print)",
    "for _, name in ipairs({ 'Stop' }) do on(name, print) end",
    "pcall(require, 'optional')",
    "local fs = require('fs') if fs.newer then end",
    "local tool = require('tool') tool = { own = print } tool.own()",
    "event.anything() local path = event.path path.anything()",
    "use('protect-files', { confine = { deeper = true } })",
]


class Check(Case):
    def check(self, *paths):
        done = self.tool("check", *paths)
        self.assertEqual(done.stderr, "")
        *faults, summary = done.stdout.splitlines()
        files = {fault.split(":")[0] for fault in faults}
        self.assertIn(f" checked, {len(files)} with errors", summary)
        self.assertEqual(done.status, 1 if faults else 0)
        return faults

    def test_each_fault_is_found_on_its_line_in_a_branch_that_never_runs(self):
        for code, wanted in at_least(27, FAULTS.items()):
            with self.subTest(code=code[-80:]):
                self.write("p.lua", "if event.never then" + "\n" * 300 + code + "\nend")
                (fault,) = self.check("p.lua")
                self.assertTrue(fault.startswith("p.lua:301: "), fault)
                self.assertIn(wanted, fault)

    def test_sound_code_is_left_alone(self):
        for code in at_least(22, SOUND):
            with self.subTest(code=code):
                self.write("p.lua", code)
                self.assertEqual(self.check("p.lua"), [])

    def test_a_file_as_editors_save_it(self):
        self.write("p.lua", "\ufeff#!/usr/bin/env luahook\r\n\r\ndenny()")
        self.assertRegex(self.check("p.lua")[0], "^p.lua:3: undefined global")

    def test_it_finds_syntax_errors_and_runs_nothing(self):
        self.write("d/good.lua", "print('ran')")
        self.write("d/lib/bad.lua", "\nif")
        first, second = self.check("d", "none.lua")
        self.assertIn("d/lib/bad.lua:2: syntax error", first)
        self.assertIn("none.lua", second)

    def test_a_script_shares_its_globals_with_its_modules_alone(self):
        self.write("d/p.lua", "shared = 1 require('a.b') helper() use('../other.lua')")
        self.write("d/lib/a/b.lua", "function helper() return shared end require('c')")
        self.write("d/lib/c.lua", "require('a.b')")
        self.write("d/lib/unused.lua", "require('leaf')")
        self.write("d/lib/leaf.lua", "")
        self.write("other.lua", "use('d/p.lua')\nprint(shared)")
        for path in ["d", "d/p.lua", "d/lib/a/b.lua", "."]:
            self.assertEqual(self.check(path), ["other.lua:2: undefined global 'shared'"], path)

    def test_a_test_file_has_other_globals(self):
        self.write("p_test.lua", "local t = require('testing')\nt.denys()\ndeny('x')")
        first, second = self.check(".")
        self.assertIn("2: testing has no function 'denys' (did you mean denies?)", first)
        self.assertIn("3: undefined global 'deny'", second)

    def test_by_default_it_reads_the_projects_scripts_and_configuration(self):
        self.write(".claude/p.lua", "denny()")
        self.write(".claude/luahook.json", '{"options": {"audti": true}}')
        first, second = self.check()
        self.assertIn("undefined global 'denny'", first)
        self.assertRegex(second, "^.claude/luahook.json: unknown key 'audti'")
        self.assertEqual(self.check(".claude/luahook.json"), [second])

    def test_our_own_scripts_and_what_init_writes_are_clean(self):
        self.tool("init")
        self.assertEqual(self.check(".claude", ROOT / "examples", ROOT / "scripts"), [])

    def test_a_global_that_is_misspelt_anywhere_in_real_code_is_found(self):
        source = (ROOT / "scripts/lib/catalog.lua").read_text().replace('require("stops")', "{}")
        uses = list(re.finditer(r"(?m)^[^-\n]*?\b(type|pairs|error|table)(?=[(.])", source))
        for i, use in enumerate(at_least(8, uses)):
            self.write(f"{i:03}.lua", source[: use.end()] + "_" + source[use.end() :])
        lines = [source.count("\n", 0, use.end()) + 1 for use in uses]
        self.assertEqual([int(fault.split(":")[1]) for fault in self.check(".")], lines)
