//! Colours, roles and pieces.

use std::{fmt, num::NonZeroU8, ops::Not};

/// One of the two players. `!` gives the other.
///
/// ```
/// use chesskit::{Color, Position};
///
/// assert_eq!(!Position::default().turn(), Color::Black);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// The player who moves first.
    White,
    /// The player who moves second.
    Black,
}

impl Color {
    /// White, and then Black.
    pub const ALL: [Color; 2] = [Color::White, Color::Black];
}

impl Not for Color {
    type Output = Color;

    #[inline]
    fn not(self) -> Color {
        match self {
            Color::White => Color::Black,
            Color::Black => Color::White,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Color::White => "White",
            Color::Black => "Black",
        })
    }
}

/// A kind of piece, whatever its colour.
///
/// ```
/// let played = chesskit::Position::default().parse_move("Nf3")?;
/// assert_eq!(played.role(), chesskit::Role::Knight);
/// assert_eq!(played.role().to_string(), "knight");
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// A pawn.
    Pawn = 1,
    /// A knight.
    Knight,
    /// A bishop.
    Bishop,
    /// A rook.
    Rook,
    /// A queen.
    Queen,
    /// A king.
    King,
}

impl Role {
    /// From the pawn to the king.
    pub const ALL: [Role; 6] = [
        Role::Pawn,
        Role::Knight,
        Role::Bishop,
        Role::Rook,
        Role::Queen,
        Role::King,
    ];
    pub(crate) const PROMOTIONS: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

    /// The kind with this English letter, in either case.
    ///
    /// ```
    /// use chesskit::Role;
    ///
    /// assert_eq!((Role::from_char('n'), Role::from_char('x')), (Some(Role::Knight), None));
    /// ```
    pub fn from_char(letter: char) -> Option<Role> {
        let capital = letter.to_ascii_uppercase();
        Role::ALL.into_iter().find(|role| role.to_char() == capital)
    }

    /// Its English letter, as a capital.
    ///
    /// ```
    /// assert_eq!(String::from_iter(chesskit::Role::ALL.map(|role| role.to_char())), "PNBRQK");
    /// ```
    pub const fn to_char(self) -> char {
        ['P', 'N', 'B', 'R', 'Q', 'K'][self as usize - 1]
    }

    /// The word that it displays as, and parses from.
    pub const fn name(self) -> &'static str {
        ["pawn", "knight", "bishop", "rook", "queen", "king"][self as usize - 1]
    }
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// A role and a colour.
///
/// ```
/// use chesskit::{Color, Piece, Position, Role};
///
/// let queen = Piece::new(Color::Black, Role::Queen);
/// assert_eq!(Position::default().piece_at("d8".parse()?), Some(queen));
/// assert_eq!(queen.to_string(), "black queen");
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Piece(NonZeroU8);

impl Piece {
    /// The bits of a slot that hold the role.
    pub(crate) const ROLE_BITS: u8 = 0b0111;
    /// The bit of a slot that Black's pieces have: a white rook is 0100, and a black one 1100.
    pub(super) const BLACK: u8 = 0b1000;

    /// The piece of this colour and role.
    #[inline]
    pub const fn new(color: Color, role: Role) -> Piece {
        match NonZeroU8::new(role as u8 | (color as u8 * Piece::BLACK)) {
            Some(code) => Piece(code),
            None => unreachable!(),
        }
    }

    /// The piece with this letter in a FEN, where White has the capitals.
    ///
    /// ```
    /// use chesskit::{Color, Piece, Role};
    ///
    /// assert_eq!(Piece::from_char('q'), Some(Piece::new(Color::Black, Role::Queen)));
    /// ```
    pub fn from_char(letter: char) -> Option<Piece> {
        let color = if letter.is_ascii_uppercase() {
            Color::White
        } else {
            Color::Black
        };
        Some(Piece::new(color, Role::from_char(letter)?))
    }

    /// Its letter in a FEN.
    ///
    /// ```
    /// use chesskit::{Color, Piece, Role};
    ///
    /// assert_eq!(Piece::new(Color::Black, Role::Knight).to_char(), 'n');
    /// ```
    pub const fn to_char(self) -> char {
        match self.color() {
            Color::White => self.role().to_char(),
            Color::Black => self.role().to_char().to_ascii_lowercase(),
        }
    }

    /// Whose piece it is.
    #[inline]
    pub const fn color(self) -> Color {
        if self.0.get() & Piece::BLACK == 0 {
            Color::White
        } else {
            Color::Black
        }
    }

    /// What kind of piece it is.
    #[inline]
    pub const fn role(self) -> Role {
        Role::ALL[(self.0.get() & Piece::ROLE_BITS) as usize - 1]
    }

    #[inline]
    pub(super) fn from_slot(slot: u8) -> Option<Piece> {
        NonZeroU8::new(slot).map(Piece)
    }

    /// A table index below 16: the role in the low three bits, the colour above them, and 0 for an
    /// empty square.
    #[inline]
    pub(crate) const fn slot(piece: Option<Piece>) -> usize {
        match piece {
            // The mask changes nothing, but spares each table its bounds check.
            Some(piece) => (piece.0.get() & (Piece::BLACK | Piece::ROLE_BITS)) as usize,
            None => 0,
        }
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let color = if self.color() == Color::White {
            "white"
        } else {
            "black"
        };
        write!(formatter, "{color} {}", self.role())
    }
}

impl fmt::Debug for Piece {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_piece_keeps_its_colour_and_role_in_a_slot() {
        for color in Color::ALL {
            for role in Role::ALL {
                let slot = Piece::slot(Some(Piece::new(color, role)));
                let piece = Piece::from_slot(slot as u8).unwrap();
                assert_eq!((piece.color(), piece.role()), (color, role));
            }
        }
        assert_eq!(Piece::from_slot(Piece::slot(None) as u8), None);
    }
}
