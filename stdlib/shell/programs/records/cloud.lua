-- The command lines of clouds, hosting platforms and infrastructure tools.

local GROUP = { subcommands = {} }
local COPIES = { operands = { "copy" }, files = "remote_copy", partial = true }

---A program whose subcommands come in groups, and whose options may appear anywhere.
---@param options string
---@param subcommands table<string, shell.Program>?
---@param names string[]?
---@return shell.Program
local function platform(options, subcommands, names)
  subcommands = subcommands or {}
  subcommands["*"] = GROUP
  return {
    names = names,
    packaged = true,
    options = options,
    global = true,
    subcommands = subcommands,
  }
end

---@type shell.Program
local TERRAFORM = {
  options = "-chdir= -help|--help|-h -destroy -auto-approve -refresh-only -dry-run|--dry-run -var= \z
    -var-file= -target= -replace= -out= -state= -parallelism= -lock-timeout= -working-dir=",
  syntax = "go",
  global = true,
  chdir = "-chdir",
  subcommands = { state = GROUP, workspace = GROUP },
  traits = { ["prints-secrets"] = { { "output", named = true } } },
}

---@type table<string, shell.Program>
local PROGRAMS = {
  terraform = TERRAFORM,
  tofu = TERRAFORM,
  terragrunt = TERRAFORM,
  pulumi = {
    options = "-C|--cwd= -s|--stack= --color= -m|--message= -t|--target= -y|--yes -f|--skip-preview",
    global = true,
    subcommands = {
      destroy = { names = { "down", "dn" } },
      up = { names = { "update" } },
      stack = GROUP,
    },
  },
  cdk = {
    names = { "aws-cdk", "cdktf" },
    packaged = true,
    options = "-a|--app= -c|--context= --profile= -o|--output= --require-approval= --auto-approve",
    global = true,
    subcommands = {},
  },
  serverless = platform("-s|--stage= -r|--region= -c|--config=", nil, { "sls", "sst" }),

  aws = platform(
    "--profile= --region= --output= --query= --endpoint-url= --color= --ca-bundle= \z
    --cli-read-timeout= --cli-connect-timeout= --cli-binary-format= --exclude= --include= --debug \z
    --no-cli-pager --no-paginate --no-verify-ssl --no-sign-request",
    { s3 = { subcommands = { cp = COPIES, sync = COPIES } } }
  ),
  gcloud = {
    options = "--project= --account= --configuration= --billing-project= --format= --filter= --zone= \z
      --region= --verbosity= --impersonate-service-account= --flags-file= --flatten= --command= -q|--quiet",
    runs = { code = { "--command" }, remote = true },
  },
  gsutil = { options = "-o= -h= -u= -i= -m -q", subcommands = { cp = COPIES } },
  bq = {
    options = "--project_id= --location= --dataset_id= --format=",
    global = true,
    subcommands = {},
  },
  az = {
    options = "--subscription= -g|--resource-group= -n|--name= -o|--output= --query= -l|--location=",
  },
  doctl = { options = "-t|--access-token= -c|--config= --context= -o|--output= --format=" },
  rclone = {
    options = "--config= --exclude= --include= --filter= -n|--dry-run",
    global = true,
    subcommands = {},
  },

  fly = platform(
    "-a|--app= -c|--config= -t|--access-token= -o|--org= -r|--region=",
    { ssh = { options = "-C|--command=", runs = { code = { "-C" }, remote = true } } },
    { "flyctl" }
  ),
  heroku = platform("-a|--app= -r|--remote= --confirm= -c|--command=", {
    run = { runs = { at = 1, joins = true, remote = true } },
  }),
  railway = platform("-s|--service= -e|--environment= -p|--project= -v|--volume=", {
    run = { runs = { at = 1 } },
  }),
  vercel = platform("-t|--token= -S|--scope= --cwd= --environment= --git-branch=", {
    env = {
      subcommands = { pull = { default_file = ".env.local", files = "env_pull" } },
    },
  }, { "vc" }),
  eas = platform("--environment= --path=", {
    ["env:pull"] = { default_file = ".env.local", files = "env_pull" },
  }, { "eas-cli" }),
  netlify = platform("--auth= --filter= -s|--site=", nil, { "netlify-cli", "ntl" }),
  firebase = platform("-P|--project= --token= -c|--config=", nil, { "firebase-tools" }),
  wrangler = platform("-e|--env= -c|--config= --name= --command= --file= --local --remote", {
    d1 = { subcommands = { execute = { values = { ["--file"] = "read" } } } },
  }),
  supabase = platform("--workdir= --project-ref= --db-url= --profile= -o|--output="),
}

-- stylua: ignore
local PRINTS_SECRETS = {
  aws = {
    { "ssm", with = { "--with-decryption" } }, "secretsmanager get-secret-value",
    "secretsmanager batch-get-secret-value", "kms decrypt", "ecr get-login-password", { "configure get", named = true },
    "configure export-credentials", "codeartifact get-authorization-token", "iam create-access-key",
  },
  az = { "keyvault secret show", "account get-access-token", "storage account keys list", "acr credential show" },
  fly = { "auth token", "tokens create" },
  gcloud = {
    "secrets versions access", "auth print-access-token", "auth print-identity-token",
    "auth application-default print-access-token",
  },
  heroku = { "config", "config:get", "auth:token" },
  netlify = { "env:get" },
  firebase = { "functions:secrets:access" },
  pulumi = { { with = { "--show-secrets" } }, { "config get", named = true } },
  railway = { "variables" },
}
for name, forms in pairs(PRINTS_SECRETS) do
  PROGRAMS[name].traits = { ["prints-secrets"] = forms }
end
PROGRAMS.aws.traits.uploads, PROGRAMS.aws.excludes = { "s3 cp", "s3 sync" }, "--exclude"
PROGRAMS.gsutil.traits = { uploads = { "cp" } }

return PROGRAMS ---@lazy
