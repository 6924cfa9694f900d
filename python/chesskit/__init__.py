"""Chess notation (PGN, FEN and EPD) as Arrow tables.

`games`, `plies`, `positions` and `validate` each return a `Table`, which Polars, pyarrow, pandas
and DuckDB read as a stream:

    polars.DataFrame(chesskit.plies("dump.pgn.zst", fields=["fen_before", "uci", "clock"]))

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
    games,
    normalize_fen,
    plies,
    positions,
    read_games,
    validate,
)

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
    "games",
    "normalize_fen",
    "plies",
    "positions",
    "read_games",
    "validate",
]
