//! A field in a condition, whose value may be seen from the other side.

use super::comparison::Check;
use crate::{
    fields::{Field, FieldType, Per, Target, Value, View, number},
    record::Item,
    syntax::text::decode,
    write,
};

/// A field in a condition.
#[derive(Clone, Debug)]
pub(super) struct Operand {
    pub(super) field: Field,
    /// Colours are swapped and ranks mirrored, as inside `flip`.
    pub(super) is_flipped: bool,
}

impl Operand {
    pub(super) fn new(field: Field) -> Operand {
        Operand {
            field,
            is_flipped: false,
        }
    }

    pub(super) fn can_flip(&self) -> bool {
        self.field.tag_name().is_none()
            && matches!(self.field.name(), "side" | "winner" | "san" | "uci")
    }

    #[inline]
    fn value<'s>(&self, view: &View<'_>, scratch: &'s mut Vec<u8>) -> Value<'s> {
        if !self.is_flipped {
            return match self.field.read(view, scratch) {
                // A position line is a game without moves.
                Value::Null if view.facts.is_some() && self.field.name() == "plies" => {
                    Value::Integer(0)
                }
                value => value,
            };
        }
        let mirror = |byte: &u8| match byte {
            b'1'..=b'8' => b'1' + b'8' - byte,
            _ => *byte,
        };
        match self.field.read(view, scratch) {
            Value::Notation(b"white") => Value::Notation(b"black"),
            Value::Notation(b"black") => Value::Notation(b"white"),
            Value::Notation(written) => {
                *scratch = written.iter().map(mirror).collect();
                Value::Notation(scratch)
            }
            _ => Value::Null,
        }
    }

    /// A tag as it is written.
    pub(super) fn text(&self, view: &View<'_>, scratch: &mut Vec<u8>) -> Option<String> {
        if self.field.tag_name().is_some() {
            return self.field.text(view);
        }
        match self.value(view, scratch) {
            Value::Null | Value::Unfit => None,
            value => Some(write::to_string(|out| value.write_plain(out))),
        }
    }

    #[inline]
    pub(super) fn number(&self, view: &View<'_>, scratch: &mut Vec<u8>) -> Option<f64> {
        match self.field.tag_name() {
            Some(name) => view.record.number(&view.record.named(name)?),
            None => as_number(self.value(view, scratch)),
        }
    }

    pub(super) fn is_true(&self, view: &View<'_>, scratch: &mut Vec<u8>) -> bool {
        match self.value(view, scratch) {
            Value::Null | Value::Unfit | Value::Integers([]) | Value::Words([]) => false,
            Value::Boolean(truth) => truth,
            Value::Numeral(text) | Value::Text(text) if self.field.tag_name().is_some() => {
                !text.eq_ignore_ascii_case(b"false") && number(&decode(text)) != Some(0.0)
            }
            value => as_number(value) != Some(0.0),
        }
    }

    /// A list meets the check if all of it or any one item does, so `bm=Nf3` holds for `bm Nf3 e4`.
    pub(super) fn meets(&self, check: &Check, view: &View<'_>, scratch: &mut Vec<u8>) -> bool {
        if let Some(name) = self.field.tag_name() {
            let Some(named) = view.record.named(name) else {
                return false;
            };
            if let (Some(row), Check::Order(operator, Target::Number(wanted))) =
                (view.record.place.row, check)
            {
                match view.record.number(&named) {
                    Some(found) => return operator.accepts(found.partial_cmp(wanted)),
                    // It could be either of two numbers, as `1.500` could.
                    None if row.has_decimal_comma && number(&decode(&named.text)).is_some() => {
                        return false;
                    }
                    None => {}
                }
            }
            let line = view.record.item.text();
            return check.accepts(&named.text)
                || named
                    .operands
                    .iter()
                    .any(|operand| check.accepts(&operand.value(line)));
        }
        // For a game, `fen` is the tag in lower case.
        if matches!(view.record.item, Item::Game(_)) && self.field.name() == "fen" {
            return view
                .record
                .named("FEN")
                .is_some_and(|tag| check.accepts(&tag.text));
        }
        let value = self.value(view, scratch);
        if let (Some(found), Check::Order(operator, Target::Number(wanted))) =
            (as_number(value), check)
        {
            return operator.accepts(found.partial_cmp(wanted));
        }
        match value {
            Value::Null | Value::Unfit => false,
            Value::Boolean(truth) => check.accepts(if truth { b"true" } else { b"false" }),
            Value::Text(text) | Value::Notation(text) | Value::Json(text) => check.accepts(text),
            Value::Words(list) | Value::Integers(list) => {
                check.accepts(list)
                    || list
                        .split(|&byte| byte == b' ')
                        .any(|item| check.accepts(item))
            }
            _ => check.accepts(write::to_string(|out| value.write_plain(out)).as_bytes()),
        }
    }
}

#[inline]
fn as_number(value: Value<'_>) -> Option<f64> {
    match value {
        Value::Integer(number) => Some(number as f64),
        Value::Milliseconds(time) => Some(time as f64 / 1000.0),
        _ => None,
    }
}

/// The fields that a name stands for in a condition, of which any one has to meet it.
pub(super) fn operands(name: &str) -> Result<Vec<Operand>, String> {
    if name == "player" {
        return Ok(["White", "Black"]
            .map(|tag| Operand::new(Field::tag(tag)))
            .to_vec());
    }
    let field = Field::parse(name, Per::Ply).map_err(|error| error.to_string())?;
    if field.field_type() == FieldType::Board {
        return Err(format!(
            "`{name}` cannot be compared; a query asks for men as in P[d4] or pattern(...)"
        ));
    }
    Ok(vec![Operand::new(field)])
}
