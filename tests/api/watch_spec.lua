local H = require("tests.api.helpers")
local files = require("tests.support.files")

---Starts a script that prints each batch of changes on a line, by the paths under the home.
local function watch(server, arguments)
  local code = [[lunette.watch(%s, function(changed)
    print((table.concat(changed, " "):gsub(os.getenv("HOME"):gsub("%%p", "%%%%%%0") .. "/", ""))) end, %s)
    print("on") lunette.sleep(1e9)]]
  local script = server:spawn("eval", code:format(table.unpack(arguments)))
  script:expectText("on\n")
  return script
end

describe("watch", function()
  it("sees a whole tree, with folders that come later, but not hidden or ignored names", function()
    local tree = { ["src/a/b/old"] = "", ["src/.git/x"] = "", ["src/build/x"] = "" }
    for i = 1, 120 do
      tree["src/many/" .. i .. "/file"] = ""
    end
    local server <close> = H.start({ files = tree })
    local script = watch(server, { "'src'", "{ ignore = '^build$' }" })
    for _, path in ipairs({ ".git/x", "build/x", "a/.swap", "a/old~", "a/b/old" }) do
      server:write("src/" .. path, "new")
    end
    script:expectText("on\nsrc/a/b/old\n")
    server:write("src/many/99/file", "new")
    script:expectText("src/many/99/file\n")
    for _, name in ipairs({ "one", "two" }) do
      files.remove(server:path("src/later"))
      script.stdout = ""
      server:write("src/later/deep/first", "")
      server:waitUntil(function()
        server:eval("lunette.sleep(150)")
        server:write("src/later/deep/" .. name, "")
        return script.stdout:find("src/later/deep/" .. name, 1, true)
      end)
    end
  end)

  it("follows one file through saves that rename", function()
    local server <close> = H.start({ files = { [".env"] = "" } })
    local script = watch(server, { "'.env'", "nil" })
    for count = 1, 2 do
      assert(os.rename(server:write("draft", ""), server:path(".env")))
      script:expectText("on\n" .. (".env\n"):rep(count))
    end
  end)

  it("raises for what does not exist", function()
    local server <close> = H.start()
    H.fails(server:cli("eval", "lunette.watch('absent', print)"), 1, "cannot watch absent: ENOENT")
  end)
end)
