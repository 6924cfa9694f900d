//! Walking Thrift's compact protocol, in which Parquet's footer and page headers are written.
//!
//! The Parquet crate acts on the sizes in them as it reads them, so they are looked at here first.

use std::io::{self, Read};

use super::corrupt;

const MAX_DEPTH: usize = 32;
/// The crate reserves memory for a whole list before it reads an item.
const MAX_ITEMS: u64 = 1_000_000;

/// What a field must hold. The crate reads a field by its number, whatever type the file gives it,
/// so with another type the crate would see other values than those that were checked.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Any,
    Bool,
    Byte,
    Int,
    Binary,
    /// The shapes of the fields from number 1 on.
    Struct(&'static [Shape]),
}

/// Gets each integer, and the length of each string, with the numbers of its struct and its field.
/// The outermost struct has the number 0.
pub(super) type Visit<'a> = &'a mut dyn FnMut((i16, i16), i64);

pub(super) const LIST: u8 = 9;
pub(super) const STRUCT: u8 = 12;

pub(super) fn byte(input: &mut impl Read) -> io::Result<u8> {
    let mut byte = [0];
    match input.read_exact(&mut byte) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Err(ends_early()),
        result => result.map(|()| byte[0]),
    }
}

pub(super) fn ends_early() -> io::Error {
    corrupt("a part of it ends too early")
}

/// Seven bits to a byte, the lowest first.
pub(super) fn unsigned(input: &mut impl Read) -> io::Result<u64> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = byte(input)?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(value);
        }
    }
    Err(corrupt("a number is too long"))
}

/// The lowest bit is the sign.
pub(super) fn signed(input: &mut impl Read) -> io::Result<i64> {
    let value = unsigned(input)?;
    Ok((value >> 1) as i64 ^ -((value & 1) as i64))
}

/// The number and the type of the field after the one numbered `last`, unless the struct ends.
pub(super) fn field(input: &mut impl Read, last: i16) -> io::Result<Option<(i16, u8)>> {
    let head = byte(input)?;
    let number = match (head >> 4, head & 15) {
        (_, 0) => return Ok(None),
        (0, _) => signed(input)?,
        (step, _) => i64::from(last) + i64::from(step),
    };
    let number = i16::try_from(number).map_err(|_| wrong_type())?;
    Ok(Some((number, head & 15)))
}

/// The length of a list, and the type of its items.
pub(super) fn list(input: &mut impl Read) -> io::Result<(u64, u8)> {
    let head = byte(input)?;
    let length = match head >> 4 {
        15 => unsigned(input)?,
        short => short.into(),
    };
    if length > MAX_ITEMS {
        return Err(corrupt(
            "its description has a list of over a million items",
        ));
    }
    Ok((length, head & 15))
}

/// Reads one value of the type `kind`.
pub(super) fn value(
    input: &mut impl Read,
    kind: u8,
    shape: Shape,
    visit: Visit<'_>,
) -> io::Result<()> {
    walk(input, kind, shape, (0, 0), 0, visit)
}

fn walk(
    input: &mut impl Read,
    kind: u8,
    shape: Shape,
    place: (i16, i16),
    depth: usize,
    visit: Visit<'_>,
) -> io::Result<()> {
    if depth > MAX_DEPTH {
        return Err(corrupt("its description is nested too deep"));
    }
    match (kind, shape) {
        (1 | 2, Shape::Any | Shape::Bool) => {}
        (3, Shape::Any | Shape::Byte) => _ = byte(input)?,
        (4..=6, Shape::Any | Shape::Int) => visit(place, signed(input)?),
        (7, Shape::Any) => skip(input, 8)?,
        (8, Shape::Any | Shape::Binary) => {
            let length = unsigned(input)?;
            skip(input, length)?;
            visit(place, length as i64);
        }
        (LIST | 10, Shape::Any) => {
            let (length, item) = list(input)?;
            // In a list, a boolean takes a byte.
            let item = if matches!(item, 1 | 2) { 3 } else { item };
            for _ in 0..length {
                walk(input, item, shape, place, depth + 1, visit)?;
            }
        }
        (STRUCT, Shape::Any | Shape::Struct(_)) => {
            let mut last = 0;
            while let Some((number, kind)) = field(input, last)? {
                let known = match (shape, number) {
                    (Shape::Struct(shapes), 1..) => shapes.get(number as usize - 1).copied(),
                    _ => None,
                };
                let place = (place.1, number);
                match known {
                    Some(shape) => walk(input, kind, shape, place, depth + 1, visit)?,
                    None => walk(input, kind, Shape::Any, place, depth + 1, &mut |_, _| {})?,
                }
                last = number;
            }
        }
        _ => return Err(wrong_type()),
    }
    Ok(())
}

pub(super) fn wrong_type() -> io::Error {
    corrupt("its description has a value of the wrong type")
}

fn skip(input: &mut impl Read, length: u64) -> io::Result<()> {
    if io::copy(&mut input.take(length), &mut io::sink())? < length {
        return Err(ends_early());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{Shape::*, *};

    fn numbers(mut bytes: &[u8], shape: Shape) -> io::Result<Vec<((i16, i16), i64)>> {
        let mut found = Vec::new();
        value(&mut bytes, STRUCT, shape, &mut |at, n| found.push((at, n))).map(|()| found)
    }

    #[test]
    fn known_fields_are_visited_and_must_have_their_type() {
        // 1: -2; 2: { 1: 150 }; 3: "ab"; 4: 9
        let bytes = b"\x15\x03\x1c\x15\xac\x02\0\x18\x02ab\x15\x12\0";
        let found = numbers(bytes, Struct(&[Int, Struct(&[Int]), Binary])).unwrap();
        assert_eq!(found, [((0, 1), -2), ((2, 1), 150), ((0, 3), 2)]);
        assert!(numbers(bytes, Struct(&[Binary])).is_err());
        assert!(numbers(&bytes[..9], Any).is_err());
    }

    #[test]
    fn endless_nesting_is_an_error() {
        assert!(numbers(&[0x1c; 1 << 20], Any).is_err());
    }
}
