//! The opcodes of EPD, and the operands that each takes.

use super::leaf::{number, whole};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operands {
    None,
    /// Any number of moves, each from the position itself.
    MoveSet,
    Move,
    /// Moves played one after the other.
    Variation,
    Integer {
        min: i64,
        max: i64,
    },
    Text {
        required: bool,
    },
    TwoTexts,
    Any,
}

/// The standard's limit on the length of an opcode.
pub(crate) const LONGEST_OPCODE: usize = 15;

impl Operands {
    /// What `ce` takes. The ends of the range stand for mates.
    pub(crate) const CENTIPAWNS: Operands = Operands::Integer {
        min: -32767,
        max: 32766,
    };

    /// `None` for an opcode that is not known, which the standard allows.
    pub(crate) fn of(opcode: &[u8]) -> Option<Operands> {
        let from = |min: i64| Operands::Integer { min, max: i64::MAX };
        let counter = |min: i64| Operands::Integer {
            min,
            max: i64::from(crate::board::Counters::MAX),
        };
        Some(match opcode {
            b"am" | b"bm" => Operands::MoveSet,
            b"pm" | b"sm" => Operands::Move,
            b"pv" | b"sv" => Operands::Variation,
            b"acd" | b"acn" | b"acs" => from(0),
            b"dm" | b"rc" | b"tcgs" => from(1),
            b"hmvc" => counter(0),
            b"fmvn" => counter(1),
            b"ce" => Operands::CENTIPAWNS,
            b"id" => Operands::Text { required: true },
            b"eco" | b"nic" | [b'c' | b'v', b'0'..=b'9'] => Operands::Text { required: false },
            b"tcri" | b"tcsi" => Operands::TwoTexts,
            b"draw_accept" | b"draw_claim" | b"draw_offer" | b"draw_reject" | b"resign" => {
                Operands::None
            }
            b"noop" | b"cc" | b"ptp" | b"refcom" | b"refreq" | b"ts" => Operands::Any,
            _ => return perft_depth(opcode).map(|_| from(0)),
        })
    }

    pub(crate) fn are_moves(self) -> bool {
        matches!(
            self,
            Operands::MoveSet | Operands::Move | Operands::Variation
        )
    }
}

/// The depth of a perft suite's `D1`, `D2` and so on.
pub(crate) fn perft_depth(opcode: &[u8]) -> Option<u8> {
    let depth = whole(number, opcode.strip_prefix(b"D")?)?;
    u8::try_from(depth).ok()
}

/// Whether the standard's grammar allows this name: a letter, then up to 14 letters, digits or
/// underscores.
pub(crate) fn is_well_formed(opcode: &[u8]) -> bool {
    opcode.first().is_some_and(u8::is_ascii_alphabetic)
        && opcode.len() <= LONGEST_OPCODE
        && opcode
            .iter()
            .all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_follow_the_standard() {
        for name in ["bm", "D1", "draw_offer", "fifteen_letters"] {
            assert!(is_well_formed(name.as_bytes()), "{name}");
        }
        for name in ["", "1st", "_x", "v=3", "sixteen_letters_"] {
            assert!(!is_well_formed(name.as_bytes()), "{name}");
        }
    }

    #[test]
    fn perft_depths_fit_a_byte() {
        assert_eq!(perft_depth(b"D12"), Some(12));
        assert_eq!(perft_depth(b"D256"), None);
        assert_eq!(perft_depth(b"D"), None);
    }
}
