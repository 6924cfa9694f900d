//! The value of each field. Those of a ply are in `read_ply`.

use std::{borrow::Cow, collections::HashSet};

use super::{
    Field, GameFacts, Per, Record, Step, Value,
    field::{Source, is_integer_opcode},
    game_quality,
    of_tags::{self, unfit_unless_unknown},
    read_ply::{board, of_ply},
    record::Named,
    registry::{Builtin, GameField, PlyField, PositionField, RecordField},
    trail,
};
use crate::{
    board::{Color, Position},
    openings::Openings,
    record::{CellKind, Game, Item, OperandReading, PositionLine, notes, without_zero_fraction},
    replay::Ply,
    syntax::{
        command, epd,
        pgn::{Outcome, TokenKind},
        time_control::TimeControl,
    },
    write::{
        self,
        fen::{self, FenStyle},
        pgn::without_commands,
        san,
    },
};

/// The choices that change the values of fields.
#[derive(Clone, Debug, Default)]
pub(crate) struct FieldOptions {
    pub(crate) style: FenStyle,
    pub(crate) openings: Openings,
    /// Where rows stand for plies, `check` and the like describe a move, and never a position line.
    pub(crate) per: Per,
}

/// What is known at some point of a record. A field whose part is missing is null.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) record: &'a Record<'a>,
    pub(crate) style: FenStyle,
    pub(crate) per: Per,
    pub(crate) facts: Option<&'a GameFacts<'a>>,
    pub(crate) ply: Option<(&'a Ply, &'a Step)>,
}

impl<'a> View<'a> {
    pub(crate) fn new(record: &'a Record<'a>, options: &FieldOptions) -> View<'a> {
        View {
            record,
            style: options.style,
            per: options.per,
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
        let named = self.in_record(view.record);
        let value = match (named.ply_field(), view.ply, view.record.item) {
            (Some(field), Some((ply, step)), Item::Game(game)) => {
                of_ply(field, view, game, ply, step, scratch)
            }
            _ => named.of_record(view, scratch),
        };
        value.unwrap_or(Value::Null)
    }

    /// Which field this is, if it has a value for each ply.
    #[inline(always)]
    pub(super) fn ply_field(&self) -> Option<PlyField> {
        match self.source {
            Source::Builtin(Builtin::Ply(field)) => Some(field),
            _ => None,
        }
    }

    /// The value as plain text, unless it is absent. A tag is as written, even if it should be a
    /// number.
    pub(crate) fn text(&self, view: &View<'_>) -> Option<String> {
        if let Some(name) = self.in_record(view.record).tag_name() {
            let named = view.record.named(name)?;
            let is_known = !self.is_unrated(&named.text);
            return is_known.then(|| String::from_utf8_lossy(&named.text).into_owned());
        }
        match self.read(view, &mut Vec::new()) {
            Value::Null | Value::Unfit => None,
            value => Some(write::to_string(|out| value.write_plain(out))),
        }
    }

    /// The record's one or two different groups, under a field from [`Field::parse_grouping`].
    pub(crate) fn groups(&self, view: &View<'_>) -> Vec<Option<String>> {
        if !self.is_either_player || view.record.has("player") {
            return vec![self.text(view)];
        }
        let mut players = Vec::from(["White", "Black"].map(|tag| Field::tag(tag).text(view)));
        players.dedup();
        players
    }

    #[inline(never)]
    fn of_record<'s>(&self, view: &View<'_>, scratch: &'s mut Vec<u8>) -> Option<Value<'s>> {
        let record = view.record;
        match (&self.source, record.item) {
            (
                Source::Named {
                    name,
                    is_numeric_tag,
                },
                _,
            ) => {
                let found = record
                    .named(name)
                    .filter(|found| !self.is_unrated(&found.text))?;
                named(record, name, found, *is_numeric_tag, scratch)
            }
            (&Source::Builtin(Builtin::Record(field)), _) => of_any_record(field, view, scratch),
            (&Source::Builtin(Builtin::Game(field)), Item::Game(game)) => {
                of_game(field, view, game, scratch)
            }
            (&Source::Builtin(builtin), Item::Position(line)) => {
                of_line(builtin, view, line, scratch)
            }
            // The field belongs to another kind of record.
            (Source::Builtin(_), _) => None,
        }
    }
}

fn of_any_record<'s>(
    field: RecordField,
    view: &View<'_>,
    scratch: &'s mut Vec<u8>,
) -> Option<Value<'s>> {
    let Record { item, place, .. } = view.record;
    Some(match field {
        RecordField::Record if !item.is_record() => return None,
        RecordField::Record if place.record == 0 => Value::RecordNumber,
        RecordField::Record => Value::Integer(place.record as i64),
        RecordField::File => text(scratch, place.file),
        RecordField::Line if place.line == 0 => return None,
        RecordField::Line => Value::Integer(place.line as i64),
        RecordField::ByteOffset => Value::Integer(place.offset? as i64),
        RecordField::Ending => Value::Notation(view.facts?.ending?.name().as_bytes()),
    })
}

fn named<'s>(
    record: &Record<'_>,
    name: &str,
    found: Named<'_>,
    is_numeric_tag: bool,
    scratch: &'s mut Vec<u8>,
) -> Option<Value<'s>> {
    let Named {
        text: value, cell, ..
    } = found;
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
        return Some(text(scratch, &String::from_utf8_lossy(&value)));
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

fn of_game<'s>(
    field: GameField,
    view: &View<'_>,
    game: &Game<'_>,
    scratch: &'s mut Vec<u8>,
) -> Option<Value<'s>> {
    let record = view.record;
    let tokens = &game.syntax.tokens;
    let quality = |side: Color| {
        let facts = view.facts?;
        record
            .quality
            .get_or_init(|| game_quality::of_sides(record, game, facts))[side as usize]
    };
    Some(match field {
        GameField::Winner => match game.known_outcome() {
            Outcome::Win(winner) => color(winner),
            _ => return None,
        },
        GameField::Score => Value::Float(of_tags::score(game, Color::White)?),
        GameField::Year => Value::Integer(of_tags::year(record)?),
        GameField::Speed => of_tags::speed(record)?,
        GameField::WhiteAccuracy => Value::Float(quality(Color::White)?.accuracy),
        GameField::BlackAccuracy => Value::Float(quality(Color::Black)?.accuracy),
        GameField::WhiteAcpl => Value::Integer(quality(Color::White)?.acpl),
        GameField::BlackAcpl => Value::Integer(quality(Color::Black)?.acpl),
        GameField::TimeBase | GameField::TimeIncrement => {
            let tag = record.named("TimeControl")?.text;
            match TimeControl::first_period(&tag) {
                Some(period) if field == GameField::TimeBase => Value::Milliseconds(period.base),
                Some(period) => Value::Milliseconds(period.increment),
                None => unfit_unless_unknown(&tag)?,
            }
        }
        GameField::HasClock => Value::Boolean(trail::any_notes(record, game, |notes| {
            notes.clock.is_some()
        })),
        GameField::HasEval => Value::Boolean(trail::any_notes(record, game, |notes| {
            notes.evaluation.is_some()
        })),
        GameField::HasComments => {
            let mut comments = tokens
                .iter()
                .filter_map(|token| notes::comment(token, game));
            Value::Boolean(comments.any(|comment| !prose(comment).trim_ascii().is_empty()))
        }
        GameField::HasVariations => {
            Value::Boolean(tokens.iter().any(|token| token.kind == TokenKind::Open))
        }
        GameField::Tags => pairs(record, scratch)?,
        GameField::Plies => Value::Integer(view.facts?.plies.into()),
        GameField::SanList => Value::Words(copied(scratch, &view.facts?.san)),
        GameField::UciList => Value::Words(copied(scratch, &view.facts?.uci)),
        GameField::Movetext => Value::Notation(copied(scratch, &view.facts?.movetext)),
        GameField::FenStart => fen(scratch, &view.facts?.start, view.style),
        GameField::FenEnd => fen(scratch, &view.facts?.end, view.style),
        GameField::OpeningEco => text(scratch, &view.facts?.opening?.eco),
        GameField::OpeningName => text(scratch, &view.facts?.opening?.name),
        GameField::Tree => {
            let (tree, _) = write::tree::tree(game, &view.facts?.start)?;
            serde_json::to_writer(&mut *scratch, &tree).ok()?;
            Value::Json(scratch)
        }
    })
}

/// A position line has its own fields, and those of games and plies that one position decides.
fn of_line<'s>(
    builtin: Builtin,
    view: &View<'_>,
    line: &PositionLine<'_>,
    scratch: &'s mut Vec<u8>,
) -> Option<Value<'s>> {
    let is = |state: fn(&Position) -> bool| line.with_position(state).map(Value::Boolean);
    match builtin {
        Builtin::Position(field) => of_position(field, view, line, scratch),
        Builtin::Game(GameField::OpeningEco) => Some(text(scratch, &view.facts?.opening?.eco)),
        Builtin::Game(GameField::OpeningName) => Some(text(scratch, &view.facts?.opening?.name)),
        Builtin::Ply(_) if view.per == Per::Ply => None,
        Builtin::Ply(PlyField::Check) => is(Position::is_check),
        Builtin::Ply(PlyField::Checkmate) => is(Position::is_checkmate),
        Builtin::Ply(PlyField::Stalemate) => is(Position::is_stalemate),
        Builtin::Record(_) | Builtin::Game(_) | Builtin::Ply(_) => None,
    }
}

fn of_position<'s>(
    field: PositionField,
    view: &View<'_>,
    line: &PositionLine<'_>,
    scratch: &'s mut Vec<u8>,
) -> Option<Value<'s>> {
    Some(match field {
        PositionField::Operations => pairs(view.record, scratch)?,
        PositionField::Fen => fen(scratch, &view.facts?.end, view.style),
        PositionField::Polyglot => Value::Key(view.facts?.end.polyglot_key()),
        PositionField::Board => Value::Board(board(scratch, &view.facts?.end)),
        PositionField::BmUci | PositionField::AmUci => {
            let position = &view.facts?.end;
            let opcode = if field == PositionField::BmUci {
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
    })
}

fn text<'s>(scratch: &'s mut Vec<u8>, text: &str) -> Value<'s> {
    scratch.extend_from_slice(text.as_bytes());
    Value::Text(scratch)
}

/// Copies a list of moves into `scratch`, without the space after the last move.
fn copied<'s>(scratch: &'s mut Vec<u8>, moves: &[u8]) -> &'s [u8] {
    scratch.extend_from_slice(moves.trim_ascii_end());
    scratch
}

#[inline(always)]
pub(super) fn color(color: Color) -> Value<'static> {
    Value::Notation(match color {
        Color::White => b"white",
        Color::Black => b"black",
    })
}

#[inline(always)]
pub(super) fn fen<'s>(scratch: &'s mut Vec<u8>, position: &Position, style: FenStyle) -> Value<'s> {
    fen::fen(scratch, position, style);
    Value::Notation(scratch)
}

/// All tags or all operations, as an object. Of two with one name, the first is taken, as
/// everywhere.
fn pairs<'s>(record: &Record<'_>, scratch: &'s mut Vec<u8>) -> Option<Value<'s>> {
    let pairs = record.pairs();
    let mut names = HashSet::new();
    let firsts = pairs
        .iter()
        .filter(|(name, _)| names.insert(*name))
        .map(|(name, value)| {
            (
                String::from_utf8_lossy(name),
                String::from_utf8_lossy(value),
            )
        });
    serde::Serializer::collect_map(&mut serde_json::Serializer::new(&mut *scratch), firsts).ok()?;
    Some(Value::Json(scratch))
}

/// A clock or an evaluation that cannot be read stays in the comment, so that it is not lost.
pub(super) fn prose(comment: &[u8]) -> Vec<u8> {
    without_commands(comment, |name, operands| match name {
        b"clk" => command::clock(operands).is_some(),
        b"eval" => command::eval(operands).is_some(),
        _ => false,
    })
}
