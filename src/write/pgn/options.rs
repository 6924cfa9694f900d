//! How PGN is written.

use super::{PgnPart, Strip};
use crate::{
    board::EnPassantMode,
    write::{
        fen::{CastlingStyle, Restyle},
        san::{MoveNotation, MoveStyle},
    },
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct PgnStyle {
    pub(crate) moves: MoveStyle,
    pub(crate) positions: Restyle,
    pub(crate) strip: Strip,
    /// 0 for one line.
    pub(crate) width: usize,
}

/// The standard's export format.
impl Default for PgnStyle {
    fn default() -> PgnStyle {
        PgnStyle {
            moves: MoveStyle::SAN,
            positions: Restyle::default(),
            strip: Strip::default(),
            width: 79,
        }
    }
}

/// How a [`Game`](crate::Game) is written. The default is the standard's export format.
///
/// ```
/// use chesskit::{Game, MoveNotation, PgnOptions};
///
/// let game: Game = "1. Nf3 d5 2. g3 Bg4 *".parse()?;
/// let options = PgnOptions::default().notation(MoveNotation::Lan).language("de")?.width(0);
/// assert!(game.to_pgn(&options).ends_with("\n1. Sg1-f3 d7-d5 2. g2-g3 Lc8-g4 *\n\n"));
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PgnOptions {
    pub(crate) style: PgnStyle,
}

impl PgnOptions {
    /// The longest line of movetext, in characters. The default is 79, and 0 sets no limit.
    pub fn width(mut self, width: usize) -> PgnOptions {
        self.style.width = width;
        self
    }

    /// How to spell the moves.
    pub fn notation(mut self, notation: MoveNotation) -> PgnOptions {
        self.style.moves.notation = notation;
        self
    }

    /// Leaves out one more part.
    pub fn strip(mut self, part: PgnPart) -> PgnOptions {
        self.style.strip.add(part);
        self
    }

    /// Rewrites the en-passant field of a FEN tag. By default it stays as it is.
    pub fn en_passant(mut self, mode: EnPassantMode) -> PgnOptions {
        self.style.positions.en_passant = Some(mode);
        self
    }

    /// Rewrites the castling field of a FEN tag. By default it stays as it is.
    pub fn castling(mut self, style: CastlingStyle) -> PgnOptions {
        self.style.positions.castling = Some(style);
        self
    }
}
