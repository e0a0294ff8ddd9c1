"""Runs a script with no files or network, under time and memory limits. The only module that knows Monty."""

import atexit
import datetime
import decimal
import difflib
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import msgspec
import pydantic_monty as monty

from redraft.core import limits
from redraft.core.errors import RedraftError
from redraft.runtime import assignments, reference
from redraft.units.proxy import Proxy, assignment_refused

_OWN_CODES = ("too-large", "timeout")
_QUOTED_CHARACTERS = 160
_GENERAL_HINT = "Nothing was changed. `redraft api find WORDS` shows how to do a task."
_HINTS: dict[type[BaseException], str] = {
    OSError: "Scripts have no files or network. Pass a file with `--attach FILE`; it appears in `attachments`.",
    ImportError: "Scripts can import a part of the standard library only. For pandas and the like, use the Python SDK.",
    SyntaxError: "Nothing was run. Fix that line.",
}


@dataclass(frozen=True)
class Evaluation:
    """`value` is the script's last expression as JSON values, and `output` what it printed."""

    value: Any
    output: str


def run(code: str, names: Mapping[str, Any], seconds: float) -> Evaluation:
    return _Script(min(seconds, limits.SCRIPT_SECONDS)).run(code, names)


@cache
def _pool() -> monty.Monty:
    pool = monty.Monty(max_processes=4).__enter__()
    atexit.register(pool.__exit__, None, None, None)
    return pool


class _Script:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds
        self._output = ""
        self._last_refusal: RedraftError | None = None
        self._last_missing: tuple[str, RedraftError] | None = None
        self._fatal: RedraftError | None = None

    def run(self, code: str, names: Mapping[str, Any]) -> Evaluation:
        try:
            guarded = assignments.guarded(code)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            message = f"line {getattr(error, 'lineno', None) or 1}: SyntaxError: {getattr(error, 'msg', error)}"
            raise RedraftError("script-error", message, _HINTS[SyntaxError]) from None
        bounds: monty.ResourceLimits = {
            "max_feed_duration_secs": self._seconds,
            "max_total_sleep_secs": self._seconds,
            "max_memory": limits.SCRIPT_BYTES,
            "max_suspensions": 1 << 31,
        }
        try:
            with _pool().checkout(limits=bounds) as session:
                if guarded:
                    session.feed_run(assignments.PRELUDE)
                value = session.feed_run(
                    guarded or code,
                    inputs=self.exposed(dict(names)),
                    external_lookup={assignments.REFUSE: self._refuse_assignment},
                    print_callback=self._print,
                )
        except monty.MontyError as error:
            raise self._explain(error, code) from None
        if self._fatal:
            raise self._fatal
        if len(msgspec.json.encode(value := plain(value))) > limits.SCRIPT_VALUE_BYTES:
            raise RedraftError("too-large", "The script's last expression is too large to return.", "Return less.")
        return Evaluation(value, self._output)

    def exposed(self, value: Any) -> Any:
        """The value with each Facade object in it wrapped for the sandbox."""
        if isinstance(value, Proxy):
            return _Exposed(value, self)
        if isinstance(value, list | tuple):
            return type(value)(map(self.exposed, value))
        if isinstance(value, dict):
            return {key: self.exposed(each) for key, each in value.items()}
        return value

    def on_host(self, target: Proxy, name: str, action: Callable[[], Any]) -> Any:
        """Runs one Facade call. Its refusals reach the script as ValueError, which it may catch."""
        try:
            # The sandbox's own clock stops during these calls.
            if time.monotonic() > self._deadline:
                raise self._fail(self._timeout())
            return self.exposed(action())
        except RedraftError as error:
            self._last_refusal = error
            raise ValueError(error.message) from None
        except (TypeError, ValueError) as error:
            usage = reference.signature_of(type(target), name)
            self._last_refusal = RedraftError("script-error", str(error), f"Its signature is {usage}.")
            raise

    def missing(self, target: Proxy, name: str, message: str) -> AttributeError:
        """The sandbox rewords an AttributeError, so ours is kept for the reply."""
        hint = f"Nothing was changed. `redraft api show {type(target).__name__}` lists what it has."
        self._last_missing = repr(name), RedraftError("script-error", f"AttributeError: {message}", hint)
        return AttributeError(message)

    def _refuse_assignment(self, name: str) -> None:
        self._last_refusal = self._fail(assignment_refused(name))
        raise ValueError(self._last_refusal.message)

    def _fail(self, error: RedraftError) -> RedraftError:
        """Fails the script even if it catches the exception."""
        self._fatal = self._fatal or error
        return error

    def _print(self, stream: str, text: str) -> None:
        if (room := limits.SCRIPT_OUTPUT_CHARACTERS - len(self._output)) >= 0:
            self._output += text if len(text) <= room else f"{text[:room]}\n[the rest of the output was cut]\n"

    def _timeout(self) -> RedraftError:
        hint = "Nothing was changed. Look for an endless loop, or work on whole ranges instead of cell by cell."
        return RedraftError("timeout", f"The script ran for more than {self._seconds:g} seconds.", hint)

    def _explain(self, error: monty.MontyError, code: str) -> RedraftError:
        cause = error.exception()
        frames = error.traceback() if isinstance(error, monty.MontyRuntimeError | monty.MontySyntaxError) else []
        # The outermost frame is the script's; those of the prelude have another file name.
        lines = [frame.line for frame in frames if frame.filename == frames[0].filename]
        where = f"line {lines[-1]}: " if lines else ""
        if isinstance(cause, TimeoutError) or getattr(error, "timed_out", False):
            found = self._timeout()
        elif isinstance(cause, MemoryError):
            message = f"The script needed more than {limits.SCRIPT_BYTES >> 20} MB of memory."
            found = RedraftError("too-large", message, "Nothing was changed. Work on less at a time.")
        elif self._last_refusal and str(cause) == self._last_refusal.message:
            found = self._last_refusal
        elif isinstance(cause, AttributeError) and self._last_missing and self._last_missing[0] in str(cause):
            found = self._last_missing[1]
        else:
            hint = next((hint for kind, hint in _HINTS.items() if isinstance(cause, kind)), _GENERAL_HINT)
            found = RedraftError("script-error", f"{type(cause).__name__}: {cause}", hint)
        source = "".join(code.split("\n")[lines[-1] - 1 : lines[-1]]) if lines and "\n" in code.strip() else ""
        message = f"{where}{found.message}\n    {source.strip()[:_QUOTED_CHARACTERS]}".rstrip()
        kept_code = found.code if found.code in _OWN_CODES else "script-error"
        return RedraftError(kept_code, message, found.hint or _GENERAL_HINT)


class _Exposed(monty.ClassInstance):
    """A Facade object as a script sees it: its public methods and properties, and nothing else."""

    def __init__(self, proxy: Proxy, script: _Script) -> None:
        kind: type = type(proxy)
        super().__init__(proxy, class_type=_class_type(kind))
        self._script = script

    def get_eager_attrs(self) -> dict[str, Any]:
        return {assignments.MARK: True}

    def lookup_lazy_attrs(self, name: str) -> Any:
        if not isinstance(self._member(name), property):
            raise self._script.missing(self.value, name, f"{name!r} is a method: call it, as in .{name}()")
        return self._script.on_host(self.value, name, lambda: getattr(self.value, name))

    def call_method(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if isinstance(self._member(name), property):
            raise TypeError(f"{name} is not a method: write .{name} without brackets")
        return self._script.on_host(self.value, name, lambda: getattr(self.value, name)(*args, **kwargs))

    def _member(self, name: str) -> object:
        members = reference.members_of(self.value)
        if name not in members:
            close = difflib.get_close_matches(name, members, cutoff=0.5)
            advice = f"; did you mean {' or '.join(close)}?" if close else ""
            raise self._script.missing(self.value, name, f"{type(self.value).__name__} has no {name!r}{advice}")
        return members[name]


@cache
def _class_type(kind: type) -> monty.ClassType:
    return monty.ClassType(kind)


def plain(value: Any) -> Any:
    """JSON values for whatever a script gave back."""
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, decimal.Decimal):
        return float(value)
    if isinstance(value, dict):
        return {str(plain(key)): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [plain(each) for each in value]
    if isinstance(value, Proxy) and type(value).__repr__ is object.__repr__:
        return f"<{type(value).__name__}>"
    return repr(value)
