-- The programs that search: for files, in them, and through structured data.

local SEARCH = { "none", "read" }
local PATTERNS = { "-e", "-f" }
local QUIET =
  { ["-q"] = "test", ["-c"] = "test", ["-l"] = "test", ["--files-without-match"] = "test" }
local CONTEXT = "-m|--max-count= -A|--after-context= -B|--before-context= -C|--context= \z
  -q|--quiet|--silent -c|--count -l|--files-with-matches -v|--invert-match "

---@type table<string, shell.Program>
return {
  find = {
    names = { "gfind", "bfs" },
    syntax = "find",
    options = "-exec|-ok=; -execdir|-okdir=; -delete -prune -o|-or !|-not -empty -nouser -nogroup \z
      -name|-iname= -path|-ipath|-wholename|-iwholename= -regex|-iregex= -lname|-ilname= -regextype= \z
      -type= -xtype= -size= -perm= -links= -inum= -samefile= -user|-uid= -group|-gid= -fstype= -flags= \z
      -mtime|-atime|-ctime|-Btime|-mmin|-amin|-cmin|-Bmin|-used= -newer|-anewer|-cnewer|-Bnewer= \z
      -maxdepth= -mindepth= -context= -printf= -fprint|-fprint0|-fls= -fprintf== -files0-from= -D=",
    runs = { reader = "find" },
    operands = { "none" },
    values = { ["-fprint"] = "write", ["-fprintf"] = "write", ["-files0-from"] = "read" },
    files = "find",
    read_only = "( ) ! -a -and -o -P -E -depth -empty -executable -false -ls -maxdepth \z
      -mindepth -mtime -name -newer -path -perm -print -print0 -printf -prune -quit \z
      -readable -regex -regextype -size -true -type -user -writable -xdev",
    operand_check = "find",
    same = "gfind",
  },
  fd = {
    names = { "fdfind" },
    syntax = "fd",
    options = "-x|--exec|-X|--exec-batch -e|--extension= -t|--type= -d|--max-depth= --min-depth= \z
      -E|--exclude= -S|--size= -o|--owner= -c|--color= -j|--threads= --changed-within= \z
      --changed-before= --max-results= --base-directory= --search-path= --ignore-file= --and=",
    runs = { reader = "fd" },
    operands = { "none" },
    read_only = "-a -d -E -e -F -g -H -I -i -p -s -t -u --glob --hidden --no-ignore",
    same = "fdfind",
  },

  grep = {
    names = { "egrep", "fgrep", "ggrep", "zgrep", "ugrep" },
    options = CONTEXT
      .. "-e|--regexp= -f|--file= -r|-R|--recursive|--dereference-recursive \z
      --files-without-match|-L -d|--directories= -D|--devices= --include= --exclude= --exclude-dir= \z
      --exclude-from= --label= --binary --binary-files= --group-separator=",
    syntax = "gnu",
    operands = SEARCH,
    instead = PATTERNS,
    with = QUIET,
    recursive = "-r",
    values = { ["-f"] = "read", ["--exclude-from"] = "read", ["--include"] = "select" },
    files = "search",
    read_only = "-# -A -a -B -b -C -c -E -e -F -f -G -H -h -I -i -l -m -n -o -P -q -r -s -v -w -x \z
      -Z -z --color --colour --exclude --exclude-dir --extended-regexp \z
      --files-without-match --fixed-strings --ignore-case --include --line-buffered \z
      --line-number --no-filename --no-group-separator --null --only-matching \z
      --perl-regexp --text --with-filename --word-regexp",
    same = "egrep fgrep ggrep",
    operand_check = "search",
  },
  rg = {
    options = CONTEXT
      .. "-e|--regexp= -f|--file= -g|--glob|--iglob= -t|--type= -T|--type-not= \z
      -j|--threads= -M|--max-columns= -E|--encoding= -r|--replace= -d|--max-depth= --color= --colors= \z
      --sort= --sortr= --type-add= --ignore-file= --max-filesize= --pre= --pre-glob= --engine= \z
      --context-separator= --path-separator= --files --files-without-match",
    operands = SEARCH,
    instead = { "-e", "-f", "--files" },
    with = {
      ["-q"] = "test",
      ["-c"] = "test",
      ["-l"] = "test",
      ["--files"] = "test",
      ["--files-without-match"] = "test",
    },
    recursive = true,
    values = { ["-f"] = "read", ["--ignore-file"] = "read", ["-g"] = "select" },
    files = "search",
    read_only = "-A -a -B -C -c -d -e -F -f -g -H -I -i -l -M -m -N -n -o -P -q -r -S -s -T -t -U \z
      -u -v -w -x --case-sensitive --color --column --count-matches --files \z
      --files-without-match --fixed-strings --heading --hidden --ignore-case \z
      --line-number --max-filesize --multiline --multiline-dotall --no-filename \z
      --no-heading --no-ignore --no-line-number --no-messages --only-matching --pcre2 \z
      --smart-case --sort --stats --trim --version --vimgrep --with-filename --word-regexp",
    operand_check = "search",
  },
  ag = {
    names = { "ack" },
    options = CONTEXT .. "-G|--file-search-regex= --ignore= --ignore-dir= --depth=",
    operands = SEARCH,
    with = QUIET,
  },

  sed = {
    names = { "gsed" },
    options = "-e|--expression= -f|--file= -i|-I|--in-place=? -l|--line-length=",
    syntax = "gnu",
    operands = SEARCH,
    instead = PATTERNS,
    with = { ["-i"] = "edit" },
    values = { ["-f"] = "read" },
    files = "sed",
    helpers = "sed",
    macos = { options = "-e= -f= -i|-I=? -l" }, -- special_cases/search.lua takes the suffix after -i
    read_only = "-E -e -n -r --quiet --regexp-extended",
    same = "gsed",
    operand_check = "sed",
  },
  awk = {
    names = { "gawk", "mawk", "nawk", "goawk", "original-awk" },
    options = "-e|--source= -f|--file|-E|--exec= -F|--field-separator= -v|--assign= -i|--include= \z
      -l|--load= -W=",
    ordered = true,
    runs = { reader = "interpreter", language = "awk", code = { "-e" }, at = 1 },
    operands = SEARCH,
    instead = PATTERNS,
    with = { ["-i"] = "edit" },
    values = { ["-f"] = "read" },
    partial = true,
    read_only = "-F -v",
    same = "gawk mawk nawk",
    operand_check = "awk",
  },
  jq = {
    names = { "gojq", "jaq" },
    options = "-f|--from-file --arg== --argjson== --slurpfile== --rawfile== --indent= -L= \z
      --args|--jsonargs",
    operands = SEARCH,
    instead = { "-f" },
    with = { ["--args"] = "none" },
    values = { ["--slurpfile"] = "read", ["--rawfile"] = "read" },
    read_only = "-a -C -c -e -j -M -n -R -r -S -s --arg --argjson --compact-output --exit-status \z
      --indent --null-input --raw-input --raw-output --slurp --sort-keys --tab --version",
    operand_check = "jq",
    traits = { ["prints-environment"] = { "env", "$ENV" } },
  },
  yq = {
    options = "--from-file= --expression= -i|--inplace|--in-place -o|--output-format= \z
      -p|--input-format= -I|--indent= --arg== --argjson==",
    operands = SEARCH,
    instead = { "--from-file", "--expression" },
    with = { ["-i"] = "edit" },
    values = { ["--from-file"] = "read" },
    files = "yq",
  },
}
