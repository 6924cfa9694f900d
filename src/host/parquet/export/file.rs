//! A Parquet file, made from its first byte to its last, so that it can go to a pipe.

use arrow_array::RecordBatch;
use arrow_schema::{DataType, SchemaRef};
use parquet::{
    arrow::{
        ArrowWriter,
        arrow_writer::{ArrowRowGroupWriterFactory, ArrowWriterOptions},
    },
    basic::{Compression, Encoding, ZstdLevel},
    errors::Result,
    file::{
        properties::{EnabledStatistics, WriterProperties},
        writer::SerializedFileWriter,
    },
    schema::types::ColumnPath,
};

use super::{row_group::RowGroup, slices::Slice};

/// Text with more different values than fit in this, such as FENs, is written without a dictionary.
const MAX_DICTIONARY: usize = 256 << 10;
const PAGE_SIZE: usize = 256 << 10;

pub(super) struct ParquetFile {
    writer: SerializedFileWriter<Vec<u8>>,
    factory: ArrowRowGroupWriterFactory,
    threads: usize,
    slice: Slice,
    group: Option<RowGroup>,
}

impl ParquetFile {
    pub(super) fn new(schema: SchemaRef, threads: usize) -> Result<ParquetFile> {
        // Parquet's own types say all that Arrow's would.
        let options = ArrowWriterOptions::new()
            .with_properties(properties(&schema))
            .with_skip_arrow_metadata(true);
        let writer = ArrowWriter::try_new_with_options(Vec::new(), schema, options)?;
        let (writer, factory) = writer.into_serialized_writer()?;
        Ok(ParquetFile {
            writer,
            factory,
            threads,
            slice: Slice::default(),
            group: None,
        })
    }

    pub(super) fn write(&mut self, batch: RecordBatch) -> Result<()> {
        let mut rest = Some(batch);
        while let Some(batch) = rest {
            rest = self.slice.fill(batch);
            if self.slice.is_full() {
                self.end_slice()?;
            }
        }
        Ok(())
    }

    /// Ends the file with its footer.
    pub(super) fn finish(&mut self) -> Result<()> {
        if self.slice.rows > 0 {
            self.end_slice()?;
        }
        self.end_group()?;
        self.writer.finish().map(drop)
    }

    /// The bytes that have become ready since the last call.
    pub(super) fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(self.writer.inner_mut())
    }

    fn end_slice(&mut self) -> Result<()> {
        let group = match &mut self.group {
            Some(group) => group,
            None => {
                let number = self.writer.flushed_row_groups().len();
                let writers = self.factory.create_column_writers(number)?;
                self.group.insert(RowGroup::new(writers, self.threads)?)
            }
        };
        group.write(std::mem::take(&mut self.slice))?;
        if group.is_full() {
            self.end_group()?;
        }
        Ok(())
    }

    fn end_group(&mut self) -> Result<()> {
        let Some(group) = self.group.take() else {
            return Ok(());
        };
        let mut writer = self.writer.next_row_group()?;
        for chunk in group.close()? {
            chunk.append_to_row_group(&mut writer)?;
        }
        writer.close().map(drop)
    }
}

fn properties(schema: &SchemaRef) -> WriterProperties {
    // An index of the pages would stay in memory until the end, and so grow with the input.
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true)
        .set_dictionary_page_size_limit(MAX_DICTIONARY)
        .set_data_page_size_limit(PAGE_SIZE)
        .set_write_batch_size(8 << 10);
    for field in schema.fields() {
        let column = || ColumnPath::from(field.name().as_str());
        properties = match field.data_type() {
            // Most count up or repeat, and their differences are quicker than a dictionary.
            DataType::Int64 => properties
                .set_column_dictionary_enabled(column(), false)
                .set_column_encoding(column(), Encoding::DELTA_BINARY_PACKED),
            // Keys and boards seldom repeat, and nobody asks for a range of them.
            DataType::UInt64 | DataType::FixedSizeBinary(_) => properties
                .set_column_dictionary_enabled(column(), false)
                .set_column_statistics_enabled(column(), EnabledStatistics::None),
            _ => properties,
        };
    }
    properties.build()
}
