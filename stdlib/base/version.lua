-- The version of luahook. The Makefile reads it here too.

return "0.3.0"
