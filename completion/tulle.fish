# Completion for fish. The command itself knows what may come next.
function __tulle_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex '^~' $HOME -- $words[1])
    set -l answer ($program _complete $words[2..] "$typed" 2>/dev/null)
    set -l option (string match --regex -- '^-[^=]*=' "$typed")
    set -l value (string replace --regex -- '^-[^=]*=' '' "$typed")
    set -l offers $answer[2..]
    switch "$answer[1]"
        case files
            set --append offers (__fish_complete_path "$value")
        case folders
            set --append offers (__fish_complete_directories "$value")
    end
    string join \n -- "$option"$offers
end

complete --command tulle --no-files --arguments '(__tulle_complete)'
