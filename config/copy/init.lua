-- The keys of copy mode, paste buffers, hints and searching. What they do is loaded on first use.
local lazy = require "lunette.config.lazy"
local lunette = require "lunette"

local copy = {}

---The key mode for each value of the option `copyKeys`.
copy.MODES = { vi = "copy", emacs = "copy-emacs" }

---Each line has an action, its vi keys, its emacs keys, and what it does.
local ACTIONS = [[
left | h left | ctrl+b left | Left
right | l right | ctrl+f right | Right
up | k up | ctrl+p up | Up
down | j down | ctrl+n down | Down
word | w | | Next word
wordEnd | e | alt+f | End of the word
wordBack | b | alt+b | Previous word
bigWord | W | | Next word, up to blanks
bigWordEnd | E | | End of the word, up to blanks
bigWordBack | B | | Previous word, up to blanks
lineStart | 0 home | ctrl+a home | Start of the line
indent | ^ | alt+m | First text of the line
lineEnd | $ end | ctrl+e end | End of the line
paragraph | } | alt+} | Next blank line
paragraphBack | { | alt+{ | Previous blank line
jump | f | f | Jump to a character
jumpBack | F | F | Jump back to a character
jumpBefore | t | t | Jump up to a character
jumpBackBefore | T | T | Jump back up to a character
jumpAgain | ; | ; | Repeat the jump
jumpReverse | , | , | Repeat the jump the other way
top | g | alt+< | Oldest line
bottom | G | alt+> | Latest line, or that of the count
screenTop | H | | Top row
screenMiddle | M | alt+r | Middle row
screenBottom | L | | Bottom row
centre | z | ctrl+l | Scroll the cursor to the middle
scrollUp | ctrl+y | ctrl+up | Scroll up
scrollDown | ctrl+e | ctrl+down | Scroll down
halfPageUp | ctrl+u | alt+up | Half a page up
halfPageDown | ctrl+d | alt+down | Half a page down
pageUp | pageUp ctrl+b | pageUp alt+v | Page up
pageDown | pageDown ctrl+f | pageDown ctrl+v | Page down
promptBack | [ | alt+p | Previous prompt
prompt | ] | alt+n | Next prompt
search | / | ctrl+s | Search down
searchBack | ? | ctrl+r | Search up
searchAgain | n | n | Next match
searchReverse | N | N | Next match the other way
searchWord | * | | Search down for this word
searchWordBack | # | | Search up for this word
select | v space | ctrl+space | Select characters
selectLines | V | L | Select lines
selectBlock | ctrl+v | R | Select a block
selectOutput | c | c | Select this command's output
otherEnd | o | ctrl+x | Go to the selection's other end
copy | y enter | alt+w ctrl+w enter | Copy and leave
edit | ctrl+o | ctrl+o | Open the history in $EDITOR
cancel | escape | ctrl+g escape | Clear the selection, or leave
quit | q ctrl+c | q ctrl+c | Leave copy mode
]]

---A function to bind, which does one of copy mode's actions and first enters the mode if need be.
---@param name string
---@return fun(ctx: lunette.Context)
function copy.action(name)
  if not ("\n" .. ACTIONS):find("\n" .. tostring(name) .. " |", 1, true) then
    error(("copy mode has no action '%s'"):format(name), 2)
  end
  return function(ctx)
    require("lunette.config.copy.actions").run(name, ctx)
  end
end

---The prefix keeps its meaning in copy mode, whichever key it is.
---@param ctx lunette.Context
local function notPrefix(ctx)
  return ctx.key ~= lunette.opt.prefix
end

for style, mode in pairs(copy.MODES) do
  lunette.bindLater(mode, function()
    local function bindAll(keys, fn, desc)
      for key in keys:gmatch("%S+") do
        lunette.bind(key, fn, { mode = mode, desc = desc, readOnly = true, when = notPrefix })
      end
    end
    for name, vi, emacs, desc in ACTIONS:gmatch("(%a+) |(.-)|(.-)| (.-)\n") do
      bindAll(style == "vi" and vi or emacs, copy.action(name), desc)
    end
    local digits = style == "vi" and "1 2 3 4 5 6 7 8 9" or ("0123456789"):gsub(".", "alt+%0 ")
    bindAll(digits, lazy("copy.actions", "digit"), "Count")
  end)
end

lunette.bind("prefix [", lazy("copy.actions", "enter"), { desc = "Copy mode", readOnly = true })
lunette.bind("prefix pageUp", copy.action "pageUp", { desc = "Scroll back a page", readOnly = true })
lunette.bind("prefix /", copy.action "searchBack", { desc = "Search this pane", readOnly = true })
lunette.bind("prefix E", lazy("copy.editor", "history"), { desc = "Open the history in $EDITOR" })
lunette.bind("prefix ]", lazy("copy.buffers", "paste"), { desc = "Paste" })
lunette.bind("prefix =", lazy("copy.buffers", "pick"), { desc = "Choose what to paste" })
lunette.bind("prefix y", lazy("copy.buffers", "lastOutput"), { desc = "Copy the last command's output" })
lunette.bind("prefix f", lazy("copy.hints", "pick"), { desc = "Pick a URL, path or hash", readOnly = true })
lunette.bind("prefix F", lazy("finding.search", "pick"), { desc = "Search all panes" })
lunette.on("copied", lazy("copy.buffers", "fromProgram"))

return copy
