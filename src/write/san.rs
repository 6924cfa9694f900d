//! Moves: SAN in any language, figurines, long algebraic and UCI.

use crate::{
    board::{Bitboard, File, Move, MoveKind, Position, Rank, Role, Side},
    replay::Ply,
    syntax::{Language, Letter, fen::PIECE_LETTERS},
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
            None if played.is_drop() => self.drop(out, played),
            None => self.step(out, played, origins, is_capture),
        }
        if after.is_won() {
            out.push(b'#');
        } else if after.is_check() {
            out.push(b'+');
        }
    }

    /// Lichess gives a pawn its `P`. In another language that may be some other piece.
    #[cold]
    fn drop(self, out: &mut Vec<u8>, played: Move) {
        if played.role == Role::Pawn && self.language.is_english() {
            out.push(b'P');
        }
        self.letter(out, played.role);
        out.push(b'@');
        out.extend_from_slice(&played.to.name());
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
        if is_capture {
            out.push(b'x');
        } else if is_long {
            out.push(b'-');
        }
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
    let file = played.from.file();
    let rank = played.from.rank();
    if played.role == Role::Pawn {
        let is_capture = file != played.to.file();
        return (is_capture.then_some(file), None);
    }
    let others = origins & !Bitboard::of(played.from);
    if others.is_empty() {
        (None, None)
    } else if (others & Bitboard::file(file)).is_empty() {
        (Some(file), None)
    } else if (others & Bitboard::rank(rank)).is_empty() {
        (None, Some(rank))
    } else {
        (Some(file), Some(rank))
    }
}

/// In Chess960, castling is written as the king taking its rook. `position` is any of the same
/// game.
#[inline(always)]
pub(crate) fn uci(out: &mut Vec<u8>, position: &Position, played: Move) {
    if played.kind == MoveKind::Normal && played.promotion.is_none() {
        out.extend_from_slice([played.from.name(), played.to.name()].as_flattened());
    } else {
        uci_of_any_move(out, position, played);
    }
}

#[inline(never)]
fn uci_of_any_move(out: &mut Vec<u8>, position: &Position, played: Move) {
    if played.kind == MoveKind::Null {
        return out.extend_from_slice(b"0000");
    } else if played.is_drop() {
        return MoveStyle::SAN.drop(out, played);
    }
    let to = if position.is_chess960() {
        played.to
    } else {
        played.destination()
    };
    out.extend_from_slice([played.from.name(), to.name()].as_flattened());
    if let Some(role) = played.promotion {
        out.push(PIECE_LETTERS[role as usize].to_ascii_lowercase());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::position;

    fn written(fen: &str, uci: &str, notation: MoveNotation) -> String {
        let position = position(fen);
        let style = MoveStyle {
            notation,
            ..MoveStyle::SAN
        };
        style.text(&position, position.parse_move(uci).unwrap())
    }

    #[test]
    fn san_names_the_file_then_the_rank_then_both() {
        let queens = "1k6/8/8/8/4Q2Q/8/8/K6Q w - -";
        for (uci, san) in [
            ("e4e1", "Qee1"),
            ("h1e1", "Q1e1"),
            ("h4e1", "Qh4e1"),
            ("e4d3", "Qd3"),
        ] {
            assert_eq!(written(queens, uci, MoveNotation::San), san);
        }
    }

    #[test]
    fn each_notation_writes_a_promotion() {
        for (notation, text) in [
            (MoveNotation::San, "axb8=Q#"),
            (MoveNotation::Lan, "a7xb8=Q#"),
            (MoveNotation::Figurine, "axb8=♕#"),
            (MoveNotation::Uci, "a7b8q"),
        ] {
            assert_eq!(
                written("1r5k/P7/6K1/8/8/8/8/8 w - -", "a7b8q", notation),
                text
            );
        }
    }

    #[test]
    fn uci_castles_onto_the_rook_only_in_chess960() {
        assert_eq!(
            written("4k3/8/8/8/8/8/8/4K2R w K -", "O-O", MoveNotation::Uci),
            "e1g1"
        );
        assert_eq!(
            written("4k3/8/8/8/8/8/8/4K2R w H -", "O-O", MoveNotation::Uci),
            "e1h1"
        );
    }
}
