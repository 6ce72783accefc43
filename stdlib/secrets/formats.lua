-- The formats of credentials. This is data; scan.lua reads it.
--
-- Each has a name, the literal texts of which one must be present, and a pattern. What
-- comes before a \K is context and stays visible. Patterns see ASCII only and match no NUL;
-- their runs are possessive and bounded by a literal start, so matching is linear.

---An escape, as in JSON or a URL, ends in a letter or digit that is no part of a word.
local ESCAPE = [[(?<=\\[nrtbf]|\\x[0-9A-Fa-f]{2}|\\u[0-9A-Fa-f]{4}|%[0-9A-F]{2})]]
local START = "(?:(?<![A-Za-z0-9])|" .. ESCAPE .. ")"
local STOP = "(?![A-Za-z0-9])"
local ALNUM = "[A-Za-z0-9]"
local BASE64 = "[A-Za-z0-9+/]"
local URL64 = "[A-Za-z0-9_-]"
local DOTTED = URL64 .. [[*+(?:\.]] .. URL64 .. "++)*+" -- the rest of a token that has parts

local BEGIN = "-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----"
local END = "-----END [A-Z0-9 ]{0,24}PRIVATE KEY"
-- From one line of a key to the next: raw or in a string, and past a line number or a file's name.
local NEXT_LINE = [=[(?:[ \t\r"',+]|\\r)*+(?:\n|\\n)[^\0\n]{0,160}?]=]

-- stylua: ignore
return {
  {
    "private key",
    { "PRIVATE KEY" },
    BEGIN .. [[\K(?=[^\0]{0,400}?]] .. BASE64 .. [[{32})(?:(?:[^\0-]++|-(?!----))++(?=-----END )]]
      -- A key that is cut short is a key too.
      .. [[|(?:(?:\s|\\[nr])++[A-Za-z0-9+/=]{16,}+|]] .. NEXT_LINE .. BASE64 .. "{40,}+=*+)++)",
  },
  {
    "private key", -- without its first lines
    { "PRIVATE KEY" },
    BASE64 .. "{60,}+(?:" .. NEXT_LINE .. BASE64 .. "{60,}+)*+=*+(*SKIP)"
      .. "(?:" .. NEXT_LINE .. "[A-Za-z0-9+/=]++)?(?=" .. NEXT_LINE .. END .. ")",
  },
  { "AWS access key", { "AKIA", "ASIA" }, START .. "A[KS]IA[A-Z0-9]{16}" .. STOP },
  {
    "AWS secret key",
    { "ccess_key", "CCESS_KEY", "ccessKey" },
    [[(?:ecret_access_key|ECRET_ACCESS_KEY|ecretAccessKey)\\?["']? {0,8}[=:] {0,8}\\?["']?\K[A-Za-z0-9/+]{40}(?![A-Za-z0-9/+])]],
  },
  { "Bedrock API key", { "ABSK", "bedrock-api-key-" }, "(?:(?<![A-Za-z0-9+/])|" .. ESCAPE .. ")(?:ABSK" .. BASE64 .. "{100,300}+(?!" .. BASE64 .. ")|bedrock-api-key-" .. BASE64 .. "{40,}+)=*+" },
  { "GitHub token", { "ghs_" }, "ghs_[0-9]{1,20}+_eyJ" .. DOTTED },
  { "GitHub token", { "ghp_", "gho_", "ghu_", "ghs_", "ghr_" }, "gh[pousr]_" .. ALNUM .. "{36,255}+" },
  { "GitHub token", { "github_pat_" }, "github_pat_[A-Za-z0-9_]{50,255}+" },
  {
    "GitLab token",
    { "glpat-", "glrt", "gldt-", "glptt-", "gloas-", "glcbt-", "glft-", "glimt-", "glagent-", "glsoat-", "glffct-", "glwt-", "GR1348941" },
    "(?:gl(?:pat|rtr?|dt|ptt|oas|cbt|ft|imt|agent|soat|ffct|wt)-|GR1348941)" .. URL64 .. "{20}" .. DOTTED,
  },
  { "Anthropic API key", { "sk-ant-" }, "sk-ant-[a-z]{2,8}[0-9]{2}-" .. URL64 .. "{32,}+" },
  { "OpenAI API key", { "sk-" }, START .. "sk-(?:(?:proj|svcacct|admin)-" .. URL64 .. "{40,}+|(?:or-v1-)?" .. ALNUM .. "{32,}+)" },
  { "Stripe key", { "k_live_", "k_test_", "k_prod_", "sk_org_" }, START .. "[sr]k_(?:(?:org_)?(?:live|test|prod)|org)_" .. ALNUM .. "{20,}+" },
  { "Stripe webhook secret", { "whsec_" }, "whsec_" .. BASE64 .. "{32,}+" },
  { "Slack token", { "xox", "xapp-", "xwfp-" }, [[(?:(?:xoxe\.)?xox[abceoprs]|xapp|xwfp)-[0-9][A-Za-z0-9-]{18,}+|xoxd-[A-Za-z0-9%+/]{40,}+=*+]] },
  { "Slack webhook", { "hooks.slack.com" }, [[hooks\.slack\.com/(?:services|workflows|triggers)/\K(?:[A-Z0-9]{8,}+/){2,3}+]] .. ALNUM .. "{20,}+" },
  { "Discord webhook", { "/api/webhooks/" }, [[\.com/api/webhooks/[0-9]{17,20}/\K]] .. URL64 .. "{60,}+" },
  { "Google API key", { "AIza" }, "AIza" .. URL64 .. "{35}(?![A-Za-z0-9_-])" },
  { "Google OAuth secret", { "GOCSPX-", "ya29." }, "GOCSPX-" .. URL64 .. [[{28,}+|ya29\.(?:[a-z]\.)?]] .. URL64 .. "{50}" .. DOTTED },
  { "Azure storage key", { "AccountKey=" }, [[AccountKey=\K]] .. BASE64 .. "{86}==" },
  { "Azure AD client secret", { "Q~" }, "(?:(?<![A-Za-z0-9_~.-])|" .. ESCAPE .. ")[A-Za-z0-9_~.-]{3}[0-9]Q~[A-Za-z0-9_~.-]{31,34}(?![A-Za-z0-9_~-])" },
  { "Atlassian token", { "ATATT3", "ATCTT3", "ATBB" }, START .. "(?:AT[AC]TT3[A-Za-z0-9_=-]{100,}+|ATBB" .. ALNUM .. "{32}(?![A-Za-z0-9+/]))" },
  { "Terraform Cloud token", { ".atlasv1." }, ALNUM .. [[{14}\.atlasv1\.[A-Za-z0-9_=-]{60,}+]] },
  { "Vault token", { "hvs.", "hvb.", "hvr." }, START .. [[hv[sbr]\.]] .. URL64 .. "{24,}+" },
  { "npm token", { "npm_" }, "npm_" .. ALNUM .. "{36}" .. STOP },
  { "PyPI token", { "pypi-AgE" }, "pypi-AgE" .. URL64 .. "{50,}+" },
  { "Hugging Face token", { "hf_" }, START .. "hf_" .. ALNUM .. "{34,40}+(?![A-Za-z0-9_])" },
  { "SendGrid key", { "SG." }, [[SG\.]] .. URL64 .. [[{22}\.]] .. URL64 .. "{43}" },
  { "DigitalOcean token", { "_v1_" }, "do[opr]_v1_[a-f0-9]{64}" },
  { "Shopify token", { "shp" }, "shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}" },
  { "Docker Hub token", { "dckr_" }, "dckr_[po]at_" .. URL64 .. "{27,}+" },
  { "Groq or xAI key", { "gsk_", "xai-" }, START .. "(?:gsk_|xai-)" .. ALNUM .. "{48,}+" },
  { "Linear key", { "lin_api_", "lin_oauth_" }, "lin_(?:api|oauth)_" .. ALNUM .. "{32,}+" },
  { "Notion token", { "ntn_", "secret_" }, START .. "(?:ntn_" .. ALNUM .. "{40,}+|secret_" .. ALNUM .. "{43}" .. STOP .. ")" },
  { "Fly token", { "fo1_", "fm1", "fm2_" }, START .. "(?:fo1|fm1[ar]|fm2)_[A-Za-z0-9+/_-]{40,}+=*+" },
  { "Grafana token", { "glsa_", "glc_", "eyJrIjoi" }, START .. "(?:glsa_" .. ALNUM .. "{32}_[A-Fa-f0-9]{8}|glc_" .. BASE64 .. "{32,}+=*+|eyJrIjoi" .. BASE64 .. "{60,}+=*+)" },
  { "Databricks token", { "dapi", "dose" }, START .. "d(?:api|ose)[a-f0-9]{32}(?:-[0-9])?" .. STOP },
  { "Sentry token", { "sntry" }, "sntry(?:[uai]_[a-f0-9]{64}|s_[A-Za-z0-9+/=_]{60,}+)" },
  { "PlanetScale token", { "pscale_" }, "pscale_(?:tkn|oauth|pw)_" .. URL64 .. "{32}" .. DOTTED },
  { "Supabase key", { "sbp_", "sb_secret_" }, START .. "(?:sbp_[a-f0-9]{40}|sb_secret_" .. URL64 .. "{31,}+)" },
  { "age secret key", { "AGE-SECRET-KEY-" }, "AGE-SECRET-KEY-(?:PQ-)?1[A-Z0-9]{58}" },
  { "Google API key", { "AQ.A" }, START .. [[AQ\.A]] .. URL64 .. "{45,}+" },
  { "Google refresh token", { "1//0" }, START .. "1//0" .. URL64 .. "{40,}+(?![+/])" },
  { "Azure key", { "JQQJ99" }, START .. ALNUM .. "{52}JQQJ99" .. ALNUM .. "{26,28}+=*+" },
  { "Cloudflare token", { "cfut_", "cfat_", "cfk_" }, START .. "cf(?:ut|at|k)_" .. ALNUM .. "{40,}+" },
  { "Vercel token", { "vcp_", "vck_", "vca_", "vci_", "vcr_", "vercel_blob_rw_" }, START .. "(?:vc[pkair]_" .. ALNUM .. "{24}|vercel_blob_rw_" .. ALNUM .. "{16}_)" .. URL64 .. "{16,}+" },
  { "Netlify token", { "nfp_" }, START .. "nfp_" .. ALNUM .. "{36,}+" },
  { "Heroku key", { "HRKU-" }, "HRKU-" .. URL64 .. "{36,}+" },
  { "Render key", { "rnd_" }, START .. "rnd_" .. ALNUM .. "{28,}+" },
  { "Neon key", { "napi_" }, START .. "napi_" .. ALNUM .. "{60,}+" },
  { "Neon password", { "npg_" }, START .. "npg_" .. ALNUM .. "{12,}+" },
  { "sensitive Terraform value", { '"sensitive"' }, [["sensitive": ?true,\s{0,32}"type": ?"string",\s{0,32}"value": ?"\K(?:[^"\\\0]|\\.){8,}+]] },
  { "MongoDB key", { "mdb_sa_sk_" }, "mdb_sa_sk_" .. URL64 .. "{40,}+" },
  { "Tailscale key", { "tskey-" }, "tskey-[a-z]{3,10}-" .. ALNUM .. "{6,32}+-" .. ALNUM .. "{16,}+" },
  { "Doppler token", { "dp." }, START .. [[dp\.(?:pt|st|sa|ct|scim|audit)\.(?:[a-z0-9_-]{2,35}+\.)?]] .. ALNUM .. "{40,}+" },
  { "1Password token", { "ops_eyJ" }, "ops_eyJ[A-Za-z0-9+/_-]{100,}+=*+" },
  { "Perplexity key", { "pplx-" }, "pplx-" .. ALNUM .. "{48,}+" },
  { "Replicate token", { "r8_" }, START .. "r8_" .. ALNUM .. "{37,}+" },
  { "NVIDIA key", { "nvapi-" }, "nvapi-" .. URL64 .. "{60,}+" },
  { "Together key", { "tgp_v1_" }, "tgp_v1_" .. URL64 .. "{43,}+" },
  { "Cerebras key", { "csk-" }, START .. "csk-" .. ALNUM .. "{48,}+" },
  { "Tavily key", { "tvly-" }, "tvly-(?:dev-|prod-)?" .. ALNUM .. "{32,}+" },
  { "Pinecone key", { "pcsk_" }, "pcsk_" .. ALNUM .. "{5,8}+_" .. ALNUM .. "{40,}+" },
  { "LangSmith key", { "lsv2_" }, "lsv2_(?:pt|sk)_" .. ALNUM .. "{32}_" .. ALNUM .. "{10}" },
  { "wandb key", { "wandb_v1_" }, "wandb_v1_[A-Za-z0-9_]{70,}+" },
  { "Resend key", { "re_" }, START .. "re_" .. ALNUM .. "{8}_" .. ALNUM .. "{24}(?![A-Za-z0-9_])" },
  { "Brevo key", { "sib-" }, "x(?:key|smtp)sib-[a-f0-9]{64}-" .. ALNUM .. "{16}" },
  { "Postman key", { "PMAK-" }, "PMAK-[a-f0-9]{24}-[a-f0-9]{34}" },
  { "Pulumi token", { "pul-" }, START .. "pul-[a-f0-9]{40}" .. STOP },
  { "RubyGems key", { "rubygems_" }, "rubygems_[a-f0-9]{48}" },
  { "Figma token", { "figd_" }, "figd_" .. URL64 .. "{40,}+" },
  { "PostHog key", { "phx_" }, START .. "phx_" .. ALNUM .. "{40,}+" },
  { "Square token", { "sq0atp-", "sq0csp-" }, "sq0(?:atp|csp)-" .. URL64 .. "{22,}+" },
  { "CircleCI token", { "CCIPAT_" }, "CCIPAT_" .. ALNUM .. "{22}_" .. ALNUM .. "{40}" },
  { "Buildkite token", { "bkua_" }, "bkua_" .. ALNUM .. "{40,}+" },
  { "New Relic key", { "NRAK-" }, "NRAK-" .. ALNUM .. "{27}" },
  { "HubSpot token", { "pat-na", "pat-eu" }, START .. "pat-(?:na|eu)[0-9]-[A-Za-z0-9-]{36}" },
  { "Telegram token", { ":AA" }, "(?<![0-9])[0-9]{8,16}+:AA" .. URL64 .. "{33}(?![A-Za-z0-9_-])" },
  { "JSON Web Token", { ".eyJ" }, "(?:(?<![A-Za-z0-9_-])|" .. ESCAPE .. ")eyJ" .. URL64 .. [[{10,}+\.eyJ]] .. URL64 .. [[{10,}+\.]] .. URL64 .. "{20,}+" },
  {
    "password for curl",
    { "curl " },
    [=[curl [^\0\n|;]{0,400}?(?<= )(?:-[a-zA-Z]{0,8}[uU] ?|--(?:proxy-)?user )["']?(?<user>[\w.@+-]{1,128}+):\K[^\0\s"'`$]{8,256}+]=],
  },
  {
    "password in a URL",
    { "://" },
    [=[://(?<user>[^\0\s:/@"'<>]{0,128}+):\K[^\0\s/@"'<>\\]{3,256}+(?=@(?!sha\d+:)(?<host>[\w.-]++|\[[\w:]*+))]=],
  },
}
