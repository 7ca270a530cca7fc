local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local files = require("tests.support.files")
local helpers = require("tests.server.helpers")
local saves = require("tests.server.saves")

local SHAPE = [[
  local shape = {}
  for _, pane in ipairs(lunette.session("work"):panes()) do
    local window = pane.window
    shape[#shape + 1] = {
      window.index, window.named and window.name, window == pane.session.window, pane.name or false, pane.cwd,
      pane.x, pane.y, pane.cols, pane.rows, pane.active, pane.floating, pane.launch.command or false,
    }
  end
  return shape]]

local function reboot(server, text)
  local path = saves.expect(server, text)
  helpers.powerCut(server)
  return path
end

local function names(server)
  local list = {}
  for i, session in ipairs(server:json("ls", "--json")) do
    list[i] = session.name
  end
  table.sort(list)
  return list
end

local function printed(server, target, name)
  server:ok("send", "-t", target, ('echo "<$%s>."\n'):format(name))
  return (server:ok("wait", "-t", target, "--for", [[<[^$]*>\.]]):match("<(.*)>"))
end

describe("lunette restore", function()
  it("brings back layouts, names and directories", function()
    local server <close> = Server.start({ files = { ['a b/é"\255/x'] = "", ["other/x"] = "" } })
    server:ok("new", "-d", "-s", "work", "-x", 100, "-y", 30)
    server:eval([[
      local first = lunette.pane("work")
      first:split { size = 30, name = "名前", cwd = "a b/é\"\255" }:split { direction = "down", size = 7, command = "cat" }
      first.session:newWindow { name = "two" }:float { command = { "cat", "-u" }, cols = 20, rows = 5, x = 3, y = 4 }
      first:write("cd other\n")]])
    server:waitUntil(function()
      return helpers.panes(server)["%1"].cwd:find("other$")
    end)
    local before = server:value(SHAPE)
    reboot(server, "other")
    assert.same({ status = 0, stdout = "work\n", stderr = "" }, server:cli("restore"))
    assert.same(before, server:value(SHAPE))

    helpers.powerCut(server)
    server:ok("restore")
    assert.same(before, server:value(SHAPE))
    assert.equal("lunette: there is no saved session to restore\n", server:cli("restore").stderr)
    assert.equal(1, #saves.list(server))
  end)

  it("runs a command only after a key, whether it was the pane's or typed into its shell", function()
    local server <close> = Server.start({ shell = "bash" })
    helpers.session(server, "work", "echo run >>direct; exec cat")
    server:ok("split", "-t", "work")
    server:ok("send", "-t", "%2", "sh -c 'echo run >>typed; cat; :'\n")
    reboot(server, ">>typed")
    server:ok("restore")
    for _, id in ipairs({ "%1", "%2" }) do
      assert.is_nil(helpers.panes(server)[id].pid)
      server:expectCapture(id, "echo run")
      server:ok("send-keys", "-t", id, "enter")
    end
    assert.equal("run\nrun\n", server:expectFile("direct", "run\nrun\n"))
    assert.equal("run\nrun\n", server:expectFile("typed", "run\nrun\n"))
  end)

  it("is not undone by a new server, and takes another name beside a namesake", function()
    local server <close> = Server.start()
    helpers.session(server, "work", "cat # first")
    local path = reboot(server, "first")
    local text = files.read(path)
    server:eval("return 1")
    helpers.session(server, "work", "cat # second")
    saves.expect(server, "second")
    assert.equal(text, files.read(path))
    local result = server:cli("restore")
    assert.same({ 0, "work-2\n" }, { result.status, result.stdout })
    assert.matches("so this one is 'work%-2'", result.stderr)
  end)

  it("lists, picks and forgets", function()
    local server <close> = Server.start()
    for _, name in ipairs({ "a", "b", "c" }) do
      helpers.session(server, name)
    end
    assert.equal("", server:ok("restore", "--list"))
    server:ok("kill-server")
    assert.matches("no saved session is named 'd'", server:cli("restore", "a", "d").stderr)
    assert.equal("b", server:ok("restore", "b"))
    server:ok("restore", "--forget", "a")
    assert.matches("^%d+%-%d+%-%d+ %d+:%d+  c %(1 pane%)$", server:ok("restore", "--list"))
    assert.same({ "b" }, names(server))
  end)

  it("brings a session back once, however many ask at once", function()
    local server <close> = Server.start()
    helpers.session(server, "work")
    reboot(server, "work")
    for _, process in ipairs({ server:spawn("restore"), server:spawn("restore"), server:spawn("restore") }) do
      process:wait()
    end
    assert.same({ "work" }, names(server))
  end)

  it("says so if a directory is gone", function()
    local server <close> = Server.start({ files = { ["gone/below/x"] = "" } })
    server:ok("new", "-d", "-s", "work", "-c", "gone")
    server:ok("split", "-t", "work", "-c", "gone/below")
    reboot(server, "below")
    files.remove(server:path("gone"))
    assert.matches("'work': the directory [^\n]*/gone/below is gone", server:cli("restore").stderr)
    assert.equal(server.home, helpers.panes(server)["%2"].cwd)
  end)

  it("copes with a window that was too small for its panes", function()
    local server <close> = Server.start()
    server:ok("new", "-d", "-s", "work")
    server:eval([[local pane = lunette.pane("work")
      pane:split { size = 60 }:split {}:split { direction = "down" }
      pane.window:resize(2, 2)]])
    reboot(server, '"cols":2,')
    server:ok("restore")
    assert.equal(4, server:value("#lunette.panes()"))
  end)
end)

describe("a session's env", function()
  local LAYOUT = [[return function(port) return {
    name = "shop", env = { PORT = "sec" .. "ret-" .. port }, onStart = "echo ran >>hook",
    panes = { { name = "a", env = { OWN = "sec" .. "ret-a" } }, { name = "b", env = { OWN = "sec" .. "ret-b" } } },
  } end]]

  local function up(server)
    server:ok("trust", { cwd = "shop" })
    server:eval("lunette.layout.up('shop/', { args = { '80' } })")
  end

  it("stays off the disk, and comes from its layout again, reboot after reboot", function()
    local server <close> = Server.start({ files = { ["shop/.lunette.lua"] = LAYOUT } })
    up(server)
    server:eval("lunette.pane('%1'):swap(lunette.pane('%2')) lunette.pane('%1'):rename('moved')")
    saves.expect(server, "moved")
    for _, warning in ipairs({ "lunette: 'shop': its onStart was not run\n", "" }) do
      helpers.powerCut(server)
      assert.is_false(saves.onDisk(server, "secret"))
      assert.equal(warning, server:cli("restore").stderr)
      assert.equal("secret-80 secret-b", printed(server, "%1", "PORT $OWN"))
      assert.equal("secret-80 secret-a", printed(server, "%2", "PORT $OWN"))
    end
    assert.equal("ran\n", server:read("shop/hook"))
  end)

  it("is said to be missing if the layout has changed, which does not run", function()
    local server <close> = Server.start({ files = { ["shop/.lunette.lua"] = LAYOUT } })
    up(server)
    reboot(server, "shop")
    server:write("shop/.lunette.lua", "io.open('ran', 'w') " .. LAYOUT)
    local result = server:cli("restore")
    assert.equal(0, result.status)
    assert.matches("'shop': it has no env, because [^\n]*has changed since you trusted it", result.stderr)
    assert.equal("", printed(server, "%1", "PORT"))
    assert.is_false(server:exists("shop/ran"))
  end)

  it("of a layout that is up again starts nothing twice", function()
    local server <close> = Server.start({ files = { ["shop/.lunette.lua"] = LAYOUT } })
    up(server)
    reboot(server, "shop")
    up(server)
    assert.matches("its layout is up already", server:cli("restore").stderr)
    assert.same({ "shop" }, names(server))
  end)

  for _, saveEnv in ipairs({ false, true }) do
    it("given by a script " .. (saveEnv and "returns with saveEnv" or "is said to be missing"), function()
      local server <close> =
        Server.start({ config = "require('lunette').opt.saveEnv = " .. tostring(saveEnv) })
      server:eval("lunette.newSession { name = 'work', env = { A = 'one' } }.pane:split { env = { B = 2 } }")
      reboot(server, '"split"')
      assert.equal(not saveEnv, server:cli("restore").stderr:find("only with the option saveEnv") ~= nil)
      assert.equal(saveEnv and "one2" or "", printed(server, "%2", "A$B"))
    end)
  end
end)

describe("a save that cannot be used", function()
  local DAMAGE = {
    ["is cut short or damaged"] = {
      function(text)
        return text:sub(1, #text // 2)
      end,
      function()
        return ""
      end,
      function(text)
        return ("\0"):rep(#text)
      end,
      function()
        return ("["):rep(100000)
      end,
    },
    ["was saved by a newer lunette %(format 2; this one reads 1%)"] = {
      function(text)
        return (text:gsub('"version":1', '"version":2'))
      end,
    },
    ["cannot restore it"] = {
      function(text)
        return (text:gsub('"windows":%[', '"windows":[7,'))
      end,
      function(text)
        return (text:gsub('"cols":', '"colz":'))
      end,
    },
  }

  it("is named and kept, and the others come back", function()
    local server <close> = Server.start()
    helpers.session(server, "bad")
    helpers.session(server, "good")
    server:ok("kill-server")
    local path = saves.expect(server, "bad")
    local whole = files.read(path)
    for message, ways in pairs(DAMAGE) do
      for _, damage in ipairs(ways) do
        files.write(path, damage(whole))
        local result = server:cli("restore")
        assert.equal(1, result.status)
        assert.matches(message, result.stderr)
        assert.matches(path, result.stderr, 1, true)
        assert.equal(damage(whole), files.read(path))
        assert.same({ "good" }, names(server))
      end
    end
  end)

  it("gives way to the one before it", function()
    local server <close> = Server.start()
    helpers.session(server, "before")
    saves.expect(server, "before")
    server:eval("lunette.session('before'):rename('after')")
    local path = reboot(server, "after")
    files.write(path, "{")
    local result = server:cli("restore")
    assert.same({ 0, "before\n" }, { result.status, result.stdout })
    assert.matches("it is kept, and the save before it is used", result.stderr)
    assert.equal("{", files.read(path))
  end)
end)

describe("the first saved format", function()
  for name, resave in pairs({
    ["is read"] = tostring,
    ["is read after an editor has added a byte-order mark and CRLF"] = function(text)
      return "\u{feff}" .. text:gsub("\n", "\r\n")
    end,
  }) do
    it(name, function()
      local server <close> = Server.start()
      local state = server:eval("return lunette.info().log"):match("(.*)/")
      files.write(state .. "/sessions/0123.json", resave(files.read("tests/server/saved-1.json")))
      assert.equal("fixture", server:ok("restore"))
      local windows = server:json("ls", "--json")[1].windows
      assert.same(
        { "code", 2, "logs", 2 },
        { windows[1].name, #windows[1].panes, windows[2].name, #windows[2].panes }
      )
      assert.same({ 59, "/usr" }, { windows[1].panes[1].cols, windows[1].panes[2].cwd })
      server:expectCapture("%1", "old text\nvi notes")
      assert.equal("3000", printed(server, "%2", "PORT"))
    end)
  end
end)

describe("bare lunette", function()
  local function afterReboot(server)
    helpers.session(server, "main", "cat # precious")
    reboot(server, "precious")
    local screen = Screen.start({ server = server })
    screen:expectText("Restore the saved session main?")
    return screen
  end

  it("offers to restore, and then shows what it has restored and nothing else", function()
    local server <close> = Server.start()
    local screen <close> = afterReboot(server)
    screen:type("y")
    screen:expectText("cat # precious")
    server:waitUntil(function()
      return #saves.list(server) == 1 and #names(server) == 1
    end)
    assert.same({ "main" }, names(server))

    helpers.powerCut(server)
    local again <close> = Screen.start({ server = server })
    again:expectText("Restore the saved session main?")
  end)

  it("asks once, and keeps what was declined", function()
    local server <close> = Server.start()
    local screen <close> = afterReboot(server)
    screen:type("n")
    screen:expectText("`lunette restore` brings")
    local record = server:info().log:gsub("log$", "offered")
    server:expectFile(record)
    screen:type("exit\r")
    screen:waitExit()

    local again <close> = Screen.start({ server = server })
    again:expectText("$")
    again:type("echo no''ne\r")
    again:expectText("none")
    assert.equal("main-2", server:ok("restore"))
  end)

  it("names a save that it cannot read", function()
    local server <close> = Server.start()
    helpers.session(server, "work")
    files.write(reboot(server, "work"), "{")
    local screen <close> = Screen.start({ server = server, cols = 250 })
    screen:expectText("is cut short or damaged; it is kept")
  end)
end)
