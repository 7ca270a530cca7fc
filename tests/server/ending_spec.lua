local Server = require("tests.support.server")
local helpers = require("tests.server.helpers")

local FAMILY = [[#!/bin/sh
note='echo $$ >$0; exec sleep 300'
sh -c "$note" child &
nohup sh -c "$note" nohup >/dev/null 2>&1 &
setsid sh -c "$note" setsid &
(setsid sh -c "$note" daemon >/dev/null 2>&1 </dev/null &)
(setsid sh -c "trap '' TERM HUP; $note" stubborn >/dev/null 2>&1 </dev/null &)
(env -i sh -c "trap '' HUP; $note" bare &)
exec sh -c "$note" leader]]

local function family(server, name)
  server:write(name .. "/family", FAMILY)
  server:ok("new", "-d", "-s", name, "-c", name, "--", "./family")
  local pids = {}
  for member in ("leader child nohup setsid daemon stubborn bare"):gmatch("%S+") do
    pids[member] = helpers.pidIn(server, name .. "/" .. member)
  end
  return pids
end

local function living(pids)
  local names = {}
  for name, pid in pairs(pids) do
    names[#names + 1] = Server.isRunning(pid) and name or nil
  end
  table.sort(names)
  return table.concat(names, " ")
end

local ALL = "bare child daemon leader nohup setsid stubborn"

describe("kill --tree", function()
  for name, before in pairs({ [""] = function() end, [", after a crash too"] = helpers.crash }) do
    it("ends all that was started in the pane and nothing else" .. name, function()
      local server <close> = Server.start()
      local doomed, spared = family(server, "a"), family(server, "b")
      before(server)
      server:ok("kill", "-t", "a", "--tree")
      assert.same({ "", ALL }, { living(doomed), living(spared) })
    end)
  end

  it("finds what a pane left when it was closed", function()
    local server <close> = Server.start()
    helpers.session(server, "other")
    local pids = family(server, "a")
    server:ok("kill", "-t", "%2")
    server:ok("kill", "-t", "%2", "--tree")
    assert.equal("", living(pids))
  end)

  it("is pane:killTree in Lua, which counts them", function()
    local server <close> = Server.start()
    local pids = family(server, "a")
    assert.equal(7, server:value("lunette.pane('a'):killTree()"))
    assert.equal("", living(pids))
  end)

  it("spares a server that was started from the pane, and its programs", function()
    local server <close> = Server.start()
    local inner = server.root .. "/inner"
    helpers.session(server, "a", ("lunette -S %s new -d -s inner -- cat; echo started; cat"):format(inner))
    server:expectCapture("a", "started")
    local before = server:json("-S", inner, "ls", "--json")[1].windows[1].panes[1].pid
    server:ok("kill", "-t", "a", "--tree")
    assert.is_true(Server.isRunning(before))
    server:ok("-S", inner, "kill-server")
  end)
end)

for _, words in ipairs({ { "kill", "-t", "a" }, { "kill-server" } }) do
  it(words[1] .. " hangs up, so nohup works", function()
    local server <close> = Server.start()
    helpers.session(server, "other")
    local pids = family(server, "a")
    helpers.crash(server)
    server:ok(table.unpack(words))
    helpers.expectGone(server, pids.leader)
    helpers.expectGone(server, pids.child)
    assert.equal("bare daemon nohup setsid stubborn", living(pids))
  end)
end
