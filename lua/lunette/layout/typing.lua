-- Types lines into a pane. One that is typed too soon is echoed by the terminal and again by the line editor, or is
-- taken by a program that it was not meant for, so each waits until something is asking for it.
local events = require "lunette.events"
local task = require "lunette.task"

local LINE_EDITORS = { bash = true, zsh = true, fish = true }
local PLAIN_SHELLS = { sh = true, dash = true, ash = true, ksh = true, mksh = true, csh = true, tcsh = true }
local SECRET =
  require("lunette.text").pattern("(?i)(pass(word|phrase|code)|\\bpin\\b|verification code).*: *\\**$")

-- A terminal in line mode takes 1,024 bytes at a time on some systems.
local COOKED_MAX = 1000

local typing = {}

---@param name string of a program
---@return boolean?
function typing.isShell(name)
  return LINE_EDITORS[name] or PLAIN_SHELLS[name]
end

---Waits for the pane's next output, or for a signal about it.
---@param pane lunette.Pane
---@param timeoutMs? number
---@return boolean stirred false after the timeout
local function stirs(pane, timeoutMs)
  local key = "stirred " .. pane.id
  local _ <close> = pane:onOutput(function()
    events.signal(key, true)
  end)
  return events.await(key, timeoutMs) == true
end

---How long the pane must have been quiet, in its present state, to count as asking for a line.
---@param pane lunette.Pane
---@return integer? ms nil if it is not asking
local function patience(pane)
  local screen, name = pane.screen, pane.foreground
  local own = pane.foregroundPid == pane.pid
  if pane.raw then
    local asksSecret = SECRET and SECRET:find(pane:row(screen.cursorY):string())
    return not asksSecret and (own and 150 or 400) or nil
  end
  if not pane.echoes then return nil end
  if LINE_EDITORS[name] then return pane.atPrompt and 400 or nil end
  if own then return screen.cursorX > 1 and 30 or 1000 end
  return PLAIN_SHELLS[name] and screen.cursorX > 1 and #(pane.foregroundCommand or {}) == 1 and 150 or nil
end

---@param pane lunette.Pane
---@return integer? startedAt of the shell's latest command, if that has ended
local function lastFinished(pane)
  local last = pane:commands({ last = 1, output = false })[1]
  return last and last.durationMs and last.startedAt
end

---@param pane lunette.Pane
---@param before? { finished?: integer } how things stood when the line before was typed
local function awaitTurn(pane, before)
  while true do
    local finished = lastFinished(pane)
    if pane.atPrompt and pane.raw and (not before or finished and finished ~= before.finished) then return end
    local quietMs = patience(pane)
    -- A program may change the terminal's mode after its last output, which no event tells.
    if stirs(pane, quietMs or 1000) then
      task.sleep(5)
    elseif quietMs and quietMs == patience(pane) then
      return
    elseif not quietMs and not patience(pane) then
      stirs(pane)
    end
  end
end

---fish's line editor takes no tab, typed or pasted, so each is written as what means the same there.
---@param line string
---@return string
local function spellTabs(line)
  local quote, escaped = "", false
  return (
    line:gsub(".", function(char)
      local literal = escaped
      escaped = not literal and char == "\\"
      if char == "\t" and quote ~= "" then return (literal and "\\" or "") .. quote .. "\\t" .. quote end
      if char == "\t" then return literal and "t" or " " end
      if not literal and (char == quote or quote == "" and char:find("['\"]")) then
        quote = quote == "" and char or ""
      end
    end)
  )
end

---@param pane lunette.Pane
---@param text string
local function write(pane, text)
  if pane.foreground == "fish" then text = spellTabs(text) end
  if pane.raw and text:find("\t") then return pane:paste(text) end -- or the tab would complete a word
  for from = 1, #text, COOKED_MAX do
    -- In the middle of a line, ctrl+d hands over what there is.
    pane:write((from > 1 and not pane.raw and "\4" or "") .. text:sub(from, from + COOKED_MAX - 1))
  end
end

---Types the lines from the one at `first` on.
---@param pane lunette.Pane
---@param lines lunette.TypedLine[]
---@param first integer
---@param onTyped fun(index: integer)
function typing.run(pane, lines, first, onTyped)
  local before = first > 1 and { finished = lastFinished(pane) } or nil
  for index = first, #lines do
    local line, unsent = lines[index], index > 1 and lines[index - 1].enter == false
    if line.waitFor then
      if not pane:waitFor(line.waitFor, { fresh = index > first }) then return end
    elseif not unsent then
      awaitTurn(pane, before)
    end
    if line.delayMs then task.sleep(line.delayMs) end
    before = { finished = lastFinished(pane) }
    write(pane, line[1])
    if line.enter ~= false then pane:write("\r") end
    onTyped(index)
  end
end

return typing
