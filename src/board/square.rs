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
    pub(crate) const ALL: [File; 8] = [
        File::A,
        File::B,
        File::C,
        File::D,
        File::E,
        File::F,
        File::G,
        File::H,
    ];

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
    pub(crate) const ALL: [Rank; 8] = [
        Rank::First,
        Rank::Second,
        Rank::Third,
        Rank::Fourth,
        Rank::Fifth,
        Rank::Sixth,
        Rank::Seventh,
        Rank::Eighth,
    ];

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
pub struct Square(Name);

macro_rules! names {
    ($($name:ident=$index:literal)+) => {
        /// An enum tells the compiler that an index is below 64, which frees every table lookup of its bounds check.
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
    #[inline]
    pub(crate) const fn new(file: File, rank: Rank) -> Square {
        Square::at(rank as u32 * 8 + file as u32)
    }

    /// 0 for a1, 1 for b1, and so on to 63 for h8.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) const fn file(self) -> File {
        File::new(self.0 as u8 & 7).unwrap()
    }

    #[inline]
    pub(crate) const fn rank(self) -> Rank {
        Rank::new(self.0 as u8 >> 3).unwrap()
    }

    /// The square `ranks` further up the board as `color` sees it. The caller keeps it on the board.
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
