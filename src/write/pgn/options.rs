//! How PGN is written.

use super::{PgnPart, Strip};
use crate::{
    board::EnPassantMode,
    write::{
        fen::{CastlingStyle, Restyle},
        san::{MoveNotation, MoveStyle},
    },
};

/// How a game is broken into lines.
///
/// ```
/// use chesskit::{Game, PgnLayout, PgnOptions};
///
/// let game: Game = "1. e4 {Open} e5 (1... c5) *".parse()?;
/// let text = game.to_pgn(&PgnOptions::default().layout(PgnLayout::Lines));
/// assert!(text.ends_with("\n1. e4\n{ Open }\n1... e5\n(\n  1... c5\n)\n*\n\n"));
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PgnLayout {
    /// Lines are filled up to the width, as in the standard's export format.
    #[default]
    Wrapped,
    /// Each ply and each comment has lines of its own, and comments keep their line breaks. So an
    /// edit changes few lines, which suits version control.
    Lines,
    /// Each game is one line, with its tags. A brace inside a comment becomes a parenthesis.
    OneLine,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PgnStyle {
    pub(crate) moves: MoveStyle,
    pub(crate) positions: Restyle,
    pub(crate) strip: Strip,
    /// 0 for one line.
    pub(crate) width: usize,
    pub(crate) layout: PgnLayout,
    pub(crate) has_fen_comments: bool,
}

/// The standard's export format.
impl Default for PgnStyle {
    fn default() -> PgnStyle {
        PgnStyle {
            moves: MoveStyle::SAN,
            positions: Restyle::default(),
            strip: Strip::default(),
            width: 79,
            layout: PgnLayout::Wrapped,
            has_fen_comments: false,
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
    pub(crate) chosen: Chosen,
}

/// Which options have been set, if only to their default. Those override a configuration.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Chosen {
    pub(crate) width: bool,
    pub(crate) layout: bool,
    pub(crate) fen_comments: bool,
    pub(crate) notation: bool,
    pub(crate) strip: bool,
}

impl PgnOptions {
    /// The longest line of movetext, in characters. The default is 79, and 0 sets no limit.
    pub fn width(mut self, width: usize) -> PgnOptions {
        self.style.width = width;
        self.chosen.width = true;
        self
    }

    /// How to break the game into lines. Only [`PgnLayout::Wrapped`] heeds the width.
    pub fn layout(mut self, layout: PgnLayout) -> PgnOptions {
        self.style.layout = layout;
        self.chosen.layout = true;
        self
    }

    /// Whether each move gets a comment with the FEN after it, in place of one that it has.
    pub fn fen_comments(mut self, has_fen_comments: bool) -> PgnOptions {
        self.style.has_fen_comments = has_fen_comments;
        self.chosen.fen_comments = true;
        self
    }

    /// How to spell the moves.
    pub fn notation(mut self, notation: MoveNotation) -> PgnOptions {
        self.style.moves.notation = notation;
        self.chosen.notation = true;
        self
    }

    /// Leaves out one more part.
    pub fn strip(mut self, part: PgnPart) -> PgnOptions {
        self.style.strip.add(part);
        self.chosen.strip = true;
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
