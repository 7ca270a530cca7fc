-- A plugin: types one line into each shell of the session that waits at its prompt, and into no editor or other program.
-- prefix b asks for the line. From a pane: lunette broadcast 'git pull'
local lunette = require "lunette"

---@param ctx lunette.Context
---@param line? string
local function broadcast(ctx, line)
  line = line or lunette.ui.prompt { prompt = "To every shell: ", history = "broadcast" }
  if not line then return end
  for _, pane in ipairs(ctx.session:panes()) do
    if pane.atPrompt then pane:write(line .. "\r") end
  end
end

lunette.command("broadcast", broadcast, { desc = "Type a line into every shell" })
lunette.bind("prefix b", broadcast, { desc = "Type a line into every shell" })
