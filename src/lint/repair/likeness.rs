//! How easily one move is written for another.

use super::{
    Cost,
    evidence::{Habits, claims_check},
};
use crate::{
    board::{File, Move, Position, Role, Side, Square},
    syntax::{
        Language, Letter,
        san::{Form, Marks, WrittenMove},
    },
};

/// The text fits the move and only leaves something open, as `Nd2` does for `Nbd2`.
pub(super) const INCOMPLETE: Cost = 5;
/// `Rad1` for `Rfd1`, or `O-O` for `O-O-O`.
const OTHER_TWIN: Cost = 10;
/// `Bxc6` for `bxc6`, or `Kg1` for `O-O`.
const OTHER_NOTATION: Cost = 10;
/// The next file or rank.
const NEIGHBOUR: Cost = 22;
/// The rank as it is counted from the other side of the board.
const MIRRORED_RANK: Cost = 26;
const MIRRORED_FILE: Cost = 36;
const OTHER_FILE_OR_RANK: Cost = 46;
const OTHER_PIECE: Cost = 28;
/// A piece letter left out or added.
const PAWN_OR_PIECE: Cost = 38;
/// The `@` of a drop left out or added.
const DROP_OR_MOVE: Cost = 30;
/// An origin that does not fit, besides another difference.
const WRONG_ORIGIN: Cost = 35;
/// An origin that the move does not need, or none where it needs one, besides another difference.
const ODD_ORIGIN: Cost = 12;
const UNDERPROMOTION: Cost = 25;
/// For the second thing that differs, and the third, on top of what each costs alone.
const FURTHER_DIFFERENCE: Cost = 20;
/// The next square along a diagonal: both characters are wrong, but it is one misjudgement.
const DIAGONAL_NEIGHBOUR: Cost = 55;

/// The most that one wrong character of an everyday kind costs.
pub(super) const SMALL_SLIP: Cost = 45;
/// The most that a move can cost and still count as a slip of the pen.
pub(super) const SIMILAR: Cost = 60;
/// A move that has nothing in common with the text.
pub(super) const UNRELATED: Cost = 90;

/// The cost of writing `written` when `played` was the move in `position`, leaving aside `x` and
/// `+`.
pub(super) fn cost(
    written: WrittenMove,
    played: Move,
    position: &Position,
    language: &Language,
) -> Cost {
    match (written.form, played.castling_side()) {
        (Form::Null, _) => UNRELATED,
        (Form::Castle(_), Some(_)) => OTHER_TWIN,
        (Form::Castle(side), None) => king_step_for_castling(side, played, position),
        (_, Some(_)) => {
            let is_king = language.role(written.letter) == Some(Role::King);
            if is_king && written.to == played.destination() {
                OTHER_NOTATION
            } else {
                UNRELATED
            }
        }
        (form, None) if (form == Form::Drop) != played.is_drop() => {
            (DROP_OR_MOVE + step_cost(written, played, position, language)).min(UNRELATED)
        }
        (_, None) => step_cost(written, played, position, language).min(UNRELATED),
    }
}

/// `O-O` for `Kg1`.
fn king_step_for_castling(side: Side, played: Move, position: &Position) -> Cost {
    let file = if side == Side::King { File::G } else { File::C };
    let target = Square::new(file, position.our_king().rank());
    if played.role == Role::King && played.to == target {
        OTHER_FILE_OR_RANK
    } else {
        UNRELATED
    }
}

fn step_cost(written: WrittenMove, played: Move, position: &Position, language: &Language) -> Cost {
    let role = written_role(written, position, language);
    if is_b_pawn_for_bishop(written, played, role, language) {
        return OTHER_NOTATION;
    }
    let differences = [
        role_cost(role, played.role),
        line_cost(
            written.to.file() as u8,
            played.to.file() as u8,
            MIRRORED_FILE,
        ),
        line_cost(
            written.to.rank() as u8,
            played.to.rank() as u8,
            MIRRORED_RANK,
        ),
    ];
    let count = differences.iter().filter(|&&cost| cost > 0).count() as Cost;
    let contradicts_origin = written
        .from_file
        .is_some_and(|file| file != played.from.file())
        || written
            .from_rank
            .is_some_and(|rank| rank != played.from.rank());
    let names_origin = written.from_file.is_some() || written.from_rank.is_some();
    let base = match count {
        0 if contradicts_origin => OTHER_TWIN,
        0 if played.role == Role::Pawn && names_origin != needs_origin(played, position) => {
            NEIGHBOUR
        }
        0 => INCOMPLETE,
        1 | 2 => {
            let origin = if contradicts_origin {
                WRONG_ORIGIN
            } else if written.origin().is_none() && names_origin != needs_origin(played, position) {
                ODD_ORIGIN
            } else {
                0
            };
            if differences == [0, NEIGHBOUR, NEIGHBOUR] {
                DIAGONAL_NEIGHBOUR + origin
            } else {
                differences.iter().sum::<Cost>() + (count - 1) * FURTHER_DIFFERENCE + origin
            }
        }
        _ => UNRELATED,
    };
    base + promotion_cost(written, played, language)
}

/// In `g1f3` the board says which piece is meant.
fn written_role(written: WrittenMove, position: &Position, language: &Language) -> Option<Role> {
    match written.origin().and_then(|from| position.piece_at(from)) {
        Some(piece) if written.letter == Letter::NONE => Some(piece.role()),
        _ => language.role(written.letter),
    }
}

/// `Bxc6` and `bxc6` differ only in the case of a letter.
fn is_b_pawn_for_bishop(
    written: WrittenMove,
    played: Move,
    role: Option<Role>,
    language: &Language,
) -> bool {
    let is_pair = match (role, played.role) {
        (Some(Role::Bishop), Role::Pawn) => {
            played.from.file() == File::B && played.to.file() != File::B
        }
        (Some(Role::Pawn), Role::Bishop) => written.from_file == Some(File::B),
        _ => false,
    };
    is_pair && written.to == played.to && language.is_english()
}

fn needs_origin(played: Move, position: &Position) -> bool {
    if played.role == Role::Pawn {
        played.from.file() != played.to.file()
    } else {
        !played.is_drop() && position.origins(played.role, played.to).is_several()
    }
}

fn role_cost(written: Option<Role>, played: Role) -> Cost {
    if written == Some(played) {
        0
    } else if written == Some(Role::Pawn) || played == Role::Pawn {
        PAWN_OR_PIECE
    } else {
        OTHER_PIECE
    }
}

/// For two files or two ranks, each from 0 to 7.
fn line_cost(written: u8, played: u8, mirrored: Cost) -> Cost {
    match written.abs_diff(played) {
        0 => 0,
        1 => NEIGHBOUR,
        _ if written + played == 7 => mirrored,
        _ => OTHER_FILE_OR_RANK,
    }
}

fn promotion_cost(written: WrittenMove, played: Move, language: &Language) -> Cost {
    let named = language
        .role(written.promotion)
        .filter(|&role| Role::PROMOTIONS.contains(&role) || played.promotion == Some(role));
    match (named, played.promotion) {
        (None, None | Some(Role::Queen)) => 0,
        (None, Some(_)) => UNDERPROMOTION,
        (Some(_), _) if named == played.promotion => 0,
        (Some(_), _) => OTHER_PIECE,
    }
}

/// What the `x` and `+` of a miswritten move say against `played`. It is less than for other moves:
/// a program that was given the wrong move has written the marks of that one.
pub(super) fn cost_of_marks(
    written: WrittenMove,
    played: Move,
    position: &Position,
    habits: Habits,
) -> Cost {
    let mut after = position.clone();
    let is_capture = after.apply(played).is_capture();
    let capture = match (written.marks.has_any(Marks::CAPTURE), is_capture) {
        (true, false) => 25,
        (false, true) if habits.marks_captures => 15,
        _ => 0,
    };
    let check = match (claims_check(written), after.is_check()) {
        (true, false) => 20,
        (false, true) if habits.marks_checks => 10,
        _ => 0,
    };
    capture + check
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::san::lone_move;

    fn cost_of(written: &str, played: &str) -> Cost {
        let position: Position = "4k3/8/2n5/1P6/B7/5N2/8/RN2K2R w K - 0 1".parse().unwrap();
        let written = lone_move(written.as_bytes()).unwrap();
        let played = position.parse_move(played).unwrap();
        cost(written, played, &position, Language::ENGLISH)
    }

    #[test]
    fn the_more_two_moves_differ_the_more_they_cost() {
        let costs =
            ["Nd2", "Nfd2", "Nbe2", "Nbh2", "Nbe3", "Qh8"].map(|text| cost_of(text, "Nbd2"));
        assert!(costs.is_sorted_by(|less, more| less < more), "{costs:?}");
    }

    #[test]
    fn everyday_slips_are_similar() {
        for (written, played) in [
            ("Bxc6", "bxc6"),
            ("Kg1", "O-O"),
            ("O-O-O", "O-O"),
            ("Nc6", "Nc3"),
            ("Bc3", "Nc3"),
            ("c3", "Nc3"),
            ("b1c4", "Nc3"),
        ] {
            assert!(
                cost_of(written, played) <= SIMILAR,
                "{written} for {played}"
            );
        }
    }
}
