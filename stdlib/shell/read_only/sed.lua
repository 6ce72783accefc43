-- Whether a sed program only prints. It may use the commands listed here, in the forms that GNU's
-- sed and BSD's read alike. That leaves out those that name a file or a program, or take text.

local regex = require("base.regex")

local PROGRAM = [=[(?x)
  (?(DEFINE)
    (?<bracket> \[ \^?+ \]?+ (?: \[:[a-z]+:\] | \\(?=[\w.\[]) | \[(?![:.=]) | [^\]\[\\\n] )*+ \] )
    (?<place> \d++ (?:~\d++)?+ | \$ | [+~]\d++ | / (?: \\. | (?&bracket) | [^/\\\[\n] )*+ / I?+ )
    (?<substitute> s (?<mark> [/|#,:@%!~] )
      (?: \\. | (?&bracket) | (?!\k<mark>) [^\\\[\n] )*+ \k<mark>
      (?: \\. | (?!\k<mark>) [^\\\n] )*+ \k<mark> [gpiI\d]*+ )
    (?<translate> y / [^/\\\[\n]*+ / [^/\\\[\n]*+ / )
  )
  \A (?:
    [\s;}]++ |
    (?: (?&place) (?: [ ]*+ , [ ]*+ (?&place) )?+ )?+ [ ]*+ !?+ [ ]*+
    (?: \{ | (?: [pPdDnNgGhHxlqQ=] | (?&substitute) | (?&translate) ) [ ]*+ (?= [;}\n] | \z ) )
  )*+ \z
]=]

---@param program string
---@return boolean
return function(program) return regex.test(program, PROGRAM) end
