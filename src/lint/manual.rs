//! Runs the examples of every rule, and holds `docs/rules.md` to the declarations.

use std::{collections::HashSet, fmt::Write, fs, path::Path};

use super::{Level, Rule, Settings, fix, rules};
use crate::{
    EnPassantMode, Severity, Validator,
    record::{Items, ReadOptions},
    syntax::sniff::sniff,
};

/// The rules that an example breaks, with `rule` turned on.
fn broken_rules(rule: &Rule, example: &str) -> Vec<&'static str> {
    let mut validator = Validator::new()
        .level(rule.name, Some(Severity::Error))
        .unwrap();
    if *rule == rules::position::EN_PASSANT_CONVENTION {
        validator = validator.en_passant(EnPassantMode::Legal);
    }
    let example = example.replace("((( ... )))", &("(1. d4 ".repeat(1001) + &")".repeat(1001)));
    let mut names = Vec::new();
    validator
        .validate(format!("{example}\n").as_bytes(), |diagnostic| {
            names.push(diagnostic.rule)
        })
        .unwrap();
    names
}

#[test]
fn a_bad_example_breaks_its_rule_alone_and_a_good_one_breaks_none() {
    // The examples about a table need the engine, whose tests run them.
    for rule in rules::all().filter(|rule| **rule != rules::table::MALFORMED_ROW) {
        assert_eq!(broken_rules(rule, rule.bad), [rule.name], "the bad example");
        assert_eq!(
            broken_rules(rule, rule.good),
            [""; 0],
            "the good example of {}",
            rule.name
        );
    }
}

#[test]
fn fixing_a_bad_example_gives_the_good_one_or_leaves_it() {
    for rule in rules::all() {
        let Some(Ok(notation)) = sniff(rule.bad.as_bytes(), true) else {
            continue;
        };
        let mut items = Items::default();
        let fixed = fix::fix_record(
            &items.first(rule.bad.as_bytes(), notation, ReadOptions::default()),
            &Settings::default(),
        );
        let fixed = fixed.map(|fixed| String::from_utf8(fixed.text).unwrap());
        assert_eq!(
            fixed.as_deref(),
            rule.is_fixable.then_some(rule.good),
            "{}",
            rule.name
        );
    }
}

#[test]
fn names_are_unique() {
    let mut names = HashSet::new();
    assert!(rules::all().all(|rule| names.insert(rule.name)));
}

fn page() -> Result<String, std::fmt::Error> {
    let mut page = String::from(
        "# Rules\n\n<!-- Generated from src/lint/rules. To update: UPDATE_DOCS=1 cargo test --lib \
         manual -->\n\nAn **error** means that the text is unreadable, has more than one meaning, \
         or says something false. A **warning** means\nthat it has one reading, but is not written \
         as the standard says, or is suspicious. Rules that are **off** cover everyday\nhabits. \
         [Validating](validate.md) says how to change a level, and `chesskit explain RULE` prints \
         an entry of this page.\n\n| Rule | Default | `--fix` | Summary |\n|---|---|---|---|\n",
    );
    for rule in rules::all() {
        writeln!(
            page,
            "| [{0}](#{0}) | {1} | {2} | {3} |",
            rule.name,
            rule.level,
            if rule.is_fixable { "yes" } else { "" },
            rule.summary
        )?;
    }
    for (family, rules) in rules::FAMILIES {
        writeln!(page, "\n## {family}")?;
        if let Some(group) = rules::group_of(rules[0]) {
            writeln!(
                page,
                "\n`--warn {group}` turns them all on. [For arbiters](arbiters.md) shows them at \
                 work."
            )?;
        }
        for rule in rules {
            let remark = if rule.level == Level::Allow {
                " Off by default."
            } else {
                ""
            };
            writeln!(
                page,
                "\n### {}\n\n{}.{remark} {}",
                rule.name, rule.summary, rule.explanation
            )?;
            writeln!(
                page,
                "\nWrong:\n\n```text\n{}\n```\n\nRight:\n\n```text\n{}\n```",
                rule.bad, rule.good
            )?;
        }
    }
    Ok(page)
}

#[test]
fn the_manual_is_up_to_date() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/rules.md");
    let page = page().unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "docs/rules.md is stale; run UPDATE_DOCS=1 cargo test --lib manual"
    );
}
