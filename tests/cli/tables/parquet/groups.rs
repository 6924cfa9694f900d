//! Row groups on several threads, and in shards.

use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray};
use chesskit::{Database, Input};
use parquet::{
    arrow::ArrowWriter,
    file::{metadata::ParquetMetaData, properties::WriterProperties},
};
use serde_json::{Value, json};

use super::{NORMAL, read};
use crate::{Run, Sandbox};

/// A file with these cells in the column `x`, in row groups of these lengths. The column `id`
/// counts from 1, and the column `pad` has `padding` bytes in each row.
fn file(cells: &[Option<&str>], groups: &[usize], padding: usize) -> (Vec<u8>, ParquetMetaData) {
    let pad = "p".repeat(padding);
    let columns: [(&str, ArrayRef); 3] = [
        (
            "id",
            Arc::new(Int64Array::from_iter_values(1..=cells.len() as i64)),
        ),
        ("x", Arc::new(StringArray::from(cells.to_vec()))),
        ("pad", Arc::new(StringArray::from(vec![&*pad; cells.len()]))),
    ];
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let properties = WriterProperties::builder().set_dictionary_enabled(false);
    let mut bytes = Vec::new();
    let mut writer =
        ArrowWriter::try_new(&mut bytes, batch.schema(), Some(properties.build())).unwrap();
    let mut start = 0;
    for &length in groups {
        writer.write(&batch.slice(start, length)).unwrap();
        writer.flush().unwrap();
        start += length;
    }
    assert_eq!(start, cells.len());
    let metadata = writer.close().unwrap();
    (bytes, metadata)
}

fn shards(sandbox: &Sandbox, arguments: &str, count: usize) -> Vec<Run> {
    let shard = |index| sandbox.run(&format!("{arguments} --shard {index}/{count}"));
    (1..=count).map(shard).collect()
}

/// The rows that `--fields id,line` gives for these numbers.
fn numbered(numbers: impl Iterator<Item = usize>) -> Vec<Value> {
    numbers.map(|it| json!({"id": it, "line": it})).collect()
}

const EXPORT: &str = "export --column x --fields id,line a.parquet";

/// With rows of 40 kB, some of these share a decoder, and some take several.
const UNEVEN: [usize; 9] = [70, 1, 2, 30, 3, 90, 28, 1, 25];

#[test]
fn rows_keep_their_order_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.write("a.parquet", file(&[Some(NORMAL); 250], &UNEVEN, 40_000).0);
    for threads in [1, 2, 7] {
        let run = sandbox.run(&format!("{EXPORT} -j {threads}")).exits(0);
        assert_eq!(run.rows(), numbered(1..=250), "{threads} threads");
    }
}

#[test]
fn shards_hold_every_row_once_under_its_own_number() {
    let sandbox = Sandbox::new();
    sandbox.write("a.parquet", file(&[Some(NORMAL); 250], &UNEVEN, 0).0);
    for count in [2, 3, 12] {
        let runs = shards(&sandbox, EXPORT, count);
        assert!(runs.iter().all(|run| run.status == 0));
        let rows: Vec<Value> = runs.iter().flat_map(Run::rows).collect();
        assert_eq!(rows, numbered(1..=250), "{count} shards");
    }
    sandbox.write("a.parquet", file(&[Some(NORMAL); 60], &[10; 6], 0).0);
    assert_eq!(shards(&sandbox, EXPORT, 3)[1].rows(), numbered(21..=40));
}

#[test]
fn bytes_in_memory_are_divided_too() {
    let (bytes, _) = file(&[Some("1. e4 *"); 6], &[2; 3], 0);
    let database = Database::new([Input::text(bytes)]).column("x");
    let games = database.shard(3, 3).unwrap().games();
    let ids = games.map(|game| game.unwrap().tag("id").unwrap().to_owned());
    assert!(ids.eq(["5", "6"]));
}

#[test]
fn findings_of_a_shard_name_the_rows_of_the_file() {
    let mut cells = ["e4", "d4", "c4", "b4", "a4", "f4"].map(Some);
    (cells[3], cells[4], cells[5]) = (Some(NORMAL), Some("4k3/8 w - -"), Some(NORMAL));
    let sandbox = Sandbox::new();
    sandbox.write("a.parquet", file(&cells, &[3, 3], 0).0);
    let validate = "validate --column x --from fen --warn duplicate-record --format json";
    let run = sandbox.run(&format!("{validate} a.parquet --shard 2/2"));
    let rows = run.exits(1).rows();
    let places = rows.iter().filter(|row| row.get("rule").is_some());
    let places: Vec<Value> = places.map(|it| json!([it["line"], it["record"]])).collect();
    assert_eq!(places, [json!([5, 5]), json!([6, 6])]);
    assert!(rows[1]["message"].as_str().unwrap().ends_with("record 4"));
}

#[test]
fn the_first_rows_of_the_file_say_what_its_column_holds() {
    let sandbox = Sandbox::new();
    let cells = [None, Some(NORMAL), Some("1. e4 *"), Some(NORMAL)];
    sandbox.write("a.parquet", file(&cells, &[1, 1, 2], 0).0);
    let run = sandbox.run("epd --column x a.parquet --shard 2/2").exits(1);
    assert_eq!(run.says("a.parquet:3:").lines().len(), 1);
}

#[test]
fn a_shard_without_a_row_group_writes_an_empty_table() {
    let sandbox = Sandbox::new();
    sandbox.write("a.parquet", file(&[Some(NORMAL); 2], &[2], 0).0);
    let run = sandbox.run("filter --column x a.parquet --shard 1/3 -o b.parquet");
    run.exits(0).says("other shards read all of them");
    assert_eq!(read(&sandbox, "b.parquet"), []);

    let validate = "validate --column x --format short a.parquet";
    let warnings = |sandbox: &Sandbox| {
        let runs = shards(sandbox, validate, 3);
        runs.iter()
            .filter(|run| run.text().contains("no-records"))
            .count()
    };
    assert_eq!(warnings(&sandbox), 0);
    sandbox.write("a.parquet", file(&[], &[], 0).0);
    assert_eq!(warnings(&sandbox), 1);
}

#[test]
fn a_damaged_group_gives_one_error_after_the_rows_before_it() {
    for (group, rows_before) in [(0, 0), (2, 60), (5, 150)] {
        let (mut bytes, metadata) = file(&[Some(NORMAL); 180], &[30; 6], 40_000);
        let (start, _) = metadata.row_group(group).column(1).byte_range();
        bytes[start as usize..][..8].fill(0xff);
        let sandbox = Sandbox::new();
        sandbox.write("a.parquet", bytes);
        let alone = sandbox.run(&format!("{EXPORT} -j 1")).exits(2);
        let alone = alone.says("the Parquet file is corrupt");
        assert_eq!(alone.rows(), numbered(1..=rows_before));
        let several = sandbox.run(&format!("{EXPORT} -j 5")).exits(2);
        assert_eq!(
            (several.text(), &several.stderr),
            (alone.text(), &alone.stderr)
        );

        for (index, run) in shards(&sandbox, EXPORT, 6).into_iter().enumerate() {
            if index == group {
                assert_eq!(run.exits(2).stderr, alone.stderr);
            } else {
                assert_eq!(
                    run.exits(0).rows(),
                    numbered(30 * index + 1..=30 * index + 30)
                );
            }
        }
    }
}
