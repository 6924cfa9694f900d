//! As much of Parquet's encodings as tells how long a page's lists and strings are.

use std::io;

use super::{
    corrupt,
    thrift::{ends_early, signed, unsigned},
};

pub(super) fn take<'a>(input: &mut &'a [u8], length: u64) -> io::Result<&'a [u8]> {
    let length = usize::try_from(length).unwrap_or(usize::MAX);
    input.split_off(..length).ok_or_else(ends_early)
}

/// Takes bytes that follow their length, as a plain string or a page's levels do.
pub(super) fn take_counted<'a>(input: &mut &'a [u8]) -> io::Result<&'a [u8]> {
    let (length, rest) = input.split_first_chunk().ok_or_else(ends_early)?;
    *input = rest;
    take(input, u32::from_le_bytes(*length).into())
}

/// The length of the longest of a page's plain strings.
pub(super) fn longest_plain(mut values: &[u8]) -> u64 {
    let lengths = std::iter::from_fn(|| Some(take_counted(&mut values).ok()?.len()));
    lengths.max().unwrap_or(0) as u64
}

/// One of the numbers of `width` bits, at most 32, that are packed from the lowest bit on.
fn unpack(packed: &[u8], width: u64, index: u64) -> u32 {
    let bit = index * width;
    let bytes = packed.iter().skip((bit / 8) as usize).take(5).rev();
    let window = bytes.fold(0, |window, &byte| window << 8 | u64::from(byte));
    ((window >> (bit % 8)) & ((1 << width) - 1)) as u32
}

/// Gives each of `count` levels with the number of times that it is repeated.
pub(super) fn visit_levels(
    mut input: &[u8],
    max_level: i16,
    mut count: u64,
    mut visit: impl FnMut(u32, u64),
) -> io::Result<()> {
    let width = u64::from(i16::BITS - max_level.leading_zeros());
    while count > 0 {
        let head = unsigned(&mut input)?;
        let is_packed = head & 1 == 1;
        let length = (head >> 1).saturating_mul(if is_packed { 8 } else { 1 });
        let length = length.min(count);
        if is_packed {
            let packed = take(&mut input, (length * width).div_ceil(8))?;
            (0..length).for_each(|index| visit(unpack(packed, width, index), 1));
        } else {
            let level = take(&mut input, width.div_ceil(8))?;
            visit(unpack(level, 8 * level.len() as u64, 0), length);
        }
        count -= length;
    }
    Ok(())
}

/// Takes at most `max_count` lengths that are stored as differences, and gives the largest.
pub(super) fn longest_delta(input: &mut &[u8], max_count: u64) -> io::Result<u64> {
    // A page of nulls may have no values at all.
    if input.is_empty() {
        return Ok(0);
    }
    let (block_size, parts, count) = (unsigned(input)?, unsigned(input)?, unsigned(input)?);
    let part_size = block_size.checked_div(parts).unwrap_or(0);
    if count > max_count || part_size == 0 {
        return Err(corrupt("a page has more strings than it can hold"));
    }
    let mut length = signed(input)? as u32;
    let mut longest = length;
    let mut left = count.saturating_sub(1);
    while left > 0 {
        let least_step = signed(input)? as u32;
        for &width in take(input, parts)? {
            if left == 0 {
                break;
            } else if width > 32 {
                return Err(corrupt("a string's length has too many bits"));
            }
            let packed = take(input, part_size.saturating_mul(width.into()) / 8)?;
            for index in 0..part_size.min(left) {
                let step = unpack(packed, width.into(), index);
                length = length.wrapping_add(least_step).wrapping_add(step);
                longest = longest.max(length);
            }
            left -= part_size.min(left);
        }
    }
    Ok(longest.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_are_runs_or_packed() {
        // The packed numbers 0 to 7 are the example of Parquet's specification.
        let bytes = [0xc8, 0x01, 5, 3, 0b1000_1000, 0b1100_0110, 0b1111_1010];
        let mut found = Vec::new();
        visit_levels(&bytes, 7, 107, |level, times| found.push((level, times))).unwrap();
        let packed = (0..7).map(|level| (level, 1));
        assert_eq!(
            found,
            [(5, 100)].into_iter().chain(packed).collect::<Vec<_>>()
        );
        assert!(visit_levels(&bytes, 7, 109, |_, _| {}).is_err());
    }

    #[test]
    fn differences_add_up() {
        // 3, 1, 2, 3, 4: the least step is -2, and the steps lie 0, 3, 3 and 3 above it.
        let bytes = [8, 1, 5, 6, 3, 2, 0b1111_1100, 0, b'x'];
        let mut input = &bytes[..];
        assert_eq!(
            (longest_delta(&mut input, 5).unwrap(), input),
            (4, &b"x"[..])
        );
        assert!(longest_delta(&mut &bytes[..], 4).is_err());
    }
}
