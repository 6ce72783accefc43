-- Rules: the destroy commands of infrastructure tools.

local shell = require("shell")

local TERRAFORM = "-destroy -chdir= -help|--help"
local OPTIONS = {
  terraform = TERRAFORM,
  tofu = TERRAFORM,
  terragrunt = TERRAFORM,
  gh = "-X|--method=",
  kubectl = "-n|--namespace= -f|--filename= -l|--selector= -o= -h|--help",
}

local USER = "Show the user what would go, and leave this to them."

---@type guard.Family
return {
  parse = function(command) return shell.options(command.argv, OPTIONS[command.name]) end,
  rules = {
    {
      id = "infrastructure.destroy",
      match = {
        "terraform|tofu|terragrunt|pulumi|cdk destroy",
        "terraform|tofu|terragrunt apply -destroy",
        "terragrunt run-all|run destroy",
        "pulumi down",
      },
      why = "it destroys all the resources that it manages",
      instead = "`terraform plan -destroy` and its kind show what would go.",
    },
    {
      id = "infrastructure.forget-state",
      level = "ask",
      match = {
        "terraform|tofu|terragrunt state rm",
        "terraform|tofu workspace delete",
        "pulumi stack rm",
      },
      why = "it drops the record of live resources",
    },
    {
      id = "infrastructure.kubernetes-data",
      match = {
        "kubectl|oc delete namespace*|ns|ns/*|project|pv|pv/*|pvc|pvc/*|persistentvolume*|crd*",
        "kubectl|oc delete --all|-A|--all-namespaces",
      },
      why = "it deletes a namespace, a volume, or every resource of a kind",
      instead = USER,
    },
    {
      id = "infrastructure.kubernetes",
      level = "ask",
      match = { "kubectl|oc delete|drain", "helm uninstall|delete|del|un" },
      when = function(call) return not (call.operands[2] or ""):find("^pods?%f[/\0]") end, -- those come back
      why = "it removes running resources",
    },
    {
      id = "infrastructure.docker",
      level = "ask",
      match = {
        "docker|podman system|volume prune",
        "docker|podman volume rm|remove",
        "docker|podman compose down -v|--volumes",
        "docker-compose|podman-compose down -v|--volumes",
      },
      why = "it deletes volumes or stopped containers, with their data",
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
      why = "it deletes a bucket, or a whole tree in one",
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
        "fly|flyctl ... destroy",
        "heroku *destroy|pg:reset",
        "rclone delete",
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
      id = "infrastructure.github",
      level = "ask",
      match = { "gh release|issue|gist|secret|project|codespace delete", "gh api -X" },
      when = function(call) return tostring(call.flags["-X"] or "delete"):lower() == "delete" end,
      why = "it deletes something on GitHub for good",
    },
  },
}
