-- What tmux has a key for, and lunette's own defaults have not.
local choose = require "lunette.config.actions.choose"
local lazy = require "lunette.config.lazy"
local lunette = require "lunette"

local NUMBERS_MS = 2000

local tmux = {}

---Waits for the client's next key, and takes it.
---@param client lunette.Client
---@param timeoutMs? number
---@return string? key
local function nextKey(client, timeoutMs)
  local grab, timer
  local key = lunette.await(function(wake)
    grab = client:grab {
      key = function(key)
        wake(key)
      end,
    }
    timer = timeoutMs and lunette.every(timeoutMs, wake)
  end)
  grab:cancel()
  if timer then timer:cancel() end
  return key
end

---@param ctx lunette.Context
---@param name lunette.Preset
function tmux.arrangeMirrored(ctx, name)
  local layout = lunette.layout.preset(name, choose.tiled(ctx.window))
  if #layout.panes == 2 then layout.panes = { layout.panes[2], layout.panes[1] } end
  ctx.window:setLayout(layout)
end

---Gives the pane and those that share its split the same size.
---@param ctx lunette.Context
function tmux.spread(ctx)
  ---@param node lunette.Tree
  local function visit(node)
    local children, holds = node.panes or {}, false
    for _, child in ipairs(children) do
      holds = holds or child.pane == ctx.pane
      visit(child)
    end
    for _, child in ipairs(holds and children or {}) do
      child.size = nil
    end
  end
  local layout = ctx.window:layout()
  visit(layout)
  ctx.window:setLayout(layout)
end

---Labels the panes from 0, and focuses the one whose digit is pressed.
---@param ctx lunette.Context
function tmux.numbers(ctx)
  local labels, byKey = {}, {}
  for i, pane in ipairs(ctx.window:panes()) do
    byKey[tostring(i - 1)] = pane
    local label = (" %d "):format(i - 1)
    labels[#labels + 1] = pane.visible
        and ctx.client:overlay {
          x = pane.x + math.max(0, pane.cols - #label) // 2,
          y = ctx.client.top + pane.y + pane.rows // 2,
          cols = #label,
          lines = { { label, fg = pane.active and "red" or "blue", reverse = true, bold = true } },
        }
      or nil
  end
  local chosen = byKey[nextKey(ctx.client, NUMBERS_MS)]
  for _, label in ipairs(labels) do
    label:cancel()
  end
  if chosen and not chosen.closed then chosen:focus() end
end

---@param ctx lunette.Context
---@param toggle? "toggle" marks this pane, unless it has the mark
function tmux.mark(ctx, toggle)
  local marked = choose.marked()
  if marked then marked:set("marked", nil) end
  if toggle and marked ~= ctx.pane then ctx.pane:set("marked", true) end
  lunette.notify(
    choose.marked() and "Marked " .. ctx.pane.id .. " for swap-pane and join-pane" or "No pane is marked"
  )
end

---@param ctx lunette.Context
function tmux.askWindow(ctx)
  local answer = lunette.ui.prompt { prompt = "Window" }
  if not answer or answer == "" then return end
  local pane, problem = lunette.pane(ctx.session.name .. ":" .. answer)
  ctx.client:show((pane or error(problem, 0)).window)
end

---@param ctx lunette.Context
---@param step integer
function tmux.stepToActivity(ctx, step)
  local windows = choose.filter(ctx.session:windows(), function(window)
    return window.activity or window == ctx.window
  end)
  if #windows == 1 then error("no window has activity", 0) end
  ctx.client:show(choose.beside(windows, ctx.window, step))
end

function tmux.detachChosen()
  local client = lunette.ui.pick(lunette.clients(), {
    title = "Detach",
    format = function(client)
      local own = client == lunette.client() and "  (this one)" or ""
      return ("%s  %dx%d  %s%s"):format(
        client.session.name,
        client.cols,
        client.rows,
        client.env.TERM or "",
        own
      )
    end,
  })
  if client and not client.closed then client:detach() end
end

---Offers the commands whose description has this word.
---@param ctx lunette.Context
---@param word string
function tmux.menu(ctx, word)
  local commands = choose.filter(lunette.commands(), function(command)
    return (command.desc or ""):find(word, 1, true)
  end)
  local chosen = lunette.ui.pick(commands, {
    title = word,
    format = function(command)
      return command.desc
    end,
  })
  if chosen then chosen.fn(ctx) end
end

tmux.palette = lazy("finding.palette", "open")
tmux.find = lazy("finding.search", "pick")

---@param ctx lunette.Context
function tmux.messages(ctx)
  for _, command in ipairs(lunette.commands()) do
    if command.name == "messages" then command.fn(ctx) end
  end
end

function tmux.listBuffers()
  local lines = {}
  for i, buffer in ipairs(lunette.clipboard.list()) do
    lines[i] = ("%d: %d bytes: %s"):format(i, #buffer, (buffer:sub(1, 200):gsub("\r?\n", "\u{21b5}")))
  end
  if #lines == 0 then error("nothing has been copied yet", 0) end
  lunette.ui.float { title = "Paste buffers", lines = lines }
end

function tmux.deleteBuffer()
  lunette.clipboard.remove()
end

---@param ctx lunette.Context
function tmux.describeKey(ctx)
  lunette.notify("Press a key")
  local keys, said = "prefix " .. nextKey(ctx.client), "is not bound"
  for _, binding in ipairs(lunette.bindings()) do
    if binding.keys == keys and binding.mode == "normal" then said = binding.desc or "is bound" end
  end
  lunette.notify(keys .. ": " .. said)
end

function tmux.options()
  local lines = {}
  for name, value in pairs(lunette.opt) do
    lines[#lines + 1] = ("%s = %s"):format(name, lunette.json.encode(value))
  end
  table.sort(lines)
  lunette.ui.float { title = "lunette.opt", lines = lines }
end

---@param ctx lunette.Context
function tmux.info(ctx)
  lunette.notify(choose.describe(ctx.pane))
end

function tmux.time()
  lunette.notify(os.date("%H:%M  %A %d %B %Y") --[[@as string]])
end

return tmux
