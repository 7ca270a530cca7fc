-- Opening files, and a pane's history, in the user's editor.
local Source = require "lunette.config.copy.source"
local lunette = require "lunette"

local uv = lunette.uv

local LINES_AT_ONCE = 2000
local EDIT = '${VISUAL:-${EDITOR:-vi}} "+$1" "$2"'

-- The shell removes the file, so that it goes even if the server restarts meanwhile.
local EDIT_ONCE = [[trap 'rm -f "$2"' EXIT; trap exit HUP TERM; trap : INT; ]] .. EDIT

local editor = {}

---@param pane lunette.Pane
---@param script string
---@param path string absolute
---@param line integer
local function open(pane, script, path, line)
  pane.window:float {
    command = { "sh", "-c", script, "editor", tostring(line), path },
    name = "editor",
    cols = "100%",
    rows = "100%",
    cwd = pane.cwd,
  }
end

---@param pane lunette.Pane
---@param path string absolute
---@param line? integer
function editor.file(pane, path, line)
  open(pane, "exec " .. EDIT, path, line or 1)
end

---Writes all of a pane's text to a file, a part at a time.
---@param fd integer
---@param source copy.Source
---@param first integer
---@return string? problem what is missing from it
local function save(fd, source, first)
  local missing
  for number = first, source.last, LINES_AT_ONCE do
    local to = { line = math.min(number + LINES_AT_ONCE - 1, source.last), offset = math.maxinteger }
    local text, problem = source:between({ line = number, offset = 1 }, to, "\n")
    if not text then error(problem, 0) end
    local failure, written = lunette.await(function(wake)
      uv.fs_write(fd, text, -1, wake)
    end)
    if written ~= #text then error(failure or "the disk is full", 0) end
    missing = missing or problem and "The oldest lines left the history meanwhile"
  end
  return missing
end

---Opens all of a pane's text, in a private file that goes when the editor ends.
---@param client lunette.Client
---@param source copy.Source
---@param line integer where the editor's cursor goes
function editor.source(client, source, line)
  if client.readOnly then return lunette.notify("This client is read-only", { client = client }) end
  local fd, path = uv.fs_mkstemp(uv.os_tmpdir() .. "/lunette-history-XXXXXX")
  local ok, problem = pcall(function()
    if not fd then error(path, 0) end
    local first = source:first()
    local missing = save(fd, source, first)
    open(source.pane, EDIT_ONCE, path, math.max(1, line - first + 1))
    return missing
  end)
  if fd then uv.fs_close(fd) end
  if fd and not ok then uv.fs_unlink(path) end
  problem = ok and problem or not ok and ("The history was not opened: %s"):format(problem) or nil
  if problem then lunette.notify(problem, { client = client, level = "warn" }) end
end

---@param ctx lunette.Context
function editor.history(ctx)
  local source = Source.new(ctx.pane)
  editor.source(ctx.client, source, source.cursor.line)
end

return editor
