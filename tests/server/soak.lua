-- Ten minutes of 100 busy panes, with clients, resizes, reloads and panes coming and going. CI leaves it out:
--   lua5.4 tests/support/busted.lua tests/server/soak.lua
local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local helpers = require("tests.server.helpers")
local uv = require("luv")

local MINUTES, PANES = 10, 100

-- Short histories are full within the first minutes, which are left out of the comparison.
local CONFIG = [[
local lunette = require "lunette"
lunette.opt.scrollback = 2000
lunette.bind("prefix t", function() end)
lunette.on("titleChanged", function() end)
lunette.every(500, function() lunette.run("true") end)]]

local TALKER =
  [[while sleep 2; do seq -f "$(printf '\033]2;%s\a\033[3%dm漢 %%g\033[m of a log' $(date +%s) $(($$ % 8)))" 200; done]]

local function sample(info)
  local stored = 0
  for _, path in ipairs(helpers.stores(info.keeperPid, "pane")) do
    stored = stored + (uv.fs_stat(path) or { blocks = 0 }).blocks // 2
  end
  return {
    helpers.status(info.serverPid, "VmRSS"),
    helpers.status(info.keeperPid, "VmRSS"),
    stored,
    helpers.descriptors(info.serverPid),
    helpers.descriptors(info.keeperPid),
  }
end

local function round(server, number)
  local screen <close> =
    Screen.start({ server = server, rows = 40, cols = 160, args = { "attach", "soak:" .. number % 10 + 1 } })
  screen:expectText("of a log")
  screen:resize(math.random(20, 60), math.random(100, 200))
  screen:sendKeys("ctrl+b", "n", "ctrl+b", "z", "ctrl+b", "z")
  server:ok("reload")
  server:ok("kill", "-t", server:ok("window", "-t", "soak", "--no-focus", "--", "cat"))
  server:ok("capture", "-t", "soak", "--history")
  server:eval("lunette.sleep(500)")
  screen:sendKeys("ctrl+b", "d")
  assert.equal(0, screen:waitExit())
end

it("memory and descriptors stay flat", function()
  local server <close> = Server.start({ config = CONFIG })
  server:eval(
    ([[
    local panes, windows = {}, {}
    for i = 1, 10 do panes[i] = %q end
    for i = 1, %d do windows[i] = { preset = "tiled", panes = panes } end
    lunette.newSession { name = "soak", cols = 160, rows = 40, windows = windows }]]):format(
      TALKER,
      PANES // 10
    )
  )
  local info, rounds, peaks = server:info(), 0, {}
  print("\nminute  rounds  server kB  keeper kB  history kB  server fds  keeper fds  (peaks)")
  for minute = 1, MINUTES do
    local peak, due = {}, uv.hrtime() + 60e9
    while uv.hrtime() < due do
      rounds = rounds + 1
      round(server, rounds)
      for i, value in ipairs(sample(info)) do
        peak[i] = math.max(peak[i] or 0, value)
      end
    end
    peaks[minute] = peak
    print(("%6d  %6d  %9d  %9d  %10d  %10d  %10d"):format(minute, rounds, table.unpack(peak)))
  end
  assert.same(info, server:info())
  assert.equal(PANES, server:value("#lunette.panes()"))
  -- A closed pane keeps a descriptor for a minute, so their number follows the pace of the rounds.
  local slack = { peaks[3][1] // 10, 64, peaks[3][3] // 5, 40, 2 }
  for i, allowed in ipairs(slack) do
    local early = math.max(peaks[3][i], peaks[4][i])
    assert(
      peaks[MINUTES][i] <= early + allowed,
      ("column %d grew from %d to %d"):format(i + 2, early, peaks[MINUTES][i])
    )
  end
end)
