//! Which values a field can be compared with.

use super::{
    comparison::{Check, Comparison, Operator},
    compile::{at, fault},
    error::Fault,
    grammar::{Expression, Kind},
    operand::Operand,
    regexes::RegexBudget,
};
use crate::fields::{Field, FieldType, Scale, number};

pub(super) fn meeting(
    operands: Vec<Operand>,
    operator: Operator,
    text: &str,
    value: &Expression,
    regexes: &mut RegexBudget,
) -> Result<Vec<Comparison>, Fault> {
    let mut comparisons = Vec::new();
    for operand in operands {
        let is_quoted = matches!(value.kind, Kind::Text(_));
        let name = operand.field.name();
        let check = at(value, Check::new(&operand.field, operator, text, regexes))?;
        match operand.field.scale() {
            Scale::Number if is_quoted && !operator.is_regex() => {
                return fault(value, format!("`{name}` is a number, and this is text"));
            }
            Scale::Mixed if !is_quoted && operator.is_ordered() && holds_words(&operand.field) => {
                return fault(value, format!("`{name}` is text, and this is a number"));
            }
            Scale::Text | Scale::Words if !is_quoted => {
                return fault(
                    value,
                    format!("`{name}` is text, which goes in double quotes"),
                );
            }
            _ => comparisons.push(Comparison::Meets(operand, check)),
        }
    }
    Ok(comparisons)
}

pub(super) fn is_number(field: &Field) -> bool {
    matches!(field.field_type(), FieldType::Integer | FieldType::Float)
}

pub(super) fn may_be_number(field: &Field) -> bool {
    is_number(field)
        || (matches!(field.scale(), Scale::Mixed | Scale::Round) && !holds_words(field))
}

/// Only in this spelling, since a table's column `white` may well hold a count.
fn holds_words(field: &Field) -> bool {
    const TAGS: [&str; 8] = [
        "Event",
        "Site",
        "White",
        "Black",
        "ECO",
        "Opening",
        "Termination",
        "Variant",
    ];
    field.tag_name().is_some_and(|name| TAGS.contains(&name))
}

/// `Result = 1-0` and `TimeControl = 180+2` are no arithmetic, though `WhiteElo = 2500-100` is.
pub(super) fn takes_as_written(field: &Field, numerals: &str) -> bool {
    number(numerals).is_some() || !is_number(field)
}

/// `Result = 1/2-1/2`, `TimeControl = 40/7200` and `Date = 2020/01/31` are no divisions.
pub(super) fn has_slashes(field: &Field, value: &str) -> bool {
    let is_result = field.name().eq_ignore_ascii_case("result");
    (is_result || matches!(field.scale(), Scale::TimeControl | Scale::Date))
        && value
            .chars()
            .all(|next| next.is_ascii_digit() || "./+-".contains(next))
}

/// For two fields that are not numbers.
pub(super) fn can_compare(left: &Field, operator: Operator, right: &Field) -> Result<(), String> {
    let (name, other) = (left.name(), right.name());
    let is_tag = |field: &Field| field.tag_name().is_some();
    match (left.scale(), right.scale()) {
        // `side = white` would read the tag White.
        (Scale::Choice(_), _) if is_tag(right) => {
            Err(format!("text goes in double quotes: \"{other}\""))
        }
        (_, Scale::Choice(_)) if is_tag(left) => {
            Err(format!("text goes in double quotes: \"{name}\""))
        }
        (Scale::Boolean | Scale::Choice(_), _) if operator.is_ordered() => {
            Err(format!("the values of `{name}` have no order; use = or !="))
        }
        (Scale::Choice(these), Scale::Choice(those))
            if these.iter().any(|choice| those.contains(choice)) =>
        {
            Ok(())
        }
        (Scale::Boolean, Scale::Boolean) => Ok(()),
        (Scale::Boolean | Scale::Choice(_) | Scale::Number, _)
        | (_, Scale::Boolean | Scale::Choice(_) | Scale::Number) => Err(format!(
            "`{name}` and `{other}` hold different kinds of value"
        )),
        _ => Ok(()),
    }
}
