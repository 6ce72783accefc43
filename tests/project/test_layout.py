"""The shape of the source: who may import whom."""

import graphlib
import re
import unittest

from harness import ROOT, at_least

LAYERS = {
    "host": 0,
    "base": 1,
    "shell": 2,
    "secrets": 2,
    "agents": 2,
    "runtime": 3,
    "calls": 3.5,
    "tools": 5,
}
PUBLIC = 4
SEAM = "agents.adapters"


def modules(folder):
    """Each module's name, and its code without the comments."""
    return {
        ".".join(path.relative_to(ROOT / folder).with_suffix("").parts): re.sub(
            r"(?m)^\s*--.*", "", path.read_text()
        )
        for path in (ROOT / folder).rglob("*.lua")
        if "meta" not in path.relative_to(ROOT).parts
    }


STDLIB, SCRIPTS, LIBRARY = modules("stdlib"), modules("scripts"), modules("scripts/lib")


def imports(code):
    return re.findall(r"""(?<![\w.'])require\("([\w.-]+)"\)""", code)


def layer(name):
    return LAYERS[name.split(".")[0]] if "." in name else PUBLIC


EDGES = at_least(400, ((name, other) for name, code in STDLIB.items() for other in imports(code)))


class Layout(unittest.TestCase):
    def test_every_import_exists(self):
        """One that is loaded on demand would fail only there."""
        known = STDLIB.keys() | {
            "cjson",
            "testing",
        }  # the starter's test, which is text, needs the second
        known |= {f"host.{path.stem}" for path in (ROOT / "stdlib/meta/host").iterdir()}
        self.assertEqual([edge for edge in EDGES if edge[1] not in known], [])

    def test_no_import_goes_upward(self):
        upward = {name for name, other in EDGES if other in STDLIB and layer(other) > layer(name)}
        self.assertEqual(upward, {"runtime.main"})

    def test_the_parser_knows_nothing_of_the_walk(self):
        parser = at_least(10, (edge for edge in EDGES if edge[0].startswith("shell.parse.")))
        outside = [edge for edge in parser if not edge[1].startswith(("shell.parse.", "base."))]
        self.assertEqual(outside, [])

    def test_there_is_no_cycle(self):
        for found in STDLIB, LIBRARY:
            graph = {name: imports(code) for name, code in found.items()}
            graphlib.TopologicalSorter(graph).prepare()

    def test_imports_stand_at_the_top(self):
        inline = [
            f"{name}: {line.strip()}"
            for name, code in (STDLIB | SCRIPTS).items()
            for line in code.splitlines()
            if re.search(r"(?<![\w.'])require\(", line)
            and not re.match(r'local \w+ = require\("[\w.-]+"\)', line)
        ]
        self.assertLessEqual(len(inline), 50, "\n".join(inline))

    def test_an_agent_is_reached_through_the_seam(self):
        around = [
            (name, other)
            for name, other in EDGES
            if re.match(r"agents\.\w+\.", other) and not name.startswith("agents.")
        ]
        self.assertEqual(around, [])
        self.assertIn(("runtime.run", SEAM), EDGES)

    def test_the_ready_made_scripts_use_the_public_modules_alone(self):
        used = at_least(10, {other for code in SCRIPTS.values() for other in imports(code)})
        public = {name for name in STDLIB if "." not in name}
        self.assertEqual(set(used) - public - LIBRARY.keys(), set())
