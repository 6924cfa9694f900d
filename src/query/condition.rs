//! `--where`: a field, an operator and a value.

use std::{cmp::Ordering, str::FromStr};

use regex::Regex;

use crate::{
    board::Ending,
    record::{Course, Item},
    syntax::{
        tag_value::{self, Date},
        text::decode,
    },
};

#[derive(Clone, Debug, PartialEq, Eq)]
enum Field {
    /// A tag or an opcode.
    Named(String),
    Player,
    Plies,
    Ending,
}

#[derive(Clone, Debug)]
enum Test {
    Matches(Regex),
    Equals(Value),
    /// Holds for these outcomes of comparing the field with the value.
    Orders(&'static [Ordering], Value),
}

#[derive(Clone, Debug)]
enum Value {
    Number(f64),
    Date(Date),
    Text(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    field: Field,
    test: Test,
    /// `!=`, which holds exactly where `=` does not, a missing tag included.
    is_negated: bool,
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(expression: &str) -> Result<Condition, String> {
        const SHAPE: &str =
            "an expression is a field, one of = != < <= > >= ~ and a value, as in 'WhiteElo>=2500'";
        let (name, rest) =
            expression.split_at(expression.find(['=', '!', '<', '>', '~']).ok_or(SHAPE)?);
        let operator = ["!=", "<=", ">=", "==", "=", "<", ">", "~"]
            .into_iter()
            .find(|operator| rest.starts_with(operator))
            .ok_or(SHAPE)?;
        let (name, text) = (name.trim(), unquoted(rest[operator.len()..].trim()));
        let field = match name {
            _ if name.is_empty()
                || name.contains(char::is_whitespace)
                || (operator == "=" && rest[1..].starts_with(['<', '>', '~'])) =>
            {
                return Err(SHAPE.to_owned());
            }
            "player" => Field::Player,
            "plies" => Field::Plies,
            "ending" => Field::Ending,
            _ => match ["player", "plies", "ending"].into_iter().find(|known| {
                name.starts_with(&known[..2]) && strsim::osa_distance(name, known) <= 2
            }) {
                Some(meant) => {
                    return Err(format!(
                        "there is no field `{name}`; did you mean `{meant}`?"
                    ));
                }
                None => Field::Named(name.to_owned()),
            },
        };
        let value = || Value::parse(&field, text);
        let test = match operator {
            "~" => Test::Matches(Regex::new(text).map_err(|error| error.to_string())?),
            "<" => Test::Orders(&[Ordering::Less], value()?),
            "<=" => Test::Orders(&[Ordering::Less, Ordering::Equal], value()?),
            ">" => Test::Orders(&[Ordering::Greater], value()?),
            ">=" => Test::Orders(&[Ordering::Greater, Ordering::Equal], value()?),
            _ => Test::Equals(value()?),
        };
        Ok(Condition {
            field,
            test,
            is_negated: operator == "!=",
        })
    }
}

fn unquoted(text: &str) -> &str {
    ['"', '\'']
        .into_iter()
        .find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(text)
}

/// Plain decimals only: `inf` and `1e5` are words.
fn number(text: &str) -> Option<f64> {
    text.trim()
        .bytes()
        .all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte))
        .then(|| text.trim().parse().ok())?
}

impl Value {
    fn parse(field: &Field, text: &str) -> Result<Value, String> {
        let text_value = || Value::Text(text.to_owned());
        match field {
            Field::Plies => {
                number(text).map(Value::Number).ok_or_else(|| format!("`plies` is a number, and `{text}` is not"))
            }
            Field::Ending if Ending::ALL.iter().any(|ending| ending.name() == text) => Ok(text_value()),
            Field::Ending => Err(format!("`ending` is one of {}", Ending::ALL.map(Ending::name).join(", "))),
            Field::Named(name)
                if name.to_ascii_lowercase().ends_with("date") && !tag_value::is_unknown(text.as_bytes()) =>
            {
                let date = Date::lenient(text.as_bytes()).filter(|date| date.year.is_some() && date.exists());
                date.map(Value::Date)
                    .ok_or_else(|| format!("`{text}` is not a date such as 2020.01.31, 2020.01 or 2020"))
            }
            Field::Named(name) if tag_value::is_numeric(name) && !tag_value::is_unknown(text.as_bytes()) => {
                number(text).map(Value::Number).ok_or_else(|| {
                    format!("`{name}` is a number, and `{text}` is not; give each condition its own --where")
                })
            }
            // Round 1.10 is the tenth board and not round 1.1.
            Field::Named(name) if name.eq_ignore_ascii_case("round") && text.contains('.') => Ok(text_value()),
            _ => Ok(number(text).map_or_else(text_value, Value::Number)),
        }
    }

    /// How `found` compares with this. `None` if it is no number or date where one is asked for.
    fn compare(&self, found: &str) -> Option<Ordering> {
        match self {
            Value::Number(wanted) => number(found)?.partial_cmp(wanted),
            Value::Text(wanted) => {
                let parts = |text: &str| {
                    text.split('.')
                        .map(|part| part.parse().ok())
                        .collect::<Option<Vec<u64>>>()
                };
                Some(
                    parts(wanted)
                        .and_then(|wanted| Some(parts(found)?.cmp(&wanted)))
                        .unwrap_or_else(|| found.cmp(wanted)),
                )
            }
            // As far as the wanted date goes, so `2020` is the whole year. An unknown part that would decide fails.
            Value::Date(wanted) => {
                let pairs = Date::lenient(found.as_bytes())?
                    .parts()
                    .into_iter()
                    .zip(wanted.parts().into_iter().map_while(|part| part));
                let mut orders = pairs.map(|(found, wanted)| found.map(|found| found.cmp(&wanted)));
                orders
                    .find(|order| *order != Some(Ordering::Equal))
                    .unwrap_or(Some(Ordering::Equal))
            }
        }
    }
}

impl Condition {
    fn needs_moves(&self) -> bool {
        matches!(self.field, Field::Plies | Field::Ending)
    }

    fn accepts(&self, found: &[u8]) -> bool {
        let found = decode(found);
        match &self.test {
            Test::Matches(pattern) => pattern.is_match(&found),
            Test::Equals(value) => value.compare(&found) == Some(Ordering::Equal),
            Test::Orders(accepted, value) => value
                .compare(&found)
                .is_some_and(|order| accepted.contains(&order)),
        }
    }

    fn accepts_named(&self, item: &Item<'_>, name: &[u8]) -> bool {
        match item {
            Item::Game(game) => game.value(name).is_some_and(|value| self.accepts(&value)),
            // `bm=Nf3` holds for `bm Nf3 e4`.
            Item::Position(line) => {
                line.operations
                    .find(line.text, name)
                    .is_some_and(|operation| {
                        let mut operands = line.operations.operands(operation).iter();
                        self.accepts(&line.operands_text(operation))
                            || operands.any(|operand| self.accepts(&operand.value(line.text)))
                    })
            }
            _ => false,
        }
    }

    fn holds(&self, item: &Item<'_>, course: Option<&Course>) -> bool {
        let is_accepted = match &self.field {
            Field::Named(name) => self.accepts_named(item, name.as_bytes()),
            Field::Player => {
                self.accepts_named(item, b"White") || self.accepts_named(item, b"Black")
            }
            Field::Plies => course.is_some_and(|course| {
                self.accepts(itoa::Buffer::new().format(course.plies).as_bytes())
            }),
            Field::Ending => course
                .and_then(|course| course.ending)
                .is_some_and(|ending| self.accepts(ending.name().as_bytes())),
        };
        is_accepted != self.is_negated
    }
}

/// Conditions that must all hold.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection(pub(crate) Vec<Condition>);

impl Selection {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `None` if the answer depends on moves that are in doubt. Tags are asked first, and may spare the replay.
    #[inline(always)]
    pub(crate) fn selects(&self, item: &Item<'_>) -> Option<bool> {
        if self.0.is_empty() {
            Some(true)
        } else {
            self.meets_conditions(item)
        }
    }

    fn meets_conditions(&self, item: &Item<'_>) -> Option<bool> {
        let of_kind = |needs_moves: bool| {
            self.0
                .iter()
                .filter(move |condition| condition.needs_moves() == needs_moves)
        };
        if matches!(item, Item::Unread { .. }) {
            return None;
        } else if !of_kind(false).all(|condition| condition.holds(item, None)) {
            return Some(false);
        } else if of_kind(true).next().is_none() {
            return Some(true);
        }
        let course = Course::of(item, |_| {})?;
        Some(of_kind(true).all(|condition| condition.holds(item, Some(&course))))
    }
}
