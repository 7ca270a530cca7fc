local Server = require("tests.support.server")
local helpers = require("tests.layout.helpers")

local holds = helpers.holds

---Returns the layout as a table, what was said about it, and its source.
local function import(name, text, env)
  local server <close> = Server.start({ files = { ["p/" .. name] = text } })
  local result = server:cli("import", "p/" .. name)
  assert.equal(0, result.status, result.stderr)
  local globals = { os = {
    getenv = function(variable)
      return env[variable]
    end,
  } }
  return assert(load(result.stdout, "=layout", "t", globals))(), result.stderr, result.stdout
end

local function refusal(name, text)
  local server <close> = Server.start({ files = { [name] = text } })
  local result = server:cli("import", name)
  assert.same({ 1, "" }, { result.status, result.stdout })
  holds(result.stderr, server:path(name))
  return result.stderr
end

local WORKSPACE = [[
session_name: 007
start_directory: ./src
before_script: ./prepare --all
shell_command_before: . env.sh
environment: { PORT: 3000, DEBUG: yes }
plugins: [extra]
windows:
  - window_name: late
    window_index: 4
    start_directory: log
  - window_name: código
    layout: main-vertical
    options: { main-pane-width: 70%, mouse: on }
    options_after: { synchronize-panes: on }
    panes:
      - pane
      - shell_command: [make\;, { cmd: make test, enter: false, sleep_before: 1.5 }]
        focus: true
      - shell: python3
]]

describe("import", function()
  it("carries over a tmuxp workspace, and lists the rest", function()
    local layout, said, source = import("w.yaml", WORKSPACE)
    assert.matches("/home/p/prepare %-%-all$", layout.onStart)
    layout.onStart = nil
    assert.same({
      name = "007",
      cwd = "~/p/src",
      env = { PORT = "3000", DEBUG = "yes" },
      windows = {
        {
          name = "código",
          preset = "main",
          synchronize = true,
          panes = {
            { keys = ". env.sh", size = "70%" },
            { keys = { ". env.sh", "make;", { "make test", enter = false, delayMs = 1500 } }, focus = true },
            { command = "python3", keys = ". env.sh" },
          },
        },
        { name = "late", cwd = "log", keys = ". env.sh" },
      },
    }, layout)
    for _, key in ipairs({ "plugins", "windows[2].options.mouse", "windows[1].window_index" }) do
      holds(said, "  " .. key)
      holds(source, "--   " .. key)
    end
  end)

  it("reads CRLF and a byte-order mark like a clean file", function()
    local text = WORKSPACE:gsub("before_script[^\n]*", "")
    assert.equal(
      select(3, import("w.yaml", text)),
      (select(3, import("w.yaml", "\u{feff}" .. text:gsub("\n", "\r\n"))))
    )
  end)

  it("reads JSON, and puts in variables when the layout runs", function()
    local layout = import(
      "w.json",
      [[{ "session_name": 12, "start_directory": "${ROOT}/$UNSET", "windows": [
        { "window_name": "\ud83c\udf19", "panes": [null, { "shell_command": "ls {$ROOT}", "enter": false }] } ] }]],
      { ROOT = "/50%" }
    )
    assert.same({
      name = "12",
      cwd = "/50%/$UNSET",
      windows = {
        { name = "🌙", preset = "evenDown", panes = { {}, { keys = { { "ls {/50%}", enter = false } } } } },
      },
    }, layout)
  end)

  it("carries over a tmuxinator project", function()
    local layout, said = import(
      "p.yml",
      [[
base: &base { pre: [a, b] }
name: shop
root: ~/shop
pre_window: nvm use
on_project_first_start: make deps
on_project_stop: [make clean]
on_project_exit: bye
startup_window: 1.10
startup_pane: 1
windows:
  - no: yes
  - 1.10:
      <<: *base
      root: api
      panes:
        - vim
        - logs: [cd log, tail -f x]
  - ~:
]]
    )
    assert.same({
      name = "shop",
      cwd = "~/shop",
      onStart = "make deps\ntrue",
      onStop = "make clean\ntrue",
      windows = {
        { name = "no", keys = { "nvm use", "yes" } },
        {
          name = "1.10",
          cwd = "api",
          preset = "tiled",
          focus = true,
          panes = {
            { keys = { "nvm use", "a && b", "vim" } },
            { name = "logs", keys = { "nvm use", "a && b", "cd log", "tail -f x" }, focus = true },
          },
        },
        { keys = "nvm use" },
      },
    }, layout)
    assert.equal("lunette: not carried over:\n  base\n  on_project_exit\n", said)
  end)

  local function withLayout(layout, panes)
    return ("name: app\nwindows:\n- w:\n    layout: '%s'\n    panes: [%s]\n"):format(
      layout,
      ("~, "):rep(panes)
    )
  end

  for name, case in pairs({
    ["with ids"] = {
      "7a1c,80x24,0,0{25x24,0,0,1,54x24,26,0[54x17,26,0,2,54x6,26,18,3]}",
      "1,1 25x24",
      "27,1 54x17",
      "27,19 54x6",
    },
    ["without ids"] = { "7a1c,80x24,0,0[80x5,0,0,80x18,0,6]", "1,1 80x5", "1,7 80x18" },
    ["with a cell too many"] = {
      "7a1c,80x24,0,0{20x24,0,0,1,20x24,21,0,2,38x24,42,0,3}",
      "1,1 20x24",
      "22,1 59x24",
    },
  }) do
    it("keeps the cells of a tmux layout string " .. name, function()
      local server <close> = helpers.up((select(3, import("p.yml", withLayout(case[1], #case - 1)))))
      assert.same({ table.unpack(case, 2) }, helpers.places(server))
    end)
  end

  it("tiles a window whose layout it cannot use, and says so", function()
    for layout, why in pairs({
      ["7a1c,80x24,0,0{25x24,0,0,1"] = "not a layout",
      ["7a1c,80x24,0,0,1"] = "room for 1 of the 2",
    }) do
      local result, said = import("p.yml", withLayout(layout, 2))
      assert.equal("tiled", result.windows[1].preset)
      holds(said, why)
    end
  end)

  it("keeps any text a string", function()
    local text = [==[a" .. error('x') .. "]] \ ]=] ' ]==] .. "\n\r\27[2J\u{202e}\u{85}end"
    local layout, said, source = import(
      "w.json",
      require("dkjson").encode({
        session_name = "s",
        environment = { [text:gsub("=", "")] = text, ["end"] = "1" },
        [text] = 1,
        windows = { { panes = { text } } },
      })
    )
    assert.same(
      { name = "s", env = { [text:gsub("=", "")] = text, ["end"] = "1" }, windows = { { keys = text } } },
      layout
    )
    assert.is_nil((source .. said):find("[\r\27]"))
  end)

  it("refuses ERB, and files that are not what it reads", function()
    holds(refusal("p.yml", "name: a\nroot: <%= ENV['X'] %>\nwindows: [a: b]"), "line 2 holds ERB")
    holds(refusal("p.yml", "name: a\nwindows: [a"), "not valid YAML")
    holds(refusal("p.yml", "name: a\nwindows:\n\t- a: b"), "line 3 has a tab in place of a space")
    holds(refusal("p.yml", "name: a\nwindows:\n  - a: b\n c"), "not valid YAML: line 4: ")
    holds(refusal("p.json", '{\n"a": 1,\n}'), "not valid JSON: line 3: Expected")
    holds(refusal("p.yml", ""), "no windows")
    holds(refusal("p.yml", "name: a\nwindows: [vim]"), "windows[1] must be a name")
    local many = "a: &a [%s]\nb: &b { panes: [%s] }\nsession_name: s\nwindows: [%s]"
    holds(refusal("p.yml", many:format(("x,"):rep(500), ("*a,"):rep(500), ("*b,"):rep(500))), "the limit is")
  end)
end)
