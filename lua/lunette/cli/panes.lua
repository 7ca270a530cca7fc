-- The commands that open, drive, read and end panes.
local cli = require "lunette.cli"
local lunette = require "lunette"

local UNREAD_MAX = 1 << 20

---@type table<string, lunette.CliCommand>
local commands = {}

---@param more fun(parser: any)
---@param open fun(pane: lunette.Pane, spec: table, args: table): lunette.Pane
---@return lunette.CliCommand
local function opener(more, open)
  return {
    target = true,
    argv = true,
    options = function(parser)
      parser:option("-n --name", "Its name.")
      parser:option("-c --cwd", "The directory to start in.")
      parser:flag("--no-focus", "Leave the focus where it is.")
      more(parser)
    end,
    run = function(args, caller)
      local spec = { command = args.argv, name = args.name, cwd = args.cwd, focus = not args.no_focus }
      print(open(cli.target(args, caller), spec, args).id)
    end,
  }
end

---@param word string
---@return integer|string|nil size
---@return string? problem
local function size(word)
  local value = word:find("^%d+$") and math.tointeger(tonumber(word)) or word
  if pcall(require("lunette.tree").cells, value, 100) then return value end
  return nil, ("'%s' is not a number of cells, or a percentage such as 30%%"):format(word)
end

commands.window = opener(function() end, function(pane, spec)
  spec.cwd = spec.cwd or lunette.pane() == pane and lunette.uv.fs_stat(pane.cwd or "") and pane.cwd or nil
  return pane.session:newWindow(spec).pane
end)

commands.split = opener(function(parser)
  parser:mutex(
    parser:flag("--right", "Beside the pane; the default."),
    parser:flag("--down", "Under the pane.")
  )
  parser:option("--size", "In cells, or as in 30%."):convert(size)
end, function(pane, spec, args)
  spec.direction, spec.size = args.down and "down" or "right", args.size
  return pane:split(spec)
end)

commands.float = opener(function(parser)
  parser:option("-x --cols", "Its width, in cells or as in 80%."):convert(size)
  parser:option("-y --rows", "Its height."):convert(size)
end, function(pane, spec, args)
  spec.cols, spec.rows = args.cols, args.rows
  return pane.window:float(spec)
end)

---@param args table
---@param caller lunette.Caller
---@return lunette.Pane
local function liveTarget(args, caller)
  local pane = cli.target(args, caller)
  if pane.exited then caller:fail(1, "the program in %s has ended", pane) end
  return pane
end

commands.send = {
  target = true,
  options = function(parser)
    parser:argument(
      "text",
      "Sent as it is; - reads standard input. Put -- before text that begins with a dash."
    )
  end,
  run = function(args, caller)
    local pane = liveTarget(args, caller)
    if args.text ~= "-" then return pane:write(args.text) end
    for part in caller.read, caller do
      pane:write(part)
      while pane.unread > UNREAD_MAX do
        lunette.sleep(5)
      end
    end
  end,
}

commands["send-keys"] = {
  target = true,
  options = function(parser)
    parser:argument("key", "Key IDs, such as enter or ctrl+c."):args("+")
  end,
  run = function(args, caller)
    for key in table.concat(args.key, " "):gmatch("[^ ]+") do
      local known, problem = pcall(require("lunette.keys").canonical, key)
      if not known then caller:fail(2, "%s (`lunette send` types text)", problem) end
    end
    liveTarget(args, caller):sendKeys(args.key)
  end,
}

commands.capture = {
  target = true,
  options = function(parser)
    parser:flag("--history", "Print the history first.")
    parser:flag("--join", "Join wrapped rows.")
    parser:flag("--ansi", "With colours and styles.")
  end,
  run = function(args, caller)
    caller:write(
      cli.target(args, caller, true):capture { history = args.history, join = args.join, ansi = args.ansi }
    )
  end,
}

commands.wait = {
  target = true,
  options = function(parser)
    parser:mutex(
      parser:option("--for", "Wait for a line that matches, and print the match."):argname("<regex>"),
      parser:flag("--exit", "Wait for the program, and end with its status.")
    )
    parser:flag("--fresh", "Ignore text that was printed before.")
    parser
      :option("--timeout", "Give up after this long, with status 124.")
      :argname("<ms>")
      :convert(cli.integer(0, 1 << 50))
  end,
  run = function(args, caller)
    local regex = args["for"]
    if not (regex or args.exit) then caller:fail(2, "wait needs --for REGEX or --exit") end
    local problem = regex and select(2, lunette.text.pattern(regex))
    if problem then caller:fail(2, "bad pattern: %s", problem) end
    local pane = cli.target(args, caller, true)
    if regex then
      local match, why = pane:waitFor(regex, { timeoutMs = args.timeout, fresh = args.fresh })
      if match then return print(match) end
      if why == "exited" then caller:fail(1, "the program in %s exited before '%s' appeared", pane, regex) end
      caller:fail(124, "timed out waiting for '%s' in %s", regex, pane)
    end
    local result = pane:wait { timeoutMs = args.timeout }
    if result.timedOut then caller:fail(124, "timed out waiting for %s to exit", pane) end
    if result.cancelled then caller:fail(129, "%s was closed while its program ran", pane) end
    if not result.exitCode then
      caller:fail(1, "the program in %s has ended, but its status is unknown", pane)
    end
    os.exit(result.exitCode)
  end,
}

commands.resize = {
  target = true,
  options = function(parser)
    parser:option("-x --cols", "The width."):convert(cli.integer(1, 2000))
    parser:option("-y --rows", "The height."):convert(cli.integer(1, 1000))
  end,
  run = function(args, caller)
    if not (args.cols or args.rows) then caller:fail(2, "resize needs -x COLS or -y ROWS") end
    local pane, kind = cli.target(args, caller)
    local window = pane.window
    if window.client and #window:panes() == 1 then
      caller:fail(1, "%s fills a window that a client shows, which has the size of that terminal", pane)
    end
    if kind == "pane" or window.client then return pane:resize(args.cols, args.rows) end
    window:resize(args.cols or window.cols, args.rows or window.rows)
  end,
}

commands.kill = {
  target = true,
  options = function(parser)
    parser:flag("--tree", "Also end everything that was ever started there.")
  end,
  run = function(args, caller)
    local target, kind = cli.target(args, caller, args.tree)
    local panes = kind == "pane" and { target } or target[kind]:panes()
    -- The caller may be among those that it ends.
    lunette
      .persist(function()
        local ending = {}
        for i, pane in ipairs(args.tree and panes or {}) do
          ending[i] = lunette.spawn(pane.killTree, pane)
        end
        for _, spawned in ipairs(ending) do
          spawned:wait()
        end
        for i = #panes, 1, -1 do
          if not panes[i].closed then panes[i]:close() end
        end
      end)
      :wait()
  end,
}

return commands
