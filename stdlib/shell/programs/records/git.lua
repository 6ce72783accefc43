-- Git.

local NONE = { "none" }

local VERIFY = "--no-verify --no-verify-signatures "
local PATHS = "--pathspec-from-file= --pathspec-file-nul "
local STRATEGY = "-s|--strategy= -X|--strategy-option= -S|--gpg-sign=? "
local HISTORY = "--output= -S= -G= -O= -L= -n|--max-count= --skip= --grep= --author= --committer= \z
  --since|--after= --until|--before= --date= --diff-filter= -p|-u|--patch -U|--unified=? \z
  -s|--no-patch|--quiet --stat|--shortstat|--numstat|--name-only|--name-status=? -M=? -C=?"

local SHOWS_HISTORY =
  "-# -b -C -c -E -F -G -g -i -L -M -m -n -P -p -R -r -S -s -U -W -w -z --abbrev \z
  --abbrev-commit --all --all-match --ancestry-path --author --author-date-order \z
  --boundary --branches --cached --cc --check --cherry --cherry-mark --cherry-pick \z
  --color --color-words --committer --compact-summary --count --date --date-order \z
  --decorate --diff-filter --dirstat --email --exit-code --find-copies --find-renames \z
  --first-parent --follow --format --full-history --function-context --graph --grep \z
  --histogram --ignore-all-space --ignore-blank-lines --ignore-space-change \z
  --invert-grep --left-only --left-right --max-parents --merge-base --merges \z
  --min-parents --minimal --no-abbrev --no-color --no-commit-id --no-decorate \z
  --no-ext-diff --no-merges --no-prefix --no-renames --no-textconv --no-walk --not \z
  --numbered --oneline --parents --patience --pretty --raw --regexp-ignore-case \z
  --relative --remotes --reverse --right-only --root --simplify-by-decoration --since \z
  --skip --source --staged --stat --summary --tags --topo-order --until --word-diff"
local REFS = "--contains --format --merged --no-contains --no-merged --points-at --sort "
local FILTERS = "--format= --sort= --points-at= --contains= --no-contains= --merged= --no-merged="

---A subcommand that shows what is in files.
---@param takes string
---@param lines "always"|"if asked"
---@return shell.Program
local function shows(takes, lines)
  return {
    options = HISTORY,
    operands = { "read" },
    values = { ["--output"] = "write" },
    files = "revisions",
    read_only = SHOWS_HISTORY,
    operand_check = takes,
    shows_lines = lines,
  }
end

local COMMITS = {
  options = HISTORY,
  read_only = SHOWS_HISTORY,
  operand_check = "revisions",
  shows_lines = "if asked",
}

---@type shell.Program
local GIT = {
  reaches = "git",
  names = { "hub" },
  options = "-C= -c= --git-dir= --work-tree= --namespace= --config-env= --attr-source= \z
    --super-prefix= --exec-path=? -p|--paginate -P|--no-pager --bare --no-optional-locks \z
    --no-replace-objects --no-lazy-fetch --no-advice --literal-pathspecs --glob-pathspecs \z
    --noglob-pathspecs --icase-pathspecs",
  syntax = "gnu",
  chdir = "-C",
  helpers = "git",
  traits = {
    ["prints-secrets"] = { "credential fill" },
    posts = {
      { "commit", with = { "-m" } },
      { "tag", with = { "-m" } },
      { "merge", with = { "-m" } },
    },
  },
  help = "-h",
  operands = NONE,
  read_only = "-C -P --no-optional-locks --version",
  operand_check = "version",
  repository = true,
  subcommands = {
    status = {
      options = "-u=?",
      operands = NONE,
      read_only = "-b -s -u -z --branch --ignored --long --porcelain --short --show-stash \z
        --untracked-files",
    },
    ["rev-parse"] = {
      operands = NONE,
      read_only = "-q --abbrev-ref --absolute-git-dir --git-common-dir --git-dir \z
        --is-bare-repository --is-inside-work-tree --is-shallow-repository --quiet \z
        --short --show-cdup --show-prefix --show-toplevel --symbolic-full-name --verify",
      operand_check = "revisions",
    },
    ["check-ignore"] = { operands = NONE, read_only = "-n -q -v --no-index --verbose" },
    ["ls-files"] = {
      options = "-o|--others -m|--modified -x|--exclude= -X=",
      operands = NONE,
      read_only = "-c -d -i -m -o -s -t -u -z --cached --deleted --directory --error-unmatch \z
        --exclude-standard --full-name --ignored --stage --unmerged",
    },
    diff = shows("changes", "always"),
    show = shows("revisions", "always"),
    log = shows("revisions", "if asked"),
    ["cat-file"] = {
      options = "-s|-t|-e",
      operands = { "read" },
      files = "revisions",
      read_only = "-p -s",
      operand_check = "revisions",
    },
    blame = {
      names = { "annotate" },
      options = "-L= -S= --since= --date=",
      operands = { "read" },
      read_only = "-b -C -e -L -l -M -n -p -s -w --date --line-porcelain --porcelain --since",
    },
    grep = {
      options = "-e= -f= -A= -B= -C= -m|--max-count= --max-depth= --threads= -q|--quiet -c|--count \z
        -l|--files-with-matches|--name-only",
      operands = { "none", "read" },
      instead = { "-e", "-f" },
      shows_lines = "matches",
      with = { ["-q"] = "test", ["-c"] = "test", ["-l"] = "test" },
      values = { ["-f"] = "read" },
      read_only = "-# -A -B -C -c -E -e -F -H -h -I -i -l -m -n -o -P -q -v -W -w --cached \z
        --and --break --full-name --heading --ignore-case --line-number --not --or",
      operand_check = "revisions",
    },
    shortlog = {
      options = "--since|--after= --until|--before= --author=",
      read_only = "-e -n -s --all --author --no-merges --since --until",
    },
    ["rev-list"] = {
      options = HISTORY,
      read_only = SHOWS_HISTORY,
      operand_check = "revisions",
    },
    ["diff-files"] = COMMITS,
    ["diff-index"] = COMMITS,
    ["diff-tree"] = COMMITS,
    ["merge-base"] = { read_only = "-a --all --fork-point --is-ancestor" },
    ["ls-tree"] = {
      read_only = "-d -l -r -t -z --full-name --full-tree --long --name-only",
      operand_check = "revisions",
    },
    ["show-ref"] = {
      read_only = "-d -q -s --branches --hash --head --heads --quiet --tags --verify",
    },
    ["for-each-ref"] = {
      options = FILTERS .. " --count=",
      read_only = REFS .. "--count",
      operand_check = "revisions",
    },
    ["symbolic-ref"] = { read_only = "-q --quiet --short", operand_check = "one" },
    ["name-rev"] = { read_only = "--name-only --tags" },
    ["count-objects"] = { read_only = "-H -v", operand_check = "nothing" },
    ["check-ref-format"] = { read_only = "--branch", operand_check = "text" },
    cherry = { read_only = "-v" },
    describe = {
      options = "--match=",
      read_only = "--abbrev --all --always --contains --exact-match --long --match --tags",
    },
    version = { read_only = "", operand_check = "nothing" },

    add = {
      names = { "stage" },
      options = PATHS .. "-f|--force --chmod= -A|--all -u|--update -n|--dry-run",
      files = "pathspecs",
      operands = { "copy" },
    },
    apply = { options = "-R|--reverse -p= -C= --directory= --exclude= --include= --whitespace=" },
    rm = {
      options = PATHS .. "-f|--force -n|--dry-run --cached -r",
      operands = { "remove" },
      with = { ["--cached"] = "none" },
      recursive = "-r",
      recoverable = true,
    },
    mv = { operands = { "move" }, files = "git_move", recoverable = true },
    commit = {
      options = "-n|--no-verify -a|--all -m|--message= -F|--file= -C|--reuse-message= --amend \z
        -c|--reedit-message= -t|--template= -S|--gpg-sign=? -u|--untracked-files=? --author= --date= \z
        -s|--signoff --trailer= --fixup= --squash= --cleanup= --dry-run --pathspec-from-file=",
    },
    reset = { options = PATHS .. "--hard --merge --mixed --soft --keep -p|--patch" },
    clean = { options = "-f|--force -n|--dry-run -e|--exclude= -i|--interactive" },
    checkout = {
      options = PATHS .. "-f|--force -b= -B= --orphan= -t|--track=? --conflict= --ours|--theirs \z
        -p|--patch -d|--detach",
    },
    restore = {
      options = PATHS
        .. "-S|--staged -W|--worktree -s|--source= --ours|--theirs -p|--patch --conflict=",
    },
    switch = {
      options = "-f|--force|--discard-changes -c|--create= -C|--force-create= --orphan= -d|--detach \z
        -t|--track=? --conflict=",
    },
    branch = {
      options = "-d|--delete -D -f|--force -m|--move -M -c|--copy -C -r|--remotes -l|--list \z
        -u|--set-upstream-to= " .. FILTERS,
      read_only = REFS .. "-a -l -r -v --all --color --no-color --show-current --verbose",
      operand_check = "listing",
    },
    tag = {
      options = "-d|--delete -f|--force -m|--message= -F|--file= -u|--local-user= -l|--list -n=? "
        .. FILTERS,
      read_only = REFS .. "-l -n",
      operand_check = "listing",
    },
    merge = {
      options = VERIFY .. STRATEGY .. "-m|--message= -F|--file= --into-name= --cleanup= --abort",
    },
    rebase = {
      options = VERIFY .. STRATEGY .. "-x|--exec= --onto= -C= --whitespace= --empty= --abort",
      runs = { code = { "-x" } },
    },
    ["cherry-pick"] = { options = VERIFY .. "-m|--mainline= -X= --strategy= --abort" },
    am = { options = "-n|--no-verify -C= -p= --directory= --exclude= --include= --abort" },
    fetch = { options = "-f|--force -p|--prune -j|--jobs= --depth= --upload-pack= -o=" },
    pull = { options = VERIFY .. STRATEGY .. "-f|--force -r|--rebase=? --depth=" },
    push = {
      options = VERIFY
        .. "-f|--force --force-with-lease=? --force-if-includes --follow-tags --mirror \z
        --all|--branches --tags -d|--delete --prune --progress -n|--dry-run -u|--set-upstream \z
        -o|--push-option= --repo= --receive-pack|--exec= --recurse-submodules=",
    },
    clone = {
      options = "-b|--branch= -o|--origin= -c|--config= -j|--jobs= -u|--upload-pack= --depth= \z
        --filter= --reference= --template= --separate-git-dir=",
    },
    config = {
      options = "-f|--file= --blob= --type= --default= --unset --unset-all",
      read_only = "--get --get-all --global --local",
      operand_check = "setting",
    },
    stash = {
      options = "-m|--message=",
      global = true,
      read_only = "",
      subcommands = {
        drop = {},
        clear = {},
        push = { options = PATHS },
        list = COMMITS,
        show = COMMITS,
      },
    },
    worktree = {
      read_only = "",
      subcommands = {
        list = { read_only = "-v --porcelain", operand_check = "nothing" },
        add = { options = "-b= -B= -f|--force --reason=" },
        remove = { options = "-f|--force" },
      },
    },
    submodule = {
      read_only = "",
      subcommands = {
        status = { read_only = "--cached", operand_check = "nothing" },
        foreach = { runs = { at = 1, joins = true, elsewhere = true } },
        ["*"] = { options = "-f|--force" },
      },
    },
    bisect = { subcommands = { run = { runs = { at = 1 } } } },
    difftool = { options = "-x|--extcmd= -t|--tool=", runs = { code = { "-x" } } },
    remote = {
      options = "-v|--verbose",
      read_only = "-v",
      operand_check = "nothing",
      subcommands = { ["get-url"] = { read_only = "--all --push" } },
    },
    reflog = {
      options = "-n|--dry-run",
      read_only = "-# -n --all --date --format --oneline",
      operand_check = "reflog",
    },
    prune = { options = "-n|--dry-run --expire=" },
    gc = { options = "--prune=?" },
    ["update-ref"] = { options = "-d -m=" },
    ["checkout-index"] = { options = "-f|--force --prefix=" },
    ["*"] = { runs = { reader = "git_alias" } },
  },
}

---@type table<string, shell.Program>
return { git = GIT }
