-- Passes bells and notifications on to terminals, and has messages shown.
local lazy = require "lunette.config.lazy"
local lunette = require "lunette"

-- A program can ring as fast as it can write.
local QUIET_MS = 100

---@type table<lunette.Client, table<string, integer>>
local sentAt = setmetatable({}, { __mode = "k" })

---The clients of the event's session that have not just been sent such an event.
---@param event lunette.Event
---@return lunette.Client[]
local function listeners(event)
  local clients, now = {}, lunette.uv.now()
  for _, client in ipairs(event.session and not event.session.closed and event.session:clients() or {}) do
    sentAt[client] = sentAt[client] or {}
    if now >= (sentAt[client][event.event] or -QUIET_MS) + QUIET_MS then
      clients[#clients + 1], sentAt[client][event.event] = client, now
    end
  end
  return clients
end

lunette.on("bell", function(event)
  for _, client in ipairs(listeners(event)) do
    client:bell()
  end
end)

lunette.on("notification", function(event)
  for _, client in ipairs(listeners(event)) do
    client:alert(event.title, event.text)
  end
end)

lunette.on("message", lazy("messages.display", "add"))
lunette.command(
  "messages",
  lazy("messages.display", "list"),
  { desc = "Show the latest messages and errors" }
)
