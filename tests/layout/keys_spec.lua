local helpers = require("tests.layout.helpers")

local count = helpers.count

local function up(keys, options)
  return helpers.up(("return { cols = 200, panes = { { keys = %s } } }"):format(keys), options)
end

-- A start-up file that is slow, and throws away what was typed meanwhile.
local GREEDY = "sleep 0.3; sh -c 'stty -icanon min 0 time 1; cat >/dev/null; stty icanon'\n"

describe("keys", function()
  for _, integrated in ipairs({ true, false }) do
    for _, shell in ipairs({ "bash", "zsh", "fish", not integrated and "sh" or nil }) do
      it(
        ("reach %s once each, %s the integration"):format(shell, integrated and "with" or "without"),
        function()
          local server <close> = up([[{ "sleep 0.6", "sh -c 'echo $((6 * 7))'", "echo 'a\tb' >out" }]], {
            shell = shell,
            config = ("require('lunette').opt.shellIntegration = %s"):format(integrated),
            env = { ENV = "$HOME/.bashrc" },
            files = {
              [".bashrc"] = "PS1='$ '\n" .. GREEDY,
              [".zshrc"] = "PS1='$ '\n" .. GREEDY,
              [".config/fish/conf.d/slow.fish"] = GREEDY,
            },
          })
          assert.equal("a\tb\n", server:expectFile("out", "\n"))
          local screen = server:expectCapture("app", "\n42\n")
          assert.same({ 1, 1 }, { count(screen, "sleep 0.6"), count(screen, "6 * 7") })
        end
      )
    end
  end

  it("keep the meaning of each kind of tab in fish", function()
    local line = [[printf '[%s]' a@b 'c@"d' "e@'f" g\@h 'i\@j' 'k\'@l' >out; echo >>out]]
    local server <close> = up(("%q"):format((line:gsub("@", "\t"))), { shell = "fish" })
    local expected = [=[[a][b][c@"d][e@'f][g@h][i\@j][k'@l]]=]
    assert.equal(expected:gsub("@", "\t") .. "\n", server:expectFile("out", "\n"))
  end)

  it("go on through a continuation prompt, and into a shell that a line has started", function()
    local server <close> = up(
      [[{ "cat >out <<E\none\nE", "X=inner sh", "echo $X >>out", "X=editor bash", "echo $X >>out" }]],
      { shell = "bash" }
    )
    assert.equal("one\ninner\neditor\n", server:expectFile("out", "editor"))
  end)

  for name, modes in pairs({ ["line mode"] = "-echo", ["raw mode"] = "-echo -icanon" }) do
    it("are not given to a password prompt in " .. name, function()
      local server <close> = up([[{ "./ask", "echo next >out" }]], {
        shell = "bash",
        files = {
          ask = ("#!/bin/sh\nstty %s; printf 'Password: '; sleep 0.8; touch waited; head -n 1 >got; stty sane\n"):format(
            modes
          ),
        },
      })
      server:expectFile("waited")
      server:ok("send", "-t", "app", "secret\r")
      server:expectFile("out", "next")
      assert.equal("secret\n", server:read("got"))
    end)
  end

  it("may wait for a pattern, or be left unsent", function()
    local server <close> = up(
      [[{ "sh -c 'echo Na''me?; head -n 1 >out'", { "Ada", waitFor = "Name" }, { "touch never", enter = false } }]]
    )
    server:expectFile("out", "Ada")
    server:expectCapture("app", "$ touch never")
    assert.is_false(server:exists("never"))
  end)

  it("may be longer than a terminal's line", function()
    local server <close> = up([["echo " .. ("x"):rep(6000) .. " >out"]])
    assert.equal(6001, #server:expectFile("out", "\n"))
  end)

  it("do not count as the output that ready waits for", function()
    for _, shell in ipairs({ "sh", "bash", "zsh" }) do
      local server <close> =
        up([["sleep 0.3; touch done; echo listening # now", ready = "listening"]], { shell = shell })
      assert.is_true(server:exists("done"))
    end
  end)
end)
