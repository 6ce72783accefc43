"""Properties of the shell parser. Bash only ever runs printf here."""

import random
import subprocess
import unittest

from harness import evaluate

BYTES = "local function bytes(list) return string.char(table.unpack(list)) end local shell = require('shell') "
PIECES = [
    *"'\"`$(){}[]<>|&;#\\\n\t *?~=!-:",
    "$(",
    "${",
    "$((",
    "))",
    "<<",
    "<<E\n",
    "\nE\n",
    "$'",
    "\0",
    "é",
]
PIECES += [
    f"{word} "
    for word in "a x=1 if then fi for in do done case esac eval sh -c cd sudo xargs find -exec [[ ]] f() echo trap".split()
]


class Properties(unittest.TestCase):
    def test_quote_round_trips_through_the_parser_and_bash(self):
        rng = random.Random(5)
        pieces = [piece.encode() for piece in PIECES if piece != "\0"] + [
            b"\xff",
            b"\x01",
            b"\x7f",
            b"\r",
        ]
        words = [b"".join(rng.choices(pieces, k=rng.randrange(6))) for _ in range(2000)]
        code = """local quoted = {}
        for i, list in ipairs(input) do
          local text = shell.quote(bytes(list))
          local commands = shell.commands("printf %s " .. text)
          assert(#commands == 1 and #commands[1].argv == 3 and commands[1].argv[3] == bytes(list), text)
          quoted[i] = { text:byte(1, -1) }
        end
        return quoted"""
        quoted = evaluate(BYTES + code, [list(word) for word in words], "--timeout=60")
        script = b"printf '%s\\0' " + b" ".join(map(bytes, quoted))
        printed = subprocess.run(
            ["bash"], input=script, capture_output=True, check=True, env={}
        ).stdout
        self.assertEqual(printed.split(b"\0")[:-1], words)

    def test_no_bytes_make_it_raise_or_hang(self):
        rng = random.Random(6)
        texts = [
            "".join(rng.choices(PIECES, k=rng.randrange(1, 14))).encode() for _ in range(20000)
        ]
        texts += [rng.randbytes(rng.randrange(40)) for _ in range(5000)]
        code = """local answered = 0
        for _, list in ipairs(input) do
          local commands, message = shell.commands(bytes(list))
          shell.simple(bytes(list))
          if commands or #message > 0 then answered = answered + 1 end
        end
        return answered"""
        self.assertEqual(
            evaluate(BYTES + code, [list(text) for text in texts], "--timeout=200"), len(texts)
        )
