//! Finding the start of a record from the middle of a text, with no knowledge of what came before.

use std::io::{self, Cursor, Read};

use crate::syntax::{pgn, sniff::Notation};

/// This many bytes on either side decide whether a record starts at an offset, so the sizes of the
/// reads cannot matter.
const SIGHT: usize = 1 << 10;
const READ_SIZE: usize = 64 << 10;

/// Reads a text up to the first place where a record certainly starts. The text's own start is no
/// such place, since it may lie inside a record.
pub(crate) struct UpToNextRecord<R> {
    input: R,
    notation: Notation,
    buffer: Vec<u8>,
    /// The buffer has been handed out up to `given`, and no record starts before `searched`.
    given: usize,
    searched: usize,
    state: State,
}

enum State {
    Searching,
    /// A record starts at `searched`.
    Found,
    Ended,
    Failed(io::Error),
}

impl<R: Read> UpToNextRecord<R> {
    pub(crate) fn new(input: R, notation: Notation) -> UpToNextRecord<R> {
        UpToNextRecord {
            input,
            notation,
            buffer: Vec::new(),
            given: 0,
            searched: 0,
            state: State::Searching,
        }
    }

    /// Skips to the first certain start of a record, and returns the text from there, if there is
    /// such a start.
    pub(crate) fn skip(mut self) -> io::Result<Option<impl Read + use<R>>> {
        io::copy(&mut self, &mut io::sink())?;
        if !matches!(self.state, State::Found) {
            return Ok(None);
        }
        let start = self.buffer.split_off(self.searched);
        Ok(Some(Cursor::new(start).chain(self.input)))
    }

    /// Reads and searches the next block. All bytes searched so far must have been handed out.
    fn search_on(&mut self) {
        self.buffer.drain(..self.searched.saturating_sub(SIGHT));
        self.given = self.searched.min(SIGHT);
        let mut block = self.input.by_ref().take(READ_SIZE as u64);
        let mut end = match block.read_to_end(&mut self.buffer) {
            Ok(READ_SIZE) => self.buffer.len() - SIGHT,
            outcome => {
                self.state = outcome.map_or_else(State::Failed, |_| State::Ended);
                self.buffer.len()
            }
        };
        if !matches!(self.state, State::Failed(_))
            && let Some(start) = (self.given..end).find(|&at| self.starts_record(at))
        {
            self.state = State::Found;
            end = start;
        }
        self.searched = end;
    }

    fn starts_record(&self, at: usize) -> bool {
        let (before, after) = self.buffer.split_at(at);
        let starts_line = before.ends_with(b"\n") || (before.ends_with(b"\r") && after[0] != b'\n');
        starts_line
            && match self.notation {
                Notation::Positions => true,
                Notation::Pgn => {
                    let start = at.saturating_sub(SIGHT);
                    let end = self.buffer.len().min(at + SIGHT);
                    pgn::is_boundary_in_excerpt(&self.buffer[start..end], at - start)
                }
            }
    }
}

impl<R: Read> Read for UpToNextRecord<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.given == self.searched {
            match self.state {
                State::Searching => self.search_on(),
                State::Found | State::Ended => return Ok(0),
                State::Failed(_) => {
                    if let State::Failed(error) = std::mem::replace(&mut self.state, State::Ended) {
                        return Err(error);
                    }
                }
            }
        }
        let count = (&self.buffer[self.given..self.searched]).read(buffer)?;
        self.given += count;
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str, notation: Notation) -> (String, Option<String>) {
        let reader = || UpToNextRecord::new(text.as_bytes(), notation);
        let rest = reader().skip().unwrap();
        let rest = rest.map(|rest| io::read_to_string(rest).unwrap());
        (io::read_to_string(reader()).unwrap(), rest)
    }

    #[test]
    fn a_line_starts_after_a_whole_line_end() {
        let expected = ("0 1\r\n".to_owned(), Some("8/8".to_owned()));
        assert_eq!(split("0 1\r\n8/8", Notation::Positions), expected);
        assert_eq!(split("0 1\n", Notation::Positions).1, None);
    }

    #[test]
    fn a_game_starts_at_a_header_that_follows_movetext() {
        let game = "[Event \"b\"]\n\n1. d4 *\n";
        for filler in [0, READ_SIZE - SIGHT - 11, READ_SIZE - 12, 3 * READ_SIZE] {
            let before = format!("{} 1. e4 1-0\n\n", "x".repeat(filler));
            let expected = (before.clone(), Some(game.to_owned()));
            assert_eq!(split(&(before + game), Notation::Pgn), expected);
        }
    }

    #[test]
    fn a_tag_that_may_continue_a_header_starts_no_game() {
        for before in ["a\"]\n\n", "]\n\n", " ]\n\n", "\n\n", ""] {
            let text = format!("{before}[Site \"b\"]\n\n1. d4 *\n");
            assert_eq!(split(&text, Notation::Pgn), (text, None));
        }
    }
}
