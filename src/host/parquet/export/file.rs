//! A Parquet file, made from its first byte to its last, so that it can go to a pipe. It serves
//! both exports and copies.

use std::{io, sync::Arc};

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::{
    arrow::arrow_writer::ArrowRowGroupWriterFactory,
    column::writer::ColumnCloseResult,
    errors::Result,
    file::{
        metadata::ColumnChunkMetaData,
        properties::{WriterProperties, WriterPropertiesPtr},
        writer::SerializedFileWriter,
    },
    schema::types::{ColumnDescPtr, SchemaDescriptor, TypePtr},
};

use super::row_group::RowGroup;

/// What all the files of one output share.
pub(crate) struct Encoding {
    /// The types of the batches to be encoded.
    pub(crate) types: SchemaRef,
    /// The schema that the files get.
    schema: SchemaDescriptor,
    properties: WriterPropertiesPtr,
    factory: ArrowRowGroupWriterFactory,
}

impl Encoding {
    /// The batches are encoded under `encoded`, which must give the same pages as `schema`.
    pub(crate) fn new(
        types: SchemaRef,
        schema: SchemaDescriptor,
        encoded: TypePtr,
        properties: WriterProperties,
    ) -> Result<Arc<Encoding>> {
        let properties = Arc::new(properties);
        let model = SerializedFileWriter::new(io::sink(), encoded, Arc::clone(&properties))?;
        let factory = ArrowRowGroupWriterFactory::try_new(&model, Arc::clone(&types))?;
        Ok(Arc::new(Encoding {
            types,
            schema,
            properties,
            factory,
        }))
    }
}

pub(crate) struct ParquetFile {
    encoding: Arc<Encoding>,
    writer: SerializedFileWriter<Vec<u8>>,
    threads: usize,
    group: Option<RowGroup>,
}

impl ParquetFile {
    pub(crate) fn new(encoding: Arc<Encoding>, threads: usize) -> Result<ParquetFile> {
        let (root, properties) = (encoding.schema.root_schema_ptr(), &encoding.properties);
        Ok(ParquetFile {
            writer: SerializedFileWriter::new(Vec::new(), root, Arc::clone(properties))?,
            encoding,
            threads,
            group: None,
        })
    }

    /// Adds the rows to the current row group, as one piece.
    pub(crate) fn write(&mut self, parts: Vec<RecordBatch>) -> Result<()> {
        let group = match &mut self.group {
            Some(group) => group,
            None => {
                let Encoding {
                    factory, schema, ..
                } = &*self.encoding;
                let writers =
                    factory.create_column_writers(self.writer.flushed_row_groups().len())?;
                self.group
                    .insert(RowGroup::new(writers, schema, self.threads)?)
            }
        };
        group.write(parts)
    }

    /// Writes the current row group, if it has rows, and frees its memory.
    pub(crate) fn end_group(&mut self) -> Result<()> {
        let Some(group) = self.group.take() else {
            return Ok(());
        };
        let mut writer = self.writer.next_row_group()?;
        for (mut chunk, column) in group
            .close()?
            .into_iter()
            .zip(self.encoding.schema.columns())
        {
            if chunk.close().metadata.column_descr() != &**column {
                relabel(chunk.close_mut(), column)?;
            }
            chunk.append_to_row_group(&mut writer)?;
        }
        writer.close().map(drop)
    }

    /// Ends the file with its footer.
    pub(crate) fn finish(&mut self) -> Result<()> {
        self.end_group()?;
        self.writer.finish().map(drop)
    }

    /// The bytes that have become ready since the last call.
    pub(crate) fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(self.writer.inner_mut())
    }
}

/// Gives plain bytes their own type again. Their least and greatest values are left out, since
/// bytes have another order than the values that they stand for.
fn relabel(chunk: &mut ColumnCloseResult, column: &ColumnDescPtr) -> Result<()> {
    let plain = &chunk.metadata;
    chunk.metadata = ColumnChunkMetaData::builder(Arc::clone(column))
        .set_compression(plain.compression())
        .set_encodings_mask(*plain.encodings_mask())
        .set_total_compressed_size(plain.compressed_size())
        .set_total_uncompressed_size(plain.uncompressed_size())
        .set_num_values(plain.num_values())
        .set_data_page_offset(plain.data_page_offset())
        .set_dictionary_page_offset(plain.dictionary_page_offset())
        .build()?;
    chunk.column_index = None;
    Ok(())
}
