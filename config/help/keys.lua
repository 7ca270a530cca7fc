-- The bindings in force, grouped and written out for people.
local lunette = require "lunette"

local ui, text = lunette.ui, lunette.text

local KEYS_MAX_COLS = 22
local ARROWS = { left = "←", down = "↓", up = "↑", right = "→" }

local help = {}

---Bindings that do the same, by their description.
---@class lunette.KeyGroup
---@field binding lunette.Binding the first
---@field desc string
---@field keys string as they are shown
---@field [integer] string the last key of each

---@param sequence string
---@return string
function help.pretty(sequence)
  return (
    sequence:gsub("%S+", function(key)
      return key == "prefix" and lunette.opt.prefix or ARROWS[key]
    end)
  )
end

---The bindings that would act if their keys were pressed now.
---@param ctx lunette.Context
---@return lunette.Binding[]
function help.usable(ctx)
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
function help.groups(bindings, start, numbered)
  local groups, byName = {}, {}
  start = start == "" and start or help.pretty(start) .. " "
  for _, binding in ipairs(bindings) do
    local keys = help.pretty(binding.keys)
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
function help.tabulate(groups, tight)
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

return help
