//! The words by which options, settings and bindings name the values of small enums.

use std::{fmt, str::FromStr};

use super::{ParseError, position::unknown};
use crate::{
    CastlingSide, CastlingStyle, Color, MoveNotation, OnInvalid, Outcome, Per, PgnLayout, PgnPart,
    Role, TableFormat,
    jobs::{MergeOrder, Sameness},
    lint::illegal::list,
};

/// The one of `all` that has the word `text`. The error lists the words.
fn find<T: Copy>(text: &str, all: &[T], name: fn(T) -> &'static str) -> Result<T, ParseError> {
    let found = all.iter().copied().find(|&value| name(value) == text);
    found.ok_or_else(|| unknown_word(text, all.iter().map(|&value| name(value))))
}

pub(super) fn unknown_word<'a>(
    text: &str,
    words: impl Iterator<Item = &'a str> + Clone,
) -> ParseError {
    let quoted = words.clone().map(|word| format!("`{word}`"));
    unknown(text, &format!("one of {}", list(quoted, "or"))).suggesting(text, words)
}

/// Gives a type that has `ALL` a `FromStr` that takes the words of `$name`.
macro_rules! from_str {
    ($type:ty, $name:expr) => {
        /// Takes the word for a value. The error lists the words.
        impl FromStr for $type {
            type Err = ParseError;

            fn from_str(text: &str) -> Result<$type, ParseError> {
                find(text, &<$type>::ALL[..], $name)
            }
        }
    };
}

/// Gives an enum `ALL`, `name`, `Display` and `FromStr`.
macro_rules! words {
    ($type:ty: $($(#[$condition:meta])? $value:ident = $word:literal),+) => {
        impl $type {
            /// Every value.
            pub const ALL: &'static [$type] = &[$($(#[$condition])? Self::$value),+];

            /// The word that it displays as, and parses from.
            pub const fn name(self) -> &'static str {
                match self {
                    $($(#[$condition])? Self::$value => $word),+
                }
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(self.name())
            }
        }

        from_str!($type, <$type>::name);
    };
}

words!(CastlingStyle: XFen = "xfen", Shredder = "shredder");
words!(MoveNotation: San = "san", Lan = "lan", Uci = "uci", Figurine = "figurine");
words!(PgnLayout: Wrapped = "wrapped", Lines = "lines", OneLine = "one-line");
words!(PgnPart:
    Comments = "comments", Nags = "nags", Variations = "variations", Commands = "commands",
    Clocks = "clocks", Evals = "evals", Tags = "tags", AllTags = "all-tags",
    MoveNumbers = "move-numbers", Results = "results", Checks = "checks"
);
words!(Per: Game = "game", Ply = "ply");
words!(TableFormat:
    JsonLines = "jsonl", Csv = "csv", Tsv = "tsv", #[cfg(feature = "parquet")] Parquet = "parquet"
);
words!(OnInvalid: Report = "report", Skip = "skip", Keep = "keep", Stop = "stop", Fail = "fail");
words!(MergeOrder: Input = "input", Games = "games");
words!(Sameness:
    Players = "players", MovesAlone = "moves", Twins = "twins", Start = "start", End = "end"
);
#[cfg(feature = "engine")]
words!(crate::jobs::Keep: First = "first", Best = "best", Auto = "auto");

from_str!(Color, Color::name);
from_str!(Role, Role::name);
from_str!(CastlingSide, CastlingSide::wing_name);
from_str!(Outcome, Outcome::text);

impl Color {
    /// `white` or `black`, which it parses from. It displays with a capital.
    pub const fn name(self) -> &'static str {
        match self {
            Color::White => "white",
            Color::Black => "black",
        }
    }
}

impl CastlingSide {
    /// `king` or `queen`, which it parses from.
    pub const fn wing_name(self) -> &'static str {
        match self {
            CastlingSide::King => "king",
            CastlingSide::Queen => "queen",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ParseErrorKind;

    #[test]
    fn a_word_reads_back_and_a_slip_gets_a_suggestion() {
        for &part in PgnPart::ALL {
            assert_eq!(part.to_string().parse(), Ok(part));
        }
        assert_eq!("0-1".parse(), Ok(Outcome::Win(Color::Black)));
        let error = "line".parse::<PgnLayout>().unwrap_err();
        assert_eq!(error.kind(), ParseErrorKind::Misspelled);
        assert_eq!(
            error.to_string(),
            "`line` is not one of `wrapped`, `lines` or `one-line`; did you mean `lines`?"
        );
    }
}
