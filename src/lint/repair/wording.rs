//! Putting a change into words.

use super::{Change, change::Swap, line::Line, search::Candidate};
use crate::{
    board::{Color, Move},
    lint::{illegal::list, related::Suspect},
    syntax::{Span, text::excerpt},
    write::san::MoveStyle,
};

pub(super) struct Writer<'a> {
    pub(super) line: &'a Line,
    /// The record's.
    pub(super) text: &'a [u8],
    /// The first entry that still cannot be played, or the number of entries.
    pub(super) reach: usize,
}

impl Writer<'_> {
    /// How many plies after the fault can be played.
    pub(super) fn plies_after(&self) -> usize {
        self.reach - self.line.fault - 1
    }

    fn plays_to_end(&self) -> bool {
        self.line.is_whole && self.reach == self.line.entries.len()
    }

    /// What speaks for a change.
    fn outcome(&self) -> String {
        if self.plays_to_end() {
            "the rest can be played".to_owned()
        } else {
            format!(
                "play goes on as far as `{}`",
                self.numbered_entry(self.reach - 1)
            )
        }
    }

    pub(super) fn style(&self) -> MoveStyle {
        MoveStyle {
            language: self.line.language,
            ..MoveStyle::SAN
        }
    }

    fn written(&self, at: usize) -> String {
        excerpt(self.line.entries[at].span.of(self.text))
    }

    /// `12.` or `12...`, as the entry counts in the line.
    pub(super) fn number(&self, at: usize) -> String {
        let start = self.line.position(0);
        let plies = at + usize::from(start.turn() == Color::Black);
        let dots = if plies.is_multiple_of(2) { "." } else { "..." };
        format!("{}{dots}", start.fullmove_number() as usize + plies / 2)
    }

    fn numbered_entry(&self, at: usize) -> String {
        format!("{} {}", self.number(at), self.written(at))
    }

    /// The text of `count` entries, without what stands between them.
    fn entries(&self, at: usize, count: usize) -> String {
        let moves: Vec<String> = (at..at + count).map(|it| self.written(it)).collect();
        moves.join(" ")
    }

    fn span(&self, at: usize, count: usize) -> Span {
        let entries = &self.line.entries;
        entries[at].span.through(entries[at + count - 1].span)
    }

    /// "`3. Nbd2` instead of `Nfd2`".
    pub(super) fn instead(&self, at: usize, played: Move) -> String {
        let san = self.style().text(self.line.position(at), played);
        format!(
            "`{} {san}` instead of `{}`",
            self.number(at),
            self.written(at)
        )
    }

    pub(super) fn suspect(&self, at: usize, played: Move) -> Suspect {
        let position = self.line.position(at);
        let repair = (
            self.line.ply_number(at),
            MoveStyle::SAN.text(position, played),
        );
        Suspect {
            span: self.span(at, 1),
            label: format!(
                "this may have been `{}`",
                self.style().text(position, played)
            ),
            is_likeliest: false,
            repair: Some(repair).filter(|_| self.plays_to_end()),
            correction: Some((
                format!("play {}", self.instead(at, played)),
                self.edits(Change::Replace { at, played }),
            )),
        }
    }

    /// `repairs` is one for an earlier move, or some equally good ones for the move that cannot be
    /// played.
    pub(super) fn replacement(&self, repairs: &[(usize, Move)], is_likely: bool) -> String {
        let (at, played) = repairs[0];
        if at < self.line.fault {
            let verb = if is_likely { "is probably" } else { "may be" };
            let instead = self.instead(at, played);
            let outcome = self.outcome();
            return format!("the mistake {verb} earlier: with {instead}, {outcome}");
        }
        let quoted = |repair: &(usize, Move)| {
            format!("`{}`", self.style().text(self.line.position(at), repair.1))
        };
        let moves = list(repairs.iter().map(quoted), "or");
        if self.plies_after() < 2 {
            format!("did you mean {moves}?")
        } else if self.plays_to_end() {
            format!("did you mean {moves}? The moves after it can then be played")
        } else {
            format!("did you mean {moves}? Then {}", self.outcome())
        }
    }

    /// The help and the place for moves that are missing, repeated or swapped.
    pub(super) fn structure(
        &self,
        change: Change,
        leaders: &[Candidate],
        is_likely: bool,
    ) -> (String, Suspect) {
        let at = change.at();
        let taken = change.entries_taken();
        let (singular, plural) = if is_likely {
            ("is probably", "are probably")
        } else {
            ("may be", "may be")
        };
        let action;
        let (mistake, remedy, label) = match change {
            Change::Swap { kind, .. } => {
                let (length, other) = match kind {
                    Swap::Neighbours => (1, at + 1),
                    Swap::SameSide => (1, at + 2),
                    Swap::Pairs => (2, at + 2),
                };
                let both = format!(
                    "`{} {}` and `{} {}`",
                    self.number(at),
                    self.entries(at, length),
                    self.number(other),
                    self.entries(other, length)
                );
                action = Some(format!("swap {both}"));
                let mistake = format!("{both} {plural} swapped");
                (
                    mistake,
                    "the other way round".to_owned(),
                    "these may be swapped",
                )
            }
            Change::Remove { count, .. } => {
                let moves =
                    |at: usize| format!("`{} {}`", self.number(at), self.entries(at, count));
                if self.line.repeats(at, count) {
                    action = Some(format!("remove the second `{}`", self.entries(at, count)));
                    let mistake = format!("{} {singular} repeated by mistake", moves(at - count));
                    (
                        mistake,
                        "without the repeat".to_owned(),
                        "this is written twice",
                    )
                } else {
                    action = Some(format!("remove {}", moves(at)));
                    let mistake = format!("{} {singular} written in error", moves(at));
                    (
                        mistake,
                        "without it".to_owned(),
                        "this may not have been played",
                    )
                }
            }
            _ => {
                let rivals: Vec<Change> = leaders
                    .iter()
                    .map(|candidate| candidate.change)
                    .filter(|&rival| rival.is_same_mistake(change))
                    .collect();
                let (what, label) = match change.new_moves() {
                    [_, Some(_)] => (
                        "a pair of moves".to_owned(),
                        "two moves may be missing before this",
                    ),
                    _ => (
                        format!("a move by {}", self.line.position(at).turn()),
                        "a move may be missing before this",
                    ),
                };
                let mistake = format!(
                    "{what} {singular} missing {}",
                    self.place_of_gap(at, &rivals)
                );
                let (moves, is_only_way) = self.filling(change, &rivals);
                let is_known = change.new_moves().iter().flatten().all(|it| !it.is_null());
                action = (is_only_way && is_known).then(|| format!("insert {moves}"));
                let example = if is_only_way { "" } else { ", for example" };
                (mistake, format!("with {moves}{example}"), label)
            }
        };
        let suspect = Suspect {
            span: self.span(at, taken.max(1)),
            label: label.to_owned(),
            is_likeliest: false,
            repair: None,
            correction: action.map(|action| (action, self.edits(change))),
        };
        (format!("{mistake}: {remedy}, {}", self.outcome()), suspect)
    }

    fn place_of_gap(&self, at: usize, rivals: &[Change]) -> String {
        let earliest = rivals.iter().map(|it| it.at()).min().unwrap_or(at);
        let latest = rivals.iter().map(|it| it.at()).max().unwrap_or(at);
        let number = self.number(latest);
        let number = number.trim_end_matches('.');
        if earliest == latest {
            format!("at move {number}, before `{}`", self.written(at))
        } else {
            format!("at move {number} or earlier")
        }
    }

    /// The moves that fill a gap, as in "`12. h3`", and whether all the rivals have the same moves.
    fn filling(&self, change: Change, rivals: &[Change]) -> (String, bool) {
        let mut position = self.line.position(change.at()).clone();
        let mut moves = Vec::new();
        let mut is_only_way = true;
        for (offset, played) in change.new_moves().into_iter().flatten().enumerate() {
            if played.is_null() {
                moves.push(format!("some move by {}", position.turn()));
            } else {
                let san = self.style().text(&position, played);
                moves.push(format!("`{} {san}`", self.number(change.at() + offset)));
                is_only_way &= rivals
                    .iter()
                    .all(|it| it.new_moves().contains(&Some(played)));
            }
            position.apply(played);
        }
        (list(moves, "and"), is_only_way)
    }
}
