-- What a terminal sends for a key ID, written apart from the encoder under test.

local MODIFIERS = { shift = 1, alt = 2, ctrl = 4, super = 8 }
local SHIFT, ALT, CTRL = MODIFIERS.shift, MODIFIERS.alt, MODIFIERS.ctrl
local CODES = { escape = 27, esc = 27, tab = 9, enter = 13, space = 32, backspace = 127 }
local CURSOR_KEYS = { up = "A", down = "B", right = "C", left = "D", clear = "E", ["end"] = "F", home = "H" }
local FUNCTION_KEYS = { f1 = "P", f2 = "Q", f3 = "R", f4 = "S" }
local TILDE_KEYS = { insert = 2, delete = 3, pageUp = 5, pageDown = 6 }
for i, number in ipairs({ 15, 17, 18, 19, 20, 21, 23, 24 }) do
  TILDE_KEYS["f" .. i + 4] = number
end

local function split(id)
  local mods, name = 0, id
  while true do
    local modifier, rest = name:match("^(%l+)%+(.+)")
    if not MODIFIERS[modifier] then return mods, name end
    mods, name = mods | MODIFIERS[modifier], rest
  end
end

---Returns nothing for a key that old terminals cannot tell from another.
local function legacy(code, mods)
  local char = utf8.char(code)
  if mods & ALT ~= 0 then
    local bytes = legacy(code, mods & ~ALT)
    return bytes and "\27" .. bytes
  end
  if mods == 0 then return char end
  if mods == SHIFT and char == "\t" then return "\27[Z" end
  if mods == SHIFT and char:find("^%l$") then return char:upper() end
  if mods == CTRL and char:find("^[a-z\\%]^_ ]$") then return string.char(code & 31) end
end

---@param state { applicationCursor?: boolean, kitty?: boolean } the modes that the terminal is in
return function(id, state)
  local mods, name = split(id)
  local letter, number = CURSOR_KEYS[name] or FUNCTION_KEYS[name], TILDE_KEYS[name]
  if letter and mods ~= 0 then return ("\27[1;%d%s"):format(mods + 1, letter) end
  if letter then return ((FUNCTION_KEYS[name] or state.applicationCursor) and "\27O" or "\27[") .. letter end
  if number then
    return mods == 0 and ("\27[%d~"):format(number) or ("\27[%d;%d~"):format(number, mods + 1)
  end

  local code = CODES[name] or utf8.len(name) == 1 and utf8.codepoint(name)
  if not code then error(("%q is not a key ID; use type() for text"):format(id), 3) end
  local isText = mods == 0 or mods == SHIFT and name:find("^%l$")
  if state.kitty and mods == 0 and code == CODES.escape then return "\27[27u" end
  if state.kitty and not isText then return ("\27[%d;%du"):format(code, mods + 1) end
  return legacy(code, mods) or ("\27[27;%d;%d~"):format(mods + 1, code)
end
