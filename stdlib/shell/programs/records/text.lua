-- The programs that show, count, compare and convert files.

local READ, TEST, FILTER = { "read" }, { "test" }, { "read", "write" }
local OUTPUT = { ["-o"] = "write" }

local SHOWS = { operands = READ }
local SUMS = { options = "-a|--algorithm= -l|--length=", operands = TEST, read_only = "" }
local TABS = { options = "-t|--tabs=", syntax = "gnu", operands = READ }
local ENCODES = {
  options = "-w|--wrap= -b|--break= -o|--output=",
  macos = {
    options = "-w|--wrap= -b|--break= -o|--output= -i|--input=",
    values = { ["-o"] = "write", ["-i"] = "read" },
  },
  syntax = "gnu",
  operands = READ,
  values = OUTPUT,
}

---@type table<string, shell.Program>
return {
  cat = {
    names = { "gcat" },
    operands = READ,
    read_only = "-A -b -E -e -n -s -T -t -v --number",
    same = "gcat",
  },
  head = {
    names = { "ghead" },
    options = "-n|--lines= -c|--bytes=",
    syntax = "gnu",
    operands = READ,
    read_only = "-# -c -n -q -v",
    same = "ghead",
  },
  tail = {
    names = { "gtail" },
    options = "-n|--lines= -c|--bytes= -b= -s|--sleep-interval= --pid= --max-unchanged-stats=",
    syntax = "gnu",
    operands = READ,
    read_only = "-# -c -n -q -r -v",
    same = "gtail",
  },
  tac = { options = "-s|--separator=", syntax = "gnu", operands = READ, read_only = "" },
  bat = {
    names = { "batcat" },
    options = "-l|--language= -r|--line-range= -H|--highlight-line= --style= --theme= --file-name=",
    operands = READ,
  },
  less = SHOWS,
  more = SHOWS,
  most = SHOWS,
  view = SHOWS,
  rev = { operands = READ, read_only = "" },
  look = SHOWS,
  zcat = SHOWS,
  zless = SHOWS,
  bzcat = SHOWS,
  xzcat = SHOWS,

  wc = {
    options = "--files0-from=",
    syntax = "gnu",
    operands = TEST,
    values = { ["--files0-from"] = "read" },
    read_only = "-c -L -l -m -w --bytes --chars --lines --words",
  },
  file = {
    options = "-f|--files-from= -m|--magic-file= -F|--separator= -e|--exclude= -P|--parameter=",
    operands = TEST,
    values = { ["-f"] = "read", ["-m"] = "read" },
    read_only = "-b -I -i --brief --mime --mime-type",
  },
  b2sum = SUMS,
  cksum = SUMS,
  md5 = SUMS,
  md5sum = SUMS,
  sha1sum = SUMS,
  sha224sum = SUMS,
  sha256sum = SUMS,
  sha384sum = SUMS,
  sha512sum = SUMS,
  shasum = { options = "-a|--algorithm=", operands = TEST, read_only = "-a" },
  sum = SUMS,

  cmp = {
    options = "-i|--ignore-initial= -n|--bytes= -s|--quiet|--silent",
    syntax = "gnu",
    operands = READ,
    with = { ["-s"] = "test" },
    read_only = "-b -l -s",
  },
  comm = {
    options = "--output-delimiter=",
    syntax = "gnu",
    operands = READ,
    read_only = "-1 -2 -3",
  },
  diff = {
    names = { "colordiff" },
    options = "-q|--brief -I|--ignore-matching-lines= -x|--exclude= -X|--exclude-from= -L|--label= \z
      -U= -C= -W|--width= -F|--show-function-line= -S|--starting-file= -D|--ifdef= --from-file= \z
      --to-file= --tabsize= --horizon-lines= --line-format= --palette=",
    syntax = "gnu",
    operands = READ,
    with = { ["-q"] = "test" },
    values = { ["-X"] = "read", ["--from-file"] = "read", ["--to-file"] = "read" },
    read_only = "-a -B -b -c -i -N -p -q -r -s -U -u -W -w -x -y --color --recursive --side-by-side \z
      --strip-trailing-cr --suppress-common-lines --unified",
    operand_check = "diff",
  },
  sdiff = { options = "-o|--output= -w|--width= -I=", operands = READ, values = OUTPUT },

  cut = {
    options = "-d|--delimiter= -f|--fields= -c|--characters= -b|--bytes= --output-delimiter=",
    syntax = "gnu",
    operands = READ,
    read_only = "-b -c -d -f -s --complement --output-delimiter",
  },
  paste = { options = "-d|--delimiters=", syntax = "gnu", operands = READ, read_only = "-d -s" },
  join = { options = "-t= -1= -2= -j= -o= -e= -a= -v=", operands = READ },
  sort = {
    names = { "gsort" },
    options = "-o|--output= -k|--key= -t|--field-separator= -S|--buffer-size= --sort= --parallel= \z
      -T|--temporary-directory= --files0-from= --random-source= --batch-size= --compress-program= \z
      -c -C --check=?",
    syntax = "gnu",
    operands = READ,
    values = { ["-o"] = "write", ["--files0-from"] = "read" },
    read_only = "-b -d -f -g -h -k -M -n -r -s -t -u -V -z --numeric-sort --reverse --unique \z
      --version-sort",
    same = "gsort",
  },
  shuf = {
    options = "-o|--output= -n|--head-count= -i|--input-range= -e|--echo --random-source=",
    syntax = "gnu",
    operands = READ,
    with = { ["-e"] = "none" },
    values = OUTPUT,
  },
  uniq = {
    options = "-f|--skip-fields= -s|--skip-chars= -w|--check-chars=",
    syntax = "gnu",
    operands = FILTER,
    read_only = "-c -d -f -i -s -u -w --count",
    operand_check = "ordered",
  },
  nl = {
    options = "-b|--body-numbering= -d|--section-delimiter= -f|--footer-numbering= \z
      -h|--header-numbering= -i|--line-increment= -l|--join-blank-lines= -n|--number-format= \z
      -s|--number-separator= -v|--starting-line-number= -w|--number-width=",
    syntax = "gnu",
    operands = READ,
    read_only = "-b -n -s -v -w",
  },
  fold = { options = "-w|--width=", syntax = "gnu", operands = READ, read_only = "-s -w" },
  fmt = { options = "-w|--width= -g|--goal= -p|--prefix=", syntax = "gnu", operands = READ },
  expand = TABS,
  unexpand = TABS,
  column = {
    options = "-c|--output-width= -s|--separator= -o|--output-separator= -N|--table-columns=",
    operands = READ,
    read_only = "-s -t",
  },
  pr = {
    options = "-h|--header= -l|--length= -o|--indent= -w|--width= -W|--page-width= -D|--date-format= \z
      -N|--first-line-number= -e=? -i=? -n=? -s=? -S=?",
    syntax = "gnu",
    operands = READ,
  },
  split = {
    options = "-l|--lines= -b|--bytes= -C|--line-bytes= -n|--number= -a|--suffix-length= \z
      -t|--separator= -p= --additional-suffix= --filter=",
    syntax = "gnu",
    operands = { "read", "none" },
    partial = true,
  },
  csplit = {
    options = "-f|--prefix= -b|--suffix-format= -n|--digits=",
    syntax = "gnu",
    operands = { "read", "none" },
    partial = true,
  },

  od = {
    options = "-A|--address-radix= -j|--skip-bytes= -N|--read-bytes= -t|--format= -S= -w=? --endian=",
    syntax = "gnu",
    operands = READ,
    read_only = "-A -a -b -c -j -N -t -v -x",
  },
  hexdump = {
    names = { "hd" },
    options = "-n|--length= -s|--skip= -e|--format= -f|--format-file=",
    operands = READ,
    read_only = "-C -c -n -s -v",
  },
  strings = { options = "-n|--bytes= -t|--radix= -e|--encoding= -T|--target= -s=", operands = READ },
  xxd = {
    options = "-s= -c|-cols= -l|-len= -g= -o= -n= -ps",
    operands = FILTER,
    read_only = "-b -c -g -l -p -s -u",
    operand_check = "xxd",
  },
  base32 = ENCODES,
  base64 = {
    options = ENCODES.options,
    syntax = "gnu",
    operands = READ,
    values = OUTPUT,
    read_only = "-D -d --decode",
  },
  iconv = {
    options = "-f|--from-code= -t|--to-code= -o|--output=",
    syntax = "gnu",
    operands = READ,
    values = OUTPUT,
  },
}
