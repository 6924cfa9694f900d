//! A field as a user names it: a built-in one, or else a tag or an opcode.

use super::{
    FieldError, FieldType, Needs, Record, Scale,
    naming::misspelled,
    number,
    of_tags::SPEEDS,
    quality::Judgement,
    registry::{Builtin, GameField, PlyField, PositionField, RecordField},
};
use crate::syntax::{opcode::Operands, sniff::Notation, tag_value};

/// What a row of a game stands for. A position line is always one row. [`Schema`](crate::Schema)
/// has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Per {
    /// One row for the game.
    #[default]
    Game,
    /// One row for each ply.
    Ply,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Builtin(Builtin),
    /// A tag or an opcode.
    Named {
        name: String,
        is_numeric_tag: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    /// As the user wrote it.
    name: String,
    pub(super) source: Source,
    /// What else the name may have been meant as, should no record have such a tag.
    pub(crate) advice: Option<String>,
    /// Why the name cannot mean the built-in field here. That is an error if no record has the tag.
    pub(crate) refusal: Option<Box<crate::ParseError>>,
    /// The tag, opcode or column of the same name, which is read in place of this built-in field in
    /// a record that has it.
    namesake: Option<Box<Field>>,
    /// Whether it is `player` as the name of files, where it stands for both White and Black.
    pub(super) is_either_player: bool,
    /// The type that a table gives its column of this name.
    pub(super) column_type: Option<FieldType>,
}

impl Needs {
    /// All that these fields need.
    pub(crate) fn of(fields: &[Field]) -> Needs {
        fields
            .iter()
            .fold(Needs::NOTHING, |needs, field| needs | field.needs())
    }
}

impl Field {
    /// Built-in names are in lower case and tags start with a capital, so a slip in one is not
    /// taken for the other. `tag:NAME` is always a tag.
    pub(crate) fn parse(name: &str, per: Per) -> Result<Field, FieldError> {
        let name = name.trim();
        let source = name.strip_prefix("tag:").unwrap_or(name);
        if source.is_empty() {
            return Err(FieldError::NoName);
        }
        // `san` and `uci` stand twice, for a game and then for a ply.
        let mut namesakes = Builtin::ALL
            .iter()
            .filter(|known| known.entry().name == name);
        let builtin = match per {
            Per::Game => namesakes.next(),
            Per::Ply => namesakes.next_back(),
        };
        let name = name.to_owned();
        match builtin {
            // Only a schema knows that its rows are of position lines.
            Some(Builtin::Position(PositionField::Board)) => Ok(Field::tag(&name)),
            Some(builtin @ Builtin::Ply(_)) if per == Per::Game => {
                let error = FieldError::OfPly(name.clone());
                if !builtin.entry().yields {
                    return Err(error);
                }
                Ok(Field {
                    refusal: Some(Box::new(error.into())),
                    ..Field::tag(&name)
                })
            }
            Some(&builtin) => Ok(Field::builtin(builtin)),
            None => match misspelled(&name) {
                Some(meant) => Err(FieldError::Misspelled { name, meant }),
                None => Ok(Field {
                    name,
                    ..Field::tag(source)
                }),
            },
        }
    }

    pub(super) fn builtin(builtin: Builtin) -> Field {
        let entry = builtin.entry();
        Field {
            source: Source::Builtin(builtin),
            namesake: entry.yields.then(|| Box::new(Field::tag(entry.name))),
            ..Field::tag(entry.name)
        }
    }

    /// The tag or opcode of this name.
    pub(crate) fn tag(name: &str) -> Field {
        Field {
            name: name.to_owned(),
            source: Source::Named {
                name: name.to_owned(),
                is_numeric_tag: tag_value::is_numeric(name),
            },
            advice: None,
            refusal: None,
            namesake: None,
            is_either_player: false,
            column_type: None,
        }
    }

    /// A field by which records are put in groups. `player` puts a game in two.
    pub(crate) fn parse_grouping(name: &str) -> Result<Field, FieldError> {
        Ok(Field {
            is_either_player: name.trim() == "player",
            ..Field::parse(name, Per::Game)?
        })
    }

    /// The columns of a table.
    pub(crate) fn parse_all(names: &[impl AsRef<str>], per: Per) -> Result<Vec<Field>, FieldError> {
        let mut fields: Vec<Field> = Vec::new();
        for name in names {
            let field = Field::parse(name.as_ref(), per)?;
            if fields.contains(&field) {
                return Err(FieldError::Twice(field.name));
            }
            fields.push(field);
        }
        Ok(fields)
    }

    pub(crate) fn defaults(notation: Notation, per: Per) -> Vec<Field> {
        let names = match (notation, per) {
            (Notation::Positions, _) => "record fen polyglot operations",
            (_, Per::Game) => {
                "record Event Site Date Round White Black Result plies ending san fen_end"
            }
            (_, Per::Ply) => "record ply san uci fen_before clock cp_after mate_after",
        };
        names
            .split(' ')
            .filter_map(|name| Field::parse(name, per).ok())
            .collect()
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The tag or opcode that it reads, unless it is built in.
    pub(crate) fn tag_name(&self) -> Option<&str> {
        match &self.source {
            Source::Named { name, .. } => Some(name),
            Source::Builtin(_) => None,
        }
    }

    /// The tag, opcode or column that it reads in a record which has one.
    pub(crate) fn own_name(&self) -> Option<&str> {
        self.namesake().unwrap_or(self).tag_name()
    }

    /// The tag, opcode or column to which this built-in field yields.
    pub(crate) fn namesake(&self) -> Option<&Field> {
        self.namesake.as_deref()
    }

    /// Whether the record has a tag, an opcode or a column to which this built-in field yields.
    #[inline]
    pub(crate) fn yields_in(&self, record: &Record<'_>) -> bool {
        match self.source {
            Source::Builtin(builtin) if self.namesake.is_some() => record.has_namesake(builtin),
            _ => false,
        }
    }

    /// What the name reads in this record.
    #[inline]
    pub(super) fn in_record(&self, record: &Record<'_>) -> &Field {
        match self.namesake() {
            Some(namesake) if self.yields_in(record) => namesake,
            _ => self,
        }
    }

    pub(crate) fn field_type(&self) -> FieldType {
        if let Some(column_type) = self.column_type {
            return column_type;
        }
        match &self.source {
            Source::Builtin(builtin) => builtin.entry().field_type,
            Source::Named {
                name,
                is_numeric_tag,
            } if *is_numeric_tag || is_integer_opcode(name) => FieldType::Integer,
            Source::Named { .. } => FieldType::Text,
        }
    }

    #[inline]
    pub(crate) fn needs(&self) -> Needs {
        match self.source {
            Source::Builtin(builtin) => builtin.entry().needs,
            Source::Named { .. } => Needs::NOTHING,
        }
    }

    pub(crate) fn reads_only_tags(&self) -> bool {
        use GameField::{Speed, Tags, TimeBase, TimeIncrement, Year};
        matches!(
            self.source,
            Source::Named { .. }
                | Source::Builtin(Builtin::Game(
                    Speed | Tags | TimeBase | TimeIncrement | Year
                ))
        )
    }

    /// Whether it is a field of a ply that a position line has too, because the position after the
    /// move decides it.
    pub(crate) fn is_state_of_king(&self) -> bool {
        use PlyField::{Check, Checkmate, Stalemate};
        matches!(
            self.source,
            Source::Builtin(Builtin::Ply(Check | Checkmate | Stalemate))
        )
    }

    /// Whether it is a player's rating and `text` says that there is none. Programs write 0 for
    /// that, or -1.
    pub(crate) fn is_unrated(&self, text: &[u8]) -> bool {
        matches!(text.trim_ascii_start(), [b'0' | b'-', ..])
            && self.tag_name().is_some_and(is_rating)
            && str::from_utf8(text)
                .ok()
                .and_then(number)
                .is_some_and(|rating| rating <= 0.0)
    }

    /// Whether the style of FENs changes its values.
    pub(crate) fn is_fen(&self) -> bool {
        matches!(
            self.source,
            Source::Builtin(
                Builtin::Position(PositionField::Fen)
                    | Builtin::Game(GameField::FenStart | GameField::FenEnd)
                    | Builtin::Ply(PlyField::FenBefore | PlyField::FenAfter)
            )
        )
    }

    /// How its values compare.
    pub(crate) fn scale(&self) -> Scale {
        const COLORS: &[&str] = &["white", "black"];
        const PIECES: &[&str] = &["pawn", "knight", "bishop", "rook", "queen", "king"];
        let builtin = match &self.source {
            Source::Builtin(builtin) => *builtin,
            Source::Named { name, .. } => return Scale::of_tag(name),
        };
        match (builtin, builtin.entry().field_type) {
            (Builtin::Ply(PlyField::Side) | Builtin::Game(GameField::Winner), _) => {
                Scale::Choice(COLORS.to_vec())
            }
            (Builtin::Ply(PlyField::Piece), _) => Scale::Choice(PIECES.to_vec()),
            (Builtin::Ply(PlyField::Promotion), _) => Scale::Choice(PIECES[1..].to_vec()),
            (Builtin::Record(RecordField::Ending), _) => {
                Scale::Choice(crate::Ending::ALL.map(crate::Ending::name).to_vec())
            }
            (Builtin::Game(GameField::Speed), _) => Scale::Choice(SPEEDS.to_vec()),
            (Builtin::Ply(PlyField::Judgement), _) => Scale::Choice(Judgement::NAMES.to_vec()),
            (
                Builtin::Game(GameField::OpeningName)
                | Builtin::Ply(PlyField::Comment | PlyField::Mover | PlyField::Opponent),
                _,
            ) => Scale::Words,
            (_, FieldType::Boolean) => Scale::Boolean,
            (_, FieldType::Integer | FieldType::Float | FieldType::IntegerList) => Scale::Number,
            _ => Scale::Text,
        }
    }

    /// What to ask for instead, if the field can only ever be null for games.
    pub(crate) fn advice_for_games(&self, per: Per) -> Option<&'static str> {
        let Source::Builtin(Builtin::Position(field)) = self.source else {
            return None;
        };
        match (field, per) {
            (PositionField::Fen, Per::Game) => Some("`fen_start` or `fen_end`"),
            (PositionField::Fen, Per::Ply) => Some("`fen_before` or `fen_after`"),
            (PositionField::Polyglot, _) => Some("`polyglot_before`, a field of each ply"),
            (PositionField::Board, _) => None,
            (PositionField::Operations, _) => Some("`tags`"),
            (PositionField::BmUci | PositionField::AmUci, _) => Some("`uci`"),
        }
    }
}

/// `WhiteElo`, `BlackUSCF` or a column such as `white_rating`, but no difference of ratings.
fn is_rating(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let has_side = name.contains("white") || name.contains("black");
    let kinds = ["elo", "rating", "uscf", "dwz"];
    name == "elo" || (has_side && kinds.iter().any(|kind| name.ends_with(kind)))
}

pub(super) fn is_integer_opcode(name: &str) -> bool {
    matches!(
        Operands::of(name.as_bytes()),
        Some(Operands::Integer { .. })
    )
}
