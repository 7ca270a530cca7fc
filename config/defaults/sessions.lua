-- Keys and commands for sessions and clients.
local actions = require "lunette.config.actions"

actions.bind("prefix", {
  { "d", "Detach", "sessions.detach", readOnly = true },
  { "ctrl+z", "Suspend", "sessions.suspend", readOnly = true },
  { "$", "Rename session", "sessions.rename" },
  { "(", "Previous session", "sessions.step", -1, readOnly = true },
  { ")", "Next session", "sessions.step", 1, readOnly = true },
  { "r", "Reload config", "sessions.reload" },
})

actions.commands {
  { "new-session", "Start a session in this directory", "sessions.new" },
  { "rename-session", "Rename session", "sessions.rename" },
  { "last-session", "Switch to the session used before", "sessions.last" },
  { "close-session", "Close the session", "close.session" },
  { "redraw", "Redraw the terminal", "sessions.redraw" },
  { "detach-others", "Detach the session's other clients", "sessions.detachOthers" },
}
