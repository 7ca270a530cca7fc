-- The outer terminal of a spec. libvterm keeps the cells. This file adds what libvterm lacks or differs
-- in between versions: private modes, control strings, the kitty keyboard flags, synchronized updates.
local vterm = require("tests.support.vterm")

local Terminal = {}
Terminal.__index = Terminal

local BEGIN_UPDATE, END_UPDATE = "\27[?2026h", "\27[?2026l"

---@param traits { silent?: boolean, kitty?: boolean, foreground?: string, background?: string }
function Terminal.new(rows, cols, traits)
  return setmetatable({
    emulator = vterm.new(rows, cols),
    rows = rows,
    cols = cols,
    silent = traits.silent,
    kitty = traits.kitty,
    foreground = traits.foreground or "#ffffff",
    background = traits.background or "#000000",
    modes = { [7] = true, [25] = true },
    kittyFlags = {},
    cursorStyle = 0,
    strings = {},
    bells = 0,
    pending = "",
  }, Terminal)
end

local function decodeBase64(text)
  local alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
  local bytes, bits, count = {}, 0, 0
  for char in text:gmatch("[%w+/]") do
    bits, count = bits << 6 | alphabet:find(char, 1, true) - 1, count + 6
    if count >= 8 then
      count = count - 8
      bytes[#bytes + 1] = string.char(bits >> count & 255)
    end
  end
  return table.concat(bytes)
end

function Terminal:osc(body)
  self.strings[#self.strings + 1] = body
  local number, text = body:match("^(%d+);(.*)")
  if number == "0" or number == "2" then
    self.title = text
  elseif number == "52" then
    self.clipboard = decodeBase64(text:match("[^;]*$"))
  elseif text == "?" and (number == "10" or number == "11") then
    local color = number == "10" and self.foreground or self.background
    return ("\27]%s;rgb:%s\27\\"):format(number, (color:gsub("#(..)(..)(..)", "%1%1/%2%2/%3%3")))
  end
end

function Terminal:kittyKeyboard(leader, number)
  local stack = self.kittyFlags
  if leader == "?" then return ("\27[?%du"):format(stack[#stack] or 0) end
  if leader == "<" then
    for _ = 1, number or 1 do
      table.remove(stack)
    end
  else
    stack[leader == ">" and #stack + 1 or math.max(#stack, 1)] = number or 0
  end
end

function Terminal:csi(sequence)
  local leader, parameters, final = sequence:match("^\27%[([<=>?]?)([0-;]*)(.*)")
  local number = tonumber(parameters:match("^%d+"))
  if leader == "?" and (final == "h" or final == "l") then
    for mode in parameters:gmatch("%d+") do
      self.modes[tonumber(mode)] = final == "h" or nil
    end
  elseif leader == "?" and final == "$p" and (number == 2026 or number == 2031) then
    return ("\27[?%d;%d$y"):format(number, self.modes[number] and 1 or 2)
  elseif leader ~= "" and final == "u" then
    return self.kitty and self:kittyKeyboard(leader, number) or nil
  elseif final == " q" then
    self.cursorStyle = number or 0
  end
  return self.emulator:write(sequence)
end

---Returns how much of the bytes can be shown: not an unfinished update, sequence or character.
local function completeLength(bytes)
  local at = 1
  while true do
    local first, last = bytes:find(BEGIN_UPDATE, at, true)
    if not first then break end
    at = bytes:find(END_UPDATE, last, true)
    if not at then return first - 1 end
  end
  local tail = math.max(#bytes - 64, 1)
  local cut = bytes:find("\27%[?[ -?]*$", tail) or bytes:find("[\xc2-\xf4][\x80-\xbf]*$", tail)
  return cut and (bytes:byte(cut) == 27 or not utf8.len(bytes, cut)) and cut - 1 or #bytes
end

---Returns the next sequence that this file handles: where it starts, where it ends (nil while it is
---unfinished), and the byte after its ESC.
local function nextSequence(bytes, at)
  while true do
    local first, _, kind = bytes:find("\27([][P_])", at)
    if kind == "[" then
      local _, last = bytes:find("^%[[<=>?][ -?]*[@-~]", first + 1)
      last = last or select(2, bytes:find("^%[%d* q", first + 1))
      if last then return first, last, kind end
      at = first + 2
    elseif first then
      local stop = bytes:find("[\a\27]", first + 2)
      if stop and bytes:sub(stop, stop + 1) == "\27\\" then stop = stop + 1 end
      return first, stop, kind
    else
      return
    end
  end
end

---Takes output, and returns what the terminal answers.
function Terminal:write(bytes)
  bytes = self.pending .. bytes
  local ready, answers, at = bytes:sub(1, completeLength(bytes)), {}, 1
  while at <= #ready do
    local first, last, kind = nextSequence(ready, at)
    local text = ready:sub(at, (first or 0) - 1)
    self.bells = self.bells + select(2, text:gsub("\a", ""))
    answers[#answers + 1] = self.emulator:write(text)
    at = at + #text
    if not last then break end
    local sequence = ready:sub(first, last)
    if kind == "[" then answers[#answers + 1] = self:csi(sequence) end
    if kind == "]" then answers[#answers + 1] = self:osc(sequence:match("^..([^\a\27]*)")) end
    at = last + 1
  end
  self.pending = bytes:sub(at)
  return self.silent and "" or table.concat(answers)
end

function Terminal:resize(rows, cols)
  self.rows, self.cols = rows, cols
  self.emulator:resize(rows, cols)
end

---Returns the rows without their trailing blanks.
function Terminal:lines()
  local lines = {}
  for y = 1, self.rows do
    lines[y] = self.emulator:line(y):match("^.*[^ ]") or ""
  end
  return lines
end

---Returns the screen in a frame, for a failure's message.
function Terminal:picture()
  local rule = "   +" .. ("-"):rep(self.cols) .. "+"
  local lines = { rule }
  for y = 1, self.rows do
    lines[y + 1] = ("%3d|%s|"):format(y, self.emulator:line(y))
  end
  return ("%s\n%s cursor at x=%d, y=%d"):format(table.concat(lines, "\n"), rule, self.emulator:cursor())
end

return Terminal
