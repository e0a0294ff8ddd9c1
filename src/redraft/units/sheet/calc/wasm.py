"""Starts formulon's WebAssembly build, and keeps its compiled form on disk.

Its Python binding is not used: that compiles for seconds in every process, and pays for each cell on its own.
"""

import atexit
import contextlib
import importlib.util
import os
import platform
import tempfile
import weakref
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs
import wasmtime

from redraft.core.ids import digest


@cache
def _compiled() -> tuple[wasmtime.Engine, wasmtime.Module, wasmtime.Module]:
    engine = wasmtime.Engine()
    package = importlib.util.find_spec("formulon")
    assert package is not None and package.origin is not None
    calculator = _load(engine, Path(package.origin).parent / "_wasm" / "formulon_capi.wasm")
    batch = wasmtime.Module(engine, Path(__file__).with_name("batch.wat").read_text("utf-8"))
    # Left to the interpreter's shutdown, they would be freed after the library that frees them.
    for handle in (engine, calculator, batch):
        atexit.register(handle.close)
    return engine, calculator, batch


def _load(engine: wasmtime.Engine, source: Path) -> wasmtime.Module:
    """The cache holds machine code, so it is used only where nobody else can write."""
    folder, content = platformdirs.user_cache_path("redraft") / "engine", source.read_bytes()
    path = folder / f"{digest(content, platform.machine(), wasmtime.__file__)}.bin"
    # Wasmtime itself refuses what another of its versions, or another kind of processor, compiled.
    with contextlib.suppress(OSError, wasmtime.WasmtimeError):
        if _is_private(folder):
            return wasmtime.Module.deserialize_file(engine, str(path))
    module = wasmtime.Module(engine, content)
    with contextlib.suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            (written := Path(scratch, path.name)).write_bytes(module.serialize())
            written.replace(path)
    return module


def _is_private(folder: Path) -> bool:
    facts = folder.stat()
    return os.name == "nt" or (facts.st_uid == os.getuid() and not facts.st_mode & 0o022)


class Machine:
    """One instance, with its own memory, which goes back to the system when it is dropped. It has no files."""

    def __init__(self) -> None:
        engine, calculator, batch = _compiled()
        store = self._store = wasmtime.Store(engine)
        store.set_wasi(wasmtime.WasiConfig())
        linker = wasmtime.Linker(engine)
        linker.define_wasi()
        growth = wasmtime.FuncType([wasmtime.ValType.i32()], [])
        views = self._views = list[memoryview]()
        linker.define_func("env", "emscripten_notify_memory_growth", growth, lambda index: views.clear())
        instance = linker.instantiate(store, calculator)
        linker.define_instance(store, "engine", instance)
        linker.define_instance(store, "batch", linker.instantiate(store, batch))
        self._linker = linker
        for handle in (store, linker):
            weakref.finalize(self, handle.close)
        self._functions: dict[str, Callable[..., Any]] = {}
        memory = linker.get(store, "engine", "memory")
        assert isinstance(memory, wasmtime.Memory)
        self._memory = memory
        self.call("_initialize")

    def call(self, name: str, *arguments: float, module: str = "engine") -> Any:
        if (function := self._functions.get(name)) is None:
            found = self._linker.get(self._store, module, name)
            assert isinstance(found, wasmtime.Func)
            function = self._functions[name] = found
        return function(self._store, *arguments)

    def view(self) -> memoryview:
        """All of its memory. A call may move it, so ask again afterwards."""
        if not self._views:
            self._views.append(memoryview(self._memory.get_buffer_ptr(self._store)).cast("B"))
        return self._views[0]
