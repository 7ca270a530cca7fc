# Completion for lunette. The binary knows the commands, their options, and the live sessions.

function __lunette_complete
    set --local words (commandline --tokenize --cut-at-cursor --current-process)
    set --local word (commandline --current-token --cut-at-cursor)
    set --local previous $words[-1]
    set --local lunette (string replace --regex '^~' $HOME -- $words[1])
    set --local command
    while set --erase words[1]; and set --query words[1]
        switch $words[1]
            case --
                __fish_complete_path $word
                return
            case -S -f
                set --append lunette (string replace --regex '^~' $HOME -- $words[1..2])
                set --erase words[1]
            case '-*'
            case '*'
                set --query command[1]; or set command $words[1]
        end
    end

    switch "$previous,$command,$word"
        case '-S,*' '-f,*' '-c,*'
            __fish_complete_path $word
        case '-t,*'
            $lunette complete targets
        case '*,-*'
            $lunette help $command | string match --all --regex '(?<=^|[\[ |])--?[a-zA-Z][a-z-]*'
        case '*,,*'
            $lunette complete commands
        case '*,attach,*' '*,down,*'
            $lunette complete sessions
        case '*,up,*'
            $lunette complete layouts
            __fish_complete_suffix .lua
        case '*'
            __fish_complete_path $word
    end 2>/dev/null
end

complete --command lunette --no-files --arguments '(__lunette_complete)'
