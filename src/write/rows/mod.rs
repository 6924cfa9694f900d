//! Records as rows of a table: one for each game, ply or position.

mod field;
mod table;

pub(crate) use field::{Field, Grain};
pub(crate) use table::{RECORD_NUMBER, Table, TableFormat};

use self::{field::Builtin, table::Cell};
use super::{
    fen::{self, FenStyle},
    pgn::without_commands,
    san::{self, MoveStyle},
};
use crate::{
    board::Position,
    record::{Course, Game, Item, PositionLine},
    replay::Ply,
    syntax::{
        command::{self, Evaluation, commands},
        epd,
        opcode::Operands,
        pgn::{CommentKind, Token, TokenKind},
        text::Charset,
    },
};

#[derive(Clone)]
pub(crate) struct Rows {
    pub(crate) table: Table,
    pub(crate) grain: Grain,
    pub(crate) style: FenStyle,
}

/// What a row is made from. A field whose part is missing is null.
#[derive(Clone, Copy)]
struct Subject<'a> {
    item: &'a Item<'a>,
    file: &'a str,
    charset: Charset,
    course: Option<&'a Course>,
    /// The main line in SAN and in UCI, with a space after each move.
    moves: [&'a [u8]; 2],
    ply: Option<&'a Ply>,
}

impl Rows {
    /// Whether any field depends on the moves.
    pub(crate) fn needs_moves(&self) -> bool {
        let is_from_tags = |field: &Field| {
            matches!(
                field.builtin,
                None | Some(Builtin::Record | Builtin::File | Builtin::Tags)
            )
        };
        self.grain == Grain::Ply || !self.table.fields.iter().all(is_from_tags)
    }

    /// Appends the rows of a record. False if it is in doubt, in which case what was appended is void.
    pub(crate) fn write(&mut self, out: &mut Vec<u8>, item: &Item<'_>, file: &str) -> bool {
        let subject = Subject::new(item, file);
        if let (Item::Game(game), Grain::Ply) = (item, self.grain) {
            let each = |ply: &Ply| {
                self.row(
                    out,
                    Subject {
                        ply: Some(ply),
                        ..subject
                    },
                )
            };
            return game
                .start()
                .is_ok_and(|start| game.main_line(&start, each).is_some());
        }
        let [wants_san, wants_uci] = [Builtin::San, Builtin::Uci].map(|builtin| {
            self.table
                .fields
                .iter()
                .any(|field| field.builtin == Some(builtin))
        });
        // No token gives more than eight bytes, so neither list has to grow.
        let tokens = if let Item::Game(game) = item {
            game.syntax.tokens.len()
        } else {
            0
        };
        let [mut sans, mut ucis] = [wants_san, wants_uci]
            .map(|is_wanted| Vec::with_capacity(if is_wanted { 8 * tokens } else { 0 }));
        let course = Course::of(item, |ply| {
            if wants_san {
                MoveStyle::SAN.ply(&mut sans, ply);
                sans.push(b' ');
            }
            if wants_uci {
                san::uci(&mut ucis, &ply.after, ply.played());
                ucis.push(b' ');
            }
        });
        course
            .map(|course| {
                self.row(
                    out,
                    Subject {
                        course: Some(&course),
                        moves: [&sans, &ucis],
                        ..subject
                    },
                )
            })
            .is_some()
    }

    /// Appends one row, with null for all that depends on the moves.
    pub(crate) fn write_without_moves(&mut self, out: &mut Vec<u8>, item: &Item<'_>, file: &str) {
        self.row(out, Subject::new(item, file));
    }

    fn row(&mut self, out: &mut Vec<u8>, subject: Subject<'_>) {
        let style = self.style;
        self.table.row(out, |field, scratch| match field.builtin {
            None => subject.named(field, scratch),
            Some(Builtin::Record) => Cell::RecordNumber,
            Some(Builtin::File) => Cell::text(scratch, subject.file),
            Some(Builtin::Tags | Builtin::Operations) => subject.pairs(field, scratch),
            Some(builtin) => subject
                .of_ply(builtin, style, scratch)
                .or_else(|| subject.of_course(builtin, style, scratch))
                .unwrap_or(Cell::Null),
        });
    }
}

fn fen_cell(scratch: &mut Vec<u8>, position: &Position, style: FenStyle) -> Cell {
    fen::fen(scratch, position, style);
    Cell::Notation
}

fn key_cell(scratch: &mut Vec<u8>, position: &Position) -> Cell {
    let key = position.polyglot_key();
    scratch.extend(
        (0..16)
            .rev()
            .map(|digit| b"0123456789abcdef"[(key >> (4 * digit) & 15) as usize]),
    );
    Cell::Notation
}

impl<'a> Subject<'a> {
    fn new(item: &'a Item<'a>, file: &'a str) -> Subject<'a> {
        Subject {
            item,
            file,
            charset: Charset::of(item.text()),
            course: None,
            moves: [&[], &[]],
            ply: None,
        }
    }

    fn named(&self, field: &Field, scratch: &mut Vec<u8>) -> Cell {
        let name = field.source.as_bytes();
        let (value, is_numeric) = match self.item {
            Item::Game(game) => (game.value(name), field.is_numeric_tag),
            // `ce +M2` is no number, but is not unknown either.
            Item::Position(line) => {
                let value = line.value(name);
                let is_integer = matches!(Operands::of(name), Some(Operands::Integer { .. }))
                    && value.as_deref().and_then(epd::integer).is_some();
                (value.map(Into::into), is_integer)
            }
            _ => (None, false),
        };
        match value {
            Some(value) if is_numeric => {
                epd::integer(value.trim_ascii()).map_or(Cell::Null, |number| {
                    scratch.extend(value.trim_ascii().first().filter(|&&sign| sign == b'+'));
                    Cell::integer(scratch, number)
                })
            }
            Some(value) => Cell::text(scratch, &self.charset.decode(&value)),
            None => Cell::Null,
        }
    }

    /// All tags or all operations, as an object. Of two with one name, the first is taken, as everywhere.
    fn pairs(&self, field: &Field, scratch: &mut Vec<u8>) -> Cell {
        let decode = |bytes: &[u8]| self.charset.decode(bytes).into_owned();
        let tags = |game: &Game<'_>| {
            game.syntax
                .tags
                .iter()
                .map(|tag| (decode(tag.name.of(game.text)), decode(&tag.text(game.text))))
                .collect()
        };
        let operations = |line: &PositionLine<'_>| {
            line.operations
                .list
                .iter()
                .map(|operation| {
                    (
                        decode(operation.opcode.of(line.text)),
                        decode(&line.operands_text(operation)),
                    )
                })
                .collect()
        };
        let pairs: Vec<(String, String)> = match (self.item, field.builtin) {
            (Item::Game(game), Some(Builtin::Tags)) => tags(game),
            (Item::Position(line), Some(Builtin::Operations)) => operations(line),
            _ => return Cell::Null,
        };
        let mut names = std::collections::HashSet::new();
        let firsts = pairs
            .iter()
            .filter(|(name, _)| names.insert(name))
            .map(|(name, value)| (name, value));
        serde::Serializer::collect_map(&mut serde_json::Serializer::new(scratch), firsts)
            .map_or(Cell::Null, |()| Cell::Json)
    }

    fn of_course(&self, builtin: Builtin, style: FenStyle, scratch: &mut Vec<u8>) -> Option<Cell> {
        let course = self.course?;
        Some(match (builtin, self.item) {
            (Builtin::Ending, _) => Cell::text(scratch, course.ending?.name()),
            (Builtin::Fen, Item::Position(_)) | (Builtin::FenEnd, Item::Game(_)) => {
                fen_cell(scratch, &course.end, style)
            }
            (Builtin::Polyglot, Item::Position(_)) => key_cell(scratch, &course.end),
            (Builtin::FenStart, Item::Game(_)) => fen_cell(scratch, &course.start, style),
            (Builtin::Plies, Item::Game(_)) => Cell::integer(scratch, course.plies),
            (Builtin::San | Builtin::Uci, Item::Game(_)) => {
                scratch.extend_from_slice(
                    self.moves[usize::from(builtin == Builtin::Uci)].trim_ascii_end(),
                );
                Cell::Words
            }
            (Builtin::Tree, Item::Game(game)) => {
                serde_json::to_writer(scratch, &super::tree::tree(game, &course.start)?.0).ok()?;
                Cell::Json
            }
            _ => return None,
        })
    }

    fn of_ply(&self, builtin: Builtin, style: FenStyle, scratch: &mut Vec<u8>) -> Option<Cell> {
        let (Some(ply), Item::Game(game)) = (self.ply, self.item) else {
            return None;
        };
        let annotations = || annotations(&game.syntax.tokens[ply.index + 1..]);
        let comments = || {
            annotations()
                .filter(|token| token.kind != TokenKind::Comment(CommentKind::Escape))
                .filter_map(|token| token.comment(game.text))
        };
        let operands = |name: &'static [u8]| {
            comments()
                .flat_map(commands)
                .find(|command| command.name == name)?
                .operands
        };
        Some(match builtin {
            Builtin::Ply => Cell::integer(scratch, ply.number),
            Builtin::San => {
                MoveStyle::SAN.ply(scratch, ply);
                Cell::Notation
            }
            Builtin::Uci => {
                san::uci(scratch, &ply.after, ply.played());
                Cell::Notation
            }
            Builtin::FenBefore => fen_cell(scratch, &ply.before(), style),
            Builtin::FenAfter => fen_cell(scratch, &ply.after, style),
            Builtin::PolyglotBefore => key_cell(scratch, &ply.before()),
            Builtin::Clock => Cell::seconds(scratch, command::clock(operands(b"clk")?)?),
            Builtin::CpAfter | Builtin::MateAfter => {
                match (builtin, command::eval(operands(b"eval")?)?) {
                    (Builtin::CpAfter, Evaluation::Centipawns(value))
                    | (Builtin::MateAfter, Evaluation::MateIn(value)) => {
                        Cell::integer(scratch, value)
                    }
                    _ => return None,
                }
            }
            Builtin::Nags => {
                for token in annotations() {
                    if let TokenKind::Nag(value, _) = token.kind {
                        super::integer(scratch, value);
                        scratch.push(b' ');
                    }
                }
                scratch.pop();
                Cell::Numbers
            }
            Builtin::Comment => {
                let prose: Vec<Vec<u8>> = comments()
                    .map(|comment| without_commands(comment, has_own_field))
                    .collect();
                let words: Vec<&[u8]> = prose
                    .iter()
                    .flat_map(|text| text.split(u8::is_ascii_whitespace))
                    .filter(|word| !word.is_empty())
                    .collect();
                (!words.is_empty())
                    .then(|| Cell::text(scratch, &self.charset.decode(&words.join(&b' '))))?
            }
            _ => return None,
        })
    }
}

/// A clock or an evaluation that cannot be read stays in the comment, so that it is not lost.
fn has_own_field(name: &[u8], operands: &[u8]) -> bool {
    (name == b"clk" && command::clock(operands).is_some())
        || (name == b"eval" && command::eval(operands).is_some())
}

/// The tokens that belong to a move: those after it, outside variations, up to the next move.
fn annotations(after_move: &[Token]) -> impl Iterator<Item = &Token> {
    let mut depth = 0;
    let in_line = after_move.iter().filter(move |token| {
        depth +=
            i32::from(token.kind == TokenKind::Open) - i32::from(token.kind == TokenKind::Close);
        depth == 0
    });
    in_line.take_while(|token| token.written_move().is_none())
}
