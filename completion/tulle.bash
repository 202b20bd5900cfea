# Completion for bash. The command itself knows what may come next.
_tulle() {
    local words=() word paths joins=false
    # Bash splits --name=value into three words.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
        if [[ ${#words[@]} -gt 0 && ($word == = || $joins == true) ]]; then
            words[${#words[@]} - 1]+=$word
        else
            words+=("$word")
        fi
        [[ $word == = ]] && joins=true || joins=false
    done
    COMPREPLY=()
    {
        read -r paths
        while IFS=$'\t' read -r word _; do COMPREPLY+=("$word"); done
    } < <("${1/#\~/$HOME}" _complete "${words[@]}" 2>/dev/null)
    case $paths in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    esac
}
complete -F _tulle tulle
