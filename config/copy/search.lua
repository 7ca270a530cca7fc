-- Searching in copy mode.
local Source = require "lunette.config.copy.source"
local lunette = require "lunette"

local search = {}

---The last search, which any view can repeat.
---@type { pattern: lunette.Pattern, backward: boolean }?
local last

---Compiles what a user typed. Case matters only if it has a capital that is not part of an escape such as `\S`.
---@param query string
---@return lunette.Pattern?
---@return string? problem
function search.compile(query)
  local capital = assert(lunette.text.pattern [[\\[pP]\{.*?\}(*SKIP)(*F)|\\.(*SKIP)(*F)|\p{Lu}]]):find(query)
  return lunette.text.pattern(query, { ignoreCase = not capital })
end

---The first match at or after a place among the lines of the screen, or going backward the last before it.
---@param source copy.Source
---@param pattern lunette.Pattern
---@param at copy.Place
---@param backward boolean
---@return copy.Place?
local function onScreen(source, pattern, at, backward)
  local first, final = source.home.line, source.last
  for number = backward and math.min(at.line, final) or math.max(at.line, first), backward and first or final, backward and -1 or 1 do
    local line, found = source:line(number).string, nil
    local bound = number == at.line and at.offset or backward and math.maxinteger or 1
    local from, to = pattern:find(line, backward and 1 or bound)
    while backward and from and from < bound do
      found, from, to = from, pattern:find(line, math.max(from, to --[[@as integer]]) + 1)
    end
    if not from and to then error(to, 0) end
    if not backward then found = from end
    if found then return { line = number, offset = found } end
  end
end

---As `onScreen`, among the lines above it.
---@param source copy.Source
---@param pattern lunette.Pattern
---@param at copy.Place
---@param backward boolean
---@return copy.Place?
local function inHistory(source, pattern, at, backward)
  local final = source.home.line - 1
  if at.line > final and not backward or final < source:first() then return nil end
  local match = source.pane:search(pattern, {
    line = math.min(at.line, final),
    offset = at.line <= final and at.offset or nil,
    backward = backward,
    limit = 1,
    lines = not backward and final - at.line + 1 or nil,
  })[1]
  return match and match.line <= final and { line = match.line, offset = match.from } or nil
end

---@param source copy.Source
---@param pattern lunette.Pattern
---@param at copy.Place
---@param backward boolean
---@return copy.Place?
local function find(source, pattern, at, backward)
  local sooner, later = backward and onScreen or inHistory, backward and inHistory or onScreen
  return sooner(source, pattern, at, backward) or later(source, pattern, at, backward)
end

---Moves to the next match, going round the end if need be.
---@param view copy.View
---@param pattern lunette.Pattern
---@param backward boolean
---@return boolean found
local function go(view, pattern, backward)
  local source, at = view.source, view.cursor
  view.pattern = pattern
  local ok, place = pcall(function()
    local found =
      find(source, pattern, { line = at.line, offset = at.offset + (backward and 0 or 1) }, backward)
    if found then return found end
    found =
      find(source, pattern, { line = backward and source.last + 1 or source:first(), offset = 1 }, backward)
    view.note = not found and "not found"
      or backward and "went round to the bottom"
      or "went round to the top"
    return found
  end)
  if not ok then
    view.pattern, view.note = nil, tostring(place):gsub("^bad pattern: ", "")
  elseif place then
    view:moveTo(place, true)
  end
  return ok and place ~= nil
end

---@param view copy.View
---@param count integer
---@param reverse? boolean
function search.again(view, count, reverse)
  local wanted = last
  if not wanted then
    view.note = "no search yet"
    return
  end
  local pace = Source.pacer()
  for _ = 1, count do
    if not go(view, wanted.pattern, wanted.backward ~= (reverse == true)) then return end
    pace()
  end
end

---Makes this the search that is highlighted and repeated.
---@param view copy.View
---@param pattern lunette.Pattern
---@param backward boolean
function search.adopt(view, pattern, backward)
  view.pattern, last = pattern, { pattern = pattern, backward = backward }
end

---Asks for a pattern, and shows its first match at each key. Escape puts the view back.
---@param view copy.View
---@param backward boolean
---@param count integer
---@return boolean accepted
function search.ask(view, backward, count)
  view:interrupt()
  local cursor, top, before, shown = view.cursor, view.top, view.pattern, nil
  ---@param pattern? lunette.Pattern
  local function preview(pattern)
    view:interrupt()
    shown = pattern
    view:run(function()
      view.cursor, view.top, view.pattern = cursor, top, before
      if pattern then go(view, pattern, backward) end
    end)
  end
  view:draw()
  local query = lunette.ui.prompt {
    client = view.client,
    prompt = backward and "Search up:" or "Search down:",
    history = "search",
    onChange = function(text)
      local pattern, problem = search.compile(text)
      preview(text ~= "" and pattern or nil)
      return problem
    end,
  }
  if not query then
    preview(nil)
    return false
  end
  if query ~= "" and not shown then
    lunette.notify("bad pattern: " .. select(2, search.compile(query)), { level = "warn" })
    return true
  end
  local pattern, more = shown or last and last.pattern, shown and count - 1 or count
  last = pattern and { pattern = pattern, backward = backward }
  if more > 0 then view:run(function()
    search.again(view, more)
  end) end
  return true
end

return search
