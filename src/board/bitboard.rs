//! Sets of squares.

use std::{
    fmt,
    ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not},
};

use super::{File, Rank, Square};

/// A set of squares, with `&`, `|`, `^` and `!`. It yields and displays them from a1 to h8.
///
/// ```
/// use chesskit::{Bitboard, Color, File, Position, Role};
///
/// let pawns = Position::default().pieces(Color::White, Role::Pawn);
/// let on_the_edge = pawns & (Bitboard::file(File::A) | Bitboard::file(File::H));
/// assert_eq!(on_the_edge.to_string(), "a2 h2");
/// assert!(on_the_edge.has("a2".parse()?) && (pawns & Bitboard::LIGHT).len() == 4);
/// assert_eq!(u64::from(pawns), 0xff00);
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(pub(crate) u64);

impl Bitboard {
    /// No square.
    pub const EMPTY: Bitboard = Bitboard(0);
    /// Every square.
    pub const ALL: Bitboard = Bitboard(!0);
    /// The light squares, such as h1.
    pub const LIGHT: Bitboard = Bitboard(0x55aa_55aa_55aa_55aa);
    pub(crate) const CORNERS: Bitboard = Bitboard(0x8100_0000_0000_0081);
    pub(crate) const BACK_RANKS: Bitboard = Bitboard(0xff00_0000_0000_00ff);

    /// This square alone.
    #[inline]
    pub const fn of(square: Square) -> Bitboard {
        Bitboard(1 << square.index())
    }

    /// The squares of a file.
    #[inline]
    pub const fn file(file: File) -> Bitboard {
        Bitboard(0x0101_0101_0101_0101 << file as u8)
    }

    /// The squares of a rank.
    #[inline]
    pub const fn rank(rank: Rank) -> Bitboard {
        Bitboard(0xff << (rank as u8 * 8))
    }

    /// The same set if `keep`, otherwise none, without a branch for the processor to mispredict.
    #[inline]
    pub(crate) const fn only_if(self, keep: bool) -> Bitboard {
        // -1 has every bit set, and -0 none.
        Bitboard(self.0 & (keep as u64).wrapping_neg())
    }

    /// Whether it has no square.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub(crate) const fn is_any(self) -> bool {
        self.0 != 0
    }

    #[inline]
    pub(crate) const fn is_several(self) -> bool {
        self.without_first().is_any()
    }

    /// Whether it has this square.
    #[inline]
    pub const fn has(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    /// How many squares it has.
    #[inline]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline]
    pub(crate) const fn without_first(self) -> Bitboard {
        // Taking 1 clears the lowest bit and sets only those below it: 10100 & 10011 is 10000.
        Bitboard(self.0 & self.0.wrapping_sub(1))
    }

    /// The first square, or h8 for the empty set.
    #[inline]
    pub(crate) const fn first_or_h8(self) -> Square {
        Square::at((self.0 | 1 << 63).trailing_zeros())
    }

    /// Its square with the lowest index.
    #[inline]
    pub const fn first(self) -> Option<Square> {
        if self.is_empty() {
            None
        } else {
            Some(Square::at(self.0.trailing_zeros()))
        }
    }

    #[inline]
    pub(crate) const fn highest(self) -> Option<Square> {
        if self.is_empty() {
            None
        } else {
            Some(Square::at(63 - self.0.leading_zeros()))
        }
    }
}

impl Iterator for Bitboard {
    type Item = Square;

    #[inline]
    fn next(&mut self) -> Option<Square> {
        let square = self.first()?;
        *self = self.without_first();
        Some(square)
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Bitboard {
        let sets = squares.into_iter().map(Bitboard::of);
        sets.fold(Bitboard::EMPTY, BitOr::bitor)
    }
}

/// Bit `n` stands for the square whose [`index`](Square::index) is `n`.
impl From<u64> for Bitboard {
    fn from(bits: u64) -> Bitboard {
        Bitboard(bits)
    }
}

impl From<Bitboard> for u64 {
    fn from(squares: Bitboard) -> u64 {
        squares.0
    }
}

impl fmt::Display for Bitboard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<String> = self.map(|square| square.to_string()).collect();
        formatter.write_str(&names.join(" "))
    }
}

impl Not for Bitboard {
    type Output = Bitboard;

    #[inline]
    fn not(self) -> Bitboard {
        Bitboard(!self.0)
    }
}

macro_rules! set_operator {
    ($trait:ident $method:ident, $assign_trait:ident $assign_method:ident) => {
        impl $trait for Bitboard {
            type Output = Bitboard;

            #[inline]
            fn $method(self, other: Bitboard) -> Bitboard {
                Bitboard(self.0.$method(other.0))
            }
        }

        impl $assign_trait for Bitboard {
            #[inline]
            fn $assign_method(&mut self, other: Bitboard) {
                self.0.$assign_method(other.0);
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign);
set_operator!(BitOr bitor, BitOrAssign bitor_assign);
set_operator!(BitXor bitxor, BitXorAssign bitxor_assign);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{square, squares};

    #[test]
    fn the_named_sets_hold_their_squares() {
        assert_eq!(Bitboard::CORNERS, squares("a1 h1 a8 h8"));
        for square in Square::all() {
            assert_eq!(Bitboard::LIGHT.has(square), square.is_light());
            assert_eq!(
                Bitboard::BACK_RANKS.has(square),
                matches!(square.rank(), Rank::First | Rank::Eighth)
            );
            assert_eq!(
                Bitboard::file(square.file()) & Bitboard::rank(square.rank()),
                Bitboard::of(square)
            );
        }
    }

    #[test]
    fn the_ends_of_a_set_are_found() {
        let set = squares("c1 e1 a5");
        assert_eq!(set.first(), Some(square("c1")));
        assert_eq!(set.highest(), Some(square("a5")));
        assert_eq!(set.without_first(), squares("e1 a5"));
        assert!(set.is_several() && !squares("h8").is_several());
        assert_eq!(set.only_if(true), set);
        assert_eq!(set.only_if(false).first(), None);
        assert_eq!(Bitboard::EMPTY.first_or_h8(), square("h8"));
    }
}
