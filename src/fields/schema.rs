//! The columns of a table, known before any record is read.

use super::{
    Columns, Field, FieldType, Per, names,
    registry::{Builtin, PositionField},
};
use crate::{
    CastlingStyle, EnPassantMode, ParseError, syntax::sniff::Notation, write::fen::FenStyle,
};

/// The fields of each row, and what a row stands for. The manual has a page that lists the fields.
///
/// ```
/// use chesskit::{FieldType, Per, Schema};
///
/// let schema = Schema::new(Per::Ply, &["WhiteElo", "uci", "clock"])?;
/// let types: Vec<FieldType> = schema.fields().map(|(_, field_type)| field_type).collect();
/// assert_eq!(types, [FieldType::Integer, FieldType::Text, FieldType::Float]);
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Schema {
    pub(crate) per: Per,
    /// Empty for the default ones.
    chosen: Vec<Field>,
    /// Whether its columns are described as position lines get them.
    is_for_positions: bool,
    pub(crate) style: FenStyle,
}

impl Schema {
    /// Any name that is no built-in field reads a tag or an opcode. Without names, the fields are
    /// the default ones.
    pub fn new(per: Per, names: &[impl AsRef<str>]) -> Result<Schema, ParseError> {
        let chosen = Field::parse_all(names, per)?;
        Ok(Schema {
            per,
            chosen,
            ..Schema::default()
        })
    }

    /// The list of the built-in fields, as plain text.
    pub fn reference() -> String {
        super::summary()
    }

    /// The default fields of position lines.
    pub fn positions() -> Schema {
        let chosen = Field::defaults(Notation::Positions, Per::Game);
        Schema {
            chosen,
            ..Schema::default()
        }
    }

    /// Says that the rows are those of position lines, where `board` is the board and not a tag.
    pub fn for_positions(mut self) -> Schema {
        self.is_for_positions = true;
        self
    }

    /// Sets when the FENs in the rows name an en-passant square.
    pub fn en_passant(mut self, mode: EnPassantMode) -> Schema {
        self.style.en_passant = mode;
        self
    }

    /// Sets how the FENs in the rows give castling rights.
    pub fn castling(mut self, style: CastlingStyle) -> Schema {
        self.style.castling = style;
        self
    }

    /// The name and the type of each column. The default ones are those for games.
    pub fn fields(&self) -> impl Iterator<Item = (String, FieldType)> + use<> {
        let fields = self.described_fields().into_iter();
        fields.map(|field| (field.name().to_owned(), field.field_type()))
    }

    /// A batch with these columns and no rows.
    pub fn empty_batch(&self) -> Columns {
        Columns::new(&self.described_fields())
    }

    fn described_fields(&self) -> Vec<Field> {
        self.fields_for(match self.is_for_positions {
            true => Notation::Positions,
            false => Notation::Pgn,
        })
    }

    /// The fields that were asked for by name.
    pub(crate) fn chosen(&self) -> &[Field] {
        &self.chosen
    }

    /// Gives the field of a table's column the type that the column has.
    pub(crate) fn set_column_type(&mut self, name: &str, found: FieldType) {
        // These are integers even where pandas has made floats of them.
        let is_rating = ["WhiteElo", "BlackElo"].map(|tag| tag.eq_ignore_ascii_case(name));
        for field in &mut self.chosen {
            if field.own_name() == Some(name) && !is_rating.contains(&true) {
                // A column of text leaves a tag its own type, but not a built-in field.
                let is_builtin = names().any(|builtin| builtin == field.name());
                field.column_type = (is_builtin || found != FieldType::Text).then_some(found);
            }
        }
    }

    pub(crate) fn fields_for(&self, notation: Notation) -> Vec<Field> {
        if self.chosen.is_empty() {
            return Field::defaults(notation, self.per);
        }
        let mut fields = self.chosen.clone();
        for field in &mut fields {
            let is_column = field.column_type.is_some();
            if notation == Notation::Positions && field.name() == "board" && !is_column {
                *field = Field::builtin(Builtin::Position(PositionField::Board));
            }
        }
        fields
    }
}
