# Marks fish's prompts and commands (OSC 133) and reports its directory (OSC 7).
# fish reads this after the user's configuration.

# From version 4 it does so by itself.
string match --quiet '3.*' $version; or return 0

function __lunette_preexec --on-event fish_preexec
    set --local line (string sub --length 4096 -- $argv[1] | string collect)
    printf '\e]133;C;cmdline_url=%s\a' (string escape --style=url -- "$line")
end

function __lunette_postexec --on-event fish_postexec
    printf '\e]133;D;%d\a' $status
end

set --global __lunette_prompts 0

function __lunette_prompt --on-event fish_prompt
    printf '\e]7;file://%s%s\a' $hostname (string escape --style=url -- $PWD)

    functions --query fish_prompt; or return
    test (functions --details fish_prompt) = (status filename); and return
    # The prompt is new. It may call a copy of an earlier wrapper, so each copy has a name of its own.
    set __lunette_prompts (math $__lunette_prompts + 1)
    set --local inner __lunette_prompt_$__lunette_prompts
    functions --copy fish_prompt $inner
    function fish_prompt --inherit-variable inner
        set --local lines ($inner | string replace --all --regex '\e]133;[AB]\a' '')
        set --query lines[1]; or set lines ''
        set lines[1] \e']133;A'\a$lines[1]
        set lines[-1] $lines[-1]\e']133;B'\a
        printf '%s\n' $lines
    end
end
