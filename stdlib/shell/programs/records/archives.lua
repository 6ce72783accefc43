-- The programs that pack and compress.

local COMPRESSES = {
  options = "-c|--stdout|--to-stdout -t|--test -l|--list -S|--suffix= -T|--threads= -o=",
  operands = { "edit" },
  with = { ["-c"] = "read", ["-t"] = "test", ["-l"] = "test" },
  values = { ["-o"] = "write" },
  partial = true,
}

---@type table<string, shell.Program>
return {
  tar = {
    names = { "gtar", "bsdtar" },
    syntax = "tar",
    options = "-c|--create -r|-u|--append|--update -x|--extract|--get -t|--list -f|--file= \z
      -C|--directory= -T|--files-from= -X|--exclude-from= --exclude= -I|--use-compress-program= \z
      --transform|--xform= --strip-components= -b|--blocking-factor= -H|--format= --owner= --group= \z
      --mode= --mtime= -N|--newer|--after-date= -g|--listed-incremental= -V|--label= --sort= \z
      --to-command= --remove-files",
    operands = { "copy" },
    with = { ["--remove-files"] = "move" },
    values = { ["-T"] = "read", ["-X"] = "read" },
    files = "tar",
    excludes = "--exclude",
    runs = { code = { "--to-command" } },
    macos = {
      options = "-c|--create -r|-u|--append|--update -x|--extract -t|--list -f|--file= -C|--directory|--cd= \z
        -T|-I|--files-from= -X|--exclude-from= --exclude= --include= -s= -W= -b|--block-size= --format= \z
        --strip-components= --options= --use-compress-program= --uid= --gid= --uname= --gname=",
    },
  },
  zip = {
    options = "-x|--exclude -i|--include -m|--move -d|--delete -P|--password= -b|--temp-path= \z
      -n|--suffixes= -t|--from-date= -s|--split-size= -Z|--compression-method=",
    operands = { "append", "copy" },
    with = { ["-m"] = "move", ["-d"] = "none" },
    files = "zip",
  },
  unzip = {
    options = "-d= -P=",
    operands = { "read", "none" },
    values = { ["-d"] = "create" },
    partial = true,
  },
  gzip = COMPRESSES,
  gunzip = COMPRESSES,
  bzip2 = COMPRESSES,
  bunzip2 = COMPRESSES,
  xz = COMPRESSES,
  unxz = COMPRESSES,
  zstd = COMPRESSES,
}
