-- Denies shell commands that destroy work for good, asks where one is risky or cannot be
-- known, and is silent otherwise. The rules are in lib/guard-shell/, a file for each family.
--
--   use("guard-shell", {
--     rules = { ["git.force-push"] = "ask" },
--     add = { { id = "team.publish", match = "npm publish", why = "CI publishes" } },
--   })

local tool = require("tool")

local settings = ... and require("guard-shell.settings")(...)

---What brings a family in. A line is its programs, lists from each of which the command must
---mention something (`|` is any stdin), and the family. Most commands bring in none.
local INDEX = [[
 rm unlink rimraf shred srm wipe mv cp tee dd dcfldd truncate rsync ln install pv =files
 chmod chown chgrp chattr setfacl =files
 find tar ; -delete --remove-files =files
 git ; reset clean checkout restore switch push stash branch reflog gc prune worktree rm -c =git
 git ; filter-branch filter-repo update-ref read-tree checkout-index submodule config =git
 git ; commit merge rebase am pull cherry-pick ; -n --no-verify =git
 git- bfg =git
 mkfs mke mkswap mkdosfs mkntfs newfs wipefs blkdiscard badblocks hdparm nvme ddrescue =devices
 fdisk sfdisk cfdisk gdisk sgdisk parted cryptsetup mdadm dmsetup diskutil =devices
 lvm lvremove lvreduce lvresize vgremove vgreduce pvremove pvcreate zfs zpool btrfs xfs =devices
 sg nwipe scrub flash flashcp nandwrite ubiformat blkzone gpart gpt asr tmutil =devices
 qemu e partclone ntfsclone bmaptool debugfs =devices
 shutdown reboot poweroff halt init crontab userdel deluser =system
 pwsh powershell cmd remove rd del diskpart =system
 systemctl kill ; poweroff reboot halt -1 =system
 python node deno bun ruby perl php lua ; -c -e -E -p -r --eval eval | =code
 awk gawk =code
 psql mysql mariadb sqlite duckdb sqlcmd clickhouse cqlsh cockroach snowsql =databases
 mongo mongosh redis valkey dropdb mysqladmin =databases
 prisma rails rake supabase ; reset db:drop db:reset =databases
 terraform tofu terragrunt pulumi cdk kubectl oc helm aws gcloud gsutil bq az =infrastructure
 doctl fly flyctl heroku rclone =infrastructure
 docker podman gh ; prune rm remove down delete api =infrastructure
]]

---Errs towards yes: an option may be clustered or cut short, and what is unknown may be anything.
---@param command shell.Command
---@param list string
---@return boolean
local function mentions(command, list)
  for _, word in ipairs(command.words) do
    local text = word.text
    local wanted = text:find("^%-%w+$") and " %-[" .. text:sub(2) .. "] "
    if not word.known or wanted and list:find(wanted) then return true end
    if list:find(" " .. (text:match("^%-%-[^=]+") or text .. " "), 1, true) then return true end
  end
  return next(command.env) ~= nil or command.stdin ~= nil and list:find("|", 1, true) ~= nil
end

---One program goes by several names: RM where case does not count, rm.exe, grm for GNU's.
---@param command shell.Command
local function respell(command)
  local name = command.name:lower():gsub("%.exe$", "")
  local gnu = (" grm gmv gdd gfind gchmod gchown gshred "):find(" " .. name .. " ", 1, true)
  command.name = gnu and name:sub(2) or name
end

---@param command shell.Command
---@return string[]
local function families_of(command)
  if not command.name or command.recursive then return { "code" } end
  respell(command)
  local stem = command.name:match("^git%-") or command.name:match("^%a+") -- python3.12, mkfs.ext4
  local program = " " .. (stem or "?") .. " "
  local names, at = {}, INDEX:find(program, 1, true)
  while at and not names[1] do
    local lists, name, stop = INDEX:match("^[^;=]*([^=]*)=(%l+)()", at)
    for list in lists:gmatch("[^;]+") do
      name = name and mentions(command, list) and name
    end
    names[1], at = name or nil, INDEX:find(program, stop, true)
  end
  for _, redirect in ipairs(command.redirects) do
    local file = redirect.writes and redirect.file.text
    if file and file ~= "/dev/null" and names[#names] ~= "files" then
      names[#names + 1] = "files"
    end
  end
  return names
end

on({ "PreToolUse", "PreSkillShellCommand" }, function()
  local commands, _, message = tool.commands()
  local judge ---@type guard.Judge?
  local function begin()
    judge = judge or require("guard-shell.judge").new(settings, families_of)
    return judge
  end

  if event.tool_name == "PowerShell" then begin():unreadable("code.powershell") end
  if message then begin():unreadable("code.unparsed", message) end
  for _, command in ipairs(commands) do
    if settings or families_of(command)[1] then begin():consider(command) end
  end
  if judge then judge:pronounce() end
end)
