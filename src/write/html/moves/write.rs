//! Writes gathered movetext. Each move is a `<b>`, whose attributes tell the viewer what to show:
//!
//! | Attribute | Value |
//! |---|---|
//! | `data-move` | What changes on the board. See [`changes`] |
//! | `data-after` | The move that it follows, counting from 1, if that is not the one before it in the text. The start is 0 |
//! | `data-check` | The square of a king in check |
//! | `data-shapes` | Arrows and marked squares, as in `Ge2e4 Rd5` |
//! | `data-clock`, `data-eval` | As they are shown: `4:59`, and `+0.30` or `#-3` |

use super::{Moves, Part, Step, move_number};
use crate::{
    board::{CHECKS_TO_WIN, Color, Move, Position, Square},
    record::notes::{Notes, is_signed_score},
    syntax::command::{Evaluation, Profile},
    write::{
        fen,
        html::{Diagram, Html, nags, page::MAX_SIZE},
        to_string,
    },
};

/// Deeper variations stand in parentheses, so that they do not run out of room.
const MAX_INDENT: usize = 5;

/// After a comment of this many bytes, the main line goes on in a new line, as in a book.
const LONG_COMMENT: usize = 60;

impl Moves<'_> {
    /// The attributes of the start, for the element of the whole game.
    pub(in crate::write::html) fn write_start(&self, html: &mut Html) {
        html.attribute("data-fen", &self.steps[0].after);
        self.steps[0].write_highlights(html);
    }

    /// With `is_limited`, it gives up once no page could hold the text.
    pub(in crate::write::html) fn write(&self, html: &mut Html, bottom: Color, is_limited: bool) {
        let start = &self.steps[0];
        // Without a board to replay it on, a reader cannot follow a game whose start is not shown.
        let shows_start = start.after != Position::initial(start.after.variant())
            || !start.extras.shapes.is_empty();
        if shows_start {
            start.write_diagram(html, "ck-diagram ck-start", bottom);
        }
        let notes = self.notes();
        let (mut depth, mut needs_number) = (0, true);
        for part in &self.parts {
            if is_limited && html.len() > MAX_SIZE {
                return;
            }
            match part {
                Part::Move(index) => self.write_move(html, *index, notes[*index], needs_number),
                Part::Diagram(0) if shows_start => {}
                Part::Diagram(index) => {
                    self.steps[*index].write_diagram(html, "ck-diagram", bottom)
                }
                Part::Comment(words) => write_comment(html, words),
                Part::Unread(text) => {
                    _ = html.wrap(r#"<span class="ck-unread">"#, text, "</span> ")
                }
                Part::Open => {
                    depth += 1;
                    html.markup(match depth {
                        ..=MAX_INDENT => r#"<div class="ck-variation">"#,
                        _ => "( ",
                    });
                }
                Part::Close => {
                    html.markup(if depth <= MAX_INDENT { "</div>" } else { ") " });
                    depth -= 1;
                }
            }
            needs_number = !matches!(part, Part::Move(_));
        }
    }

    /// The clock and the evaluation of each step.
    fn notes(&self) -> Vec<Notes> {
        let mut all_comments = self.steps.iter().flat_map(|step| &step.comments);
        let has_plus = all_comments.any(|comment| is_signed_score(comment.as_bytes()));
        let mut before_moves = self.steps[0].comments.iter().map(String::as_bytes);
        let profile = before_moves.find_map(Profile::of);
        let profile = profile.filter(|_| !self.style.strip.evals);
        let mut main_plies = 0;
        let read = |step: &Step| {
            let comments = step.comments.iter().map(String::as_str);
            let mut notes = Notes::of_comments(comments, !step.after.turn(), || has_plus);
            if step.is_main {
                let of_profile = profile.as_ref().and_then(|it| it.after_ply(main_plies));
                notes.evaluation = notes.evaluation.or(of_profile);
                main_plies += 1;
            }
            notes
        };
        self.steps.iter().map(read).collect()
    }

    fn write_move(&self, html: &mut Html, index: usize, notes: Notes, needs_number: bool) {
        let step = &self.steps[index];
        let Some(played) = step.played else { return };
        let before = &self.steps[step.parent].after;
        let all_nags = || step.extras.nags.iter().copied();
        html.markup("<b")
            .attribute("data-move", changes(before, played, &step.after));
        if step.parent != index - 1 {
            html.attribute("data-after", step.parent);
        }
        step.write_highlights(html);
        html.attribute("data-clock", notes.clock.map(clock).unwrap_or_default())
            .attribute("data-eval", notes.evaluation.map(score).unwrap_or_default())
            .attribute("class", all_nags().find_map(nags::class).unwrap_or(""))
            .attribute("title", step.extras.commands.join(" "))
            .markup(">");

        for nag in all_nags().filter(|&nag| nags::is_prefix(nag)) {
            write_nag(html, nag).markup(" ");
        }
        let is_white = before.turn() == Color::White;
        if (needs_number || is_white) && !self.style.strip.move_numbers {
            html.text(move_number(before));
        }
        html.text(&step.text);
        let mut has_suffix = false;
        for nag in all_nags().filter(|&nag| nags::is_suffix(nag)) {
            // Without a space, `!` and `?` would read as `!?`.
            if std::mem::replace(&mut has_suffix, true) {
                html.markup(" ");
            }
            html.text(nags::symbol(nag).unwrap_or_default().0);
        }
        for nag in all_nags().filter(|&nag| !nags::is_suffix(nag) && !nags::is_prefix(nag)) {
            write_nag(html.markup(" "), nag);
        }
        html.markup("</b> ");
    }
}

impl Step {
    fn write_highlights(&self, html: &mut Html) {
        if self.after.is_check() {
            html.attribute("data-check", self.after.our_king());
        }
        let shapes: Vec<String> = self.extras.shapes.iter().map(|it| it.to_string()).collect();
        html.attribute("data-shapes", shapes.join(" "));
    }

    fn write_diagram(&self, html: &mut Html, classes: &str, bottom: Color) {
        let diagram = Diagram {
            position: &self.after,
            last_move: self.played,
            shapes: &self.extras.shapes,
            bottom: match self.is_diagram_flipped {
                true => Color::Black,
                false => bottom,
            },
        };
        diagram.write(html, classes);
    }
}

/// What a move changes, in words that need no rules to apply.
///
/// The first word has the squares to tint. With two, the piece on the first goes to the second. A
/// drop has one square, and a null move is `--`. Then come corrections: `-d5` empties a square, `Qe8`
/// puts a piece on one, `@Qp` gives the pockets, and `=2+3` the checks that are still needed.
fn changes(before: &Position, played: Move, after: &Position) -> String {
    let (from, to) = (played.origin(), played.destination());
    let mut words = match from {
        Some(from) => format!("{from}{to}"),
        None if played.is_null() => "--".to_owned(),
        None => to.to_string(),
    };
    for square in Square::all() {
        let expected = match from {
            Some(from) if square == to => before.piece_at(from),
            Some(from) if square == from => None,
            _ => before.piece_at(square),
        };
        let piece = after.piece_at(square);
        if piece != expected {
            words += &format!(" {}{square}", piece.map_or('-', |piece| piece.to_char()));
        }
    }
    if after.is_variant() {
        let pockets = |position: &Position| {
            to_string(|out| {
                Color::ALL
                    .into_iter()
                    .for_each(|color| fen::pocket(out, position, color))
            })
        };
        if pockets(before) != pockets(after) {
            words += &format!(" @{}", pockets(after));
        }
        let needed = |it: &Position| Color::ALL.map(|color| CHECKS_TO_WIN - it.checks_given(color));
        if needed(before) != needed(after) {
            let [white, black] = needed(after);
            words += &format!(" ={white}+{black}");
        }
    }
    words
}

/// A NAG that has no symbol keeps its number.
fn write_nag(html: &mut Html, nag: u16) -> &mut Html {
    match nags::symbol(nag) {
        Some((symbol, meaning)) => {
            html.markup("<abbr").attribute("title", meaning);
            html.wrap(">", symbol, "</abbr>")
        }
        None => html.markup("$").text(nag),
    }
}

/// PGN wraps its lines anywhere, so only a blank line starts a new one.
fn write_comment(html: &mut Html, words: &str) {
    html.markup(match words.len() {
        ..LONG_COMMENT => r#"<span class="ck-comment">"#,
        _ => r#"<span class="ck-comment ck-long">"#,
    });
    let mut separator = "";
    for line in words.lines().map(str::trim) {
        if line.is_empty() {
            separator = "<br>";
        } else {
            html.markup(separator).text(line);
            separator = " ";
        }
    }
    html.markup("</span> ");
}

fn clock(milliseconds: i64) -> String {
    let (seconds, tenths) = (milliseconds / 1000, milliseconds % 1000 / 100);
    let (hours, minutes, seconds) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
    match (hours, tenths) {
        (0, 0) => format!("{minutes}:{seconds:02}"),
        (0, _) => format!("{minutes}:{seconds:02}.{tenths}"),
        _ => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

fn score(evaluation: Evaluation) -> String {
    match evaluation {
        Evaluation::Centipawns(0) => "0.00".to_owned(),
        Evaluation::Centipawns(count) => format!("{:+.2}", count as f64 / 100.0),
        Evaluation::MateIn(moves) => format!("#{moves}"),
    }
}
