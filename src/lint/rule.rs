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

/// Declared once, beside its check. `explain`, the configuration, SARIF and the manual all read
/// this.
#[derive(Debug)]
pub(crate) struct Rule {
    pub(crate) name: &'static str,
    pub(crate) level: Level,
    pub(crate) is_fixable: bool,
    pub(crate) summary: &'static str,
    pub(crate) explanation: &'static str,
    /// An input with this finding and no other, and the same input put right.
    pub(crate) bad: &'static str,
    pub(crate) good: &'static str,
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

        pub(super) static RULES: &[&$crate::lint::Rule] = &[$(&$constant),+];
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

    #[inline]
    pub(crate) fn of(&self, rule: &Rule) -> Level {
        self.0
            .iter()
            .find(|(set, _)| *set == rule)
            .map_or(rule.level, |(_, level)| *level)
    }
}
