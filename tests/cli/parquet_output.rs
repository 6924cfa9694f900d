//! `export` as Parquet. The Python tests read it with other programs too.

use std::fs::{self, File};

use arrow_array::{
    RecordBatch,
    cast::AsArray,
    types::{Float64Type, Int64Type, UInt64Type},
};
use arrow_schema::DataType;
use parquet::{arrow::arrow_reader::ParquetRecordBatchReaderBuilder, basic::Compression};

use super::{Sandbox, annotated_games, bad, game, good};

fn open(sandbox: &Sandbox, name: &str) -> ParquetRecordBatchReaderBuilder<File> {
    ParquetRecordBatchReaderBuilder::try_new(File::open(sandbox.path(name)).unwrap()).unwrap()
}

fn read(sandbox: &Sandbox, name: &str) -> RecordBatch {
    let mut batches = open(sandbox, name)
        .with_batch_size(1 << 20)
        .build()
        .unwrap();
    batches.next().unwrap().unwrap()
}

fn integers(rows: &RecordBatch, name: &str) -> Vec<Option<i64>> {
    rows[name].as_primitive::<Int64Type>().iter().collect()
}

fn column_names(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let schema = open(sandbox, name).schema().clone();
    schema.fields().iter().map(|it| it.name().clone()).collect()
}

#[test]
fn values_keep_their_types() {
    let sandbox = Sandbox::new();
    let fields = "ply,White,capture,clock,nags,polyglot_before,board_before";
    let text = game("=Réti", "1. e4 $1 $14 {[%clk 0:00:59.5]} d5 2. exd5");
    let command = format!("export --per ply --fields {fields} -o a.parquet");
    sandbox.pipe(&command, text).exits(0);

    let rows = read(&sandbox, "a.parquet");
    assert_eq!(integers(&rows, "ply"), [Some(1), Some(2), Some(3)]);
    assert_eq!(rows["White"].as_string::<i32>().value(0), "=Réti");
    let captures: Vec<bool> = rows["capture"].as_boolean().values().iter().collect();
    assert_eq!(captures, [false, false, true]);
    let clocks: Vec<_> = rows["clock"].as_primitive::<Float64Type>().iter().collect();
    assert_eq!(clocks, [Some(59.5), None, None]);
    let nags = rows["nags"].as_list::<i32>().value(0);
    assert_eq!(nags.as_primitive::<Int64Type>().values(), &[1, 14]);
    // The first two examples of the Polyglot format's description.
    let keys = rows["polyglot_before"].as_primitive::<UInt64Type>();
    assert_eq!(keys.values()[..2], [0x463b96181691fc9c, 0x823c9b50fd114196]);
    let board = rows["board_before"].as_fixed_size_binary().value(0);
    assert_eq!(board[..9], [4, 2, 3, 5, 6, 3, 2, 4, 1]);

    let file = open(&sandbox, "a.parquet");
    let compression = file.metadata().row_group(0).column(0).compression();
    assert!(matches!(compression, Compression::ZSTD(_)));
}

#[test]
fn a_value_that_does_not_fit_is_null_and_counted() {
    let sandbox = Sandbox::new();
    let games = ["2400", "strong"].map(|elo| format!("[WhiteElo \"{elo}\"]\n{}", good()));
    sandbox
        .pipe("export --fields WhiteElo -o a.parquet", games.concat())
        .says("`WhiteElo` has 1 value that did not fit");
    let rows = read(&sandbox, "a.parquet");
    assert_eq!(integers(&rows, "WhiteElo"), [Some(2400), None]);
}

#[test]
fn a_file_without_rows_has_its_columns() {
    let sandbox = Sandbox::new();
    let command = "export --per ply --fields clock -o a.parquet";
    sandbox.pipe(command, "").exits(0);
    let file = open(&sandbox, "a.parquet");
    assert_eq!(file.metadata().file_metadata().num_rows(), 0);
    assert_eq!(file.schema().field(0).data_type(), &DataType::Float64);

    sandbox.pipe("export -o b.parquet", "8/8/8/8/8/8/8/8 w - - 0 1\n");
    let names = ["record", "fen", "polyglot", "operations"];
    assert_eq!(column_names(&sandbox, "b.parquet"), names);
}

#[test]
fn invalid_games_are_left_out_and_a_limit_holds() {
    let sandbox = Sandbox::new();
    let text = [good(), bad(), good(), good()].concat();
    sandbox
        .pipe("export --limit 2 -o a.parquet", text)
        .exits(1)
        .says("1 record left out");
    let rows = read(&sandbox, "a.parquet");
    assert_eq!(integers(&rows, "record"), [Some(1), Some(3)]);
}

#[test]
fn the_bytes_are_the_same_for_any_threads_and_from_a_pipe() {
    let sandbox = Sandbox::new();
    let text = annotated_games(7, 120).repeat(4);
    sandbox.write("a.pgn", &text);
    let command = "export --per ply --fields record,san,fen_before,comment,nags --format parquet";
    sandbox.run(&format!("{command} -j1 a.pgn -o a")).exits(0);
    let piped = sandbox.pipe(&format!("{command} -j3"), &text).exits(0);
    assert!(fs::read(sandbox.path("a")).unwrap() == piped.stdout);
    assert!(read(&sandbox, "a").num_rows() > 20_000, "several pages");
}

#[test]
fn no_file_is_left_that_could_not_be_read() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", good());
    sandbox
        .run("export a.pgn -o a.parquet.zst")
        .exits(2)
        .says("end the name in .parquet");
    sandbox.run("export a.pgn gone.pgn -o a.parquet").exits(2);
    assert_eq!(sandbox.list("."), ["a.pgn"]);
}
