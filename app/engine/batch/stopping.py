"""Turns a request to end the process into an exception, so that unfinished files are cleared away."""

import signal
from collections.abc import Callable

_NAMES = ("SIGTERM", "SIGHUP", "SIGBREAK")


def on_stop(stop: Callable[[int], object], *more: signal.Signals) -> Callable[[], None]:
    """`stop` is called once, with the exit status that shells expect. Returns what undoes this."""
    numbers = [*more, *(known for known in signal.Signals if known.name in _NAMES)]

    def handle(number: int, frame: object) -> None:
        for caught in numbers:  # a second signal must not cut the clearing short
            signal.signal(caught, lambda *_: None)
        stop(128 + number)

    def undo() -> None:
        for caught, handler in before.items():
            signal.signal(caught, handler)

    before = {
        caught: signal.signal(caught, handle)
        for caught in numbers
        if signal.getsignal(caught) is not signal.SIG_IGN  # as under nohup
    }
    return undo
