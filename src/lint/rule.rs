//! What a rule is, and at which level each is reported.

use std::fmt;

use super::Severity;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Allow,
    Warn,
    Deny,
}

impl Level {
    pub(crate) fn severity(self) -> Option<Severity> {
        match self {
            Level::Allow => None,
            Level::Warn => Some(Severity::Warning),
            Level::Deny => Some(Severity::Error),
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.severity() {
            Some(severity) => severity.fmt(formatter),
            None => formatter.write_str("off"),
        }
    }
}

/// A rule of validation. Each is declared once, beside its check.
///
/// ```
/// use chesskit::{Rule, Severity};
///
/// let rule = Rule::named("illegal-move")?[0];
/// assert_eq!((rule.severity(), rule.is_fixable), (Some(Severity::Error), false));
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Debug)]
pub struct Rule {
    /// The name that findings give.
    pub name: &'static str,
    pub(crate) level: Level,
    /// Whether its findings can be fixed without asking.
    pub is_fixable: bool,
    /// What it finds, in one line.
    pub summary: &'static str,
    /// Why that matters, and what to do. It may name flags of the command line.
    pub explanation: &'static str,
    /// An input with this finding and no other.
    pub bad: &'static str,
    /// The same input, put right.
    pub good: &'static str,
}

impl PartialEq for Rule {
    #[inline]
    fn eq(&self, other: &Rule) -> bool {
        std::ptr::eq(self, other)
    }
}

/// Declares the rules of one family, and `RULES`, the list of them.
macro_rules! rules {
    (@fixable) => { false };
    (@fixable fixable) => { true };
    ($($constant:ident = $name:literal, $level:ident $(, $fixable:ident)? {
        summary: $summary:literal,
        explanation: $explanation:literal,
        bad: $bad:expr,
        good: $good:expr,
    })+) => {
        $(pub(crate) static $constant: $crate::lint::Rule = $crate::lint::Rule {
            name: $name,
            level: $crate::lint::Level::$level,
            is_fixable: $crate::lint::rule::rules!(@fixable $($fixable)?),
            summary: $summary,
            explanation: $explanation,
            bad: $bad,
            good: $good,
        };)+

        pub(crate) static RULES: &[&$crate::lint::Rule] = &[$(&$constant),+];
    };
}

pub(super) use rules;

/// The levels that the user has set. The last setting of a rule wins.
#[derive(Clone, Debug, Default)]
pub(crate) struct Levels(Vec<(&'static Rule, Level)>);

impl Levels {
    pub(crate) fn set(&mut self, rule: &'static Rule, level: Level) {
        self.0.retain(|(earlier, _)| *earlier != rule);
        self.0.push((rule, level));
    }

    pub(crate) fn set_all(&mut self, rules: &[&'static Rule], level: Level) {
        for rule in rules {
            self.set(rule, level);
        }
    }

    pub(crate) fn extend(&mut self, later: &Levels) {
        later
            .0
            .iter()
            .for_each(|&(rule, level)| self.set(rule, level));
    }

    /// Whether the user has asked for any of these rules.
    #[inline]
    pub(crate) fn turns_on_any(&self, rules: &[&Rule]) -> bool {
        self.0
            .iter()
            .any(|(rule, level)| *level != Level::Allow && rules.contains(rule))
    }

    /// Whether the user has asked for a rule that is off by default, and is not among `except`.
    pub(crate) fn turns_on_optional_rule(&self, except: &[&Rule]) -> bool {
        self.0.iter().any(|(rule, level)| {
            rule.level == Level::Allow && *level != Level::Allow && !except.contains(rule)
        })
    }

    #[inline]
    pub(crate) fn of(&self, rule: &Rule) -> Level {
        self.0
            .iter()
            .find(|(set, _)| *set == rule)
            .map_or(rule.level, |(_, level)| *level)
    }
}
