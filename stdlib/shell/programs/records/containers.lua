-- Containers and clusters.

local EXEC = "-e|--env= --env-file= -u|--user= -w|--workdir= --detach-keys= --index= -d|--detach \z
  -i|--interactive -t|--tty -T|--no-TTY --privileged "
local RUN = EXEC
  .. "-v|--volume= -p|--publish= --name= --network|--net= --mount= --entrypoint= \z
  --platform= -l|--label= -m|--memory= --cpus= --gpus= -h|--hostname= --restart= --add-host= \z
  --cap-add= --cap-drop= --device= --dns= --expose= --link= --log-driver= --log-opt= --pull= \z
  --security-opt= --shm-size= --tmpfs= --ulimit= --volumes-from= --pid= --ipc= --userns= --group-add= \z
  --runtime= -a|--attach= --cidfile= --sysctl= --stop-signal= --stop-timeout= --health-cmd= --ip= \z
  --network-alias= --memory-swap= -c|--cpu-shares= --rm --init --read-only --no-deps --build \z
  --service-ports"
local COPIES = { options = "-c|--container=", operands = { "copy" }, files = "remote_copy" }
local INSIDE = { at = 2, remote = true }
local LOADS = { ["--env-file"] = "load" }
local EXECS = { options = EXEC, runs = INSIDE, values = LOADS }
local RUNS = { options = RUN, runs = INSIDE, values = LOADS, mounts = { "-v", "--mount" } }
local VOLUMES = { options = "-v|--volumes -f|--force -t|--timeout= --rmi=" }

local COMPOSE =
  "-f|--file= -p|--project-name= --profile= --env-file= --project-directory= --ansi= \z
  --progress= --parallel= -H|--host= -c|--context="
local LISTS = {
  options = "-f|--filter= --format= -n|--last= --status=",
  read_only = "-a -f -l -n -q -s --all --digests --format --latest --no-trunc --quiet --services \z
    --size --status",
  operand_check = "services",
}
local LOGS = {
  options = "-n|--tail= --since= --until=",
  read_only = "-n -t --no-color --no-log-prefix --since --timestamps --until",
  operand_check = "services",
}
local TELLS = { read_only = "", operand_check = "services" }
local SERVICES = {
  exec = EXECS,
  run = RUNS,
  down = VOLUMES,
  rm = VOLUMES,
  ps = LISTS,
  ls = LISTS,
  images = LISTS,
  logs = LOGS,
  port = TELLS,
  version = TELLS,
}
local LISTED = { read_only = "", subcommands = { ls = LISTS, list = LISTS } }

---@type shell.Program
local ENGINE = {
  options = "-H|--host= -c|--context|--connection= --config= -l|--log-level= --tlscacert= --tlscert= \z
    --tlskey= --url= -n|--namespace= -D|--debug --tls --tlsverify",
  subcommands = {
    exec = EXECS,
    cp = COPIES,
    run = RUNS,
    rm = VOLUMES,
    ps = LISTS,
    images = LISTS,
    logs = LOGS,
    version = { read_only = "", operand_check = "nothing" },
    port = TELLS,
    stats = {
      options = "--format=",
      read_only = "-a --all --format --no-stream",
      operand_check = "text",
    },
    container = {
      read_only = "",
      subcommands = { exec = EXECS, run = RUNS, rm = VOLUMES, ls = LISTS, ps = LISTS, logs = LOGS },
    },
    compose = { options = COMPOSE, read_only = "-f -p --profile", subcommands = SERVICES },
    context = LISTED,
    image = LISTED,
    network = LISTED,
    system = {
      read_only = "",
      subcommands = { df = { read_only = "-v", operand_check = "nothing" } },
    },
    volume = LISTED,
  },
  read_only = "--version",
  operand_check = "version",
}

---@type shell.Program
local CLUSTER = {
  options = "-n|--namespace= --context= --kubeconfig= --cluster= --user= --as= --as-group= --as-uid= \z
    -s|--server= --token= --request-timeout= --cache-dir= --certificate-authority= -v|--v= \z
    --client-certificate= --client-key= --tls-server-name= --username= --password= -h|--help \z
    -f|--filename= -k|--kustomize= -l|--selector= --field-selector= -o|--output= --timeout= \z
    --grace-period= -A|--all-namespaces --insecure-skip-tls-verify",
  global = true,
  subcommands = {
    cp = COPIES,
    exec = {
      options = "-c|--container= --pod-running-timeout= -i|--stdin -t|--tty",
      runs = { at = 2, dashes = true, remote = true },
    },
    run = { names = { "debug" }, runs = { dashes = true, remote = true } },
    rsh = { options = "-c|--container= --shell=", runs = INSIDE },
    logs = {
      options = "-f|--follow -c|--container= --tail= --since=",
      read_only = "-c -l -p --all-containers --prefix --previous --since --tail --timestamps",
      operand_check = "text",
    },
    get = {
      options = "--sort-by=",
      read_only = "-A -l -o --field-selector --no-headers --show-labels --sort-by",
      operand_check = "resources",
    },
    describe = { read_only = "-A -l", operand_check = "resources" },
    top = {
      options = "--sort-by=",
      read_only = "-A -l --containers --no-headers --sort-by",
      operand_check = "resources",
    },
    version = { read_only = "--client", operand_check = "nothing" },
    delete = {},
    drain = {},
    config = {
      read_only = "",
      subcommands = {
        ["current-context"] = { read_only = "" },
        ["get-contexts"] = { read_only = "" },
      },
    },
    rollout = {
      read_only = "",
      subcommands = { history = { read_only = "", operand_check = "resources" } },
    },
  },
  traits = {
    ["prints-secrets"] = {
      { "get secret", with = { "-o" } },
      { "get secrets", with = { "-o" } },
      "create token",
    },
  },
  read_only = "-n --context", -- before the subcommand, any other would take it for a value
}

---@type table<string, shell.Program>
return {
  docker = ENGINE,
  podman = ENGINE,
  nerdctl = ENGINE,
  ["docker-compose"] = {
    names = { "podman-compose" },
    options = COMPOSE,
    read_only = "-f -p --profile",
    subcommands = SERVICES,
  },
  kubectl = CLUSTER,
  oc = CLUSTER,
  helm = {
    options = "-n|--namespace= --kube-context= --kubeconfig= -f|--values= --set= --version= --timeout=",
    global = true,
    subcommands = { uninstall = { names = { "delete", "del", "un" } } },
  },
  sail = { runs = { at = 1, remote = true } },
  ddev = {
    subcommands = {
      exec = { runs = { at = 1, remote = true } },
      ["*"] = { runs = { at = 0, remote = true } },
    },
  },
}
