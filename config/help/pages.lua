-- Lists of keys, made from the bindings in force.
local lunette = require "lunette"

local ui, text = lunette.ui, lunette.text

local Z = 250
local KEYS_MAX_COLS = 22
local COLUMN_MIN_COLS, GAP = 22, 2
local ARROWS = { left = "←", down = "↓", up = "↑", right = "→" }

local pages = {}

---Bindings that do the same, by their description.
---@class lunette.KeyGroup
---@field binding lunette.Binding the first
---@field desc string
---@field keys string as they are shown
---@field [integer] string the last key of each

---@param sequence string
---@return string
local function pretty(sequence)
  return (
    sequence:gsub("%S+", function(key)
      return key == "prefix" and lunette.opt.prefix or ARROWS[key]
    end)
  )
end

---The bindings that would act if their keys were pressed now.
---@param ctx lunette.Context
---@return lunette.Binding[]
function pages.usable(ctx)
  local list, places, mode = {}, {}, ctx.client.mode
  for _, binding in ipairs(lunette.bindings()) do
    local usable = (binding.mode == "normal" or binding.mode == mode)
      and (binding.readOnly or not ctx.client.readOnly)
    if usable and binding.when then
      local ok, holds = pcall(binding.when --[[@as function]], ctx)
      usable = ok and holds
    end
    local place = places[binding.keys] or #list + 1
    if usable and (not list[place] or binding.mode == mode or list[place].mode ~= mode) then
      list[place], places[binding.keys] = binding, place
    end
  end
  return list
end

---@param keys string[]
---@return string joined with digits that only count up as a range
local function joinKeys(keys)
  local modifiers, first = keys[1]:match("^(.-)(%d+)$")
  for i, key in ipairs(keys) do
    if #keys < 3 or not first or key ~= modifiers .. tonumber(first) + i - 1 then
      return table.concat(keys, " ")
    end
  end
  return ("%s-%d"):format(keys[1], tonumber(first) + #keys - 1)
end

---Groups the bindings whose keys begin with `start`, and leaves that part out.
---@param bindings lunette.Binding[]
---@param start string
---@param numbered? boolean joins such as "Window 1" on `1` and "Window 2" on `2`
---@return lunette.KeyGroup[]
function pages.groups(bindings, start, numbered)
  local groups, byName = {}, {}
  start = start == "" and start or pretty(start) .. " "
  for _, binding in ipairs(bindings) do
    local keys = pretty(binding.keys)
    if keys:sub(1, #start) == start then
      local lead, last = keys:sub(#start + 1):match("^(.-)(%S+)$")
      local desc = binding.desc or "(no description)"
      if numbered and last:find("^%d$") then desc = desc:gsub(" " .. last .. "$", " by number") end
      local name = lead .. "\0" .. desc
      local group = byName[name] or { binding = binding, desc = desc }
      groups[#groups + 1], byName[name] = not byName[name] and group or nil, group
      group[#group + 1] = last
      group.keys = lead .. joinKeys(group)
    end
  end
  return groups
end

---A line for each group, with the descriptions lined up.
---@param groups { keys: string, desc: string }[]
---@param tight? boolean long keys push their own description along, and not all
---@return lunette.Text[] lines
---@return integer cols of the widest
local function tabulate(groups, tight)
  local lines, keysCols, cols = {}, 0, 0
  for _, group in ipairs(groups) do
    keysCols = math.max(keysCols, math.min(tight and 3 or KEYS_MAX_COLS, text.width(group.keys)))
  end
  for i, group in ipairs(groups) do
    local keys = text.new { ui.paint("accent", group.keys), bold = true }
    lines[i] = text.new { keys:fit(math.max(keysCols, keys:width())), tight and " " or "  ", group.desc }
    cols = math.max(cols, lines[i]:width())
  end
  return lines, cols
end

---Sets groups side by side, in as many columns as fit whole, or in more and narrower ones if they are too tall.
---@param groups lunette.KeyGroup[]
---@param cols integer
---@param rows integer
---@param tight? boolean
---@return lunette.Content[] lines
---@return integer shown how many groups they hold
local function columns(groups, cols, rows, tight)
  local chosen, height, over = {}, 0, 0
  for count = 1, math.max(1, math.min(#groups, (cols + GAP) // COLUMN_MIN_COLS)) do
    local tried, each, width = {}, math.min(rows, (#groups + count - 1) // count), -GAP
    for first = 1, math.min(#groups, count * each), each do
      local lines, own = tabulate(table.move(groups, first, first + each - 1, 1, {}), tight)
      tried[#tried + 1], width = { lines = lines, cols = own }, width + own + GAP
    end
    if width > cols and #chosen * height >= #groups then break end
    chosen, height, over = tried, each, width - cols
  end
  if over > 0 and not tight then return columns(groups, cols, rows, true) end
  for _ = 1, over do
    local widest = chosen[1]
    for _, column in ipairs(chosen) do
      widest = column.cols > widest.cols and column or widest
    end
    widest.cols = widest.cols - 1
  end
  local lines = {}
  for y = 1, height do
    lines[y] = {}
    for i, column in ipairs(chosen) do
      lines[y][i] = ui.clip(column.lines[y] or "", column.cols):fit(column.cols + GAP)
    end
    lines[y] = text.new(lines[y]):sub(1, cols)
  end
  return lines, math.min(#groups, #chosen * height)
end

---Shows what can follow `keys`, until its task is cancelled.
---@param client lunette.Client
---@param keys string
function pages.listKeys(client, keys)
  local overlay <close> = client:overlay()
  local function draw()
    local groups = pages.groups(pages.usable(client:context()), keys, true)
    local bottom = client.rows - (lunette.opt.status == "bottom" and 1 or 0)
    local rows = bottom - client.top - 2
    if rows < 1 or client.cols < 16 or not groups[1] then return overlay:draw { lines = {} } end
    local lines, shown = columns(groups, client.cols - 4, rows)
    local footer = { shown < #groups and ("%d more in the help · "):format(#groups - shown), "esc cancels" }
    lines = ui.box { cols = client.cols, lines = lines, title = pretty(keys), footer = footer }
    overlay:draw { y = bottom - #lines + 1, z = Z, lines = lines }
  end
  local _resize <close> = lunette.on("clientResized", function()
    if not client.closed then ui.redraw(client, draw) end
  end)
  draw()
  lunette.await(function() end)
end

---@param ctx lunette.Context
function pages.show(ctx)
  local lines, modes, bindings = {}, {}, { prefixed = {}, normal = {} }
  ---@param title string
  ---@param groups { keys: string, desc: string }[]
  local function section(title, groups)
    if not groups[1] then return end
    lines[#lines + 1] = lines[1] and ""
    lines[#lines + 1] = { title, bold = true }
    for _, line in ipairs((tabulate(groups))) do
      lines[#lines + 1] = { "  ", line }
    end
  end
  for _, binding in ipairs(lunette.bindings()) do
    local mode = binding.mode or "normal"
    local kind = mode ~= "normal" and "mode " .. mode or binding.keys:find("^prefix ") and "prefixed" or mode
    if binding.readOnly or not ctx.client.readOnly then
      modes[#modes + 1] = not bindings[kind] and kind or nil
      bindings[kind] = bindings[kind] or {}
      table.insert(bindings[kind], binding)
    end
  end
  ---@param kind string
  local function modeSection(kind)
    section("In the " .. kind:sub(6) .. " mode", pages.groups(bindings[kind] or {}, "", true))
  end
  local current = "mode " .. ctx.client.mode
  modeSection(current)
  section(("Press %s, then"):format(lunette.opt.prefix), pages.groups(bindings.prefixed, "prefix", true))
  section("Without the prefix", pages.groups(bindings.normal, "", true))
  for _, kind in ipairs(modes) do
    if kind ~= current then modeSection(kind) end
  end
  local commands = {}
  for i, command in ipairs(not ctx.client.readOnly and lunette.commands() or commands) do
    commands[i] = { keys = command.name, desc = command.desc or "" }
  end
  section("Commands: in the palette, or as `lunette NAME`", commands)
  ui.float { client = ctx.client, title = "Help", lines = lines }
end

return pages
