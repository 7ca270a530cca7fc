-- The help, and the list of keys that follows a pause in a sequence.
local lazy = require "lunette.config.lazy"
local lunette = require "lunette"

lunette.bind("prefix ?", lazy("help.page", "show"), { desc = "Help", readOnly = true })

---@type table<lunette.Client, lunette.Spawned>
local waiting = setmetatable({}, { __mode = "k" })

lunette.on("keysPending", function(event)
  local client, pause = event.client, lunette.opt.keyListMs
  if waiting[client] then waiting[client]:cancel() end
  waiting[client] = event.keys
      and pause
      and lunette.spawn(function()
        lunette.sleep(pause --[[@as integer]])
        if not client.closed then require("lunette.config.help.pending").show(client, event.keys) end
      end)
    or nil
end)

lunette.on("clientDetached", function(event)
  if waiting[event.client] then waiting[event.client]:cancel() end
end)
