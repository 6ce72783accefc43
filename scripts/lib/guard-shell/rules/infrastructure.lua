-- Rules: the destroy commands of infrastructure tools.

local matches_any = require("guard-shell.matches_any")
local shell = require("shell")
local tool = require("tool")

local HOLDS_DATA = "namespace*|ns|project|pv|pvc|persistentvolume*|crd*|customresourcedefinition*"

---The kinds of resource that kubectl is given: as `pod,pvc NAME`, or as `pod/a pvc/b`.
---@param call guard.Call
---@return string[]
local function kinds(call)
  local named = {}
  for i, operand in ipairs(call.operands) do
    for kind in (operand:match("^(.-)/") or i == 1 and operand or ""):gmatch("[^,]+") do
      named[#named + 1] = kind:lower()
    end
  end
  return named
end

---@param effects tool.Effects
---@param command shell.Command? nil for the tool itself
---@return boolean
local function publishes(effects, command)
  for _, effect in ipairs(effects.hosted) do
    if effect.action == "publish" and effect.command == command then return true end
  end
  return false
end

local USER = "Show the user what would be deleted, and leave this to them."

---@type guard.Family
return {
  rules = {
    {
      id = "infrastructure.destroy",
      match = {
        "terraform|tofu|terragrunt|pulumi|cdk destroy",
        "terraform|tofu|terragrunt apply -destroy",
        "terragrunt run-all|run destroy",
        "serverless remove",
      },
      why = "it destroys all the resources that it manages",
      instead = "`terraform plan -destroy` and similar commands show what would be deleted.",
    },
    {
      id = "infrastructure.unreviewed",
      level = "ask",
      match = {
        "terraform|tofu|terragrunt ... apply !-destroy|-refresh-only",
        "pulumi up -y|-f",
        "cdk deploy --auto-approve|--require-approval",
      },
      when = function(call)
        local flags = call.flags
        if call.command.program == "cdk" then
          return flags["--auto-approve"] or flags["--require-approval"] == "never"
        end
        local has_plan = call.subcommand[1] == "apply" and call.operands[1]
        local answered = flags["-auto-approve"] ~= "false" and flags["-auto-approve"]
          or flags["-non-interactive"]
          or flags["-terragrunt-non-interactive"]
        return not has_plan
          and (answered or call.command.stdin or call.command.program == "pulumi")
          and true
      end,
      why = "it changes live resources using a plan that nobody has reviewed",
      instead = "Save a plan, show it, and apply that.",
    },
    {
      id = "infrastructure.forget-state",
      level = "ask",
      match = {
        "terraform|tofu|terragrunt state rm",
        "terraform|tofu workspace delete",
        "pulumi stack rm",
      },
      why = "it deletes the state that tracks live resources",
    },
    {
      id = "infrastructure.kubernetes-data",
      match = "kubectl|oc delete",
      when = function(call)
        local every = call.flags["--all"] or call.flags["-A"]
        if every and every ~= "false" then return true end
        for _, kind in ipairs(kinds(call)) do
          if matches_any(HOLDS_DATA, kind) then return true end
        end
      end,
      why = "it deletes a namespace, a volume, or every resource of a kind",
      instead = USER,
    },
    {
      id = "infrastructure.kubernetes",
      level = "ask",
      match = { "kubectl|oc delete|drain", "helm uninstall" },
      when = function(call)
        local named = call.subcommand[1] == "delete" and kinds(call) or {}
        for _, kind in ipairs(named) do
          if not matches_any("po|pod|pods", kind) then return true end -- those come back
        end
        return not named[1]
      end,
      why = "it removes running resources",
    },
    {
      id = "infrastructure.docker",
      level = "ask",
      match = {
        "docker|podman system|volume prune",
        "docker|podman volume rm|remove",
        "docker|podman compose down -v",
        "docker-compose down -v",
        "docker|podman rm|kill|stop",
      },
      when = function(call)
        if not matches_any("rm|kill|stop", call.subcommand[1]) then return true end
        local lister = call.words[1] and call.words[1].commands and call.words[1].commands[1]
        local listing = lister
          and lister.program == call.command.program
          and shell.arguments(lister)
        return listing
          and not (listing.flags["-f"] or listing.flags["--filter"])
          and "every container"
      end,
      why = "it deletes volumes or containers with their data, or stops them all",
    },
    {
      id = "infrastructure.cloud-storage",
      match = {
        "aws s3 rm --recursive",
        "aws s3 rb",
        "gsutil rm -r|-R",
        "gsutil rb",
        "gcloud storage rm -r|--recursive",
        "rclone purge",
      },
      why = "it deletes a bucket, or a whole folder in a bucket",
      instead = USER,
    },
    {
      id = "infrastructure.cloud",
      level = "ask",
      match = {
        "aws * delete-*|terminate-*|purge-*|schedule-key-deletion",
        "aws s3 sync --delete",
        "gcloud|az|doctl ... delete|delete-batch|purge",
        "bq rm",
        "fly ... destroy",
        "heroku *destroy|pg:reset",
        "rclone delete",
        "railway delete|down",
        "railway|supabase|vercel|netlify|turso|pscale|neonctl * delete|remove|rm|destroy",
        "vercel rm|remove",
        "netlify|firebase *:delete|*:remove|*:disable",
        "wrangler ... delete !--local",
      },
      why = "it deletes a cloud resource",
    },
    {
      id = "infrastructure.github-repository",
      match = "gh repo delete",
      why = "it deletes a repository, with its issues and history",
      instead = "`gh repo archive` can be undone.",
    },
    {
      id = "infrastructure.make-public",
      level = "ask",
      match = { "gh|glab repo|api", "curl" },
      when = function(call) return publishes(call.effects, call.command) end,
      tool = "mcp__*repo*",
      sees = function() return publishes(tool.effects()) end,
      why = "it makes a repository public, with all of its history",
    },
    {
      id = "infrastructure.github",
      level = "ask",
      match = { "gh release|issue|gist|secret|project|codespace delete", "gh api -X" },
      when = function(call) return tostring(call.flags["-X"] or "delete"):lower() == "delete" end,
      why = "it permanently deletes something on GitHub",
    },
  },
}
