"""The modules toml, hash and base64, against Python's own."""

import base64
import datetime
import hashlib
import hmac
import random
import tomllib
import unittest

from harness import ROOT, evaluate

SAMPLE = (ROOT / "tests/fuzz/toml/document").read_text()
PIECES = [
    *"[]{}=.,#\"'\\_-+:019aexZ \n\r\t",
    '"""',
    "'''",
    "\n[tool]\n",
    "\n[a.b]\n",
    "\na.b = 1\n",
]

DECODE = """
local json, results = require("json"), {}
local function plain(value)
  if math.type(value) == "float" then return ("float %.17g"):format(value) end
  if math.type(value) == "integer" then return "integer " .. value end
  for key, item in pairs(type(value) == "table" and value or {}) do value[key] = plain(item) end
  return type(value) == "string" and value:find("^%d%d[%d:]") and "date or text" or value
end
for i, text in ipairs(input) do
  local value, message = require("toml").decode(text)
  results[i] = message or plain(value)
end
return results
"""


def plain(value):
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, datetime.date | datetime.time):
        return "date or text"
    if type(value) in (int, float):
        return f"integer {value}" if type(value) is int else f"float {value:.17g}"
    return value


def mutate(chance):
    text = SAMPLE
    for _ in range(chance.randint(0, 2)):
        at = chance.randrange(len(text) + 1)
        text = text[:at] + chance.choice(["", *PIECES]) + text[at + chance.choice([0, 1, 1, 2]) :]
    return text


class Toml(unittest.TestCase):
    def test_it_agrees_with_tomllib(self):
        chance, valid = random.Random(1), 0
        texts = [mutate(chance) for _ in range(5000)]
        for text, ours in zip(texts, evaluate(DECODE, texts, "--timeout=60"), strict=True):
            try:
                theirs = plain(tomllib.loads(text))
            except tomllib.TOMLDecodeError:
                self.assertRegex(str(ours), r"^invalid TOML: line \d+: ", text)
            else:
                valid += 1
                self.assertEqual(ours, theirs, text)
        self.assertGreater(valid, 1000)

    def test_a_message_has_the_line_and_the_cause(self):
        messages = {
            "a = 1\n\nb = \n": "line 3: a value is missing",
            "a = 1\r\na = 2\r\n": "line 2: 'a' is already defined",
            '# one\na = """\nopen\n': "line 2: a string is not closed",
            "a = 9223372036854775808": "line 1: '9223372036854775808' is not a valid value",
            "a = " + "[" * 1000: "line 1: values are nested more than 200 levels deep",
            "\n\na\0 = 1": "line 3: a control character",
        }
        found = evaluate(DECODE, list(messages))
        self.assertEqual(found, [f"invalid TOML: {text}" for text in messages.values()])

    def test_dates_stay_as_written_after_a_byte_order_mark(self):
        value = evaluate('return require("toml").decode(input)', "\ufeffa = 1979-05-27 07:32:00Z")
        self.assertEqual(value, {"a": "1979-05-27 07:32:00Z"})


class Digests(unittest.TestCase):
    def test_they_agree_with_python(self):
        chance = random.Random(1)
        pairs = [(chance.randbytes(size * 7 % 150), chance.randbytes(size)) for size in range(200)]
        code = """
        local base64, hash, results = require("base64"), require("hash"), {}
        for i, pair in ipairs(input) do
          local key, text = base64.decode(pair[1]), base64.decode(pair[2])
          results[i] = { hash.sha256(text), hash.hmac_sha256(key, text), base64.encode(text) }
        end
        return results"""
        given = [
            [base64.encodebytes(key).decode(), base64.urlsafe_b64encode(text).decode().rstrip("=")]
            for key, text in pairs
        ]
        wanted = [
            [
                hashlib.sha256(text).hexdigest(),
                hmac.new(key, text, "sha256").hexdigest(),
                base64.b64encode(text).decode(),
            ]
            for key, text in pairs
        ]
        self.assertEqual(evaluate(code, given), wanted)

    def test_what_is_no_base64(self):
        for text, cause in {"YQ==YQ==": "0x3D", "a*b": "0x2A", "YWJjZ": "incomplete"}.items():
            self.assertIn(
                cause, evaluate('return (select(2, require("base64").decode(input)))', text)
            )
