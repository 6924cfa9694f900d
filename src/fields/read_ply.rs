//! The value of each field of a ply.

use super::{
    Step, Value, View, clock, of_tags,
    quality::{ScoredMove, start_evaluation, win_chance},
    read::{color, prose},
    registry::PlyField,
};
use crate::{
    board::{Color, MoveKind, Piece, Position, Side},
    book::{Preparation, Repertoire},
    record::{Game, notes},
    replay::Ply,
    syntax::command::Evaluation,
    write::{
        self, fen,
        san::{self, MoveStyle},
    },
};

/// `scratch` must be empty. Every value is made inline, so that it can stay in registers.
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
        PlyField::Mover => of_tags::player(view.record, mover, scratch)?,
        PlyField::Opponent => of_tags::player(view.record, !mover, scratch)?,
        PlyField::MoverElo => of_tags::rating(view.record, mover)?,
        PlyField::OpponentElo => of_tags::rating(view.record, !mover)?,
        PlyField::MoverScore => Value::Float(of_tags::score(game, mover)?),
        PlyField::San | PlyField::Uci | PlyField::FenBefore | PlyField::FenAfter => {
            append_notation(field, view, ply, scratch);
            Value::Notation(scratch)
        }
        PlyField::ToSquare | PlyField::Piece if ply.played().is_null() => return None,
        PlyField::FromSquare => Value::Integer(ply.played().origin()?.index() as i64),
        // In Chess960, the king castles onto its rook's square.
        PlyField::ToSquare if after.is_chess960() => Value::Integer(ply.played().to.index() as i64),
        PlyField::ToSquare => Value::Integer(ply.played().destination().index() as i64),
        PlyField::Piece => Value::Notation(ply.played().role().name().as_bytes()),
        PlyField::Promotion => Value::Notation(ply.played().promotion()?.name().as_bytes()),
        PlyField::Capture => Value::Boolean(ply.undo.is_capture()),
        PlyField::Castling => Value::Boolean(ply.played().is_castling()),
        PlyField::EnPassant => Value::Boolean(ply.played().is_en_passant()),
        PlyField::Check => Value::Boolean(after.is_check()),
        PlyField::Checkmate => Value::Boolean(after.is_checkmate()),
        PlyField::Stalemate => Value::Boolean(after.is_stalemate()),
        PlyField::Clock => Value::Milliseconds(notes.clock?),
        PlyField::ClockBefore => Value::Milliseconds(step.movers_previous_clock?),
        PlyField::Berserk => Value::Boolean(view.record.clock_rules().is_berserk(mover, step)),
        PlyField::TimeSpent => match notes.time_spent {
            Some(time) => Value::Milliseconds(time),
            None => clock::time_spent(view.record, game, ply, step)?,
        },
        PlyField::CpBefore => Value::Integer(centipawns(step.previous_evaluation?)?),
        PlyField::CpAfter => Value::Integer(centipawns(notes.evaluation?)?),
        PlyField::CpLoss => Value::Integer(scored(ply, step)?.cp_loss()),
        PlyField::MateBefore => Value::Integer(moves_to_mate(step.previous_evaluation?)?),
        PlyField::MateAfter => Value::Integer(moves_to_mate(notes.evaluation?)?),
        PlyField::WinBefore => Value::Float(win_chance(evaluation_before(ply, step)?, !mover)),
        PlyField::WinAfter => Value::Float(win_chance(notes.evaluation?, mover)),
        PlyField::Accuracy => Value::Float(scored(ply, step)?.accuracy()),
        PlyField::Judgement => Value::Notation(scored(ply, step)?.judgement()?.name().as_bytes()),
        PlyField::Depth => Value::Integer(notes.depth?.into()),
        PlyField::Nags => {
            for nag in notes::nags(game, ply) {
                write::integer(scratch, nag);
                scratch.push(b' ');
            }
            Value::Integers(scratch.trim_ascii_end())
        }
        PlyField::Comment => Value::Text(comment(game, ply, scratch)?),
        PlyField::PolyglotBefore => Value::Key(ply.before().polyglot_key()),
        PlyField::LegalMovesBefore => Value::Integer(ply.before().perft(1) as i64),
        PlyField::LegalUciBefore => Value::Words(legal_uci(scratch, &ply.before())),
        PlyField::CastlingRightsBefore => Value::Integer(castling_rights(&ply.before())),
        PlyField::BoardBefore | PlyField::BoardAfter => {
            append_board(field, ply, scratch);
            Value::Board(scratch)
        }
        PlyField::InRepertoire => Value::Boolean(preparation(view, step)? == Preparation::ThisMove),
        PlyField::Deviation => Value::Boolean(
            preparation(view, step)? == Preparation::OtherMoves && !step.has_deviated,
        ),
        PlyField::RepertoireMoves => Value::Words(repertoire_moves(
            scratch,
            view.record.repertoire.get()?,
            ply,
        )),
    })
}

/// Appends the text of `san`, `uci`, `fen_before` or `fen_after`.
#[inline(always)]
pub(super) fn append_notation(field: PlyField, view: &View<'_>, ply: &Ply, out: &mut Vec<u8>) {
    match field {
        PlyField::San => MoveStyle::SAN.ply(out, ply),
        PlyField::Uci => san::uci(out, &ply.after, ply.played()),
        PlyField::FenBefore => fen::fen(out, &ply.before(), view.style),
        _ => fen::fen(out, &ply.after, view.style),
    }
}

/// Whether the field is absent from every ply of a game without comments.
pub(super) fn needs_comment(field: PlyField) -> bool {
    use PlyField::*;
    let is_time = matches!(field, Clock | ClockBefore | TimeSpent);
    let is_score = matches!(
        field,
        CpBefore | CpAfter | MateBefore | MateAfter | WinAfter | Depth
    );
    is_time || is_score || matches!(field, CpLoss | Accuracy | Judgement)
}

fn centipawns(evaluation: Evaluation) -> Option<i64> {
    match evaluation {
        Evaluation::Centipawns(count) => Some(count),
        Evaluation::MateIn(_) => None,
    }
}

fn moves_to_mate(evaluation: Evaluation) -> Option<i64> {
    match evaluation {
        Evaluation::Centipawns(_) => None,
        Evaluation::MateIn(moves) => Some(moves),
    }
}

/// The evaluation against which a move is judged.
#[inline(always)]
fn evaluation_before(ply: &Ply, step: &Step) -> Option<Evaluation> {
    match step.number {
        1 => start_evaluation(&ply.before()),
        _ => step.previous_evaluation,
    }
}

#[inline(always)]
fn scored(ply: &Ply, step: &Step) -> Option<ScoredMove> {
    Some(ScoredMove {
        after: step.notes.evaluation?,
        before: evaluation_before(ply, step)?,
        mover: ply.undo.move_number().1,
    })
}

/// What the repertoire says of the move, if there is a repertoire.
fn preparation(view: &View<'_>, step: &Step) -> Option<Preparation> {
    view.record.repertoire.get().map(|_| step.preparation)
}

fn repertoire_moves<'s>(scratch: &'s mut Vec<u8>, repertoire: &Repertoire, ply: &Ply) -> &'s [u8] {
    let before = ply.before();
    for prepared in repertoire.moves(&before) {
        scratch.extend_from_slice(MoveStyle::SAN.text(&before, prepared).as_bytes());
        scratch.push(b' ');
    }
    scratch.trim_ascii_end()
}

fn legal_uci<'s>(scratch: &'s mut Vec<u8>, position: &Position) -> &'s [u8] {
    // Each move fits in a number, which sorts as its text does.
    let mut texts = Vec::from_iter(position.legal_moves().into_iter().map(|legal| {
        scratch.clear();
        san::uci(scratch, position, legal);
        let mut text = [0; 8];
        text[..scratch.len()].copy_from_slice(scratch);
        u64::from_be_bytes(text)
    }));
    texts.sort_unstable();
    scratch.clear();
    for text in texts {
        scratch.extend(text.to_be_bytes().into_iter().take_while(|&byte| byte != 0));
        scratch.push(b' ');
    }
    scratch.trim_ascii_end()
}

fn castling_rights(position: &Position) -> i64 {
    let rights = Color::ALL
        .into_iter()
        .flat_map(|color| Side::ALL.map(|side| position.has_castling_right(color, side)));
    rights
        .zip([1, 2, 4, 8])
        .map(|(has_right, bit)| bit * i64::from(has_right))
        .sum()
}

/// The number that stands for a piece on a board: its slot, but 7 to 12 for Black's 9 to 14.
#[inline(always)]
fn piece_code(slot: u8) -> u8 {
    slot - ((slot & 8) >> 2)
}

/// Appends the position's 64 squares, and returns them.
#[inline(always)]
pub(super) fn board<'s>(out: &'s mut Vec<u8>, position: &Position) -> &'s mut [u8] {
    let mut squares = *position.placement().slots();
    for slot in &mut squares {
        *slot = piece_code(*slot);
    }
    let start = out.len();
    out.extend_from_slice(&squares);
    &mut out[start..start + 64]
}

/// Appends `board_before` or `board_after`.
#[inline(always)]
pub(super) fn append_board(field: PlyField, ply: &Ply, out: &mut Vec<u8>) {
    let played = &ply.undo.played;
    let is_plain = played.kind == MoveKind::Normal && played.promotion.is_none();
    if field == PlyField::BoardBefore && (!is_plain || ply.after.is_variant()) {
        return append_board_before_any_move(ply, out);
    }
    let squares = board(out, &ply.after);
    // Most moves change only two squares, which are quicker to put back than the whole position.
    if field == PlyField::BoardBefore {
        let (from, to) = (played.from.index(), played.to.index());
        squares[from] = piece_code(ply.after.placement().slots()[to]);
        squares[to] = piece_code(Piece::slot(ply.undo.captured) as u8);
    }
}

#[inline(never)]
fn append_board_before_any_move(ply: &Ply, out: &mut Vec<u8>) {
    board(out, &ply.before());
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
