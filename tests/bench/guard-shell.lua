use("guard-shell")
