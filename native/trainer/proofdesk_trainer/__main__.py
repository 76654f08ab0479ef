"""Serves the engine on standard input and output."""

import contextlib
import os
import signal
import sys

import torch

from .worker import serve


def main() -> None:
    # On Ctrl+C the engine still wants a checkpoint. It ends the trainer by closing standard input.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The desktops need the other cores.
    torch.set_num_threads(1)
    # Unlikely choices have probabilities small enough to be denormal, and those are slow to multiply.
    torch.set_flush_denormal(True)
    # Frames get a descriptor of their own, so that nothing that a library prints can corrupt them.
    frames = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    with contextlib.suppress(BrokenPipeError), os.fdopen(frames, "wb") as outgoing:
        serve(sys.stdin.buffer, outgoing)


main()
