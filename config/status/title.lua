-- Keeps the title of each client's terminal.
local lunette = require "lunette"
local windows = require "lunette.config.status.windows"

---@param event lunette.Event
local function setTitles(event)
  for _, client in ipairs(lunette.clients()) do
    local window = client.window
    if event.window == nil or event.window == window then
      local title = window.pane.title
      client:setTitle(
        lunette.opt.outerTitle
            and ("%s - %s"):format(title ~= "" and title or windows.name(window), window.session.name)
          or ""
      )
    end
  end
end

for _, name in ipairs {
  "paneFocused",
  "renamed",
  "titleChanged",
  "foregroundChanged",
  "optionChanged",
  "configReloaded",
} do
  lunette.on(name, setTitles)
end
