local H = require("tests.api.helpers")
local Screen = require("tests.support.screen")

-- Takes random steps, of which many are refused, and checks every window after each. The session "main" is
-- only shown, so that the clients always have somewhere to go back to.
local SHUFFLE = [[
  math.randomseed(tonumber((...)))
  local random, main, done = math.random, lunette.session("main"), 0
  local function any(list) return list[random(#list)] end
  local function side() return any { "left", "right", "up", "down" } end
  local function panes()
    local list = {}
    for _, pane in ipairs(lunette.panes()) do
      if pane.session ~= main then list[#list + 1] = pane end
    end
    return list
  end
  local STEPS = {
    function(a) a:split { process = false, direction = side(), focus = random(2) == 1 } end,
    function(a) a:split { process = false, direction = side(), size = random(9) } end,
    function(a) a.window:float { process = false, x = random(50), y = random(20), cols = random(50), rows = random(20) } end,
    function(a) a.session:newWindow { process = false } end,
    function(a) a:close() end,
    function(a) if random(4) == 1 then a.window:close() end end,
    function(a, b) a:join(b, { direction = side() }) end,
    function(a, b) a:swap(b) end,
    function(a) a:breakOut() end,
    function(a) a:focus() end,
    function(a) a:zoom() end,
    function(a) a:grow(side(), random(-20, 20)) end,
    function(a) a:resize(random(50), random(20)) end,
    function(a) a:float() end,
    function(a) a:hide(random(2) == 1) end,
    function(a) a:feed(("漢字 text "):rep(random(40)) .. "\n") a:setLabel("漢字") end,
    function(a) a.window:resize(random(60), random(20)) end,
    function(a, b) a.window:move(random(3), b.session) end,
    function(a, b) a.window:setLayout { split = any { "right", "down" }, panes = { a.window:layout(), { pane = b } } } end,
    function(a) any(lunette.clients()):show(a.window) end,
    function() lunette.sleep(0) end,
  }

  local function verify(window)
    assert(window.pane.window == window and window.pane.visible, "the active pane is not shown")
    local taken, area, right, bottom = {}, 0, 0, 0
    for _, pane in ipairs(window:panes()) do
      assert(pane.window == window, "a pane is in two windows")
      if pane.visible and not pane.floating then
        local box = { x = pane.x, y = pane.y, right = pane.x + pane.cols, bottom = pane.y + pane.rows }
        for _, other in ipairs(taken) do
          assert(box.x > other.right or other.x > box.right or box.y > other.bottom or other.y > box.bottom, "overlap")
        end
        taken[#taken + 1], area = box, area + (pane.cols + 1) * (pane.rows + 1)
        right, bottom = math.max(right, box.right), math.max(bottom, box.bottom)
      end
    end
    assert(area == right * bottom and right > window.cols and bottom > window.rows, "a gap")
  end

  for step = 1, 1500 do
    if #panes() < 3 or step % 100 == 0 then lunette.newSession { process = false } end
    local list = panes()
    if pcall(#list > 16 and list[1].close or any(STEPS), any(list), any(list)) then done = done + 1 end
    for _, session in ipairs(lunette.sessions()) do
      assert(session.window.session == session, "the current window has left")
      for _, window in ipairs(session:windows()) do verify(window) end
    end
    if step % 50 == 0 then lunette.sleep(1) end
  end
  return done]]

local PLACES = [[local places = {}
  for i, pane in ipairs(lunette.panes()) do
    local window = pane.window
    places[i] = { pane.id, pane.session.name, window.index, pane.x, pane.y, pane.cols, pane.rows, pane.floating,
      pane.visible, window.pane == pane }
  end
  return places]]

describe("panes that are moved about at random", function()
  it("tile their windows under two clients, and come back in the same places after a restart", function()
    local server <close> = H.start({ files = { ["shuffle.lua"] = SHUFFLE } })
    local large <close> = Screen.start({ server = server, args = { "attach", "main" }, cols = 60, rows = 20 })
    local small <close> = Screen.start({ server = server, args = { "attach", "main" }, cols = 9, rows = 4 })
    H.eventually(server, "#lunette.clients() == 2")
    local done = server:ok("run", "shuffle.lua", os.getenv("LUNETTE_SEED") or 1, { timeoutMs = 240000 })
    assert.is_true(tonumber(done) > 1000, done)
    server:eval("for _, client in ipairs(lunette.clients()) do client:detach() end")
    assert.same({ 0, 0 }, { (large:waitExit()), (small:waitExit()) })
    assert.equal("", H.log(server))
    local before = server:value(PLACES)
    server:ok("restart")
    assert.same(before, server:value(PLACES))
  end)
end)
