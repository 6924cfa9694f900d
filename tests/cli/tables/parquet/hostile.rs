//! Parquet files that are damaged, or made to exhaust the reader.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, DictionaryArray, Int32Array, ListArray, RecordBatch, StringArray, types::Int32Type,
};
use arrow_buffer::OffsetBuffer;
use arrow_schema::Field;
use parquet::{
    arrow::{ArrowWriter, arrow_writer::ArrowWriterOptions},
    basic::{Compression, Encoding},
    file::properties::{
        EnabledStatistics, WriterProperties, WriterPropertiesBuilder, WriterVersion,
    },
};

use super::NORMAL;
use crate::{Sandbox, pipe};

fn file_with(other: ArrayRef, properties: WriterPropertiesBuilder) -> Vec<u8> {
    let fens: ArrayRef = Arc::new(StringArray::from(vec![NORMAL; other.len()]));
    let batch = RecordBatch::try_from_iter([("FEN", fens), ("x", other)]).unwrap();
    let properties = properties.set_statistics_enabled(EnabledStatistics::None);
    let options = ArrowWriterOptions::new().with_skip_arrow_metadata(true);
    let options = options.with_properties(properties.build());
    let mut writer =
        ArrowWriter::try_new_with_options(Vec::new(), batch.schema(), options).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

fn lists(items: ArrayRef, lengths: &[usize]) -> ArrayRef {
    let field = Arc::new(Field::new_list_field(items.data_type().clone(), true));
    let offsets = OffsetBuffer::from_lengths(lengths.iter().copied());
    Arc::new(ListArray::new(field, offsets, items, None))
}

fn repeated(text: &str, times: usize) -> ArrayRef {
    let (keys, values) = (
        Int32Array::from(vec![0; times]),
        StringArray::from(vec![text]),
    );
    Arc::new(DictionaryArray::<Int32Type>::new(keys, Arc::new(values)))
}

fn around_footer(pages: &[u8], footer: &[u8]) -> Vec<u8> {
    let length = (footer.len() as u32).to_le_bytes();
    [b"PAR1", pages, footer, &length, b"PAR1"].concat()
}

#[test]
fn no_damaged_byte_ends_the_run() {
    let items = Arc::new(StringArray::from(vec![Some("a"), None, Some("b")]));
    let whole = file_with(lists(items, &[1, 0, 2]), WriterProperties::builder());
    let sandbox = Sandbox::new();
    for at in 5..whole.len() {
        for bits in [1, 0x7e] {
            let mut damaged = whole.clone();
            damaged[at] ^= bits;
            sandbox.write(&format!("d/{at}-{bits}.parquet"), damaged);
        }
    }
    sandbox.write("last.csv", "FEN\nno position\n");
    let run = sandbox.run("validate --column FEN --format short d last.csv");
    assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
    let run = run.exits(2).says(".parquet: the Parquet file is corrupt");
    assert!(run.lines().last().unwrap().starts_with("last.csv:2"));
}

#[test]
fn a_deep_schema_is_refused() {
    // Version 1, and a list of 2,001 elements: optional groups `a` with one member, and a column.
    let groups = b"\x35\x02\x18\x01a\x15\x02\0".repeat(2000);
    let footer = [
        b"\x15\x02\x19\xfc\xd1\x0f",
        &groups[..],
        b"\x15\x02\x25\x02\x18\x01a\0\0",
    ]
    .concat();
    let sandbox = Sandbox::new();
    sandbox.write("deep.parquet", around_footer(b"\x15", &footer));
    let run = sandbox.run("export --column FEN deep.parquet -o out.csv");
    run.exits(2)
        .says("deep.parquet: the Parquet file is past a limit: its columns are nested");
    assert_eq!(sandbox.list("."), ["deep.parquet"]);
}

#[test]
fn a_row_that_unpacks_to_too_much_is_refused_and_many_smaller_ones_are_read() {
    let text = "x".repeat(100_000);
    let deltas = || {
        let plain = WriterProperties::builder().set_dictionary_enabled(false);
        plain
            .set_encoding(Encoding::DELTA_BYTE_ARRAY)
            .set_writer_version(WriterVersion::PARQUET_2_0)
    };
    for properties in [WriterProperties::builder, deltas] {
        let file = |lengths: &[usize]| {
            let items = repeated(&text, lengths.iter().sum());
            file_with(
                lists(items, lengths),
                properties().set_compression(Compression::SNAPPY),
            )
        };
        let run = pipe("filter --count --column FEN", file(&[1, 700]));
        run.exits(2)
            .says("a row may take more than 64 MiB, in the column `x`");
        let run = pipe("filter --count --column FEN", file(&[10; 70]));
        assert_eq!(run.exits(0).lines(), ["70"]);
    }
}

#[test]
fn checksums_are_checked() {
    // One required string `m`, whose one page has the CRC-32 of `\x02\0\0\0e4`.
    let page = b"\x15\0\x15\x0c\x15\x0c\x15\x81\xd0\xdc\xac\x07\x1c\x15\x02\x15\0\x15\x06\x15\x06\0\0\x02\0\0\0e4";
    let footer = [
        &b"\x15\x02\x19\x2c\x48\x01t\x15\x02\0\x15\x0c\x25\0\x18\x01m\0\x16\x02"[..],
        b"\x19\x1c\x19\x1c\x26\0\x1c\x15\x0c\x19\x15\0\x19\x18\x01m\x15\0\x16\x02",
        b"\x16\x3a\x16\x3a\x26\x08\0\0\x16\x3a\x16\x02\0\0",
    ];
    let mut file = around_footer(page, &footer.concat());
    assert_eq!(
        pipe("filter --count --column m", &file).exits(0).lines(),
        ["1"]
    );
    file[4 + page.len() - 2] = b'd';
    pipe("filter --count --column m", &file)
        .exits(2)
        .says("checksum");
}
