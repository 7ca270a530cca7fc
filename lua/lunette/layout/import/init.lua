-- Reads a tmuxp or tmuxinator file, and returns it as a layout to be written out.
local Reader = require "lunette.layout.import.reader"
local pace = require "lunette.layout.pace"
local paths = require "lunette.paths"
local source = require "lunette.layout.source"

local NULLS = { [""] = true, ["~"] = true, null = true, Null = true, NULL = true }

local EXPAND = [[
-- Puts in each $NAME and ${NAME} that is set where `lunette up` is typed.
local function expand(text)
  return (text:gsub("%$({?)([%w_]+)(}?)", function(open, name, close)
    local value = (open == "" or close ~= "") and os.getenv(name)
    return value and value .. (open == "" and close or "")
  end))
end
]]

---Scalars stay as they were written, so that a name such as 007 or a command such as `yes` is kept. Null is `false`.
---@param text string
---@param isJson boolean
---@return any
local function decode(text, isJson)
  if isJson then return require("lunette.json").decode(text) end
  return require("lyaml").load(text, {
    implicit_scalar = function(scalar)
      pace()
      return not NULLS[scalar] and scalar
    end,
  })
end

---@param text string
---@param offset integer
---@return integer
local function lineAt(text, offset)
  return select(2, text:sub(1, offset - 1):gsub("\n", "")) + 1
end

---Puts a decoder's error in terms of the file's lines.
---@param text string
---@param isJson boolean
---@param problem string
---@return string
local function explain(text, isJson, problem)
  local cause, line
  if isJson then
    cause, line = problem:match("(Expected .-) at character (%d+)")
    line = line and lineAt(text, tonumber(line) --[[@as integer]])
  else -- lyaml gives the place of the last thing that was right, and the parser below it that of the fault
    local _, exact = pcall(function()
      for _ in require("yaml").parser(text) do
        pace()
      end
    end)
    cause, line = tostring(exact):match("^(.-) at document: %d+, line: (%d+)")
  end
  if not cause then return problem end
  local odd = not isJson and (text:match("\n *()\t") or text:find("\u{a0}"))
  local hint = odd
    and ("; line %d has a %s in place of a space"):format(
      lineAt(text, odd),
      text:byte(odd) == 9 and "tab" or "no-break space"
    )
  return ("line %s: %s%s"):format(line, cause, hint or "")
end

---@param node table
---@return boolean
local function asksFocus(node)
  for _, pane in ipairs(node.panes or {}) do
    if pane.focus or asksFocus(pane) then return true end
  end
  return false
end

---@param file string
---@param text string
---@param reader lunette.Reader
---@return table
local function convert(file, text, reader)
  local erb = not text:find("%f[%w_]session_name[\"']?%s*:") and text:find("<%%")
  if erb then
    local line = lineAt(text, erb)
    error(
      ("line %d holds ERB (<%% ... %%>), which is Ruby and cannot be imported; put plain values in its place"):format(
        line
      ),
      0
    )
  end
  local isJson = file:lower():find("%.json$") ~= nil
  local ok, document = pcall(decode, text, isJson)
  if not ok then
    error(
      ("not valid %s: %s"):format(isJson and "JSON" or "YAML", explain(text, isJson, tostring(document))),
      0
    )
  end
  local windows = Reader.isMap(document) and reader:list(document.tabs or document.windows) or {}
  if windows[1] == nil then error("it has no windows, so it is neither a tmuxp nor a tmuxinator file", 0) end
  local isTmuxp = document.session_name or Reader.isMap(windows[1]) and windows[1].window_name
  local layout, focus =
    require("lunette.layout.import." .. (isTmuxp and "tmuxp" or "tmuxinator"))(reader, document)
  for i = 2, focus and 0 or #layout.windows do
    focus = focus or asksFocus(layout.windows[i]) and layout.windows[1]
  end
  if focus then focus.focus = true end
  layout.cols, layout.rows = reader.cols, reader.rows
  return layout
end

---@param file string
---@return table layout
---@return string[] lost what could not be carried over
---@return string? preamble source that the layout needs
return function(file)
  local reader = Reader.new(paths.parent(file))
  local ok, layout = pcall(convert, file, source.read(file), reader)
  if not ok then error(("%s: %s"):format(file, layout), 0) end
  return layout, reader.lost, reader.expands and EXPAND or nil
end
