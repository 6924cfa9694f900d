//! The values of a group as bytes, so that a game of a known group costs no allocation.

use serde_json::Value as Cell;

use crate::fields::Value;

/// Each value is a byte for its type, then its text, and then this byte, which UTF-8 does not have.
const END_OF_VALUE: u8 = 0xff;

pub(super) fn encode(value: Value<'_>, key: &mut Vec<u8>) {
    key.push(match value {
        Value::Null | Value::Unfit => b'-',
        Value::Boolean(_) => b'b',
        Value::Integer(_) | Value::Numeral(_) | Value::Milliseconds(_) | Value::Float(_) => b'n',
        _ => b't',
    });
    value.write_plain(key);
    key.push(END_OF_VALUE);
}

pub(super) fn decode(key: &[u8]) -> impl Iterator<Item = Cell> {
    key.split(|&byte| byte == END_OF_VALUE).filter_map(|value| {
        let (kind, text) = value.split_first()?;
        let text = String::from_utf8_lossy(text);
        Some(match (kind, text.parse::<i64>()) {
            (b'-', _) => Cell::Null,
            (b'b', _) => Cell::Bool(text == "true"),
            (b'n', Ok(number)) => number.into(),
            (b'n', Err(_)) => text.parse::<f64>().ok().into(),
            _ => Cell::String(text.into_owned()),
        })
    })
}
