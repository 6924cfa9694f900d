//! The options that several commands share, a file to each group.

mod layout;
mod read;
mod rules;
mod select;
mod source;
mod table;
mod values;
mod write;

pub(super) use layout::LayoutArgs;
pub(super) use read::{ReadArgs, inputs, inputs_or_fens};
pub(super) use rules::RuleArgs;
pub(super) use select::SelectArgs;
pub(super) use source::SourceArgs;
pub(super) use table::TableArgs;
pub(super) use values::{Rules, castling_style, en_passant_mode, rules, words};
pub(super) use write::{InvalidArgs, OutputArgs, RecodeArgs, StyleArgs};
