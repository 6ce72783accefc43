-- The command lines of Git's hosts.

local GLOBAL = "-R|--repo= --hostname= -h|--help"
local API = "-X|--method= -f|--raw-field= -F|--field= -H|--header= -q|--jq= -t|--template= \z
  -p|--preview= --input= --cache="

local ANY = {
  options = "-t|--title= -b|--body= -F|--body-file= -B|--base= -H|--head= -l|--label= \z
    -L|--limit= -q|--jq= --json= --template= --state= --search= --notes= --author= --assignee=",
}
local GROUP = { subcommands = { ["*"] = ANY } }

local CREATE = { options = "-d|--desc= -f|--filename=", operands = { "read" }, partial = true }
local SNIPPETS = { subcommands = { create = CREATE, ["*"] = ANY } }
local UPLOAD = { operands = { "none", "read" }, partial = true }

local SHOWS = {
  options = "-q|--jq= --json= -t|--template= -L|--limit= -s|--state= -S|--search= -A|--author= \z
    -l|--label= -B|--base= -H|--head= --assignee= --branch= --workflow= --status= --commit= \z
    -j|--job= --color= --milestone= --event= --user=",
  read_only = "-A -a -B -b -c -d -H -j -L -l -q -S -s -t -v --assignee --branch --color --comments --commit \z
    --draft --event --exit-status --json --log --log-failed --milestone --name-only --patch \z
    --required --status --user --verbose --workflow --yaml",
  operand_check = "github",
}
local VIEWED = { read_only = "", subcommands = { list = SHOWS, view = SHOWS, ["*"] = ANY } }

---@type table<string, shell.Program>
return {
  gh = {
    options = GLOBAL,
    global = true,
    read_only = "-R --version",
    operand_check = "version",
    repository = true,
    subcommands = {
      api = {
        options = API,
        read_only = "-H -q -t -X --paginate --slurp",
        operand_check = "github_api",
      },
      pr = {
        read_only = "",
        subcommands = {
          checks = SHOWS,
          diff = SHOWS,
          list = SHOWS,
          status = SHOWS,
          view = SHOWS,
          ["*"] = ANY,
        },
      },
      issue = VIEWED,
      label = { read_only = "", subcommands = { list = SHOWS, ["*"] = ANY } },
      gist = SNIPPETS,
      release = {
        read_only = "",
        subcommands = { list = SHOWS, view = SHOWS, upload = UPLOAD, ["*"] = ANY },
      },
      repo = VIEWED,
      run = VIEWED,
      workflow = VIEWED,
      ["*"] = GROUP,
    },
  },
  glab = {
    options = GLOBAL,
    global = true,
    subcommands = {
      api = { options = API },
      snippet = SNIPPETS,
      release = { subcommands = { upload = UPLOAD, ["*"] = ANY } },
      ["*"] = GROUP,
    },
  },
}
