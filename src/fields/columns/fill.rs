//! Adding a block of up to 64 rows to a batch, in which each column goes at its own pace.

use super::{Columns, Value, Values};

/// So many rows have their validity in one word.
pub(in crate::fields) const MAX_ROWS: usize = u64::BITS as usize;

impl Columns {
    /// Gives a column its value for a row of the block. False if the row gets a null.
    #[inline(always)]
    pub(in crate::fields) fn put(&mut self, column: usize, row: usize, value: Value<'_>) -> bool {
        self.columns[column].push(self.rows + row, value, &mut self.size)
    }

    #[inline(always)]
    pub(in crate::fields) fn has_text(&self, column: usize) -> bool {
        matches!(self.columns[column].values, Values::Text { .. })
    }

    #[inline(always)]
    pub(in crate::fields) fn has_boards(&self, column: usize) -> bool {
        matches!(self.columns[column].values, Values::Board(_))
    }

    /// As `put` for a column of text, without a copy. A batch is passed on long before such short
    /// texts could overflow an offset.
    #[inline(always)]
    pub(in crate::fields) fn append_text(
        &mut self,
        column: usize,
        append: impl FnOnce(&mut Vec<u8>),
    ) {
        if let Values::Text { offsets, bytes } = &mut self.columns[column].values {
            let start = bytes.len();
            append(bytes);
            self.size += bytes.len() - start;
            offsets.push(bytes.len() as i32);
        }
    }

    /// As `put` for a column of boards, without a copy.
    #[inline(always)]
    pub(in crate::fields) fn append_board(
        &mut self,
        column: usize,
        append: impl FnOnce(&mut Vec<u8>),
    ) {
        if let Values::Board(bytes) = &mut self.columns[column].values {
            append(bytes);
            self.size += 64;
        }
    }

    /// Says which of the `count` rows of the block are null in a column, by a bit for each.
    pub(in crate::fields) fn put_nulls(&mut self, column: usize, count: usize, nulls: u64) {
        let validity = &mut self.columns[column].validity;
        push_bits(validity, self.rows, all_set(count) ^ nulls, count);
    }

    /// Gives a column one value in all `count` rows of the block, with its validity. False if the
    /// value does not fit.
    pub(in crate::fields) fn put_same(
        &mut self,
        column: usize,
        count: usize,
        value: Value<'_>,
    ) -> bool {
        let (first, end) = (self.rows, self.rows + count);
        let is_present = self.put(column, 0, value);
        match &mut self.columns[column].values {
            Values::Integer(numbers) => numbers.resize(end, numbers[first]),
            Values::Float(numbers) => numbers.resize(end, numbers[first]),
            _ => (1..count).for_each(|row| _ = self.put(column, row, value)),
        }
        self.put_nulls(column, count, if is_present { 0 } else { all_set(count) });
        is_present || matches!(value, Value::Null)
    }

    /// Counts the rows that every column has been given.
    #[inline]
    pub(in crate::fields) fn end_rows(&mut self, count: usize) {
        self.rows += count;
        self.size += 8 * self.columns.len() * count;
    }
}

/// A word with its lowest bits set, from 1 to 64 of them.
fn all_set(count: usize) -> u64 {
    u64::MAX >> (MAX_ROWS - count)
}

/// Appends the lowest `count` bits of `more`, whose other bits are 0, to `length` bits.
fn push_bits(bits: &mut Vec<u8>, length: usize, more: u64, count: usize) {
    let used = length % 8;
    let last = bits.pop_if(|_| used > 0).unwrap_or(0);
    let joined = u128::from(last) | u128::from(more) << used;
    bits.extend_from_slice(&joined.to_le_bytes()[..(used + count).div_ceil(8)]);
}

#[cfg(test)]
mod tests {
    use super::{super::push_bit, *};

    #[test]
    fn bits_in_words_are_the_bits_one_by_one() {
        let (mut in_words, mut one_by_one, mut length) = (Vec::new(), Vec::new(), 0);
        for count in [1, 64, 7, 8, 3, 64, 63, 2] {
            let word = 0x9e37_79b9_7f4a_7c15 & all_set(count);
            push_bits(&mut in_words, length, word, count);
            for index in 0..count {
                push_bit(&mut one_by_one, length + index, word >> index & 1 == 1);
            }
            length += count;
            assert_eq!(in_words, one_by_one);
        }
    }
}
