-- The help: every binding and command.
local help = require "lunette.config.help.keys"
local lunette = require "lunette"

local page = {}

---@param ctx lunette.Context
function page.show(ctx)
  local lines, modes, bindings = {}, {}, { prefixed = {}, normal = {} }
  ---@param title string
  ---@param groups { keys: string, desc: string }[]
  local function section(title, groups)
    if not groups[1] then return end
    lines[#lines + 1] = lines[1] and ""
    lines[#lines + 1] = { title, bold = true }
    for _, line in ipairs((help.tabulate(groups))) do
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
    section("In the " .. kind:sub(6) .. " mode", help.groups(bindings[kind] or {}, "", true))
  end
  local current = "mode " .. ctx.client.mode
  modeSection(current)
  section(("Press %s, then"):format(lunette.opt.prefix), help.groups(bindings.prefixed, "prefix", true))
  section("Without the prefix", help.groups(bindings.normal, "", true))
  for _, kind in ipairs(modes) do
    if kind ~= current then modeSection(kind) end
  end
  local commands = {}
  for i, command in ipairs(not ctx.client.readOnly and lunette.commands() or commands) do
    commands[i] = { keys = command.name, desc = command.desc or "" }
  end
  section("Commands: in the palette, or as `lunette NAME`", commands)
  lunette.ui.float { client = ctx.client, title = "Help", lines = lines }
end

return page
