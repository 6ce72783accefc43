"""The page of event fields agrees with the editor types. With RECORD=1 its table is written afresh."""

import json
import os
import re

from harness import ROOT, Case, at_least

PAGE = ROOT / "docs/event-fields.md"
TABLE = re.compile(r"(?m)(?<=\| Event \| Fields \|\n\|---\|---\|\n)(?:\|.*\n)*")
TYPES = {
    "any[]": "list",
    "string[]": "list",
    "table<string, any>": "table",
    "luahook.ToolInput": "table",
}


class EventFields(Case):
    def setUp(self):
        super().setUp()
        self.tool("init")
        types = "".join(
            path.read_text() for path in self.project.glob(".claude/luahook-types/*.lua")
        )
        self.classes = {
            name: dict(re.findall(r"---@field (\w+) (table<.*?>\??|\S+)", body))
            for name, body in re.findall(
                r"---@class luahook\.(?:event\.)?(\w+).*\n((?:---@field.*\n)*)", types
            )
        }
        self.events = at_least(35, sorted(re.findall(r"---@class luahook\.event\.(\w+)", types)))

    def test_the_tables(self):
        def cell(field, kind):
            optional, kind = "?" * kind.endswith("?"), kind.removesuffix("?")
            return f"`{field}{optional}`" + (
                "" if kind in ("string", "any") else f" ({TYPES.get(kind, kind)})"
            )

        rows = "".join(
            f"| {name} | {', '.join(cell(*item) for item in self.classes[name].items())} |\n"
            for name in self.events
        )
        if "RECORD" in os.environ:
            PAGE.write_text(TABLE.sub(rows, PAGE.read_text(), 1))
        page = PAGE.read_text()
        self.assertEqual(TABLE.search(page)[0], rows)
        for field in at_least(15, self.classes["Common"] | self.classes["ToolInput"]):
            self.assertIn(f"`{field}`", page)

    def test_the_examples(self):
        for text in at_least(5, re.findall(r"(?ms)^```json\n(.*?)^```", PAGE.read_text())):
            event = json.loads(text)
            known = self.classes["Common"] | self.classes[event["hook_event_name"]]
            self.assertEqual(event.keys() - known.keys(), set())
            self.assertSilent(self.hook("--config=.claude/luahook.json", event=event))
