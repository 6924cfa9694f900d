//! Encoding rows under the schema of the Parquet file that they came from.

use std::{io, sync::Arc};

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, FieldRef, Schema, SchemaRef};
use parquet::{
    arrow::{
        ARROW_SCHEMA_META_KEY, ArrowSchemaConverter,
        arrow_writer::{ArrowColumnChunk, ArrowRowGroupWriterFactory, compute_leaves},
        encode_arrow_schema, parquet_to_arrow_schema,
    },
    basic::{Compression, ConvertedType, ZstdLevel},
    column::writer::ColumnCloseResult,
    errors::Result,
    file::{
        metadata::{ColumnChunkMetaData, KeyValue},
        properties::{WriterProperties, WriterPropertiesPtr},
        writer::SerializedFileWriter,
    },
    schema::types::{ColumnDescPtr, SchemaDescriptor, Type},
};

use crate::host::parquet::{Storage, plain};

pub(super) type Writer = SerializedFileWriter<Vec<u8>>;

/// What all the files of one output share.
pub(super) struct Encoder {
    /// The types of the batches to be encoded.
    pub(super) types: SchemaRef,
    /// The schema that the files get.
    schema: SchemaDescriptor,
    properties: WriterPropertiesPtr,
    /// The factory encodes under the plain schema, which gives the same pages as the file's own.
    factory: ArrowRowGroupWriterFactory,
}

impl Encoder {
    /// The column `rewritten` becomes text, and the columns `added` follow the input's as text.
    pub(super) fn new(
        types: &Schema,
        storage: Option<&Storage>,
        rewritten: Option<usize>,
        added: &[String],
    ) -> Result<Encoder> {
        let with_text = |types: &Schema, rewritten: Option<usize>| {
            let mut fields = types.fields().to_vec();
            if let Some(field) = rewritten.and_then(|main| fields.get_mut(main)) {
                *field = Arc::new(Field::clone(field).with_data_type(DataType::Utf8));
            }
            let text = |name| Arc::new(Field::new(name, DataType::Utf8, true));
            fields.extend(added.iter().map(text));
            Schema::new_with_metadata(fields, types.metadata().clone())
        };
        let types = with_text(storage.map_or(types, |it| &it.plain_types), rewritten);
        let (schema, notes) = match storage {
            None => (
                ArrowSchemaConverter::new().convert(&types)?,
                vec![note_on(&types)],
            ),
            Some(storage) => {
                let root = storage.schema.root_schema();
                let mut columns = root.get_fields().to_vec();
                let meaning = |main: usize| columns[main].get_basic_info().converted_type();
                let retyped = rewritten.filter(|&main| {
                    meaning(main) != ConvertedType::UTF8
                        || storage.plain_types.field(main) != types.field(main)
                });
                for field in &types.fields()[columns.len()..] {
                    columns.push(column_of(field)?);
                }
                if let Some(main) = retyped {
                    columns[main] = column_of(&types.fields()[main])?;
                }
                let mut notes = storage.metadata.clone().unwrap_or_default();
                // Arrow's note holds what Parquet has no types for, such as zones and durations.
                let place = notes
                    .iter()
                    .position(|note| note.key == ARROW_SCHEMA_META_KEY);
                if let Some(place) = place.filter(|_| retyped.is_some() || !added.is_empty()) {
                    let noted = parquet_to_arrow_schema(&storage.schema, Some(&notes))?;
                    notes[place] = note_on(&with_text(&noted, retyped));
                }
                let root = Type::group_type_builder(root.name()).with_fields(columns);
                (SchemaDescriptor::new(Arc::new(root.build()?)), notes)
            }
        };
        let compression = storage.and_then(|storage| storage.compression);
        let properties = WriterProperties::builder()
            .set_compression(compression.unwrap_or(Compression::ZSTD(ZstdLevel::default())))
            .set_key_value_metadata(Some(notes).filter(|notes| !notes.is_empty()));
        let (types, properties) = (Arc::new(types), Arc::new(properties.build()));
        let encoded = match storage {
            Some(_) => plain(&schema.root_schema_ptr())?,
            None => schema.root_schema_ptr(),
        };
        let model = SerializedFileWriter::new(io::sink(), encoded, Arc::clone(&properties))?;
        let factory = ArrowRowGroupWriterFactory::try_new(&model, Arc::clone(&types))?;
        Ok(Encoder {
            types,
            schema,
            properties,
            factory,
        })
    }

    /// Adds the rows to a file as one row group, and starts the file if there is none yet.
    pub(super) fn write(&self, file: Option<Writer>, batches: &[RecordBatch]) -> Result<Writer> {
        let (root, properties) = (self.schema.root_schema_ptr(), Arc::clone(&self.properties));
        let mut file = file.map_or_else(|| Writer::new(Vec::new(), root, properties), Ok)?;
        if batches.is_empty() {
            return Ok(file);
        }
        let mut writers = self
            .factory
            .create_column_writers(file.flushed_row_groups().len())?;
        for batch in batches {
            let mut writers = writers.iter_mut();
            for (field, array) in self.types.fields().iter().zip(batch.columns()) {
                for (leaf, writer) in compute_leaves(field, array)?.iter().zip(&mut writers) {
                    writer.write(leaf)?;
                }
            }
        }
        let mut group = file.next_row_group()?;
        for (writer, column) in writers.into_iter().zip(self.schema.columns()) {
            let mut chunk: ArrowColumnChunk = writer.close()?;
            if chunk.close().metadata.column_descr() != &**column {
                relabel(chunk.close_mut(), column)?;
            }
            chunk.append_to_row_group(&mut group)?;
        }
        group.close()?;
        Ok(file)
    }
}

fn note_on(types: &Schema) -> KeyValue {
    KeyValue::new(ARROW_SCHEMA_META_KEY.to_owned(), encode_arrow_schema(types))
}

fn column_of(field: &FieldRef) -> Result<Arc<Type>> {
    let alone = ArrowSchemaConverter::new().convert(&Schema::new([Arc::clone(field)]))?;
    Ok(alone.get_column_root_ptr(0))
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
