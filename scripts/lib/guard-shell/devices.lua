-- Rules: the programs that format, partition and erase disks and volumes.
-- Plain writes to a device are files.write-device.

local FORMATS = "mkfs|mkfs.*|mke2fs|mkswap|mkdosfs|mkntfs|newfs|newfs_*"
local USER = "Leave this to the user."

---@param call guard.Call
---@return string?
local function on_device(call)
  for _, at in ipairs(call.at) do
    local word = call.command.words[at]
    if word.text:find("^/dev/") or not word.known then return word.text end
  end
end

---@type guard.Family
return {
  rules = {
    {
      id = "devices.format",
      match = { FORMATS, "cryptsetup luksFormat|luksErase|erase|reencrypt", "pvcreate" },
      when = on_device,
      why = "it formats a device, which destroys all that is on it",
      instead = "Format an image file, or leave this to the user.",
    },
    {
      id = "devices.erase",
      match = {
        "wipefs -a|--all|-o|--offset !-n|--no-act",
        "blkdiscard *",
        "badblocks -w",
        "ddrescue * ... /dev/*",
        "hdparm --security-erase|--security-erase-enhanced|--trim-sector-ranges|--write-sector",
        "nvme format|sanitize|delete-ns|write-zeroes",
        "diskutil erase*|secureErase|zeroDisk|randomDisk|partitionDisk|reformat",
        "diskutil apfs delete*|erase*",
      },
      why = "it erases a device",
      instead = USER,
    },
    {
      id = "devices.partition",
      level = "ask",
      match = {
        "fdisk|gdisk|cfdisk * !-l|--list|-x|-s",
        "sfdisk * !-l|--list|-d|--dump|-J|--json|-s|-F|-V|--verify|-n|--no-act",
        "sgdisk -Z|--zap-all|-z|--zap|-o|--clear|-d|--delete|-n|--new",
        "parted ... mklabel|mktable|mkpart|mkfs|rm|resizepart",
      },
      why = "it rewrites a partition table",
    },
    {
      id = "devices.destroy-volume",
      match = {
        "lvremove|vgremove|pvremove|lvreduce *",
        "zfs destroy|rollback !-n",
        "zpool destroy|labelclear",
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
