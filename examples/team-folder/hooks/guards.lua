-- Scripts at the top of the folder run on every event.

use("guard-shell")
