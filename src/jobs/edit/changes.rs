//! The changes to one game.

use std::borrow::Cow;

use super::{
    Editor,
    header::{self, Header},
    mapped_tags, results, standard_outcome,
};
use crate::{
    lint::{self, Finding, Level, Rule, Settings, rules::tags::WRONG_PLY_COUNT},
    openings::Opening,
    record::{Game, Item, Items},
    replay::MainLine,
    syntax::{
        Span,
        encoding::{Guess, encode},
        order::Order,
        pgn::{Outcome, TagName},
        sniff::Notation,
        tag_value,
        text::{excerpt, without_accents},
    },
};

/// The facts that a replay of the game has found.
pub(super) struct ReplayFacts<'a> {
    pub(super) line: MainLine,
    pub(super) opening: Option<&'a Opening>,
    /// The encoding that the game is to keep.
    pub(super) guess: Guess,
}

impl Editor {
    /// Appends the new text, if it differs. An error says why the game has to be left as it is.
    pub(super) fn rewrite<'a>(
        &'a self,
        game: &Game<'a>,
        facts: Option<ReplayFacts<'a>>,
        findings: &mut Vec<Finding>,
        out: &mut Vec<u8>,
    ) -> Result<(), Box<Finding>> {
        let mut header = Header::of(*game);
        let mut outcome = self.change_tags(&mut header)?;
        if let Some(facts) = facts {
            outcome = self
                .add_facts(game, facts, &mut header, findings)
                .or(outcome);
        }
        if header.is_emptied() && game.syntax.plies == 0 && game.syntax.marker.is_none() {
            let message = "without its tags, nothing would be left of this game";
            let span = game.syntax.tags[0].span;
            return Err(obstacle(span, message));
        }
        let start = out.len();
        let mut splices = header.splices();
        splices.extend(outcome.and_then(|outcome| results::marker_splice(game, outcome)));
        if !splices.is_empty() {
            header::apply(game.text, &mut splices, out);
        }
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
                    let (_, new) = map.row(row);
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
        for (_, new) in &self.edit.rename_tags {
            drop_namesakes(header, new)?;
        }
        Ok(())
    }

    /// Gives the result that has been put into the Result tag, if any.
    fn add_facts<'a>(
        &self,
        game: &Game<'a>,
        facts: ReplayFacts<'a>,
        header: &mut Header<'a>,
        findings: &mut Vec<Finding>,
    ) -> Option<Outcome> {
        if let Some(opening) = facts.opening {
            header.set("ECO", (&opening.eco).into());
            header.set("Opening", opening_name(&opening.name, facts.guess));
            self.drop_old_variation(header);
        } else if self.edit.opening {
            self.usage.count_game_without_opening();
        }
        if self.edit.ply_count {
            // A larger count may be the only sign that moves were lost.
            if game.raw(TagName::PlyCount).and_then(tag_value::count) > Some(facts.line.plies) {
                let all = lint::check(&Item::Game(*game), &Settings::default());
                findings.extend(all.into_iter().filter(|it| *it.rule == WRONG_PLY_COUNT));
            }
            header.set("PlyCount", facts.line.plies.to_string().into());
        }
        // A result that has just been mapped was chosen by the user, so no fault is reported for
        // it.
        let is_mapped =
            |slot: &header::Slot<'_>| slot.name == b"Result" && slot.new_value.is_some();
        if !self.edit.fix_results {
            return None;
        }
        match results::right_result(game, &facts.line.end) {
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

    /// Variation and SubVariation continue the old name of the opening, and the new name includes its
    /// variation. A tag that this edit sets, or renames to one of the two, stays.
    fn drop_old_variation(&self, header: &mut Header<'_>) {
        let mut has_dropped = false;
        for name in ["Variation", "SubVariation"] {
            let mut written = self.edit.set.iter().map(|(set, _)| set);
            if written.any(|set| set.eq_ignore_ascii_case(name)) {
                continue;
            }
            for index in header.named(name) {
                if header.old_name(index).eq_ignore_ascii_case(name.as_bytes()) {
                    header.slots[index].is_dropped = true;
                    has_dropped = true;
                }
            }
        }
        if has_dropped {
            self.usage.count_dropped_variation();
        }
    }
}

/// A few names have a letter that the game's encoding lacks, which is no reason to refuse it.
fn opening_name(name: &str, guess: Guess) -> Cow<'_, str> {
    match encode(guess, name.as_bytes()) {
        Some(_) => name.into(),
        None => without_accents(name).into(),
    }
}

/// After renaming, removes the renamed tags that only repeat another tag called `name`. It is an
/// error if their values differ.
fn drop_namesakes(header: &mut Header<'_>, name: &str) -> Result<(), Box<Finding>> {
    let mut namesakes = header.named(name);
    // A tag that had the name already is the one that stays.
    namesakes.order_by_key(|&index| header.old_name(index) != name.as_bytes());
    let Some((&kept, others)) = namesakes.split_first() else {
        return Ok(());
    };
    let value = header.value(kept);
    for &index in others {
        // Tags that had one name before were repeated already, and may stay so.
        let old_name = header.old_name(index);
        if old_name == header.old_name(kept) || old_name == header.slots[index].name {
            continue;
        }
        if header.value(index) != value {
            let message = format!(
                "this tag cannot be renamed, since the game has a {name} tag that says `{}`",
                excerpt(value.as_bytes())
            );
            return Err(obstacle(header.slots[index].tag.span, message));
        }
        header.slots[index].is_dropped = true;
    }
    Ok(())
}

/// This rule is not among the rules of `validate`, since the fault is not in the game.
pub(crate) static EDIT_REFUSED: Rule = Rule {
    name: "edit-refused",
    level: Level::Deny,
    is_fixable: false,
    summary: "An edit would damage a game",
    explanation: "The fault is not in the game, which is copied as it is. The message says which \
        change could not be made.",
    bad: "",
    good: "",
};

fn obstacle(span: Span, message: impl Into<String>) -> Box<Finding> {
    Box::new(Finding::new(&EDIT_REFUSED, span, message))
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
