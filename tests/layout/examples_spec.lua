local Server = require("tests.support.server")
local files = require("tests.support.files")
local helpers = require("tests.layout.helpers")
local manual = require("tests.support.manual")

local panes = helpers.panes

local function withExample(name, others, env)
  others[".config/lunette/layouts/" .. name .. ".lua"] =
    assert(files.read("config/layouts/" .. name .. ".lua"))
  return Server.start({ files = others, env = env })
end

describe("the example", function()
  it("of the manual comes up", function()
    local server <close> = helpers.world(manual.examples("docs/layouts.md")[1], {
      files = {
        ["src/shop/README"] = "",
        ["bin/nvim"] = "#!/bin/sh\nexec cat\n",
        ["bin/make"] = '#!/bin/sh\necho "$1 on $PORT: accepting connections"\nexec cat\n',
      },
    })
    server:ok("up", "-d", "app.lua", "-x", "200", { env = { PATH = server:path("bin:") .. server.env.PATH } })
    server:expectCapture(panes(server).api.id, "serve on 3000")
    server:expectCapture("shop:git", "git status")
  end)

  it("dev opens an editor in a folder", function()
    local server <close> = withExample("dev", { ["shop/x"] = "" }, { EDITOR = "touch edited" })
    server:ok("up", "-d", "dev", "shop/")
    server:expectFile("shop/edited")
    assert.equal(3, #helpers.places(server, "shop"))
  end)

  it("procfile runs each line", function()
    local server <close> = withExample("procfile", {
      ["shop/Procfile"] = "\u{feff}web: echo $PORT >web; cat\r\n# off: true\r\n\r\njobs: echo $PORT >jobs; cat\r\n",
    })
    server:ok("up", "-d", "procfile", { cwd = "shop" })
    server:expectFile("shop/web", "5000")
    server:expectFile("shop/jobs", "5100")
    assert.equal(2, #panes(server))
  end)

  it("stack feeds its worker", function()
    local server <close> = withExample("stack", {})
    local port = helpers.freePort()
    server:ok("up", "-d", "stack", port)
    server:expectCapture(panes(server).worker.id, "hello")
    server:expectCapture("stack:console", port .. ">")
    server:ok("down", "stack")
  end)
end)
