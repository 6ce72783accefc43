-- What kind of place a path is.

local path = require("path")

---@alias guard.Zone
---| "root"
---| "system" # a folder at the top of the system, such as /etc or /var/lib
---| "system-file" # something below one that packages own
---| "critical" # one of those without which the system does not start, or let anyone in
---| "home" # or a folder that holds it
---| "dotfile" # the user's own settings and keys
---| "project" # or a folder that holds it
---| "git" # the project's .git, or something in it
---| "nested-git" # another repository's, within the project
---| "inside" # the project
---| "temp-root"
---| "temp"
---| "device"
---| "outside"

local SYSTEM =
  " /bin /boot /dev /etc /home /lib /lib32 /lib64 /media /mnt /nix /opt /proc /root /run \z
  /sbin /snap /srv /sys /usr /var /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/local /usr/share \z
  /var/lib /var/log /Applications /Library /System /Users /Volumes /private "
local OWNED = " bin boot etc lib lib32 lib64 sbin usr System "
local CRITICAL = " passwd shadow group gshadow sudoers sudoers.d fstab hosts resolv.conf pam.d "
local DOTFILES =
  " .bash_history .zsh_history .bashrc .bash_profile .profile .zshrc .zprofile .gitconfig .ssh .gnupg .aws .kube "
local DISKS =
  " sd hd vd xvd nvme mmcblk disk rdisk md dm mapper loop nbd rbd mtd mtdblock dasd ada da \z
  block root mem kmem port zvol vg "
local TEMP =
  { "/tmp", "/var/tmp", "/dev/shm", "/private/tmp", "/var/folders", "/private/var/folders" }

---@param list string
---@param name string?
---@return boolean
local function lists(list, name)
  return name ~= nil and list:find(" " .. name .. " ", 1, true) ~= nil
end

---What lies below the folder in `p`: "" for the folder itself, nil if `p` is elsewhere.
---@param p string
---@param folder string?
---@return string?
local function below(p, folder)
  if not folder or (p .. "/"):sub(1, #folder + 1) ~= folder .. "/" then return nil end
  return p:sub(#folder + 2)
end

---Whether `p` is the place, or a folder above it.
---@param p string
---@param place string?
---@param glob boolean?
---@return boolean
local function holds(p, place, glob)
  if not place then return false end
  return p == "/" or below(place, p) ~= nil or glob == true and path.matches(place, "/" .. p)
end

---@param p string
---@return boolean
local function is_device(p)
  local name = p:match("^/dev/(%l*)")
  if not name then return false end
  return name == "" or lists(DISKS, name) or lists(DISKS, name:match("^x?[shv]d"))
end

---@param rest string the way from the project's root
---@param glob boolean?
---@return guard.Zone
local function in_project(rest, glob)
  local first = rest:match("^[^/]*")
  if first == ".git" or glob and first:find("^%.") and path.matches("/.git", "//" .. first) then
    local routine = rest:find("%.lock$")
      or rest:find("^%.git/rebase%-%l+$")
      or rest:find("^%.git/hooks/[%l-]+$")
    return routine and "inside" or "git"
  end
  return rest:find("/%.git$") and "nested-git" or "inside"
end

---@param name string
---@return string?
local function folder_in(name)
  local value = os.getenv(name)
  return value and value:find("^/.") and path.resolve(value) or nil
end

local home, own_temp ---@type string?, string? # resolved at the first path

---The most specific of the project, home and the temp folders decides, since each may lie
---within another.
---@param p string absolute, with symlinks resolved
---@param glob boolean?
---@param remote boolean? on another machine, where the project and temp folders are unknown
---@return guard.Zone
return function(p, glob, remote)
  if not own_temp then
    home, own_temp = folder_in("HOME"), folder_in("TMPDIR") or "/tmp"
  end
  if p == "/" then return "root" end
  if is_device(p) and p ~= "/dev" then return "device" end
  if lists(SYSTEM, p) then return "system" end
  if holds(p, home, glob) then return "home" end
  if remote then return "temp" end

  local zone, depth = "outside", 0 ---@type guard.Zone, integer
  local function claim(folder, kind)
    if #folder > depth then
      zone, depth = kind, #folder
    end
  end
  for _, root in ipairs(path.roots()) do
    if holds(p, root, glob) then return "project" end
    -- A project that holds the home folder is no place where deleting is routine.
    local rest = not holds(root, home) and not lists(SYSTEM, root) and below(p, root)
    if rest then claim(root, in_project(rest, glob)) end
  end
  local rest = below(p, home)
  if rest then
    claim(
      home,
      lists(DOTFILES, rest:match("^[^/]*")) and rest ~= ".ssh/known_hosts" and "dotfile"
        or "outside"
    )
  end
  for _, temp in ipairs({ own_temp, table.unpack(TEMP) }) do
    rest = not lists(SYSTEM, temp) and below(p, temp) or nil
    if rest then claim(temp, rest == "" and "temp-root" or "temp") end
  end
  if depth > 0 then return zone end
  local owned = lists(OWNED, p:match("^/([^/]*)")) and not p:find("^/usr/local/")
  if p == "/proc/sysrq-trigger" or lists(CRITICAL, p:match("^/etc/([^/]*)")) then
    return "critical"
  end
  if owned and (p:find("^/boot/") or p:find("/s?bin/")) then return "critical" end
  return owned and "system-file" or "outside"
end
