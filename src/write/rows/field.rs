//! The columns that a user can ask for.

use crate::syntax::{opcode::Operands, sniff::Notation, tag_value};

/// What a row of a game stands for. A position line is always one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Grain {
    Game,
    Ply,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Builtin {
    Record,
    File,
    San,
    Uci,
    Tags,
    Plies,
    FenStart,
    FenEnd,
    Ending,
    Tree,
    Ply,
    FenBefore,
    FenAfter,
    PolyglotBefore,
    Clock,
    CpAfter,
    MateAfter,
    Nags,
    Comment,
    Fen,
    Polyglot,
    Operations,
}

/// Each with the one grain that it belongs to, if it does not fit both.
const BUILTINS: [(&str, Builtin, Option<Grain>); 22] = [
    ("record", Builtin::Record, None),
    ("file", Builtin::File, None),
    ("san", Builtin::San, None),
    ("uci", Builtin::Uci, None),
    ("tags", Builtin::Tags, None),
    ("plies", Builtin::Plies, Some(Grain::Game)),
    ("fen_start", Builtin::FenStart, Some(Grain::Game)),
    ("fen_end", Builtin::FenEnd, Some(Grain::Game)),
    ("ending", Builtin::Ending, Some(Grain::Game)),
    ("tree", Builtin::Tree, Some(Grain::Game)),
    ("ply", Builtin::Ply, Some(Grain::Ply)),
    ("fen_before", Builtin::FenBefore, Some(Grain::Ply)),
    ("fen_after", Builtin::FenAfter, Some(Grain::Ply)),
    ("polyglot_before", Builtin::PolyglotBefore, Some(Grain::Ply)),
    ("clock", Builtin::Clock, Some(Grain::Ply)),
    ("cp_after", Builtin::CpAfter, Some(Grain::Ply)),
    ("mate_after", Builtin::MateAfter, Some(Grain::Ply)),
    ("nags", Builtin::Nags, Some(Grain::Ply)),
    ("comment", Builtin::Comment, Some(Grain::Ply)),
    ("fen", Builtin::Fen, None),
    ("polyglot", Builtin::Polyglot, None),
    ("operations", Builtin::Operations, None),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    /// The column's heading.
    pub(crate) name: String,
    pub(super) builtin: Option<Builtin>,
    /// The tag or opcode that a field which is not built in reads.
    pub(super) source: String,
    pub(super) is_numeric_tag: bool,
}

impl Field {
    /// Built-in names are in lower case and tags start with a capital, so a slip in one is not taken for the other.
    pub(crate) fn parse(name: &str, grain: Grain) -> Result<Field, String> {
        let source = name.strip_prefix("tag:").unwrap_or(name);
        let builtin = BUILTINS.iter().find(|(known, ..)| *known == name);
        match builtin {
            Some((_, _, Some(Grain::Ply))) if grain == Grain::Game => {
                return Err(format!("the field `{name}` needs `--per ply`"));
            }
            Some((_, _, Some(Grain::Game))) if grain == Grain::Ply => {
                return Err(format!("the field `{name}` needs `--per game`"));
            }
            None if source.is_empty() => return Err("a field has no name".to_owned()),
            None if source == name && Operands::of(name.as_bytes()).is_none() => {
                let lower = name.to_ascii_lowercase();
                let is_no_tag = name.starts_with(char::is_lowercase)
                    || matches!(lower.as_str(), "san" | "uci" | "ply" | "plies");
                if let Some(meant) = resembling(&lower, grain).filter(|_| is_no_tag) {
                    return Err(format!(
                        "there is no field `{name}`; did you mean `{meant}`? For a tag of that name, write `tag:{name}`"
                    ));
                }
            }
            _ => {}
        }
        let is_numeric_tag = tag_value::is_numeric(source);
        Ok(Field {
            name: name.to_owned(),
            builtin: builtin.map(|(_, builtin, _)| *builtin),
            source: source.to_owned(),
            is_numeric_tag,
        })
    }

    pub(crate) fn defaults(notation: Notation, grain: Grain) -> Vec<Field> {
        let names = match (notation, grain) {
            (Notation::Positions, _) => "record fen polyglot operations",
            (_, Grain::Game) => {
                "record Event Site Date Round White Black Result plies ending san fen_end"
            }
            (_, Grain::Ply) => "record ply san uci fen_before clock cp_after mate_after",
        };
        names
            .split(' ')
            .filter_map(|name| Field::parse(name, grain).ok())
            .collect()
    }

    /// What to say if the field can only ever be null for games.
    pub(crate) fn advice_for_games(&self, grain: Grain) -> Option<&'static str> {
        match (self.builtin?, grain) {
            (Builtin::Fen, Grain::Game) => Some("`fen_start` or `fen_end`"),
            (Builtin::Fen, Grain::Ply) => Some("`fen_before` or `fen_after`"),
            (Builtin::Polyglot, _) => Some("`polyglot_before`, with `--per ply`"),
            (Builtin::Operations, _) => Some("`tags`"),
            _ => None,
        }
    }
}

/// The built-in field of which `name` is a misspelling.
fn resembling(name: &str, grain: Grain) -> Option<&'static str> {
    let is_common_tag = [
        "site", "date", "time", "link", "mode", "round", "black", "white", "result",
    ]
    .contains(&name);
    let distance = |(known, _, only): &(&str, Builtin, Option<Grain>)| {
        (
            strsim::osa_distance(name, known),
            only.is_some_and(|only| only != grain),
        )
    };
    let nearest = BUILTINS.iter().min_by_key(|builtin| distance(builtin))?;
    let extended = || {
        BUILTINS
            .iter()
            .find(|(known, ..)| known.starts_with(name) || name.starts_with(known))
            .map(|(known, ..)| *known)
    };
    (distance(nearest).0 <= 1 + nearest.0.len() / 5)
        .then_some(nearest.0)
        .or_else(extended)
        .filter(|_| !is_common_tag)
}
