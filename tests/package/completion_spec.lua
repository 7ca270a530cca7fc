local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local files = require("tests.support.files")

local function script(shell)
  return assert(files.read("share/completions/lunette." .. shell))
end

local FILES = {
  [".bashrc"] = "PS1='$ '\n" .. script("bash"),
  [".zshrc"] = "PS1='$ '; fpath=(~/functions $fpath); autoload compinit; compinit -D -u",
  ["functions/_lunette"] = script("zsh"),
  [".config/fish/completions/lunette.fish"] = script("fish"),
  [".config/lunette/layouts/shop.lua"] = "return {}",
  [".config/lunette/init.lua"] = 'require("lunette").command("deploy", function() io.open("ran", "w") end)',
  ["script.lua"] = "",
}

for _, shell in ipairs({ "bash", "zsh", "fish" }) do
  describe("completion in " .. shell, function()
    local server, screen

    setup(function()
      server = Server.start({ files = FILES })
      server:ok("new", "-d", "-s", "work", "--", "cat")
      server:ok("window", "-t", "work", "-n", "editor", "--", "cat")
      server:ok("new", "-d", "-s", "my $(notes)", "--", "cat")
    end)

    teardown(function()
      server:close()
    end)

    after_each(function()
      screen:close()
    end)

    ---Completes the last word, and expects what the shell then takes it for.
    local function expectCompletion(line, word, env)
      screen = Screen.start({ server = server, command = { shell }, env = env, cols = 120 })
      screen:expectText("$")
      screen:type(line .. "\t\1printf '<%s>' \r")
      screen:expectText("<" .. word .. ">")
    end

    it("knows the commands", function()
      expectCompletion("lunette capt", "capture")
    end)

    it("knows a command's options", function()
      expectCompletion("lunette capture --hi", "--history")
    end)

    it("knows the user's commands, and does not run one to ask for its options", function()
      expectCompletion("lunette depl\t--", "deploy")
      assert.is_false(server:exists("ran"))
    end)

    it("knows live sessions, and keeps their names text", function()
      expectCompletion("lunette attach my", "my $(notes)")
    end)

    it("knows targets", function()
      expectCompletion("lunette send -t work:e", "work:editor")
    end)

    it("asks the server that -S names", function()
      local env = { LUNETTE_SOCKET = server.root .. "/none" }
      expectCompletion("lunette -S " .. server.socket .. " attach wo", "work", env)
    end)

    it("knows layouts", function()
      expectCompletion("lunette up sh", "shop")
    end)

    it("falls back on files", function()
      expectCompletion("lunette run scr", "script.lua")
    end)
  end)
end
