use("guard-shell")
use("protect-files")
use("guard-secrets")
