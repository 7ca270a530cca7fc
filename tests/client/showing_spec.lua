-- What a real pane's program prints, and what the user's terminal then shows.
local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local files = require("tests.support.files")
local uv = require("luv")

local SHOW = { "sh", "-c", "stty -opost -echo; cat output; exec sleep 600" }

local function show(output, options)
  options.files = { output = output }
  options.args = { "new", "-s", "main", "--", table.unpack(SHOW) }
  return Screen.start(options)
end

describe("a recorded program", function()
  local folder = uv.fs_realpath("../shared/screens")
  if not folder then return pending("needs the recordings") end
  for _, file in ipairs(files.list(folder)) do
    local name = file:match("^(.*)%.bin$")
    if name then
      it("is shown as it should be: " .. name, function()
        local screen <close> = show(files.read(folder .. "/" .. file), { rows = 25, cols = 80 })
        local rows = {}
        for line in io.lines(("%s/%s.txt"):format(folder, name)) do
          rows[#rows + 1] = line
        end
        screen:expect(rows)
        assert.equal(table.concat(rows, "\n"), screen.server:ok("capture", "-t", "main"))
      end)
    end
  end
end)

describe("a styled pane", function()
  local STYLED = "\27[38;2;255;135;0mA\27[0;4:3mB\27[0;9mC\27[0;1;44m漢\27[m\27]8;;file:///x\aD\27]8;;\a│"
  local TERMINALS = {
    { what = "true colour", orange = "#ff8700", underline = "curly", strike = true },
    { what = "a C locale", env = { LANG = false }, orange = "#ff8700", underline = "curly", strike = true },
    { term = "xterm-256color", orange = 208, underline = "single", strike = true },
    { term = "xterm-nosuch", orange = 208, underline = "single", strike = true },
    { term = "xterm-16color", orange = 11, underline = "single", strike = true },
    { term = "linux", orange = 3, underline = "single", strike = false },
  }
  for _, terminal in ipairs(TERMINALS) do
    it("is shown as well as can be on " .. (terminal.what or terminal.term), function()
      local screen <close> = show(STYLED, { rows = 5, cols = 40, term = terminal.term, env = terminal.env })
      screen:expect({ "ABC漢D│" })
      screen:expectCell(1, 1, { fg = terminal.orange })
      screen:expectCell(2, 1, { underline = terminal.underline })
      screen:expectCell(3, 1, { strike = terminal.strike, underline = false })
      screen:expectCell(4, 1, { bold = true, bg = 4, wide = true })
      assert.equal(terminal.term ~= "linux", screen:raw():find("\27]8;;file:///x\27\\D", 1, true) ~= nil)
    end)
  end

  local OUTER = {
    lunette = { Server.binary, "-S", "../outer", "new", "--" },
    tmux = { "tmux", "-S", "../outer", "-f", "/dev/null", "-T", "RGB", "new" },
  }
  for name, command in pairs(OUTER) do
    it("is shown, and typed into, inside " .. name, function()
      local server <close> = Server.start({ files = { output = STYLED } })
      server:ok("new", "-d", "-s", "inner", "--", "sh", "-c", "stty raw -echo; cat output; exec cat >got")
      local argv = { table.unpack(command) }
      table.move({ Server.binary, "-S", server.socket, "attach" }, 1, 4, #argv + 1, argv)
      local screen <close> = Screen.start({ server = server, command = argv, rows = 6, cols = 60 })
      screen:expect({ "ABC漢D│" })
      screen:expectCell(1, 1, { fg = "#ff8700" })
      screen:type("a\3\27[1;5Aé")
      assert.equal("a\3\27[1;5Aé", server:expectFile("got", "é"))
    end)
  end
end)

describe("a border", function()
  it("stays in place beside glyphs whose width the terminal counts otherwise", function()
    local screen <close> = show("a👨‍👩‍👧b\r\n❤️c\r\n👍🏽d", { rows = 6, cols = 41 })
    screen:expectCell(3, 3, { text = "d" })
    screen.server:ok("split", "-t", "main", "--right", "--", "cat")
    for y = 1, 5 do
      screen:expectCell(21, y, { text = "│" })
    end
    screen:expectCell(4, 1, { text = "b" })
    screen:expectCell(3, 2, { text = "c" })
  end)
end)
