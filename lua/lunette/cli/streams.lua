-- events and pipe. A reader that stalls misses things and is told so; it never grows the server.
local cli = require "lunette.cli"
local events = require "lunette.events"
local lunette = require "lunette"
local paths = require "lunette.paths"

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
  local _ <close> = require("lunette.task").finally(function()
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

---@param pane lunette.Pane
---@param command string for `sh`
local function pipeInBackground(pane, command)
  piping[pane] = lunette.persist(function()
    local pipe <close> = assert(io.popen(command, "w"))
    relayOutput(pane, function(text)
      local ok, problem = pipe:write(text)
      if not ok then error(("the pipe of %s has ended: %s"):format(pane, problem), 0) end
    end)
  end)
end

---@param word string
---@return string
local function quote(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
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
      local pane, command = cli.target(args, caller), nil
      if pane.exited then caller:fail(1, "the program in %s has ended", pane) end
      if args.output then
        local path = paths.resolve(args.output, caller.context.cwd or "/")
        local fd, problem = lunette.uv.fs_open(
          path,
          lunette.uv.constants.O_WRONLY | lunette.uv.constants.O_CREAT | lunette.uv.constants.O_NONBLOCK,
          tonumber("600", 8)
        )
        if not fd then return caller:fail(1, "cannot write to %s", problem) end
        lunette.uv.fs_close(fd)
        command = "exec cat >>" .. quote(path)
      end
      for _, word in ipairs(not command and args.argv or {}) do
        command = (command or "exec") .. " " .. quote(word)
      end
      if piping[pane] and (command or args.stop) then piping[pane]:cancel() end
      if command then return pipeInBackground(pane, command) end
      if not args.stop then relayOutput(pane, function(text)
        caller:write(text)
      end) end
    end,
  },
}
