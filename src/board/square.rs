//! Files, ranks and squares.

use std::fmt;

use super::Color;

/// A column of the board. It displays as its letter.
///
/// ```
/// use chesskit::File;
///
/// assert_eq!(File::new(4), Some(File::E));
/// assert_eq!((File::E.index(), File::E.to_string()), (4, "e".to_owned()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum File {
    /// The a-file.
    A,
    /// The b-file.
    B,
    /// The c-file.
    C,
    /// The d-file.
    D,
    /// The e-file.
    E,
    /// The f-file.
    F,
    /// The g-file.
    G,
    /// The h-file.
    H,
}

impl File {
    /// From a to h.
    pub const ALL: [File; 8] = [
        File::A,
        File::B,
        File::C,
        File::D,
        File::E,
        File::F,
        File::G,
        File::H,
    ];

    /// The file with this index, from 0 for the a-file to 7.
    #[inline]
    pub const fn new(index: u8) -> Option<File> {
        // A `match` compiles to a comparison, where indexing `ALL` would load from memory.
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

    /// The file with this letter, from `a` to `h`.
    ///
    /// ```
    /// assert_eq!(chesskit::File::from_char('c'), Some(chesskit::File::C));
    /// ```
    pub fn from_char(letter: char) -> Option<File> {
        File::new(u8::try_from(letter).ok()?.checked_sub(b'a')?)
    }

    /// 0 for the a-file, and so on to 7.
    #[inline]
    pub const fn index(self) -> u8 {
        self as u8
    }

    #[inline]
    pub(crate) const fn letter(self) -> u8 {
        b'a' + self as u8
    }
}

/// A row of the board, counted from White's side. It displays as its digit.
///
/// ```
/// use chesskit::{Color, Rank};
///
/// assert_eq!(Rank::Second.of(Color::Black), Rank::Seventh);
/// assert_eq!((Rank::Second.index(), Rank::Second.to_string()), (1, "2".to_owned()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rank {
    /// Rank 1.
    First,
    /// Rank 2.
    Second,
    /// Rank 3.
    Third,
    /// Rank 4.
    Fourth,
    /// Rank 5.
    Fifth,
    /// Rank 6.
    Sixth,
    /// Rank 7.
    Seventh,
    /// Rank 8.
    Eighth,
}

impl Rank {
    /// From the first to the eighth.
    pub const ALL: [Rank; 8] = [
        Rank::First,
        Rank::Second,
        Rank::Third,
        Rank::Fourth,
        Rank::Fifth,
        Rank::Sixth,
        Rank::Seventh,
        Rank::Eighth,
    ];

    /// The rank with this index, from 0 for the first to 7.
    #[inline]
    pub const fn new(index: u8) -> Option<Rank> {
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

    /// The rank with this digit, from `1` to `8`.
    ///
    /// ```
    /// assert_eq!(chesskit::Rank::from_char('3'), Some(chesskit::Rank::Third));
    /// ```
    pub fn from_char(digit: char) -> Option<Rank> {
        Rank::new(u8::try_from(digit).ok()?.checked_sub(b'1')?)
    }

    /// The rank that `color` calls by this number, counting from its own side.
    #[inline]
    pub const fn of(self, color: Color) -> Rank {
        // Flipping all three bits takes an index from 7: 001 (the second) becomes 110 (the
        // seventh).
        Rank::new(self as u8 ^ (color as u8 * 7)).unwrap()
    }

    /// 0 for the first rank, and so on to 7.
    #[inline]
    pub const fn index(self) -> u8 {
        self as u8
    }

    #[inline]
    pub(crate) const fn digit(self) -> u8 {
        b'1' + self as u8
    }
}

/// One of the 64 squares. It parses from and displays as its name.
///
/// ```
/// use chesskit::{File, Rank, Square};
///
/// let square: Square = "e4".parse()?;
/// assert_eq!((square.index(), square.to_string()), (28, "e4".to_owned()));
/// assert_eq!(square, Square::new(File::E, Rank::Fourth));
/// assert_eq!(square.offset(1, 2), Some("f6".parse()?));
/// assert_eq!(square.offset(4, 0), None);
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square(Name);

macro_rules! names {
    ($($name:ident=$index:literal)+) => {
        /// An enum tells the compiler that an index is below 64, which frees every table lookup of
        /// its bounds check.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        enum Name {
            $($name),+
        }

        impl Square {
            /// Wraps past 63.
            #[inline(always)]
            pub(crate) const fn at(index: u32) -> Square {
                Square(match index & 63 {
                    $($index => Name::$name,)+
                    _ => unreachable!(),
                })
            }
        }
    };
}

names! {
    A1=0 B1=1 C1=2 D1=3 E1=4 F1=5 G1=6 H1=7
    A2=8 B2=9 C2=10 D2=11 E2=12 F2=13 G2=14 H2=15
    A3=16 B3=17 C3=18 D3=19 E3=20 F3=21 G3=22 H3=23
    A4=24 B4=25 C4=26 D4=27 E4=28 F4=29 G4=30 H4=31
    A5=32 B5=33 C5=34 D5=35 E5=36 F5=37 G5=38 H5=39
    A6=40 B6=41 C6=42 D6=43 E6=44 F6=45 G6=46 H6=47
    A7=48 B7=49 C7=50 D7=51 E7=52 F7=53 G7=54 H7=55
    A8=56 B8=57 C8=58 D8=59 E8=60 F8=61 G8=62 H8=63
}

impl Square {
    /// Where a file and a rank cross.
    #[inline]
    pub const fn new(file: File, rank: Rank) -> Square {
        Square::at(rank as u32 * 8 + file as u32)
    }

    /// The square with this [`index`](Square::index), if that is below 64.
    ///
    /// ```
    /// assert_eq!(chesskit::Square::from_index(12), Some("e2".parse()?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub const fn from_index(index: usize) -> Option<Square> {
        if index < 64 {
            Some(Square::at(index as u32))
        } else {
            None
        }
    }

    /// All 64, from a1, b1 to h8.
    pub fn all() -> impl DoubleEndedIterator<Item = Square> + ExactSizeIterator + Clone {
        (0..64).map(Square::at)
    }

    /// 0 for a1, 1 for b1, and so on to 63 for h8.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The file that it lies on.
    #[inline]
    pub const fn file(self) -> File {
        File::new(self.0 as u8 & 7).unwrap()
    }

    /// The rank that it lies on.
    #[inline]
    pub const fn rank(self) -> Rank {
        Rank::new(self.0 as u8 >> 3).unwrap()
    }

    /// The square so many files towards h and ranks towards the eighth, if that is on the board.
    ///
    /// ```
    /// let e2: chesskit::Square = "e2".parse()?;
    /// assert_eq!((e2.offset(1, 2), e2.offset(0, -2)), (Some("f4".parse()?), None));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn offset(self, files: i8, ranks: i8) -> Option<Square> {
        let file = File::new(self.file().index().checked_add_signed(files)?)?;
        let rank = Rank::new(self.rank().index().checked_add_signed(ranks)?)?;
        Some(Square::new(file, rank))
    }

    /// The same square for the other player: e2 for e7.
    pub const fn flip_rank(self) -> Square {
        Square::new(self.file(), self.rank().of(Color::Black))
    }

    /// The moves that a king needs from here to `other` on an empty board.
    ///
    /// ```
    /// let e2: chesskit::Square = "e2".parse()?;
    /// assert_eq!(e2.distance("a4".parse()?), 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn distance(self, other: Square) -> u8 {
        let files = self.file().index().abs_diff(other.file().index());
        files.max(self.rank().index().abs_diff(other.rank().index()))
    }

    /// Whether it is a light square, as h1 is.
    pub const fn is_light(self) -> bool {
        (self.file().index() + self.rank().index()) % 2 == 1
    }

    /// The square `ranks` further up the board as `color` sees it. The caller keeps it on the
    /// board.
    #[inline]
    pub(crate) const fn ahead(self, color: Color, ranks: i8) -> Square {
        let step = if matches!(color, Color::White) { 8 } else { -8 };
        Square::at((self.0 as u8).wrapping_add_signed(step * ranks) as u32)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::square;

    #[test]
    fn an_offset_never_wraps_around_the_board() {
        assert_eq!(square("h1").offset(1, 0), None);
        assert_eq!(square("a2").offset(-1, 0), None);
        assert_eq!(square("a8").offset(0, 1), None);
        assert_eq!(square("h8").offset(i8::MAX, i8::MIN), None);
        assert_eq!(square("h8").offset(-7, -7), Some(square("a1")));
    }

    #[test]
    fn squares_have_their_places_and_colours() {
        assert_eq!(Square::from_index(63), Some(square("h8")));
        assert_eq!(Square::from_index(64), None);
        assert_eq!(square("b3").flip_rank(), square("b6"));
        assert_eq!(square("b3").distance(square("g1")), 5);
        assert_eq!(square("e7").ahead(Color::Black, 2), square("e5"));
        // The queen starts on her own colour.
        assert!(square("d1").is_light() && !square("d8").is_light());
    }
}
