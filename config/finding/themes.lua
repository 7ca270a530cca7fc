-- Choosing among the built-in themes.
local lunette = require "lunette"

local themes = {}

---@param ctx lunette.Context
---@param name? string
function themes.try(ctx, name)
  local names = {}
  for known in pairs(require "lunette.config.themes") do
    names[#names + 1] = known
  end
  table.sort(names)
  lunette.opt.theme = name
    or lunette.ui.pick(names, { title = "Themes", client = ctx.client })
    or lunette.opt.theme
end

return themes
