-- The command palette: all that has a name or a description, in one picker.
local keys = require "lunette.config.help.keys"
local lunette = require "lunette"

local ui = lunette.ui

local LABEL_COLS = 46
local RECENT_MAX = 10

local palette = {}

---The labels that were chosen, latest last.
---@type string[]
local recent = {}

---@param ctx lunette.Context
---@return { label: string, detail: string, run: fun(ctx: lunette.Context) }[]
local function entries(ctx)
  local list, bound = {}, {}
  for _, group in ipairs(keys.groups(keys.usable(ctx), "")) do
    local binding = group.binding
    if binding.desc and binding.desc ~= "Command palette" then
      local function run(now)
        now.key = binding.keys:match("%S+$")
        binding.fn(now)
      end
      list[#list + 1] = { label = binding.desc, detail = group.keys, run = run }
      bound[binding.desc] = true
    end
  end
  if ctx.client.readOnly then return list end
  for _, command in ipairs(lunette.commands()) do
    local label = command.desc or command.name
    local function run(now)
      require("lunette.config.finding.lua").command(command, now)
    end
    list[#list + 1] = not bound[label] and { label = label, detail = command.name, run = run } or nil
  end
  for _, name in ipairs(lunette.layout.list()) do
    local function run(now)
      now.client:show((lunette.layout.up(name, { cwd = now.pane.cwd })))
    end
    list[#list + 1] = { label = "Layout: " .. name, detail = "up " .. name, run = run }
  end
  return list
end

---@param ctx lunette.Context
function palette.open(ctx)
  local list = entries(ctx)
  for _, label in ipairs(recent) do
    for i, item in ipairs(list) do
      if item.label == label then table.insert(list, 1, table.remove(list, i)) end
    end
  end
  local entry = ui.pick(list, {
    title = "Commands",
    format = function(item)
      local cols = math.max(math.min(LABEL_COLS, ctx.client.cols - 26), lunette.text.width(item.label) + 2)
      return { lunette.text.new(item.label):fit(cols), ui.paint("muted", item.detail) }
    end,
  })
  if not entry then return end
  recent[#recent + 1] = entry.label
  if #recent > RECENT_MAX then table.remove(recent, 1) end
  ctx.client:perform(entry.run)
end

return palette
