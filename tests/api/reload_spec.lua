local H = require("tests.api.helpers")
local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local files = require("tests.support.files")
local uv = require("luv")

local DIR = ".config/lunette/"

local function save(server, text)
  server:write(server.configFile, H.lua(text))
end

local function reload(server, text)
  save(server, "lunette.opt.autoReload = false " .. text)
  return server:cli("reload")
end

local function start(text, options)
  options = options or {}
  options.config = "lunette.opt.autoReload = false " .. text
  return H.start(options)
end

local function expectRepeatMs(server, value)
  H.eventually(server, "lunette.opt.repeatMs == " .. value)
end

describe("a reload", function()
  local STATE = [[
    local keys, names, modules = {}, {}, {}
    for _, binding in ipairs(lunette.bindings()) do -- escape dismisses an error
      keys[#keys + 1] = binding.keys ~= "escape" and binding.mode .. binding.keys .. (binding.desc or "") or nil
    end
    for i, command in ipairs(lunette.commands()) do names[i] = command.name end
    for name in pairs(_G) do modules[#modules + 1] = name end
    table.sort(keys) table.sort(modules)
    local options = {}
    for name, value in pairs(lunette.opt) do options[name] = value end
    return { table.concat(keys), names, modules, options, package.path, #package.searchers, type(package.loaded.mine),
      type(string.shout), type(("").shout), tostring(print == io.write) }]]

  it("leaves what a fresh start would", function()
    local old = [[
      lunette.opt.prefix, lunette.opt.scrollback = "ctrl+a", 7
      lunette.bind("f5", print) lunette.unbind("prefix c") lunette.bind("prefix d", print, { desc = "mine" })
      lunette.bind("x", print, { mode = "mine" }) lunette.command("mine", print)
      require "mine" package.path = "/nowhere/?.lua;" .. package.path table.insert(package.searchers, print)
      leaked, print = 1, io.write
      function string.shout(s) return s:upper() end assert(("a"):shout() == "A")]]
    local new = "lunette.bind('f6', print)"
    local reloaded <close> = start(old, { files = { [DIR .. "lua/mine.lua"] = "return {}" } })
    local fresh <close> = start(new)
    assert.equal("ctrl+a", reloaded:eval("lunette.opt.prefix"))
    reloaded:eval("lunette.opt.repeatMs = 1 lunette.bind('f7', print) scripted = 1")
    H.fails(reload(reloaded, new), 0)
    assert.same(fresh:value(STATE), reloaded:value(STATE))
  end)

  it("ends the old config's handlers, timers, tasks, watches and commands", function()
    local server <close> = start("")
    local config = [[
      local function note(what) return function() io.open("%s/" .. what, "w"):close() end end
      local pane = lunette.pane("main")
      lunette.on("bell", note "on") lunette.every(1, note "every")
      lunette.uv.new_timer():start(1, 1, note "uv") require("luv").new_timer():start(1, 1, note "luv")
      lunette.uv.new_timer():close()
      lunette.spawn(function() while true do lunette.sleep(1) note "spawn"() end end)
      pane:onMatch("poke", note "onMatch") pane:onOutput(note "onOutput")
      lunette.executeShell({ command = "while sleep 0.01; do echo; done" }, note "shell")]]
    local folder = server:path("notes")
    files.makeFolder(folder)
    local function poke()
      server:eval([[local pane = lunette.pane("main") pane:feed("\a") pane:write("poke\n")
        pane:waitFor("poke", { fresh = true }) lunette.sleep(50)]])
      return files.list(folder)
    end
    H.fails(reload(server, config:format(folder)), 0)
    server:waitUntil(function()
      return #poke() == 8
    end)
    H.fails(reload(server, ""), 0)
    server:waitUntil(function() -- a cancelled command's last output may still come
      for _, name in ipairs(files.list(folder)) do
        os.remove(folder .. "/" .. name)
      end
      return #poke() == 0
    end)
    assert.equal("", H.log(server))
  end)

  it("runs modules and plugins again", function()
    local server <close> = start("require 'counted' require 'counted'", {
      files = {
        [DIR .. "lua/counted.lua"] = "print('module')",
        [DIR .. "plugins/p/init.lua"] = "print('plugin')",
      },
    })
    assert.equal("plugin\nmodule", server:ok("reload"))
    assert.equal("plugin\nmodule", server:ok("reload"))
  end)

  it("applies a preset again, or takes it back", function()
    local server <close> = start("")
    local defaults = server:value(STATE)
    H.fails(reload(server, "require 'lunette.config.tmux'"), 0)
    local preset = server:value(STATE)
    assert.are_not.same(defaults, preset)
    server:ok("reload")
    assert.same(preset, server:value(STATE))
    H.fails(reload(server, ""), 0)
    assert.same(defaults, server:value(STATE))
  end)

  it("takes away the config's overlays and grabs, and leaves a prompt open", function()
    local screen <close> = Screen.start({
      config = H.lua([[lunette.bind("f5", function(ctx)
        ctx.client:overlay { y = 2, lines = { "mine" } }
        ctx.client:grab { key = function() end }
        ctx.pane:write("echo " .. lunette.ui.prompt { prompt = "asked" } .. "$((1))")
      end)]]),
    })
    screen:expectText("$")
    screen:sendKeys("f5")
    screen:expectText("mine")
    screen.server:ok("reload")
    screen:expectGone("mine")
    screen:type("answer\r")
    screen:expectText("echo answer")
    screen:sendKeys("enter")
    screen:expectText("answer1")
  end)

  it("with an error changes nothing, and reports file and line", function()
    local server <close> = start(
      "lunette.opt.scrollback = 7 lunette.bind('f5', print) lunette.command('old', print) kept = require 'mine'",
      { files = { [DIR .. "lua/mine.lua"] = "return {}" } }
    )
    local before = server:value(STATE)
    local changes =
      [[lunette.opt.scrollback = 9 lunette.unbind("f5") lunette.command("new", print) added = require "mine"
      lunette.every(1, error) lunette.uv.new_timer():start(5, 1, function() lunette.log("leak") end) ]]
    for ending, message in pairs({
      ["\nerror('late')"] = "init.lua:3: late",
      ["\nlunette.opt.mous = true"] = "init.lua:3: unknown option 'mous'",
      ["\nif then"] = "init.lua:3: unexpected symbol",
      ["\nwhile true do end"] = "init.lua:3: stopped",
      ["\nlunette.reload()"] = "init.lua:3: a config cannot reload as it loads",
      ["\nos.exit(2)"] = "init.lua: ended by os.exit(2)",
    }) do
      H.fails(reload(server, changes .. ending), 1, message)
      assert.same(before, server:value(STATE))
      assert.is_true(server:value("kept == require 'mine'"))
    end
    H.lacks(H.log(server), "leak")
  end)

  it("keeps the old config in force while the new one waits, and yields to a newer one", function()
    local server <close> = start("lunette.opt.repeatMs = 1")
    save(server, "lunette.opt.repeatMs = 2 print('waiting') lunette.sleep(1e6)")
    local first = server:spawn("reload")
    first:expectText("waiting")
    assert.equal(1, server:value("lunette.opt.repeatMs"))
    H.fails(reload(server, "lunette.opt.repeatMs = 3"), 0)
    H.fails(first:wait(), 1, "a newer reload took over")
    assert.equal(3, server:value("lunette.opt.repeatMs"))
    assert.equal("", H.log(server))
  end)

  it("lets running waits, scripts and persistent tasks go on", function()
    local server <close> = start([[lunette.on("bell", function(event)
      event.pane:waitFor("later") lunette.log("the handler went on") end)]])
    server:eval(
      [[lunette.persist(function() lunette.pane("main"):onMatch("later", function() lunette.log("persisted") end) end)]]
    )
    local script = server:spawn(
      "eval",
      [[local pane = lunette.pane("main") pane:feed("\a") lunette.sleep(5) print("ready")
        return lunette.await(function(wake) pane:onMatch("later", wake) end)]]
    )
    local waiting = server:spawn("wait", "-t", "main", "--for", "later")
    script:expectText("ready")
    H.fails(reload(server, ""), 0)
    server:ok("send", "-t", "main", "later\n")
    assert.equal("ready\nlater\n", script:wait().stdout)
    assert.equal(0, waiting:wait().status)
    H.expectLog(server, "the handler went on")
    H.expectLog(server, "persisted")
  end)

  it("never trims history", function()
    local server <close> =
      start("lunette.opt.scrollback = 60000", { argv = { "sh", "-c", "seq 55000; cat" } })
    server:ok("wait", "-t", "main", "--for", "^55000$")
    for _, config in ipairs({ "", "lunette.opt.scrollback = 10" }) do
      H.fails(reload(server, config), 0)
      assert.equal("1\n2\n", server:ok("capture", "-t", "main", "--history"):sub(1, 4))
    end
  end)

  it("fires configReloaded, and not serverStarted again", function()
    local server <close> = start([[for _, name in ipairs { "serverStarted", "configReloaded" } do
      lunette.on(name, function(event) lunette.log(event.event) end) end]])
    server:ok("reload")
    server:ok("restart")
    server:ok("reload")
    local log = H.log(server)
    assert.same({ 1, 2 }, { H.count(log, "serverStarted"), H.count(log, "configReloaded") })
  end)

  it("does not grow the server", function()
    local server <close> =
      start("for i = 1, 20 do lunette.on('bell', print) lunette.uv.new_timer() end big = ('x'):rep(1e5)")
    local function after(count)
      server:eval(("for _ = 1, %d do assert(lunette.reload()) lunette.sleep(0) end"):format(count))
      return (H.memory(server))
    end
    -- A leak shows in every round, and what the server loads late in only some.
    local before, least = after(10), math.huge
    for _ = 1, 5 do
      local now = after(50)
      before, least = now, math.min(least, math.abs(now - before))
    end
    assert.is_true(least < 2500, least)
  end)
end)

describe("saving", function()
  local SET = "require('lunette').opt.repeatMs = "

  it("reloads, in place or by renaming, again and again", function()
    local server <close> = H.start({ config = "" })
    server:write(server.configFile, SET .. 1)
    expectRepeatMs(server, 1)
    for value = 2, 3 do
      assert(os.rename(server.configFile, server.configFile .. "~"))
      assert(os.rename(server:write(DIR .. "draft", SET .. value), server.configFile))
      expectRepeatMs(server, value)
    end
  end)

  it("reloads once, when the writes have settled", function()
    local server <close> = H.start({ config = "" })
    local file = assert(io.open(server.configFile, "w"))
    for word in ("require('lunette').log('loaded') " .. SET .. 1):gmatch(".") do
      file:write(word):flush()
    end
    file:close()
    expectRepeatMs(server, 1)
    uv.fs_chmod(server.configFile, tonumber("600", 8))
    server:write(DIR .. "notes.txt", "")
    server:write(DIR .. "plugins/.swap", "")
    server:eval("lunette.sleep(400)")
    assert.equal(1, H.count(H.log(server), "\n"), H.log(server))
  end)

  it("follows symlinks, and their changes", function()
    local server <close> = Server.start({ files = { ["a/real.lua"] = SET .. 1, ["b/other.lua"] = SET .. 3 } })
    files.makeFolder(server.configDir)
    assert(uv.fs_symlink("real.lua", server:path("a/middle.lua")))
    assert(uv.fs_symlink("../../a/middle.lua", server.configFile))
    server:ok("new", "-d", "--", "cat")
    assert(os.rename(server:write("a/draft", SET .. 2), server:path("a/real.lua")))
    expectRepeatMs(server, 2)
    os.remove(server:path("a/middle.lua"))
    assert(uv.fs_symlink("../b/other.lua", server:path("a/middle.lua")))
    expectRepeatMs(server, 3)
    server:write("b/other.lua", SET .. 4)
    expectRepeatMs(server, 4)
  end)

  it("follows a config folder that is a symlink", function()
    local server <close> = Server.start({ files = { ["a/init.lua"] = SET .. 1, ["b/init.lua"] = SET .. 3 } })
    assert(uv.fs_symlink("../a", server.configDir))
    server:ok("new", "-d", "--", "cat")
    server:write("a/init.lua", SET .. 2)
    expectRepeatMs(server, 2)
    os.remove(server.configDir)
    assert(uv.fs_symlink("../b", server.configDir))
    expectRepeatMs(server, 3)
  end)

  it("finds a config whose folder is made later, or made again", function()
    local server <close> = Server.start()
    files.remove(server:path(".config"))
    server:ok("new", "-d", "--", "cat")
    server:write(server.configFile, SET .. 1)
    expectRepeatMs(server, 1)
    files.remove(server.configDir)
    server:eval("lunette.sleep(400)")
    assert.equal(1, server:value("lunette.opt.repeatMs"))
    server:write(server.configFile, SET .. 2)
    expectRepeatMs(server, 2)
  end)

  it("a module or a plugin reloads, and so does one that was missing", function()
    local server <close> = H.start({ config = "require 'deep.mine'" })
    server:write(DIR .. "lua/deep/mine.lua", SET .. 1)
    expectRepeatMs(server, 1)
    server:write(DIR .. "lua/deep/mine.lua", "")
    expectRepeatMs(server, 600)
    server:write(DIR .. "plugins/new/init.lua", SET .. 2)
    expectRepeatMs(server, 2)
    files.remove(server:path(DIR .. "plugins/new"))
    expectRepeatMs(server, 600)
  end)

  it("replaces a config that never finishes loading", function()
    local server <close> = H.start({ config = "" })
    save(server, "lunette.log('loading') lunette.sleep(1e9)")
    H.expectLog(server, "loading")
    server:write(server.configFile, SET .. 1)
    expectRepeatMs(server, 1)
  end)

  it("a plugin from the config itself lets that finish, and then loads it", function()
    local server <close> = H.start({ config = "" })
    local install = ([[lunette.run "cd %s && mkdir plugins && echo 'installed = true' > plugins/p.lua && sleep 0.4"
      lunette.log(installed and "again" or "finished")]]):format(server.configDir)
    save(server, install)
    H.holds(H.expectLog(server, "again"), "finished")
  end)

  it("does nothing without autoReload", function()
    local server <close> = start("")
    server:write(server.configFile, SET .. 1)
    assert.equal(600, server:value("lunette.sleep(400) return lunette.opt.repeatMs"))
  end)
end)

describe("a config that lists the bindings as it loads", function()
  it("sees the defaults and its own, at a reload as at the start", function()
    local config = [[lunette.bind("f5", print)
      seen = {}
      for _, binding in ipairs(lunette.bindings()) do seen[binding.keys] = true end
      lunette.unbind "prefix c"
      lunette.bind("f6", print)]]
    local server <close> = start(config)
    local SEEN = "{ seen.f5, seen['prefix c'], seen.f6 or false }"
    assert.same({ true, true, false }, server:value(SEEN))
    server:ok("reload")
    assert.same({ true, true, false }, server:value(SEEN))
  end)
end)
