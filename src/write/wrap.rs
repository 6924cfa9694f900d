//! Filling lines greedily with words.

use crate::syntax::text::count_columns;

pub(super) struct Lines<'a> {
    pub(super) out: &'a mut Vec<u8>,
    width: usize,
    line_start: usize,
    /// Where the word that is being written starts. It moves to the next line as a whole if it does
    /// not fit.
    word_start: usize,
    /// Whether the next word touches this one.
    is_glued: bool,
}

impl<'a> Lines<'a> {
    /// A `width` of 0 sets no limit.
    pub(super) fn new(out: &'a mut Vec<u8>, width: usize) -> Lines<'a> {
        let width = if width == 0 { usize::MAX } else { width };
        Lines {
            line_start: out.len(),
            word_start: out.len(),
            out,
            width,
            is_glued: false,
        }
    }

    /// Starts a word, to be appended to the buffer that is returned.
    #[inline(always)]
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

    pub(super) fn is_at_line_start(&self) -> bool {
        self.out.len() == self.line_start
    }

    /// Starts the line with spaces, which the next word touches.
    pub(super) fn indent(&mut self, spaces: usize) {
        self.out.resize(self.out.len() + spaces, b' ');
        self.is_glued = true;
    }

    /// Takes out all that is written, but for the word that may still move to the next line.
    pub(super) fn take_settled(&mut self) -> Vec<u8> {
        // A line without a limit needs only the space before that word, to know that it has begun.
        let end = if self.width == usize::MAX {
            self.line_start.max(self.word_start.saturating_sub(1))
        } else {
            self.line_start
        };
        self.line_start = 0;
        self.word_start -= end;
        self.out.drain(..end).collect()
    }

    /// Ends the line, unless it is empty.
    pub(super) fn end_line(&mut self) {
        self.place_word();
        if self.out.len() > self.line_start {
            self.out.push(b'\n');
        }
        self.line_start = self.out.len();
        self.word_start = self.out.len();
        self.is_glued = false;
    }

    #[inline(always)]
    fn place_word(&mut self) {
        // No line has more columns than bytes.
        if self.out.len() - self.line_start > self.width {
            self.break_long_line();
        }
    }

    #[inline(never)]
    fn break_long_line(&mut self) {
        if self.word_start > self.line_start
            && count_columns(&self.out[self.line_start..]) > self.width as u64
        {
            self.out[self.word_start - 1] = b'\n';
            self.line_start = self.word_start;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::write::to_string;

    /// A word that starts with `)` touches the one before it.
    fn filled(words: &str, width: usize) -> String {
        to_string(|out| {
            let mut lines = Lines::new(out, width);
            for word in words.split(' ') {
                if word.starts_with(')') {
                    lines.glue_next();
                }
                lines.word().extend_from_slice(word.as_bytes());
            }
            lines.end_line();
        })
    }

    #[test]
    fn a_line_takes_as_many_characters_as_fit() {
        assert_eq!(filled("ab cd ef", 5), "ab cd\nef\n");
        assert_eq!(filled("♘b ♗d ef", 5), "♘b ♗d\nef\n");
        assert_eq!(filled("ab cd ef", 0), "ab cd ef\n");
    }

    #[test]
    fn a_word_is_never_split() {
        assert_eq!(filled("abcdefg h", 5), "abcdefg\nh\n");
        assert_eq!(filled("ab cd )", 5), "ab\ncd)\n");
    }
}
