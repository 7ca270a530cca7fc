-- events and pipe. A reader that stalls misses things and is told so; it never grows the server.
local cli = require "lunette.cli"
local events = require "lunette.events"
local lunette = require "lunette"
local paths = require "lunette.paths"
local stream = require "lunette.stream"
local task = require "lunette.task"
local uv = require "luv"

local BEHIND_MAX = 8 << 20

---Passes what `follow` sends on to `write`, which may wait, until `follow` sends nil.
---@param follow fun(send: fun(text?: string)): lunette.Handle
---@param write fun(text: string)
---@param missed fun(count: integer, bytes: integer): string
local function relay(follow, write, missed)
  local queue, size, lost, lostBytes, ended, wake = {}, 0, 0, 0, false, nil
  local _ <close> = follow(function(text)
    if not text then
      ended = true
    elseif lost > 0 or size > BEHIND_MAX then
      lost, lostBytes = lost + 1, lostBytes + #text
    else
      queue[#queue + 1], size = text, size + #text + 64
    end
    if wake then wake() end
  end)
  while #queue > 0 or not ended do
    if #queue == 0 then lunette.await(function(resume)
      wake = resume
    end) end
    local text = table.concat(queue) .. (lost > 0 and missed(lost, lostBytes) or "")
    queue, size, lost, lostBytes, wake = {}, 0, 0, 0, nil
    write(text)
  end
end

---@param pane lunette.Pane
---@param write fun(text: string)
local function relayOutput(pane, write)
  local untap
  local _ <close> = task.finally(function()
    untap()
  end)
  relay(
    function(send)
      untap = events.tap("ended " .. pane[1], function()
        send(nil)
      end)
      return pane:onOutput(send)
    end,
    write,
    function(_, bytes)
      return ("\n[lunette: the reader fell behind and missed %d bytes]\n"):format(bytes)
    end
  )
end

---The pipe that runs in the background for each pane.
---@type table<lunette.Pane, lunette.Spawned>
local piping = setmetatable({}, { __mode = "k" })

---Where a pipe in the background writes. It is closed when the pipe ends.
---@alias lunette.Sink { write: fun(self: table, text: string): any, string? }

---A file takes each write at once, so it misses nothing. A FIFO is written as its reader allows.
---@param path string
---@return lunette.Sink?
---@return string? problem
local function openFile(path)
  if paths.isDescriptor(path) then
    return nil, "the server cannot reach it; leave --output out and redirect"
  end
  local flags = uv.constants.O_WRONLY
    | uv.constants.O_CREAT
    | uv.constants.O_APPEND
    | uv.constants.O_NONBLOCK
  local fd, problem = uv.fs_open(path, flags | uv.constants.O_NOCTTY, tonumber("600", 8))
  if not fd then return nil, problem end
  local fifo = uv.fs_fstat(fd).type == "fifo" and uv.new_pipe()
  if fifo then fifo:open(fd) end
  local sink = task.finally(function()
    if fifo then return fifo:close() end
    uv.fs_close(fd)
  end)
  function sink.write(_, text)
    local written, failure = 0, fifo and stream.send(fifo, text)
    while not fifo and written and written < #text do
      text = text:sub(written + 1)
      written, failure = uv.fs_write(fd, text)
    end
    return not failure, failure
  end
  return sink
end

---@param pane lunette.Pane
---@param open fun(): lunette.Sink?, string?
---@return string? problem why it did not start
local function pipeInBackground(pane, open)
  local problem
  local started = lunette.persist(function()
    local sink <close>, failure = open()
    problem = failure
    if not sink then return end
    relayOutput(pane, function(text)
      local ok, why = sink:write(text)
      if not ok then error(("the pipe of %s has ended: %s"):format(pane, why), 0) end
    end)
  end)
  if problem then return problem end
  if piping[pane] then piping[pane]:cancel() end
  piping[pane] = started
end

---@type table<string, lunette.CliCommand>
return {
  events = {
    run = function(_, caller)
      relay(function(send)
        return lunette.on("*", function(event)
          if event.event == "mouse" or event.event == "keysPending" then return end
          send(lunette.json.encode(event) .. "\n")
        end)
      end, function(text)
        caller:write(text)
      end, function(count)
        return ('{"event":"missed","count":%d}\n'):format(count)
      end)
    end,
  },
  pipe = {
    target = true,
    argv = true,
    options = function(parser)
      parser:mutex(
        parser:option("-o --output", "Append to this file, and return at once."):argname("<file>"),
        parser:flag("--stop", "Stop the pane's pipe to a file or a program.")
      )
    end,
    run = function(args, caller)
      if args.argv and (args.output or args.stop) then
        caller:fail(2, "a program cannot be given with --output or --stop")
      end
      local pane = cli.target(args, caller)
      if args.stop then
        if piping[pane] then piping[pane]:cancel() end
        return
      end
      if pane.exited then caller:fail(1, "the program in %s has ended", pane) end
      if not (args.output or args.argv) then
        return relayOutput(pane, function(text)
          caller:write(text)
        end)
      end
      local problem = pipeInBackground(pane, function()
        if args.argv then return stream.open(args.argv, "w") end
        return openFile(paths.resolve(args.output, caller.context.cwd or "/"))
      end)
      if problem then caller:fail(1, "cannot pipe to %s: %s", args.output or args.argv[1], problem) end
    end,
  },
}
