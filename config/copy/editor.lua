-- Opening files, and a pane's history, in the user's editor.
local Source = require "lunette.config.copy.source"
local lunette = require "lunette"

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

---Opens all of a pane's text, in a private file that goes when the editor ends.
---@param client lunette.Client
---@param source copy.Source
---@param line integer where the editor's cursor goes
function editor.source(client, source, line)
  if client.readOnly then return lunette.notify("This client is read-only", { client = client }) end
  local uv, first = lunette.uv, source:first()
  local text, problem = source:between(
    { line = first, offset = 1 },
    { line = source.last, offset = math.maxinteger }
  )
  if problem then lunette.notify("The history: " .. problem, { client = client, level = "warn" }) end
  if not text or source.pane.closed then return end
  local fd, path = uv.fs_mkstemp(uv.os_tmpdir() .. "/lunette-history-XXXXXX")
  if not fd then error(path, 0) end
  local failure, written = lunette.await(function(wake)
    uv.fs_write(fd, { text, "\n" }, -1, wake)
  end)
  uv.fs_close(fd)
  local ok, why = false, failure or "the disk is full"
  if written == #text + 1 then
    ok, why = pcall(open, source.pane, EDIT_ONCE, path, math.max(1, line - first + 1))
  end
  if ok then return end
  uv.fs_unlink(path)
  error("the history was not opened: " .. tostring(why), 0)
end

---@param ctx lunette.Context
function editor.history(ctx)
  local source = Source.new(ctx.pane)
  editor.source(ctx.client, source, source.cursor.line)
end

return editor
