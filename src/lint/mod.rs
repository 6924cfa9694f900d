//! What is wrong with a record: rules, their findings, and the fixes that go with them.

mod cause;
mod diagnostic;
mod excerpt;
mod finding;
pub(crate) mod fix;
mod game;
mod help;
pub(crate) mod illegal;
mod locate;
mod loss;
#[cfg(test)]
mod manual;
mod related;
mod repair;
mod rule;
pub(crate) mod rules;
mod sequence;
mod suggest;
mod summary;
mod text_edit;
mod tournament;

pub use diagnostic::{Diagnostic, Severity};
pub(crate) use finding::{Finding, Findings};
pub(crate) use help::Help;
pub use help::Remedy;
pub(crate) use locate::{About, Location, Locator, locate_in_row};
pub(crate) use loss::{loss_warnings, warn_of_two_results};
pub use related::{Related, Repair};
pub use rule::Rule;
pub(crate) use rule::{Level, Levels};
pub(crate) use sequence::Sequence;
pub use summary::Summary;
pub use text_edit::TextEdit;
pub(crate) use tournament::{calendar::earliest_day, names::is_bye};

use crate::{
    board::{EnPassantMode, Variant},
    record::Item,
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) levels: Levels,
    /// The convention that en-passant fields must follow. `None` accepts all three.
    pub(crate) en_passant: Option<EnPassantMode>,
    /// The rules for this input, in place of those that the options give to all.
    pub(crate) variant: Option<Variant>,
    pub(crate) is_epd_file: bool,
    /// The present time, in place of the system's clock.
    pub(crate) now: Option<std::time::SystemTime>,
    /// For callers that only say why a record is unusable: no earlier move is searched for the
    /// cause of an illegal one, and no game is compared with the others of its event.
    pub(crate) is_brief: bool,
}

impl Settings {
    /// How this input is read, if all are read under `options`.
    pub(crate) fn options(
        &self,
        options: crate::record::ReadOptions,
    ) -> crate::record::ReadOptions {
        let needs_tokens = self.levels.turns_on_optional_rule(rules::tournament::RULES);
        crate::record::ReadOptions {
            variant: self.variant.unwrap_or(options.variant),
            proves_moves: options.proves_moves && !needs_tokens,
            ..options
        }
    }

    /// Takes over the levels, the convention, the variant and the time that `later` sets.
    pub(crate) fn overrule(&mut self, later: &Settings) {
        self.levels.extend(&later.levels);
        self.en_passant = later.en_passant.or(self.en_passant);
        self.variant = later.variant.or(self.variant);
        self.now = later.now.or(self.now);
    }

    pub(crate) fn brief() -> Settings {
        Settings {
            is_brief: true,
            ..Settings::default()
        }
    }
}

/// The findings of one item, in the order of their places.
#[inline]
pub(crate) fn check(item: &Item<'_>, settings: &Settings) -> Vec<Finding> {
    let mut findings = Findings::new(item.text(), settings);
    match item {
        Item::Game(game) => {
            game::check(game, &mut findings);
            rules::tournament::check(game, &mut findings);
            if let Some(cell_start) = game.cell_start() {
                rules::table::excuse_cell(game, cell_start as usize, &mut findings);
            }
        }
        Item::Position(line) => rules::operations::check_line(line, &mut findings),
        Item::Between {
            tokens,
            is_whole_input,
            ..
        } => rules::input::check_between(tokens, *is_whole_input, &mut findings),
        Item::Unread { reason, .. } => rules::input::check_unread(*reason, &mut findings),
    }
    rules::input::check_any(item, &mut findings);
    findings.finish()
}

/// The findings that leave an item without a position, or without a main line to replay.
#[cold]
pub(crate) fn fatal_findings(item: &Item<'_>) -> Vec<Finding> {
    let mut findings = check(item, &Settings::brief());
    findings.retain(|finding| finding.is_fatal);
    findings
}
