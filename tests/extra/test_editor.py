"""The editor types that init writes, as lua-language-server reads them."""

import json
import re
import shutil

from harness import FIXTURES, ROOT, Case, at_least, evaluate, fixture

SERVER = (
    shutil.which("lua-language-server", path=ROOT / ".tools/conda/bin") or "lua-language-server"
)
READY_MADE = at_least(7, sorted(path.stem for path in (ROOT / "scripts").glob("*.lua")))
MODULES = at_least(11, sorted(path.stem for path in (ROOT / "stdlib").glob("*.lua")))
EVENTS = at_least(
    35, re.findall(r"(?m)^  (\w+) = {", (ROOT / "stdlib/agents/claude/events.lua").read_text())
)

MISTAKES = {
    'on("Stpo", function() end)': "param-type-mismatch",
    'on({ "Stop", "Stpo" }, function() end)': "assign-type-mismatch",
    'on("Stop", function(e) print(e.prompt) end)': "undefined-field",
    'on("PreToolUse", "Bash", function(e) print(e.tool_response) end)': "undefined-field",
    'on("PostToolUse", function(e) deny(e.duration_ms) end)': "param-type-mismatch",
    "print(event.tool_nam)": "undefined-field",
    "deny(event.stop_hook_active)": "param-type-mismatch",
    'use("git-context", { commits = "x" })': "assign-type-mismatch",
    'use("protect-files", { secrets = "*.pem" })': "assign-type-mismatch",
    'require("tool").comands()': "undefined-field",
    'print(require("tool").commands()[1].nam)': "undefined-field",
    'require("state").session.gett("k")': "undefined-field",
    'print(require("agent").nam)': "undefined-field",
    'denny("x")': "undefined-global",
}


class Editor(Case):
    def setUp(self):
        super().setUp()
        self.assertEqual(self.tool("init").status, 0)
        self.folder = self.project / ".claude"
        self.places = [f"--logpath={self.scratch}/log", f"--metapath={self.scratch}/meta"]

    def diagnostics(self, lines):
        """Each as its file, its line's text and its code."""
        self.write(".claude/x.lua", "\n".join(lines))
        report = self.scratch / "report.json"
        flags = ["--checklevel=Warning", "--check_format=json", f"--check_out_path={report}"]
        self.tool(f"--check={self.folder}", *flags, *self.places, program=SERVER)
        return [
            (name, (self.folder / name).read_text().split("\n")[line], each["code"])
            for uri, found in (json.loads(report.read_text()) or {}).items()
            for name in [uri.rpartition("/.claude/")[2]]
            for each in found
            for line in [each["range"]["start"]["line"]]
        ]

    def test_it_finds_mistakes_and_nothing_else(self):
        sound = [f'use("{name}")' for name in READY_MADE] + ['use("../rules.lua", { any = 1 })']
        sound += [f'on("{name}", function(e) print(e.cwd) end)' for name in EVENTS]
        for event in at_least(25, map(fixture, FIXTURES)):
            reads = ", ".join(f"e.{field}, event.{field}" for field in event)
            sound.append(f'on("{event["hook_event_name"]}", function(e) print({reads}) end)')
        code = "local all = {} for _, name in ipairs(input) do for key in pairs(require(name)) do all[#all + 1] = { name, key } end end return all"
        members = at_least(50, evaluate(code, MODULES))
        sound += [f'print(require("{name}").{key})' for name, key in members]
        self.assertCountEqual(
            self.diagnostics([*sound, *MISTAKES]),
            [("x.lua", line, code) for line, code in MISTAKES.items()],
        )

    def test_it_offers_the_names(self):
        server = self.start(*self.places, program=SERVER, cwd=self.folder)

        def send(method, params, **more):
            body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | more)
            server.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
            server.stdin.flush()

        def ask(method, params):
            send(method, params, id="ours")
            while True:
                size = int(server.stdout.readline().split()[1])
                message = json.loads(server.stdout.read(size + 2))
                if message.get("id") == "ours":
                    return message["result"]

        def offers(text):
            """At the caret."""
            document = {"uri": (self.folder / f"{abs(hash(text))}.lua").as_uri()}
            opened = {"text": text.replace("^", ""), "languageId": "lua", "version": 1}
            send("textDocument/didOpen", {"textDocument": document | opened})
            where = {
                "textDocument": document,
                "position": {"line": 0, "character": text.index("^")},
            }
            ask("textDocument/documentSymbol", where)  # waits for the workspace
            items = ask("textDocument/completion", where)["items"]
            return {item["label"].strip('"?') for item in items}

        ask("initialize", {"rootUri": self.folder.as_uri(), "capabilities": {}})
        send("initialized", {})
        self.assertEqual(offers('on("^")'), set(EVENTS))
        self.assertEqual(offers('use("^")'), set(READY_MADE))
        self.assertLessEqual({"commits", "changes"}, offers('use("git-context", { ^ })'))
        fields = offers('on("Stop", function(e) print(e.^) end)')
        self.assertEqual(("stop_hook_active" in fields, "prompt" in fields), (True, False))
