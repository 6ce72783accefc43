"""tool.edits() on random files and edits. tests/client/test_edits.py gives them to real clients."""

import json
import random
from collections import Counter

import edit_cases as cases
from harness import Case, fixture

SHOW = """
local edits, complete = require("tool").edits()
local json, edit = require("json"), edits[1]
print(json.encode({ count = #edits, complete = complete, kind = edit.kind, path = edit.path,
  before = edit.before() or json.null, after = edit.after() or json.null,
  added = json.array(edit.added), removed = json.array(edit.removed) }))
"""


class Edits(Case):
    def holds_for(self, make):
        for seed in range(100):
            path = self.project / f"file {seed}"
            before, after, tool, call = make(random.Random(seed), str(path))
            if before is not None:
                self.write(path, before)
            event = fixture("PreToolUse-Bash", tool_name=tool, tool_input=call)
            answer = self.lua(SHOW, event=event)
            self.assertSilent(answer)
            edit = json.loads(answer.stderr)
            old, new = (Counter((text or "").splitlines()) for text in (before, after))
            self.assertEqual(
                edit | {"added": Counter(edit["added"]), "removed": Counter(edit["removed"])},
                {"count": 1, "complete": True, "kind": "create" if before is None else "change"}
                | {"path": str(path), "before": before, "after": after}
                | {"added": new - old, "removed": old - new},
                (seed, call),
            )

    def test_write(self):
        self.holds_for(cases.by_write)

    def test_edit(self):
        self.holds_for(cases.by_edit)

    def test_edit_of_all(self):
        self.holds_for(cases.by_edit_of_all)

    def test_edit_in_a_large_file(self):
        self.holds_for(cases.by_edit_in_a_large_file)

    def test_multi_edit(self):
        self.holds_for(cases.by_multi_edit)

    def test_patch(self):
        self.holds_for(cases.by_patch)

    def test_patch_in_the_shell(self):
        self.holds_for(cases.by_patch_in_the_shell)

    def test_redirection(self):
        self.holds_for(cases.by_redirection)

    def test_many_replacements_at_once(self):
        def make(chance, path):
            ending, edits = chance.choice(["\n", "\r\n"]), []
            before = after = "".join(f"line <{i}> of many{ending}" for i in range(200))
            for i in chance.sample(range(200), 150):
                old, new = chance.choice(
                    [(f"<{i}>", f"({i})"), (f"line <{i}> of many", ""), (f"<{i}> of", "two\nlines")]
                )
                edits.append({"old_string": old, "new_string": new})
                after = after.replace(old + ("" if new else ending), new.replace("\n", ending))
            if chance.random() < 0.2:  # one that needs an earlier one
                edits.append({"old_string": "line", "new_string": "-", "replace_all": True})
                after = after.replace("line", "-")
            return before, after, "MultiEdit", {"file_path": path, "edits": edits}

        self.holds_for(make)
