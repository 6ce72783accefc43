"""Globs and file names, beside Git, Bash and Python's Unicode data."""

import fnmatch
import json
import random
import unicodedata

import letters
from harness import Case, at_least, bash


class Globs(Case):
    def value(self, code, given=None, *flags):
        script = f'input = event.input print(require("json").encode((function() {code} end)()))'
        event = {"hook_event_name": "Stop", "cwd": str(self.project), "input": given}
        answer = self.lua(script, "--timeout=60", *flags, event=event)
        self.assertSilent(answer)
        return json.loads(answer.stderr)

    def each(self, function, rows):
        code = f"""local list = {{}}
            for i, row in ipairs(input) do list[i] = require("path").{function}(table.unpack(row)) end
            return list"""
        return self.value(code, rows)

    def check(self, function, rows):
        found = self.each(function, [row[:-1] for row in rows])
        self.assertEqual([(*row[:-1], result) for row, result in zip(rows, found)], rows)

    def reads(self, command):
        code = 'print(require("json").encode({ require("tool").reads() }))'
        paths, complete = json.loads(self.lua(code, "--timeout=60", event=bash(command)).stderr)[:2]
        return [path.removeprefix(f"{self.project}/") for path in paths], complete


class Matching(Globs):
    def test_exemptions_of_names_are_as_in_git(self):
        self.git("init")
        names = ["com.example/.env", "com.example/a", "keys/com.example/a", "a/.env.example"]
        names += ["a/b.example/c/.env", ".env.example/a", ".env.example/.env", "x.dist/id.key"]
        for globs in (
            [".env*", "!*.example"],
            ["*.key", ".env", "!**/*.example", "!*.dis?"],
            ["keys/", "!*.example"],
            ["*.example", "!com.*"],
            [".env", "!a/*.example"],
        ):
            self.write(".gitignore", "\n".join(globs))
            ignored = self.tool("check-ignore", *names, program="git").stdout.splitlines()
            self.check("matches", [(name, globs, name in at_least(1, ignored)) for name in names])

    def test_an_exemption_that_names_a_place_frees_all_in_it(self):
        self.check(
            "matches",
            [
                ("vendor/a/b.ts", ["*.ts", "!vendor/"], False),
                ("vendor/a/b.ts", ["*.ts", "!vendor"], False),
                ("vendor/a/b.ts", ["*.ts", "!vendor/**"], False),
                ("a.d/b.ts", ["*.ts", "!*.d/"], False),
                ("keys/a.pub", ["keys", "!*.pub"], False),
                ("keys/a.pub", ["keys", "!*.pub", "a.*"], True),
            ],
        )

    def test_braces(self):
        self.check(
            "matches",
            [
                ("a/b.tsx", "*.{ts,tsx}", True),
                ("a/b.js", "*.{ts,tsx}", False),
                ("b.ts", "*.ts{,x}", True),
                ("lib/x/a.c", "{src,lib/{x,y}}/*.{c,h}", True),
                ("lib/z/a.c", "{src,lib/{x,y}}/*.{c,h}", False),
                ("a.spec.ts", ["*.ts", "!*.{spec,test}.ts"], False),
                ("{{name}}/a", "{{name}}", True),
                ("{a,b}", "\\{a,b}", True),
                ("a", "\\{a,b}", False),
                ("app/[id]/page.tsx", "app/[id]/*", True),
            ],
        )

    def test_names_fit_as_in_fnmatch(self):
        chance = random.Random(1)
        tokens = ["a", "b", "é", "*", "*", "?", "[ab]", "[!a]", "[a-é]"]
        rows = []
        for _ in range(4000):
            glob = "".join(chance.choices(tokens, k=chance.randint(1, 5)))
            name = "".join(chance.choices("abé語", k=chance.randint(1, 5)))
            rows.append((name, glob, fnmatch.fnmatchcase(name, glob)))
        at_least(500, (row for row in rows if row[2]))
        self.check("matches", rows)

    def test_escaped_text_matches_itself_alone(self):
        for name, other in ("my [old]", "my o"), ("a*", "ab"), ("{a,b}", "a"), ("!a", "a"):
            (glob,) = self.each("escape", [[name]])
            self.check("matches", [(name, glob, True), (other, glob, False)])


class Mac(Globs):
    MATCHES = [
        (".ENV", ".env*"),
        ("a/ID_RSA", "id_[rd]sa"),
        ("SRC/a", "src/**"),
        ("cafe\u0301/a", "CAF\u00c9/"),
        ("a.\u212aey", "*.key"),
        ("/private/etc/shadow", "//etc/shadow"),
        ("/ETC/hosts", "//private/etc/*"),
        ("/System/Volumes/Data/Users/a", "//Users/*"),
    ]
    INSIDE = [
        ("/private/tmp/a", "/tmp"),
        ("/var/a", "/PRIVATE/var"),
        ("/none/cafe\u0301/a", "/None/Caf\u00e9"),
    ]

    def test_the_rules_hold_on_a_mac_alone(self):
        for platform in "linux", "macos":
            self.env["LUAHOOK_PLATFORM"] = platform
            self.assertEqual(self.each("platform", [[]]), [platform])
            self.check("matches", [(*row, platform == "macos") for row in self.MATCHES])
            self.check("inside", [(*row, platform == "macos") for row in self.INSIDE])
            self.check("inside", [(f"{self.project}/a".upper(), platform == "macos")])
            self.check("inside", [("/private/a", "/a", False), ("/none/cafe", "/none/café", False)])
            self.check("matches", [(".env.EXAMPLE", [".env*", "!*.example"], platform == "linux")])

    def test_folding_is_unicodes(self):
        self.env["LUAHOOK_PLATFORM"] = "macos"
        old = unicodedata.ucd_3_2_0  # what every Python agrees on
        texts = at_least(1400, (c for c in letters.letters() if old.category(c) != "Cn"))
        texts += ["한글각", "Vi\u00ea\u0323t", "Vie\u0323\u0302t", "Vi\u1ec7t", "ガ"]
        found = self.each("fold", [[text] for text in texts])
        self.assertEqual(found, [letters.fold(text) for text in texts])

    def test_expansion(self):
        self.write("Keys/Server.key", "")
        self.assertEqual(self.reads("cat keys/serv*"), (["keys/serv*"], True))
        self.env["LUAHOOK_PLATFORM"] = "macos"
        self.assertEqual(self.reads("cat keys/serv*"), (["Keys/Server.key"], True))


class Expansion(Globs):
    def test_it_is_as_in_bash(self):
        for name in "a/x.c a/.y.c a/b/x.c ab/x.h .h/x.c x.c".split():
            self.write(name, "")
        for glob in "*/x.c", "a*/*", "*/.*.c", "?/*/?.[ch]", "**/x.c":
            listed = self.tool("-c", f"printf '%s\\n' {glob}", program="bash").stdout.split()
            paths = self.reads(f"cat {glob}")[0]
            self.assertEqual(sorted(paths), sorted(name.rstrip("/") for name in listed), glob)

    def test_a_big_folder(self):
        self.write("d/server.key", "")
        for number in range(21000):
            (self.project / f"d/{number}").hardlink_to(self.project / "d/server.key")
        for glob in "serv*", "*erv*", "s[e]rv?r.*":
            self.assertEqual(self.reads(f"cat d/{glob}"), (["d/server.key"], True))

    def test_it_says_when_it_gives_up(self):
        for number in range(40):
            (self.project / str(number)).symlink_to(".")
        self.assertEqual(self.reads("cat */*/b")[1], True)
        self.assertEqual(self.reads("cat */*/*/*/*/b")[1], False)

    def test_the_projects_name_is_no_pattern(self):
        self.project = self.scratch / "my [old] project"
        self.env["CLAUDE_PROJECT_DIR"] = str(self.project)
        self.write("d/server.key", "")
        self.assertEqual(self.reads("cat d/serv*"), (["d/server.key"], True))
        self.check("matches", [("d/server.key", "d/*.key", True)])
