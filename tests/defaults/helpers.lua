-- What the specs of the default config share.
local Screen = require("tests.support.screen")

local helpers = {}

---Starts a session named `main`, and waits for its prompt. Its first pane is %1.
function helpers.start(options)
  options = options or {}
  options.args = options.args or { "new", "-s", "main" }
  options.rows, options.cols = options.rows or 12, options.cols or 61
  local screen = Screen.start(options)
  screen:expectText(options.ready or "$")
  return screen
end

---Presses the prefix before each key.
function helpers.press(screen, ...)
  for _, key in ipairs({ ... }) do
    screen:sendKeys("ctrl+b", key)
  end
end

---Waits until a Lua expression has a value. It sees `lunette`, and `client`, `session`, `window` and `pane` of the first client.
function helpers.expectValue(screen, expression, expected)
  local code = [[local lunette = require "lunette"
    local client = lunette.clients()[1]
    if not client then return "no client" end
    local session, window, pane = client.session, client.window, client.pane
    return ]] .. expression
  local last
  local what = setmetatable({}, {
    __tostring = function()
      return ("%s to be %s, which is %s"):format(expression, expected, last)
    end,
  })
  screen:waitUntil(function()
    last = screen.server:value(code)
    return last == expected
  end, what)
end

---Waits until the first client's window holds these panes, each as `%id WxH+X+Y` with `*` after the active one.
function helpers.expectPanes(screen, expected)
  helpers.expectValue(
    screen,
    [[(function()
      local parts = {}
      for _, p in ipairs(window:panes()) do
        parts[#parts + 1] = not p.hidden and ("%s %dx%d+%d+%d%s"):format(p.id, p.cols, p.rows, p.x, p.y, p.active and "*" or "") or nil
      end
      return table.concat(parts, ", ")
    end)()]],
    expected
  )
end

---Splits right and then down, and waits for the prompt of each pane.
function helpers.threePanes(screen)
  screen = screen or helpers.start()
  helpers.press(screen, "%", '"')
  screen:expectMatch("^%$ +│%$\n.*├.*│%$")
  return screen
end

---Runs one of the palette's commands as if in a pane.
function helpers.command(screen, pane, ...)
  local words = { ... }
  words[#words + 1] = { env = { LUNETTE_PANE = pane } }
  return screen.server:cli(table.unpack(words))
end

return helpers
