//! A finding within its record, and the list that checks add to.

use super::{
    Help, Level, Remedy, Rule, Settings, Severity, related::Suspect, tournament::Question,
};
use crate::{
    board::{Color, Position},
    record::Fingerprint,
    syntax::{Span, order::Order, pgn::ConflictMark, text::excerpt},
    twins::GameKey,
};

/// Past this many findings in one record, a rule that has spoken stays silent, so that memory stays
/// bounded.
const MAX_FINDINGS: usize = 250_000;

#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub(crate) span: Span,
    pub(crate) replacement: Vec<u8>,
}

/// What a finding waits to learn from the records before it.
#[derive(Clone, Debug)]
pub(crate) enum Pending {
    Duplicate(Fingerprint),
    Twin(Box<GameKey>),
    Conflict(ConflictMark),
    Tournament(Question),
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) rule: &'static Rule,
    pub(crate) severity: Severity,
    pub(crate) span: Span,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    /// Those that the message or the help may name.
    pub(crate) remedies: Vec<Remedy>,
    /// Applied all together or not at all.
    pub(crate) fix: Vec<Edit>,
    /// Whether it leaves the record without a position, or without a main line to replay.
    pub(crate) is_fatal: bool,
    pub(crate) at_move: Option<(u32, Color)>,
    pub(crate) board: Option<Box<Position>>,
    pub(crate) pending: Option<Pending>,
    /// For a move that cannot be played, where the real mistake may be. `None` for other findings.
    pub(crate) suspects: Option<Vec<Suspect>>,
}

impl Finding {
    pub(crate) fn new(rule: &'static Rule, span: Span, message: impl Into<String>) -> Finding {
        Finding {
            rule,
            severity: rule.level.severity().unwrap_or(Severity::Warning),
            span,
            message: message.into(),
            help: None,
            remedies: Vec::new(),
            fix: Vec::new(),
            is_fatal: false,
            at_move: None,
            board: None,
            pending: None,
            suspects: None,
        }
    }

    pub(crate) fn help(mut self, help: impl Into<Help>) -> Finding {
        let help = help.into();
        self.help = Some(help.text);
        self.remedies.extend(help.remedies);
        self
    }

    pub(crate) fn maybe_help(self, help: Option<String>) -> Finding {
        Finding {
            help: help.or(self.help),
            ..self
        }
    }

    pub(crate) fn edit(mut self, span: Span, replacement: impl Into<Vec<u8>>) -> Finding {
        self.fix.push(Edit {
            span,
            replacement: replacement.into(),
        });
        self
    }

    /// A fix that replaces the text of the finding itself.
    pub(crate) fn replace(self, replacement: impl Into<Vec<u8>>) -> Finding {
        let span = self.span;
        self.edit(span, replacement)
    }

    pub(crate) fn fatal_if(self, is_fatal: bool) -> Finding {
        Finding { is_fatal, ..self }
    }

    pub(crate) fn fatal(self) -> Finding {
        self.fatal_if(true)
    }

    /// The finding concerns the move that is to be played in `position`.
    pub(crate) fn at_move(self, position: &Position) -> Finding {
        Finding {
            at_move: Some((position.fullmove_number(), position.turn())),
            ..self
        }
    }

    pub(crate) fn with_board(self, position: &Position) -> Finding {
        Finding {
            board: Some(Box::new(position.clone())),
            ..self
        }
    }

    /// As the option `repair` reports what it has put right.
    pub(crate) fn repaired(self) -> Finding {
        Finding {
            severity: Severity::Warning,
            message: format!("repaired: {}", self.message),
            ..self
        }
    }

    pub(crate) fn pending(self, pending: Pending) -> Finding {
        Finding {
            pending: Some(pending),
            ..self
        }
    }
}

/// One record's text, and what has been found in it so far.
pub(crate) struct Findings<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) settings: &'a Settings,
    list: Vec<Finding>,
    /// The rules that have spoken since the list became full.
    spent: Vec<&'static Rule>,
}

impl<'a> Findings<'a> {
    #[inline]
    pub(crate) fn new(text: &'a [u8], settings: &'a Settings) -> Findings<'a> {
        Findings {
            text,
            settings,
            list: Vec::new(),
            spent: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn wants(&self, rule: &Rule) -> bool {
        self.settings.levels.of(rule) != Level::Allow
    }

    #[cold]
    pub(crate) fn add(&mut self, mut finding: Finding) {
        let Some(severity) = self.settings.levels.of(finding.rule).severity() else {
            return;
        };
        if self.list.len() >= MAX_FINDINGS && !finding.is_fatal {
            if self.spent.contains(&finding.rule) {
                return;
            }
            self.spent.push(finding.rule);
            finding
                .message
                .push_str("; later findings of this rule in this record are not listed");
        }
        self.list.push(Finding {
            severity,
            ..finding
        });
    }

    /// Takes back the latest finding if it is of this rule and at this place, and says whether it
    /// was.
    pub(crate) fn retract(&mut self, rule: &Rule, span: Span) -> bool {
        self.list
            .pop_if(|latest| latest.rule == rule && latest.span == span)
            .is_some()
    }

    pub(crate) fn has(&self, rule: &Rule) -> bool {
        self.list.iter().any(|finding| finding.rule == rule)
    }

    /// Takes back the findings that have turned out to be symptoms of another.
    pub(crate) fn retract_all(&mut self, is_symptom: impl Fn(&Finding) -> bool) {
        self.list.retain(|finding| !is_symptom(finding));
    }

    /// Keeps these findings, but without their fixes.
    pub(crate) fn withhold_fixes(&mut self, is_in_doubt: impl Fn(&Finding) -> bool) {
        for finding in self.list.iter_mut().filter(|finding| is_in_doubt(finding)) {
            finding.fix.clear();
        }
    }

    /// The text at `span`, fit for a message.
    pub(crate) fn quote(&self, span: Span) -> String {
        excerpt(span.of(self.text))
    }

    #[inline]
    pub(crate) fn finish(mut self) -> Vec<Finding> {
        if self.list.len() > 1 {
            self.list.order_by_key(|finding| finding.span.start());
        }
        self.list
    }
}
