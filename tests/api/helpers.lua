-- What the specs of the API and the command line share.
local Server = require("tests.support.server")
local assert = require("luassert")
local busted = require("busted")
local files = require("tests.support.files")

local helpers = {}

local HEAD = 'local lunette = require "lunette" '

---Puts the `require` on the first line, so that line numbers stay.
function helpers.lua(text)
  return HEAD .. text
end

---A server with the detached session "main", whose pane %1 runs `options.argv` or `cat`.
function helpers.start(options)
  options = options or {}
  options.config = options.config and helpers.lua(options.config)
  local server = Server.start(options)
  local cols, rows = options.cols or 40, options.rows or 10
  server:ok("new", "-d", "-s", "main", "-x", cols, "-y", rows, "--", table.unpack(options.argv or { "cat" }))
  return server
end

---Gives `receive` one server for the whole of a `describe`, and asserts after each example that it is the same process.
function helpers.survivingServer(receive)
  local server, pid
  busted.setup(function()
    server = helpers.start()
    pid = server:info().serverPid
    receive(server)
  end)
  busted.teardown(function()
    server:close()
  end)
  busted.after_each(function()
    assert.equal(pid, server:info().serverPid)
  end)
end

function helpers.holds(text, plain)
  assert(text and text:find(plain, 1, true), ("expected %q in: %s"):format(plain, text))
end

function helpers.lacks(text, plain)
  assert(not text:find(plain, 1, true), ("did not expect %q in: %s"):format(plain, text))
end

function helpers.count(text, plain)
  return select(2, text:gsub(plain:gsub("%p", "%%%0"), ""))
end

---Asserts how a command ended, and that its standard error holds each of the texts.
function helpers.fails(result, status, ...)
  assert.equal(status, result.status, result.stderr)
  for _, plain in ipairs({ ... }) do
    helpers.holds(result.stderr, plain)
  end
end

---Waits until a Lua expression is true in the server.
function helpers.eventually(server, code)
  return server:waitUntil(function()
    return server:value(code)
  end, code)
end

function helpers.log(server)
  return server:read(server:info().log) or ""
end

function helpers.expectLog(server, plain)
  return server:expectFile(server:info().log, plain)
end

function helpers.waitGone(server, pid)
  server:waitUntil(function()
    return not Server.isRunning(tonumber(pid))
  end, "the end of process " .. pid)
end

---How many bytes the server's Lua holds after a collection, and how many the whole process has resident.
function helpers.memory(server)
  local lua = server:value("collectgarbage() collectgarbage() return collectgarbage('count') * 1024")
  local status = files.read(("/proc/%d/status"):format(server:info().serverPid))
  return lua, status and tonumber(status:match("VmRSS:%s*(%d+)")) * 1024
end

helpers.sanitized = files.read(os.getenv("LUNETTE_BUILD") .. "/sanitized-lua") ~= nil

return helpers
