local Process = require("tests.support.process")
local files = require("tests.support.files")
local helpers = require("tests.proc.helpers")
local native = require("tests.proc.native")
local natives = require("lunette.natives")
local uv = require("luv")
local wait = require("tests.support.wait")

local folder = helpers.folder()

local function token()
  return "SPEC_TOKEN=" .. folder.path
end

after_each(function()
  native.kill(9, { token = token() })
end)

local function start(argv, readyCount)
  local process = Process.start(argv, { env = { token(), "PATH=" .. os.getenv("PATH") }, cwd = folder.path })
  process:expectText(("ready\n"):rep(readyCount or 1))
  return process
end

local function bash(source)
  return start({ "bash", "-c", source })
end

---Asks ps for the parent of each process, and for the living members of a process group.
local function census(group)
  local parents, members = {}, {}
  local ps <close> = io.popen("ps -A -o pid=,ppid=,pgid=,stat=")
  for pid, parent, pgid, state in ps:read("a"):gmatch("(%d+) +(%d+) +(%d+) +(%a)") do
    parents[tonumber(pid)] = tonumber(parent)
    if tonumber(pgid) == group and state ~= "Z" then members[#members + 1] = tonumber(pid) end
  end
  return parents, members
end

local function expectGroupGone(group)
  wait(function()
    return #select(2, census(group)) == 0
  end)
end

local SIZE = 150

local function describeWalk(name, trees)
  describe(name, function()
    for _, shape in ipairs({ "wide", "deep", "threads" }) do
      it("lists and kills a " .. shape .. " tree, parents first and each once", function()
        local count = shape == "threads" and 4 or SIZE
        local root = start({ helpers.family, shape, tostring(count) }, shape == "threads" and count or 1)
        local parents, seen = census(), { [root.pid] = true }
        local listed = trees.listDescendants(root.pid)
        assert.equal(count, #listed)
        for _, pid in ipairs(listed) do
          assert.is_true(seen[parents[pid]] and not seen[pid])
          seen[pid] = true
        end
        assert.equal(count + 1, trees.killTree(root.pid, 15))
        assert.equal(128 + 15, root:wait().status)
        expectGroupGone(root.pid)
      end)
    end

    it("lets no child escape that is forked during the walk", function()
      for _, signal in ipairs({ 9, 15, 9, 15 }) do
        local root = start({ helpers.family, "growing", tostring(SIZE) })
        trees.killTree(root.pid, signal)
        expectGroupGone(root.pid)
      end
    end)
  end)
end

describeWalk("the walk of a process tree", natives)

if package.searchpath("tests.proc.scan", package.cpath) then
  local scan = require("tests.proc.scan")
  describeWalk("the walk on a kernel without children files", scan)

  it("that walk has asked for the file, and was refused", function()
    scan.listDescendants(uv.os_getpid())
    assert.is_true(scan.wasRefused())
  end)
end

describe("killTree", function()
  it("sends the signal that it is given, and leaves a handler of SIGTERM running", function()
    local root = bash("trap 'echo term' TERM; trap 'echo hup' HUP; echo ready; while :; do sleep 0.01; done")
    assert.is_true(natives.killTree(root.pid, 15) >= 1)
    root:expectText("term")
    natives.killTree(root.pid, 1)
    root:expectText("hup")
  end)

  it("is not misled by a program's name", function()
    uv.fs_symlink(helpers.family, folder.path .. "/a) S 1 (\n")
    local root = start({ folder.path .. "/a) S 1 (\n", "deep", "2" })
    assert.equal(3, natives.killTree(root.pid, 0))
  end)

  it("does not count a zombie", function()
    local root = bash("(until [[ -e go ]]; do sleep 0.01; done) & echo $! ready; exec sleep 30")
    wait(function()
      return native.describe(root.pid) == "sleep"
    end)
    files.write(folder.path .. "/go", "")
    helpers.expectGone(root.stdout:match("%d+"))
    assert.equal(1, natives.killTree(root.pid, 0))
  end)

  it("never signals its caller", function()
    local host = helpers.lua([[
      local child = io.popen("exec sleep 30")
      print(natives.killTree(uv.os_getpid(), 9), child:close())]])
    assert.equal("1\tnil\tsignal\t9\n", host:wait().stdout)
  end)

  -- Signal 0 tries the guards without harm if one should fail.
  it("gives 0 for pids up to 1, unknown pids and bad arguments, as listDescendants gives none", function()
    local gone = bash("echo ready"):wait().pid
    local root = bash("echo ready; exec sleep 30")
    for _, pid in ipairs({
      0,
      -1,
      -root.pid,
      gone,
      root.pid + 0.5,
      root.pid + (1 << 32),
      0 / 0,
      "x",
      {},
      false,
    }) do
      assert.equal(0, natives.killTree(pid, 0))
      assert.same({}, natives.listDescendants(pid))
    end
    assert.equal(0, natives.killTree(1, 0))
    assert.equal(0, natives.killTree())
    assert.same({}, natives.listDescendants())
    for _, signal in ipairs({ -1, -2, 1000, 9.5, "9", "sigkill", false }) do
      assert.equal(0, natives.killTree(root.pid, signal))
    end
    assert.equal(0, natives.killTree(root.pid))
    assert.matches("[SR]", helpers.state(root.pid))
  end)
end)

describe("a query for a pane's processes", function()
  it("finds orphans by their session, and daemons by their token", function()
    local root = bash([[
      (env -i sh -c 'echo $$ orphan; exec sleep 30' &); (setsid sh -c 'echo $$ daemon; exec sleep 30' &)
      echo ready; exec sleep 30]])
    root:expectText("orphan")
    root:expectText("daemon")
    assert.equal(1, native.kill(0, { pid = root.pid }))
    assert.equal(2, native.kill(0, { session = root.pid }))
    assert.equal(0, native.kill(0, { token = token():sub(1, -2) }))
    assert.equal(0, native.kill(0, {}))
    wait(function() -- a process shows no environment in the middle of an exec
      return native.kill(0, { token = token() }) == 2
    end)
    assert.equal(3, native.kill(9, { pid = root.pid, session = root.pid, token = token() }))
    helpers.expectGone(root.stdout:match("(%d+) orphan"))
    helpers.expectGone(root.stdout:match("(%d+) daemon"))
  end)

  it("spares a named daemon and all below it", function()
    local root = bash(("(exec -a spared-daemon %s deep 2) & exec sleep 30"):format(helpers.family))
    local spared = natives.listDescendants(root.pid)
    assert.equal(1, native.kill(9, { pid = root.pid, session = root.pid, token = token(), spare = "spared" }))
    assert.equal(3, #spared)
    for _, pid in ipairs(spared) do
      assert.matches("[SR]", helpers.state(pid))
    end
  end)
end)
