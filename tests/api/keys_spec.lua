local H = require("tests.api.helpers")
local Screen = require("tests.support.screen")

---A client whose pane copies what it gets to the file "got". `say(word)` makes a binding that writes there too.
local function start(config)
  local screen = Screen.start({
    config = H.lua("local function say(word) return function(ctx) ctx.pane:write(word) end end " .. config),
    args = { "new", "--", "sh", "-c", "stty raw -echo; echo ready; exec cat > got" },
  })
  screen:expectText("ready")
  return screen
end

local function expectTyped(screen, keys, text)
  for key in keys:gmatch("%S+") do
    screen:sendKeys(key)
  end
  screen:sendKeys(".")
  assert.equal(text .. ".", screen.server:expectFile("got", "."))
end

describe("a binding", function()
  it("takes its key, and other keys reach the pane", function()
    local screen <close> =
      start([[lunette.bind("ctrl+t", say "T") lunette.bind("ż", say "Z") lunette.bind("alt+,", say "A")]])
    screen:type("ż")
    expectTyped(screen, "a ctrl+t alt+, ctrl+y", "ZaTA\25")
  end)

  it("may be a sequence, on whatever prefix is chosen later", function()
    local screen <close> = start(
      [[lunette.bind("prefix a b", say "AB") lunette.bind("f5 f6", say "F") lunette.opt.prefix = "ctrl+a"]]
    )
    expectTyped(screen, "ctrl+a a b f5 f6 ctrl+a a q ctrl+b ctrl+a ctrl+a", "ABF\2\1")
  end)

  it("gets its context, and may wait while typing goes on", function()
    local screen <close> = start([[lunette.bind("f5", function(ctx)
      ctx.pane:waitFor("go")
      ctx.pane:write(lunette.json.encode { ctx.key, ctx.pane, ctx.window.index, ctx.session, ctx.client == lunette.client() })
    end)]])
    expectTyped(screen, "f5 a", "a")
    screen.server:eval("lunette.pane('%1'):feed('go\\n')")
    screen.server:expectFile("got", '["f5","%1",1,"main",true]')
  end)

  it("replaces an earlier one until it is cancelled, and unbind frees a key", function()
    local screen <close> = start([[lunette.bind("f5", say "old")
      local new new = lunette.bind("f5", function(ctx) ctx.pane:write("new") new:cancel() end)
      lunette.unbind("prefix")]])
    expectTyped(screen, "f5 f5 ctrl+b c", "newold\2c")
  end)

  it("that repeats needs no second prefix, until another key or the time ends that", function()
    local screen <close> =
      start([[lunette.opt.repeatMs = 60000 lunette.bind("prefix a", say "R", { repeats = true })
      lunette.bind("f5", function() lunette.opt.repeatMs = 0 end)]])
    screen:sendKeys("ctrl+b", "a", "a", "a", "c", "a", "f5", "ctrl+b", "a")
    screen.server:expectFile("got", "RRRcaR")
    screen.server:eval("lunette.sleep(2)")
    expectTyped(screen, "a", "RRRcaRa")
  end)

  it("in a mode holds there alone, and escape leaves", function()
    local screen <close> = start(
      [[lunette.bind("f5", function() lunette.mode("mine") end) lunette.bind("a", say "M", { mode = "mine" })]]
    )
    screen:sendKeys("a", "f5", "a", "b", "a")
    screen:expectText("mine")
    screen:sendKeys("escape")
    screen:expectGone("mine")
    expectTyped(screen, "a", "aMMa")
    H.fails(screen.server:cli("eval", "lunette.mode('mien')"), 1, "unknown mode 'mien'; did you mean 'mine'?")
  end)

  it("with a condition falls back to an earlier one or to the pane, and starts no process", function()
    local screen <close> = start(
      [[lunette.bind("a", say "base") lunette.bind("a", say "vim", { when = "^vim$" })
      lunette.bind("b", say "cat", { when = "^cat$" }) lunette.bind("c", say "no", { when = function() end })]]
    )
    H.eventually(screen.server, "lunette.pane('%1').foreground == 'cat'")
    local function reaped()
      return screen.server:value(
        "io.open('/proc/self/stat'):read('a'):match('%) ' .. ('%S+ '):rep(8) .. '(%d+)')"
      )
    end
    local before = reaped()
    expectTyped(screen, "a b c", "basecatc")
    assert.equal(before, reaped())
  end)

  it("is listed with its description", function()
    local server <close> = H.start({ config = [[lunette.bind("prefix  Ctrl+T", print, { desc = "Mine" })]] })
    local code = "local all = lunette.bindings() return { all[#all].keys, all[#all].desc, all[#all].mode }"
    assert.same({ "prefix ctrl+t", "Mine", "normal" }, server:value(code))
  end)

  it("that runs away is stopped, and typing goes on", function()
    local screen <close> = start([[lunette.bind("f5", function() while true do end end)]])
    expectTyped(screen, "a f5 b", "ab")
    screen:expectText("stopped: ran for a second")
  end)
end)

describe("a grab", function()
  it("ends with the script that is interrupted", function()
    local screen <close> = start("")
    local script =
      screen.server:spawn("eval", "lunette.client():grab { key = print } print('on') lunette.sleep(1e9)")
    script:expectText("on")
    screen:sendKeys("x")
    script:expectText("x\tx")
    script:kill("sigint")
    script:wait()
    screen.server:eval("")
    expectTyped(screen, "y", "y")
  end)
end)
