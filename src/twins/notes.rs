//! A game's annotations as hashes, to tell whether another copy has them all.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{
    board::Position,
    record::{Game, MoveList, MovetextSink, TextKind, notes::lichess_commands},
    replay::Ply,
    syntax::{
        command::commands,
        pgn::{CommentKind, TokenKind},
    },
};

/// Sources differ in what their machines have measured, so only the presence of each kind counts.
const MEASUREMENTS: [&str; 6] = ["[%clk", "[%eval", "[%emt", "[%egt", "[%mct", "[%timestamp"];

/// Each command of a comment, and then its words if it has any. Spaces and line breaks become one
/// space, since sources wrap lines differently.
pub(crate) fn comment_parts(comment: &str) -> Vec<String> {
    let mut parts = Vec::new();
    let mut words = Vec::new();
    let mut done = 0;
    for command in commands(comment.as_bytes()).filter(|command| command.operands.is_some()) {
        words.extend(comment[done..command.span.start()].split_whitespace());
        let text = comment[command.span.range()].split_whitespace();
        parts.push(text.collect::<Vec<_>>().join(" "));
        done = command.span.end();
    }
    words.extend(comment[done..].split_whitespace());
    parts.extend((!words.is_empty()).then(|| words.join(" ")));
    parts
}

/// A hash for each comment, NAG and move of a variation, with its place in the game, and one for
/// each kind of measurement. They are sorted.
pub(crate) fn note_hashes(game: &Game<'_>, start: &Position) -> Vec<u64> {
    // One flag for each of `MEASUREMENTS`.
    let mut is_measured = [false; MEASUREMENTS.len()];
    let mut has_other_notes = false;
    for token in &game.syntax.tokens {
        match token.kind {
            TokenKind::Move(_) | TokenKind::Number(_) | TokenKind::Marker(_) => {}
            TokenKind::Comment(CommentKind::Lichess) => {
                let comment = token.comment(game.text).unwrap_or_default();
                let (has_evaluation, has_clock) = lichess_commands(comment);
                is_measured[0] |= has_clock;
                is_measured[1] |= has_evaluation;
            }
            kind => {
                has_other_notes |= kind != TokenKind::Comment(CommentKind::Clocks);
                let text = token.span.of(game.text);
                for at in memchr::memchr_iter(b'[', text) {
                    for (is_there, name) in is_measured.iter_mut().zip(MEASUREMENTS) {
                        *is_there |= text[at..].starts_with(name.as_bytes());
                    }
                }
            }
        }
    }
    let kinds = MEASUREMENTS
        .into_iter()
        .zip(is_measured)
        .filter(|(_, is_there)| *is_there);
    let mut hasher = NoteHasher {
        place: Place::default(),
        parents: Vec::new(),
        hashes: kinds.map(|(name, _)| xxh3_64(name.as_bytes())).collect(),
    };
    if has_other_notes {
        game.feed(start, &mut hasher);
    }
    hasher.hashes.sort_unstable();
    hasher.hashes.dedup();
    hasher.hashes
}

/// The hashes of the moves that lead to the positions before and after the latest one.
#[derive(Clone, Copy, Default)]
struct Place {
    before: u64,
    after: u64,
}

struct NoteHasher {
    place: Place,
    parents: Vec<Place>,
    hashes: Vec<u64>,
}

impl NoteHasher {
    fn add(&mut self, note: &str) {
        let hash = xxh3_64_with_seed(note.as_bytes(), self.place.after);
        self.hashes.push(hash);
    }
}

impl MovetextSink for NoteHasher {
    fn ply(&mut self, ply: &Ply) {
        let before = self.place.after;
        let after = xxh3_64_with_seed(&MoveList::code(ply.played()), before);
        self.place = Place { before, after };
        if !self.parents.is_empty() {
            self.hashes.push(after);
        }
    }

    fn nag(&mut self, value: u16) {
        self.add(&format!("\n{value}"));
    }

    fn text(&mut self, kind: TextKind, text: &[u8]) {
        // Such a comment holds nothing but measurements.
        if kind == TextKind::Lichess {
            return;
        }
        for part in comment_parts(&String::from_utf8_lossy(kind.comment(text).unwrap_or(text))) {
            let name = part.split(' ').next().unwrap_or_default();
            if !MEASUREMENTS.contains(&name) {
                self.add(&part);
            }
        }
    }

    fn open(&mut self) {
        self.parents.push(self.place);
        self.place.after = self.place.before;
    }

    fn close(&mut self) {
        self.place = self.parents.pop().unwrap_or_default();
    }
}
