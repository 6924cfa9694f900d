//! Moves: SAN in any language, figurines, long algebraic and UCI.

use crate::{
    board::{Bitboard, File, Move, MoveKind, Position, Rank, Role, Side},
    replay::Ply,
    syntax::{Language, Letter},
};

/// How moves are spelled.
///
/// ```
/// use chesskit::{Game, MoveNotation, PgnOptions};
///
/// let game: Game = "1. Nf3 *".parse()?;
/// let options = PgnOptions::default().notation(MoveNotation::Figurine);
/// assert!(game.to_pgn(&options).contains("1. ♘f3"));
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveNotation {
    /// Standard algebraic notation: `Nf3`.
    #[default]
    San,
    /// Long algebraic notation: `Ng1-f3`.
    Lan,
    /// Coordinates, as engines use them: `g1f3`.
    Uci,
    /// Standard algebraic notation with pictures for letters: `♘f3`.
    Figurine,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MoveStyle {
    pub(crate) notation: MoveNotation,
    pub(crate) language: &'static Language,
}

impl MoveStyle {
    pub(crate) const SAN: MoveStyle = MoveStyle {
        notation: MoveNotation::San,
        language: Language::ENGLISH,
    };

    /// A legal move of `position`.
    pub(crate) fn text(self, position: &Position, played: Move) -> String {
        let origins = position.origins(played.role, played.to);
        let mut after = position.clone();
        let is_capture = after.apply(played).is_capture();
        super::to_string(|out| self.write(out, played, origins, is_capture, &after))
    }

    #[inline]
    pub(crate) fn ply(self, out: &mut Vec<u8>, ply: &Ply) {
        self.write(
            out,
            ply.played(),
            ply.origins,
            ply.undo.is_capture(),
            &ply.after,
        );
    }

    fn write(
        self,
        out: &mut Vec<u8>,
        played: Move,
        origins: Bitboard,
        is_capture: bool,
        after: &Position,
    ) {
        if self.notation == MoveNotation::Uci {
            return uci(out, after, played);
        }
        match played.castling_side() {
            Some(Side::King) => out.extend_from_slice(b"O-O"),
            Some(Side::Queen) => out.extend_from_slice(b"O-O-O"),
            None if played.kind == MoveKind::Null => out.extend_from_slice(b"--"),
            None => self.step(out, played, origins, is_capture),
        }
        if after.is_check() {
            out.push(if after.is_checkmate() { b'#' } else { b'+' });
        }
    }

    fn step(self, out: &mut Vec<u8>, played: Move, origins: Bitboard, is_capture: bool) {
        self.letter(out, played.role);
        let is_long = self.notation == MoveNotation::Lan;
        let (file, rank) = if is_long {
            (Some(played.from.file()), Some(played.from.rank()))
        } else {
            least_origin(played, origins)
        };
        out.extend(file.map(File::letter));
        out.extend(rank.map(Rank::digit));
        out.extend(if is_capture {
            Some(b'x')
        } else {
            is_long.then_some(b'-')
        });
        out.extend_from_slice(&played.to.name());
        if let Some(role) = played.promotion {
            out.push(b'=');
            self.letter(out, role);
        }
    }

    #[inline]
    fn letter(self, out: &mut Vec<u8>, role: Role) {
        let is_figurine = self.notation == MoveNotation::Figurine && role != Role::Pawn;
        let letter = if is_figurine {
            Letter::figurine(role)
        } else {
            self.language.letter(role)
        };
        letter.text().bytes().for_each(|byte| out.push(byte));
    }
}

/// As much of the origin as SAN states: the file if that is enough, else the rank, else both.
#[inline]
pub(crate) fn least_origin(played: Move, origins: Bitboard) -> (Option<File>, Option<Rank>) {
    let (file, rank) = (played.from.file(), played.from.rank());
    let others = origins & !Bitboard::of(played.from);
    if played.role == Role::Pawn {
        ((file != played.to.file()).then_some(file), None)
    } else if (others & Bitboard::file(file)).is_empty() {
        (others.is_any().then_some(file), None)
    } else {
        (
            (others & Bitboard::rank(rank)).is_any().then_some(file),
            Some(rank),
        )
    }
}

/// In Chess960, castling is written as the king taking its rook. `position` is any of the same game.
pub(crate) fn uci(out: &mut Vec<u8>, position: &Position, played: Move) {
    if played.kind == MoveKind::Null {
        return out.extend_from_slice(b"0000");
    }
    let to = if position.is_chess960() {
        played.to
    } else {
        played.destination()
    };
    out.extend_from_slice([played.from.name(), to.name()].as_flattened());
    out.extend(played.promotion.map(|role| b" pnbrqk"[role as usize]));
}
