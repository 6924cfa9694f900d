//! What the other moves of a line say for or against a change: their marks, their numbers and their
//! chess sense.

use super::{Cost, line::Entry};
use crate::{
    board::{Bitboard, Position, Role, Square},
    lint::rules::spelling::takes_any_mark,
    replay::Ply,
    syntax::san::{Marks, WrittenMove},
};

/// An `x` or a `+` that is not true.
const FALSE_MARK: Cost = 50;
const MISSING_CAPTURE: Cost = 45;
const MISSING_CHECK: Cost = 30;
/// `Nbd2`, where only one knight can go to d2.
const NEEDLESS_ORIGIN: Cost = 25;
/// A move number that does not follow from the one before.
const JUMP_IN_NUMBERS: Cost = 50;

/// Which marks a game's writer uses at all. Only then does their absence say anything.
#[derive(Clone, Copy)]
pub(super) struct Habits {
    pub(super) marks_captures: bool,
    pub(super) marks_checks: bool,
}

impl Habits {
    pub(super) fn of(entries: &[Entry]) -> Habits {
        let mut moves = entries.iter().map(|entry| entry.written);
        Habits {
            marks_captures: moves.clone().any(|it| it.marks.has_any(Marks::CAPTURE)),
            marks_checks: moves.any(claims_check),
        }
    }

    /// 0 if the move is written as this writer would have written it.
    pub(super) fn cost_of_marks(self, ply: &Ply) -> Cost {
        let written = ply.written;
        let capture = match (written.marks.has_any(Marks::CAPTURE), ply.undo.is_capture()) {
            (true, false) => FALSE_MARK,
            (false, true) if self.marks_captures => MISSING_CAPTURE,
            _ => 0,
        };
        let check = match (claims_check(written), ply.after.is_check()) {
            _ if takes_any_mark(ply) => 0,
            (true, false) => FALSE_MARK,
            (true, true) if written.marks.has_any(Marks::MATE) && !ply.after.is_checkmate() => {
                FALSE_MARK
            }
            (false, true) if self.marks_checks => MISSING_CHECK,
            _ => 0,
        };
        // Both the file and the rank are long notation, which names them for every move.
        let names_half_an_origin = written.from_file.is_some() != written.from_rank.is_some();
        let is_needless =
            names_half_an_origin && ply.played().role != Role::Pawn && !ply.origins.is_several();
        capture + check + if is_needless { NEEDLESS_ORIGIN } else { 0 }
    }
}

pub(super) fn claims_check(written: WrittenMove) -> bool {
    written
        .marks
        .has_any(Marks::CHECK | Marks::MATE | Marks::DOUBLE_PLUS)
}

/// The sum over the plies so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Evidence {
    pub(super) cost: Cost,
    /// By how much the latest move number was too high.
    pub(super) number_offset: i64,
}

impl Evidence {
    pub(super) fn add_number(&mut self, entry: &Entry, ply: &Ply) {
        let Some((number, _)) = entry.number else {
            return;
        };
        let offset = i64::from(number) - i64::from(ply.undo.move_number().0);
        if offset != self.number_offset {
            self.number_offset = offset;
            self.cost += JUMP_IN_NUMBERS;
        }
    }
}

/// What it costs to believe that a player made this move while material was there for the taking.
///
/// A wrong repair often leaves a piece hanging for several moves, and neither player seems to
/// notice.
pub(super) fn cost_of_oversight(ply: &Ply) -> Cost {
    // A variant has its own sense: in Antichess, giving pieces away is the point.
    if ply.after.is_variant() {
        return 0;
    }
    let before = ply.before();
    let taken = match before.piece_at(ply.played().to) {
        Some(piece) if ply.undo.is_capture() => value(piece.role()),
        _ => 0,
    };
    let cost = match largest_gain(&before) - taken {
        ..=0 => 0,
        1 => 3,
        2 => 12,
        3..=4 => 20,
        _ => 30,
    };
    // After a check the capture is often still there.
    if ply.after.is_check() { cost / 3 } else { cost }
}

/// The most pawns' worth that the side to move wins with one capture and the recapture.
fn largest_gain(position: &Position) -> i32 {
    let board = position.placement();
    let us = position.turn();
    let value_on = |square: Square| board.at(square).map_or(0, |piece| value(piece.role()));
    let mut largest = 0;
    for target in board.color(!us) {
        if value_on(target) <= largest {
            continue;
        }
        for from in board.attackers(target, us, board.occupied()) {
            let Some(piece) = board.at(from) else {
                continue;
            };
            let vacated = board.occupied() ^ Bitboard::of(from);
            let is_defended = board.attackers(target, !us, vacated).is_any();
            let gain = value_on(target) - if is_defended { value_on(from) } else { 0 };
            if gain > largest && position.origins(piece.role(), target).has(from) {
                largest = gain;
            }
        }
    }
    largest
}

/// The king counts for nothing, since it is never taken and never takes what is defended.
fn value(role: Role) -> i32 {
    match role {
        Role::King => 0,
        Role::Pawn => 1,
        Role::Knight | Role::Bishop => 3,
        Role::Rook => 5,
        Role::Queen => 9,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gain_allows_for_the_recapture_and_for_pins() {
        for (fen, gain) in [
            ("4k3/8/8/3r4/8/2N5/8/4K3 w - - 0 1", 5),
            ("4k3/8/4p3/3r4/8/2N5/8/4K3 w - - 0 1", 2),
            ("4k3/8/4p3/3p4/8/2N5/8/4K3 w - - 0 1", 0),
            ("4k3/8/8/b2r4/8/2N5/8/4K3 w - - 0 1", 0),
        ] {
            assert_eq!(largest_gain(&fen.parse().unwrap()), gain, "{fen}");
        }
    }
}
