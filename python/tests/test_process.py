"""What the package does to its process: the GIL, Ctrl-C, memory, panics, and the command."""

import importlib.metadata
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import polars as pl
import pyarrow as pa
import pytest

import chesskit
from support import BAD, COMMAND, GOOD, NORMAL, PUSHED, game, run

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and named pipes")
# Only a hang takes this long, in seconds.
HANG = 120


def python(code: str, *arguments: object) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def finish(child: subprocess.Popen[bytes]) -> tuple[int, str, str]:
    try:
        out, errors = child.communicate(timeout=HANG)
    finally:
        child.kill()
    return child.returncode, out.decode().strip(), errors.decode()


@pytest.fixture
def fifo(tmp_path: Path) -> Path:
    os.mkfifo(tmp_path / "fifo")
    return tmp_path / "fifo"


@posix_only
@pytest.mark.parametrize(
    ("module", "read"), [("builtins", "list"), ("pyarrow", "table"), ("polars", "DataFrame")]
)
def test_other_threads_run_meanwhile(module: str, read: str, fifo: Path) -> None:
    """The games come from a Python thread, which gets going only once the reading has begun."""
    code = f"""
import sys, threading, chesskit, {module}
def feed():
    with open(sys.argv[1], "wb") as pipe:
        pipe.write({GOOD!r})
threading.Thread(target=feed).start()
print(len({module}.{read}(chesskit.games(sys.argv[1]))))
"""
    assert finish(python(code, fifo)) == (0, "1", "")


# What is interrupted, and something that then has to be true.
INTERRUPTED = {
    "list(table)": "True",
    "list(chesskit.read_games(path))": "True",
    "result = pyarrow.table(table)": "result is None",
    "result = pyarrow.table(chesskit.validate(path))": "result is None",
    "result = polars.DataFrame(table)": "result is None",
    "write_dataset(from_stream(table), path + '.out', format='parquet')": "True",
    "read_in_a_loop()": "result is None",
    "sql('set threads = 1; create table copy as from games')": "not sql('show tables').fetchall()",
}


@posix_only
def test_ctrl_c_stops_a_reading_that_would_never_end(tmp_path: Path) -> None:
    code = f"""
import signal, sys, chesskit, duckdb, polars, pyarrow
from duckdb import sql
from pyarrow.dataset import write_dataset
from_stream = pyarrow.RecordBatchReader.from_stream
signal.signal(signal.SIGINT, signal.default_int_handler)
def read_in_a_loop():
    global result
    for batch in from_stream(table):
        pass
    result = "taken for the end"
for path, (work, check) in zip(sys.argv[1:], {INTERRUPTED!r}.items()):
    games = table = chesskit.games(path)
    result = None
    try:
        exec(work)
    except (KeyboardInterrupt, RuntimeError) as error:
        # DuckDB has an exception of its own for it.
        assert isinstance(error, KeyboardInterrupt) or str(error) == "Query interrupted"
        print(work, eval(check), flush=True)
"""
    fifos = [tmp_path / str(number) for number in range(len(INTERRUPTED))]
    for fifo in fifos:
        os.mkfifo(fifo)
    child = python(code, *fifos)
    watchdog = threading.Timer(HANG, child.kill)
    watchdog.start()
    try:
        for fifo, work in zip(fifos, INTERRUPTED, strict=True):
            # This waits until the child has opened the pipe, and so is inside the call.
            with fifo.open("wb"):
                child.send_signal(signal.SIGINT)
                assert child.stdout.readline().decode() == f"{work} True\n"
        assert finish(child) == (0, "", "")
    finally:
        watchdog.cancel()
        child.kill()


@posix_only
def test_a_reading_in_the_background_outlives_ctrl_c(fifo: Path) -> None:
    code = f"""
import signal, sys, threading, time, chesskit, pyarrow
signal.signal(signal.SIGINT, signal.default_int_handler)
batches = pyarrow.RecordBatchReader.from_stream(chesskit.games(sys.argv[1]))
worker = threading.Thread(target=lambda: print(batches.read_all().num_rows))
worker.start()
with open(sys.argv[1], "wb") as pipe:
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        time.sleep(0.5)
    pipe.write({GOOD!r})
"""
    assert finish(python(code, fifo)) == (0, "1", "")


@posix_only
def test_a_signal_stops_perft() -> None:
    code = """
import signal, chesskit
signal.signal(signal.SIGALRM, signal.default_int_handler)
try:
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    chesskit.Position().perft(20)
except KeyboardInterrupt:
    print("interrupted")
"""
    assert finish(python(code)) == (0, "interrupted", "")


def test_an_endless_source_is_read_only_a_little_ahead() -> None:
    class Endless:
        given = 0

        def read(self, size: int) -> bytes:
            block = game(White="x" * 10_000) * (size // 10_000)
            self.given += len(block)
            return block

    source = Endless()
    batches = pa.RecordBatchReader.from_stream(chesskit.games(source, ["White"], threads=2))
    rows = 0
    while rows < 20_000:
        rows += batches.read_next_batch().num_rows
        assert source.given - rows * 10_100 < 96 << 20


@posix_only
def test_python_can_exit_in_the_middle_of_a_reading(fifo: Path) -> None:
    code = f"""
import io, sys, chesskit, pyarrow
waiting = chesskit.read_games(sys.argv[1])
batches = pyarrow.RecordBatchReader.from_stream(chesskit.plies(io.BytesIO({GOOD!r} * 200_000)))
batches.read_next_batch()
"""
    assert finish(python(code, fifo)) == (0, "", "")


def test_threads_share_a_table() -> None:
    table = chesskit.games(GOOD * 2000)
    heights: list[int] = []
    threads = [
        threading.Thread(target=lambda: heights.append(pl.DataFrame(table).height))
        for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert heights == [2000] * 4


@pytest.mark.skipif(not hasattr(chesskit.Table, "_panicking"), reason="needs a debug build")
def test_a_panic_is_an_exception() -> None:
    table = chesskit.games(GOOD)._panicking()
    with pytest.raises(RuntimeError, match="a bug in chesskit: on purpose"):
        list(table)
    with pytest.raises(pa.ArrowException, match="a bug in chesskit: on purpose"):
        pa.table(table)


def test_no_other_package_is_needed() -> None:
    assert not importlib.metadata.requires("chesskit-pgn")
    code = f"""
import sys
sys.modules.update(dict.fromkeys(["pyarrow", "numpy", "polars", "pandas", "typing_extensions"]))
import chesskit
print(len(list(chesskit.validate({BAD!r}))), chesskit.normalize_fen([{PUSHED!r}])[0])
"""
    assert finish(python(code)) == (0, f"1 {NORMAL}", "")


def test_the_command() -> None:
    assert [run("validate", stdin=text).returncode for text in (GOOD, BAD)] == [0, 1]
    assert run("validate", "--no-such-flag").returncode == 2
    assert run("fen", stdin=PUSHED.encode()).stdout.decode() == f"{NORMAL}\n"
    assert run("--version").stdout.decode().split() == ["chesskit", chesskit.__version__]
    module = subprocess.run([sys.executable, "-m", "chesskit", "--help"], capture_output=True)
    assert module.stdout == run("--help").stdout


@posix_only
def test_ctrl_c_ends_the_command_and_leaves_no_file(fifo: Path) -> None:
    child = subprocess.Popen(
        [COMMAND, "export", fifo, "-o", fifo.with_name("rows.parquet")],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    with fifo.open("wb"):
        child.send_signal(signal.SIGINT)
        assert finish(child) == (-signal.SIGINT, "", "")
    assert os.listdir(fifo.parent) == ["fifo"]
