-- eval and run.
local cli = require "lunette.cli"
local lunette = require "lunette"
local modules = require "lunette.modules"
local paths = require "lunette.paths"

---@param caller lunette.Caller
---@param words string[]
---@param compile fun(source: string, env: table): function?, string?
local function runScript(caller, words, compile)
  if words[1] == "--" then table.remove(words, 1) end
  if not words[1] then caller:fail(2, "%s", cli.usage(caller.args[1])) end
  local arg = table.move(words, 1, #words, 0, {})
  -- A script sees the config's globals. Those that `eval` sets join them; a file keeps its own.
  local access = { __index = _G, __newindex = caller.args[1] == "eval" and _G or nil }
  local chunk, problem = compile(words[1], setmetatable({ lunette = lunette, arg = arg }, access))
  if not chunk then return caller:fail(1, "%s", problem) end
  cli.runInCallersFolder(caller, chunk, table.unpack(arg))
end

---@type table<string, lunette.CliCommand>
return {
  eval = {
    raw = "LUA|- [ARG...]",
    run = function(words, caller)
      runScript(caller, words, function(source, env)
        source = source == "-" and caller:stdin():read("a"):gsub("^\u{feff}", "") or source
        local expression = load("return " .. source, "=eval", "t", env)
        if expression then return expression end
        return modules.load(source:gsub("^#", " #"), "=eval", env)
      end)
    end,
  },
  run = {
    raw = "FILE|- [ARG...]",
    run = function(words, caller)
      runScript(caller, words, function(file, env)
        if file == "-" or file == "/dev/stdin" then
          return modules.load(caller:stdin():read("a"), "=stdin", env)
        end
        local source, problem = paths.read(paths.resolve(file, caller.context.cwd or "/"))
        if not source then return nil, "cannot read " .. problem end
        return modules.load(source, "@" .. file, env)
      end)
    end,
  },
}
