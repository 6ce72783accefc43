"""Finding scripts, and what a script can reach."""

import re

from harness import ROOT, Case, at_least, evaluate

REACHABLE = """
local names = {}
for name, value in pairs(_G) do
  if type(value) == "table" and name ~= "_G" and name ~= "event" then
    for key in pairs(value) do names[#names + 1] = name .. "." .. key end
  else
    names[#names + 1] = name
  end
end
return names
"""
GLOBALS = """_G _VERSION assert collectgarbage error getmetatable ipairs next pairs pcall print
rawequal rawget rawlen rawset require select setmetatable tonumber tostring type xpcall
event on use deny ask allow defer halt rewrite_input rewrite_output add_context tell_user
terminal_notify respond export_env on_failure"""
LIBRARIES = {
    "os": "clock date getenv time",
    "string": "byte char find format gmatch gsub len lower match pack packsize rep reverse sub unpack upper",
    "table": "concat insert move pack remove sort unpack",
    "utf8": "char charpattern codepoint codes len offset",
    "math": """abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger
    modf pi rad random randomseed sin sqrt tan tointeger type ult""",
}
# Debian builds Lua with its 5.3 compatibility.
COMPATIBLE = {f"math.{name}" for name in "atan2 cosh frexp ldexp log10 pow sinh tanh".split()}
MODULES = {
    "agent": "can name title",
    "fs": "append copy find_up glob lines list mkdir read remove stat write",
    "git": "branch branches config default_branches has head ignores root tracks worktrees",
    "desktop": "notify",
    "http": "request",
    "base64": "decode encode",
    "hash": "hmac_sha256 sha256",
    "toml": "decode",
    "json": "array decode encode null",
    "path": """basename dirname escape extension fold inside join matches normalise platform policies
    project relative resolve roots""",
    "proc": "needs run trusted which",
    "re": "compile escape gmatch gsub match split test",
    "secrets": "below declare file find in_file mask masks variable",
    "shell": "arguments commands files find_roots has_trait is_known options path quote simple",
    "state": "project session",
    "tool": "asked commands edits effects files late read_only reads text urls writes",
    "final": "last later mask on",
    "rules": "declare level report report_all",
    "snapshot": "holds note take",
    "transcript": "calls last_message usage",
}


class Sandbox(Case):
    def test_exactly_these_names_are_reachable(self):
        wanted = GLOBALS.split() + [
            f"{lib}.{key}" for lib, keys in LIBRARIES.items() for key in keys.split()
        ]
        self.assertCountEqual(set(evaluate(REACHABLE)) - COMPATIBLE - {"input"}, wanted)
        for name, keys in MODULES.items():
            found = evaluate(
                f"local t = {{}} for k in pairs(require('{name}')) do t[#t + 1] = k end return t"
            )
            self.assertCountEqual(found, keys.split())

    def test_the_ways_out_are_shut(self):
        absent = "io debug package load loadfile dofile coroutine warn embedded".split()
        attempts = {f"return {name}": f"undefined global '{name}'" for name in absent} | {
            "('').dump(print)": "nil value (field 'dump')",
            "getmetatable('').__index.rep = nil": "nil value (field '__index')",
            "string.rep = nil": "cannot set 'rep'",
            "rawset(string, 'rep', 1)": "cannot set 'rep'",
            "require('json').encode = nil": "cannot set 'encode'",
            "require('../x')": "'../x' is not a valid module name",
            "require('math')": "lib/math.lua: No such file",
            "setmetatable({}, {__gc = print})": "__gc and __mode are not available",
            "setmetatable({}, {__mode = 'k'})": "__gc and __mode are not available",
            "setmetatable(_G, nil)": "protected metatable",
            "collectgarbage('stop')": 'only "count" is available',
            "os.exit(0)": "nil value (field 'exit')",
            "os.getenv('PATH')": "needs --allow-env=PATH",
        }
        for code, cause in attempts.items():
            with self.subTest(code):
                self.assertFailedClosed(self.lua(code), cause)

    def test_no_private_module_can_be_required(self):
        source = "".join(path.read_text() for path in (ROOT / "stdlib").rglob("*.lua"))
        names = set(re.findall(r'^local \w+ = require\("(\w+\.[\w.]+)"\)', source, re.M))
        for name in at_least(30, sorted(names)):
            with self.subTest(name):
                sought = f"lib/{name.replace('.', '/')}.lua: No such file"
                self.assertFailedClosed(self.lua(f"require('{name}')"), sought)

    def test_scripts_share_no_globals(self):
        self.assertFailedClosed(
            self.hook("-e", "x = 1 deny = nil", "-e", "assert(deny) print(x)"), "global 'x'"
        )

    def test_the_environment(self):
        self.env |= {"TOKEN": "t", "LUA_INIT": "os.exit(0)", "LUA_PATH": "?.lua"}
        self.assertRefused(self.lua("deny(os.getenv('HOME'))"), str(self.home))
        self.assertFailedClosed(self.lua("os.getenv('TOKEN')"), "--allow-env=TOKEN")
        for near in ["TOK", "TOKENS", "token"]:
            answer = self.lua("os.getenv('TOKEN')", f"--allow-env={near}")
            self.assertFailedClosed(answer, "--allow-env=TOKEN")
        self.assertSilent(self.lua("assert(os.getenv('TOKEN') == 't')", "--allow-env=A,TOKEN"))


class Finding(Case):
    def test_a_folder(self):
        for name in "b a PreToolUse/z PreToolUse/c Stop/s a_test lib/m".split():
            self.write(f"hooks/{name}.lua", f"print('{name}')")
        self.assertEqual(
            self.hook("hooks/").stderr.split(), ["a", "b", "PreToolUse/c", "PreToolUse/z"]
        )
        self.write("hooks/PreTooluse/x.lua", "")
        self.assertFailedClosed(self.hook("hooks/"), "PreTooluse")
        self.write("empty/notes.txt", "")
        self.assertFailedClosed(self.hook("./empty"), "no script")

    def test_use_and_require_start_beside_the_caller(self):
        self.write("team/main.lua", "use('./more/rule.lua', {word = 'Hello'})")
        self.write("team/more/rule.lua", "deny((...).word .. require('a.b'))")
        self.write("team/more/lib/a/b.lua", "return ' there'")
        self.assertRefused(self.hook("team/main.lua", cwd=self.home), "Hello there")

    def test_wrong_uses(self):
        self.write("loop.lua", "use('./loop.lua')")
        self.assertFailedClosed(self.hook("loop.lua"), "nested")
        self.assertFailedClosed(self.lua("use('gaurd-shell')"), "did you mean guard-shell")
