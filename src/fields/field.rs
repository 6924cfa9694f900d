//! A field as a user names it: a built-in one, or else a tag or an opcode.

use std::fmt;

use super::{
    FieldType, Needs, Scale, number,
    registry::{Builtin, GameField, PlyField, PositionField, RecordField, names},
};
use crate::syntax::{opcode::Operands, sniff::Notation, tag_value, text::excerpt};

/// Tags that many files have. They may be named in lower case although they resemble a built-in
/// field.
pub(super) const COMMON_TAGS: [&str; 27] = [
    "Event",
    "Site",
    "Date",
    "Round",
    "White",
    "Black",
    "Result",
    "WhiteElo",
    "BlackElo",
    "WhiteTitle",
    "BlackTitle",
    "ECO",
    "Opening",
    "Variation",
    "TimeControl",
    "Termination",
    "PlyCount",
    "EventDate",
    "UTCDate",
    "UTCTime",
    "Annotator",
    "Variant",
    "Time",
    "Link",
    "Mode",
    "Board",
    "Moves",
];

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

/// Why a name cannot be used as a field.
///
/// ```
/// use chesskit::{FieldError, Per, Schema};
///
/// assert!(matches!(Schema::new(Per::Game, &["clock"]), Err(FieldError::OfPly(_))));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldError {
    /// The name is empty.
    NoName,
    /// This field is named twice.
    Twice(String),
    /// This is a field of a ply, where there is one value for each game.
    OfPly(String),
    /// The name is too like that of a built-in field to be taken for a tag.
    Misspelled {
        /// As it was written.
        name: String,
        /// The built-in field.
        meant: &'static str,
    },
}

impl fmt::Display for FieldError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FieldError::NoName => write!(formatter, "a field has no name"),
            FieldError::Twice(name) => {
                write!(
                    formatter,
                    "the field `{}` is given twice",
                    excerpt(name.as_bytes())
                )
            }
            FieldError::OfPly(name) => write!(
                formatter,
                "the field `{name}` has a value for each ply, and not one for the game"
            ),
            FieldError::Misspelled { name, meant } => write!(
                formatter,
                "there is no field `{name}`; did you mean `{meant}`? \
                 For a tag of that name, write `tag:{name}`",
                name = excerpt(name.as_bytes())
            ),
        }
    }
}

impl std::error::Error for FieldError {}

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
    /// The type that a table gives its column of this name.
    pub(super) column_type: Option<FieldType>,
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
            Some(Builtin::Ply(_)) if per == Per::Game => Err(FieldError::OfPly(name)),
            Some(&builtin) => Ok(Field {
                name,
                source: Source::Builtin(builtin),
                advice: None,
                column_type: None,
            }),
            None => match misspelled(&name) {
                Some(meant) => Err(FieldError::Misspelled { name, meant }),
                None => Ok(Field {
                    name,
                    ..Field::tag(source)
                }),
            },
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
            column_type: None,
        }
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
        use GameField::{Tags, TimeBase, TimeIncrement};
        matches!(
            self.source,
            Source::Named { .. } | Source::Builtin(Builtin::Game(Tags | TimeBase | TimeIncrement))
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
            (Builtin::Game(GameField::OpeningName) | Builtin::Ply(PlyField::Comment), _) => {
                Scale::Words
            }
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

/// The built-in field that `name` is too like to be meant as a tag. Any other slip is reported once
/// no record has had it.
fn misspelled(name: &str) -> Option<&'static str> {
    let lower = name.to_ascii_lowercase();
    let may_be_builtin = name.starts_with(char::is_lowercase)
        || matches!(lower.as_str(), "san" | "uci" | "ply" | "plies");
    let is_known = name.starts_with("tag:")
        || Operands::of(name.as_bytes()).is_some()
        || COMMON_TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name));
    if !may_be_builtin || is_known || name.len() > 40 {
        return None;
    }
    let distance = |known: &&str| strsim::osa_distance(&lower, known);
    let nearest = names().chain(["player"]).min_by_key(distance)?;
    if lower != "player" && distance(&nearest) <= 1 + nearest.len() / 6 {
        return Some(nearest);
    }
    // `polyglot_after`, or `fen_bef`. A bare `cp` or `mate` is a column of Lichess's evaluations.
    names().find(|known| {
        let is_extended = lower
            .strip_prefix(known)
            .is_some_and(|rest| rest.starts_with('_'));
        is_extended || (lower.contains('_') && known.starts_with(&lower))
    })
}
