local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local helpers = require("tests.layout.helpers")
local uv = require("luv")

local holds, panes, up, world = helpers.holds, helpers.panes, helpers.up, helpers.world

local FILES = {
  -- Takes its second argument in seconds to stop.
  service = "#!/bin/sh\ntrap 'sleep ${2:-0}; echo $1 >>stops; exit' TERM\necho up\nwhile :; do sleep 9 & wait; done\n",
  stubborn = "#!/bin/sh\ntrap '' TERM HUP\necho $$ >$1.pid\necho up\nwhile :; do sleep 1; done\n",
}

local function pid(server, name)
  return tonumber(server:expectFile(name .. ".pid", "\n"))
end

describe("down", function()
  it("stops each pane before those that it needs, and then runs onStop", function()
    local server <close> = up(
      [[return { onStop = "echo hook >>stops", panes = {
      { name = "web", keys = "./service web 0.5", after = "api", ready = "^up" },
      { name = "db", command = { "./service", "db" }, ready = "up", restart = "always" },
      { name = "api", command = { "./service", "api", 0.4 }, after = "db", ready = "up" },
    } }]],
      { files = FILES, shell = "bash" }
    )
    server:ok("down", "app")
    assert.equal("web\napi\ndb\nhook\n", server:read("stops"))
  end)

  it(
    "leaves no process: not one that ignores TERM, a daemon, an orphan, or that of a closed pane or a hook",
    function()
      local server <close> = up(
        [[return { onStart = "setsid ./stubborn hook >/dev/null 2>&1 &", preset = "tiled", panes = {
      { command = "./stubborn plain", graceMs = 200 },
      { keys = "setsid ./stubborn daemon &" },
      { keys = "(env -i ./stubborn orphan &)" },
      { name = "gone", command = "setsid ./stubborn closed & until [ -s closed.pid ]; do sleep 0.02; done" },
    } }]],
        { files = FILES }
      )
      server:ok("new", "-d", "-s", "other", "--", "./stubborn", "other")
      local pids = {}
      for _, name in ipairs({ "hook", "plain", "daemon", "orphan", "closed" }) do
        pids[name] = pid(server, name)
        assert.is_true(Server.isRunning(pids[name]), name)
      end
      server:waitUntil(function()
        return not panes(server).gone
      end)
      server:ok("down", "app")
      for name, number in pairs(pids) do
        assert.is_false(Server.isRunning(number), name)
      end
      assert.is_true(Server.isRunning(pid(server, "other")))
      assert.equal(1, #server:json("ls", "--json"))
    end
  )

  it("finds daemons that have lost their environment, as kill --tree does, and only its own", function()
    local REDIS = '#!/bin/sh\nredis-server --daemonize yes --port 0 --save "" --unixsocket $1.sock'
      .. " --pidfile $PWD/$1.pid\n"
    local server <close> = up(
      [[return { onStart = "./redis hook", panes = {
      { command = "./redis pane; cat" },
      { command = "setsid -f env -i ./stubborn bare; cat" },
    } }]],
      { files = { redis = REDIS, stubborn = FILES.stubborn } }
    )
    server:ok("new", "-d", "-s", "other", "--", "sh", "-c", "./redis other; cat")
    local pids = {}
    for _, name in ipairs({ "hook", "pane", "bare", "other" }) do
      pids[name] = pid(server, name)
    end
    local function running()
      local names = {}
      for name, number in pairs(pids) do
        names[name] = Server.isRunning(number) or nil
      end
      return names
    end
    finally(function()
      for name in pairs(running()) do
        uv.kill(pids[name], "sigkill")
      end
    end)
    server:ok("down", "app")
    assert.same({ other = true }, running())
    server:ok("kill", "--tree", "-t", "other")
    assert.same({}, running())
  end)

  it("stops a pane's daemon before what the pane needs", function()
    local server <close> = up(
      [[return { panes = {
      { name = "db", command = { "./service", "db" }, ready = "up" },
      { command = "setsid -f ./service daemon 0.5; cat", after = "db", ready = "up" },
    } }]],
      { files = FILES }
    )
    server:ok("down", "app")
    assert.equal("daemon\ndb\n", server:read("stops"))
  end)

  it("lets a program tidy up under the shell that started it, which goes no further", function()
    local server <close> = up(
      [[return { panes = { { command = "./service a 0.3; touch next", ready = "up" } } }]],
      { files = FILES }
    )
    server:ok("down", "app")
    assert.same({ "a\n", false }, { server:read("stops"), server:exists("next") })
  end)

  it("does not wait for a shell that was given as the command", function()
    local server <close> =
      up([[return { panes = { { command = { "sh" }, ready = "^[$]", graceMs = 600000 } } }]])
    server:ok("down", "app")
  end)

  it("goes by where a pane is now", function()
    local server <close> =
      up([[return { windows = { {}, { command = "./stubborn left" } } }]], { files = FILES })
    server:ok("new", "-d", "-s", "other")
    server:ok("window", "-t", "other", "--", "sh", "-c", "setsid ./service came & echo $! >came.pid; cat")
    local left, came = pid(server, "left"), pid(server, "came")
    server:eval([[local app, other = lunette.session("app"), lunette.session("other")
      other:windows()[2]:move(3, app)
      app:windows()[2]:move(2, other)]])
    server:ok("down", "app")
    assert.same({ true, false }, { Server.isRunning(left), Server.isRunning(came) })
  end)

  it("finishes when it is typed inside the session", function()
    local server <close> =
      world([[return { onStop = { "touch", "all done" }, panes = { "./service a", {} } }]], { files = FILES })
    local screen <close> = Screen.start({ server = server, args = { "up", "app.lua" } })
    screen:expectText("up")
    server:ok("send", "-t", panes(server)[2].id, "lunette down app\r")
    assert.equal(0, screen:waitExit())
    assert.is_true(server:exists("all done"))
  end)

  it("starts nothing that was waiting, and tells an up -d", function()
    local server <close> = world(
      [[return { panes = {
      { name = "a", command = "trap 'echo up; exit' TERM; sleep 99 & wait", ready = "up" }, { command = "touch b", after = "a" } } }]]
    )
    local process = server:spawn("up", "-d", "app.lua")
    server:waitUntil(function()
      return process.stderr:find("waiting for a")
    end)
    server:ok("down", "app")
    holds(process:wait().stderr, "the session was taken down")
    assert.is_false(server:exists("b"))
  end)

  it("reports a failing onStop, and takes the session down all the same", function()
    local server <close> = up([[return { onStop = "echo why; exit 2", panes = { {} } }]])
    server:ok("new", "-d", "-s", "other")
    local result = server:cli("down", "app")
    assert.same(
      { 1, "why\nlunette: onStop failed: it ended with status 2\n" },
      { result.status, result.stderr }
    )
    holds(server:cli("down", "app").stderr, "no session named 'app'")
  end)
end)

describe("a real stack", function()
  it("comes up in order, has its worker restarted, and goes down", function()
    local port = helpers.freePort()
    local server <close> = world(
      ([[return {
      env = { PORT = %d },
      panes = {
        { name = "editor", command = { "vim", "-u", "NONE", "notes" }, size = "50%%", focus = true },
        { split = "down", panes = {
          { name = "worker", command = "./worker", after = "db", ready = "working", restart = "onFailure" },
          { name = "db", command = 'sleep 0.3; exec redis-server --bind 127.0.0.1 --port $PORT --save ""', ready = %d },
        } },
      } }]]):format(port, port),
      {
        files = {
          notes = "things to do\n",
          worker = [[#!/bin/sh -e
echo "working, start $(redis-cli -p $PORT incr starts)"
echo $$ >worker.pid
while :; do echo "did $(redis-cli -p $PORT blpop jobs 0 | tail -n 1)"; done
]],
        },
      }
    )
    server:ok("up", "-d", "app.lua")
    local screen <close> = Screen.start({ server = server, args = { "up", "app.lua" } })
    screen:expectText("things to do")
    screen:expectText("working, start 1")
    local before = panes(server)

    uv.kill(pid(server, "worker"), "sigkill")
    screen:expectText("working, start 2")
    server:run({
      require("tests.support.files").which("redis-cli"),
      "-p",
      tostring(port),
      "rpush",
      "jobs",
      "this",
    })
    screen:expectText("did this")
    assert.equal(before.db.pid, panes(server).db.pid)

    server:ok("down", "app")
    assert.equal(0, screen:waitExit())
    assert.is_false(Server.isRunning(before.db.pid))
    server:waitUntil(function()
      return #server:processes() == 0
    end, "every process to end")
  end)
end)
