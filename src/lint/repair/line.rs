//! The moves around a fault, as a plain list, and replaying them with a change.

use super::{
    Change, Cost,
    evidence::{Evidence, Habits},
};
use crate::{
    board::{Bitboard, Color, Move, Position},
    replay::{LineFault, Ply, Resolved, Visitor, replay_slowly, resolve},
    syntax::{
        Language, Span,
        pgn::{Token, TokenKind},
        san::WrittenMove,
    },
};

/// How many plies before the fault may hold the mistake.
const LOOK_BACK: usize = 160;
/// More plies than the 75-move rule allows a game.
const LOOK_AHEAD: usize = 18_000;

/// A move as it stands in the text.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) span: Span,
    pub(super) written: WrittenMove,
    /// The move number in front of it.
    pub(super) number: Option<(u32, Span)>,
}

/// The line in which a move cannot be played, without its comments and variations.
pub(super) struct Line {
    pub(super) entries: Vec<Entry>,
    /// The index of the entry that cannot be played.
    pub(super) fault: usize,
    /// Whether the entries reach the end of the line. An unreadable word cuts them short.
    pub(super) is_whole: bool,
    pub(super) language: &'static Language,
    pub(super) habits: Habits,
    /// For each entry up to the fault, the position before it and the evidence so far.
    states: Vec<(Position, Evidence)>,
    /// How many plies of the game come before the first entry.
    plies_before: u32,
}

/// How far a line gets with a change.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    /// The index of the first entry that cannot be played, or the number of entries.
    pub(super) reach: usize,
    /// What the marks and numbers up to there say against the change.
    pub(super) cost: Cost,
}

impl Line {
    /// The token at `index` is a move that cannot be played.
    pub(super) fn around(
        tokens: &[Token],
        index: usize,
        start: &Position,
        language: &'static Language,
    ) -> Option<Line> {
        let first = first_token(tokens, index);
        let mut finder = PositionBefore {
            index: first,
            position: None,
        };
        replay_slowly(&tokens[..=first], start, language, &mut finder);
        let position = finder.position?;
        let (entries, is_whole) = entries_from(tokens, first);
        let fault = entries
            .iter()
            .position(|entry| entry.span == tokens[index].span)?;
        let habits = Habits::of(&entries);

        let plies_before = plies_between(start, &position);
        let mut ply = Ply::start(position, 0);
        let mut evidence = Evidence::default();
        let mut states = vec![(ply.after.clone(), evidence)];
        for entry in &entries[..fault] {
            play(&mut ply, entry, language)?;
            evidence.add_number(entry, &ply);
            evidence.cost += habits.cost_of_marks(&ply);
            states.push((ply.after.clone(), evidence));
        }
        Some(Line {
            entries,
            fault,
            is_whole,
            language,
            habits,
            states,
            plies_before,
        })
    }

    /// The position before an entry, which must not come after the fault.
    pub(super) fn position(&self, at: usize) -> &Position {
        &self.states[at].0
    }

    /// The place of an entry in the game, from 1.
    pub(super) fn ply_number(&self, at: usize) -> u32 {
        self.plies_before + at as u32 + 1
    }

    /// Whether the `count` entries from `at` on are written like the `count` before them.
    pub(super) fn repeats(&self, at: usize, count: usize) -> bool {
        at >= count
            && at + count <= self.entries.len()
            && (at..at + count)
                .all(|it| self.entries[it].written == self.entries[it - count].written)
    }

    /// The entries up to the fault whose number is higher than the one before leads one to expect.
    pub(super) fn gaps_in_numbers(&self) -> impl Iterator<Item = usize> {
        (0..=self.fault).filter(|&at| {
            let (position, evidence) = &self.states[at];
            let expected = i64::from(position.fullmove_number()) + evidence.number_offset;
            self.entries[at]
                .number
                .is_some_and(|(number, _)| i64::from(number) > expected)
        })
    }

    /// Replays the line with `change`, up to the entry `end`. `each` gets every ply from the change
    /// on, with its entry if it has one.
    pub(super) fn replay(
        &self,
        change: Change,
        end: usize,
        mut each: impl FnMut(Option<&Entry>, &Ply),
    ) -> Trial {
        let at = change.at();
        let (position, mut evidence) = self.states[at].clone();
        let mut ply = Ply::start(position, 0);
        for played in change.new_moves().into_iter().flatten() {
            play_unwritten(&mut ply, played);
            each(None, &ply);
        }
        if matches!(change, Change::Replace { .. }) {
            evidence.add_number(&self.entries[at], &ply);
        }
        // Swapped moves may have left their numbers behind or taken them along, so those say
        // nothing.
        for offset in change.new_order() {
            let entry = &self.entries[at + offset];
            if play(&mut ply, entry, self.language).is_none() {
                return Trial { reach: at, cost: 0 };
            }
            evidence.cost += self.habits.cost_of_marks(&ply);
            each(Some(entry), &ply);
        }
        let mut reach = at + change.entries_taken();
        while reach < end && play(&mut ply, &self.entries[reach], self.language).is_some() {
            evidence.add_number(&self.entries[reach], &ply);
            evidence.cost += self.habits.cost_of_marks(&ply);
            each(Some(&self.entries[reach]), &ply);
            reach += 1;
        }
        Trial {
            reach,
            cost: evidence.cost,
        }
    }

    /// The plies as they are written, from the entry `from` up to the entry `to`, which must not
    /// come after the fault.
    pub(super) fn replay_unchanged(&self, from: usize, to: usize, mut each: impl FnMut(&Ply)) {
        let mut ply = Ply::start(self.position(from).clone(), 0);
        for entry in &self.entries[from..to] {
            if play(&mut ply, entry, self.language).is_some() {
                each(&ply);
            }
        }
    }
}

fn play(ply: &mut Ply, entry: &Entry, language: &Language) -> Option<()> {
    let resolved = resolve(&ply.after, entry.written, language).ok()?;
    ply.advance(&entry.written, resolved);
    Some(())
}

fn play_unwritten(ply: &mut Ply, played: Move) {
    let origins = Bitboard::of(played.from);
    let written = ply.written;
    ply.advance(&written, Resolved { played, origins });
}

fn plies_between(start: &Position, later: &Position) -> u32 {
    let black = |position: &Position| u32::from(position.turn() == Color::Black);
    2 * (later.fullmove_number() - start.fullmove_number()) + black(later) - black(start)
}

/// The index of the earliest move that is searched: the first of its line, or `LOOK_BACK` plies
/// before `fault`.
fn first_token(tokens: &[Token], fault: usize) -> usize {
    let mut first = fault;
    let mut plies = 0;
    let mut depth = 0;
    for index in (0..fault).rev() {
        match tokens[index].kind {
            TokenKind::Open if depth == 0 => break,
            TokenKind::Open => depth -= 1,
            TokenKind::Close => depth += 1,
            TokenKind::Move(_) if depth == 0 => {
                first = index;
                plies += 1;
            }
            _ => {}
        }
        if plies == LOOK_BACK {
            break;
        }
    }
    first
}

/// The moves of one line from the token `first` on, and whether they reach its end.
fn entries_from(tokens: &[Token], first: usize) -> (Vec<Entry>, bool) {
    let mut entries = Vec::new();
    let mut number = None;
    let mut depth = 0;
    let has_number = first > 0 && matches!(tokens[first - 1].kind, TokenKind::Number(_));
    for token in &tokens[first - usize::from(has_number)..] {
        match token.kind {
            TokenKind::Close if depth == 0 => break,
            TokenKind::Close => depth -= 1,
            TokenKind::Open => depth += 1,
            _ if depth > 0 => {}
            TokenKind::Unknown => return (entries, false),
            TokenKind::Move(_) if entries.len() == LOOK_AHEAD => return (entries, false),
            TokenKind::Number(value) => number = Some((value, token.span)),
            TokenKind::Move(written) => entries.push(Entry {
                span: token.span,
                written,
                number: number.take(),
            }),
            _ => {}
        }
    }
    (entries, true)
}

/// Finds the position before the move at a token.
struct PositionBefore {
    index: usize,
    position: Option<Position>,
}

impl Visitor for PositionBefore {
    fn ply(&mut self, ply: &Ply) {
        if ply.index == self.index {
            self.position = Some(ply.before());
        }
    }

    fn fault(&mut self, _: LineFault, index: usize, _: usize, _: usize, position: &Position) {
        if index == self.index {
            self.position = Some(position.clone());
        }
    }
}
