//! Filling lines greedily with words.

use crate::syntax::text::count_columns;

pub(super) struct Lines<'a> {
    pub(super) out: &'a mut Vec<u8>,
    /// 0 for no limit.
    width: usize,
    line_start: usize,
    /// Where the word that is being written starts. It moves to the next line as a whole if it does not fit.
    word_start: usize,
    /// Whether the next word touches this one.
    is_glued: bool,
}

impl<'a> Lines<'a> {
    pub(super) fn new(out: &'a mut Vec<u8>, width: usize) -> Lines<'a> {
        Lines { line_start: out.len(), word_start: out.len(), out, width, is_glued: false }
    }

    /// Starts a word, to be appended to the buffer that is returned.
    #[inline]
    pub(super) fn word(&mut self) -> &mut Vec<u8> {
        if !std::mem::take(&mut self.is_glued) {
            self.place_word();
            if self.out.len() > self.line_start {
                self.out.push(b' ');
            }
            self.word_start = self.out.len();
        }
        self.out
    }

    pub(super) fn glue_next(&mut self) {
        self.is_glued = true;
    }

    /// Ends the line, unless it is empty.
    pub(super) fn end_line(&mut self) {
        self.place_word();
        if self.out.len() > self.line_start {
            self.out.push(b'\n');
        }
        (self.line_start, self.word_start, self.is_glued) = (self.out.len(), self.out.len(), false);
    }

    #[inline]
    fn place_word(&mut self) {
        let line = &self.out[self.line_start..];
        if self.width > 0
            && line.len() > self.width
            && self.word_start > self.line_start
            && count_columns(line) > self.width as u64
        {
            self.out[self.word_start - 1] = b'\n';
            self.line_start = self.word_start;
        }
    }
}
