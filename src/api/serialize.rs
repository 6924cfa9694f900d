//! Positions and their parts, for serde.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::position::parse_fen;
use crate::{CastlingStyle, EnPassantMode, Ending, Outcome, Position, Square, Variant};

/// Follows a serialized FEN that has no other way to say that it is Chess960.
const CHESS960_MARK: &str = " chess960";

/// As a FEN under [`EnPassantMode::Always`], which loses no square.
///
/// A Chess960 position that would be read back as standard chess has its castling rights written
/// as file letters or, if none are left, the word `chess960` after its FEN. The FEN of a variant
/// comes after its name: `atomic: 4k3/...`.
impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fen = self.unambiguous_fen(EnPassantMode::Always);
        if self.is_chess960()
            && Position::from_variant_fen(self.variant(), &fen).as_ref() != Ok(self)
        {
            if self.castling_rooks().is_any() {
                fen = self.to_fen(EnPassantMode::Always, CastlingStyle::Shredder);
            } else {
                fen += CHESS960_MARK;
            }
        }
        serializer.serialize_str(&self.with_variant_name(fen))
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Position, D::Error> {
        let text = String::deserialize(deserializer)?;
        let named = text
            .split_once(": ")
            .and_then(|(name, fen)| Some((name.parse().ok()?, fen)));
        let (variant, fen) = named.unwrap_or((Variant::Standard, &text));
        let parsed = match fen.strip_suffix(CHESS960_MARK) {
            Some(fen) => parse_fen(fen, variant, true),
            None => parse_fen(fen, variant, false),
        };
        parsed.map_err(serde::de::Error::custom)
    }
}

macro_rules! serialize_as_displayed {
    ($($type:ty),+) => {
        $(impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        })+
    };
}

serialize_as_displayed!(Square, Ending, EnPassantMode, Outcome, Variant);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn serde_keeps_chess960() {
        for (fen, json) in [
            (
                "nrkbbqrn/pppppppp/8/8/8/8/PPPPPPPP/NRKBBQRN w KQkq - 0 1",
                None,
            ),
            (
                "r3k2r/8/8/8/8/8/8/R3K2R w Kq - 0 1",
                Some("r3k2r/8/8/8/8/8/8/R3K2R w Ha - 0 1"),
            ),
            (
                "4k3/8/8/8/8/8/8/4K3 w - - 0 1",
                Some("4k3/8/8/8/8/8/8/4K3 w - - 0 1 chess960"),
            ),
        ] {
            let position = Position::from_chess960_fen(fen).unwrap();
            let value = serde_json::to_value(&position).unwrap();
            assert_eq!(value, json.unwrap_or(fen));
            assert_eq!(serde_json::from_value::<Position>(value).unwrap(), position);
        }
    }
}
