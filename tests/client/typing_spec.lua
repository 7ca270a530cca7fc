-- What the user's terminal sends, and what a real pane's program then reads.
local Screen = require("tests.support.screen")
local vectors = require("tests.keys.vectors")

-- It prints its first argument, and copies its input to the file that the second names.
local RECORDER = '#!/bin/sh\nstty raw -echo\nprintf "$1$2 is ready"\nexec cat >"$2"\n'

local function record(modes, options)
  options = options or {}
  options.files = { recorder = RECORDER }
  options.args = { "new", "-s", "main", "--", "./recorder", modes, "got" }
  local screen = Screen.start(options)
  screen:expectText("got is ready")
  return screen
end

---Returns what the program has read, once all that was typed so far has had its turn.
local function got(screen, file)
  screen:paste("FIN")
  local text = screen:waitUntil(function()
    local text = screen.server:read(file or "got")
    return text and text:sub(-20):find("FIN") and text
  end, "the program to read its input")
  return text:match("^(.*)\27%[200~FIN") or text:match("^(.*)FIN")
end

describe("a key that is not bound", function()
  local groups = {}
  for _, row in ipairs(vectors("encode")) do
    local modes = ("\\033[=%su\\033[?1%s"):format(row.flags, row.appcursor == "1" and "h" or "l")
    groups[modes] = groups[modes] or {}
    table.insert(groups[modes], row)
  end
  for modes, rows in pairs(groups) do
    it("arrives as the vectors say after " .. modes, function()
      local config = [[require("lunette").opt.prefix = "super+b"]]
      local screen <close> = record(modes, { terminal = { kitty = true }, config = config })
      local expected = {}
      for i, row in ipairs(rows) do
        screen:type(row.outer_hex)
        screen:paste("§")
        expected[i] = row.inner_hex
      end
      local read = {}
      for bytes in got(screen):gmatch("(.-)§") do
        read[#read + 1] = bytes
      end
      assert.same(expected, read)
    end)
  end

  it("keeps its meaning without the kitty protocol", function()
    local screen <close> = record("")
    screen:type("\8\127\n\ré\xff\27b")
    assert.equal("\8\127\n\ré\xff\27b", got(screen))
  end)

  it("arrives by itself when it is Escape on a silent terminal", function()
    local screen <close> = record("", { terminal = "silent" })
    screen:type("\27")
    assert.equal("\27", screen.server:expectFile("got", "\27"))
  end)

  it("is translated from modifyOtherKeys to the kitty protocol", function()
    local screen <close> = record("\\033[>1u")
    screen:type("\27[27;2;13~\27[27;5;105~")
    assert.equal("\27[13;2u\27[105;5u", got(screen))
  end)
end)

describe("input that is not a key", function()
  it("is not typed when it is split or late", function()
    local screen <close> = record("", { terminal = "silent" })
    -- The pause ends when the server has given up on the first part, and has taken it for Escape.
    screen:type("\27")
    screen.server:expectFile("got", "\27")
    screen:type("]11;rgb:00/00/00\ax\27[<65;5")
    screen.server:expectFile("got", "x")
    screen:type(";3M\27[?62;22c")
    assert.equal("\27x", got(screen))
  end)

  it("is bracketed as a paste only for the pane that asked", function()
    local screen <close> = record("\\033[?2004h")
    screen:paste("hi")
    assert.equal("\27[200~hi\27[201~", got(screen))
    screen.server:ok("window", "-t", "main", "--", "./recorder", "", "plain")
    screen:expectText("plain is ready")
    screen:paste("hi")
    assert.equal("hi", got(screen, "plain"))
  end)

  it("fires no binding in a paste, and loses nothing of a long one", function()
    local screen <close> = record("")
    local text = ("\2d\2& line\r"):rep(200000)
    screen:paste(text)
    assert.is_true(text == got(screen))
  end)

  it("scrolls a pager when it is the wheel", function()
    local screen <close> = record("\\033[?1049h\\033[?1007h")
    screen:wheel("down", 5, 3)
    local arrows = got(screen)
    assert.same({ true, "" }, { #arrows > 0, (arrows:gsub("\27%[B", "")) })
  end)

  it("reaches a program that tracks the mouse and the focus", function()
    local screen <close> = record("\\033[?1002h\\033[?1006h\\033[?1004h")
    screen:drag(3, 2, 5, 4)
    screen:type("\27[O\27[Ix")
    assert.matches("\27[<0;3;2M\27[<32;5;4M\27[<0;5;4m\27[O\27[Ix", got(screen), 1, true)
  end)

  it("tells panes the terminal's colours as they change", function()
    local ask = "stty raw -echo; echo ready; head -c 1; printf '\\033]11;?\\a'; exec cat >got"
    local screen <close> = Screen.start({ args = { "new", "--", "sh", "-c", ask } })
    screen:expectText("ready")
    local asked = #screen.terminal.strings
    screen:setColors("#000000", "#ffffff")
    screen:waitUntil(function()
      return table.concat(screen.terminal.strings, " ", asked + 1):find("11;?", 1, true)
    end, "the question")
    screen:type("x")
    assert.equal("\27]11;rgb:ffff/ffff/ffff\a", screen.server:expectFile("got", "\a"))
  end)
end)
