-- What a session keeps, and each way in which a command can end.
local files = require("tests.support.files")
local helpers = require("tests.proc.helpers")
local natives = require("lunette.natives")
local uv = require("luv")
local wait = require("tests.support.wait")

local failure = helpers.failure

describe("a Shell", function()
  local folder = helpers.folder()
  local shell
  before_each(function()
    shell = natives.Shell.new()
  end)

  local function run(options)
    return helpers.run(shell, options)
  end

  ---Returns the text and the exit code or the error, and whether the session was kept.
  local function outcome(options)
    run("marker=kept")
    local ok, text, code = pcall(run, options)
    return { text = text, code = ok and code or nil, kept = run('echo -n "${marker-}"') == "kept" }
  end

  it("starts no process until its first run", function()
    local before = #natives.listDescendants(uv.os_getpid())
    natives.Shell.new()
    assert.equal(before, #natives.listDescendants(uv.os_getpid()))
  end)

  it("is a non-interactive bash with no terminal, that reads the null device", function()
    assert.equal("bash --noprofile --norc\n", (run("ps -o args= -p $$")))
    assert.equal("no\n", (run("[[ $- == *i* ]] || echo no")))
    assert.equal("none\n", (run("{ : </dev/tty; } 2>/dev/null || echo none")))
    assert.equal("null\n", (run("cat; [[ /dev/stdin -ef /dev/null ]] && echo null")))
  end)

  it("gives commands no descriptor but the standard three", function()
    assert.equal("", (run("bash -c 'for fd in {3..99}; do [[ -e /dev/fd/$fd ]] && echo $fd; done'")))
  end)

  it("sends both streams through one pipe, in order", function()
    assert.equal("1\n2\n3\n", (run("echo 1; echo 2 >&2; echo 3")))
  end)

  it("keeps the directory, variables, functions, options, traps and jobs", function()
    run("cd /usr; a=1; declare -A b=([k]=2); f() { echo 3; }; set -o pipefail; set -- p; trap 'echo 4' USR1")
    run("sleep 30 >/dev/null 2>&1 &")
    local text =
      run("pwd; echo $a ${b[k]} $1; f; false | true; echo $?; kill -USR1 $$; jobs -p | wc -l; kill %1")
    assert.equal("/usr\n1 2 p\n3\n1\n4\n1\n", (text:gsub(" +1\n$", "1\n")))
  end)

  it("queues overlapping runs in order", function()
    local runs = {}
    for i = 1, 20 do
      runs[i] = helpers.start(shell, "echo $((++n))")
    end
    for i = 20, 1, -1 do
      runs[i].task:wait()
      assert.equal(i .. "\n", runs[i].text)
    end
  end)

  it("takes source of any length and with any byte but NUL", function()
    assert.equal("300000\n", (run("x=" .. ("a"):rep(300000) .. "; echo ${#x}")))
    assert.equal("\1\127'\\!\n", (run("cat <<'END'\n\1\127'\\!\nEND")))
    assert.same({ text = "", code = 0, kept = true }, outcome(""))
    assert.equal(127, outcome("--help").code)
  end)

  describe("keeps the session", function()
    it("whatever the status", function()
      assert.same({ text = "", code = 7, kept = true }, outcome("(exit 7)"))
      assert.same({ text = "", code = 5, kept = true }, outcome("f() { return 5; }; f"))
      assert.same({ text = "", code = 0, kept = true }, outcome("for i in 1 2; do break; done"))
      assert.equal(128 + 9, outcome("bash -c 'kill -9 $$'").code)
    end)

    for _, source in ipairs({
      "if then",
      "echo 'open",
      'echo "open',
      "(",
      "{ echo",
      "[[ a",
      "case a in",
      "for i in",
    }) do
      it("after the syntax error " .. source, function()
        local result = outcome("echo ran\n" .. source)
        assert.same({ 2, true }, { result.code, result.kept })
        assert.matches("^ran\n.*line %d", result.text)
      end)
    end

    it("after an open here-document or a final backslash", function()
      assert.is_true(outcome("cat <<END\ntext").kept)
      assert.is_true(outcome("echo a \\").kept)
    end)
  end)

  for source, code in pairs({
    ["exit 3"] = 3,
    ["exit 0"] = 0,
    ["return 4"] = 4,
    ["return"] = 0,
    ["break"] = 0,
    ["break 2"] = 0,
    ["continue"] = 0,
    ["exec bash -c 'exit 6'"] = 6,
    ["set -e; (exit 8)"] = 8,
    [": ${unset_name:?} 2>/dev/null"] = 1,
    ["kill -9 $$"] = 137,
  }) do
    it("drops the session after " .. source, function()
      local result = outcome("echo before\n" .. source .. "\necho after")
      assert.same({ code, false }, { result.code, result.kept })
      assert.matches("^before\n", result.text)
      assert.not_matches("after", result.text)
    end)
  end

  it("drops the session after any final failure under set -e", function()
    assert.same({ text = "", code = 1, kept = false }, outcome("set -e; ! true"))
  end)

  it("learns of bash's death though a subshell holds its descriptors", function()
    local text, code = run("(sleep 30; :) & echo $!; kill -9 $$")
    assert.equal(137, code)
    natives.killTree(tonumber(text), 9)
  end)

  it("makes a fresh session if bash died while idle", function()
    local pid = tonumber((run("echo $$")))
    uv.kill(pid, "sigkill")
    while helpers.alive(pid) do
      uv.sleep(1) -- the loop must not run, or it would see the exit first
    end
    assert.equal("ok\n", (run("echo ok")))
  end)

  it("shows what an EXIT trap prints", function()
    assert.equal("a\nbye\n", (run("trap 'echo bye' EXIT; echo a; exit")))
    assert.equal("bye\n", (run("set -e; trap 'echo bye >&2' EXIT; false")))
    assert.equal("a\nbye\n", natives.run("trap 'echo bye' EXIT; echo a").output)
    assert.equal(3, natives.run("trap 'exit 9' EXIT; (exit 3)").exitCode)
  end)

  it("keeps the warnings of a starting bash out of the output", function()
    local host = helpers.lua("io.write(natives.run('echo a; exit').output)", { LC_ALL = "no_SUCH" })
    assert.equal("a\n", host:wait().stdout)
  end)

  it("keeps `exec >file` for the run and `exec 3>file` for the session", function()
    run({ command = "exec >one 3>three; echo a", cwd = folder.path })
    assert.equal("b\n", (run("echo b; echo c >&3")))
    assert.same({ "a\n", "c\n" }, { files.read(folder.path .. "/one"), files.read(folder.path .. "/three") })
    run("exec <&- >&- 2>&-")
    assert.equal("d\n", (run("echo d")))
  end)

  it("keeps its own lines out of traces and traps", function()
    for _, setting in ipairs({ "set -x", "set -v", "trap 'echo trapped' ERR", "trap 'echo trapped' RETURN" }) do
      shell = natives.Shell.new()
      run(setting)
      local text = run({ command = "false", env = { HOME = "/" }, cwd = "/" })
      assert.is_true(text == "" or text:find("^[+ ]*false\n$") ~= nil or text == "trapped\n", text)
    end
  end)

  for _, setting in ipairs({
    "set -eu",
    "set -a",
    "set -C",
    "set -f",
    "set -m",
    "set -k",
    "coproc cat >/dev/null 2>&1",
    "set -o posix",
    "IFS=S0e",
    "PATH=",
    "shopt -s expand_aliases; alias builtin=false eval=false printf=false",
    'for f in cd eval export unset printf declare exit . :; do eval "function $f { builtin echo no; }" || break; done',
  }) do
    it("works after " .. setting, function()
      run("marker=kept; " .. setting)
      local options = { command = 'echo "$marker $HOME $PWD"', env = { HOME = "/h" }, cwd = "/usr" }
      assert.same({ "kept /h /usr\n", 0 }, { table.unpack({ run(options) }, 1, 2) })
      assert.equal("", (run("/usr/bin/env | { while read -r v; do [[ $v != __* ]] || echo $v; done; }")))
    end)
  end

  describe("cwd", function()
    it("starts as the host's, and stays", function()
      assert.equal(uv.cwd() .. "\n", (run("pwd")))
      run({ command = ":", cwd = folder.path })
      assert.equal(folder.path .. "\n", (run("pwd")))
    end)

    it("is only ever a path", function()
      run({ command = "CDPATH=/", cwd = folder.path })
      for _, name in ipairs({ "-", "usr", "a 'b' $(c)\n*", "~" }) do
        files.makeFolder(uv.fs_realpath((run('echo -n "$PWD"'))) .. "/" .. name)
        assert.equal(name, (run({ command = 'echo -n "${PWD##*/}"', cwd = name })))
      end
    end)

    it("that cannot be entered fails, runs nothing and drops the session", function()
      local result = outcome({ command = "touch " .. folder.path .. "/ran", cwd = "/no/such" })
      assert.same({ text = "Failed to set cwd: /no/such: No such file or directory", kept = false }, result)
      assert.same({}, files.list(folder.path))
      assert.matches("^Failed to set cwd: ", failure(run, { command = ":", cwd = "" }))
    end)
  end)

  describe("env", function()
    local DESCRIBE = "declare -p plain exported array number empty absent 2>/dev/null"

    for _, command in ipairs({
      ":",
      "plain=x exported=x absent=x",
      "unset plain exported array",
      "declare -x plain absent; export -n exported; declare -a empty=(1)",
      "set -o posix",
    }) do
      it("is undone after " .. command, function()
        run("plain=1; export exported=2; array=(a 'b $c' $'\\n)'); declare -i number=3; export empty")
        local before = run(DESCRIBE)
        local env = { plain = "p", exported = "e", array = "a", number = "n", empty = "y", absent = "'\n$x" }
        local text =
          run({ command = "for n in plain number absent; do printenv $n; done; " .. command, env = env })
        assert.equal("p\nn\n'\n$x\n", text)
        assert.equal(before, (run(DESCRIBE)))
      end)
    end

    it("leaves alone what a name reference points to", function()
      run("target=1; declare -n ref=target")
      assert.equal("x 1\n", (run({ command = "echo $ref $target", env = { ref = "x" } })))
      assert.equal("1\n", (run("echo $ref")))
    end)

    it("fails for a name that is no identifier, or is read-only", function()
      for _, name in ipairs({ "", "1a", "a-b", "a=b", "a[0]", "$(x)" }) do
        local result = outcome({ command = ":", env = { [name] = "" } })
        assert.matches("^Failed to set env: .* is not a shell identifier", result.text)
        assert.is_false(result.kept)
      end
      assert.matches(
        "^Failed to set env: ",
        failure(natives.run, { command = ":", sessionEnv = { ["a b"] = "" } })
      )
      run("readonly fixed=1")
      assert.same(
        { text = "Failed to set env: fixed is read-only", kept = false },
        outcome({ command = ":", env = { fixed = "2" } })
      )
    end)

    it("fails if the command made a name read-only", function()
      assert.same(
        { text = "Failed to pop env scope: a is read-only", kept = false },
        outcome({ command = "readonly a", env = { a = "1" } })
      )
    end)

    it("lies over sessionEnv, which lies over the host's", function()
      shell = natives.Shell.new({ sessionEnv = { HOME = "session", A = "session" } })
      assert.equal("session run\n", (run({ command = "bash -c 'echo $HOME $A'", env = { A = "run" } })))
      assert.equal("session\n", (run("echo $A; A=changed")))
      assert.equal("changed\n", (run("echo $A; exit")))
      assert.equal("session " .. os.getenv("PATH") .. "\n", (run("echo $A $PATH")))
    end)

    it("leaves the names that bash sets out of all three", function()
      local names = [[BASH_FUNC_f%% BASH_ENV ENV HISTFILE HISTTIMEFORMAT HISTCMD PS0 PS1 PS2 PS4 READLINE_LINE
        READLINE_POINT BASH BASHOPTS BASH_ALIASES BASH_ARGV0 BASH_CMDS BASH_SOURCE BASH_SUBSHELL BASH_VERSINFO
        BASH_VERSION SHELLOPTS SHLVL SHELL COMP_WORDBREAKS DIRSTACK EPOCHREALTIME EPOCHSECONDS FUNCNAME GROUPS IFS
        LINENO MACHTYPE OSTYPE OPTERR OPTIND PIPESTATUS PPID PWD OLDPWD RANDOM SRANDOM SECONDS UID EUID HOSTNAME
        HOSTTYPE]]
      local env = { KEPT = "() { :; } #leaked" }
      for name in names:gmatch("%S+") do
        env[name] = env.KEPT
      end
      local command = "{ env; declare -F; } | grep 'leak[e]d\\|^declare' | cut -d= -f1"
      assert.equal("KEPT\n", natives.run({ command = command, env = env }).output)
      assert.equal("KEPT\n", natives.run({ command = command, sessionEnv = env }).output)
      local host = helpers.lua(("io.write(natives.run(%q).output)"):format(command), env)
      assert.equal("KEPT\n", host:wait().stdout)
    end)
  end)

  describe("snapshotPath", function()
    local function snapshot(text)
      local path = files.write(folder.path .. "/snapshot", text)
      shell = natives.Shell.new({ snapshotPath = path, sessionEnv = { A = "a" } })
    end

    it("is sourced once for each session, after sessionEnv, unheard", function()
      snapshot("echo noise; echo noise >&2; cat; declare seen=$seen$A; false")
      assert.equal("a\n", (run("echo $seen")))
      assert.equal("a\n", (run("echo $seen; exit")))
      assert.equal("a\n", (run("echo $seen")))
    end)

    it("fails if it cannot be read, or ends the shell", function()
      for _, path in ipairs({ folder.path .. "/missing", folder.path, "bash" }) do
        assert.matches(
          "^Failed to source snapshot: ",
          failure(natives.run, { command = ":", snapshotPath = path })
        )
      end
      snapshot("exit 5")
      assert.equal("Failed to source snapshot: it ended the shell with status 5", failure(run, ":"))
    end)

    it("fails if it leaves a live process that takes no commands", function()
      snapshot("echo $$ >" .. folder.path .. "/pid; exec sleep 30")
      assert.matches("^Shell execution failed: ", failure(run, "#" .. ("x"):rep(2000000)))
      assert.is_false(helpers.alive(tonumber((files.read(folder.path .. "/pid")))))
    end)
  end)

  it("fails if bash cannot start", function()
    local host = helpers.lua("print(pcall(natives.run, ':'))", { PATH = folder.path })
    assert.equal("false\tFailed to initialize shell: bash: no such file or directory\n", host:wait().stdout)
  end)

  it("fails without descriptors, and works again with them", function()
    local host = helpers.lua([[
      local shell, held = natives.Shell.new(), {}
      shell:run({ command = ":" }):wait()
      require("tests.proc.native").fileLimit(64)
      local pty = natives.PtySession.new()
      repeat
        local file = io.open("/dev/null")
        held[#held + 1] = file
      until not file
      for _, task in ipairs { shell:run { command = ":" }, pty:start { command = ":" } } do
        print(select(2, pcall(task.wait, task)))
      end
      for _, file in ipairs(held) do file:close() end
      print(shell:run({ command = ":" }):wait().exitCode)]])
    assert.equal(
      "Failed to create output pipe: too many open files\nFailed to open PTY: too many open files\n0\n",
      host:wait().stdout
    )
  end)

  describe("and the collector", function()
    it("let an idle bash exit", function()
      local pid = run("echo $$")
      shell = nil
      wait(function()
        collectgarbage()
        return not helpers.state(tonumber(pid))
      end)
    end)

    it("leave a running command alone", function()
      shell:run({ command = "until [[ -e go ]]; do sleep 0.01; done; echo a; touch done", cwd = folder.path })
      natives.PtySession
        .new()
        :start({ command = "until [ -e go ]; do sleep 0.01; done; touch pty", cwd = folder.path })
      shell = nil
      uv.run("nowait")
      collectgarbage()
      collectgarbage()
      files.write(folder.path .. "/go", "")
      wait(function()
        return #files.list(folder.path) == 3
      end)
    end)

    it("let a script end, and its loop, with an idle shell or a background job", function()
      local host = helpers.lua([[
        local shell = natives.Shell.new()
        shell:run({ command = "sleep 30 & echo $!" }, io.write):wait()
        uv.run()
        natives.executeShell { command = "sleep 0.1" }
        natives.PtySession.new():start { command = "sleep 0.1" }]])
      assert.equal(0, host:wait().status)
      assert.equal(1, natives.killTree(tonumber(host.stdout), 9))
    end)
  end)
end)
