-- Keys and commands for windows.
local actions = require "lunette.config.actions"

local rows = {
  { "c", "New window", "windows.new" },
  { "n", "Next window", "windows.step", 1, readOnly = true },
  { "p", "Previous window", "windows.step", -1, readOnly = true },
  { "tab", "Last window", "windows.last", readOnly = true },
  { ",", "Rename window", "windows.rename" },
  { "&", "Close window", "close.window" },
}
for index = 1, 9 do
  rows[#rows + 1] = { tostring(index), "Window " .. index, "windows.show", index, readOnly = true }
end
actions.bind("prefix", rows)

actions.commands {
  { "rename-window", "Rename window", "windows.rename" },
  { "move-window", "Move the window to a position or a session", "windows.move" },
  { "move-window-left", "Move the window left", "windows.shift", -1 },
  { "move-window-right", "Move the window right", "windows.shift", 1 },
}
