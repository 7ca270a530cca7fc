-- Passes bells and notifications on to terminals, and has messages shown.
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

-- A reload forgets the modules of the config that were loaded late, and this one has state.
local shown

---@return table
local function display()
  shown = shown or lunette.persist(require, "lunette.config.messages.display"):wait()
  return shown
end

lunette.on("message", function(event)
  display().add(event)
end)

lunette.command("messages", function(ctx)
  return display().list(ctx)
end, { desc = "Show the latest messages and errors" })
