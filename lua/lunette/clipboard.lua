-- Paste buffers, and the way from them to the system's clipboard.
local check = require "lunette.check"
local lunette = require "lunette"

local BUFFERS_MAX = 50
local OLDER_BYTES_MAX = 32 << 20
local TERMINAL_BYTES_MAX = 16 << 20

---The latest buffers that fit in this go into every checkpoint.
local STORED_BYTES_MAX = 256 << 10

local PROGRAMS = {
  { "WAYLAND_DISPLAY", { "wl-copy" } },
  { "DISPLAY", { "xclip", "-selection", "clipboard" } },
  { "DISPLAY", { "xsel", "--clipboard", "--input" } },
  { "__CF_USER_TEXT_ENCODING", { "pbcopy" } },
}

---@class lunette.clipboard
---@field MAX_BYTES integer The size of the longest copy: 64 MiB
---@field PROGRAMS { [1]: string, [2]: string[] }[] The desktops' programs, each after the variable that shows its desktop to be there
local clipboard = { MAX_BYTES = 64 << 20, PROGRAMS = PROGRAMS }

---@type string[]
local buffers = lunette.get("pasteBuffers") or {}

local function store()
  local stored, room = {}, STORED_BYTES_MAX
  for _, buffer in ipairs(buffers) do
    room = room - #buffer
    stored[#stored + 1] = room >= 0 and buffer or nil
  end
  lunette.set("pasteBuffers", stored)
end

---@param text string
local function keep(text)
  local kept, room = { text }, OLDER_BYTES_MAX
  for _, older in ipairs(buffers) do
    if older ~= text and #older <= room and #kept < BUFFERS_MAX then
      kept[#kept + 1], room = older, room - #older
    end
  end
  buffers = kept
  store()
end

---@param client lunette.Client
---@param text string
local function giveToProgram(client, text)
  local command = lunette.opt.clipboardCommand
  if command then
    local status, problem = client:run(command, text)
    if status == 0 then return end
    problem = problem or ("exit status %d"):format(status)
    return lunette.notify("clipboardCommand failed: " .. problem, { level = "warn", client = client })
  end
  local env = client.env
  for _, program in ipairs(PROGRAMS) do
    if (env[program[1]] or "") ~= "" and client:run(program[2], text) then return end
  end
end

---Makes `text` the latest paste buffer, and puts it on the clipboard of the client's terminal and desktop. A read-only
---client's copy goes to its own terminal alone. An empty text changes nothing.
---@param text string
---@param options? { client?: lunette.Client } by default `lunette.client()`
function clipboard.set(text, options)
  local client = check.fields(options, { client = "table" }).client or lunette.client()
  if check.value(text, "string", "the text") == "" then return end
  if #text > clipboard.MAX_BYTES then check.fail("a copy holds at most %d MiB", clipboard.MAX_BYTES >> 20) end
  if not (client and client.readOnly) then keep(text) end
  if not client then return end
  if #text <= TERMINAL_BYTES_MAX then
    client:copy(text)
  else
    local message = ("a copy over %d MiB is not sent to the terminal"):format(TERMINAL_BYTES_MAX >> 20)
    lunette.notify(message, { level = "warn", client = client })
  end
  if not client.readOnly then lunette.persist(giveToProgram, client, text) end
end

---@param index? integer 1, the default, is the latest
---@return string?
function clipboard.get(index)
  return buffers[check.value(index, "integer?", "index") or 1]
end

---The paste buffers, the latest first: at most 50, and 32 MiB besides the latest.
---@return string[]
function clipboard.list()
  return table.move(buffers, 1, #buffers, 1, {})
end

---Forgets the latest paste buffer. The system's clipboard keeps it.
function clipboard.remove()
  table.remove(buffers, 1)
  store()
end

return clipboard
