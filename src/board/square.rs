//! Files, ranks and squares.

use std::fmt;

use super::Color;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum File {
    A,
    B,
    C,
    D,
    E,
    F,
    G,
    H,
}

impl File {
    pub(crate) const ALL: [File; 8] = [File::A, File::B, File::C, File::D, File::E, File::F, File::G, File::H];

    /// Counts from 0. A `match` compiles to a comparison, where indexing `ALL` would load from memory.
    #[inline]
    pub(crate) const fn new(index: u8) -> Option<File> {
        Some(match index {
            0 => File::A,
            1 => File::B,
            2 => File::C,
            3 => File::D,
            4 => File::E,
            5 => File::F,
            6 => File::G,
            7 => File::H,
            _ => return None,
        })
    }

    #[inline]
    pub(crate) const fn letter(self) -> u8 {
        b'a' + self as u8
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    First,
    Second,
    Third,
    Fourth,
    Fifth,
    Sixth,
    Seventh,
    Eighth,
}

impl Rank {
    pub(crate) const ALL: [Rank; 8] =
        [Rank::First, Rank::Second, Rank::Third, Rank::Fourth, Rank::Fifth, Rank::Sixth, Rank::Seventh, Rank::Eighth];

    /// Counts from 0.
    #[inline]
    pub(crate) const fn new(index: u8) -> Option<Rank> {
        Some(match index {
            0 => Rank::First,
            1 => Rank::Second,
            2 => Rank::Third,
            3 => Rank::Fourth,
            4 => Rank::Fifth,
            5 => Rank::Sixth,
            6 => Rank::Seventh,
            7 => Rank::Eighth,
            _ => return None,
        })
    }

    /// The rank that `color` calls by this number, counting from its own side.
    #[inline]
    pub(crate) const fn of(self, color: Color) -> Rank {
        Rank::new(self as u8 ^ (color as u8 * 7)).unwrap()
    }

    #[inline]
    pub(crate) const fn digit(self) -> u8 {
        b'1' + self as u8
    }
}

/// One of the 64 squares. It parses from and displays as its name.
///
/// ```
/// let square: chesskit::Square = "e4".parse()?;
/// assert_eq!((square.index(), square.to_string()), (28, "e4".to_owned()));
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    #[inline]
    pub(crate) const fn new(file: File, rank: Rank) -> Square {
        Square(rank as u8 * 8 + file as u8)
    }

    /// Wraps past 63.
    #[inline]
    pub(crate) const fn at(index: u32) -> Square {
        Square(index as u8 & 63)
    }

    /// 0 for a1, 1 for b1, and so on to 63 for h8.
    #[inline]
    pub const fn index(self) -> usize {
        // The mask lets the compiler drop the bounds check of every table lookup.
        (self.0 & 63) as usize
    }

    #[inline]
    pub(crate) const fn file(self) -> File {
        File::new(self.0 & 7).unwrap()
    }

    #[inline]
    pub(crate) const fn rank(self) -> Rank {
        Rank::new(self.0 >> 3 & 7).unwrap()
    }

    /// The square `ranks` further up the board as `color` sees it. The caller keeps it on the board.
    #[inline]
    pub(crate) const fn ahead(self, color: Color, ranks: i8) -> Square {
        let step = if matches!(color, Color::White) { 8 } else { -8 };
        Square(self.0.wrapping_add_signed(step * ranks) & 63)
    }

    #[inline]
    pub(crate) const fn name(self) -> [u8; 2] {
        [self.file().letter(), self.rank().digit()]
    }
}

impl fmt::Display for File {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", char::from(self.letter()))
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", char::from(self.digit()))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.file(), self.rank())
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
