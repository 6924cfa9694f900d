//! Reading a repertoire from PGN or from a Polyglot book.

use std::io::{self, Read};

use super::{ReadError, ReadOptions, stream::Stream};
use crate::{
    Repertoire, Severity,
    book::{BookEntry, RepertoireBuilder},
    lint::{self, Finding, Settings},
    record::Item,
};

impl Repertoire {
    /// Takes the moves of all games, with their variations. A game or a variation that cannot be
    /// replayed is an error, since the moves that it lacks would count as deviations.
    pub fn from_pgn<R: Read>(input: R, options: ReadOptions) -> Result<Repertoire, ReadError> {
        let mut stream = Stream::new(input, options.pgn(), Stream::<R>::READ_SIZE);
        let mut builder = RepertoireBuilder::default();
        let mut warnings = Vec::new();
        let mut add = |item: &Item<'_>| {
            let is_sound = match item {
                Item::Game(game) => builder.add(game),
                _ => lint::fatal_findings(item).is_empty(),
            };
            match is_sound {
                true => (true, lint::loss_warnings(item)),
                false => (false, faults(item)),
            }
        };
        while let Some((is_sound, diagnostics)) = stream.next(&mut add).map_err(ReadError::Io)? {
            if !is_sound {
                let first = diagnostics.into_iter().next();
                let unexplained = || invalid("a variation cannot be replayed");
                return Err(first.map_or_else(unexplained, ReadError::Invalid));
            }
            warnings.extend(diagnostics);
        }
        not_empty(builder.finish(warnings))
    }

    /// Takes every move of a Polyglot book, whatever its weight.
    pub fn from_book(bytes: &[u8]) -> Result<Repertoire, ReadError> {
        let not_a_book = |reason| invalid(&format!("this is not a whole Polyglot book: {reason}"));
        let (entries, []) = bytes.as_chunks() else {
            return Err(not_a_book("it ends within an entry of 16 bytes"));
        };
        let entries = entries.iter().copied().map(BookEntry::from_bytes);
        if !entries.clone().is_sorted_by_key(|entry| entry.key) {
            return Err(not_a_book("its keys are out of order"));
        }
        not_empty(Repertoire::of_book(entries))
    }
}

/// Why the main line cannot be replayed or, if it can, why a variation cannot.
fn faults(item: &Item<'_>) -> Vec<Finding> {
    let mut findings = lint::fatal_findings(item);
    if findings.is_empty() {
        findings = lint::check(item, &Settings::default());
        findings.retain(|finding| finding.severity == Severity::Error);
    }
    findings
}

fn not_empty(repertoire: Repertoire) -> Result<Repertoire, ReadError> {
    if repertoire.is_empty() {
        return Err(invalid("the repertoire has no moves"));
    }
    Ok(repertoire)
}

fn invalid(cause: &str) -> ReadError {
    ReadError::Io(io::Error::new(io::ErrorKind::InvalidData, cause))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Game, Position, board::MoveCode};

    fn read(pgn: &str) -> Result<Repertoire, ReadError> {
        Repertoire::from_pgn(pgn.as_bytes(), ReadOptions::default())
    }

    fn end_of(moves: &str) -> Position {
        moves.parse::<Game>().unwrap().end().clone()
    }

    fn moves_after(repertoire: &Repertoire, moves: &str) -> Vec<String> {
        let position = end_of(moves);
        let moves = repertoire.moves(&position).into_iter();
        moves.map(|played| position.san(played).unwrap()).collect()
    }

    #[test]
    fn games_and_variations_meet_by_position() {
        let pgn =
            "1. d4 d5 2. Nf3 Nf6 (2... e6) (2... -- 3. c4) *\n\n1. Nf3 d5 2. d4 c5 (2... e6) *";
        let repertoire = read(pgn).unwrap();
        let moves = moves_after(&repertoire, "1. Nf3 d5 2. d4 *");
        assert_eq!(moves, ["Nf6", "e6", "c5"]);
        assert_eq!(moves_after(&repertoire, "1. e4 *"), [""; 0]);
    }

    #[test]
    fn a_broken_or_empty_repertoire_is_refused() {
        for (pgn, start) in [
            ("1. d4 *\n\n1. e4 e5 2. Ke3 *", "3:13: error[illegal-move]"),
            ("1. e4 e5 (1... c4) *", "1:16: error[illegal-move]"),
            ("1. e4 e5 (1... c5 2. Nf3 *", "1:"),
            ("[Event \"Plans\"]\n\n*", "the repertoire has no moves"),
            ("", "the repertoire has no moves"),
        ] {
            let error = read(pgn).unwrap_err().to_string();
            assert!(error.starts_with(start), "{pgn}: {error}");
        }
        let swallowed = read("1. e4 e5 {Solid 2. Nf3 Nc6 {Main line} *").unwrap();
        assert_eq!(swallowed.warnings().len(), 1);
    }

    #[test]
    fn a_book_may_castle_in_either_spelling() {
        let line = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 *";
        let entry = |key, to: u16| {
            let (code, weight) = (MoveCode(4 << 6 | to), 1);
            BookEntry { key, code, weight }.to_bytes()
        };
        for to in [6, 7] {
            let book = Repertoire::from_book(&entry(end_of(line).polyglot_key(), to)).unwrap();
            assert_eq!(moves_after(&book, line), ["O-O"]);
        }
        assert!(Repertoire::from_book(&entry(1, 7)[..15]).is_err());
        assert!(Repertoire::from_book(&[entry(2, 7), entry(1, 7)].concat()).is_err());
    }
}
