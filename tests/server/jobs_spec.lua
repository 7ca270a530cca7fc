local Server = require("tests.support.server")
local helpers = require("tests.server.helpers")

local DAEMON = "(setsid sh -c 'echo $$ >%s; exec sleep 300' >/dev/null 2>&1 </dev/null &)"

-- Each is Lua that runs the line of shell in `line`.
local WAYS = {
  run = "lunette.run(line)",
  Shell = "shell = shell or lunette.Shell.new() shell:run{ command = line }:wait()",
  PtySession = [[lunette.PtySession.new():start{ command = "trap '' HUP; " .. line }:wait()]],
  ["os.execute"] = "os.execute(line)",
  ["io.popen"] = "io.popen(line):close()",
}

local ENDINGS = {
  restart = {
    message = "the server was restarted before this command finished",
    cause = function(server)
      server:ok("restart")
    end,
  },
  crash = { message = "the server was lost before this command finished", cause = helpers.crash },
  ["kill-server"] = {
    message = "the server ended before this command finished",
    cause = function(server)
      server:ok("kill-server")
    end,
  },
}

for name, ending in pairs(ENDINGS) do
  describe("a " .. name, function()
    it("ends the commands in flight, and spares what finished ones have left", function()
      local server <close> = Server.start()
      helpers.session(server, "main")
      local scripts, spared, doomed = {}, {}, {}
      for way, code in pairs(WAYS) do
        local finished = DAEMON:format(way .. ".left")
        local flying = DAEMON:format(way .. ".daemon")
          .. ("; echo $$ >%s.shell; while sleep 1; do :; done"):format(way)
        scripts[way] = server:spawn(
          "eval",
          ("local shell for _, line in ipairs { %q, %q } do %s end"):format(finished, flying, code)
        )
        spared[way] = helpers.pidIn(server, way .. ".left")
        doomed[#doomed + 1] = helpers.pidIn(server, way .. ".daemon")
        doomed[#doomed + 1] = helpers.pidIn(server, way .. ".shell")
      end
      ending.cause(server)
      for _, pid in ipairs(doomed) do
        helpers.expectGone(server, pid)
      end
      for way, script in pairs(scripts) do
        assert.same({ 1, "lunette: " .. ending.message .. "\n" }, { script:wait().status, script.stderr })
        assert.is_true(Server.isRunning(spared[way]), way)
      end
    end)

    it("lets an idle Shell go, and its background job run on", function()
      local server <close> = Server.start()
      helpers.session(server, "main")
      server:eval([[kept = lunette.Shell.new()
        kept:run{ command = "echo $$ >bash; sleep 300 & echo $! >job" }:wait()]])
      ending.cause(server)
      helpers.expectGone(server, helpers.pidIn(server, "bash"))
      assert.is_true(Server.isRunning(helpers.pidIn(server, "job")))
    end)
  end)
end

it("a command that has just been started is known to the next server", function()
  local server <close> = Server.start()
  helpers.session(server, "main")
  server:cli(
    "eval",
    [[lunette.executeShell{ command = "echo $$ >pid; exec sleep 300" }
      repeat until (lunette.uv.fs_stat("pid") or { size = 0 }).size > 0
      lunette.uv.kill(lunette.uv.os_getpid(), "sigkill")]]
  )
  helpers.expectGone(server, helpers.pidIn(server, "pid"))
end)
