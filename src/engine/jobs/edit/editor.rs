//! The changes to one game.

use std::{ops::Range, sync::Arc};

use super::{
    Edit, Revision, Usage,
    header::{self, Header, Splice, Unencodable},
    mapped_tags, results, standard_outcome,
};
use crate::{
    Severity,
    engine::{
        input::Access,
        jobs::filter::{copied_text, recode_as_utf8},
        output::Edges,
        run::{Context, Handled, Job, Verdict},
    },
    fields::Record,
    lint::{self, Finding, Level, Rule},
    openings::{Opening, Openings},
    query::Selection,
    record::{Game, Item, Items, Unread},
    replay::{MainLine, Ply, Visitor},
    syntax::{
        Span,
        pgn::{Outcome, TagName},
        sniff::Notation,
        text::{Charset, excerpt},
    },
};

/// An item's part of the batch is its new text and then, if that may be needed, the old.
pub(super) struct Note {
    pub(super) new: Range<usize>,
    pub(super) old: Range<usize>,
    pub(super) is_changed: bool,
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
    found: Option<&'a Opening>,
}

impl Visitor for OpeningFinder<'_> {
    #[inline(always)]
    fn ply(&mut self, ply: &Ply) {
        if let Some(openings) = self.openings
            && ply.depth == 0
        {
            self.found = openings.of_ply(ply).or(self.found);
        }
    }
}

/// What the moves of a game say.
struct Play<'a> {
    line: MainLine,
    opening: Option<&'a Opening>,
}

impl Editor {
    /// Appends the new text of a game, and nothing if it stays as it is.
    fn game(
        &self,
        game: &Game<'_>,
        record: &Record<'_>,
        selection: &Selection,
        out: &mut Vec<u8>,
    ) -> (Verdict, Vec<Finding>) {
        self.usage.count_tags(record);
        let Some(candidate) = selection.screen(record) else {
            return (Verdict::Ignored, Vec::new());
        };
        let is_decided = candidate.is_decided();
        let mut play = None;
        let matches = if self.edit.needs_replay() {
            let openings = self.edit.opening.then_some(&selection.options.openings);
            let mut finder = OpeningFinder {
                openings,
                found: None,
            };
            candidate.replay(&mut finder).map(|replayed| {
                play = Some(Play {
                    line: replayed.line,
                    opening: finder
                        .found
                        .or_else(|| openings?.of_position(&replayed.start)),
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
            Some(_) => lint::loss_warnings(record.item),
        };
        let is_in_doubt = self.edit.needs_replay() && play.is_none();
        let start = out.len();
        if let Err(obstacle) = self.rewrite(game, play, &mut findings, out) {
            out.truncate(start);
            findings.push(*obstacle);
        }
        findings.sort_by_key(|finding| finding.span.start());
        let is_error = |finding: &Finding| finding.severity == Severity::Error;
        if is_in_doubt || findings.iter().any(is_error) {
            (Verdict::Copied, findings)
        } else {
            (Verdict::Taken, findings)
        }
    }

    /// An error says why the game has to be left as it is.
    fn rewrite<'a>(
        &'a self,
        game: &Game<'a>,
        play: Option<Play<'a>>,
        findings: &mut Vec<Finding>,
        out: &mut Vec<u8>,
    ) -> Result<(), Box<Finding>> {
        let mut header = Header::of(*game);
        let mut outcome = self.change_tags(&mut header)?;
        if let Some(play) = play {
            outcome = self
                .add_facts(game, play, &mut header, findings)
                .or(outcome);
        }
        if header.is_emptied() && game.syntax.plies == 0 && game.syntax.marker.is_none() {
            let message = "without its tags, nothing would be left of this game";
            let span = game.syntax.tags[0].span;
            return Err(obstacle(span, message));
        }
        let start = out.len();
        self.write(game, &header, outcome, out)?;
        if header.changes_setup() {
            check_still_playable(game, &out[start..])?;
        }
        Ok(())
    }

    /// Gives the result that has been put into the Result tag, if any.
    fn change_tags<'a>(&'a self, header: &mut Header<'a>) -> Result<Option<Outcome>, Box<Finding>> {
        let mut result = None;
        for name in &self.edit.drop_tags {
            for index in header.named(name) {
                header.slots[index].is_dropped = true;
            }
        }
        self.rename(header)?;
        for (number, (name, map)) in self.edit.map.iter().enumerate() {
            for name in mapped_tags(name) {
                for index in header.named(name) {
                    let Some(row) = map.find(&header.value(index)) else {
                        continue;
                    };
                    self.usage.count_row(number, row);
                    let new = &map.rows[row].1;
                    header.set_value(index, new.into());
                    if header.slots[index].name == b"Result" {
                        result = standard_outcome(new);
                    }
                }
            }
        }
        for (name, value) in &self.edit.set {
            header.set(name, value.into());
            if name.eq_ignore_ascii_case("Result") {
                result = standard_outcome(value);
            }
        }
        Ok(result)
    }

    fn rename<'a>(&'a self, header: &mut Header<'a>) -> Result<(), Box<Finding>> {
        let mut renamed = Vec::new();
        for (old, new) in &self.edit.rename_tags {
            renamed.extend(header.named(old).into_iter().map(|index| (index, new)));
        }
        for &(index, new) in &renamed {
            header.slots[index].name = new.as_bytes();
        }
        // Tags that had one name before were repeated already, and may stay so.
        renamed.retain(|&(index, new)| header.old_name(index) != new.as_bytes());
        renamed.dedup_by_key(|(index, _)| header.old_name(*index));
        for (index, new) in renamed {
            let mut namesakes = header.named(new).into_iter();
            let is_other = |other: &usize| header.old_name(*other) != header.old_name(index);
            let Some(other) = namesakes.find(is_other) else {
                continue;
            };
            if header.value(other) == header.value(index) {
                header.slots[index].is_dropped = true;
                continue;
            }
            let message = format!(
                "this tag cannot be renamed, since the game has a {new} tag that says `{}`",
                excerpt(header.value(other).as_bytes())
            );
            let span = header.slots[index].tag.span;
            return Err(obstacle(span, message));
        }
        Ok(())
    }

    /// Gives the result that has been put into the Result tag, if any.
    fn add_facts<'a>(
        &self,
        game: &Game<'a>,
        play: Play<'a>,
        header: &mut Header<'a>,
        findings: &mut Vec<Finding>,
    ) -> Option<Outcome> {
        if let Some(opening) = play.opening {
            header.set("ECO", (&opening.eco).into());
            header.set("Opening", (&opening.name).into());
        } else if self.edit.opening {
            self.usage.count_game_without_opening();
        }
        if self.edit.ply_count {
            header.set("PlyCount", play.line.plies.to_string().into());
        }
        // A result that has just been mapped is the user's own word on it.
        let is_mapped =
            |slot: &header::Slot<'_>| slot.name == b"Result" && slot.new_value.is_some();
        if !self.edit.fix_results {
            return None;
        }
        match results::right_result(game, &play.line.end) {
            Ok(Some(outcome)) => {
                results::set_tag(header, outcome);
                Some(outcome)
            }
            Err(faults) if !header.slots.iter().any(is_mapped) => {
                findings.retain(|said| faults.iter().all(|fault| fault.rule != said.rule));
                findings.extend(faults);
                None
            }
            _ => None,
        }
    }

    /// New values are written in the game's own encoding.
    fn write(
        &self,
        game: &Game<'_>,
        header: &Header<'_>,
        outcome: Option<Outcome>,
        out: &mut Vec<u8>,
    ) -> Result<(), Box<Finding>> {
        let start = out.len();
        let own = if header.is_ascii() && !self.edit.to_utf8 {
            Charset::Utf8
        } else {
            Charset::of(game.text)
        };
        let mut write_as = |charset: Charset, recodes: bool| {
            let mut splices: Vec<Splice> = header.splices(charset)?;
            splices.extend(outcome.and_then(|outcome| results::marker_splice(game, outcome)));
            if !splices.is_empty() {
                header::apply(game.text, &mut splices, out, |kept, out| match recodes {
                    true => out.extend_from_slice(own.decode(kept).as_bytes()),
                    false => out.extend_from_slice(kept),
                });
            }
            Ok(())
        };
        if self.edit.to_utf8 {
            return write_as(Charset::Utf8, own != Charset::Utf8).map_err(unencodable);
        }
        let Err(value) = write_as(own, false) else {
            return Ok(());
        };
        // The values that are replaced may be all that made the game Windows-1252.
        write_as(Charset::Utf8, false).map_err(unencodable)?;
        match Charset::of(&out[start..]) {
            Charset::Utf8 => Ok(()),
            Charset::Windows1252 => Err(unencodable(value)),
        }
    }
}

/// It is not among the rules of `validate`, since the fault is not in the game.
static EDIT_REFUSED: Rule = Rule {
    name: "edit-refused",
    level: Level::Deny,
    is_fixable: false,
    summary: "An edit would damage a game",
    explanation: "The game is left as it is.",
    bad: "",
    good: "",
};

fn obstacle(span: Span, message: impl Into<String>) -> Box<Finding> {
    Box::new(Finding::new(&EDIT_REFUSED, span, message))
}

fn unencodable(Unencodable(value): Unencodable) -> Box<Finding> {
    let message = format!(
        "this game is in Windows-1252, which cannot hold `{}`; convert it to UTF-8",
        excerpt(value.as_bytes())
    );
    obstacle(Span::new(0, 1), message)
}

/// FEN, SetUp and Variant say what the moves mean, so a change to them can destroy a game.
fn check_still_playable(game: &Game<'_>, new_text: &[u8]) -> Result<(), Box<Finding>> {
    let mut items = Items::default();
    let new = items.first(new_text, Notation::Pgn, game.options);
    if new.replay(&mut ()).is_some() || Item::Game(*game).replay(&mut ()).is_none() {
        return Ok(());
    }
    let cause = lint::fatal_findings(&new).into_iter().next();
    let message = format!(
        "with the new tags this game could not be replayed: {}",
        cause.map_or_else(String::new, |finding| finding.message)
    );
    let mut setup = TagName::SETUP.into_iter();
    let tag = setup.find_map(|(name, _)| game.tag(name));
    let span = tag.map_or(Span::new(0, 1), |tag| tag.span);
    Err(obstacle(span, message))
}

impl Job for Editor {
    type Batch = Vec<u8>;
    type Note = Note;

    fn access(&self) -> Access {
        match self.edit.revision {
            Some(Revision::Write) => Access::Rewrite,
            Some(Revision::Diff | Revision::Check) => Access::Diff,
            None => Access::Read,
        }
    }

    fn decodes_text(&self) -> bool {
        let sets_non_ascii = self.edit.set.iter().any(|(_, value)| !value.is_ascii());
        self.edit.to_utf8 || sets_non_ascii || !self.edit.map.is_empty()
    }

    fn item(&mut self, item: &Item<'_>, context: &mut Context<'_, Editor>) -> Handled<Note> {
        let out = context.out.batch();
        let start = out.len();
        let (verdict, findings) = match item {
            Item::Game(game) => {
                let record = Record::new(item, context.place);
                self.game(game, &record, context.selection, out)
            }
            // Only the start of an input that is not chess has been read, so there is no copying it.
            Item::Unread {
                reason: Unread::NotChess(_),
                ..
            } if self.edit.revision.is_none() => (Verdict::LeftOut, lint::fatal_findings(item)),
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
            if self.edit.to_utf8 && Charset::of(&out[old.clone()]) != Charset::Utf8 {
                out.extend_from_slice(item.text());
                recode_as_utf8(out, old.end);
                new = old.end..out.len();
            }
        }
        let note = Note {
            new,
            old,
            is_changed,
            edges: Edges::of(item),
        };
        Handled::new(verdict, note, findings)
    }
}
