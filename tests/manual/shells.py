"""Checks an installation's help, man page and completion: shells.py PREFIX"""

import os
import pty
import re
import select
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PREFIX = Path(sys.argv[1]).resolve()
SHARE = PREFIX / "share"
PATIENCE = 60  # seconds without a byte from a shell

# What is typed after "tulle ", and what Tab makes of its last word.
COMPLETIONS = {
    "valid": "validate",
    "help rend": "render",
    "run --check": "--checkpoint-every",
    "render --pas": "--passes",
    "run --device ref": "reference",
    "run --device=ref": "--device=reference",
    "run --format us": "usd",
    "run --format obj,gl": "obj,glb",
    "view --show strain,no-gr": "strain,no-grid",
    "bench --size la": "large",
    "bench swi": "swing",
    "run sh": "shot.json",
    "run --frames 3 --device=cpu --resume sh": "shot.json",
    "run shot.json -o sta": "stage/",
    "run shot.json --output=sta": "--output=stage/",
    "run shot.json --frames sh": "sh",
    "devices sh": "sh",
}


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    if done.stderr:
        raise AssertionError(done.stderr)
    return done.stdout


class Terminal:
    """An interactive shell, typed into as a user does."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor

    def send(self, keys: str, answer: str) -> str:
        """Waits for the pattern `answer`, and gives its first group."""
        os.write(self.descriptor, keys.encode())
        seen = ""
        while not (found := re.search(answer, seen, re.DOTALL)):
            if not select.select([self.descriptor], [], [], PATIENCE)[0]:
                raise AssertionError(f"after {keys!r} the shell showed {seen!r}")
            seen += os.read(self.descriptor, 4096).decode(errors="replace")
        return found[1]

    def complete(self, typed: str) -> str:
        # Ctrl-A goes to the line's start, which is made to print its own last word.
        return self.send(f"tulle {typed}\t\x01printf '<%s>' \n", r"<([^<%]*)>(?!<).*ready:")


@contextmanager
def terminal(command: list[str], setup: str) -> Iterator[Terminal]:
    child, descriptor = pty.fork()
    if child == 0:
        os.execvp(command[0], command)
    try:
        shell = Terminal(descriptor)
        shell.send(f"{setup}; PS1=rea''dy:\n", "(ready:)")
        yield shell
    finally:
        os.close(descriptor)
        os.waitpid(child, 0)


class Installation(unittest.TestCase):
    maxDiff = None

    def test_bash_completes_commands_options_values_and_files(self) -> None:
        loader = "/usr/share/bash-completion/bash_completion"
        with terminal(["bash", "--norc"], f". {loader}") as shell:
            self.assertEqual({typed: shell.complete(typed) for typed in COMPLETIONS}, COMPLETIONS)

    def test_zsh_completes_commands_options_values_and_files(self) -> None:
        setup = (
            f"fpath+=('{SHARE}/zsh/site-functions'); autoload compinit; compinit -uD; "
            "bindkey -e; unsetopt auto_remove_slash"
        )
        with terminal(["zsh", "--no-rcs"], setup) as shell:
            self.assertEqual({typed: shell.complete(typed) for typed in COMPLETIONS}, COMPLETIONS)

    def test_fish_completes_commands_options_values_and_files(self) -> None:
        for typed, word in COMPLETIONS.items():
            lines = output_of(
                "fish", "-c", "complete -C $argv; true", f"tulle {typed}"
            ).splitlines()
            offers = [line.split("\t")[0] for line in lines]
            self.assertEqual(offers, [] if word == typed.split()[-1] else [word], typed)

    def test_the_man_page_is_clean_and_has_every_command_and_option_of_the_help(
        self,
    ) -> None:
        page = output_of("groff", "-man", "-ww", "-Tascii", "-P-cbou", SHARE / "man/man1/tulle.1")
        commands = re.findall(r"^  (?!tulle|cp)(\w+)  ", output_of("tulle", "--help"), re.MULTILINE)
        self.assertIn("render", commands)
        for command in set(commands) - {"batch"}:
            described = output_of("tulle", "help", command)
            self.assertEqual(described, output_of("tulle", command, "--help"))
            self.assertLessEqual(max(map(len, described.splitlines())), 80)
            section = re.search(
                rf"^   tulle {command}\b(.*?)^ {{0,3}}\w",
                page,
                re.MULTILINE | re.DOTALL,
            )
            assert section, command
            for option in re.findall(r"--[a-z-]+", described):
                self.assertIn(option, section[1])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        home, work = Path(folder, "home"), Path(folder, "work")
        # Without this folder, fish starts to read every man page in the background.
        (home / ".local/share/fish/generated_completions").mkdir(parents=True)
        (work / "stage").mkdir(parents=True)
        (work / "shot.json").touch()
        (work / "stamp.txt").touch()
        os.chdir(work)
        path = f"{PREFIX}/bin:{os.environ['PATH']}"
        os.environ.clear()
        os.environ.update(PATH=path, HOME=str(home), TERM="dumb", XDG_DATA_DIRS=str(SHARE))
        unittest.main(argv=sys.argv[:1])


if __name__ == "__main__":
    main()
