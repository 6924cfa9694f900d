//! Finding rules by their names.

use crate::{ParseError, Rule, Severity, lint::rules, syntax::text::excerpt};

impl Rule {
    /// Every rule, under the title of its family.
    pub fn families() -> &'static [(&'static str, &'static [&'static Rule])] {
        &rules::FAMILIES
    }

    /// Every rule.
    pub fn all() -> impl Iterator<Item = &'static Rule> {
        rules::all()
    }

    /// The one rule of this name, or those of a group such as `tournament`.
    pub fn named(name: &str) -> Result<&'static [&'static Rule], ParseError> {
        rules::selected(name).ok_or_else(|| {
            let message = format!("there is no rule `{}`", excerpt(name.as_bytes()));
            ParseError::syntax(0..name.len(), message).suggesting(name, rules::selectable_names())
        })
    }

    /// The name of its group, if it is in one.
    pub fn group(&self) -> Option<&'static str> {
        rules::group_of(self)
    }

    /// That of its findings by default. `None` for a rule that is off.
    pub fn severity(&self) -> Option<Severity> {
        self.level.severity()
    }
}
