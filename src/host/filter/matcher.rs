//! What can be decided about a record without knowing the others.

use super::{Filter, Keep, best::Rank, key::Key, report};
use crate::{
    Severity,
    fields::{FactsVisitor, Field, GameFacts, Needs, Record, View},
    jobs::{
        Result,
        output::Edges,
        run::{Context, Job, Requirements, Tables, Verdict},
    },
    lint::{self, Finding, Settings},
    query::{Replayed, Selection},
    record::{Item, MoveList},
    replay::Both,
};

#[derive(Default)]
pub(super) struct MatchedItem {
    /// The values that name the record's files.
    pub(super) labels: Vec<String>,
    /// What a matching record is compared by, if records are compared.
    pub(super) key: Option<Key>,
    pub(super) rank: Rank,
    /// What a report would say of the record.
    pub(super) description: String,
    pub(super) edges: Edges,
    /// Text between records that has errors, and so goes where the invalid records go.
    pub(super) is_broken_text: bool,
}

#[derive(Clone)]
pub(super) struct Matcher {
    pub(super) filter: Filter,
    pub(super) label_field: Option<Field>,
}

/// The facts and the key that the selection's replay has found along the way.
#[derive(Default)]
struct Byproducts<'a> {
    facts: Option<GameFacts<'a>>,
    key: Option<Key>,
}

fn errors(item: &Item<'_>) -> Vec<Finding> {
    let mut findings = lint::check(item, &Settings::default());
    findings.retain(|finding| finding.severity == Severity::Error || finding.is_fatal);
    findings
}

/// For a field that reads only tags.
pub(super) fn labels_of(field: &Field, record: &Record<'_>) -> Vec<String> {
    labels_in(field, &View::new(record, &Default::default()))
}

fn labels_in(field: &Field, view: &View<'_>) -> Vec<String> {
    // No tag holds a line break, so no value shares the file of the records that have none.
    let label = |text: Option<String>| text.unwrap_or_else(|| format!("no {}\n", field.name()));
    field.groups(view).into_iter().map(label).collect()
}

impl Matcher {
    fn is_validity_wanted(&self, item: &Item<'_>) -> bool {
        self.filter
            .valid
            .is_none_or(|wanted| errors(item).is_empty() == wanted)
    }

    fn label_needs(&self) -> Needs {
        self.label_field
            .as_ref()
            .map_or(Needs::NOTHING, Field::needs)
    }

    /// `None` if the answer depends on moves that cannot be replayed.
    fn matches<'a>(
        &self,
        record: &Record<'_>,
        selection: &'a Selection,
        found: &mut Byproducts<'a>,
    ) -> Option<bool> {
        let Some(candidate) = selection.screen(record) else {
            return Some(false);
        };
        let needs_facts = self.label_needs().has(Needs::FACTS);
        let compared = match record.item {
            Item::Game(game) => self.filter.sameness().map(|sameness| (game, sameness)),
            _ => None,
        };
        let is_selected = if needs_facts || compared.is_some() {
            let is_decided = candidate.is_decided();
            let mut facts = FactsVisitor::new(self.label_needs(), &selection.options.openings);
            let mut moves = MoveList::default();
            match candidate.replay(&mut Both(&mut facts, &mut moves)) {
                Some(Replayed {
                    start,
                    line,
                    matches,
                }) => {
                    found.key = compared.map(|(game, sameness)| {
                        Key::of_game(
                            game,
                            record.place.row,
                            [&start, &line.end],
                            &moves,
                            sameness,
                        )
                    });
                    found.facts = needs_facts.then(|| facts.finish(start, line));
                    Some(matches.is_any())
                }
                // Such a game is compared by its text.
                None => (is_decided && !needs_facts).then_some(true),
            }
        } else {
            candidate.matches().map(|matches| matches.is_any())
        };
        if is_selected == Some(false) || !self.is_validity_wanted(record.item) {
            return Some(false);
        }
        is_selected
    }

    fn labels<'a>(
        &self,
        record: &Record<'_>,
        selection: &'a Selection,
        mut facts: Option<GameFacts<'a>>,
    ) -> Vec<String> {
        let Some(field) = &self.label_field else {
            return Vec::new();
        };
        if facts.is_none() && field.needs().has(Needs::FACTS) {
            facts = GameFacts::of(record.item, field.needs(), &selection.options.openings);
        }
        let view = View {
            facts: facts.as_ref(),
            ..View::new(record, &selection.options)
        };
        labels_in(field, &view)
    }

    fn record(
        &self,
        record: &Record<'_>,
        selection: &Selection,
    ) -> (Verdict, MatchedItem, Vec<Finding>) {
        let item = record.item;
        let mut note = MatchedItem {
            edges: Edges::of(item),
            ..MatchedItem::default()
        };
        let mut found = Byproducts::default();
        let (verdict, findings) = match self.matches(record, selection, &mut found) {
            Some(true) => (Verdict::Taken, Vec::new()),
            Some(false) => (Verdict::Ignored, Vec::new()),
            None => (Verdict::LeftOut, lint::fatal_findings(item)),
        };
        if let (Verdict::Taken, Some(sameness)) = (verdict, self.filter.sameness()) {
            note.key = found
                .key
                .or_else(|| Some(Key::of(item, record.place.row, sameness)));
            if self.filter.report.is_some() {
                note.description = report::describe(record);
            }
            if self.filter.keep == Keep::Best {
                note.rank = Rank::of(item);
            }
        }
        if verdict == Verdict::Taken || self.filter.invert {
            note.labels = self.labels(record, selection, found.facts);
        }
        (verdict, note, findings)
    }

    /// A row whose cell is empty has no fault and no duplicate, and is judged by its other cells.
    fn empty_row(
        &self,
        record: &Record<'_>,
        selection: &Selection,
    ) -> (Verdict, MatchedItem, Vec<Finding>) {
        let is_selected = selection.selects(record) == Some(true);
        let verdict = if is_selected && self.filter.valid != Some(false) {
            Verdict::Taken
        } else {
            Verdict::Ignored
        };
        let note = MatchedItem {
            labels: self.labels(record, selection, None),
            ..MatchedItem::default()
        };
        (verdict, note, Vec::new())
    }

    fn text_between(&self, item: &Item<'_>) -> (Verdict, MatchedItem, Vec<Finding>) {
        let mut note = MatchedItem::default();
        let is_not_chess = match item {
            _ if item.is_filler() => return (Verdict::Ignored, note, Vec::new()),
            Item::Between { is_whole_input, .. } => {
                *is_whole_input && !lint::fatal_findings(item).is_empty()
            }
            _ => true,
        };
        if is_not_chess {
            return (Verdict::LeftOut, note, lint::fatal_findings(item));
        }
        // Such text may have swallowed a game, which no condition has then been asked about.
        let findings = errors(item);
        note.is_broken_text = self.filter.valid.is_some() && !findings.is_empty();
        if note.is_broken_text && self.filter.valid == Some(false) {
            return (Verdict::Taken, note, findings);
        }
        (Verdict::Ignored, note, findings)
    }
}

impl Job for Matcher {
    type Batch = Vec<u8>;
    type Note = MatchedItem;

    fn requirements(&self) -> Requirements {
        Requirements {
            needs_numbers: self.label_needs().has(Needs::NUMBERS),
            tables: Tables::Copied,
            drops_unselected: !self.filter.invert,
            only_copies: self.filter.valid.is_none()
                && self.filter.sameness().is_none()
                && self.label_field.as_ref().is_none_or(Field::reads_only_tags),
            decodes_text: self.filter.to_utf8 || self.label_field.is_some(),
            ..Requirements::default()
        }
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Matcher>,
    ) -> Result<(Verdict, MatchedItem, Vec<Finding>)> {
        let (verdict, note, findings) = if item.is_record() {
            self.record(&Record::new(item, context.place), context.selection)
        } else if context.place.row.is_some() {
            self.empty_row(&Record::new(item, context.place), context.selection)
        } else {
            self.text_between(item)
        };
        let may_be_written = match verdict {
            // The sink gets the row itself.
            _ if context.source.table.is_some() => false,
            _ if item.is_record() => verdict == Verdict::Taken || self.filter.invert,
            verdict => verdict != Verdict::LeftOut,
        };
        if may_be_written {
            context.batch.extend_from_slice(item.text());
        }
        Ok((verdict, note, findings))
    }
}
