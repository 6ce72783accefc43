local shell = require("shell")
local t = require("testing")

local HOME = os.getenv("HOME")

---The commands as one line, with each unknown word in angle brackets.
local function listed(text)
  local lines = {}
  for i, command in ipairs(assert(shell.commands(text, { cwd = "/work" }))) do
    local words = {}
    for j, word in ipairs(command.words) do
      words[j] = word.known and word.text or "<" .. word.text .. ">"
    end
    lines[i] = table.concat(words, " ")
  end
  return table.concat(lines, "; ")
end

local function last(text)
  local commands = assert(shell.commands(text, { cwd = "/work" }))
  return commands[#commands]
end

local function table_case(name, observe, rows)
  t.case(name, function()
    assert(#rows > 0, "no rows")
    for _, row in ipairs(rows) do
      t.equal(observe(row[1]), row[2], row[1])
    end
  end)
end

table_case("syntax", listed, {
  { "a; b & c && d || e | f |& g\nh", "a; b; c; d; e; f; g; h" },
  { "(a; { b; }) >x", "a; b" },
  { "if a; then b; elif c; then d; else e; fi", "a; b; c; d; e" },
  { "while a; do b; done; until c; do d; done", "a; b; c; d" },
  { "case $(a) in x|y) b;; (*) c;& esac", "a; b; c" },
  { "f() { a; }; function g { b; }", "a; b" },
  { "[[ $(a) =~ (x|y) && -f `b` ]]", "a; b" },
  { "((x = $(a))); for ((i = 0; i < 3; i++)); do b; done", "a; b" },
  { "x=(1 $(a) [3]=$(b))", "a; b" },
  { [[a 'b c' "d\"e" f\ g $'\x41\n' $"h" '']], 'a b c d"e f g A\n h ' },
  { "gi\\\nt \\\n status # a", "git status" },
  { "a <(b) >(c) ${x:-$(d)}", "b; c; d; a <<(b)> <>(c)> <${x:-$(d)}>" },
  { "a ${ b; } ${| c; }", "b; c; a <${ b; }> <${| c; }>" },
  { "a <<E\n$(b)\nE\nc <<'E'\n$(d)\nE", "b; a; c" },
  { "a '$(b)' \"\\$(c)\" # $(d)", "a $(b) $(c)" },
})

table_case("commands inside commands", listed, {
  { "sudo -u root env A=1 a -u", "sudo -u root env A=1 a -u; env A=1 a -u; a -u" },
  { "timeout -s KILL 5 nice -n 1 a", "timeout -s KILL 5 nice -n 1 a; nice -n 1 a; a" },
  { "command -v a", "command -v a" },
  { "su x -c 'a; b'", "su x -c a; b; a; b" },
  { "watch -n 1 'a | b'", "watch -n 1 a | b; a; b" },
  { "echo x y | xargs -n1 a", "echo x y; xargs -n1 a; a x y" },
  { "parallel a ::: x", "parallel a ::: x; a x" },
  { "find . -exec a {} \\;", "find . -exec a {} ;; a <{}>" },
  { "npx -y a@2 x; uv run --with y b", "npx -y a@2 x; a x; uv run --with y b; b" },
  { "bash -ec 'a \"$1\"' _ x", 'bash -ec a "$1" _ x; a x' },
  { "eval a '&&' b", "eval a && b; a; b" },
  { "trap 'a' EXIT; b", "trap a EXIT; b; a" },
  { "printf '%s\\n' a | sh", "printf %s\\n a; sh; a" },
  { "sh <<<a; sh x.sh <<<b; cat <<<c", "sh; a; sh x.sh; cat" },
  { "cat <<'E' | bash\na\nE", "cat; bash; a" },
})

table_case("values", function(text) return (listed(text):match("[^;]*$"):gsub("^ ", "")) end, {
  { "a ~ $HOME/x $PWD '~' HEAD~1", ("a %s %s/x /work ~ HEAD~1"):format(HOME, HOME) },
  { "a x{1,2} {1..3} {y}", "a x1 x2 1 2 3 {y}" },
  { "x='1 2'; y=$x; a $y \"$y\"", "a 1 2 1 2" },
  { "x=1; (x=2); a $x", "a 1" },
  { "x=1 b; a $x", "a <$x>" },
  { "x=1; read x; a $x", "a <$x>" },
  { "x=1; source s; a $x", "a <$x>" },
  { "x=1; b && x=2; a $x", "a <$x>" },
  { "x=1; if b; then x=2; fi; a $x", "a <$x>" },
  { "x=1; f() { x=2; }; f; a $x", "a <$x>" },
  { "x=1; while b; do a $x; x=2; done", "a <$x>" },
  { "x=1; sh -c 'a $x'", "a <$x>" },
})

table_case("the working directory", function(text) return last(text).cwd end, {
  { "cd src/../lib && a", "/work/lib" },
  { "(cd /x); cd /y | b; a", "/work" },
  { "pushd /x; pushd y; popd; a", "/x" },
  { "cd /x || exit; a", "/x" },
  { "cd; a", HOME },
  { "cd $x; a", nil },
  { "cd `pwd`/x; a", "/work/x" },
  { "cd $(pwd >&2)/x; a", nil },
  { "cd $([[ $x ]] && pwd)/x; a", nil },
  { "b && cd /x; a", nil },
})

t.case(
  "mktemp is some path in the temp folder",
  function() t.equal(last('d=$(mktemp -d); a "$d"/x').words[2].shape, "/tmp/tmp.\0/x") end
)

table_case("a here-document that cat repeats", function(text)
  local word = last(text).words[2]
  return word.known and word.text or { word.shape }
end, {
  { 'a "$(cat <<\'E\'\nfix: it\'s $x (1)\n\n`b` "c"\n\nE\n)"', 'fix: it\'s $x (1)\n\n`b` "c"' },
  { 'x=1; a "-m$(cat - <<-E\n\t$x\n\tE\n)."', "-m1." },
  { 'x=$(cat <<<b); a "$x"', "b" },
  { 'a "$(cat <<E\nE\n)"', "" },
  { 'a "$(cat <<E\nfix: $x\nE\n)"', { "fix: \0" } },
  { 'a "$(cat -n <<<b)"', { "\0" } },
  { 'a "$(cat <<<b >c)"', { "\0" } },
  { 'a "$(cat 3<<<b)"', { "\0" } },
  { 'a "$(cat <<<b | c)"', { "\0" } },
  { 'a "$([[ $x ]] && cat <<<b)"', { "\0" } },
  { 'a "$(for x in $y; do cat <<<b; done)"', { "\0" } },
  { 'cat() { x=1; }; a "$(cat <<<b)"', { "\0" } },
})

table_case("a program that is looked up", function(text) return last(text).name end, {
  { "$(which rm) x", "rm" },
  { '"$(command -v rm 2>/dev/null)" x', "rm" },
  { "p=`type -P rm`; $p x", "rm" },
  { "$(which rm ls) x", nil },
  { "$(which $p) x", nil },
  { "$(which rm >/dev/null) x", nil },
})

table_case("the environment", function(text) return last(text).env end, {
  { "PATH=./bin; ls", { PATH = "./bin" } },
  { "PATH=$x:$PATH; ls", { PATH = false } },
  { "b && PATH=x; ls", { PATH = false } },
  { "if b; then PATH=$x; fi; ls", { PATH = false } },
  { "for PATH in $x; do ls; done", { PATH = false } },
  { "read PATH; ls", { PATH = false } },
  { "unset HOME; ls", { HOME = false } },
  { "PATH=x; sudo sh -c ls", { PATH = "x" } },
  { "(PATH=x); x=1; cd /; ls", {} },
  { "export A=1; A=2; B=3 a", { A = "2", B = "3" } },
  { "if b; then export A=1; fi; a", { A = false } },
  { "set -a; A=1; set +a; B=2; a", { A = "1" } },
  { "f() { a; }; A=1 f", { A = "1" } },
})

t.case("each command has its own view of a large environment", function()
  local lines = {}
  for i = 1, 2500 do
    lines[i] = ("export V%d=%d V1=%d; nice a"):format(i, i, i)
  end
  local commands = assert(shell.commands(table.concat(lines, "\n")))
  for _, i in ipairs({ 1, 32, 33, 64, 65, 1000, 2500 }) do
    local env, count = commands[3 * i].env, 0
    for name, value in pairs(env) do
      t.equal(value, name == "V1" and tostring(i) or name:sub(2))
      count = count + 1
    end
    t.equal({ count, env["V" .. i], env["V" .. i + 1] }, { i, tostring(i) })
  end
end)

table_case("globs", function(text) return last(text).words[2].globs end, {
  { "a '[x]'/*", { "\\[x]/*" } },
  { "a **/x", { "*/x" } },
  { "shopt -s globstar; a **/x", { "**/x" } },
  { "for f in x/*.c; do a $f.o; done", { "x/*.c.o" } },
  { "a ${f:-x}", { "x" } },
  { "a x", nil },
})

t.case("a command's parts", function()
  local text = "b | A=1 /bin/a 'x y' 2>>log"
  local command = last(text)
  t.equal({ command.name, command.argv, command.env }, { "a", { "/bin/a", "x y" }, { A = "1" } })
  t.equal(text:sub(command.words[2].from, command.words[2].to), "'x y'")
  t.equal({ command.redirects[1].fd, command.redirects[1].file.text }, { 2, "log" })
  t.equal(command.stdin.commands[1].name, "b")
  t.equal(last("$x y").name, nil)
  t.equal(last('"$x"/bin/a').name, "a")
end)

table_case("invalid text and limits", function(text) return select(2, shell.commands(text)) end, {
  { 'a\nb "c', "line 2, column 3: unclosed double quote" },
  { "a &&", "line 1, column 5: unexpected end of text where a command should be" },
  { ("{ "):rep(500), "line 1, column 200: nested deeper than the limit of 100 levels" },
  { "a " .. ("{1,2}"):rep(40), "expands beyond the limit of 250,000 words" },
  { "a {1..15000}", "a command exceeds the limit of 15,000 words" },
  { "x=ab" .. ("; x=$x$x"):rep(60), "expands beyond the limit of 250,000 words" },
})

table_case("whose fault it is", function(text) return select(3, shell.commands(text)) end, {
  { "a 'b", true },
  { "a $(b", true },
  { "if a; then b", true },
  { "a; fi", true },
  { ("{ "):rep(500), false },
  { "a " .. ("{1,2}"):rep(40), false },
})

t.case("a long text is given up once it is late, and a short one never", function()
  local options = { late = function() return true end }
  t.equal(#assert(shell.commands(("a\n"):rep(100), options)), 100)
  for _, text in ipairs({ "a" .. (" b"):rep(3000), "for i in {1..99}; do a;b;c;d;e;f; done" }) do
    t.equal({ shell.commands(text, options) }, { nil, "too large to check in time", false })
  end
end)

t.case("simple", function()
  t.equal(shell.simple([[git log --grep='a b' "c"]]), { "git", "log", "--grep=a b", "c" })
  for text in
    ("a;b\na|b\na&\nA=1 a\na>b\na $(b)\na `b`\na $x\n./a\na *\na ~\na =b\na {b,c}\n(a)\n! a\n "):gmatch(
      "[^\n]+"
    )
  do
    t.equal(shell.simple(text), nil, text)
  end
end)

t.case("options", function()
  local spec = "-f|--force --format= -m|--message="
  local options = shell.options({ "a", "-xfmhi", "b", "--form=y", "--", "-f" }, spec)
  t.equal(
    { options.flags["--force"], options.flags["-m"], options.flags["--format"] },
    { true, "hi", "y" }
  )
  t.equal(options.operands, { "b", "-f" })
  t.equal(shell.options({ "a", "--for" }, spec).flags["-f"], nil)
end)
