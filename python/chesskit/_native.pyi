from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from typing import Any, ClassVar, Literal, Protocol, TypeAlias, TypedDict, final, overload

from typing_extensions import Self, Unpack

__all__ = [
    "Column",
    "DataWarning",
    "Game",
    "GameReader",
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
    "filter",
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
    "run_command",
    "show",
    "sort",
    "standings",
    "stats",
    "validate",
]

__version__: str

class _BinaryFile(Protocol):
    def read(self, size: int, /) -> bytes: ...

class _BinaryOutput(Protocol):
    def write(self, data: bytes, /) -> object: ...

class _ArrowArray(Protocol):
    def __arrow_c_array__(self) -> tuple[object, object]: ...

class _ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...

_Path: TypeAlias = str | PathLike[str]
_Bytes: TypeAlias = bytes | bytearray | memoryview
_Source: TypeAlias = _Path | Iterable[_Path] | _Bytes | _BinaryFile | _ArrowArray | _ArrowStream
_Output: TypeAlias = _Path | _BinaryOutput
_Texts: TypeAlias = str | Iterable[str]
_Color: TypeAlias = Literal["white", "black"]
_Role: TypeAlias = Literal["pawn", "knight", "bishop", "rook", "queen", "king"]
_Side: TypeAlias = Literal["king", "queen"]
_Outcome: TypeAlias = Literal["1-0", "0-1", "1/2-1/2", "*"]
_EpMode: TypeAlias = Literal["legal", "capturable", "always"]
_InputNotation: TypeAlias = Literal["pgn", "fen", "epd", "lines"]
_Castling: TypeAlias = Literal["xfen", "shredder"]
_OnInvalid: TypeAlias = Literal["report", "skip", "keep", "stop", "fail"]
_Variant: TypeAlias = Literal[
    "standard",
    "crazyhouse",
    "atomic",
    "antichess",
    "horde",
    "racing-kings",
    "king-of-the-hill",
    "three-check",
]

class _CommonOptions(TypedDict, total=False):
    variant: _Variant | None
    chess960: bool
    threads: int | None

class _TextOptions(_CommonOptions, total=False):
    shard: tuple[int, int] | None
    encoding: str | None
    language: str | None
    keep_partial: bool

class _NotationOptions(_TextOptions, total=False):
    notation: _InputNotation | None

class _ColumnOptions(TypedDict, total=False):
    column: str | None
    moves_column: str | None

class _ReadOptions(_NotationOptions, _ColumnOptions): ...

class _Selection(TypedDict, total=False):
    where: _Texts | None
    query: _Texts | None
    in_variations: bool
    records: int | Iterable[int] | None
    limit: int | None
    sample: float | None
    seed: int | None
    invert: bool
    no_index: bool
    repertoire: _Path | None
    openings: _Path | None

class _JobOptions(_ReadOptions, _Selection): ...

class _SelectOptions(_JobOptions, total=False):
    on_invalid: _OnInvalid

class _RowOptions(_SelectOptions, total=False):
    ep_mode: _EpMode
    castling: _Castling

class _IndexOptions(TypedDict, total=False):
    threads: int | None

class _RuleOptions(TypedDict, total=False):
    warn: _Texts | None
    deny: _Texts | None
    allow: _Texts | None
    ep_mode: _EpMode | None
    config: _Path | bool | None
    baseline: _Path | None

class _ValidateOptions(_ReadOptions, _RuleOptions, total=False):
    update_baseline: bool
    fix: bool

class _FixOptions(_ReadOptions, _RuleOptions, total=False):
    update_baseline: bool
    diff: bool

class _RecodeOptions(TypedDict, total=False):
    to_encoding: Literal["utf-8"] | None

class _PositionOptions(_RowOptions, total=False):
    at: str | int | None
    moves: str | None
    unique: bool
    repair: bool

class _FenOptions(_PositionOptions, _RecodeOptions): ...

class _EpdOptions(_PositionOptions, total=False):
    no_counters: bool

class _ExportOptions(_RowOptions, total=False):
    fields: _Texts | None
    per: Literal["game", "ply"]
    format: Literal["jsonl", "csv", "tsv", "parquet"] | None
    raw_cells: bool

class _PgnOptions(_TextOptions, _Selection, total=False):
    from_: _InputNotation | None
    strip: _Texts | None
    layout: Literal["wrapped", "lines", "one-line"] | None
    width: int | None
    notation: Literal["san", "lan", "uci", "figurine"] | None
    fen_comments: bool | None
    max_plies: int | None

class _MergeOptions(_PgnOptions, _ColumnOptions, total=False):
    min_games: int | None
    order: Literal["input", "games"] | None

class _FmtOptions(_PgnOptions, _RuleOptions, _RecodeOptions, total=False):
    diff: bool
    format: Literal["text", "html"] | None
    to_lang: str | None
    castling: _Castling | None
    repair: bool
    drop_plies: int | None
    split_variations: bool
    mark: str | None

class _EditOptions(_NotationOptions, _Selection, _RecodeOptions, total=False):
    diff: bool
    drop_tag: _Texts | None
    rename_tag: dict[str, str] | None
    map: dict[str, dict[str, str] | _Path] | None
    set: dict[str, str] | None
    opening: bool
    ply_count: bool
    fix_results: bool

class _FilterOptions(_JobOptions, _RecodeOptions, total=False):
    position: str | None
    positions: _Path | None
    valid: bool
    invalid: bool
    unique: bool | Literal["players", "twins", "moves", "start", "end"] | None
    keep: Literal["first", "best"] | None
    not_in: _Path | Iterable[_Path] | None
    report: _Path | None
    split_every: int | None
    split_by: str | None
    append: bool
    overwrite: bool

class _SortOptions(_NotationOptions, _Selection, _RecodeOptions, total=False):
    by: _Texts

class _BookOptions(_JobOptions, total=False):
    max_plies: int | None
    min_games: int | None
    side: _Color | None
    variations: bool
    uniform: bool

class _ExploreOptions(_JobOptions, total=False):
    position: str | None
    moves: str | None
    variations: bool
    book: bool
    player: str | None

class _ShowOptions(_NotationOptions, _Selection, total=False):
    moves: str | None
    game: int
    at: int | Literal["end"]
    svg: _Output | None
    flip: bool
    ep_mode: _EpMode

class _AnalyseOptions(_JobOptions, total=False):
    engine: _Path | None
    option: dict[str, str | int | bool] | None
    nodes: int | None
    depth: int | None
    time: float | None
    cache: _Path | None
    overwrite: bool
    puzzles: bool

class _Counts(TypedDict):
    records: int
    selected: int
    invalid: int
    skipped: int
    files: int
    changed: int
    notes: list[str]

class _SuiteCounts(TypedDict):
    positions: int
    checked: int
    wrong: list[str]

class _NormalizeOptions(_CommonOptions, total=False):
    castling: _Castling
    repair: bool
    on_invalid: _OnInvalid

def games(
    source: _Source, fields: _Texts | None = None, **options: Unpack[_RowOptions]
) -> Table: ...
def plies(
    source: _Source, fields: _Texts | None = None, **options: Unpack[_RowOptions]
) -> Table: ...
def positions(
    source: _Source, fields: _Texts | None = None, **options: Unpack[_RowOptions]
) -> Table: ...
@overload
def fix(source: _Source, output: None = None, **options: Unpack[_FixOptions]) -> bytes: ...
@overload
def fix(source: _Source, output: _Output, **options: Unpack[_FixOptions]) -> dict[str, Any]: ...
@overload
def fen(source: _Source, output: None = None, **options: Unpack[_FenOptions]) -> bytes: ...
@overload
def fen(source: _Source, output: _Output, **options: Unpack[_FenOptions]) -> _Counts: ...
@overload
def epd(source: _Source, output: None = None, **options: Unpack[_EpdOptions]) -> bytes: ...
@overload
def epd(source: _Source, output: _Output, **options: Unpack[_EpdOptions]) -> _Counts: ...
@overload
def export(source: _Source, output: None = None, **options: Unpack[_ExportOptions]) -> bytes: ...
@overload
def export(source: _Source, output: _Output, **options: Unpack[_ExportOptions]) -> _Counts: ...
@overload
def merge(source: _Source, output: None = None, **options: Unpack[_MergeOptions]) -> bytes: ...
@overload
def merge(source: _Source, output: _Output, **options: Unpack[_MergeOptions]) -> _Counts: ...
@overload
def book(source: _Source, output: None = None, **options: Unpack[_BookOptions]) -> bytes: ...
@overload
def book(source: _Source, output: _Output, **options: Unpack[_BookOptions]) -> _Counts: ...
@overload
def fmt(
    source: _Source, output: None = None, *, write: Literal[True], **options: Unpack[_FmtOptions]
) -> _Counts: ...
@overload
def fmt(
    source: _Source, output: None = None, *, check: Literal[True], **options: Unpack[_FmtOptions]
) -> _Counts: ...
@overload
def fmt(source: _Source, output: None = None, **options: Unpack[_FmtOptions]) -> bytes: ...
@overload
def fmt(source: _Source, output: _Output, **options: Unpack[_FmtOptions]) -> _Counts: ...
@overload
def edit(
    source: _Source, output: None = None, *, write: Literal[True], **options: Unpack[_EditOptions]
) -> _Counts: ...
@overload
def edit(source: _Source, output: None = None, **options: Unpack[_EditOptions]) -> bytes: ...
@overload
def edit(source: _Source, output: _Output, **options: Unpack[_EditOptions]) -> _Counts: ...
@overload
def filter(
    source: _Source, output: None = None, *, write: Literal[True], **options: Unpack[_FilterOptions]
) -> _Counts: ...
@overload
def filter(
    source: _Source, output: None = None, *, out_dir: _Path, **options: Unpack[_FilterOptions]
) -> _Counts: ...
@overload
def filter(
    source: _Source, output: None = None, *, count: Literal[True], **options: Unpack[_FilterOptions]
) -> int: ...
@overload
def filter(source: _Source, output: None = None, **options: Unpack[_FilterOptions]) -> bytes: ...
@overload
def filter(source: _Source, output: _Output, **options: Unpack[_FilterOptions]) -> _Counts: ...
@overload
def sort(
    source: _Source, output: None = None, *, write: Literal[True], **options: Unpack[_SortOptions]
) -> _Counts: ...
@overload
def sort(source: _Source, output: None = None, **options: Unpack[_SortOptions]) -> bytes: ...
@overload
def sort(source: _Source, output: _Output, **options: Unpack[_SortOptions]) -> _Counts: ...
@overload
def index(source: _Source, *, check: Literal[True], **options: Unpack[_IndexOptions]) -> bool: ...
@overload
def index(
    source: _Source, *, check: Literal[False] = False, **options: Unpack[_IndexOptions]
) -> _Counts: ...
@overload
def stats(source: _Source, **options: Unpack[_JobOptions]) -> dict[str, Any]: ...
@overload
def stats(
    source: _Source, *, by: _Texts, player: str | None = None, **options: Unpack[_JobOptions]
) -> list[dict[str, Any]]: ...
@overload
def stats(
    source: _Source, *, player: str, **options: Unpack[_JobOptions]
) -> list[dict[str, Any]]: ...
def standings(
    source: _Source,
    *,
    crosstable: bool = False,
    match: bool = False,
    **options: Unpack[_JobOptions],
) -> list[dict[str, Any]]: ...
def explore(source: _Source, **options: Unpack[_ExploreOptions]) -> list[dict[str, Any]]: ...
def show(source: _Source, **options: Unpack[_ShowOptions]) -> str: ...
@overload
def perft(
    source: _Source | None = None,
    *,
    depth: int,
    moves: str | None = None,
    divide: Literal[True],
    **options: Unpack[_NotationOptions],
) -> dict[str, int]: ...
@overload
def perft(
    source: _Source | None = None,
    *,
    depth: int,
    moves: str | None = None,
    **options: Unpack[_NotationOptions],
) -> int: ...
@overload
def perft(
    source: None = None,
    *,
    suite: _Source,
    depth: int | None = None,
    **options: Unpack[_NotationOptions],
) -> _SuiteCounts: ...
@overload
def analyse(
    source: _Source,
    output: None = None,
    *,
    suite: Literal[True],
    **options: Unpack[_AnalyseOptions],
) -> list[dict[str, Any]]: ...
@overload
def analyse(source: _Source, output: None = None, **options: Unpack[_AnalyseOptions]) -> bytes: ...
@overload
def analyse(
    source: _Source, output: _Output, **options: Unpack[_AnalyseOptions]
) -> dict[str, Any]: ...
def validate(source: _Source, **options: Unpack[_ValidateOptions]) -> Table: ...
def read_games(source: _Source, **options: Unpack[_SelectOptions]) -> GameReader: ...
def normalize_fen(
    column: _ArrowArray | _ArrowStream | Iterable[str | None],
    ep_mode: _EpMode = "legal",
    **options: Unpack[_NormalizeOptions],
) -> Column: ...
def run_command(arguments: Sequence[str]) -> int: ...

class DataWarning(UserWarning): ...

@final
class Table:
    @property
    def column_names(self) -> list[str]: ...
    def __arrow_c_schema__(self) -> object: ...
    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object: ...
    def __iter__(self) -> Iterator[dict[str, Any]]: ...

@final
class Column:
    def to_pylist(self) -> list[str | None]: ...
    def __arrow_c_array__(
        self, requested_schema: object | None = None
    ) -> tuple[object, object]: ...
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> str | None: ...
    def __iter__(self) -> Iterator[str | None]: ...

@final
class GameReader:
    def __iter__(self) -> Self: ...
    def __next__(self) -> Game: ...

@final
class Move:
    def role(self) -> _Role: ...
    def origin(self) -> str | None: ...
    def destination(self) -> str: ...
    def promotion(self) -> _Role | None: ...
    def is_capture(self) -> bool: ...
    def is_en_passant(self) -> bool: ...
    def is_castling(self) -> bool: ...
    def castling_side(self) -> _Side | None: ...
    def is_null(self) -> bool: ...
    def is_drop(self) -> bool: ...

@final
class RepetitionKey: ...

@final
class Position:
    __hash__: ClassVar[None]  # type: ignore[assignment]
    def __new__(
        cls, fen: str | None = None, *, variant: _Variant = "standard", chess960: bool = False
    ) -> Self: ...
    def to_fen(self, ep_mode: _EpMode = "legal", castling: _Castling = "xfen") -> str: ...
    def parse_move(self, text: str) -> Move: ...
    def play(self, move: Move | str) -> None: ...
    def undo(self) -> Move: ...
    def moves(self) -> list[Move]: ...
    def repetitions(self) -> int: ...
    def is_legal(self, move: Move | str) -> bool: ...
    def is_capture(self, move: Move | str) -> bool: ...
    def gives_check(self, move: Move | str) -> bool: ...
    def san(self, move: Move | str) -> str: ...
    def uci(self, move: Move | str) -> str: ...
    def legal_moves(self) -> list[Move]: ...
    def perft(self, depth: int) -> int: ...
    def turn(self) -> _Color: ...
    def piece_at(self, square: str) -> tuple[_Color, _Role] | None: ...
    def pieces(self, color: _Color | None = None, role: _Role | None = None) -> list[str]: ...
    def king(self, color: _Color) -> str | None: ...
    def attackers(self, color: _Color, square: str) -> list[str]: ...
    def attacks(self, square: str) -> list[str]: ...
    def checkers(self) -> list[str]: ...
    def pinned(self, color: _Color) -> list[str]: ...
    def pinner(self, square: str) -> str | None: ...
    def is_checkmate(self) -> bool: ...
    def is_stalemate(self) -> bool: ...
    def is_check(self) -> bool: ...
    def ending(self) -> str | None: ...
    def outcome(self) -> _Outcome | None: ...
    def en_passant_square(self, ep_mode: _EpMode = "legal") -> str | None: ...
    def has_castling_right(self, color: _Color, side: _Side) -> bool: ...
    def castling_rook(self, color: _Color, side: _Side) -> str | None: ...
    def halfmove_clock(self) -> int: ...
    def fullmove_number(self) -> int: ...
    def polyglot_key(self) -> int: ...
    def repetition_key(self) -> RepetitionKey: ...
    def is_chess960(self) -> bool: ...
    def variant(self) -> _Variant: ...
    def pocket(self, color: _Color, role: _Role) -> int: ...
    def checks_given(self, color: _Color) -> int: ...
    def to_svg(self, bottom: _Color = "white") -> str: ...
    def _repr_svg_(self) -> str: ...
    def copy(self) -> Position: ...
    def __copy__(self) -> Position: ...
    def __deepcopy__(self, _memo: object, /) -> Position: ...

@final
class Node:
    START: ClassVar[Node]
    def __copy__(self) -> Node: ...
    def __deepcopy__(self, _memo: object, /) -> Node: ...

@final
class Game:
    __hash__: ClassVar[None]  # type: ignore[assignment]
    def __new__(cls, source: str | Position | None = None) -> Self: ...
    def tags(self) -> list[tuple[str, str]]: ...
    def tag(self, name: str) -> str | None: ...
    def set_tag(self, name: str, value: str) -> None: ...
    def remove_tag(self, name: str) -> str | None: ...
    def rename_tag(self, old: str, new: str) -> bool: ...
    def outcome(self) -> _Outcome: ...
    def set_outcome(self, outcome: _Outcome) -> None: ...
    def start(self) -> Position: ...
    def end(self) -> Position: ...
    def main_nodes(self) -> list[Node]: ...
    def last_node(self) -> Node: ...
    def next_moves(self, node: Node) -> list[Node]: ...
    def parent(self, node: Node) -> Node | None: ...
    def played(self, node: Node) -> Move | None: ...
    def san(self, node: Node) -> str | None: ...
    def position(self, node: Node) -> Position: ...
    def add_move(self, node: Node, move: Move | str) -> Node: ...
    def add_moves(self, node: Node, moves: str) -> Node: ...
    def remove_move(self, node: Node) -> None: ...
    def promote_variation(self, node: Node) -> None: ...
    def promote_to_main_line(self, node: Node) -> None: ...
    def comments(self, node: Node) -> list[str]: ...
    def comments_before(self, node: Node) -> list[str]: ...
    def clock(self, node: Node) -> float | None: ...
    def evaluation(self, node: Node) -> tuple[Literal["cp", "mate"], int] | None: ...
    def add_comment(self, node: Node, text: str) -> None: ...
    def add_comment_before(self, node: Node, text: str) -> None: ...
    def clear_comments(self, node: Node) -> None: ...
    def nags(self, node: Node) -> list[int]: ...
    def add_nag(self, node: Node, nag: int) -> None: ...
    def remove_nag(self, node: Node, nag: int) -> None: ...
    def to_pgn(
        self,
        *,
        width: int | None = None,
        layout: Literal["wrapped", "lines", "one-line"] = "wrapped",
        notation: Literal["san", "lan", "uci", "figurine"] = "san",
        language: str = "en",
        strip: Sequence[str] | None = None,
        fen_comments: bool = False,
        ep_mode: _EpMode | None = None,
        castling: _Castling | None = None,
    ) -> str: ...
    def copy(self) -> Game: ...
    def __copy__(self) -> Game: ...
    def __deepcopy__(self, _memo: object, /) -> Game: ...
