-- Keys for the palette, the switchers and the Lua prompt.
local lunette = require "lunette"

---@param module string
---@param name string
---@return fun(ctx: lunette.Context, ...: string)
local function later(module, name)
  return function(...)
    return require("lunette.config.finding." .. module)[name](...)
  end
end

lunette.bind("prefix space", later("palette", "open"), { desc = "Command palette", readOnly = true })
lunette.bind("prefix s", later("switcher", "sessions"), { desc = "Switch session", readOnly = true })
lunette.bind("prefix w", later("switcher", "windows"), { desc = "Switch window", readOnly = true })
lunette.bind("prefix :", later("lua", "prompt"), { desc = "Lua prompt" })
lunette.command("theme", later("palette", "theme"), { desc = "Try a theme, until the next reload" })
