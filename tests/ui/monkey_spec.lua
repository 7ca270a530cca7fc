local helpers = require("tests.ui.helpers")
local pty = require("tests.support.pty")

local OPENERS = { "space", "s", "w", ":", "?" }
local KEYS = {}
for key in
  ("up down pageUp pageDown left right home end backspace delete tab ctrl+w ctrl+y alt+b a j G 日 % space"):gmatch(
    "%S+"
  )
do
  KEYS[#KEYS + 1] = key
end
local SIZES = { 1, 2, 3, 5, 7, 8, 15, 16, 17, 30, 64, 65, 90 }

describe("overlays under random keys, sizes, messages and reloads", function()
  for seed = 1, 3 do
    it("raise nothing, with seed " .. seed, function()
      math.randomseed(seed)
      local function any(list)
        return list[math.random(#list)]
      end
      local screen <close> = helpers.start({ rows = 90, cols = 90, config = "lunette.opt.keyListMs = 0" })
      local server = screen.server
      server:eval([[
        for i = 1, 12 do
          local window = lunette.sessions()[1]:newWindow { name = ("日e\u{301}"):rep(i), process = false }
          window.pane:split { process = false, direction = i % 2 == 0 and "down" or "right" }:feed(("界 "):rep(99))
        end]])
      -- Only the pty changes: libvterm itself crashes under such resizes with wide text.
      local function resize(rows, cols)
        pty.resize(screen.fd, rows, cols)
        screen:waitUntil(function()
          return server:eval("local c = lunette.clients()[1] return c.rows .. 'x' .. c.cols")
            == rows .. "x" .. cols
        end)
      end
      for _ = 1, 12 do
        screen:sendKeys("ctrl+b")
        resize(any(SIZES), any(SIZES))
        screen:sendKeys(any(OPENERS))
        for _ = 1, 3 do
          screen:sendKeys(any(KEYS), any(KEYS), any(KEYS))
          screen:wheel(any({ "up", "down" }), 1, 1)
          resize(any(SIZES), any(SIZES))
        end
        server:eval(any({
          "lunette.reload()",
          "lunette.notify(('word 日本 '):rep(200))",
          "lunette.notify('planned\\n' .. ('日'):rep(300), { level = 'error' })",
          "lunette.opt.status = 'top' lunette.opt.theme = 'mono'",
          "lunette.opt.status = 'off'",
          "lunette.sessions()[1]:windows()[2]:close()",
        }))
        screen:sendKeys("ctrl+g")
      end
      resize(24, 80)
      assert.equal("", server:read(server:value("lunette.info().log")) or "")
      screen:sendKeys("ctrl+b", "?")
      screen:expectText("─ Help ─")
    end)
  end
end)
