-- A search across the history of every pane, in the picker.
local View = require "lunette.config.copy.view"
local lunette = require "lunette"
local search = require "lunette.config.copy.search"

local MATCHES_PER_PANE = 200
local PLACE_COLS = 14

---Bytes of a line that are shown before its match, and in all.
local LEAD, EXCERPT = 12, 500

---@class search.Result
---@field pane lunette.Pane
---@field place string
---@field pattern lunette.Pattern
---@field match lunette.Match

local everywhere = {}

---The latest matches of each pane, one for each line, with the pane used last first.
---@param query string
---@return search.Result[]?
---@return string? problem
local function find(query)
  if query == "" then return {} end
  local pattern, problem = search.compile(query)
  if not pattern then return nil, problem end
  local panes, results = lunette.panes(), {}
  table.sort(panes, function(a, b)
    return a.lastUsed > b.lastUsed
  end)
  for _, pane in ipairs(panes) do
    local ok, matches = pcall(pane.search, pane, pattern, { backward = true, limit = MATCHES_PER_PANE })
    if not pane.closed then
      if not ok then return nil, tostring(matches) end
      local place, lines =
        ("%s:%d %s"):format(pane.session.name, pane.window.index, pane.name or pane.window.name), {}
      for _, match in ipairs(matches) do
        lines[match.line] = lines[match.line] or #results + 1
        results[lines[match.line]] = { pane = pane, place = place, pattern = pattern, match = match }
      end
    end
    lunette.sleep(0)
  end
  return results
end

---The text around a match, with that marked.
---@param match lunette.Match
---@param lead integer bytes before it
---@return lunette.Content
local function excerpt(match, lead)
  local line = match.text
  local start = utf8.offset(line, 0, math.max(1, match.from - lead))
  local to = math.min(match.to, start + EXCERPT)
  return {
    start > 1 and "…",
    line:sub(start, match.from - 1),
    lunette.ui.paint("match", line:sub(match.from, to)),
    line:sub(to + 1, to + EXCERPT),
  }
end

---@param result search.Result
---@return lunette.Content
local function format(result)
  local place = lunette.text.new(result.place):fit(PLACE_COLS, { ellipsis = true })
  return { lunette.ui.paint("muted", place), " ", excerpt(result.match, LEAD) }
end

---@param result search.Result
---@param cols integer
---@param rows integer
---@return lunette.Content[]
local function preview(result, cols, rows)
  local lines, match = {}, result.match
  for y = 1, result.pane.closed and 0 or rows do
    local number = match.line + y - (rows + 1) // 2
    lines[y] = number == match.line and excerpt(match, cols // 2)
      or (result.pane:line(number) or lunette.text.new ""):sub(1, cols)
  end
  return lines
end

---Opens copy mode at the match that the user chooses.
---@param ctx lunette.Context
function everywhere.pick(ctx)
  local result = lunette.ui.pick(
    {},
    { title = "Search all panes", source = find, format = format, preview = preview }
  )
  if not result then return end
  local pane, match = result.pane, result.match
  if pane.closed then return lunette.notify "That pane has closed" end
  pane:focus()
  local stale = View.find(ctx.client, pane)
  if stale then stale:close() end
  View.open(ctx.client, pane):run(function(view)
    search.adopt(view, result.pattern, true)
    view:moveTo({ line = math.min(match.line, view.source.last), offset = match.from }, true)
  end)
end

return everywhere
