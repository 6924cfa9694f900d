"""Nothing is left out or ignored without a word."""

import gzip
import io
import warnings
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import chesskit
from support import BAD, GOOD, PUSHED, ROOT, game, json_lines

MIXED = GOOD + BAD + GOOD


def test_every_reader_gets_the_warning() -> None:
    games = chesskit.games(MIXED)
    for count in (
        lambda: len(list(games)),
        lambda: pa.table(games).num_rows,
        lambda: pl.DataFrame(games).height,
        lambda: len(duckdb.from_arrow(games).fetchall()),
        lambda: len(list(chesskit.read_games(MIXED))),
    ):
        with pytest.warns(chesskit.DataWarning, match=r"1 invalid record left out\s+<text>:19:13:"):
            assert count() == 2


def test_a_warning_is_short_and_counts_everything() -> None:
    with pytest.warns(chesskit.DataWarning, match="300 invalid records") as caught:
        list(chesskit.games(BAD * 300))
    assert [len(str(warning.message).splitlines()) for warning in caught] == [7]


def test_a_reader_that_leaves_early_is_warned() -> None:
    games = chesskit.read_games(BAD + GOOD * 1000)
    next(games)
    with pytest.warns(chesskit.DataWarning, match="illegal-move"):
        del games


def test_a_filter_can_make_the_warning_an_error() -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(pa.ArrowException, match="left out"):
            pa.table(chesskit.games(MIXED))


def test_the_policies() -> None:
    with pytest.warns(chesskit.DataWarning, match="^1 invalid record skipped$"):
        assert len(list(chesskit.games(MIXED, on_invalid="skip"))) == 2
    with pytest.warns(chesskit.DataWarning, match="kept"):
        rows = list(chesskit.games(MIXED, ["plies"], on_invalid="keep"))
    assert [row["plies"] for row in rows] == [2, None, 2]
    for read in (list, pa.table):
        with pytest.raises(ValueError, match="illegal-move"):
            read(chesskit.games(MIXED, on_invalid="stop"))
    with pytest.raises(ValueError, match="illegal-move"):
        list(chesskit.read_games(MIXED, on_invalid="stop"))


def test_a_value_that_does_not_fit_is_null_and_counted() -> None:
    with pytest.warns(chesskit.DataWarning, match="`WhiteElo` has 1 value"):
        assert list(chesskit.games(game(WhiteElo="strong"), "WhiteElo")) == [{"WhiteElo": None}]


def test_a_misspelled_name_is_named() -> None:
    with pytest.warns(chesskit.DataWarning, match="Whte"):
        list(chesskit.games(GOOD, ["Whte"]))
    with pytest.raises(ValueError, match="Whte"):
        list(chesskit.games(GOOD, where="Whte=Alpha"))


def test_an_input_that_is_not_chess_is_named() -> None:
    with pytest.warns(chesskit.DataWarning, match="<text>:1:1"):
        assert list(chesskit.games(b"<!DOCTYPE html>\n<html>Not found</html>\n")) == []


def test_a_file_that_is_cut_off_is_an_error() -> None:
    cut = gzip.compress(b"".join(game(Round=str(number)) for number in range(2000)))[:-1000]
    with pytest.raises(OSError, match="keep_partial=True"):
        pa.table(chesskit.games(cut))
    with pytest.warns(chesskit.DataWarning, match="before the cut"):
        assert 0 < pa.table(chesskit.games(cut, keep_partial=True)).num_rows < 2000


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"query": "P[d9]"}, ValueError, r"(?s)query: .*\^"),
        ({"where": "WhiteElo"}, ValueError, "where: "),
        ({"fields": ["clock"]}, ValueError, "chesskit.plies"),
        ({"fields": ["White", "White"]}, ValueError, "twice"),
        ({"fields": []}, ValueError, "empty"),
        ({"fields": [1]}, TypeError, "fields: "),
        ({"on_invalid": "ignore"}, ValueError, "`skip`"),
        ({"ep_mode": "sometimes"}, ValueError, "`legal`"),
        ({"variant": "bughouse"}, ValueError, "`crazyhouse`"),
        ({"encoding": "klingon"}, ValueError, "encoding: "),
        ({"shard": (0, 2)}, ValueError, "from 1"),
        ({"shard": 2}, ValueError, r"\(2, 8\)"),
        ({"threads": -1}, ValueError, "threads: -1"),
        ({"threads": "many"}, TypeError, "threads: "),
        ({"sample": 5}, ValueError, "from 0 to 1"),
        ({"seed": 1}, ValueError, "no effect"),
        ({"records": range(5)}, ValueError, "from 1"),
        ({"records": []}, ValueError, "no number"),
        ({"openings": "missing.tsv"}, FileNotFoundError, "missing.tsv"),
        ({"thread": 2}, TypeError, "'thread'; its options are .*threads"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_call_refuses_a_bad_option(
    options: dict[str, object], error: type[Exception], words: str
) -> None:
    with pytest.raises(error, match=words):
        chesskit.games(GOOD, **options)


def test_a_stream_has_no_shards() -> None:
    with pytest.raises(ValueError, match="shard: "):
        chesskit.games(io.BytesIO(GOOD), shard=(1, 2))


def test_a_table_is_neither_true_nor_false() -> None:
    with pytest.raises(TypeError, match="any"):
        bool(chesskit.validate(GOOD))
    assert (any(chesskit.validate(GOOD)), any(chesskit.validate(BAD))) == (False, True)


def test_findings_have_the_keys_and_values_of_the_json_report() -> None:
    def without_absent(value: object) -> object:
        if isinstance(value, list):
            return [without_absent(item) for item in value]
        if isinstance(value, dict):
            # The command adds its own flags to `help`.
            kept = (key for key in value.keys() - {"type", "help"} if value[key] not in (None, []))
            return {key: without_absent(value[key]) for key in kept}
        return value

    cases = ROOT / "grammar-tests/cases"
    *expected, _summary = json_lines("validate", "--format", "json", "--no-config", cases)
    assert any(finding.get("repairs") for finding in expected)
    findings = chesskit.validate(cases)
    assert set(findings.column_names) >= set().union(*expected) - {"type"}
    for rows in (list(findings), pa.table(findings).to_pylist(), pl.DataFrame(findings).to_dicts()):
        assert without_absent(rows) == without_absent(expected)


def test_rules_take_levels(tmp_path: Path) -> None:
    def found(source: object, **options: object) -> list[tuple[str, str]]:
        return [(row["rule"], row["severity"]) for row in chesskit.validate(source, **options)]

    path = tmp_path / "a.pgn"
    path.write_bytes(game("1. e4 d5 2. Bb5"))
    (tmp_path / "chesskit.toml").write_text('version = 1\n[rules]\nmissing-check = "deny"\n')
    assert found(path) == [("missing-check", "warning")]
    assert found(path, deny="missing-check") == [("missing-check", "error")]
    assert found(path, config=True) == [("missing-check", "error")]
    assert found(path, config=tmp_path / "chesskit.toml", allow=["missing-check"]) == []
    assert len(found(pa.array([PUSHED]), ep_mode="legal")) == 1
    with pytest.raises(ValueError, match="allow: "):
        chesskit.validate(path, allow="no-such-rule")
    with pytest.raises(ValueError, match=r"missing\.toml"):
        chesskit.validate(path, config="missing.toml")


def test_a_parquet_schema_that_nests_too_deep_is_an_exception(tmp_path: Path) -> None:
    kind = pa.int8()
    for _ in range(2000):
        kind = pa.struct([("a", kind)])
    rows = pa.table({"FEN": [PUSHED], "x": pa.nulls(1, kind)})
    pq.write_table(rows, tmp_path / "nested.parquet", store_schema=False)
    with pytest.raises(OSError, match=r"nested\.parquet.*deep"):
        list(chesskit.positions(tmp_path / "nested.parquet", ["fen", "x"], column="FEN"))
