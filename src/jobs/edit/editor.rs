//! The work on each item: choosing the games to change, and copying the rest.

use std::{ops::Range, sync::Arc};

use super::{
    Edit, Revision, Usage,
    changes::{EDIT_REFUSED, ReplayFacts},
};
use crate::{
    Severity,
    fields::Record,
    jobs::{
        Result,
        copying::{copied_text, damage_warnings},
        output::Edges,
        run::{Context, Job, Requirements, Verdict},
    },
    lint::{self, Finding},
    openings::{LatestOpening, Openings},
    query::Selection,
    record::{Game, Item},
    replay::{Ply, Visitor},
    syntax::{Span, order::Order},
};

/// Where an item's texts are in the batch: first the new text, and then the old one if the sink may
/// need it.
#[derive(Default)]
pub(super) struct EditedItem {
    pub(super) new: Range<usize>,
    pub(super) old: Range<usize>,
    pub(super) is_changed: bool,
    pub(super) was_ascii: bool,
    pub(super) edges: Edges,
}

#[derive(Clone)]
pub(super) struct Editor {
    pub(super) edit: Arc<Edit>,
    pub(super) usage: Arc<Usage>,
    pub(super) keeps_old: bool,
}

/// Finds the last opening that the main line reaches, if there is a table.
struct OpeningFinder<'a> {
    openings: Option<&'a Openings>,
    latest: LatestOpening<'a>,
}

impl Visitor for OpeningFinder<'_> {
    #[inline(always)]
    fn ply(&mut self, ply: &Ply) {
        if let Some(openings) = self.openings
            && ply.depth == 0
        {
            self.latest.add(openings, ply);
        }
    }
}

impl Editor {
    /// Appends the new text of a game and updates its `edges`, unless it stays as it is.
    fn game(
        &self,
        game: &Game<'_>,
        record: &Record<'_>,
        selection: &Selection,
        edges: &mut Edges,
        out: &mut Vec<u8>,
    ) -> (Verdict, Vec<Finding>) {
        self.usage.count_tags(record);
        let Some(candidate) = selection.screen(record) else {
            return (Verdict::Ignored, Vec::new());
        };
        let is_decided = candidate.is_decided();
        let mut facts = None;
        let matches = if self.edit.needs_replay() {
            let openings = self.edit.opening.then_some(&selection.options.openings);
            let mut finder = OpeningFinder {
                openings,
                latest: LatestOpening::default(),
            };
            candidate.replay(&mut finder).map(|replayed| {
                facts = Some(ReplayFacts {
                    line: replayed.line,
                    opening: finder
                        .latest
                        .opening
                        .or_else(|| openings?.find(&replayed.start)),
                    guess: record.place.guess.filter(|_| !self.edit.to_utf8),
                });
                replayed.matches
            })
        } else {
            candidate.matches()
        };
        let mut findings = match matches {
            Some(matches) if !matches.is_any() => return (Verdict::Ignored, Vec::new()),
            None if !is_decided => return (Verdict::Copied, lint::fatal_findings(record.item)),
            // The changes that need no moves are still made.
            None => lint::fatal_findings(record.item),
            Some(_) if game.damage().is_some() => damage_warnings(record.item),
            Some(_) => lint::loss_warnings(record.item),
        };
        let is_in_doubt = self.edit.needs_replay() && facts.is_none();
        let start = out.len();
        if let Err(obstacle) = self.rewrite(game, facts, &mut findings, out) {
            out.truncate(start);
            findings.push(*obstacle);
        } else if may_read_differently(game, *edges, &out[start..]) {
            if let Some(new_edges) = Edges::of_only_game(&out[start..]) {
                *edges = new_edges;
            } else {
                out.truncate(start);
                let message = "with the new tags, this would not be read as one game";
                findings.push(Finding::new(&EDIT_REFUSED, Span::new(0, 1), message));
            }
        }
        findings.order_by_key(|finding| finding.span.start());
        let is_error = |finding: &Finding| finding.severity == Severity::Error;
        if is_in_doubt || findings.iter().any(is_error) {
            (Verdict::Copied, findings)
        } else {
            (Verdict::Taken, findings)
        }
    }
}

/// Whether the new text of a game may start or end elsewhere than the old, which is rare.
fn may_read_differently(game: &Game<'_>, edges: Edges, new: &[u8]) -> bool {
    let is_plain =
        edges.is_finished() && !game.syntax.tags.is_empty() && !game.syntax.has_repeated_tag;
    let is_safe = new.is_empty() || (is_plain && new.starts_with(b"["));
    !is_safe
}

impl Job for Editor {
    type Batch = Vec<u8>;
    type Note = EditedItem;

    fn requirements(&self) -> Requirements {
        Requirements {
            access: Revision::access(self.edit.revision),
            decodes_text: self.edit.to_utf8 || self.edit.may_write_non_ascii(),
            ..Requirements::default()
        }
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Editor>,
    ) -> Result<(Verdict, EditedItem, Vec<Finding>)> {
        let out = &mut *context.batch;
        let start = out.len();
        let mut edges = Edges::of(item);
        let (verdict, findings) = match item {
            Item::Game(game) => {
                let record = Record::new(item, context.place);
                self.game(game, &record, context.selection, &mut edges, out)
            }
            // An input that is not chess cannot be copied, since only its start has been read.
            _ if item.is_not_chess() && self.edit.revision.is_none() => {
                (Verdict::LeftOut, lint::fatal_findings(item))
            }
            Item::Position(_) => (Verdict::Ignored, Vec::new()),
            _ => copied_text(item),
        };
        let is_changed = out.len() > start;
        let mut new = start..out.len();
        let mut old = new.end..new.end;
        if verdict != Verdict::LeftOut && (self.keeps_old || !is_changed) {
            out.extend_from_slice(item.text());
            old.end = out.len();
        }
        if !is_changed {
            new = old.clone();
        }
        let note = EditedItem {
            was_ascii: item.text().is_ascii(),
            new,
            old,
            is_changed,
            edges,
        };
        Ok((verdict, note, findings))
    }
}
