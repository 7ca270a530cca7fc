local H = require("tests.api.helpers")
local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local uv = require("luv")

local DIR = ".config/lunette/"

describe("the config", function()
  local function set(value)
    return H.lua("lunette.opt.repeatMs = " .. value)
  end

  it("comes from -f, then $LUNETTE_CONFIG, then the XDG folder", function()
    for value, words in ipairs({
      { {} },
      { { LUNETTE_CONFIG = "2.lua" } },
      { { LUNETTE_CONFIG = "2.lua" }, "-f", "3.lua" },
    }) do
      local server <close> =
        Server.start({ config = set(1), files = { ["2.lua"] = set(2), ["3.lua"] = set(3) } })
      local options = { env = table.remove(words, 1) }
      table.move({ "eval", "lunette.opt.repeatMs", options }, 1, 3, #words + 1, words)
      assert.equal(tostring(value), server:ok(table.unpack(words)))
    end
  end)

  it("may be /dev/null", function()
    local server <close> = Server.start({ config = set(1) })
    assert.equal("600", server:ok("-f", "/dev/null", "eval", "lunette.opt.repeatMs"))
  end)

  it("that was named and is missing is an error, on the defaults", function()
    local server <close> = Server.start()
    H.fails(server:cli("-f", "absent.lua", "new", "-d"), 0, "config error", "absent.lua")
  end)

  it("with an error starts on the defaults, and shows file and line until dismissed", function()
    local screen <close> = Screen.start({ config = set(1) .. "\nlunette.opt.prefx = 'a'", cols = 160 })
    screen:expectText("init.lua:2: unknown option 'prefx'")
    assert.equal(600, screen.server:value("lunette.opt.repeatMs"))
    screen:sendKeys("escape")
    screen:expectGone("prefx")
  end)

  it("works with a byte-order mark, CRLF and a #! line, as do modules, plugins and scripts", function()
    local function saved(text)
      return "\u{feff}#!/usr/bin/env lunette\r\n-- żółć\r\n" .. text .. "\r\n"
    end
    local server <close> = Server.start({
      config = saved("a = require 'mine'"),
      files = {
        [DIR .. "lua/mine.lua"] = saved("return 1"),
        [DIR .. "plugins/p.lua"] = saved("b = 2"),
        ["script.lua"] = saved("return a + b, debug.getinfo(1).currentline"),
      },
    })
    assert.equal("3\n3", server:ok("run", "script.lua"))
  end)

  it("may wait, under require too, before the first command runs", function()
    local server <close> = Server.start({
      config = H.lua("lunette.sleep(10) lunette.opt.repeatMs = require 'slow'"),
      files = { [DIR .. "lua/slow.lua"] = H.lua("return tonumber(lunette.run('echo 42').output)") },
    })
    assert.equal(42, server:value("lunette.opt.repeatMs"))
  end)

  it("that waits for ever lets commands run on the defaults", function()
    local server <close> = Server.start({ config = set(1) .. " lunette.sleep(1e9)" })
    assert.equal(600, server:value("lunette.opt.repeatMs"))
  end)

  it("loads a module once for tasks that need it together, and refuses a cycle", function()
    local server <close> = Server.start({
      files = {
        [DIR .. "lua/slow.lua"] = H.lua("print('loading') lunette.sleep(5) return {}"),
        [DIR .. "lua/cycle.lua"] = "require 'cycle'",
      },
    })
    assert.equal(
      "loading\ntrue",
      server:eval("lunette.spawn(require, 'slow') and require 'slow' == require 'slow'")
    )
    H.fails(server:cli("eval", "require 'cycle'"), 1, "cycle.lua:1: module 'cycle' requires itself")
  end)

  it("loads no module from the directory that the server started in", function()
    local server <close> = Server.start({ files = { ["planted.lua"] = "" } })
    H.fails(server:cli("eval", "require 'planted'"), 1, "not found")
  end)
end)

describe("a plugin", function()
  local PLUGIN = {
    [DIR .. "plugins/greet/init.lua"] = H.lua([[
      local words = require "greet.words"
      lunette.bind("f5", function(ctx) ctx.pane:feed("bound\n") end)
      lunette.status.add("greet", function() return "segment" end)
      lunette.command("greet", function(ctx, name) return words.hello .. (name or ctx.pane:feed("picked\n") or "") end,
        { desc = "Greet someone" })
      return { version = 2 }]]),
    [DIR .. "plugins/greet/lua/greet/words.lua"] = "return { hello = 'hello ' }",
  }

  it("adds a binding, a segment, a palette entry and a command", function()
    local screen <close> = Screen.start({ files = PLUGIN })
    screen:expectText("segment")
    screen:sendKeys("f5")
    screen:expectText("bound")
    assert.equal("hello $(you)'", screen.server:ok("greet", "$(you)'"))
    H.holds(screen.server:ok("complete", "commands"), "greet")
    screen:sendKeys("ctrl+b", "space")
    screen:type("greet some")
    screen:expectText("Greet someone")
    screen:sendKeys("enter")
    screen:expectText("picked")
  end)

  it("runs once, in order and before the config, which can require it", function()
    local server <close> = H.start({
      config = "print(require('b').version)",
      files = {
        [DIR .. "plugins/a.lua"] = "print('a') require 'b'",
        [DIR .. "plugins/b/init.lua"] = "print('b') return { version = 2 }",
        [DIR .. "plugins/string.lua"] = "print('string') return 1",
        [DIR .. "plugins/README.md"] = "not Lua",
        [DIR .. "plugins/.hidden.lua"] = "error()",
      },
    })
    assert.equal("a\nb\nstring\n2", server:ok("reload"))
    assert.equal("table", server:eval("type(require 'string')"))
  end)

  it("with an error fails the config, by its own file and line", function()
    local server <close> = Server.start({ files = { [DIR .. "plugins/bad/init.lua"] = "\nerror('broken')" } })
    H.fails(server:cli("check"), 1, "bad/init.lua:2: broken")
  end)

  it("in another user's folder is refused", function()
    local server <close> = Server.start({ files = { [DIR .. "plugins/p.lua"] = "print('ran')" } })
    if not uv.fs_chown(server:path(DIR .. "plugins"), 12345, 12345) then return pending("needs root") end
    local result = server:cli("check")
    H.fails(result, 1, "plugins belongs to another user")
    assert.equal("", result.stdout)
  end)
end)

describe("lunette check", function()
  it("starts no server and no program, and fires no event", function()
    local server <close> = Server.start({
      config = H.lua([[lunette.on("*", function() io.open("fired", "w") end) lunette.notify("x")
        lunette.newSession { command = "touch started" } lunette.sleep(50)]]),
    })
    assert.equal(server.configFile .. ": ok", server:ok("check"))
    assert.is_false(server:exists("fired") or server:exists("started") or server:exists(server.socket))
  end)

  it("leaves a running server alone", function()
    local server <close> =
      H.start({ files = { ["new.lua"] = H.lua("lunette.opt.repeatMs = #lunette.sessions()") } })
    server:ok("check", "new.lua")
    assert.equal(600, server:value("lunette.opt.repeatMs"))
  end)

  it("gives file and line, or says that there is no file", function()
    local server <close> = Server.start({ files = { ["bad.lua"] = H.lua("\nlunette.bind('ctl+a', print)") } })
    H.fails(server:cli("check", "bad.lua"), 1, "bad.lua:2: unknown key 'ctl+a'; did you mean 'ctrl+a'?")
    H.fails(server:cli("check", "absent.lua"), 1, "absent.lua")
    H.holds(server:ok("check"), "no such file; the defaults apply")
  end)
end)

describe("a config without the require", function()
  it("has lunette as a script does", function()
    local server <close> = require("tests.support.server").start({ config = "lunette.opt.repeatMs = 7" })
    assert.equal(7, server:value("lunette.opt.repeatMs"))
    assert.equal(0, server:cli("check").status)
  end)
end)
