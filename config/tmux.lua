-- tmux's default keys after the prefix, in place of lunette's. Those that agree already are left as they are.
local actions = require "lunette.config.actions"
local lunette = require "lunette"

for key in ("| h j k H J K tab g e y F"):gmatch("%S+") do
  lunette.unbind("prefix " .. key)
end

local editor = (os.getenv "VISUAL" or os.getenv "EDITOR" or ""):match("[^/]*$")
lunette.opt.copyKeys = editor:find("vi") and "vi" or "emacs"

local rows = {
  { "space", "Next layout", "panes.arrangeNext" },
  { "alt+1", "Side by side", "panes.arrange", "even" },
  { "alt+2", "Panes stacked", "panes.arrange", "evenDown" },
  { "alt+3", "Main pane on top", "panes.arrange", "mainTop" },
  { "alt+4", "Main pane left", "panes.arrange", "main" },
  { "alt+5", "Panes tiled", "panes.arrange", "tiled" },
  { "alt+6", "Main pane below", "tmux.arrangeMirrored", "mainTop" },
  { "alt+7", "Main pane right", "tmux.arrangeMirrored", "main" },
  { "E", "Spread evenly", "tmux.spread" },
  { "alt+o", "Rotate back", "panes.rotate", -1 },
  { "q", "Pane numbers", "tmux.numbers" },
  { "m", "Mark pane", "tmux.mark", "toggle" },
  { "M", "Clear the mark", "tmux.mark" },
  { "0", "First window", "windows.show", 1, readOnly = true },
  { "'", "Go to window", "tmux.askWindow", readOnly = true },
  { "l", "Last window", "windows.last", readOnly = true },
  { "alt+n", "Next activity", "tmux.stepToActivity", 1, readOnly = true },
  { "alt+p", "Earlier activity", "tmux.stepToActivity", -1, readOnly = true },
  { ".", "Move the window", "windows.move" },
  { "L", "Last session", "sessions.last", readOnly = true },
  { "D", "Detach a client", "tmux.detachChosen" },
  { "r", "Redraw", "sessions.redraw", readOnly = true },
  { ":", "Command palette", "tmux.palette" },
  { "<", "Window menu", "tmux.menu", "window" },
  { ">", "Pane menu", "tmux.menu", "pane" },
  { "f", "Search all panes", "tmux.find" },
  { "#", "List buffers", "tmux.listBuffers" },
  { "-", "Delete buffer", "tmux.deleteBuffer" },
  { "/", "Describe a key", "tmux.describeKey" },
  { "C", "Show the options", "tmux.options" },
  { "~", "Messages", "tmux.messages" },
  { "i", "Where this is", "tmux.info", readOnly = true },
  { "t", "Show the time", "tmux.time", readOnly = true },
}
for _, way in ipairs { "left", "down", "up", "right" } do
  for _, row in ipairs {
    { way, "Focus " .. way, "panes.focusRound", way },
    { "ctrl+" .. way, "Resize " .. way, "panes.resize", way .. " 1" },
    { "alt+" .. way, "Resize " .. way .. " by 5", "panes.resize", way .. " 5" },
  } do
    row.repeats, rows[#rows + 1] = true, row
  end
end
actions.bind("prefix", rows)

actions.commands { { "toggle-floats", "Show or hide floating shells", "panes.toggleFloats" } }
