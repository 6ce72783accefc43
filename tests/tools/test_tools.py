"""try and test, and what all the subcommands share."""

import json
import subprocess

from harness import BUILD, ROOT, Case


class Try(Case):
    def test_it_leaves_the_hooks_state_alone(self):
        self.write(
            "p.lua", "local s = require('state').project assert(not s.get('k')) s.set('k', 1)"
        )
        self.assertEqual(self.tool("try", "p.lua", "--bash", "ls").status, 0)
        self.assertSilent(self.hook("p.lua"))

    def test_it_says_where_a_grant_goes(self):
        shown = self.tool("try", "-e", "require('proc').run({'true'})", "--bash", "ls").stdout
        self.assertIn("pass --allow-run=true", shown)

    def test_it_shows_the_verdict_and_where_it_came_from(self):
        self.write("p.lua", "rewrite_input({command = 'pnpm i'})\nprint('hi')\nask('Sure?')")
        shown = self.tool("try", "p.lua", "--bash", "sudo npm i \x1b[2J").stdout
        for text in [
            "npm i '\\x1b[2J'",
            "verdict   ask",
            "Sure?",
            "p.lua:3",
            "- sudo npm i",
            "+ pnpm i",
            "printed   hi\n",
            " ms",
        ]:
            self.assertIn(text, shown)
        self.assertNotIn("\x1b", shown)

    def test_each_kind_of_event(self):
        saved = self.write("saved.json", b"\xef\xbb\xbf" + self.encode("PreToolUse-Read"))
        for flags, wanted in [
            (["--bash", "cat .env"], "deny"),
            (["--read", ".env"], "deny"),
            (["--write", ".claude/settings.json"], "ask"),
            (["--prompt", "Hello"], "none"),
            (["--event", "Stop"], "none"),
            (["--event", saved], "none"),
        ]:
            self.assertEqual(
                json.loads(self.tool("try", "protect-files", "--json", *flags).stdout)["verdict"],
                wanted,
            )
        done = self.tool("try", "-e", "error('oops')", "--event=Stop")
        self.assertEqual((done.status, "(-e):1: oops" in done.stdout), (1, True), done)

    def test_colour_only_on_a_terminal(self):
        arguments = ["try", "guard-shell", "--bash", "git reset --hard"]
        self.assertIn("\x1b[31mdeny", self.in_terminal(*arguments))
        self.assertNotIn("\x1b", self.in_terminal(*arguments, env=self.env | {"NO_COLOR": "1"}))


class Test(Case):
    def test_a_failure_shows_expected_actual_and_line(self):
        self.write("p.lua", "error('broken')")
        self.write(
            "p_test.lua",
            "local t = require('testing')\nt.case('one', function()\nt.denies(t.hook('p.lua')(t.bash('ls')))\nend)\nt.case('two', print)",
        )
        done = self.tool("test")
        self.assertEqual(done.status, 1)
        self.assertRegex(
            done.stdout,
            r"p_test.lua:3: ls\n  expected: deny\n  actual:   a failure: .*broken.*\n1 passed, 1 failed\n$",
        )
        self.assertRegex(
            self.tool("test", "--tap").stdout,
            r"(?s)^TAP version 13\nnot ok 1 - p_test.lua: one\n#.*\nok 2 - .*\n1\.\.2\n",
        )

    def test_no_test_is_an_error_and_a_loop_fails_alone(self):
        done = self.tool("test")
        self.assertEqual((done.status, "_test.lua" in done.stderr), (2, True), done)
        self.write(
            "a_test.lua", "require('testing').case('loops', function() while true do end end)"
        )
        self.write("b_test.lua", "")
        self.write("c_test.lua", "require('testing').case('fine', print)")
        self.assertRegex(
            self.tool("test", "--timeout=0.5").stdout,
            r"(?s)loops.*timed out.*no test cases.*1 passed, 2 failed",
        )

    def test_the_world_is_fake_and_state_is_isolated(self):
        self.write(
            "p.lua",
            """
            local fs = require("fs")
            local n = require("state").session.update("n", function(n) return (n or 0) + 1 end)
            assert(fs.append("log", fs.read("in") .. require("proc").run({"touch", "x"}).stdout .. os.time()))
            add_context(n .. table.concat(fs.list("."), " "))""",
        )
        self.write(
            "p_test.lua",
            """
            local t = require("testing")
            local hook = t.hook("--allow-write=.", "--allow-run=touch", "p.lua")
            local world = { files = { ["in"] = "a", ["p_test.lua"] = false }, programs = { touch = { stdout = "b" } }, time = 7 }
            for _ = 1, 2 do t.case("case", function()
              t.equal(hook(t.bash("ls"), world).files, { log = "ab7" })
              t.equal(hook(t.bash("ls"), world).context, "2in log p.lua")
              t.fails(hook(t.bash("ls"), { files = world.files }), "no fake for the program touch")
            end) end""",
        )
        self.assertEqual(self.tool("test").stdout, "2 passed, 0 failed\n")
        self.assertCountEqual(
            [path.name for path in self.scratch.rglob("*") if path.is_file()],
            ["p.lua", "p_test.lua"],
        )

    def test_a_fake_program_can_record_its_stdin(self):
        self.write(
            "p.lua",
            "for _, s in ipairs({'a', 'b'}) do require('proc').run({'tee'}, {stdin = s}) end",
        )
        self.write(
            "p_test.lua",
            """
            local t = require("testing")
            t.case("case", function()
              local seen = {}
              local tee = function(_, stdin) seen[#seen + 1] = stdin end
              local result = t.hook("--allow-run=tee", "p.lua")(t.bash("ls"), { programs = { tee = tee } })
              t.equal(seen, { "a", "b" })
              t.equal(result.stdins, { "a", "b" })
              t.equal(result.runs, { { "tee" }, { "tee" } })
            end)""",
        )
        self.assertEqual(self.tool("test").stdout, "1 passed, 0 failed\n")


class Shared(Case):
    def test_an_unknown_command_is_answered_in_words_unless_an_event_comes(self):
        for word in ["frobnicate", "status", "guard-shell", "\x1b[2J"]:
            for stdin, flag in [(subprocess.PIPE, "x"), (subprocess.DEVNULL, "--dry-run")]:
                done = self.tool(word, flag, stdin=stdin)
                self.assertEqual((done.status, done.stdout), (2, ""), done)
                self.assertRegex(done.stderr, r"^luahook: '[ -~]*\nSee luahook --help.\n$")
        self.assertNotIn("{", self.in_terminal("frobnicate"))
        self.assertFailedClosed(self.hook("frobnicate"), "'frobnicate' is not a command")
        self.assertEqual(list(self.hook("frobnicate", "--dry-run").json), ["systemMessage"])

    def test_mistakes_get_a_suggestion(self):
        for line, text in {
            "docter": "doctor",
            "try --bsh x": "--bash",
            "init notfy": "notify",
            "try -e 1 --event Stp": "Stop",
        }.items():
            done = self.tool(*line.split())
            self.assertEqual((done.status, done.stdout), (2, ""))
            self.assertIn(f"did you mean {text}?", done.stderr)

    def test_install_and_uninstall(self):
        def make(*arguments):
            return self.tool(
                "-s",
                "-o",
                BUILD / "luahook",
                f"BUILD={BUILD}",
                *arguments,
                program="make",
                cwd=ROOT,
            )

        places = [f"DESTDIR={self.project}", "PREFIX=/opt/x"]
        self.assertEqual(make("install", *places).status, 0)
        self.assertRegex(
            self.tool("--version", program=self.project / "opt/x/bin/luahook").stdout,
            r"^luahook \d",
        )
        make("uninstall", *places)
        self.assertEqual([path for path in self.project.rglob("*") if path.is_file()], [])
        self.assertIn("install lua-cjson-dev", make("libraries", "CJSON_LIBS=").stderr)
