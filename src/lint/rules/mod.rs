//! The rules, one file to a family. Each is declared beside its check.

pub(crate) mod annotations;
mod fields;
pub(crate) mod input;
pub(crate) mod markup;
pub(crate) mod moves;
pub(crate) mod operations;
pub(crate) mod position;
pub(crate) mod results;
pub(crate) mod spelling;
pub(crate) mod structure;
pub(crate) mod table;
pub(crate) mod tags;
pub(crate) mod tournament;

use super::Rule;

/// Every rule, under its family's title.
pub(crate) static FAMILIES: [(&str, &[&Rule]); 13] = [
    ("Inputs", input::RULES),
    ("Structure", structure::RULES),
    ("Pasted text", markup::RULES),
    ("Moves", moves::RULES),
    ("Spelling of moves", spelling::RULES),
    ("Comments and NAGs", annotations::RULES),
    ("Tags", tags::RULES),
    ("Results", results::RULES),
    ("FEN fields", fields::RULES),
    ("Positions", position::RULES),
    ("EPD operations", operations::RULES),
    ("Tables", table::RULES),
    ("Tournaments", tournament::RULES),
];

/// Names that stand for several rules wherever a level is set.
pub(crate) static GROUPS: [(&str, &[&Rule]); 1] = [("tournament", tournament::RULES)];

pub(crate) fn all() -> impl Iterator<Item = &'static Rule> {
    FAMILIES.iter().flat_map(|(_, rules)| rules.iter().copied())
}

pub(crate) fn named(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}

/// The rules of a group, or the one rule of that name.
pub(crate) fn selected(name: &str) -> Option<&'static [&'static Rule]> {
    if let Some((_, rules)) = GROUPS.iter().find(|(group, _)| *group == name) {
        return Some(rules);
    }
    let mut rules = FAMILIES.iter().flat_map(|(_, rules)| rules.iter());
    rules
        .find(|rule| rule.name == name)
        .map(std::slice::from_ref)
}

pub(crate) fn group_of(rule: &Rule) -> Option<&'static str> {
    let group = GROUPS.iter().find(|(_, rules)| rules.contains(&rule));
    group.map(|(name, _)| *name)
}

/// All that `selected` knows.
pub(crate) fn selectable_names() -> impl Iterator<Item = &'static str> {
    let groups = GROUPS.iter().map(|(name, _)| *name);
    all().map(|rule| rule.name).chain(groups)
}

/// Whether the option `repair` puts right what the rule reports: a right that the board rules out,
/// or a mark that is false.
pub(crate) fn is_repairable(rule: &Rule) -> bool {
    use {position::*, spelling::*};
    [
        &STALE_CASTLING,
        &INVALID_EN_PASSANT,
        &FALSE_CAPTURE,
        &FALSE_CHECK,
        &FALSE_EN_PASSANT,
    ]
    .contains(&rule)
}
