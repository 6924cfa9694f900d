//! The footer of a Parquet file, which holds its schema and says where its columns are.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    sync::Arc,
};

use parquet::{
    file::metadata::{
        ParquetMetaData, ParquetMetaDataOptions, ParquetMetaDataReader, ParquetStatisticsPolicy,
        RowGroupMetaData,
    },
    schema::types::{SchemaDescPtr, SchemaDescriptor},
};

use super::{
    corrupt, stored,
    thrift::{self, LIST, STRUCT, Shape, Shape::*},
    too_large,
};
use crate::jobs::input::table::columns::invalid;

const MAX_FOOTER: u64 = 64 << 20;
/// The crate recurses for each level, and would overflow the stack.
const MAX_DEPTH: usize = 64;
const MAX_COLUMNS: u64 = 20_000;
/// Each column keeps its own copy of the names of the groups above it.
const MAX_NAMES: u64 = 16 << 20;

/// The schema as the file has it, and the metadata under the schema that [`stored::plain`] gives.
pub(super) fn read(file: &File) -> io::Result<(SchemaDescPtr, ParquetMetaData)> {
    let footer = bytes_of(file)?;
    thrift::value(&mut &footer[..], STRUCT, Any, &mut |_, _| {})?;
    check_schema(&footer)?;
    let schema = ParquetMetaDataReader::decode_schema(&footer).map_err(corrupt)?;
    let plain = stored::plain(&schema.root_schema_ptr()).map_err(corrupt)?;
    let options = ParquetMetaDataOptions::new()
        .with_schema(Arc::new(SchemaDescriptor::new(plain)))
        .with_column_stats_policy(ParquetStatisticsPolicy::SkipAll);
    let metadata = ParquetMetaDataReader::decode_metadata_with_options(&footer, Some(&options));
    let metadata = metadata.map_err(corrupt)?;
    check_totals(&metadata, file.metadata()?.len())?;
    Ok((schema, metadata))
}

/// A file ends with its footer, the footer's length, and `PAR1`.
fn bytes_of(mut file: &File) -> io::Result<Vec<u8>> {
    let cut_off =
        || invalid("the Parquet file is cut off or corrupt: it does not end with its footer");
    let end = file.metadata()?.len().checked_sub(8).ok_or_else(cut_off)?;
    let (mut length, mut magic) = ([0; 4], [0; 4]);
    file.seek(SeekFrom::Start(end))?;
    file.read_exact(&mut length)?;
    file.read_exact(&mut magic)?;
    let length = u64::from(u32::from_le_bytes(length));
    if &magic != b"PAR1" || length > end {
        return Err(cut_off());
    } else if length > MAX_FOOTER {
        return Err(too_large("its footer has more than 64 MiB"));
    }
    let mut footer = vec![0; length as usize];
    file.seek(SeekFrom::Start(end - length))?;
    file.read_exact(&mut footer)?;
    Ok(footer)
}

const EMPTY: Shape = Struct(&[]);
const TIME: Shape = Struct(&[Bool, Struct(&[EMPTY; 3])]);
/// `LogicalType` in Parquet's specification.
#[rustfmt::skip]
const LOGICAL_TYPE: Shape = Struct(&[
    EMPTY, EMPTY, EMPTY, EMPTY, Struct(&[Int, Int]), EMPTY, TIME, TIME, EMPTY,
    Struct(&[Byte, Bool]), EMPTY, EMPTY, EMPTY, EMPTY, EMPTY, Struct(&[Byte]), Struct(&[Binary]),
    Struct(&[Binary, Int]), EMPTY,
]);
const SCHEMA_ELEMENT: Shape =
    Struct(&[Int, Int, Int, Binary, Int, Int, Int, Int, Int, LOGICAL_TYPE]);

/// The schema is a list of groups and columns, in which each group is followed by its members.
fn check_schema(mut footer: &[u8]) -> io::Result<()> {
    let input = &mut footer;
    let mut last = 0;
    // Only the format's version may come before it.
    loop {
        match thrift::field(input, last)? {
            Some((1, kind)) => thrift::value(input, kind, Int, &mut |_, _| {})?,
            Some((2, LIST)) => break,
            _ => return Err(corrupt("its footer does not start with its schema")),
        }
        last = 1;
    }
    let (count, kind) = thrift::list(input)?;
    // The first element stands for the whole table.
    if count > MAX_COLUMNS + 1 {
        return Err(too_large("it has more than 20,000 columns"));
    }
    // For each open group, how many members are still to come, and the length of its path.
    let mut groups: Vec<(i32, u64)> = Vec::new();
    let mut names = 0;
    for _ in 0..count {
        let (mut name, mut members) = (0, 0);
        thrift::value(
            input,
            kind,
            SCHEMA_ELEMENT,
            &mut |place, value| match place {
                (0, 4) => name = value as u64,
                (0, 5) => members = value as i32,
                _ => {}
            },
        )?;
        while groups.pop_if(|(left, _)| *left == 0).is_some() {}
        if let Some((left, path)) = groups.last_mut() {
            *left -= 1;
            name += *path;
        }
        names += name;
        if groups.len() > MAX_DEPTH {
            return Err(too_large("its columns are nested more than 64 deep"));
        } else if names > MAX_NAMES {
            return Err(too_large("the names of its columns have more than 16 MiB"));
        } else if members > 0 {
            groups.push((members, name));
        }
    }
    Ok(())
}

fn check_totals(metadata: &ParquetMetaData, file_size: u64) -> io::Result<()> {
    let groups = metadata.row_groups();
    // Columns that shared their bytes would make a small file as large as one likes.
    let columns = groups.iter().flat_map(RowGroupMetaData::columns);
    let sizes = columns.map(|column| column.compressed_size() as u64);
    if sizes.fold(0, u64::saturating_add) > file_size {
        return Err(corrupt("its columns are larger than the file"));
    }
    let rows = groups.iter().map(RowGroupMetaData::num_rows);
    if rows.fold(0, i64::saturating_add) < metadata.file_metadata().num_rows() {
        return Err(corrupt("it has fewer rows than it says"));
    }
    Ok(())
}
