//! Proving, straight from its text, that a game's moves have no fault.
//!
//! Most games have none, and a validation needs neither their tokens nor their plies. Whatever this
//! cannot prove is parsed and replayed in the usual way, so nothing here says what is wrong.

use super::resolve;
use crate::{
    board::{Bitboard, Claim, Color, Position, QuickBoard, Role},
    syntax::{
        Language, Letter,
        pgn::{
            Outcome, Proof,
            sound::{KnownMove, SoundReader},
        },
        san::{Form, Marks, WrittenMove},
    },
};

/// Succeeds if `movetext` starts with a main line from `start` and its marker, in which the numbers
/// are right, the moves are legal and spelled exactly as SAN asks, and the marker agrees with a mate
/// or a stalemate. A winner who has not given mate must plainly have the men to do so.
/// `start` must not be of a variant.
#[inline(never)]
pub(crate) fn prove(movetext: &[u8], start: &Position, reader: &mut SoundReader) -> Option<Proof> {
    let turn = start.turn();
    let (rest, (moves, outcome)) = reader
        .main_line(movetext, start.fullmove_number(), turn)
        .ok()?;
    let mut line = Line {
        board: QuickBoard::new(start),
        is_mate: false,
    };
    let is_sound = line.play_all(turn, moves)
        && line.may_end_with(outcome, Color::ALL[(turn as usize + moves.len()) % 2]);
    is_sound.then_some(Proof {
        length: movetext.len() - rest.len(),
        outcome,
        plies: moves.len() as u32,
    })
}

/// The methods that play say whether the moves have no fault.
struct Line {
    board: QuickBoard,
    /// Whether the last move is marked as mate, and is one.
    is_mate: bool,
}

impl Line {
    /// The hot loop. It has a copy of the code for each colour, in which the colour is a constant.
    #[inline(never)]
    fn play_all(&mut self, first: Color, moves: &[KnownMove]) -> bool {
        let (lone_black, moves) = moves.split_at(moves.len().min(first as usize));
        let (pairs, lone_white) = moves.as_chunks();
        lone_black
            .iter()
            .all(|black| self.play_any(Color::Black, &black.0))
            && pairs.iter().all(|[white, black]| {
                self.play(Color::White, &white.0) && self.play(Color::Black, &black.0)
            })
            && lone_white
                .iter()
                .all(|white| self.play_any(Color::White, &white.0))
    }

    #[inline(always)]
    fn play(&mut self, us: Color, written: &WrittenMove) -> bool {
        if written.form == Form::Plain
            && let Some(is_sound) = self.board.play_obvious(us, &claim(written))
        {
            return is_sound;
        }
        self.play_any(us, written)
    }

    /// For castling, for a move that names its origin, and for whatever is rarer.
    #[inline(never)]
    fn play_any(&mut self, us: Color, written: &WrittenMove) -> bool {
        let claim = &mut claim(written);
        match written.form {
            _ if written.marks.has_any(Marks::MATE) => self.play_slowly(us, written),
            Form::Castle(side) if self.board.has_usual_castling() => {
                self.board.castle(us, side, claim.checks)
            }
            Form::Plain | Form::Step if claim.role != Role::Pawn => {
                claim.pawn_file = None;
                named_origin(written, self.board.origins(us, claim))
                    .is_some_and(|origin| self.board.play(us, claim, origin))
            }
            Form::Plain | Form::Step if written.promotion == Letter::NONE => self
                .board
                .play_obvious(us, claim)
                .unwrap_or_else(|| self.play_slowly(us, written)),
            _ => self.play_slowly(us, written),
        }
    }

    /// For the few moves that the board does not know, such as promotions.
    #[cold]
    fn play_slowly(&mut self, us: Color, written: &WrittenMove) -> bool {
        let mut position = self.board.position(us);
        let Ok(resolved) = resolve(&position, *written, Language::ENGLISH) else {
            return false;
        };
        let undo = position.apply(resolved.played);
        self.board = QuickBoard::new(&position);
        self.is_mate = written.marks.has_any(Marks::MATE);
        let check = if self.is_mate {
            Marks::MATE
        } else {
            Marks::CHECK
        };
        let has_right_origin = match written.form {
            Form::Castle(_) => true,
            // The grammar gives a pawn a file only together with an `x`. `resolve` may have taken
            // `bxc4` for a bishop's move.
            _ if written.letter == Letter::NONE => resolved.played.role == Role::Pawn,
            _ => named_origin(written, resolved.origins).is_some(),
        };
        has_right_origin
            && written.marks
                == Marks::CAPTURE.only_if(undo.is_capture()) | check.only_if(position.is_check())
            && (!self.is_mate || position.is_checkmate())
    }

    /// Any move with a `+` but the last has had a legal reply, and so was no mate.
    #[inline]
    fn may_end_with(&self, outcome: Outcome, turn: Color) -> bool {
        if self.is_mate {
            return outcome == Outcome::Win(!turn);
        }
        if let Outcome::Win(winner) = outcome
            && !self.board.has_pawn_or_major_piece(winner)
        {
            return false;
        }
        self.board.has_safe_push(turn) || {
            let end = self.board.position(turn);
            end.has_legal_move() || (!end.is_check() && outcome == Outcome::Draw)
        }
    }
}

/// The grammar of SAN gives only English letters.
#[inline(always)]
fn claim(written: &WrittenMove) -> Claim {
    Claim {
        role: written.letter.english_role(),
        pawn_file: written.from_file,
        to: written.to,
        captures: written.marks.has_any(Marks::CAPTURE),
        checks: written.marks.has_any(Marks::CHECK),
    }
}

/// The one of `origins` that a piece's move names, if it says no more than SAN asks for.
#[inline(always)]
fn named_origin(written: &WrittenMove, origins: Bitboard) -> Option<Bitboard> {
    let (named, is_needed) = match (written.from_file, written.from_rank) {
        (None, None) => (origins, true),
        (Some(file), None) => (origins & Bitboard::file(file), origins.is_several()),
        (None, Some(rank)) => {
            let named = origins & Bitboard::rank(rank);
            (
                named,
                (origins & Bitboard::file(named.first()?.file())).is_several(),
            )
        }
        (Some(_), Some(_)) => return None,
    };
    (is_needed && !named.is_several()).then_some(named)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::position;

    const INITIAL: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

    /// The number of plies, if the proof succeeds. It is tried twice, so that the second time the
    /// words are known.
    fn plies(fen: &str, movetext: &str) -> Option<u32> {
        let text = format!("{movetext}\n{}", " ".repeat(80));
        let mut reader = SoundReader::default();
        let mut plies =
            || prove(text.as_bytes(), &position(fen), &mut reader).map(|proof| proof.plies);
        let first = plies();
        assert_eq!(plies(), first, "{movetext}");
        first
    }

    #[test]
    fn the_usual_layouts_are_proved() {
        for movetext in [
            "1. e4 e5 2. Nf3 *",
            "1.e4 e5\r\n2.Nf3  1-0 ",
            "1.\ne4 1...e5 Nf3 1/2-1/2",
            "1. e4 { [%eval -0.1] [%clk 0:01:00] } 1... e5?! {[%clk 0:00:59.9]} 2. Nf3 $14 {Good.} 0-1",
        ] {
            assert_eq!(plies(INITIAL, movetext), Some(3), "{movetext}");
        }
    }

    #[test]
    fn whatever_has_a_finding_is_not() {
        for movetext in [
            "1. e4 e5 3. Nf3 *",
            "1. e4 e5 2. *",
            "1. e4 e5",
            "1. e4 e5 * 1. d4 *",
            "$1 1. e4 *",
            "1. e4 $256 *",
            "1. e4 {[%clk 0:61:00]} *",
            "1. e4+ *",
            "1. Ngf3 *",
            "1. e4 d5 2. Bb5 *",
            "1. e4 d5 2. Bb5# *",
            "1. f3 e5 2. g4 Qh4+ 0-1",
            "1. f3 e5 2. g4 Qh4# 1-0",
        ] {
            assert_eq!(plies(INITIAL, movetext), None, "{movetext}");
        }
    }

    #[test]
    fn the_rarer_rules_hold() {
        let pinned = "4r1k1/8/8/8/8/8/4N3/1N2K3 w - - 0 1";
        let rooks = "6k1/8/8/R7/8/8/8/R3K2R w KQ - 0 1";
        let passant = "4k3/3p4/8/4P3/8/8/8/4K3 b - - 0 7";
        let stalemate = "k7/8/1K6/8/8/8/8/2Q5 w - - 0 1";
        for (fen, movetext, is_sound) in [
            (pinned, "1. Nc3 *", true),
            (pinned, "1. Nbc3 *", false),
            (pinned, "1. Nd4 *", false),
            (rooks, "1. R1a3 *", true),
            (rooks, "1. Raa3 *", false),
            (rooks, "1. O-O *", true),
            (rooks, "1. Rh2 Kg7 2. Rh1 Kg8 3. O-O *", false),
            (rooks, "1. Kd1 Kg7 2. Ke1 Kg8 3. O-O-O *", false),
            ("5rk1/8/8/8/8/8/8/4K2R w K - 0 1", "1. O-O *", false),
            ("5k2/8/8/8/8/8/8/4K2R w K - 0 1", "1. O-O+ *", true),
            (passant, "7... d5 8. exd6 *", true),
            (passant, "7... d6 8. Kd1 d5 9. exd6 *", false),
            (stalemate, "1. Qc7 1/2-1/2", true),
            (stalemate, "1. Qc7 1-0", false),
            (stalemate, "1. Qc8# 1-0", true),
            (stalemate, "1. Qc2 1-0", true),
            (stalemate, "1. Qc2 0-1", false),
        ] {
            assert_eq!(plies(fen, movetext).is_some(), is_sound, "{movetext}");
        }
    }
}
