//! Parquet, written and read back with the Arrow crates.

mod groups;
mod hostile;
mod types;

use std::{fs::File, sync::Arc};

use arrow_array::{
    ArrayRef, Date32Array, Int16Array, LargeStringArray, RecordBatch,
    builder::{ListBuilder, StringBuilder},
};
use parquet::arrow::{ArrowWriter, arrow_reader::ParquetRecordBatchReader};
use serde_json::json;

use super::{NORMAL, PUSHED, findings};
use crate::{Sandbox, pipe};

fn batch(fens: [Option<&str>; 3]) -> RecordBatch {
    let mut moves = ListBuilder::new(StringBuilder::new());
    moves.append_value([Some("e7e5"), Some("g1f3")]);
    moves.append_null();
    moves.append_value([Some("e7e4")]);
    let columns: [(&str, ArrayRef); 4] = [
        ("Rating", Arc::new(Int16Array::from(vec![900, 1000, 2100]))),
        ("FEN", Arc::new(LargeStringArray::from(fens.to_vec()))),
        // Days since 1970.
        ("Date", Arc::new(Date32Array::from(vec![0, 31, 365]))),
        ("Moves", Arc::new(moves.finish())),
    ];
    RecordBatch::try_from_iter(columns).unwrap()
}

fn puzzles() -> Vec<u8> {
    let batch = batch([Some(PUSHED), None, Some(PUSHED)]);
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

fn read(sandbox: &Sandbox, name: &str) -> Vec<RecordBatch> {
    let file = File::open(sandbox.path(name)).unwrap();
    let reader = ParquetRecordBatchReader::try_new(file, 1000).unwrap();
    reader.map(Result::unwrap).collect()
}

#[test]
fn typed_columns_are_fields_and_a_line_is_the_number_of_a_row() {
    let export = "export --column FEN --fields line,Rating,Date,Moves --where Date>1970.06";
    let row = json!({"line": 3, "Rating": 2100, "Date": "1971-01-01", "Moves": "e7e4"});
    assert_eq!(pipe(export, puzzles()).exits(0).rows(), [row]);
    let validate = "validate --format json --column FEN --moves-column Moves";
    let run = pipe(validate, puzzles()).exits(1);
    assert_eq!(findings(&run), [json!([3, 1, "illegal-move"])]);
}

#[test]
fn fen_keeps_the_types_and_the_nulls() {
    let sandbox = Sandbox::new();
    sandbox.write("a.parquet", puzzles());
    sandbox
        .run("fen --column FEN a.parquet -o a.parquet")
        .exits(0);
    let expected = batch([Some(NORMAL), None, Some(NORMAL)]);
    assert_eq!(read(&sandbox, "a.parquet"), [expected]);
}

#[test]
fn filter_writes_whole_rows() {
    let sandbox = Sandbox::new();
    let split = "filter --column FEN --split-every 2 --out-dir .";
    sandbox.pipe(split, puzzles()).exits(0);
    let all = batch([Some(PUSHED), None, Some(PUSHED)]);
    assert_eq!(read(&sandbox, "000001.parquet"), [all.slice(0, 2)]);
    assert_eq!(read(&sandbox, "000002.parquet"), [all.slice(2, 1)]);
    let none = "filter --column FEN --where Rating>3000 -o none.parquet";
    sandbox.pipe(none, puzzles()).exits(0);
    assert_eq!(read(&sandbox, "none.parquet"), []);
}

#[test]
fn what_is_wrong_with_a_file_is_said_once() {
    pipe("stats", puzzles())
        .exits(2)
        .says("`Rating`, `FEN`, `Date`, `Moves`; `--column");
    pipe("stats --column Move", puzzles())
        .exits(2)
        .says("did you mean `Moves`?");
    pipe("stats --column Rating", puzzles())
        .exits(2)
        .says("not text");
    pipe("stats --column FEN", &puzzles()[..200])
        .exits(2)
        .says("cut off");
}

#[test]
fn a_folder_with_a_value_is_a_column_and_is_written_back_as_one() {
    let sandbox = Sandbox::new();
    sandbox
        .write("d/Event=A%20B/0.parquet", puzzles())
        .write("d/Event=C/Rating=1/0.parquet", puzzles());
    let export = |input| {
        let export = "export --column FEN --fields Event,Rating --where Rating>2000 --format csv";
        sandbox.run(&format!("{export} {input}")).exits(0)
    };
    let expected = ["Event,Rating", "A B,2100", "C,2100"];
    assert_eq!(export("d").lines(), expected);
    sandbox.run("filter --column FEN d -o all.parquet").exits(0);
    assert_eq!(export("all.parquet").lines(), expected);
    // The folder still holds the value of a file that stays in it.
    let own = "d/Event=A%20B/0.parquet";
    sandbox
        .run(&format!("fen --column FEN {own} -o {own}"))
        .exits(0);
    assert_eq!(
        read(&sandbox, own),
        [batch([Some(NORMAL), None, Some(NORMAL)])]
    );
}
