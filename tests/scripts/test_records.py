"""The programs' records, against what the programs' own help says of their options."""

import re
import subprocess
import unittest

from harness import PATH, at_least, evaluate

# Those whose operands matter, and which every machine that builds luahook has.
GNU = """base32 base64 chgrp chmod chown cmp comm cp csplit cut diff env expand fmt fold grep head install
ln mkdir mkfifo mv nice nl od paste pr rm sed shred shuf sort split stdbuf tac tail tee timeout touch
truncate unexpand uniq wc xargs""".split()
GIT = "add branch checkout clean commit merge push rebase reset restore rm switch".split()

# Their help is written so that it cannot be read, or says other than their manual.
MISLEADING = (
    "-format",
    "diff --label",
    "od -S",
    "sort --check",
    "sort -C",
    "--max-lines",
    "--fixup",
)

OPTION = re.compile(r"^ {1,8}(-\w(?: \S+)?, )?(--[\w\[\]-]*\w)(\[=|=| <| \()?", re.M)
TAKES = """local shell, taken = require("shell"), {}
for i, text in ipairs(input) do
  local arguments = shell.arguments(shell.commands(text)[1])
  taken[i] = arguments.operands[1] ~= "VALUE"
end
return taken"""


def options_of(*command):
    """Each name of each option in a program's help, and whether it takes the next argument."""
    done = subprocess.run(command, capture_output=True, text=True, env={"PATH": PATH})
    for short, long, takes in OPTION.findall(done.stdout + done.stderr):
        for name in filter(None, (short[:2], long.replace("[no-]", ""))):
            yield f"{' '.join(command[:-1])} {name} VALUE", takes in ("=", " <", " (")


class Records(unittest.TestCase):
    def check(self, documented):
        texts, wanted = zip(*documented)
        read = evaluate(TAKES, texts, "--timeout=60")
        wrong = {text for text, takes, taken in zip(texts, wanted, read) if takes != taken}
        self.assertEqual([text for text in wrong if not text[:-6].endswith(MISLEADING)], [])

    def test_gnu_programs(self):
        self.check(at_least(800, (found for name in GNU for found in options_of(name, "--help"))))

    def test_git(self):
        self.check(
            at_least(300, (found for name in GIT for found in options_of("git", name, "-h")))
        )
