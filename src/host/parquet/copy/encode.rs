//! Encoding rows under the schema of the Parquet file that they came from.

use std::sync::Arc;

use arrow_schema::{DataType, Field, FieldRef, Schema};
use parquet::{
    arrow::{
        ARROW_SCHEMA_META_KEY, ArrowSchemaConverter, encode_arrow_schema, parquet_to_arrow_schema,
    },
    basic::{Compression, ConvertedType, ZstdLevel},
    errors::Result,
    file::{metadata::KeyValue, properties::WriterProperties},
    schema::types::{SchemaDescriptor, Type},
};

use crate::host::parquet::{Storage, export::file::Encoding, plain};

/// The column `rewritten` becomes text, and the columns `added` follow the input's as text.
pub(super) fn like_input(
    types: &Schema,
    storage: Option<&Storage>,
    rewritten: Option<usize>,
    added: &[String],
) -> Result<Arc<Encoding>> {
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
    let encoded = match storage {
        Some(_) => plain(&schema.root_schema_ptr())?,
        None => schema.root_schema_ptr(),
    };
    Encoding::new(Arc::new(types), schema, encoded, properties.build())
}

fn note_on(types: &Schema) -> KeyValue {
    KeyValue::new(ARROW_SCHEMA_META_KEY.to_owned(), encode_arrow_schema(types))
}

fn column_of(field: &FieldRef) -> Result<Arc<Type>> {
    let alone = ArrowSchemaConverter::new().convert(&Schema::new([Arc::clone(field)]))?;
    Ok(alone.get_column_root_ptr(0))
}
