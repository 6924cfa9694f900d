//! Columns of the types that Arrow lacks, written and read with Parquet's own column interface.

use std::{fs::File, sync::Arc};

use parquet::{
    data_type::{ByteArray, ByteArrayType, DataType, FixedLenByteArrayType, Int96, Int96Type},
    file::{
        reader::{FileReader, SerializedFileReader},
        writer::{SerializedFileWriter, SerializedRowGroupWriter},
    },
    schema::parser::parse_message_type,
};
use serde_json::json;

use super::NORMAL;
use crate::Sandbox;

const SCHEMA: &str = "message spark {
    required binary FEN (STRING);
    required int96 played;
    optional group older (LIST) { repeated int96 array; }
    required fixed_len_byte_array(12) span (INTERVAL);
    required fixed_len_byte_array(16) id (UUID);
    required fixed_len_byte_array(16) prize (DECIMAL(20, 2));
    required binary fee (DECIMAL(5, 1));
    required binary note (JSON) = 7;
}";

fn put<T: DataType>(group: &mut SerializedRowGroupWriter<'_, Vec<u8>>, value: T::T) {
    let mut column = group.next_column().unwrap().unwrap();
    let writer = column.typed::<T>();
    let level = writer.get_descriptor().max_def_level();
    writer
        .write_batch(&[value], Some(&[level]), Some(&[0]))
        .unwrap();
    column.close().unwrap();
}

fn file() -> Vec<u8> {
    let schema = Arc::new(parse_message_type(SCHEMA).unwrap());
    let mut file = SerializedFileWriter::new(Vec::new(), schema, Default::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    let fixed = |bytes: &[u8]| ByteArray::from(bytes.to_vec()).into();
    // A nanosecond into 1 January 1620, which is 127,835 days before 1970.
    let moment = Int96::from(vec![1, 0, 2_440_588 - 127_835]);
    put::<ByteArrayType>(&mut group, NORMAL.into());
    put::<Int96Type>(&mut group, moment);
    put::<Int96Type>(&mut group, moment);
    put::<FixedLenByteArrayType>(&mut group, fixed(&[2, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0]));
    put::<FixedLenByteArrayType>(&mut group, fixed(&[0xab; 16]));
    put::<FixedLenByteArrayType>(&mut group, fixed(&1250_i128.to_be_bytes()));
    put::<ByteArrayType>(&mut group, vec![0xff, 0xf1].into());
    put::<ByteArrayType>(&mut group, "{}".into());
    group.close().unwrap();
    file.into_inner().unwrap()
}

#[test]
fn the_other_columns_keep_their_types_and_their_bytes() {
    let sandbox = Sandbox::new();
    sandbox.write("a.parquet", file());
    let read = |name: &str| {
        let reader = SerializedFileReader::new(File::open(sandbox.path(name)).unwrap()).unwrap();
        let group = reader.get_row_group(0).unwrap();
        // With one value in a column, its first page is that value or a dictionary of it.
        let first_page = |index| group.get_column_page_reader(index).unwrap().next();
        let pages = (0..group.num_columns()).map(|index| first_page(index).unwrap().unwrap());
        let pages: Vec<Vec<u8>> = pages.map(|page| page.buffer().to_vec()).collect();
        (reader.metadata().file_metadata().schema().clone(), pages)
    };
    let (schema, values) = read("a.parquet");
    for command in ["fen", "filter"] {
        sandbox
            .run(&format!(
                "{command} --column FEN a.parquet -o {command}.parquet"
            ))
            .exits(0);
        let (new_schema, pages) = read(&format!("{command}.parquet"));
        assert_eq!(new_schema, schema);
        for (page, value) in pages.iter().zip(&values) {
            assert!(page.ends_with(value), "{command}: {page:?} {value:?}");
        }
    }
}

#[test]
fn their_values_are_read_whole() {
    let run = crate::pipe(
        "export --column FEN --fields tag:played,tag:span,tag:prize,tag:fee",
        file(),
    );
    let row = run.exits(0).rows().remove(0);
    assert!(
        row["tag:played"]
            .as_str()
            .unwrap()
            .starts_with("1620-01-01"),
        "{row}"
    );
    let others = [&row["tag:span"], &row["tag:prize"], &row["tag:fee"]];
    assert_eq!(others, [&json!("P2M3DT0S"), &json!(12.5), &json!(-1.5)]);
}
