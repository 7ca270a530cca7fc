-- Questions in the place of the status line.
local Editor = require "lunette.ui.editor"
local box = require "lunette.ui.box"
local check = require "lunette.check"
local clip = require("lunette.ui").clip
local modal = require "lunette.ui.modal"
local options = require "lunette.options"
local paint = require("lunette.ui.theme").paint
local text = require "lunette.text"

local BYTES_MAX = 1 << 16
local HISTORY_MAX = 200
local FIELDS =
  { prompt = box.CONTENT, value = "string", history = "string", onChange = "function", client = "table" }
local STEPS = { up = -1, down = 1, ["ctrl+p"] = -1, ["ctrl+n"] = 1 }

local prompt = {}

---@type table<string, string[]>
local histories = {}

---@param client lunette.Client
---@param content lunette.Content
---@param cursor integer
---@return lunette.OverlayContent
local function row(client, content, cursor)
  return {
    y = options.values.status == "top" and 1 or client.rows,
    lines = { paint("status", text.new(content):fit(client.cols)) },
    cursor = { x = math.min(cursor, client.cols), y = 1 },
  }
end

---@param history string[]
---@param answer string
local function remember(history, answer)
  for i = #history, 1, -1 do
    if history[i] == answer then table.remove(history, i) end
  end
  history[#history + 1] = answer
  if #history > HISTORY_MAX then table.remove(history, 1) end
end

---@param spec lunette.PromptOptions
---@return string?
function prompt.line(spec)
  spec = check.fields(spec, FIELDS)
  local self, editor = modal.new(spec.client), Editor.new(spec.value or "", BYTES_MAX)
  local label = text.new(spec.prompt or ">")
  if label:string():find("[^ /?]$") then label = text.new { label, " " } end
  local history = histories[spec.history] or {}
  if spec.history then histories[spec.history] = history end
  -- The earlier answers and then the line being written, each as this prompt has edited it.
  local drafts, at = table.move(history, 1, #history, 1, {}), #history + 1
  local reported, problem, checking, accepted = editor:value(), nil, false, false

  local function changed()
    local value = editor:value()
    if value == reported or not spec.onChange then return end
    reported, checking, accepted = value, true, false
    self:work(function()
      problem = spec.onChange(value)
      checking = false
      if accepted then self:answer(value) end
    end)
  end

  local answer = self:run {
    draw = function()
      local cols, trouble = self.client.cols, editor.refused or problem
      local shown = clip(label, cols * 2 // 3)
      local room = cols - shown:width()
      local spare = math.max(room // 2, room - text.width(editor:value()) - 1)
      local note = clip(trouble and paint("error", " ", tostring(trouble)) or "", spare)
      local line, cursor = editor:view(room - note:width())
      return row(self.client, { { paint("accent", shown), bold = true }, line, note }, shown:width() + cursor)
    end,
    key = function(key, typed)
      if key == "enter" or key == "ctrl+j" then
        accepted = true
        if not checking then self:answer(editor:value()) end
        return
      elseif not STEPS[key] then
        editor:key(key, typed)
      elseif drafts[at + STEPS[key]] then
        drafts[at], at = editor:value(), at + STEPS[key]
        editor:set(drafts[at])
      end
      changed()
    end,
    paste = function(pasted)
      editor:paste(pasted)
      changed()
    end,
  }
  if answer and answer ~= "" then remember(history, answer) end
  return answer
end

---@param question lunette.Content
---@param spec? lunette.AskOptions
---@return boolean
function prompt.confirm(question, spec)
  local asked = text.new(check.value(question, box.CONTENT, "the question"))
  local self = modal.new(check.fields(spec, { client = "table" }).client)
  return self:run {
    draw = function()
      local shown = clip({ paint("warn", asked), bold = true }, math.max(0, self.client.cols - 8))
      return row(self.client, { shown, " (y/n) " }, shown:width() + 8)
    end,
    key = function(key)
      self:answer(key == "y" or key == "Y")
    end,
  } == true
end

return prompt
