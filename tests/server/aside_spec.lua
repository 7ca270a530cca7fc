-- What makes a new server crash, or cannot be read, is set aside.
local Server = require("tests.support.server")
local files = require("tests.support.files")
local helpers = require("tests.server.helpers")
local uv = require("luv")

local function crashing(signal)
  return ("local uv = require('lunette').uv uv.kill(uv.os_getpid(), %q)"):format(signal)
end

local function history(server)
  return server:ok("capture", "-t", "%1", "--history")
end

---Returns the pid of a pane that has a checkpoint, and all its text.
local function fill(server)
  server:ok("send", "-t", "%1", "\n")
  helpers.expectCheckpoint(server, "the end")
  return helpers.panes(server)["%1"].pid, history(server)
end

local PROGRAM = "stty -echo; read x; seq 60000; echo the end; exec cat"
local SETTINGS =
  "local lunette = require 'lunette' lunette.opt.scrollback = 100000 lunette.opt.autoReload = false "

local function expectAlive(server, pid)
  assert.equal(pid, helpers.panes(server)["%1"].pid)
  server:ok("send", "-t", "%1", "alive\n")
  server:expectCapture("%1", "alive")
end

local function log(server)
  return server:read(server:info().log)
end

describe("a config that crashes the server", function()
  for name, config in pairs({
    ["by a fault"] = crashing("sigill"),
    ["by SIGKILL"] = crashing("sigkill"),
    ["a moment after it has loaded"] = ("lunette.every(30, function() %s end)"):format(crashing("sigabrt")),
  }) do
    it(name .. " is set aside, and nothing else is lost", function()
      local server <close> = Server.start({ config = SETTINGS })
      helpers.session(server, "main", PROGRAM)
      local pid, text = fill(server)
      local path = server:info().log
      server:write(server.configFile, SETTINGS .. "lunette.opt.repeatMs = 5 " .. config)
      server:cli("restart")
      server:expectFile(path, "your config was set aside; `lunette reload` tries it again")
      assert.is_true(text == history(server))
      assert.equal("main", helpers.panes(server)["%1"].session)
      expectAlive(server, pid)

      assert.equal(600, server:value("lunette.opt.repeatMs"))
      server:write(server.configFile, "require('lunette').opt.repeatMs = 5")
      server:ok("reload")
      assert.equal(5, server:value("lunette.opt.repeatMs"))
    end)
  end

  it("does not keep the first session from starting", function()
    local server <close> = Server.start({ config = crashing("sigill") })
    local result = server:cli("new", "-d", "-s", "main")
    assert.equal(0, result.status)
    assert.matches("your config was set aside", result.stderr)
    assert.equal("main", helpers.panes(server)["%1"].session)
  end)
end)

describe("a checkpoint that crashes the server", function()
  ---Has so many servers in a row crash as they start, and returns as `fill` does.
  local function failStarts(server, count)
    local binary = server:write("lunette", files.read(Server.binary))
    uv.fs_chmod(binary, tonumber("755", 8))
    server:run({ binary, "new", "-d", "-s", "main", "-x", "40", "-y", "6", "--", "sh", "-c", PROGRAM })
    local pid, text = fill(server)
    os.remove(binary)
    server:write(
      binary,
      ([[#!/bin/bash
      echo >>~/starts
      (($(wc -l <~/starts) > %d)) || kill -ABRT $$
      exec -a "lunette: server" %s "$@"]]):format(count, Server.binary)
    )
    helpers.crash(server)
    assert.equal(count + 1, #server:read("starts"))
    return pid, text
  end

  for _, case in ipairs({
    { failures = 2, session = "main", screen = true },
    { failures = 5, session = "main" },
    { failures = 7, session = "recovered", screen = true },
    { failures = 9, session = "recovered" },
  }) do
    it(("%d times leaves the programs and all their history"):format(case.failures), function()
      local server <close> = Server.start({ config = SETTINGS })
      local pid, text = failStarts(server, case.failures)
      assert.equal(case.session, helpers.panes(server)["%1"].session)
      assert.is_true((case.screen and text or text:match("^.*\n59996\n") .. ("\n"):rep(5)) == history(server))
      assert.equal(not case.screen, log(server):find("screens were set aside") ~= nil)
      assert.equal(case.session == "recovered", log(server):find("in the session 'recovered'") ~= nil)
      expectAlive(server, pid)
    end)
  end

  it("whatever is left out still leaves the programs", function()
    local server <close> = Server.start({ config = SETTINGS })
    expectAlive(server, (failStarts(server, 11)))
  end)
end)

describe("a checkpoint that cannot be read", function()
  local DAMAGE = {
    cut = function(fd)
      uv.fs_ftruncate(fd, 100)
    end,
    damaged = function(fd)
      uv.fs_write(fd, ("\255"):rep(uv.fs_fstat(fd).size - 4096), 4096)
    end,
    newer = function(fd)
      uv.fs_write(fd, "\2", 4)
    end,
  }

  for name, damage in pairs(DAMAGE) do
    for kind, session in pairs({ layout = "recovered", pane = "main" }) do
      it(("of a %s, being %s, is reported and costs no program"):format(kind, name), function()
        local server <close> = Server.start()
        helpers.session(server, "main", PROGRAM)
        local pid, text = fill(server)
        local info = server:info()
        uv.kill(info.serverPid, "sigstop")
        local fd = assert(uv.fs_open(helpers.stores(info.keeperPid, kind)[1], "r+", 0))
        damage(fd)
        uv.fs_close(fd)
        uv.kill(info.serverPid, "sigkill")
        helpers.expectGone(server, info.serverPid)
        assert.matches(kind == "pane" and "screens were set aside" or "layout was set aside", log(server))
        assert.equal(session, helpers.panes(server)["%1"].session)
        assert.equal(kind == "layout", text == history(server))
        expectAlive(server, pid)
      end)
    end
  end
end)

it("the first version of the checkpoint is read", function()
  local server <close> = Server.start()
  helpers.session(server, "main", "echo one; cat")
  server:ok("split", "-t", "main", "--", "sh", "-c", "echo two; cat")
  helpers.expectCheckpoint(server, "one")
  helpers.expectCheckpoint(server, "two")
  local info = server:info()
  uv.kill(info.serverPid, "sigstop")
  files.write(helpers.stores(info.keeperPid, "layout")[1], files.read("tests/server/checkpoint-1/layout"))
  for _, path in ipairs(helpers.stores(info.keeperPid, "pane")) do
    files.write(
      path,
      files.read("tests/server/checkpoint-1/pane-" .. (files.read(path):find("two") and 2 or 1))
    )
  end
  uv.kill(info.serverPid, "sigkill")
  helpers.expectGone(server, info.serverPid)

  assert.same(
    { "fixture", "code", "first", { 1, "two" }, "title", true, 30, 9 },
    server:value([[local pane = lunette.pane("%1") return { pane.session.name, pane.window.name, pane.name,
      pane:get("note"), pane.title, pane.screen.bracketedPaste, pane.cols, lunette.pane("%2").cols }]])
  )
  local lines = {}
  for i = 1, 12000 do
    lines[i] = i
  end
  assert.is_true(table.concat(lines, "\n") .. "\nred 漢" == history(server))
  assert.matches("^second", server:ok("capture", "-t", "%2"))
  assert.not_matches("set aside", log(server))
end)
