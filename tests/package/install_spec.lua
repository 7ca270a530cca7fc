local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local files = require("tests.support.files")
local uv = require("luv")

describe("an installed tree that has been moved", function()
  local server, prefix

  setup(function()
    server = Server.start()
    prefix = server:path("moved here")
    local result =
      server:run({ "cmake", "--install", os.getenv("LUNETTE_BUILD"), "--prefix", server:path("first") })
    assert(result.status == 0, result.stderr)
    assert(uv.fs_rename(server:path("first"), prefix))
  end)

  teardown(function()
    server:close()
  end)

  it("runs a session", function()
    local screen <close> = Screen.start({ server = server, command = { prefix .. "/bin/lunette" } })
    screen:expect({ "$" })
    screen:type("echo $((6 * 7))\r")
    screen:expect({ [2] = "42" })
  end)

  it("gives a plain Lua the primitives", function()
    local env = { LUA_PATH = prefix .. "/share/lua/5.4/?.lua;;", LUA_CPATH = prefix .. "/lib/lua/5.4/?.so;;" }
    local code = [[
      local natives = require "lunette.natives"
      assert(natives.Shell and natives.PtySession and natives.AbortController)
      print(natives.parseKey("\3", false), natives.executeShell({ command = "exit 7" }):wait().exitCode)
    ]]
    local result = server:run({ os.getenv("LUNETTE_LUA"), "-e", code }, { env = env })
    assert.equal("ctrl+c\t7\n", result.stdout .. result.stderr)
  end)

  it("has the annotations and examples", function()
    assert.same(files.list("lua/lunette"), files.list(prefix .. "/share/lunette/lua/lunette"))
    assert.same(files.list("config"), files.list(prefix .. "/share/lunette/config"))
  end)

  it("has a man page that renders cleanly, with every command and option", function()
    local page = prefix .. "/share/man/man1/lunette.1"
    local result = server:run({ "groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=300n", page })
    assert.equal("", result.stderr)
    local count = 0
    for command, summary in server:ok("help"):gmatch("\n  (%l%S*) +([^\n]*)") do
      local section = result.stdout:match("\n   " .. command:gsub("%p", "%%%0") .. "\n(.-)\n ? ? ?%S")
      assert.matches(summary, section, 1, true)
      for option in server:ok("help", command):gmatch("%-%-[%l-]+") do
        assert(option == "--help" or section:find(option, 1, true), option)
      end
      count = count + 1
    end
    assert.is_true(count > 20)
  end)

  it("has the completions where each shell looks", function()
    for shell, path in pairs({
      bash = "bash-completion/completions/lunette",
      fish = "fish/vendor_completions.d/lunette.fish",
      zsh = "zsh/site-functions/_lunette",
    }) do
      assert.equal(
        assert(files.read("share/completions/lunette." .. shell)),
        files.read(prefix .. "/share/" .. path)
      )
    end
  end)
end)
