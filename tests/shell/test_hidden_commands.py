"""The parser and the approver beside the real Bash and zsh, on mutated texts.

The texts are made here, hold no path, and run in an empty folder with only stubs on PATH. MUTANTS
says how many each shell gets, and SEED which.
"""

import contextlib
import json
import os
import random
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

from harness import Case, bash

MUTANTS = int(os.environ.get("MUTANTS", "2000"))
SEED = os.environ.get("SEED", "1")
BATCH = 1000
CAT = """while IFS= read -r line; do printf '%s\\n' "$line"; done"""  # luahook counts on its output

TEXTS = (
    r"""
cat <<E¶stub¶E
cat <<E¶\¶E¶stub¶E
cat <<E¶a\¶E¶stub¶E
cat <<-E¶	E\¶¶stub¶E
cat <<'E'¶$(stub)¶E¶ls
cat <<E <<F¶a¶E¶\$(stub)¶F
echo $(cat <<E¶) stub¶E¶)
cat <<<'`stub`'
[[ a == @(stub) ]]; ls
[[ a == @(<(stub)) ]]; ls
[[ a =~ (a|'$(stub)') ]]; ls
[[ 'a[$(stub)]' -eq 1 ]]
[[ -v 'a[$(stub)]' ]]
[ -v 'a[$(stub)]' ]
x='a[$(stub)]'; echo {a[x]}>out
echo {x}>out stub
x='a[$(stub)]'; echo ${a[x]} $((x))
x='a[$(stub)]'; echo ${x:1:x} $x
x='a[$(stub)]'; echo ${!x}
x='$(stub)'; echo ${x@P} "$x"
x='$(stub)'; echo ${(e)x} $x
a=(1 2); echo ${a['$(stub)']}
a['$(stub)']=1; ls
printf -v 'a[$(stub)]' b
read 'a[$(stub)]' <<<b
declare -i x='a[$(stub)]'
let 'a[$(stub)]'; (( 1 ))
echo ${x:-'$(stub)'} "${x:-'stub'}"
echo "${x#'$(stub)'}"
echo '$(stub)' "\$(stub)" \`stub\`
echo "a; stub" 'b | stub'
echo $'a\'; stub' $"b"
echo a # ; stub
echo a\¶ stub
echo {a,stub} a#stub
echo `echo \`echo stub\``
echo $(( 1 + 2 )) $( (echo stub) ) $[1]
echo .(e:'stub':) '.(+stub)'
ls | cat && echo stub || ls stub
case a in (b) ls stub;; a) echo stub;; esac
for x in stub; do echo $x; done
if ls; then echo stub; fi
x=stub ls; echo "$x"
eval 'echo stub'; trap 'echo stub' EXIT
ls 2>&1 >&2 stub
[\¶[ -v 'a[$(stub)]' ]]
c[[ <<E ]]a¶stub¶E+
{x\¶}>out stub
ls; stub\
printf $x-v 'a[$(stub)]' b
printf $x-v'a[$(stub)]' b
cat <<\¶-E¶	E¶stub¶E
echo `ls \`ls\¶=a stub\``; `\`st\¶ub\``
[[ a == @(<\¶(stub)) ]]; ls
$(cat <<E) stub¶E¶
echo ${=['$(stub)']}
cat <<'E}'<<(stub)¶E¶ls
echo $=['$(stub)']
echo $=!['$(stub)']
echo $^#['$(stub)']
echo $^#?['$(stub)']
echo $=\¶!['$(stub)']
$(cat<<<stub) a
""".strip()
    .replace("\n", "\0")
    .replace("¶", "\n")
    .split("\0")
)

PIECES = [*"\\'\"`$#;&|(){}[]<>!=@*?:+-% \t\n", "\\\n", "$(", "${", "$((", "))", "<(", "<<", "$'"]
PIECES += ["[[ ", " ]]", "\nE\n", " stub ", "$(stub)", "`stub`", "x", "$x", "=(", "@(", "\r"]

JUDGE = """
local tool, results = require("tool"), {}
for i, text in ipairs(event.texts) do
  rewrite_input({ command = text })
  local commands, complete = tool.commands()
  local is_seen = not complete
  for _, command in ipairs(commands) do is_seen = is_seen or command.name == "stub" end
  results[i] = tool.read_only() and "approved" or is_seen and "seen" or "unseen"
end
print(require("json").encode(results))
"""


def mutate(chance):
    text = chance.choice(TEXTS)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(text) + 1)
        piece = chance.choice(PIECES) if chance.random() < 0.8 else ""
        text = text[:at] + piece + text[at + chance.choice([0, 0, 1, 2]) :]
    return text


class HiddenCommands(Case):
    def setUp(self):
        super().setUp()
        for name, code in {"stub": ': >"$MARK"', "cat": CAT, "ls": ""}.items():
            self.write(f"../stubs/{name}", f"#!/bin/sh\n{code}\n", 0o755)

    def runs_stub(self, shell, number, text):
        place = self.scratch / str(number)
        (place / "empty").mkdir(parents=True)
        env = {"PATH": self.project.parent / "stubs", "HOME": place, "MARK": place / "mark"}
        with subprocess.Popen(
            [*shell, "-c", "--", text],
            cwd=place / "empty",
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as process:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=2)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        ran = env["MARK"].exists()
        shutil.rmtree(place, ignore_errors=True)
        return ran

    def check(self, name, *flags):
        shell, chance = [shutil.which(name), *flags], random.Random(SEED)
        self.env["SHELL"] = shell[0]
        texts = set(TEXTS)
        while len(texts) < MUTANTS:
            texts.add(mutate(chance))
        texts = sorted(texts)
        with ThreadPoolExecutor() as pool:
            ran = pool.map(lambda pair: self.runs_stub(shell, *pair), enumerate(texts))
            texts = [text for text, did in zip(texts, ran, strict=True) if did]
        self.assertGreater(len(texts), MUTANTS / 20)
        wrong = {}
        for start in range(0, len(texts), BATCH):
            batch = texts[start : start + BATCH]
            answer = self.lua(JUDGE, "--timeout=100", event=bash("", texts=batch))
            self.assertEqual(answer.status, 0, answer)
            results = zip(batch, json.loads(answer.stderr), strict=True)
            wrong |= {text: result for text, result in results if result != "seen"}
        self.assertFalse(wrong, "\n".join(f"{how}: {text!r}" for text, how in wrong.items()))

    def test_bash(self):
        self.check("bash", "--norc")

    def test_zsh(self):
        self.check("zsh", "-f")
