//! Places in a record.

use std::ops::Range;

/// A range of bytes, counted from the start of its record. The size limit on records keeps it
/// within 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) const EMPTY: Span = Span { start: 0, end: 0 };

    #[inline]
    pub(crate) fn new(start: usize, end: usize) -> Span {
        debug_assert!(start <= end);
        Span {
            start: start as u32,
            end: end as u32,
        }
    }

    /// What a parser consumed from `text` in going from the remainder `before` to the remainder
    /// `after`.
    #[inline]
    pub(crate) fn consumed(text: &[u8], before: &[u8], after: &[u8]) -> Span {
        Span::new(text.len() - before.len(), text.len() - after.len())
    }

    #[inline]
    pub(crate) fn start(self) -> usize {
        self.start as usize
    }

    #[inline]
    pub(crate) fn end(self) -> usize {
        self.end as usize
    }

    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    #[inline]
    pub(crate) fn of(self, text: &[u8]) -> &[u8] {
        &text[self.range()]
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn through(self, last: Span) -> Span {
        Span {
            start: self.start,
            end: last.end,
        }
    }

    /// The same place, counted from the start of the text in which `outer` lies.
    pub(crate) fn within(self, outer: Span) -> Span {
        Span {
            start: outer.start + self.start,
            end: outer.start + self.end,
        }
    }

    /// At most the first `length` bytes.
    pub(crate) fn head(self, length: usize) -> Span {
        Span::new(self.start(), self.end().min(self.start() + length))
    }

    pub(crate) fn at_end(self) -> Span {
        Span {
            start: self.end,
            end: self.end,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_combine() {
        let text = b"1. e4 {good} e5";
        let comment = Span::consumed(text, &text[6..], &text[12..]);
        assert_eq!(comment.of(text), b"{good}");
        assert_eq!(Span::new(1, 5).within(comment).of(text), b"good");
        assert_eq!(Span::new(3, 5).through(comment).of(text), b"e4 {good}");
        assert_eq!(comment.head(99), comment);
        assert_eq!(comment.at_end().range(), 12..12);
    }
}
