-- The command lines of Git's hosts.

local GLOBAL = "-R|--repo= --hostname= -h|--help"
local API = "-X|--method= -f|--raw-field= -F|--field= -H|--header= -q|--jq= -t|--template= \z
  -p|--preview= --input= --cache="
local INPUT = { ["--input"] = "read" }

local ANY = {
  options = "-t|--title= -b|--body= -F|--body-file= -B|--base= -H|--head= -l|--label= \z
    -L|--limit= -q|--jq= --json= --template= --state= --search= --notes= --author= --assignee= \z
    --visibility= --default-branch= --source= --branch=",
}
local WRITES = { options = ANY.options, values = { ["-F"] = "read" } }
local RELEASES = {
  options = "-t|--title= -n|--notes= -F|--notes-file= --target= --notes-start-tag= --discussion-category=",
  operands = { "none", "read" },
  values = { ["-F"] = "read" },
  partial = true,
}
local GROUP = { subcommands = { ["*"] = ANY } }

local CREATE = {
  names = { "new" },
  options = "-d|--desc= -f|--filename=",
  operands = { "read" },
  partial = true,
}
local EDIT = {
  options = "-a|--add= -d|--desc= -f|--filename= -r|--remove=",
  operands = { "none", "read" },
  values = { ["-a"] = "read" },
  partial = true,
}
local SNIPPETS = { subcommands = { create = CREATE, edit = EDIT, ["*"] = ANY } }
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
local DISCUSSED = {
  read_only = "",
  subcommands = { list = SHOWS, view = SHOWS, ["*"] = WRITES },
}
-- stylua: ignore
local POSTS = {
  "issue create", "issue new", "issue comment", "issue edit", "issue close", "issue reopen", "issue note",
  "issue update", "pr create", "pr new", "pr comment", "pr edit", "pr review", "pr merge", "pr close",
  "pr reopen", "mr create", "mr note", "mr update", "gist create", "gist new", "gist edit", "snippet create",
  "release create", "release edit", "release upload", "repo create", "repo edit", "variable set",
  "workflow run", "discussion create", "discussion comment", { "api", with = { "-f", "-F", "--input" } },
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
    traits = {
      posts = POSTS,
      ["prints-secrets"] = { "auth token", { "auth status", with = { "-t", "--show-token" } } },
    },
    subcommands = {
      api = {
        options = API,
        values = INPUT,
        files = "api",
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
          ["*"] = WRITES,
        },
      },
      issue = DISCUSSED,
      label = { read_only = "", subcommands = { list = SHOWS, ["*"] = ANY } },
      gist = SNIPPETS,
      release = {
        read_only = "",
        subcommands = {
          list = SHOWS,
          view = SHOWS,
          upload = UPLOAD,
          create = RELEASES,
          edit = RELEASES,
          ["*"] = ANY,
        },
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
    traits = { posts = POSTS },
    subcommands = {
      api = { options = API, values = INPUT, files = "api" },
      snippet = SNIPPETS,
      release = { subcommands = { upload = UPLOAD, ["*"] = ANY } },
      ["*"] = GROUP,
    },
  },
}
