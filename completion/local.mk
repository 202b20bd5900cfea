# Each shell finds its script by the folder and the name.
bash_completiondir = $(datadir)/bash-completion/completions
zsh_completiondir = $(datadir)/zsh/site-functions
fish_completiondir = $(datadir)/fish/vendor_completions.d
dist_bash_completion_DATA = completion/tulle.bash
dist_zsh_completion_DATA = completion/_tulle
dist_fish_completion_DATA = completion/tulle.fish
