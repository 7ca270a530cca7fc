local files = require("tests.support.files")
local helpers = require("tests.defaults.helpers")

local press, expectValue = helpers.press, helpers.expectValue

local PLUGIN = require("luv").cwd() .. "/share/vim/plugin/lunette.vim"

local function start()
  local screen = helpers.start({ shell = "bash", cols = 100, config = [[require "lunette.config.vim"]] })
  press(screen, "%", "h")
  expectValue(screen, "pane.id", "%1")
  return screen
end

local function expectEditor(screen)
  expectValue(screen, "next(pane:get('editors') or {}) ~= nil", true)
end

describe("ctrl+h, j, k and l", function()
  it("move across panes, and reach the program after the prefix", function()
    local screen <close> = start()
    screen:type("cat -v\r")
    expectValue(screen, "pane.foreground", "cat")
    press(screen, "ctrl+l")
    screen:expectText("^L")
    press(screen, '"')
    for _, step in ipairs({ "k 1", "j 3", "l 2", "h 3" }) do
      screen:sendKeys("ctrl+" .. step:sub(1, 1))
      expectValue(screen, "pane.id", "%" .. step:sub(3))
    end
  end)

  for _, editor in ipairs({ "vim", "nvim" }) do
    local it = pcall(files.which, editor) and it or pending
    local command = ("%s -u NONE -i NONE -N -n -S %s -c 'set ls=2 stl=in%%{winnr()}' -c vsplit"):format(
      editor,
      PLUGIN
    )

    it("cross the splits of " .. editor .. " first, also under another program", function()
      local screen <close> = start()
      screen.server:write("edit", "#!/bin/sh\n" .. command .. "\necho left; cat\n")
      screen:type("./edit\r")
      screen:expectText("in2")
      expectEditor(screen)
      screen:sendKeys("ctrl+l")
      screen:type(":echo 'at' . winnr()\r")
      screen:expectText("at2")
      screen:sendKeys("ctrl+l")
      expectValue(screen, "pane.id", "%2")
      screen:sendKeys("ctrl+h", "ctrl+h")
      screen:type(":echo 'at' . winnr()\r")
      screen:expectText("at1")
      screen:type(":qa\r")
      screen:expectText("left")
      screen:waitUntil(function()
        screen:sendKeys("ctrl+l")
        return screen.server:value("require('lunette').pane('main').id") == "%2"
      end)
    end)

    it("belong to lunette while " .. editor .. " is suspended", function()
      local screen <close> = start()
      screen:type(command .. "\r")
      screen:expectText("in2")
      expectEditor(screen)
      screen:sendKeys("ctrl+z")
      screen:expectText("Stopped")
      screen:sendKeys("ctrl+l")
      expectValue(screen, "pane.id", "%2")
    end)
  end
end)
