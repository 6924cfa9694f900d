//! The value of each field.

use std::{borrow::Cow, collections::HashSet};

use super::{
    Field, GameFacts, Record, Step, Value,
    field::{Source, is_integer_opcode},
    record::Named,
    registry::{Builtin, Grain},
    trail,
};
use crate::{
    board::{Color, MoveKind, Piece, Position},
    openings::Openings,
    record::{CellKind, Game, Item, OperandReading, PositionLine, notes, without_zero_fraction},
    replay::Ply,
    syntax::{
        command::{self, Evaluation},
        epd,
        pgn::{Outcome, TokenKind},
        tag_value,
        time_control::TimeControl,
    },
    write::{
        self,
        fen::{self, FenStyle},
        pgn::without_commands,
        san::{self, MoveStyle},
    },
};

/// The choices that change the values of fields.
#[derive(Clone, Debug, Default)]
pub(crate) struct FieldOptions {
    pub(crate) style: FenStyle,
    pub(crate) openings: Openings,
}

/// What is known at some point of a record. A field whose part is missing is null.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) record: &'a Record<'a>,
    pub(crate) style: FenStyle,
    pub(crate) facts: Option<&'a GameFacts<'a>>,
    pub(crate) ply: Option<(&'a Ply, &'a Step)>,
}

impl<'a> View<'a> {
    pub(crate) fn new(record: &'a Record<'a>, style: FenStyle) -> View<'a> {
        View {
            record,
            style,
            facts: None,
            ply: None,
        }
    }
}

impl Field {
    /// Text is put into `scratch`.
    #[inline(always)]
    pub(crate) fn read<'s>(&self, view: &View<'_>, scratch: &'s mut Vec<u8>) -> Value<'s> {
        scratch.clear();
        let value = match (self.ply_builtin(), view.ply, view.record.item) {
            (Some(builtin), Some((ply, step)), Item::Game(game)) => {
                of_ply(builtin, view, game, ply, step, scratch)
            }
            _ => self.of_record(view, scratch),
        };
        value.unwrap_or(Value::Null)
    }

    /// Which field this is, if it has a value for each ply.
    #[inline(always)]
    pub(super) fn ply_builtin(&self) -> Option<Builtin> {
        match self.source {
            Source::Builtin(builtin) if builtin.entry().grain == Grain::Ply => Some(builtin),
            _ => None,
        }
    }

    /// The value as plain text, unless it is absent. A tag is as written, even if it should be a
    /// number.
    pub(crate) fn text(&self, view: &View<'_>) -> Option<String> {
        if let Some(name) = self.tag_name() {
            let named = view.record.named(name)?;
            return Some(view.record.decode(&named.text).into_owned());
        }
        match self.read(view, &mut Vec::new()) {
            Value::Null | Value::Unfit => None,
            value => Some(write::to_string(|out| value.write_plain(out))),
        }
    }

    #[inline(never)]
    fn of_record<'s>(&self, view: &View<'_>, scratch: &'s mut Vec<u8>) -> Option<Value<'s>> {
        let record = view.record;
        let builtin = match &self.source {
            Source::Builtin(builtin) => *builtin,
            Source::Named {
                name,
                is_numeric_tag,
            } => return named(record, name, *is_numeric_tag, scratch),
        };
        match (builtin, record.item) {
            (Builtin::Record, item) if !item.is_record() => None,
            (Builtin::Record, _) if record.place.record == 0 => Some(Value::RecordNumber),
            (Builtin::Record, _) => Some(Value::Integer(record.place.record as i64)),
            (Builtin::File, _) => Some(text(scratch, record.place.file)),
            (Builtin::Line, _) if record.place.line == 0 => None,
            (Builtin::Line, _) => Some(Value::Integer(record.place.line as i64)),
            (Builtin::Ending, _) => Some(Value::Notation(view.facts?.ending?.name().as_bytes())),
            (_, Item::Game(game)) => of_game(builtin, view, game, scratch),
            (_, Item::Position(line)) => of_position(builtin, view, line, scratch),
            _ => None,
        }
    }
}

fn named<'s>(
    record: &Record<'_>,
    name: &str,
    is_numeric_tag: bool,
    scratch: &'s mut Vec<u8>,
) -> Option<Value<'s>> {
    let Named {
        text: value, cell, ..
    } = record.named(name)?;
    let is_rating = is_numeric_tag && epd::integer(without_zero_fraction(&value)).is_some();
    match cell {
        Some(CellKind::Boolean) => return Some(Value::Boolean(*value == *b"true")),
        Some(CellKind::Number) if !is_rating => {
            scratch.extend_from_slice(&value);
            return Some(Value::Numeral(scratch));
        }
        _ => {}
    }
    let is_numeric_tag = is_numeric_tag || cell == Some(CellKind::Integer);
    let is_position = matches!(record.item, Item::Position(_));
    let is_cell = cell.is_some();
    let value = match value {
        Cow::Borrowed(cell) if is_cell && is_numeric_tag => without_zero_fraction(cell).into(),
        value => value,
    };
    // `ce +M2` is no number, but is not unknown either.
    let is_integer = if is_cell && is_numeric_tag {
        true
    } else if is_position || is_cell {
        is_integer_opcode(name) && epd::integer(&value).is_some()
    } else {
        is_numeric_tag
    };
    if !is_integer {
        return Some(text(scratch, &record.decode(&value)));
    }
    let value = value.trim_ascii();
    match epd::integer(value) {
        Some(number) => {
            if value.starts_with(b"+") {
                scratch.push(b'+');
            }
            write::integer(scratch, number);
            Some(Value::Numeral(scratch))
        }
        None => unfit_unless_unknown(value),
    }
}

fn unfit_unless_unknown(value: &[u8]) -> Option<Value<'static>> {
    (!tag_value::is_unknown(value)).then_some(Value::Unfit)
}

fn of_game<'s>(
    builtin: Builtin,
    view: &View<'_>,
    game: &Game<'_>,
    scratch: &'s mut Vec<u8>,
) -> Option<Value<'s>> {
    let record = view.record;
    let tokens = &game.syntax.tokens;
    Some(match builtin {
        Builtin::Winner => match game.known_outcome() {
            Outcome::Win(winner) => color(winner),
            _ => return None,
        },
        Builtin::TimeBase | Builtin::TimeIncrement => {
            let tag = record.named("TimeControl")?.text;
            match TimeControl::first_period(&tag) {
                Some(period) if builtin == Builtin::TimeBase => Value::Milliseconds(period.base),
                Some(period) => Value::Milliseconds(period.increment),
                None => unfit_unless_unknown(&tag)?,
            }
        }
        Builtin::HasClock => Value::Boolean(trail::any_notes(record, game, |notes| {
            notes.clock.is_some()
        })),
        Builtin::HasEval => Value::Boolean(trail::any_notes(record, game, |notes| {
            notes.evaluation.is_some()
        })),
        Builtin::HasComments => {
            let mut comments = tokens
                .iter()
                .filter_map(|token| notes::comment(token, game));
            Value::Boolean(comments.any(|comment| !prose(comment).trim_ascii().is_empty()))
        }
        Builtin::HasVariations => {
            Value::Boolean(tokens.iter().any(|token| token.kind == TokenKind::Open))
        }
        Builtin::Tags => pairs(record, scratch)?,
        Builtin::Plies => Value::Integer(view.facts?.plies.into()),
        Builtin::SanList => Value::Words(copied(scratch, &view.facts?.san)),
        Builtin::UciList => Value::Words(copied(scratch, &view.facts?.uci)),
        Builtin::Movetext => Value::Notation(copied(scratch, &view.facts?.movetext)),
        Builtin::FenStart => fen(scratch, &view.facts?.start, view.style),
        Builtin::FenEnd => fen(scratch, &view.facts?.end, view.style),
        Builtin::OpeningEco => text(scratch, &view.facts?.opening?.eco),
        Builtin::OpeningName => text(scratch, &view.facts?.opening?.name),
        Builtin::Tree => {
            let (tree, _) = write::tree::tree(game, &view.facts?.start)?;
            serde_json::to_writer(&mut *scratch, &tree).ok()?;
            Value::Json(scratch)
        }
        _ => return None,
    })
}

fn of_position<'s>(
    builtin: Builtin,
    view: &View<'_>,
    line: &PositionLine<'_>,
    scratch: &'s mut Vec<u8>,
) -> Option<Value<'s>> {
    Some(match builtin {
        Builtin::Operations => pairs(view.record, scratch)?,
        Builtin::Fen => fen(scratch, &view.facts?.end, view.style),
        Builtin::Polyglot => Value::Key(view.facts?.end.polyglot_key()),
        Builtin::OpeningEco => text(scratch, &view.facts?.opening?.eco),
        Builtin::OpeningName => text(scratch, &view.facts?.opening?.name),
        Builtin::BmUci | Builtin::AmUci => {
            let position = &view.facts?.end;
            let opcode = if builtin == Builtin::BmUci {
                "bm"
            } else {
                "am"
            };
            let operation = line.operations.find(line.text, opcode.as_bytes())?;
            for operand in line.replay_operands(operation, position) {
                let OperandReading::Legal(_, resolved) = operand.reading else {
                    return Some(Value::Unfit);
                };
                san::uci(scratch, position, resolved.played);
                scratch.push(b' ');
            }
            Value::Words(scratch.trim_ascii_end())
        }
        _ => return None,
    })
}

/// `scratch` must be empty. No value is made out of line, so that it can stay in registers.
#[inline(always)]
pub(super) fn of_ply<'s>(
    builtin: Builtin,
    view: &View<'_>,
    game: &Game<'_>,
    ply: &Ply,
    step: &Step,
    scratch: &'s mut Vec<u8>,
) -> Option<Value<'s>> {
    let (move_number, mover) = ply.undo.move_number();
    let (after, notes) = (&ply.after, &step.notes);
    Some(match builtin {
        Builtin::Ply => Value::Integer(step.number.into()),
        Builtin::MoveNumber => Value::Integer(move_number.into()),
        Builtin::Side => color(mover),
        Builtin::San => {
            MoveStyle::SAN.ply(scratch, ply);
            Value::Notation(scratch)
        }
        Builtin::Uci => {
            san::uci(scratch, after, ply.played());
            Value::Notation(scratch)
        }
        Builtin::Piece if ply.played().is_null() => return None,
        Builtin::Piece => Value::Notation(ply.played().role().name().as_bytes()),
        Builtin::Promotion => Value::Notation(ply.played().promotion()?.name().as_bytes()),
        Builtin::Capture => Value::Boolean(ply.undo.is_capture()),
        Builtin::Castling => Value::Boolean(ply.played().is_castling()),
        Builtin::EnPassant => Value::Boolean(ply.played().is_en_passant()),
        Builtin::Check => Value::Boolean(after.is_check()),
        Builtin::Checkmate => Value::Boolean(after.is_checkmate()),
        Builtin::Stalemate => Value::Boolean(after.is_stalemate()),
        Builtin::Clock => Value::Milliseconds(notes.clock?),
        Builtin::TimeSpent => Value::Milliseconds(match notes.time_spent {
            Some(time) => time,
            None => {
                let fall = step.movers_previous_clock? - notes.clock?;
                let Some(periods) = view.record.periods() else {
                    return Some(Value::Unfit);
                };
                periods.time_spent(move_number, fall)?
            }
        }),
        Builtin::CpBefore => Value::Integer(step.previous_centipawns?),
        Builtin::CpAfter => Value::Integer(notes.centipawns()?),
        Builtin::CpLoss => {
            let fall = step.previous_centipawns? - notes.centipawns()?;
            Value::Integer(if mover == Color::White { fall } else { -fall })
        }
        Builtin::MateAfter => match notes.evaluation? {
            Evaluation::MateIn(moves) => Value::Integer(moves),
            Evaluation::Centipawns(_) => return None,
        },
        Builtin::Depth => Value::Integer(notes.depth?.into()),
        Builtin::Nags => {
            for nag in notes::nags(game, ply) {
                write::integer(scratch, nag);
                scratch.push(b' ');
            }
            Value::Integers(scratch.trim_ascii_end())
        }
        Builtin::Comment => Value::Text(comment(view.record, game, ply, scratch)?),
        Builtin::FenBefore => fen(scratch, &ply.before(), view.style),
        Builtin::FenAfter => fen(scratch, after, view.style),
        Builtin::PolyglotBefore => Value::Key(ply.before().polyglot_key()),
        Builtin::LegalMovesBefore => Value::Integer(ply.before().perft(1) as i64),
        Builtin::BoardBefore => Value::Board(board_before(scratch, ply)),
        Builtin::BoardAfter => Value::Board(board(scratch, after)),
        _ => return None,
    })
}

fn text<'s>(scratch: &'s mut Vec<u8>, text: &str) -> Value<'s> {
    scratch.extend_from_slice(text.as_bytes());
    Value::Text(scratch)
}

/// Without the space after the last move.
fn copied<'s>(scratch: &'s mut Vec<u8>, moves: &[u8]) -> &'s [u8] {
    scratch.extend_from_slice(moves.trim_ascii_end());
    scratch
}

#[inline(always)]
fn color(color: Color) -> Value<'static> {
    Value::Notation(match color {
        Color::White => b"white",
        Color::Black => b"black",
    })
}

#[inline(always)]
fn fen<'s>(scratch: &'s mut Vec<u8>, position: &Position, style: FenStyle) -> Value<'s> {
    fen::fen(scratch, position, style);
    Value::Notation(scratch)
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

/// All tags or all operations, as an object. Of two with one name, the first is taken, as
/// everywhere.
fn pairs<'s>(record: &Record<'_>, scratch: &'s mut Vec<u8>) -> Option<Value<'s>> {
    let pairs = record.pairs();
    let mut names = HashSet::new();
    let firsts = pairs
        .iter()
        .filter(|(name, _)| names.insert(*name))
        .map(|(name, value)| (record.decode(name), record.decode(value)));
    serde::Serializer::collect_map(&mut serde_json::Serializer::new(&mut *scratch), firsts).ok()?;
    Some(Value::Json(scratch))
}

/// The words of a move's comments, with one space between them.
fn comment<'s>(
    record: &Record<'_>,
    game: &Game<'_>,
    ply: &Ply,
    scratch: &'s mut Vec<u8>,
) -> Option<&'s [u8]> {
    for comment in notes::comments(game, ply) {
        for word in record.decode(&prose(comment)).split_ascii_whitespace() {
            scratch.extend_from_slice(word.as_bytes());
            scratch.push(b' ');
        }
    }
    scratch.pop()?;
    Some(scratch)
}

/// A clock or an evaluation that cannot be read stays in the comment, so that it is not lost.
fn prose(comment: &[u8]) -> Vec<u8> {
    without_commands(comment, |name, operands| match name {
        b"clk" => command::clock(operands).is_some(),
        b"eval" => command::eval(operands).is_some(),
        _ => false,
    })
}
