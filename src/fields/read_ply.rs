//! The value of each field of a ply.

use super::{
    Step, Value, View, clock, quality,
    read::{color, fen, prose},
    registry::PlyField,
};
use crate::{
    board::{MoveKind, Piece, Position},
    record::{Game, notes},
    replay::Ply,
    syntax::command::Evaluation,
    write::{
        self,
        san::{self, MoveStyle},
    },
};

/// `scratch` must be empty. No value is made out of line, so that it can stay in registers.
#[inline(always)]
pub(super) fn of_ply<'s>(
    field: PlyField,
    view: &View<'_>,
    game: &Game<'_>,
    ply: &Ply,
    step: &Step,
    scratch: &'s mut Vec<u8>,
) -> Option<Value<'s>> {
    let (move_number, mover) = ply.undo.move_number();
    let (after, notes) = (&ply.after, &step.notes);
    Some(match field {
        PlyField::Ply => Value::Integer(step.number.into()),
        PlyField::MoveNumber => Value::Integer(move_number.into()),
        PlyField::Side => color(mover),
        PlyField::San => {
            MoveStyle::SAN.ply(scratch, ply);
            Value::Notation(scratch)
        }
        PlyField::Uci => {
            san::uci(scratch, after, ply.played());
            Value::Notation(scratch)
        }
        PlyField::Piece if ply.played().is_null() => return None,
        PlyField::Piece => Value::Notation(ply.played().role().name().as_bytes()),
        PlyField::Promotion => Value::Notation(ply.played().promotion()?.name().as_bytes()),
        PlyField::Capture => Value::Boolean(ply.undo.is_capture()),
        PlyField::Castling => Value::Boolean(ply.played().is_castling()),
        PlyField::EnPassant => Value::Boolean(ply.played().is_en_passant()),
        PlyField::Check => Value::Boolean(after.is_check()),
        PlyField::Checkmate => Value::Boolean(after.is_checkmate()),
        PlyField::Stalemate => Value::Boolean(after.is_stalemate()),
        PlyField::Clock => Value::Milliseconds(notes.clock?),
        PlyField::TimeSpent => match notes.time_spent {
            Some(time) => Value::Milliseconds(time),
            None => clock::time_spent(view.record, game, ply, step)?,
        },
        PlyField::CpBefore => Value::Integer(centipawns(step.previous_evaluation?)?),
        PlyField::CpAfter => Value::Integer(centipawns(notes.evaluation?)?),
        PlyField::CpLoss => {
            let after = notes.evaluation?;
            Value::Integer(quality::cp_loss(
                mover,
                evaluation_before(ply, step)?,
                after,
            ))
        }
        PlyField::MateAfter => match notes.evaluation? {
            Evaluation::MateIn(moves) => Value::Integer(moves),
            Evaluation::Centipawns(_) => return None,
        },
        PlyField::Depth => Value::Integer(notes.depth?.into()),
        PlyField::Nags => {
            for nag in notes::nags(game, ply) {
                write::integer(scratch, nag);
                scratch.push(b' ');
            }
            Value::Integers(scratch.trim_ascii_end())
        }
        PlyField::Comment => Value::Text(comment(game, ply, scratch)?),
        PlyField::FenBefore => fen(scratch, &ply.before(), view.style),
        PlyField::FenAfter => fen(scratch, after, view.style),
        PlyField::PolyglotBefore => Value::Key(ply.before().polyglot_key()),
        PlyField::LegalMovesBefore => Value::Integer(ply.before().perft(1) as i64),
        PlyField::BoardBefore => Value::Board(board_before(scratch, ply)),
        PlyField::BoardAfter => Value::Board(board(scratch, after)),
    })
}

fn centipawns(evaluation: Evaluation) -> Option<i64> {
    match evaluation {
        Evaluation::Centipawns(count) => Some(count),
        Evaluation::MateIn(_) => None,
    }
}

/// The evaluation against which a move is judged. Of all starts, only the standard one has one.
fn evaluation_before(ply: &Ply, step: &Step) -> Option<Evaluation> {
    if step.number > 1 {
        return step.previous_evaluation;
    }
    let is_standard = ply.before().chess_identity() == Position::default().chess_identity();
    is_standard.then_some(quality::STANDARD_START)
}

/// The number that stands for a piece on a board: its slot, but 7 to 12 for Black's 9 to 14.
#[inline(always)]
fn piece_code(slot: u8) -> u8 {
    slot - ((slot & 8) >> 2)
}

#[inline(always)]
fn board<'s>(scratch: &'s mut Vec<u8>, position: &Position) -> &'s mut [u8] {
    let mut squares = *position.placement().slots();
    for slot in &mut squares {
        *slot = piece_code(*slot);
    }
    scratch.extend_from_slice(&squares);
    scratch
}

/// Most moves change only two squares, which are quicker to put back than the whole position.
fn board_before<'s>(scratch: &'s mut Vec<u8>, ply: &Ply) -> &'s [u8] {
    let played = ply.played();
    if played.kind != MoveKind::Normal || played.promotion.is_some() || ply.after.is_variant() {
        return board(scratch, &ply.before());
    }
    let squares = board(scratch, &ply.after);
    squares[played.from.index()] = squares[played.to.index()];
    squares[played.to.index()] = piece_code(Piece::slot(ply.undo.captured) as u8);
    squares
}

/// The words of a move's comments, with one space between them.
fn comment<'s>(game: &Game<'_>, ply: &Ply, scratch: &'s mut Vec<u8>) -> Option<&'s [u8]> {
    for comment in notes::comments(game, ply) {
        for word in String::from_utf8_lossy(&prose(comment)).split_ascii_whitespace() {
            scratch.extend_from_slice(word.as_bytes());
            scratch.push(b' ');
        }
    }
    scratch.pop()?;
    Some(scratch)
}
