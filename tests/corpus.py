#!/usr/bin/env python3
"""Measures the shell parser against `bash -n` and shfmt: corpus.py [-v] CORPUS.jsonl

Each line of the corpus is {"command": ...}. The commands are only ever parsed.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from harness import evaluate

NAMES = """
local results = {}
for i, text in ipairs(input) do
  local commands, message = require("shell").commands(text)
  local names = require("json").array()
  for _, command in ipairs(commands or {}) do names[#names + 1] = command.name end
  results[i] = commands and names or message
end
return results
"""


def bash_accepts(text):
    return subprocess.run(["bash", "-n"], input=text.encode(), capture_output=True).returncode == 0


def literal_programs(node):
    """The base name of each call in shfmt's tree whose first word is one unquoted literal."""
    if isinstance(node, dict):
        if node.get("Type") == "CallExpr" and node.get("Args"):
            parts = node["Args"][0]["Parts"]
            if len(parts) == 1 and parts[0]["Type"] == "Lit":
                yield parts[0]["Value"].replace("\\", "").rsplit("/", 1)[-1]
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from literal_programs(child)


def shfmt_programs(text):
    done = subprocess.run(["shfmt", "--to-json"], input=text.encode(), capture_output=True)
    return set(literal_programs(json.loads(done.stdout))) if done.returncode == 0 else None


def main(arguments):
    verbose = "-v" in arguments
    with open(arguments[-1], encoding="utf-8") as lines:
        texts = [json.loads(line)["command"] for line in lines]
    with ThreadPoolExecutor() as pool:
        accepted = list(pool.map(bash_accepts, texts))
        valid = [text for text, ok in zip(texts, accepted) if ok]
        theirs = list(pool.map(shfmt_programs, valid))
    ours = dict(zip(texts, evaluate(NAMES, texts, "--timeout=600")))

    unparsed = [text for text in valid if isinstance(ours[text], str)]
    compared = [(text, names) for text, names in zip(valid, theirs) if names is not None]
    missed = [(t, n) for t, n in compared if isinstance(ours[t], str) or not n <= set(ours[t])]
    lenient = [t for t, ok in zip(texts, accepted) if not ok and not isinstance(ours[t], str)]
    if verbose:
        for text in unparsed:
            print("not parsed:", json.dumps(text), ours[text])
        for text, names in missed:
            print("names missed:", json.dumps(text), sorted(names - set(ours[text])))
        for text in lenient:
            print("only Bash refuses:", json.dumps(text))
    rates = [1 - len(unparsed) / len(valid), 1 - len(missed) / len(compared)]
    print(f"{len(texts)} inputs, of which bash -n accepts {len(valid)}")
    print(f"parsed: {len(valid) - len(unparsed)} of {len(valid)} ({rates[0]:.2%})")
    print(
        f"all of shfmt's names: {len(compared) - len(missed)} of {len(compared)} ({rates[1]:.2%})"
    )
    print(f"parsed though Bash refuses: {len(lenient)} of {len(texts) - len(valid)}")
    return 0 if min(rates) >= 0.998 else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
