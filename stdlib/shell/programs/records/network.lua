-- The programs that reach other machines.

local HTTPIE = {
  options = "-a|--auth= -A|--auth-type= -o|--output= --raw=",
  reaches = "http",
  authenticates = { "-a" },
  files = "httpie",
  operands = { "none" },
  partial = true,
}
local SOCKET = { reaches = "nc" }
local MAILS =
  { options = "-s= -a|-A= -r= -c= -b=", values = { ["-a"] = "read" }, traits = { posts = { {} } } }

---@type table<string, shell.Program>
return {
  ssh = {
    names = { "autossh" },
    options = "-B= -b= -c= -D= -E= -e= -F= -I= -i= -J= -L= -l= -m= -O= -o= -P= -p= -Q= -R= -S= -W= -w=",
    runs = { at = 2, joins = true, shell = true, remote = true },
    reaches = "ssh",
  },
  scp = {
    options = "-i= -P= -o= -F= -J= -l= -c= -S= -D= -X=",
    operands = { "copy" },
    files = "remote_copy",
    reaches = "scp",
  },
  rsync = {
    options = "-n|--dry-run --remove-source-files -e|--rsh= -f|--filter= --exclude= --include= \z
      --exclude-from= --include-from= --files-from= --log-file= --password-file= --chmod= --chown= \z
      --port= --bwlimit= -B|--block-size= -T|--temp-dir= -M|--remote-option= --rsync-path= --timeout= \z
      --link-dest= --compare-dest= --copy-dest= --backup-dir= --suffix= --max-size= --min-size= \z
      --partial-dir= --out-format= --max-delete= \z
      --delete|--del|--delete-before|--delete-during|--delete-delay|--delete-after|--delete-excluded",
    operands = { "copy" },
    with = { ["--remove-source-files"] = "move" },
    values = {
      ["--exclude-from"] = "read",
      ["--include-from"] = "read",
      ["--files-from"] = "read",
      ["--log-file"] = "append",
    },
    files = "rsync",
    excludes = "--exclude",
    reaches = "scp",
  },
  curl = {
    options = "-o|--output= -O|--remote-name --output-dir= -T|--upload-file= -K|--config= --url= \z
      -D|--dump-header= -c|--cookie-jar= -b|--cookie= -X|--request= -u|--user= -A|--user-agent= \z
      -d|--data|--data-binary|--data-ascii|--data-urlencode|--json= --data-raw= -F|--form= \z
      --form-string= -H|--header= -e|--referer= -m|--max-time= -w|--write-out= -x|--proxy= \z
      -U|--proxy-user= -E|--cert= --key= --cacert= --capath= -r|--range= -C|--continue-at= \z
      -z|--time-cond= -y|--speed-time= -Y|--speed-limit= -P|--ftp-port= -Q|--quote= -t= \z
      --connect-timeout= --retry= --retry-delay= --retry-max-time= --max-redirs= --max-filesize= \z
      --limit-rate= --resolve= --connect-to= --unix-socket= --interface= --proto= --noproxy= \z
      --oauth2-bearer= --aws-sigv4= --netrc-file= --trace= --trace-ascii= --stderr= --url-query= \z
      --preproxy= --socks5= --socks5-hostname= --doh-url= --variable=",
    operands = { "none" },
    values = {
      ["-o"] = "write",
      ["-D"] = "write",
      ["-c"] = "write",
      ["--trace"] = "write",
      ["--trace-ascii"] = "write",
      ["--stderr"] = "write",
      ["-T"] = "read",
      ["-K"] = "read",
    },
    files = "curl",
    authenticates = { "-u", "-U", "-b", "-E", "-K", "--key", "--oauth2-bearer", "--netrc-file" },
    reaches = "curl",
    addresses = { "--url", "-x", "--preproxy", "--socks5", "--socks5-hostname", "--doh-url" },
    detours = { "-K", "--resolve", "--connect-to", "--expand-url" },
  },
  wget = {
    names = { "wget2" },
    options = "-O|--output-document= -o|--output-file= -a|--append-output= -i|--input-file= \z
      --post-file|--body-file= --post-data|--body-data= --method= --header= -P|--directory-prefix= \z
      -U|--user-agent= -t|--tries= -T|--timeout= -w|--wait= -e|--execute= -l|--level= -A|--accept= \z
      -R|--reject= -D|--domains= -B|--base= -Q|--quota= -I= -X= --user= --password= --referer= \z
      --limit-rate= --cut-dirs= -nc -nd -nH -np -nv",
    syntax = "gnu",
    operands = { "none" },
    values = {
      ["-O"] = "write",
      ["-o"] = "write",
      ["-a"] = "append",
      ["-i"] = "read",
      ["--post-file"] = "read",
    },
    reaches = "curl",
    authenticates = { "--user", "--password" },
    detours = { "-i", "-H", "--span-hosts" },
    partial = true,
  },
  http = HTTPIE,
  https = HTTPIE,
  xh = HTTPIE,
  xhs = HTTPIE,
  sftp = { reaches = "sftp" },
  nc = SOCKET,
  ncat = SOCKET,
  netcat = SOCKET,
  telnet = SOCKET,
  socat = { reaches = "socat" },
  mail = MAILS,
  mailx = MAILS,
  mutt = MAILS,
  sendmail = MAILS,
  openssl = {
    options = "-in= -out= -keyout=",
    syntax = "go",
    operands = { "none" },
    values = { ["-in"] = "read", ["-out"] = "write", ["-keyout"] = "write" },
    partial = true,
  },
  ["ssh-keygen"] = {
    options = "-f= -t= -b= -C= -N= -P= -a= -E= -F= -R= -m= -O= -s= -I= -n= -V= -Y= -l -y",
    operands = { "none" },
    files = "keygen",
    partial = true,
  },
}
