local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local helpers = require("tests.server.helpers")
local uv = require("luv")

local KILLS = 200

-- Each line that it prints is a pane whose split the server has reported as done.
local CHURN = [[#!/bin/sh
n=0
until [ -e stop ]; do
  n=$((n + 1))
  lunette resize -t work -x $((100 + n * 37 % 100)) -y $((30 + n * 7 % 30))
  id=$(lunette split -t %2 $([ $((n % 2)) = 0 ] && echo --down) -- cat) || continue
  if [ $((n % 16)) = 0 ]; then
    echo $id
    lunette eval "lunette.pane('$id'):breakOut()" >/dev/null
  else
    until lunette eval "local pane = lunette.pane('$id') if pane then pane:close() end"; do :; done
  fi
done 2>>errors]]

it(("%d kills at random moments, under floods, splits and resizes, lose no program"):format(KILLS), function()
  local server <close> =
    Server.start({ files = { churn = CHURN }, config = "require('lunette').opt.checkpointMs = 1" })
  local screen <close> = Screen.start({ server = server, args = { "new", "-s", "main", "--", "cat" } })
  server:waitUntil(function()
    return server:cli("ls").stdout:find("attached")
  end)
  helpers.session(server, "work", "seq 30000; echo quiet; exec cat")
  helpers.expectCheckpoint(server, "quiet")
  local flood =
    [[while seq -f "$(printf '\033[1;3%dm漢\033]2;title\a%%g\033[m' $(($$ % 8)))" 3000; do sleep 0.01; done]]
  server:ok("split", "-t", "main", "--no-focus", "--", "sh", "-c", flood)
  server:ok("split", "-t", "work", "--", "sh", "-c", flood)
  local before, info = helpers.panes(server), server:info()
  local churn = helpers.spawn(server, server:path("churn"))

  for kill = 1, KILLS do
    local pid = server:info().serverPid
    local due = uv.hrtime() + math.random(0, kill % 10 == 0 and 250 or 30) * 1e6
    screen:resize(math.random(10, 40), math.random(40, 120))
    server:waitUntil(function()
      return uv.hrtime() > due
    end)
    uv.kill(pid, "sigkill")
    helpers.expectGone(server, pid)
    if kill % 4 == 0 then -- and the next one while it starts
      local next = server:waitUntil(function()
        return helpers.childNamed(info.keeperPid, "lunette: server")
      end)
      uv.kill(next, "sigkill")
      helpers.expectGone(server, next)
    end
  end
  server:write("stop", "")
  churn:wait()

  local after = helpers.panes(server)
  for id, pane in pairs(before) do
    assert.same({ pane.pid, pane.session }, { after[id].pid, after[id].session })
    assert.is_true(Server.isRunning(pane.pid), id)
  end
  assert.matches("%%", churn.stdout)
  for id in churn.stdout:gmatch("%S+") do
    assert.equal("work", after[id].session)
    server:ok("send", "-t", id, "!")
    server:expectCapture(id, "!")
  end
  assert.matches("^1\n2\n.*\n30000\nquiet", server:ok("capture", "-t", "%2", "--history", "--join"))
  assert.equal(info.keeperPid, server:info().keeperPid)
  assert.not_matches("set aside", server:read(info.log))
  screen:type("alive\r")
  screen:expectText("alive")
end)
