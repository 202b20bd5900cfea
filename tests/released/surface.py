"""The public surface of an installation and of the Python package, as one fact a line."""

import contextlib
import dataclasses
import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import tulle
import tulle.batch
import tulle.usd
from tulle._native import ffi, lib


def output_of(*command):
    return subprocess.check_output(command, text=True)


def structs():
    """Those that are not opaque, which alone have a size."""
    for name in ffi.list_types()[1]:
        with contextlib.suppress(ffi.error, ValueError):
            ffi.sizeof(f"struct {name}")
            yield ffi.typeof(f"struct {name}")


def c_facts():
    """With what libabigail lets pass: names, constants, and parameters of opaque types."""
    for name in dir(lib):
        if name.startswith("TULLE_") and name != "TULLE_PLUGIN_VERSION":
            yield f"c {name} = {getattr(lib, name)}"
        elif name.startswith("tulle_") and name != "tulle_plugin_entry":
            yield f"c {name}: {ffi.typeof(getattr(lib, name)).cname}"
    for struct in structs():
        for name, field in struct.fields:
            yield f"c {struct.cname}.{name}: {field.type.cname} at {field.offset}"


def flag_facts(command):
    def completions(*words):
        lines = output_of(command, "_complete", *words).splitlines()[1:]
        return [line.split("\t")[0] for line in lines]

    for name in completions(""):
        yield f"command {name}"
        if name != "batch":
            yield from (f"flag {name} {flag}" for flag in completions(name, "-"))
    usage = output_of(Path(sys.executable).with_name("tulle-batch"), "--help")
    yield from (f"flag batch {flag}" for flag in re.findall(r"(?<= )--?[a-z][a-z-]*", usage))


def key_facts(schema, path):
    for key, member in schema.get("properties", {}).items():
        yield f"key {path}{key}"
        yield from (f"key {path}{key} = {word}" for word in member.get("enum", []))
        for kind in member.get("items", {}).get("allOf", []):
            yield from key_facts(kind["then"], kind["if"]["properties"]["type"]["const"] + ":")


def attribute_facts():
    for owner in ("world", "cloth", "softbody", "collider"):
        for name, row in tulle.attributes(owner).items():
            yield f"attribute {owner}:{name} = {row.default} {row.unit}".rstrip()
            yield from (f"attribute {owner}:{name} {i} is {w}" for i, w in enumerate(row.words))
            if row.per:
                yield f"attribute {owner}:{name} per {row.per}"
    yield from (f"fabric {name}" for name in tulle.fabrics())


def signature_facts(name, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name != "self":
            where = f" at {place}" if each.kind == each.POSITIONAL_OR_KEYWORD else ""
            default = "" if each.default is each.empty else f" = {each.default!r}"
            yield f"python {name}({each.name}{default}{where})"


def python_facts():
    for module in (tulle, tulle.batch, tulle.usd):
        for name in module.__all__:
            thing, label = getattr(module, name), f"{module.__name__}.{name}"
            yield f"python {label}"
            if inspect.isfunction(thing):
                yield from signature_facts(label, thing)
            elif inspect.isclass(thing) and not issubclass(thing, BaseException):
                yield from class_facts(label, thing)


def class_facts(label, kind):
    if kind in (tulle.World, tulle.Scene, tulle.Key, tulle.batch.Job, tulle.usd.AnimatedMesh):
        yield from signature_facts(label, kind)
    members = [] if issubclass(kind, dict) else dir(kind)
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else []
    for name in {*members, *(field.name for field in fields), *kind.__annotations__}:
        if not name.startswith("_"):
            yield f"python {label}.{name}"
            if inspect.isroutine(method := getattr(kind, name, None)):
                yield from signature_facts(f"{label}.{name}", method)


def facts(prefix):
    command = prefix / "bin/tulle"
    keys = key_facts(json.loads(output_of(command, "schema")), "")
    return {*c_facts(), *flag_facts(command), *keys, *attribute_facts(), *python_facts()}
