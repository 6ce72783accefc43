-- Rules: the programs that format, partition and erase disks and volumes.
-- Plain writes to a device are files.write-device.

local FORMATS = "mkfs|mkfs.*|mke2fs|mkswap|mkdosfs|mkntfs|newfs|newfs_*|ubiformat"
local USER = "Leave this to the user."

---@param call guard.Call
---@return string?
local function on_device(call)
  for _, word in ipairs(call.words) do
    if word.text:find("^/dev/") or not word.known then return word.text end
  end
end

---Whether the last operand is a device, or the option that names the output does.
---@param call guard.Call
---@return boolean
local function onto_device(call)
  local output = call.flags["--output"] or call.operands[#call.operands]
  return tostring(output):find("^/dev/") ~= nil
    and output ~= "/dev/null"
    and output ~= "/dev/stdout"
end

---@type guard.Family
return {
  rules = {
    {
      id = "devices.format",
      in_scripts = true,
      match = { FORMATS, "cryptsetup luksFormat|luksErase|erase|reencrypt", "pvcreate" },
      when = on_device,
      why = "it formats a device, which destroys everything on it",
      instead = "Format an image file, or leave this to the user.",
    },
    {
      id = "devices.erase",
      in_scripts = true,
      match = {
        "wipefs -a|--all|-o|--offset !-n|--no-act",
        "blkdiscard *",
        "badblocks -w",
        "blkzone reset",
        "nwipe",
        "scrub|flash_erase|flash_eraseall|nandwrite /dev/*",
        "sg_format -F|--format",
        "sg_sanitize|sg_unmap|sg_write_same *",
        "asr restore --erase",
        "hdparm --security-erase|--security-erase-enhanced|--trim-sector-ranges|--write-sector",
        "nvme format|sanitize|delete-ns|write-zeroes",
        "diskutil erase*|secureErase|zeroDisk|randomDisk|partitionDisk|reformat",
        "diskutil apfs delete*|erase*",
      },
      why = "it erases a device",
      instead = USER,
    },
    {
      id = "devices.restore-image",
      in_scripts = true,
      match = { "ddrescue|flashcp|partclone|ntfsclone", "qemu-img convert", "bmaptool copy" },
      when = onto_device,
      why = "it copies an image over a device, which destroys everything on it",
      instead = USER,
    },
    {
      id = "devices.repair",
      level = "ask",
      match = {
        "btrfs check --repair|--init-extent-tree|--init-csum-tree",
        "btrfs rescue zero-log",
        "xfs_repair -L",
        "debugfs -w",
        "e2image -I",
      },
      why = "it rewrites a file system's structure, and can lose files",
    },
    {
      id = "devices.shrink",
      level = "ask",
      match = { "lvresize", "vgreduce *", "mdadm -G|--grow -z|--size|-Z|--array-size" },
      when = function(call)
        return call.command.program ~= "lvresize" or not tostring(call.flags["-L"]):find("^%+")
      end,
      why = "it can shrink a volume to less than the size of its data",
    },
    {
      id = "devices.partition",
      level = "ask",
      match = {
        "fdisk|gdisk|cfdisk * !-l|--list|-x|-s",
        "sfdisk * !-l|--list|-d|--dump|-J|--json|-s|-F|-V|--verify|-n|--no-act",
        "sgdisk -Z|--zap-all|-z|--zap|-o|--clear|-d|--delete|-n|--new",
        "gpart|gpt destroy|delete|remove",
        "parted ... mklabel|mktable|mkpart|mkfs|rm|resizepart",
      },
      why = "it rewrites a partition table",
    },
    {
      id = "devices.destroy-volume",
      in_scripts = true,
      match = {
        "lvremove|vgremove|pvremove|lvreduce *",
        "zfs destroy|rollback !-n",
        "zpool destroy|labelclear",
        "zpool create -f",
        "tmutil delete",
        "btrfs sub*|device del*|remove",
        "mdadm --zero-superblock|-S|--stop|-C|--create",
        "dmsetup remove_all|wipe_table",
        "cryptsetup luksKillSlot|luksRemoveKey",
      },
      why = "it destroys a volume, or the data on it",
      instead = USER,
    },
  },
}
