-- Keys and commands for panes.
local actions = require "lunette.config.actions"

---@param ctx lunette.Context
---@return boolean
local function inFloat(ctx)
  return ctx.pane.floating
end

actions.bind("prefix", {
  { "prefix", "Send the prefix", "panes.sendKey" },
  { "% |", "Split right", "panes.split", "right" },
  { '" -', "Split down", "panes.split", "down" },
  { "x", "Close the pane", "close.pane" },
  { "z", "Zoom the pane", "panes.zoom" },
  { "left h", "Focus left", "panes.focus", "left" },
  { "down j", "Focus down", "panes.focus", "down" },
  { "up k", "Focus up", "panes.focus", "up" },
  { "right l", "Focus right", "panes.focus", "right" },
  { "o", "Next pane", "panes.next" },
  { ";", "Last pane", "panes.last" },
  { "H", "Resize left", "panes.resize", "left 4", repeats = true },
  { "J", "Resize down", "panes.resize", "down 2", repeats = true },
  { "K", "Resize up", "panes.resize", "up 2", repeats = true },
  { "L", "Resize right", "panes.resize", "right 4", repeats = true },
  { "{", "Swap backward", "panes.shift", -1 },
  { "}", "Swap forward", "panes.shift", 1 },
  { "ctrl+o", "Rotate panes", "panes.rotate", 1 },
  { "!", "Break pane out", "panes.breakOut" },
  { "g", "Floating shell", "panes.toggleFloats" },
  { "left h", "Move the float left", "panes.moveFloat", "left", repeats = true, when = inFloat },
  { "down j", "Move the float down", "panes.moveFloat", "down", repeats = true, when = inFloat },
  { "up k", "Move the float up", "panes.moveFloat", "up", repeats = true, when = inFloat },
  { "right l", "Move the float right", "panes.moveFloat", "right", repeats = true, when = inFloat },
})

actions.commands {
  { "arrange", "Arrange the panes in a preset layout", "panes.arrange" },
  { "arrange-next", "Arrange the panes in the next layout", "panes.arrangeNext" },
  { "synchronize", "Type into all panes, or stop that", "panes.synchronize" },
  { "swap-pane", "Swap this pane with any other", "panes.swap" },
  { "join-pane", "Join a pane from another window to this one", "panes.join" },
  { "move-pane", "Move this pane beside any other", "panes.move" },
  { "toggle-floating", "Float this pane, or tile it", "panes.toggleFloating" },
  { "new-float", "Open another floating shell", "panes.newFloat" },
  { "rename-pane", "Rename the pane", "panes.rename" },
  { "respawn-pane", "Restart the pane's command", "close.respawn" },
  { "clear-history", "Clear the pane's history", "panes.clearHistory" },
}
