-- Bringing saved sessions back.
local file = require "lunette.saved.file"
local lunette = require "lunette"

---@type table<string, lunette.CliCommand|function>
local commands = {}

commands.restore = {
  run = function(_, caller)
    local found = file.list {}
    if #found == 0 then caller:fail(1, "there is no saved session to restore") end
    for _, entry in ipairs(found) do
      print(entry.save and lunette.layout.start(entry.save.layout).name or entry.problem)
    end
  end,
}

---Tells a client that has just started the first session what could be restored.
---@param client lunette.Client
function commands.offer(client)
  if file.list({})[1] then
    lunette.notify("`lunette restore` brings saved sessions back", { client = client })
  end
end

return commands
