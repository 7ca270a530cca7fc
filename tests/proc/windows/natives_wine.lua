-- The primitives on Windows, against real processes.
local natives = require("lunette.natives")
local task = require("lunette.task")
local uv = require("luv")
local wait = require("tests.support.wait")

local BUILD = os.getenv("LUNETTE_BUILD"):gsub("/", "\\")
local ACTOR, MSYS2 = BUILD .. "\\actor", BUILD .. "\\msys2\\Library\\usr\\bin"
local CANCELLED, TIMED_OUT = { cancelled = true, timedOut = false }, { cancelled = false, timedOut = true }

local folder, pty

local function remove(path)
  for name, kind in uv.fs_scandir_next, uv.fs_scandir(path) do
    (kind == "directory" and remove or uv.fs_unlink)(path .. "\\" .. name)
  end
  uv.fs_rmdir(path)
end

---Makes the host's environment these variables and the one that Windows cannot do without.
local function setHost(variables)
  variables.SystemRoot = os.getenv("SystemRoot")
  task.context().env = variables
end

before_each(function()
  folder, pty = assert(uv.fs_mkdtemp(uv.os_tmpdir() .. "\\lunette-spec-XXXXXX")), natives.PtySession.new()
  setHost({ PATH = ACTOR })
end)

after_each(function()
  task.context().env = nil
  remove(folder)
end)

local function start(owner, command, options)
  local run = { text = "" }
  options = options or {}
  options.command = command
  run.task = (owner.run or owner.start)(owner, options, function(text)
    run.text = run.text .. text
  end)
  function run.expect(pattern)
    return wait(function()
      return run.text:gsub("\27%[[%d;?]*%a", ""):match(pattern)
    end, function()
      return ("%q in %q"):format(pattern, run.text)
    end)
  end
  return run
end

local function failure(run)
  return select(2, pcall(run.task.wait, run.task))
end

local function alive(pid)
  return uv.kill(tonumber(pid), 0) == 0
end

describe("process trees", function()
  it("are listed parents first, and ended whatever the signal", function()
    local run = start(pty, "chain 3")
    run.expect("chain:%d+%.")
    local pids = {}
    for pid in run.text:gmatch(":(%d+)%.") do
      pids[#pids + 1] = tonumber(pid)
    end
    assert.same({ table.unpack(pids, 2) }, natives.listDescendants(pids[1]))
    assert.equal(4, natives.killTree(pids[1], 1))
    assert.equal(1, run.task:wait().exitCode)
    wait(function()
      return not (alive(pids[2]) or alive(pids[3]) or alive(pids[4]))
    end)
  end)

  it("give nothing for an unknown pid or a bad argument", function()
    for _, pid in ipairs({ 0, -1, 1, 0x7ffffff0, "x" }) do
      assert.same({ {}, 0 }, { natives.listDescendants(pid), natives.killTree(pid, 0) })
    end
  end)
end)

describe("a PtySession", function()
  it("gives the output and the exit code, and can be used again", function()
    local run = start(pty, 'print a"quoted"word')
    assert.same({ exitCode = 0, cancelled = false, timedOut = false }, run.task:wait())
    run.expect('a"quoted"word')
    assert.equal(7, start(pty, "exit 7").task:wait().exitCode)
  end)

  it("has its size, and takes input", function()
    local run = start(pty, "size", { cols = 1, rows = 30 })
    run.expect(":20x30%.")
    pty:write("typed\r")
    run.expect("typed:20x30%.")
    pty:write("quit\r")
    assert.equal(0, run.task:wait().exitCode)
  end)

  it("resizes", function()
    if os.getenv("WINEPREFIX") then
      return pending("resizes: Wine 8 does not implement ResizePseudoConsole")
    end
    local run = start(pty, "size")
    run.expect(":120x40%.")
    pty:resize(50, 10)
    pty:write("now\r")
    run.expect("now:50x10%.")
    pty:kill()
    run.task:wait()
  end)

  it("is ended with its orphans by kill, and by a timeout", function()
    local run = start(pty, "orphan")
    local orphan, root = run.expect("chain:(%d+)%."), run.expect("orphan:(%d+)%.")
    pty:kill()
    assert.same(CANCELLED, run.task:wait())
    assert.is_false(alive(orphan) or alive(root))
    assert.same(TIMED_OUT, start(pty, "chain 0", { timeoutMs = 100 }).task:wait())
  end)

  it("fails for a bad cwd, and with no sh", function()
    assert.matches("^Failed to spawn PTY command: C:\\no", failure(start(pty, "exit 0", { cwd = "C:\\no" })))
    setHost({ PATH = folder })
    assert.matches("^Failed to spawn PTY command: sh.exe", failure(start(pty, "exit 0")))
    assert.matches("^Failed to initialize shell: ", failure(start(natives.Shell.new(), ":")))
  end)
end)

describe("PATH", function()
  local function path(env)
    assert.equal(0, start(pty, "env PATH", { cwd = folder, env = env }).task:wait().exitCode)
    local file <close> = assert(io.open(folder .. "\\value", "rb"))
    return file:read("a")
  end

  local function installGit()
    local git = folder .. "\\Git"
    for _, name in ipairs({ "", "\\cmd", "\\usr", "\\usr\\bin" }) do
      assert(uv.fs_mkdir(git .. name, 511))
    end
    assert(uv.fs_copyfile(ACTOR .. "\\sh.exe", git .. "\\cmd\\git.exe"))
    assert(uv.fs_copyfile(ACTOR .. "\\sh.exe", git .. "\\usr\\bin\\sh.exe"))
    return git
  end

  it("is one variable, merged from every spelling without duplicates", function()
    setHost({ PATH = ACTOR .. ";C:\\É;;c:\\é\\", Path = ACTOR:upper() .. ";C:\\b" })
    local value = path()
    assert.matches("^PATH=[^\n]*\n$", value)
    assert.equal(2, select(2, value:gsub(";", "")))
    assert.matches("C:\\b", value, 1, true)
    assert.equal("path=" .. ACTOR .. "\n", path({ path = ACTOR }))
  end)

  it("gains those of Git's folders that exist, found by git.exe", function()
    local git = installGit()
    setHost({ PATH = git .. "\\CMD" })
    assert.equal(("PATH=%s\\CMD;%s\\usr\\bin\n"):format(git, git), path())
  end)

  it("gains them from the registry", function()
    local git, key = installGit(), "HKCU\\SOFTWARE\\GitForWindows"
    if os.execute("reg query " .. key .. " >NUL 2>&1") then
      return pending("Git is installed: its key is left alone")
    end
    assert(os.execute(("reg add %s /v InstallPath /d %s /f >NUL"):format(key, git)))
    finally(function()
      os.execute("reg delete " .. key .. " /f >NUL")
    end)
    setHost({ PATH = "C:\\a" })
    assert.equal(("PATH=C:\\a;%s\\cmd;%s\\usr\\bin\n"):format(git, git), path())
  end)
end)

describe("a Shell", function()
  if not uv.fs_stat(MSYS2 .. "\\bash.exe") then
    return pending("needs MSYS2's bash, which micromamba installs")
  end
  local shell
  before_each(function()
    setHost({ PATH = MSYS2 })
    shell = natives.Shell.new({ sessionEnv = { A = "session" } })
  end)

  local function run(command, options)
    local started = start(shell, command, options)
    local code = started.task:wait().exitCode
    return { started.text, code }
  end

  it("keeps its variables, functions and directory", function()
    assert.same(
      { "é\nerr\n", 1 },
      run("x=1; f() { echo $x $A; }; echo é; echo err >&2; false", { cwd = folder })
    )
    assert.same(
      { "1 session " .. "run\n", 0 },
      run("printf '%s %s ' $x $A; echo $B", { env = { B = "run" } })
    )
    assert.same({ "1 session\n" .. folder:match("[^\\]*$") .. "\n", 0 }, run('f; echo "$B${PWD##*/}"'))
    run("exit")
  end)

  it("keeps the session after a syntax error, and drops it after exit or return", function()
    assert.equal(2, run("x=1\nif then")[2])
    assert.same({ "1\n", 3 }, run("echo $x; exit 3"))
    assert.same({ "\n", 4 }, run("echo $x; x=2; return 4"))
    assert.same({ "\n", 0 }, run("echo $x; exit"))
  end)

  it("runs one command with much output", function()
    local result = natives.run("for ((i = 0; i < 300; i++)); do printf '%1000s' ''; done")
    assert.same({ 0, 300000 }, { result.exitCode, #result.output })
  end)

  it("is cancelled", function()
    local started = start(shell, "echo ready; while :; do :; done")
    started.expect("ready")
    shell:abort()
    assert.same(CANCELLED, started.task:wait())
    assert.same({ "a\n", 0 }, run("echo a; exit"))
  end)

  pending("gives PtySession its sh: MSYS2 hangs on a pseudo-console of Wine's")
  pending("runs other programs, pipelines and background jobs: MSYS2 cannot fork under Wine")
end)
