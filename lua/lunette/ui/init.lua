-- Prompts, pickers and floats. Each part is loaded when it is first used.
local events = require "lunette.events"
local scope = require "lunette.scope"
local task = require "lunette.task"
local text = require "lunette.text"
local theme = require "lunette.ui.theme"

---`prompt`, `confirm`, `pick` and a `float` of text wait for the user. Escape and detaching end them with no answer, a
---reload leaves them open, and an error in one of their callbacks closes them and is raised in their caller.
---@class lunette.ui
---@field theme lunette.Theme The styles for the terminal of the current client. Assigning one changes `opt.theme`
local ui = { theme = theme.current }

---@class lunette.AskOptions
---@field client? lunette.Client by default the one that the task acts for, or else the one used last that is not read-only

---@class lunette.PromptOptions: lunette.AskOptions
---@field prompt? lunette.Content
---@field value? string what it holds at first
---@field history? string the name of a list of earlier answers, which `up` and `down` go through
---@field onChange? fun(text: string): string? returns an error to show beside the text. It may wait, and the next change cancels it

---Asks for a line of text, in the place of the status line.
---@param options lunette.PromptOptions
---@return string? text
function ui.prompt(options)
  return require("lunette.ui.prompt").line(options)
end

---Asks a question that `y` answers with yes, and any other key with no.
---@param question lunette.Content
---@param options? lunette.AskOptions
---@return boolean
function ui.confirm(question, options)
  return require("lunette.ui.prompt").confirm(question, options)
end

---@class lunette.PickOptions: lunette.AskOptions
---@field title? lunette.Content
---@field selected? integer the index of the item that is selected at first
---@field format? fun(item: any): lunette.Content what is shown and matched; by default the item itself
---@field preview? fun(item: any, cols: integer, rows: integer): lunette.Content[]? lines to show beside the list, if there is room
---@field source? fun(query: string): any[]?, string? gives the items for a query, or nil and an error to show, in place of fuzzy matching. It may wait, and the next change cancels it

---Lets the user choose an item, by typing part of it or with the mouse.
---@generic T
---@param items T[]
---@param options? lunette.PickOptions
---@return T? item
---@return integer? index in `items`, or in what `source` gave last
function ui.pick(items, options)
  return require("lunette.ui.picker")(items, options)
end

---@class lunette.FloatOptions: lunette.AskOptions, lunette.Float
---@field title? lunette.Content
---@field lines? lunette.Content[]|string

---With `lines`, shows text that scrolls, until it is dismissed. Without, opens a floating pane and returns it at once.
---@param options lunette.FloatOptions
---@return lunette.Pane?
function ui.float(options)
  return require("lunette.ui.float")(options)
end

---Gives content the theme's style of that name, as in `ui.paint("error", "failed: ", name)`.
---@param name string
---@param ... lunette.Content|false|nil
---@return lunette.Span
function ui.paint(name, ...)
  return theme.paint(name, ...)
end

---Cuts content that is wider than `cols`, with an ellipsis. It pads nothing.
---@param content lunette.Content
---@param cols integer
---@return lunette.Text
function ui.clip(content, cols)
  local line = text.new(content)
  return line:width() > cols and line:fit(cols, { ellipsis = true }) or line
end

---@type table<lunette.Client, table<function, true>>
local due = setmetatable({}, { __mode = "k" })

---Calls `draw` for a client just before its next frame, once however often this is called until then.
---@param client lunette.Client
---@param draw fun(client: lunette.Client)
function ui.redraw(client, draw)
  due[client] = due[client] or {}
  if due[client][draw] then return end
  due[client][draw] = true
  events.beforeFrame(function()
    due[client][draw] = nil
    if not client.closed then
      task.start({ context = { client = client, scope = scope.permanent } }, draw, client)
    end
  end)
end

---@class lunette.Box
---@field cols integer with its border
---@field lines lunette.Content[]
---@field title? lunette.Content
---@field footer? lunette.Content
---@field style? string the name of the theme's style for its border and title

---Draws a border around lines, for an overlay of your own. It takes two rows, and two columns on each side.
---@param box lunette.Box
---@return lunette.Text[]
function ui.box(box)
  return require("lunette.ui.box").frame(box)
end

---Breaks lines between words to fit a width. A string is first split at its line feeds.
---@param lines lunette.Content[]|string
---@param cols integer
---@return lunette.Text[]
function ui.wrap(lines, cols)
  return require("lunette.ui.box").wrap(lines, cols)
end

return ui
