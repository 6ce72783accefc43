-- A plugin carries one policy to many repositories. luahook itself must be on each user's PATH.

use("guard-shell")
use("protect-files")
