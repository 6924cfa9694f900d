//! Gathers a game's movetext. It is written afterwards, since a move's element holds annotations
//! that may stand far behind it, after its variations.

mod write;

use super::diagram::Shape;
use crate::{
    board::{Color, Move, Position},
    record::{MovetextSink, TextKind},
    replay::Ply,
    syntax::{
        command::{self, commands},
        pgn::DIAGRAM,
    },
    write::{
        pgn::{Mark, PgnStyle},
        to_string,
    },
};

/// ChessBase asks for a diagram with this text in a comment.
const DIAGRAM_MARK: &str = "[#]";

pub(crate) struct Moves<'a> {
    style: &'a PgnStyle,
    /// The start, and then the moves in the order of the text.
    steps: Vec<Step>,
    parts: Vec<Part>,
    line: Line,
    outer_lines: Vec<Line>,
    /// How many variations are open that are stripped.
    stripped_depth: usize,
    /// Until it has been placed. Its plies are counted down.
    mark: Option<Mark<'a>>,
    /// Whether the main line ends at a move that cannot be played.
    pub(crate) is_broken: bool,
}

/// The start of the game, or a move.
struct Step {
    played: Option<Move>,
    text: String,
    after: Position,
    /// The step from which the move is played.
    parent: usize,
    is_main: bool,
    /// With their commands, from which the clock and the evaluation are read.
    comments: Vec<String>,
    extras: Extras,
    has_diagram: bool,
    is_diagram_flipped: bool,
}

/// The annotations that can also stand before the first move of a line.
#[derive(Default)]
struct Extras {
    nags: Vec<u16>,
    shapes: Vec<Shape>,
    /// The commands that the page has no picture for, as they are written.
    commands: Vec<String>,
}

/// A piece of the text. A number is the index of a step.
enum Part {
    Move(usize),
    Diagram(usize),
    Comment(String),
    Unread(String),
    Open,
    Close,
}

#[derive(Default)]
struct Line {
    /// The step whose position the line has reached.
    latest: usize,
    has_move: bool,
    /// They wait for the line's first move.
    early: Extras,
}

impl Step {
    fn new(after: Position) -> Step {
        Step {
            played: None,
            text: String::new(),
            after,
            parent: 0,
            is_main: true,
            comments: Vec::new(),
            extras: Extras::default(),
            has_diagram: false,
            is_diagram_flipped: false,
        }
    }
}

impl<'a> Moves<'a> {
    pub(crate) fn new(start: &Position, style: &'a PgnStyle, mark: Option<Mark<'a>>) -> Moves<'a> {
        let mut moves = Moves {
            style,
            steps: vec![Step::new(start.clone())],
            parts: Vec::new(),
            line: Line::default(),
            outer_lines: Vec::new(),
            stripped_depth: 0,
            mark,
            is_broken: false,
        };
        moves.place_mark_if_due();
        moves
    }

    fn place_mark_if_due(&mut self) {
        if let Some(mark) = self.mark.take_if(|mark| mark.after_plies == 0) {
            self.add_comment(mark.text);
        }
    }

    /// Takes the commands out of a comment, and adds its words and diagrams.
    fn add_comment(&mut self, comment: &str) {
        let step = &mut self.steps[self.line.latest];
        let extras = if self.line.has_move || self.outer_lines.is_empty() {
            step.comments.push(comment.to_owned());
            &mut step.extras
        } else {
            &mut self.line.early
        };
        let (mut words, mut copied) = (String::new(), 0);
        for command in commands(comment.as_bytes()) {
            let Some(operands) = command.operands else {
                continue;
            };
            words += &comment[copied..command.span.start()];
            copied = command.span.end();
            let is_shown = match command.name {
                b"cal" | b"csl" => Shape::list(&String::from_utf8_lossy(operands))
                    .map(|shapes| extras.shapes.extend(shapes))
                    .is_some(),
                b"clk" => command::clock(operands).is_some(),
                b"eval" => command::eval(operands).is_some(),
                name => name == b"evp",
            };
            if !is_shown {
                let written = &comment[command.span.start()..copied];
                extras.commands.push(written.to_owned());
            }
        }
        words += &comment[copied..];
        let mut words = words.trim();
        if let Some(rest) = after_old_diagram_mark(words) {
            self.add_diagram(false);
            words = rest;
        }
        for (index, piece) in words.split(DIAGRAM_MARK).map(str::trim).enumerate() {
            if index > 0 {
                self.add_diagram(false);
            }
            if !piece.is_empty() {
                self.parts.push(Part::Comment(piece.to_owned()));
            }
        }
    }

    /// A position gets one diagram, although programs often ask for it in two ways.
    fn add_diagram(&mut self, is_flipped: bool) {
        let step = &mut self.steps[self.line.latest];
        step.is_diagram_flipped |= is_flipped;
        if !std::mem::replace(&mut step.has_diagram, true) {
            self.parts.push(Part::Diagram(self.line.latest));
        }
    }
}

/// What stands before the next move from `position`, as in `12. ` or `12... `.
fn move_number(position: &Position) -> String {
    let dots = if position.turn() == Color::White {
        "."
    } else {
        "..."
    };
    format!("{}{dots} ", position.fullmove_number())
}

/// Older versions of ChessBase ask for a diagram with `#` or `Diagram #` at the start of a comment.
/// Before a number, as in `#3`, the sign means mate.
fn after_old_diagram_mark(words: &str) -> Option<&str> {
    let rest = words.strip_prefix("Diagram ").unwrap_or(words);
    let rest = rest.strip_prefix('#')?.trim_start();
    rest.chars()
        .next()
        .is_none_or(char::is_uppercase)
        .then_some(rest)
}

impl MovetextSink for Moves<'_> {
    fn ply(&mut self, ply: &Ply) {
        if self.stripped_depth > 0 {
            return;
        }
        let mut text = to_string(|out| self.style.moves.ply(out, ply));
        if self.style.strip.checks && text.ends_with(['+', '#']) {
            text.pop();
        }
        let (index, is_main) = (self.steps.len(), self.outer_lines.is_empty());
        self.steps.push(Step {
            played: Some(ply.played()),
            text,
            parent: self.line.latest,
            is_main,
            extras: std::mem::take(&mut self.line.early),
            ..Step::new(ply.after.clone())
        });
        self.parts.push(Part::Move(index));
        (self.line.latest, self.line.has_move) = (index, true);
        if let Some(mark) = &mut self.mark
            && (is_main || mark.in_variations)
        {
            mark.after_plies -= 1;
        }
        self.place_mark_if_due();
    }

    fn nag(&mut self, value: u16) {
        match value {
            _ if self.stripped_depth > 0 || self.style.strip.nags => {}
            // The standard's null annotation says nothing.
            0 => {}
            // ChessPad asks for diagrams with 220, and from Black's side with 221.
            DIAGRAM | 220 => self.add_diagram(false),
            221 => self.add_diagram(true),
            _ if self.line.has_move => self.steps[self.line.latest].extras.nags.push(value),
            _ => self.line.early.nags.push(value),
        }
    }

    fn text(&mut self, kind: TextKind, text: &[u8]) {
        if self.stripped_depth > 0 {
            return;
        }
        let strip = self.style.strip;
        let ends_main_line = kind == TextKind::Unread && self.outer_lines.is_empty();
        self.is_broken |= ends_main_line;
        if strip.has_text(kind) && !ends_main_line {
            return;
        }
        if matches!(kind, TextKind::Unread | TextKind::Orphan) {
            let mut unread = String::from_utf8_lossy(&strip.within(kind, text)).into_owned();
            if kind == TextKind::Unread && !strip.move_numbers {
                // The text starts after the number of its first move.
                unread.insert_str(0, &move_number(&self.steps[self.line.latest].after));
            }
            self.parts.push(Part::Unread(unread));
        } else if let Some(kept) = strip.comment(kind.comment(text).unwrap_or(text)) {
            self.add_comment(&String::from_utf8_lossy(&kept));
        }
    }

    fn open(&mut self) {
        if self.style.strip.variations {
            self.stripped_depth += 1;
            return;
        }
        let variation = Line {
            latest: self.steps[self.line.latest].parent,
            ..Line::default()
        };
        let outer = std::mem::replace(&mut self.line, variation);
        self.outer_lines.push(outer);
        self.parts.push(Part::Open);
    }

    fn close(&mut self) {
        if self.stripped_depth > 0 {
            self.stripped_depth -= 1;
        } else if let Some(outer) = self.outer_lines.pop() {
            self.line = outer;
            self.parts.push(Part::Close);
        }
    }
}
