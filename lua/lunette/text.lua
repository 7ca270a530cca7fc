-- Styled text, patterns and fuzzy matching. Columns and byte offsets count from 1, and ranges include both ends.

---An index into the 256-colour palette, `"#rrggbb"`, `"default"`, or one of `black`, `red`, `green`, `yellow`,
---`blue`, `magenta`, `cyan` and `white`, each also as in `brightBlack`.
---@alias lunette.Color integer|string

---An unknown field or colour raises. A colour that is `false` counts as not given.
---@class lunette.Style
---@field fg? lunette.Color|false
---@field bg? lunette.Color|false
---@field underlineColor? lunette.Color|false
---@field bold? boolean
---@field dim? boolean
---@field italic? boolean
---@field blink? boolean
---@field reverse? boolean
---@field hidden? boolean
---@field strike? boolean
---@field overline? boolean
---@field underline? boolean|"single"|"double"|"curly"|"dotted"|"dashed"
---@field link? string|false a URI, for terminals that have hyperlinks

---Content with a style, as in `{ "failed: ", name, fg = "red" }`. The style is the default for what the span
---holds. Parts that are `nil` or `false` are left out.
---@class lunette.Span: lunette.Style
---@field [integer] lunette.Content|false|nil

---@alias lunette.Content string|number|lunette.Text|lunette.Span|table

---One immutable line of styled text. It holds no control characters: those, and invalid UTF-8, become U+FFFD.
---`text.new { a, b }` joins, `==` compares glyphs and styles, and `tostring` gives the plain text.
---@class lunette.Text
---@field string fun(self: lunette.Text): string The plain text.
---@field width fun(self: lunette.Text): integer How many columns it fills.
---@field sub fun(self: lunette.Text, fromCol: integer, toCol?: integer): lunette.Text Those of the columns that exist. Half a wide character becomes a blank.
---@field fit fun(self: lunette.Text, width: integer, options?: lunette.FitOptions): lunette.Text Cuts the end off, or pads, to exactly that width.
---@field wrap fun(self: lunette.Text, width: integer): lunette.Text[], integer[] The rows that a terminal would wrap it into, at least one, and each row's first column.
---@field restyle fun(self: lunette.Text, fromCol: integer, toCol: integer?, style: lunette.Style): lunette.Text Lays the given fields over every glyph that the range touches, padding the text to reach `toCol`.
---@field column fun(self: lunette.Text, offset: integer): integer, integer The first and last column of the glyph that holds a byte. Past the end, each byte counts as a column.
---@field offset fun(self: lunette.Text, column: integer): integer, integer The first and last byte of the glyph in a column. Past the end, each column counts as a byte.
---@field ansi fun(self: lunette.Text): string The text with escape sequences for its styles and links.
---@field spans fun(self: lunette.Text): lunette.Span[] A span for each stretch of one style, which `text.new` accepts.

---@class lunette.FitOptions
---@field align? "left"|"center"|"right" where a shorter text goes; left by default
---@field ellipsis? boolean|lunette.Content ends a text that was cut; `true` is "…"
---@field style? lunette.Style for the padding, and the default for the text

---A PCRE2 pattern. `^` and `$` match at every line, and `\w` and `\b` know all scripts. Both methods start at byte
---`init`, as `string.find` does, and give `false` for a group that took no part. They return `nil` for no match,
---and `nil` and a message if the pattern backtracks past its limit.
---@class lunette.Pattern
---@field find fun(self: lunette.Pattern, subject: string, init?: integer): integer?, integer|string|nil, ...: string|false The first and last byte of the match, then its groups.
---@field match fun(self: lunette.Pattern, subject: string, init?: integer): string?, ...: string|false The match, then its groups.

---@class lunette.PatternOptions
---@field ignoreCase? boolean
---@field literal? boolean every character stands for itself

---@class lunette.text
---@field new fun(content: lunette.Content): lunette.Text Makes a Text.
---@field width fun(content: lunette.Content): integer How many columns the content fills.
---@field pattern fun(regex: string, options?: lunette.PatternOptions): lunette.Pattern?, string? Compiles a pattern, or returns `nil` and what is wrong with it.
---@field fuzzy fun(query: string, strings: string[]): integer[] The indexes of the strings that hold the characters of each space-separated term in order, best first; equals keep their order. A term ignores case unless it has a capital.
---@field fuzzyOffsets fun(query: string, string: string): integer[] The first byte of each character that matched, in rising order; empty if the string does not match.
local text = require "lunette.core.text"

return text
