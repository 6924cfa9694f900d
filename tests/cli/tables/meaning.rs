//! What the cells of a table mean: their types, their names, and the numbers of their rows.

use std::{fs::File, sync::Arc};

use arrow_array::{
    ArrayRef, BooleanArray, Date32Array, DurationMillisecondArray, Float64Array, Int16Array,
    Int64Array, NullArray, RecordBatch, RecordBatchIterator, StringArray,
    TimestampMicrosecondArray, UInt64Array,
};
use chesskit::{Database, Input, Per, Schema};
use parquet::arrow::{ArrowWriter, arrow_reader::ParquetRecordBatchReader};
use serde_json::json;

use super::{NORMAL, PUSHED, findings};
use crate::{Sandbox, good, pipe};

/// 2020-01-31 as days since 1970, and 18:30 on that day as microseconds.
const DAY: i32 = 18_292;
const EVENING: i64 = (DAY as i64 * 86_400 + 18 * 3600 + 1800) * 1_000_000;

fn table(columns: Vec<(&str, ArrayRef)>) -> RecordBatch {
    let moves: ArrayRef = Arc::new(StringArray::from(vec!["e4 e5"; columns[0].1.len()]));
    RecordBatch::try_from_iter(columns.into_iter().chain([("moves", moves)])).unwrap()
}

fn stored(batch: &RecordBatch) -> Vec<u8> {
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(batch).unwrap();
    writer.into_inner().unwrap()
}

fn read(sandbox: &Sandbox, name: &str) -> RecordBatch {
    let file = File::open(sandbox.path(name)).unwrap();
    let mut reader = ParquetRecordBatchReader::try_new(file, 100_000).unwrap();
    reader.next().unwrap().unwrap()
}

fn typed() -> RecordBatch {
    let moments = TimestampMicrosecondArray::from(vec![EVENING, 1]);
    table(vec![
        ("Rating", Arc::new(Int64Array::from(vec![999, 2500]))),
        (
            "Share",
            Arc::new(Float64Array::from(vec![0.5, f64::INFINITY])),
        ),
        ("Rated", Arc::new(BooleanArray::from(vec![true, false]))),
        ("Hash", Arc::new(UInt64Array::from(vec![u64::MAX, 1]))),
        ("Code", Arc::new(StringArray::from(vec!["007", "8"]))),
        ("Day", Arc::new(Date32Array::from(vec![Some(DAY), None]))),
        ("Date", Arc::new(moments.clone())),
        ("Played", Arc::new(moments.with_timezone("UTC"))),
    ])
}

#[test]
fn the_types_of_parquet_reach_json_and_parquet() {
    let export = "export --column moves --fields Rating,Share,Rated,Hash,Code,Day,Date,Played";
    let expected = json!({
        "Rating": 999, "Share": 0.5, "Rated": true, "Hash": u64::MAX, "Code": "007",
        "Day": "2020-01-31", "Date": "2020-01-31 18:30:00", "Played": "2020-01-31 18:30:00"
    });
    assert_eq!(pipe(export, stored(&typed())).exits(0).rows()[0], expected);
    let sandbox = Sandbox::new();
    sandbox.write("a.parquet", stored(&typed()));
    for input in ["a.parquet", "-"] {
        let command = format!("{export} {input} -o b.parquet");
        sandbox.pipe(&command, stored(&typed())).exits(0);
        assert_eq!(
            read(&sandbox, "b.parquet").columns(),
            &typed().columns()[..8]
        );
    }
}

#[test]
fn a_timestamp_is_a_date_in_a_condition() {
    for (condition, expected) in [
        ("Date>=2020-01-01", 999),
        ("Date=2020.01.31", 999),
        ("Played=2020-01-31", 999),
        ("Played<2020", 2500),
        ("Day>2020.01.30", 999),
        ("Day<2020.10", 999),
        ("Rated=False", 2500),
    ] {
        let export = format!("export --column moves --fields Rating --where {condition}");
        let run = pipe(&export, stored(&typed())).exits(0);
        assert_eq!(run.rows(), [json!({"Rating": expected})], "{condition}");
        assert_eq!(run.stderr, "");
    }
}

#[test]
fn tables_with_different_types_lose_no_value_in_any_shard() {
    let sandbox = Sandbox::new();
    let whole: ArrayRef = Arc::new(Int16Array::from(vec![7]));
    let first = table(vec![("X", whole.clone()), ("Y", whole)]);
    let second = table(vec![
        ("X", Arc::new(Float64Array::from(vec![0.5]))),
        ("Y", Arc::new(StringArray::from(vec!["a"]))),
    ]);
    sandbox.write("d/1.parquet", stored(&first));
    sandbox.write("d/2.parquet", stored(&second));
    let export = "export --column moves --fields X,Y d -o b.parquet";
    sandbox.run(export).exits(0);
    let expected: [ArrayRef; 2] = [
        Arc::new(Float64Array::from(vec![7.0, 0.5])),
        Arc::new(StringArray::from(vec!["7", "a"])),
    ];
    let both = read(&sandbox, "b.parquet");
    assert_eq!(both.columns(), expected);
    sandbox.run(&format!("{export} --shard 1/2")).exits(0);
    assert_eq!(read(&sandbox, "b.parquet"), both.slice(0, 1));
}

#[test]
fn a_frame_keeps_its_durations_and_may_have_a_column_of_nulls() {
    let batch = table(vec![
        ("Took", Arc::new(DurationMillisecondArray::from(vec![5250]))),
        ("Unused", Arc::new(NullArray::new(1))),
    ]);
    let batches = RecordBatchIterator::new([Ok(batch.clone())], batch.schema());
    let mut database = Database::new([Input::arrow("frame", batches)]).column("moves");
    let schema = Schema::new(Per::Game, &["Took", "Unused"]).unwrap();
    let schema = database.with_column_types(schema).unwrap();
    let rows = database.rows(&schema).next().unwrap().unwrap();
    assert_eq!(rows.columns()[0].float(0), Some(5.25));
    assert!(rows.columns()[1].is_null(0));
    assert_eq!(rows.into_arrow().schema(), schema.to_arrow());
}

#[test]
fn puzzles_and_json_have_numbers_and_record_counts_through_them() {
    let (mut csv, mut lines) = ("PuzzleId,moves,Rating\n".to_owned(), String::new());
    for number in 1..=30_000 {
        csv += &format!("00{number},e4 e5,{number}\n");
        lines += &format!("{}\n", json!({"moves": "e4 e5", "Rating": number}));
    }
    let numbers: ArrayRef = Arc::new(Int64Array::from_iter_values(1..=30_000));
    for text in [csv, lines] {
        let (sandbox, export) = (
            Sandbox::new(),
            "export --column moves --fields record,Rating",
        );
        let last = sandbox.pipe(export, &text).exits(0).summary();
        assert_eq!(last, json!({"record": 30_000, "Rating": 30_000}));
        sandbox
            .pipe(&format!("{export} -o a.parquet"), &text)
            .exits(0);
        let columns = [numbers.clone(), numbers.clone()];
        assert_eq!(read(&sandbox, "a.parquet").columns(), columns);
    }
}

#[test]
fn each_shard_has_record_numbers_of_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", good().repeat(3));
    let export = "export a.pgn --fields record,line";
    let first = sandbox.run(&format!("{export} --shard 1/2")).exits(0);
    assert_eq!(first.summary(), json!({"record": 2, "line": 11}));
    let expected = [json!({"record": 10_000_000_001_u64, "line": null})];
    for options in ["", " --records 10000000001"] {
        let run = sandbox.run(&format!("{export} --shard 2/2{options}"));
        assert_eq!(run.exits(0).says("`line` is absent").rows(), expected);
    }
    let run = sandbox.run(&format!("{export} --shard 2/2 --records 1"));
    run.exits(2).says("numbered from 10000000001");
}

#[test]
fn a_games_own_tags_come_before_columns() {
    let pgn = "[White \"a\"]\n[Black \"?\"]\n[ECO \"C20\"]\n[Site \"x\"]\n\n1. e4 *";
    let row = json!({"pgn": pgn, "white": "b", "Black": "c", "eco": "https://", "Site": "y"});
    let export = "export --column pgn --fields White,Black,ECO,eco,Site,tags --where White=a";
    let found = pipe(export, row.to_string()).exits(0).summary();
    let values = ["White", "Black", "ECO", "eco", "Site"].map(|name| found[name].as_str().unwrap());
    assert_eq!(values, ["a", "c", "C20", "https://", "x"]);
    assert_eq!(found["tags"]["Site"], "x");
}

#[test]
fn a_row_of_lichess_has_its_start_and_its_winner() {
    let row = json!({"moves": "e5", "initialFen": PUSHED, "winner": "black"});
    let run = pipe(
        "export --column moves --fields fen_start,winner",
        row.to_string(),
    );
    assert_eq!(run.exits(0).summary()["winner"], "black");
    let run = pipe("epd --column moves --at 0 --no-counters", row.to_string());
    assert_eq!(run.exits(0).lines(), [NORMAL.trim_end_matches(" 0 1")]);
}

#[test]
fn a_number_under_semicolons_is_not_guessed() {
    let table = "m;Games\ne4;1.500\ne4;1\ne4;0,5\n";
    for selection in ["--where Games<2", "--query Games␣+␣1␣<␣3"] {
        let run = pipe(&format!("filter --column m {selection}"), table).exits(0);
        assert_eq!(run.says("`1.500`").text(), "m;Games\ne4;1\ne4;0,5\n");
    }
}

#[test]
fn a_header_may_have_line_breaks_or_be_missing() {
    for (column, table) in [
        ("FEN", "Id,FEN,\"Rating\n(Elo)\"\na,@,1500\n"),
        ("FEN", "\"Game\r\nid\";FEN\r\na;@\r\n"),
        ("2", "\u{feff}2,@,\n3,@,x\n"),
        ("2", "a;;1,2\nb;@;5\n"),
        ("2", "id,FEN\na,@\n"),
        ("1", "0,1\na,@\n"),
    ] {
        let run = pipe(
            &format!("fen --column {column}"),
            table.replace('@', PUSHED),
        );
        assert_eq!(run.exits(0).text(), table.replace('@', NORMAL));
    }
    let run = pipe("fen", format!("\"Game\nid\",FEN\na,{PUSHED}\n"));
    run.exits(1).says("the columns `Game id`, `FEN`");
    let rows = format!("a,{PUSHED},900\nb,{PUSHED},1000\n");
    let run = pipe("export --column 2 --fields 1 --where 3<1000", &rows);
    assert_eq!(run.exits(0).rows(), [json!({"1": "a"})]);
    for rows in [&rows, rows.lines().next().unwrap()] {
        let run = pipe("fen", rows).exits(1);
        run.says("without a header")
            .says("column 2")
            .says("--column");
    }
}

#[test]
fn an_unclosed_quote_is_a_fault_of_its_row_alone() {
    let table = "m,note\ne4,\"open\nd4,plain\nc4,\"closed\"\ne3,\"cut";
    let run = pipe("validate --column m --format json", table).exits(1);
    let expected = [
        json!([2, 4, "malformed-row"]),
        json!([5, 4, "malformed-row"]),
    ];
    assert_eq!(findings(&run), expected);
    assert_eq!(run.summary()["records"], 4);
}

#[test]
fn a_row_past_the_limit_is_refused() {
    let rows = format!("{{\"m\":\"e4\"}}\n{{\"m\":\"{}\"}}\n", " ".repeat(16 << 20));
    let run = pipe("stats --column m", rows).exits(2);
    run.says("line 2 has more than 16 MiB");
    let rows = format!(
        "{{{}\"m\":\"d4\"}}\n{{\"m\":\"e4\"}}",
        "\"a\":0,".repeat(100_000)
    );
    let run = pipe("export --column m --fields san", rows).exits(1);
    assert_eq!(
        run.says("more than 100000 keys").rows(),
        [json!({"san": ["e4"]})]
    );
}

#[test]
fn a_command_without_columns_points_to_one_that_has_them() {
    let csv = format!("id,FEN\n1,{PUSHED}\n").into_bytes();
    for table in [csv, stored(&typed())] {
        for command in ["fmt", "sort --by Date"] {
            pipe(command, &table).says("reads no tables, but `chesskit export --column NAME`");
        }
        pipe("fen", &table).says("; `--column NAME` reads");
    }
}

#[test]
fn no_exported_cell_is_a_formula() {
    let game = "[White \"x;=1+1\"]\n[Black \"＝1\"]\n\n1. -- e5 *";
    let run = pipe("export --fields White,Black,san --format csv", game);
    assert_eq!(run.exits(0).lines()[1], "x;'=1+1,'＝1,'-- e5");
}
