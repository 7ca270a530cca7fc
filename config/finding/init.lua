-- Keys for the palette, the switchers and the Lua prompt.
local lazy = require "lunette.config.lazy"
local lunette = require "lunette"

lunette.bind("prefix space", lazy("finding.palette", "open"), { desc = "Command palette", readOnly = true })
lunette.bind("prefix s", lazy("finding.switcher", "sessions"), { desc = "Switch session", readOnly = true })
lunette.bind("prefix w", lazy("finding.switcher", "windows"), { desc = "Switch window", readOnly = true })
lunette.bind("prefix :", lazy("finding.lua", "prompt"), { desc = "Lua prompt" })
lunette.command("theme", lazy("finding.themes", "try"), { desc = "Try a theme, until the next reload" })
