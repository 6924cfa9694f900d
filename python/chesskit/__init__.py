"""Chess notation (PGN, FEN and EPD) as Arrow tables.

`games`, `plies`, `positions` and `validate` each return a `Table`, which Polars, pyarrow, pandas
and DuckDB read as a stream:

    polars.DataFrame(chesskit.plies("dump.pgn.zst", fields=["fen_before", "uci", "clock"]))

Every other command is a function too, such as `fmt`, `filter` and `stats`, with its flags as
keywords:

    chesskit.filter("dump.pgn.zst", "tal.pgn", where="player~Tal", unique=True)

`normalize_fen` rewrites a column of FENs. `Position`, `Game` and `read_games` work on one at a
time. Every move is replayed, and no record is left out without a `DataWarning`.
"""

from chesskit._native import (
    Column,
    DataWarning,
    Game,
    Move,
    Node,
    Position,
    RepetitionKey,
    Table,
    __version__,
    analyse,
    book,
    edit,
    epd,
    explore,
    export,
    fen,
    fix,
    fmt,
    games,
    index,
    merge,
    normalize_fen,
    perft,
    plies,
    positions,
    read_games,
    show,
    sort,
    standings,
    stats,
    validate,
)

# It is not in `__all__`, so that `import *` does not hide Python's own.
from chesskit._native import filter as filter

__all__ = [
    "Column",
    "DataWarning",
    "Game",
    "Move",
    "Node",
    "Position",
    "RepetitionKey",
    "Table",
    "__version__",
    "analyse",
    "book",
    "edit",
    "epd",
    "explore",
    "export",
    "fen",
    "fix",
    "fmt",
    "games",
    "index",
    "merge",
    "normalize_fen",
    "perft",
    "plies",
    "positions",
    "read_games",
    "show",
    "sort",
    "standings",
    "stats",
    "validate",
]
