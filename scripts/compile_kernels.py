#!/usr/bin/env python3
"""Compiles the folders that `tulle kernels` writes, and fails on any error or warning.

It needs no device. scripts/check-kernels installs the compilers and calls it.
"""

import argparse
import ctypes
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

# Takes a program and its options, and returns the complaints: nothing where it builds cleanly.
Compiler = Callable[[Path, list[str]], str]

# What section 6.1 of OpenCL 1.2 reserves and Clang takes as ordinary names, with the keywords of
# later versions. Apple's compiler refuses some of them.
WIDTHS = (2, 3, 4, 8, 16)
RESERVED = [
    *("quad", "complex", "imaginary", "uniform", "pipe", "generic"),
    *(f"{base}{n}" for base in ("bool", "quad", "ulonglong", "longlong") for n in WIDTHS),
    *(f"{base}{n}x{m}" for base in ("float", "double") for n in WIDTHS for m in WIDTHS),
]
# A program holds whole headers, so it may leave their functions unused. The driver of Clang 14
# calls -cl-denorms-are-zero unused where it generates no code.
STRICT = ["-pedantic-errors", "-Wall", "-Wextra", "-Wno-unused-function", "-Qunused-arguments"]
HIDES_WARNINGS = re.compile(r"(^|\s)-w(\s|$)|-Wno-|diagnostic\s+ignored|system_header")

# NVIDIA's driver adds these to a program's own options.
NVIDIA_OPTIONS = ["-cl-nv-cstd=CL1.2", "-cl-nv-arch", "sm_86", "-nv-m64"]
# Its compiler says this of every kernel, even of an empty one.
NVIDIA_NOTE = re.compile(r".*is a kernel, so overriding noinline attribute.*")

VARIADIC = "#define FIRST(a, ...) a\n__kernel void one(__global int *to) { *to = FIRST(1, 2); }\n"
RESERVED_NAME = "__kernel void one(__global int *quad) { *quad = 1; }\n"
WARNING = "__kernel void one(__global int *to) { *to == 1; }\n"


def with_clang(clang: list[str], program: Path, options: list[str]) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".h") as poison:
        poison.write(f"#pragma GCC poison {' '.join(RESERVED)}\n")
        poison.flush()
        command = [*clang, "-x", "cl", "-fsyntax-only", "-include", poison.name, *STRICT, *options]
        done = subprocess.run([*command, program], capture_output=True, text=True, check=False)
    return done.stderr.strip() or (f"exit status {done.returncode}" if done.returncode else "")


def with_nvidia(library: Path, program: Path, options: list[str]) -> str:
    """Calls the entry that NVIDIA's OpenCL driver calls, and leaves NAME.ptx beside the program."""
    texts = ctypes.POINTER(ctypes.c_char_p)
    entry = ctypes.CDLL(str(library.resolve())).NvCliCompileProgram
    lengths = ctypes.POINTER(ctypes.c_size_t)
    entry.argtypes = [texts, ctypes.c_uint, lengths, ctypes.c_char_p, texts, texts]
    source = program.read_bytes()
    log, ptx = (ctypes.c_char_p * 1)(), (ctypes.c_char_p * 1)()
    flags = " ".join(options + NVIDIA_OPTIONS).encode()
    code = entry(
        (ctypes.c_char_p * 1)(source), 1, (ctypes.c_size_t * 1)(len(source)), flags, log, ptx
    )
    complaints = NVIDIA_NOTE.sub("", (log[0] or b"").decode(errors="replace")).strip()
    assembly = ptx[0] or b""
    if code != 0 or b".entry" not in assembly:
        return complaints or f"no kernel came of it; code {code}"
    program.with_suffix(".ptx").write_bytes(assembly)
    return complaints


def silence() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


def is_strict(compiler: Compiler, faulty: list[str]) -> bool:
    """A compiler that takes a known fault would prove nothing of the programs."""
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, None, silence) as pool:
        program = Path(folder, "faulty.cl")
        for text in faulty:
            program.write_text(text)
            if not pool.submit(compiler, program, ["-cl-std=CL1.2"]).result():
                print(f"The compiler does not complain of this:\n{text}", file=sys.stderr)
                return False
    return True


def complaints_of(compiler: Compiler, options: str, program: Path) -> str:
    if hiding := HIDES_WARNINGS.search(options + "\n" + program.read_text(errors="replace")):
        return f"it hides warnings, by {hiding[0].strip()}"
    return compiler(program, options.split())


def builds_all(name: str, compiler: Compiler, folder: Path) -> bool:
    programs = sorted(folder.glob("*.cl"))
    options = (folder / "options.txt").read_text()
    # Processes, since NVIDIA's library is not known to be safe among threads.
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(partial(complaints_of, compiler, options), programs))
    for program, complaints in zip(programs, results):
        if complaints:
            print(f"{program}:\n{complaints}", file=sys.stderr)
    print(f"{name} builds {results.count('')} of {len(programs)} programs in {folder.name}")
    return bool(programs) and not any(results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("--clang", metavar="COMMAND", help="with any options of its own")
    choice.add_argument("--nvidia", metavar="LIBRARY", type=Path, help="libnvidia-nvvm.so.4")
    parser.add_argument("folders", nargs="+", type=Path)
    args = parser.parse_args()
    compiler: Compiler
    if args.clang:
        name, faulty = f"Strict {args.clang}", [VARIADIC, RESERVED_NAME, WARNING]
        compiler = partial(with_clang, args.clang.split())
    else:
        name, faulty = "NVIDIA's compiler", [VARIADIC, WARNING]
        compiler = partial(with_nvidia, args.nvidia)
    passed = [builds_all(name, compiler, folder) for folder in args.folders]
    sys.exit(not (all(passed) and is_strict(compiler, faulty)))


if __name__ == "__main__":
    main()
