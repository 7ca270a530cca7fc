-- Labels the URLs, paths, hashes and links that a pane shows, to copy or open one by typing its label.
local Surface = require "lunette.config.copy.surface"
local View = require "lunette.config.copy.view"
local buffers = require "lunette.config.copy.buffers"
local lunette = require "lunette"
local opening = require "lunette.config.copy.open"
local paint = require "lunette.config.copy.paint"

local ALPHABET = "asdfjklghwertuiopzxcvbnm"
local PLAIN = { fg = "default", bg = "default", bold = false, reverse = false, underline = false }

---Over the status line, and under messages.
local ADVICE_Z = 150

---@class hints.Kind
---@field pattern string
---@field open? fun(text: string, ctx: lunette.Context): string? returns why it cannot be opened

---@class hints.Target
---@field y integer the first row that it shows in
---@field from integer bytes of that row's line
---@field to integer
---@field text string
---@field kind hints.Kind
---@field label string

local hints = {}

---What gets a label. Where two overlap, the earlier kind counts.
---@type hints.Kind[]
local KINDS = {
  {
    pattern = [=[(?<![\w+.-])[a-zA-Z][\w+.-]*+://((?:[^\s<>"'`\\()\[\]{}]|\([^\s()]*+\)|\[[^\s\[\]]*+\])+)(?<![.,;:!?])]=],
    open = opening.url,
  },
  { pattern = [[(?<![\w.-])[\w.-]++@[\w-]++(?:\.[\w-]++)+(?::[\w./~-]*[\w/])?]] },
  {
    pattern = [[(?<![\w.~@+/-])(?=[\d.~@+/_-]*+\p{L})(?:[\w.~@+-]*+/[\w.~@+/-]*|[\w-][\w.-]+\.\p{L}\w{0,3}\b(?![(]|\.\w)|\w+\.\p{L}\w*(?=:\d))(?<!\.)(?::\d+){0,2}]],
    open = opening.path,
  },
  {
    pattern = [[\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b|\b0x[0-9a-fA-F]{4,}\b|\b[0-9a-f]{7,128}\b]],
  },
  { pattern = [[\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?\b]] },
}

local LINK = { pattern = "", open = opening.url }

---@param rows copy.Row[]
---@param add fun(y: integer, from: integer, to: integer, kind: hints.Kind, text: string)
local function findLinks(rows, add)
  local open
  for y, row in ipairs(rows) do
    local from = row.offset
    for _, span in ipairs(row.text:spans()) do
      local to = from + #span[1] - 1
      if open and (span.link ~= open.link or row.line ~= rows[open.y].line) then
        add(open.y, open.from, open.to, LINK, open.link)
        open = nil
      end
      open = open or span.link and { y = y, from = from, link = span.link }
      if open then open.to = to end
      from = to + 1
    end
  end
  if open then add(open.y, open.from, open.to, LINK, open.link) end
end

---@param rows copy.Row[]
---@return hints.Target[] targets from the bottom up
local function findTargets(rows)
  local targets, taken = {}, {}
  local function add(y, from, to, kind, text)
    local bytes = taken[rows[y].line] or {}
    for offset = from, to do
      if bytes[offset] then return end
    end
    for offset = from, to do
      bytes[offset] = true
    end
    taken[rows[y].line], targets[#targets + 1] =
      bytes, { y = y, from = from, to = to, kind = kind, text = text }
  end
  findLinks(rows, add)
  for _, kind in ipairs(KINDS) do
    paint.matches(rows, assert(lunette.text.pattern(kind.pattern)), function(y, from, to)
      add(y, from, to, kind, rows[y].string:sub(from, to))
    end)
  end
  table.sort(targets, function(a, b)
    return a.y > b.y or a.y == b.y and a.from < b.from
  end)
  return targets
end

---Gives equal texts one label, and the lowest the shortest. No label is the start of another.
---@param targets hints.Target[]
local function label(targets)
  local numbers, count = {}, 0
  for _, target in ipairs(targets) do
    count = count + (numbers[target.text] and 0 or 1)
    numbers[target.text] = numbers[target.text] or count
  end
  local labels, first = { "" }, 1
  while first == 1 or #labels - first + 1 < count do
    for i = #ALPHABET, 1, -1 do
      labels[#labels + 1] = labels[first] .. ALPHABET:sub(i, i)
    end
    first = first + 1
  end
  labels = table.move(labels, first, #labels, 1, {})
  local order = {}
  for i, name in ipairs(labels) do
    order[name] = i
  end
  table.sort(labels, function(a, b)
    return #a < #b or #a == #b and order[a] > order[b]
  end)
  for _, target in ipairs(targets) do
    target.label = labels[numbers[target.text]]
  end
end

---@param view copy.View
---@param targets hints.Target[]
---@param typed string
---@return lunette.Text[]
local function picture(view, targets, typed)
  local rows, theme, texts = paint.rows(view), lunette.ui.theme, {}
  for _, row in ipairs(rows) do
    row.text = row.text:restyle(1, nil, PLAIN):restyle(1, nil, theme.muted)
  end
  for _, target in ipairs(targets) do
    paint.restyle(rows, target.y, target.from, target.to, { dim = false, fg = "default", underline = true })
    paint.restyle(rows, target.y, target.from, target.to, theme.accent)
  end
  for _, target in ipairs(targets) do
    local row, rest = rows[target.y], target.label:sub(#typed + 1)
    local text = texts[target.y] or row.text
    local x = math.min(row.text:column(target.from - row.offset + 1), view.source.cols - #rest + 1)
    if x > #rest and text:sub(x - #rest, x - 1):string():find "^ +$" then x = x - #rest end
    texts[target.y] =
      lunette.text.new { text:sub(1, x - 1), lunette.ui.paint("hint", rest), text:sub(x + #rest) }
  end
  for y, row in ipairs(rows) do
    texts[y] = texts[y] or row.text
  end
  return texts
end

---Calls `done` with what the next key types, or with nothing on a click or once the picture is out of date.
---@param client lunette.Client
---@param pane lunette.Pane
---@param done fun(typed?: string)
---@return lunette.Handle[]
local function listen(client, pane, done)
  local handles = {
    client:grab {
      key = function(_, typed)
        done(typed)
      end,
      mouse = function(mouse)
        if mouse.action == "press" then done() end
      end,
    },
  }
  for name in ("paneResized paneClosed paneFocused clientDetached"):gmatch("%S+") do
    handles[#handles + 1] = lunette.on(name, function(event)
      local moved = client.closed or client.pane ~= pane
      if moved or name == "paneResized" and event.pane == pane then done() end
    end)
  end
  return handles
end

---@param view copy.View
---@param targets hints.Target[]
---@return hints.Target? chosen
---@return boolean? capital its label was typed with one
local function choose(view, targets)
  local surface <close> = Surface.new(view.client, view.pane)
  local client, status, typed = view.client, lunette.opt.status, ""
  local advice = lunette.text.new " Type a label to copy, or in capitals to open"
  local _ <close> = client:overlay {
    y = status == "top" and 1 or client.rows,
    z = ADVICE_Z,
    lines = { status ~= "off" and lunette.ui.paint("status", advice:fit(client.cols)) or nil },
    cursor = false,
  }
  while targets[1] and targets[1].label ~= typed:lower() do
    surface:draw(picture(view, targets, typed))
    local handles
    local key = lunette.await(function(wake)
      handles = listen(client, view.pane, wake)
    end)
    for _, handle in ipairs(handles) do
      handle:cancel()
    end
    if not (key or ""):find "^%a$" then return nil end
    local left = {}
    for _, target in ipairs(targets) do
      left[#left + 1] = target.label:sub(1, #typed + 1) == (typed .. key):lower() and target or nil
    end
    typed, targets = typed .. key, left
  end
  return targets[1], typed ~= typed:lower()
end

---@param ctx lunette.Context
local function pick(ctx)
  local view = View.open(ctx.client, ctx.pane, true)
  local targets, target, open = findTargets(paint.rows(view)), nil, nil
  if targets[1] then
    label(targets)
    view:draw()
    target, open = choose(view, targets)
  else
    lunette.notify "No URL, path or hash is in sight"
  end
  if view.passive then view:close() end
  if not target then return end
  local problem
  if open and target.kind.open and not ctx.client.readOnly then
    problem = target.kind.open(target.text, ctx)
    if not problem then return end
  end
  buffers.copy(ctx.client, target.text, problem)
end

---@param ctx lunette.Context
function hints.pick(ctx)
  lunette.persist(pick, ctx)
end

return hints
