"""Ctrl-C for a table that is read on another library's threads.

Python runs signal handlers only on its main thread. While that waits inside a call such as
pyarrow's `write_dataset`, the reading thread has to notice Ctrl-C itself. It learns of the signal
from the socket to which Python writes the number of each one at once.
"""

import atexit
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import NamedTuple

# The seconds in which a main thread that can react to Ctrl-C does so.
REACTION_TIME = 0.1


class Place(NamedTuple):
    """Where the main thread is in its Python code."""

    module: str
    frame: int
    instruction: int


def place_of_main_thread() -> Place | None:
    frame = sys._current_frames().get(threading.main_thread().ident or 0)
    if frame is None:
        return None
    return Place(str(frame.f_globals.get("__name__")), id(frame), frame.f_lasti)


def is_main_thread() -> bool:
    # `current_thread` would register every foreign thread for good.
    return threading.get_ident() == threading.main_thread().ident


class Listener:
    """Counts how often Ctrl-C has been pressed."""

    def __init__(self) -> None:
        self.receiver, self.sender = socket.socketpair()
        self.receiver.setblocking(False)
        self.sender.setblocking(False)
        self.presses = 0

    def listen(self) -> None:
        # Python has only one such socket, and an event loop that has set its own keeps that.
        self.replace_socket(-1, self.sender.fileno())

    def close(self) -> None:
        self.replace_socket(self.sender.fileno(), -1)
        self.sender.close()
        self.receiver.close()

    def replace_socket(self, expected: int, new: int) -> None:
        found = signal.set_wakeup_fd(new, warn_on_full_buffer=False)
        if found != expected:
            signal.set_wakeup_fd(found, warn_on_full_buffer=False)

    def count(self) -> int:
        with suppress(OSError):
            while numbers := self.receiver.recv(4096):
                self.presses += numbers.count(signal.SIGINT)
        return self.presses


listener: Listener | None = None


def stop_listening() -> None:
    global listener
    if listener is not None:
        listener.close()
        listener = None


atexit.register(stop_listening)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=stop_listening)


class Watch:
    """Belongs to one reading that the main thread has asked for."""

    def __init__(self, listener: Listener) -> None:
        self.listener = listener
        self.presses = listener.count()
        self.place: Place | None = None

    def should_end(self) -> bool:
        """Whether the rows are to end here. It raises an error if they are to fail instead."""
        if is_main_thread():
            return False
        earlier_presses, self.presses = self.presses, self.listener.count()
        is_raised = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if self.presses == earlier_presses or self.place is None or not is_raised:
            self.place = place_of_main_thread()
            return False
        time.sleep(REACTION_TIME)
        if place_of_main_thread() != self.place:
            # The main thread has had its KeyboardInterrupt, and this reading is background work.
            return False
        # If pyarrow returns without an error, its caller gets a plain KeyboardInterrupt. Any other
        # library gets an error, since it might commit the rows so far as if they were all.
        if self.place.module.startswith("pyarrow."):
            return True
        raise InterruptedError("the reading was interrupted")


def watch() -> Watch | None:
    """A watch for a reading that is asked for now, unless another thread asks."""
    global listener
    if not is_main_thread():
        return None
    listener = listener or Listener()
    listener.listen()
    return Watch(listener)
