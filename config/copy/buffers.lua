-- Filling paste buffers and pasting them, with a word to the user.
local lunette = require "lunette"

---A program's copies come at most this often. Of those between, the last counts.
local PROGRAM_PAUSE_MS = 100

local buffers = {}

---@param text string
---@return string
local function size(text)
  if #text > 4 << 20 then return ("%d MiB"):format(#text >> 20) end
  local lines, at = 0, 0
  while at < #text do
    lines, at = lines + 1, text:find("\n", at + 1, true) or #text
  end
  local count, unit = lines, "line"
  if lines == 1 then
    count, unit = utf8.len(text) or #text, "character"
  end
  return ("%d %s%s"):format(count, unit, count == 1 and "" or "s")
end

---The start of a text, on one line.
---@param text string
---@return lunette.Text
local function excerpt(text)
  return lunette.text.new((text:sub(1, 1000):gsub("\r?\n", "\u{21b5}"):gsub("\t", " ")))
end

---Copies a text and says so, along with any problem.
---@param client lunette.Client
---@param text? string
---@param problem? string
function buffers.copy(client, text, problem)
  if client.closed then return end
  local message = "Nothing was copied"
  if text and text ~= "" then
    lunette.clipboard.set(text, { client = client })
    message = "Copied " .. size(text)
  end
  lunette.notify(
    problem and message .. ": " .. problem or message,
    { client = client, level = problem and "warn" }
  )
end

---@param ctx lunette.Context
---@param text? string
local function paste(ctx, text)
  if not text then return lunette.notify "Nothing has been copied yet" end
  local view = require("lunette.config.copy.view").find(ctx.client, ctx.pane)
  if view then view:close() end
  for _, pane in ipairs(require("lunette.config.actions.choose").typedInto(ctx.pane)) do
    pane:paste(text)
  end
end

---@param ctx lunette.Context
function buffers.paste(ctx)
  paste(ctx, lunette.clipboard.get())
end

---Pastes the buffer that the user chooses.
---@param ctx lunette.Context
function buffers.pick(ctx)
  local list = lunette.clipboard.list()
  if not list[1] then return paste(ctx, nil) end
  local text = lunette.ui.pick(list, {
    title = "Paste",
    format = excerpt,
    preview = function(text, cols, rows)
      return lunette.ui.wrap((text:sub(1, 4 * cols * rows):gsub("\r", ""):gsub("\t", "  ")), cols)
    end,
  })
  if text and not ctx.pane.closed then paste(ctx, text) end
end

---@param ctx lunette.Context
function buffers.lastOutput(ctx)
  local command = ctx.pane:commands({ last = 1, output = false })[1]
  if not command then
    return buffers.copy(ctx.client, nil, "no command has run in this pane under bash, zsh or fish")
  end
  local source = require("lunette.config.copy.source").new(ctx.pane)
  local from, to = source:output(command)
  if not from then return buffers.copy(ctx.client, nil, "the last command printed nothing") end
  buffers.copy(ctx.client, source:between(from, to))
end

---@type { pane: lunette.Pane, text: string }?
local waiting
local pausing = false

---Takes the copy of a program, for the client that has its pane in focus.
---@param pane lunette.Pane
---@param text string
local function accept(pane, text)
  local chosen
  for _, client in ipairs(lunette.clients()) do
    if client.pane == pane and not client.readOnly and (not chosen or client.lastUsed > chosen.lastUsed) then
      chosen = client
    end
  end
  if not chosen then return end
  lunette.clipboard.set(text, { client = chosen })
  lunette.notify(("%s copied %s"):format(pane.foreground or "A program", size(text)), { client = chosen })
end

---@param event { pane: lunette.Pane, text: string }
function buffers.fromProgram(event)
  if event.text == "" then return end
  waiting = event
  if pausing then return end
  pausing = true
  while waiting do
    lunette.persist(accept, waiting.pane, waiting.text)
    waiting = nil
    lunette.sleep(PROGRAM_PAUSE_MS)
  end
  pausing = false
end

return buffers
