//! Numbers and strings as an index stores them.

use std::io;

use crate::jobs::input::Extent;

/// No size or count in an index reaches this, so adding some of them cannot overflow.
const TOO_LARGE: u64 = 1 << 49;

pub(super) fn damaged() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "is damaged")
}

/// Seven bits to a byte, lowest first. A set high bit says that more follow.
#[inline]
pub(super) fn put_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub(super) fn put_string(out: &mut Vec<u8>, string: &[u8]) {
    put_number(out, string.len() as u64);
    out.extend_from_slice(string);
}

/// Nearly every extent is of one record, so one bit beside the lines says that.
pub(super) fn put_extent(out: &mut Vec<u8>, extent: Extent) {
    put_number(out, extent.bytes);
    put_number(out, 2 * extent.lines + u64::from(extent.records != 1));
    if extent.records != 1 {
        put_number(out, extent.records);
    }
}

/// The bytes that are still to be read.
pub(super) struct Unread<'a>(pub(super) &'a [u8]);

impl<'a> Unread<'a> {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(super) fn number(&mut self) -> io::Result<u64> {
        let mut number = 0;
        for shift in (0..TOO_LARGE.ilog2()).step_by(7) {
            let [byte] = self.array()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(damaged())
    }

    #[inline]
    pub(super) fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let (array, rest) = self.0.split_first_chunk().ok_or_else(damaged)?;
        self.0 = rest;
        Ok(*array)
    }

    #[inline]
    pub(super) fn string(&mut self) -> io::Result<&'a [u8]> {
        let length = self.number()?.try_into().map_err(|_| damaged())?;
        self.0.split_off(..length).ok_or_else(damaged)
    }

    #[inline]
    pub(super) fn extent(&mut self) -> io::Result<Extent> {
        let (bytes, lines) = (self.number()?, self.number()?);
        Ok(Extent {
            bytes,
            lines: lines / 2,
            records: if lines % 2 == 1 { self.number()? } else { 1 },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The example is that of LEB128 in the DWARF standard.
    #[test]
    fn numbers_are_leb128() {
        let mut bytes = Vec::new();
        put_number(&mut bytes, 12857);
        assert_eq!(bytes, [0xb9, 0x64]);
        assert_eq!(Unread(&bytes).number().unwrap(), 12857);
    }

    #[test]
    fn what_is_cut_off_or_too_large_is_damage() {
        assert!(Unread(&[0x80]).number().is_err());
        assert!(Unread(&[0xff; 20]).number().is_err());
        assert!(Unread(&[3, b'a', b'b']).string().is_err());
    }
}
