//! The one registry of typed fields, and all that reads them: rows, comparisons and sort keys.
//!
//! A [`Field`] is read from a [`View`] of a record, and gives a [`Value`]. [`Rows`] passes values
//! to a [`Sink`], which is text or columns.

mod append;
#[cfg(feature = "parquet")]
mod arrow;
mod cell_watch;
mod cells;
mod clock;
mod columns;
mod compare;
mod facts;
mod field;
mod field_watch;
mod game_quality;
mod naming;
mod of_tags;
mod order;
pub(crate) mod quality;
mod read;
mod read_ply;
mod record;
mod registry;
mod rows;
mod schema;
mod sort_key;
#[cfg(test)]
pub(crate) mod tests;
mod text;
mod trail;
mod value;

pub(crate) use cell_watch::{CellWatch, Expected};
pub(crate) use columns::ColumnSink;
pub use columns::{Column, Columns};
pub(crate) use compare::{Scale, Target, number};
pub(crate) use facts::{FactsVisitor, GameFacts};
pub(crate) use field::Field;
pub use field::Per;
pub(crate) use field_watch::{FieldWatch, lacking_repertoire};
pub(crate) use naming::FieldError;
pub(crate) use of_tags::{rating, year};
pub(crate) use read::{FieldOptions, View};
pub(crate) use record::Record;
#[cfg(test)]
pub(crate) use registry::reference;
pub(crate) use registry::{Needs, names, summary};
pub(crate) use rows::{Outlet, PlyChoice, Rows};
pub use schema::Schema;
pub use text::TableFormat;
pub(crate) use text::TextSink;
pub(crate) use trail::{Step, Trail};
pub use value::FieldType;
pub(crate) use value::{RECORD_NUMBER, Sink, Value};
