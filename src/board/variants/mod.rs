//! The variants that Lichess plays.
//!
//! Each has a file that says how it differs from chess, by overriding some methods of `Rules`.
//! `moves`, `play` and `setup` put those rules to work. Standard chess never comes here: a method
//! of `Position` asks `is_variant` first, and the replay loop asks once for each game.

mod antichess;
mod atomic;
mod crazyhouse;
mod horde;
mod king_of_the_hill;
mod moves;
mod play;
mod racing_kings;
mod rules;
mod setup;
#[cfg(test)]
mod testing;
mod three_check;

use std::fmt;

pub(crate) use crazyhouse::{DropFault, Pocket};
pub(super) use play::VariantUndo;
pub(crate) use rules::Objection;
use rules::Rules;
pub(crate) use three_check::CHECKS_TO_WIN;

use super::{Bitboard, Color, Position, Role};

/// The rules under which a game is played, as Lichess has them.
///
/// Chess960 is not among them, since any variant may start from a Chess960 array.
///
/// ```
/// use chesskit::{Position, Variant};
///
/// let variant: Variant = "racing-kings".parse()?;
/// let position = Position::initial(variant);
/// assert_eq!(position.to_string(), "8/8/8/8/8/8/krbnNBRK/qrbnNBRQ w - - 0 1");
/// assert!(position.parse_move("Nc3").is_err(), "no move may give check");
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// Chess.
    #[default]
    Standard,
    /// Captured pieces change sides, and can be dropped on the board.
    Crazyhouse,
    /// A capture is an explosion.
    Atomic,
    /// Captures are compulsory, and a player who cannot move wins.
    Antichess,
    /// White has 36 pawns and no king.
    Horde,
    /// The kings race to the eighth rank, and no move may give check.
    RacingKings,
    /// A king that reaches the centre wins.
    KingOfTheHill,
    /// The third check wins.
    ThreeCheck,
}

impl Variant {
    /// Every variant.
    pub const ALL: [Variant; 8] = [
        Variant::Standard,
        Variant::Crazyhouse,
        Variant::Atomic,
        Variant::Antichess,
        Variant::Horde,
        Variant::RacingKings,
        Variant::KingOfTheHill,
        Variant::ThreeCheck,
    ];

    /// The word that it displays as.
    pub fn name(self) -> &'static str {
        match self {
            Variant::Standard => "standard",
            Variant::Crazyhouse => "crazyhouse",
            Variant::Atomic => "atomic",
            Variant::Antichess => "antichess",
            Variant::Horde => "horde",
            Variant::RacingKings => "racing-kings",
            Variant::KingOfTheHill => "king-of-the-hill",
            Variant::ThreeCheck => "three-check",
        }
    }

    /// Standard chess, and then every variant.
    pub fn all() -> impl Iterator<Item = Variant> {
        Variant::ALL.into_iter()
    }

    /// The name in Lichess's Variant tags: `King of the Hill`.
    pub fn title(self) -> &'static str {
        match self {
            Variant::Standard => "Standard",
            Variant::Crazyhouse => "Crazyhouse",
            Variant::Atomic => "Atomic",
            Variant::Antichess => "Antichess",
            Variant::Horde => "Horde",
            Variant::RacingKings => "Racing Kings",
            Variant::KingOfTheHill => "King of the Hill",
            Variant::ThreeCheck => "Three-check",
        }
    }

    pub(crate) fn has_castling(self) -> bool {
        self.rules().has_castling()
    }

    /// What a pawn may become.
    pub(crate) fn promotions(self) -> &'static [Role] {
        self.rules().promotions()
    }

    #[inline]
    fn rules(self) -> &'static dyn Rules {
        match self {
            Variant::Standard => &rules::Chess,
            Variant::Crazyhouse => &crazyhouse::Crazyhouse,
            Variant::Atomic => &atomic::Atomic,
            Variant::Antichess => &antichess::Antichess,
            Variant::Horde => &horde::Horde,
            Variant::RacingKings => &racing_kings::RacingKings,
            Variant::KingOfTheHill => &king_of_the_hill::KingOfTheHill,
            Variant::ThreeCheck => &three_check::ThreeCheck,
        }
    }
}

/// As the command line names it: `king-of-the-hill`.
impl fmt::Display for Variant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// What a position of Crazyhouse or Three-check has beyond one of chess. The arrays are by colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Extras {
    /// The pieces that go back into a pocket as pawns.
    pub(crate) promoted: Bitboard,
    pub(crate) pockets: [Pocket; 2],
    pub(crate) checks_given: [u8; 2],
}

impl Extras {
    pub(crate) const NONE: Extras = Extras {
        promoted: Bitboard::EMPTY,
        pockets: [Pocket::EMPTY; 2],
        checks_given: [0; 2],
    };
}

impl Position {
    /// The rules under which this position is played.
    #[inline]
    pub fn variant(&self) -> Variant {
        self.state.variant
    }

    /// How many pieces of this kind `color` can drop. It is 0 outside Crazyhouse.
    pub fn pocket(&self, color: Color, role: Role) -> u8 {
        self.extras.pockets[color as usize].count(role)
    }

    /// How many checks `color` has given in Three-check. It is 0 in any other variant.
    pub fn checks_given(&self, color: Color) -> u8 {
        self.extras.checks_given[color as usize]
    }

    /// Whether the rules are not those of chess or Chess960.
    #[inline(always)]
    pub(crate) fn is_variant(&self) -> bool {
        self.state.variant != Variant::Standard
    }

    pub(crate) fn promoted(&self) -> Bitboard {
        self.extras.promoted
    }

    /// The variant, the pockets and the checks as one number, whose lowest bit is left free.
    pub(super) fn variant_identity(&self) -> u64 {
        let mut counts = 0;
        if self.variant() == Variant::Crazyhouse {
            // With at most 64 men, two of them kings, each of the ten counts fits in six bits.
            for color in Color::ALL {
                for role in Pocket::ROLES {
                    counts = counts << 6 | u64::from(self.pocket(color, role));
                }
            }
        } else {
            counts = u64::from(u16::from_le_bytes(self.extras.checks_given));
        }
        counts << 4 | (self.variant() as u64) << 1
    }

    #[inline]
    pub(super) fn rules(&self) -> &'static dyn Rules {
        self.state.variant.rules()
    }
}
