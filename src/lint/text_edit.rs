//! The fix of a diagnostic, for a caller that applies it.

use std::ops::Range;

/// A change to the text of an input, as an editor would make it.
///
/// The edits of one diagnostic are in order and do not overlap. Those of two diagnostics may, so
/// check the text again after each fix. The job `Validate` does that, and also sees that no move
/// has changed.
///
/// ```
/// let mut pgn = b"1. e4 d5 2. Bb5 *".to_vec();
/// let mut found = Vec::new();
/// chesskit::Validator::new().validate(&pgn[..], |diagnostic| found.push(diagnostic))?;
/// assert_eq!(found[0].byte_range(), 12..15);
///
/// for edit in found[0].edits().iter().rev() {
///     let range = edit.range.start as usize..edit.range.end as usize;
///     pgn.splice(range, edit.replacement.clone());
/// }
/// assert_eq!(pgn, b"1. e4 d5 2. Bb5+ *");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextEdit {
    /// The bytes to replace, counted as in
    /// [`Diagnostic::byte_range`](crate::Diagnostic::byte_range).
    pub range: Range<u64>,
    /// What to put in their place.
    pub replacement: Vec<u8>,
}

#[cfg(test)]
mod tests {
    use crate::{Diagnostic, Validator, lint::rules};

    fn findings(text: &[u8]) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        Validator::new()
            .validate(text, |it| found.push(it))
            .unwrap();
        found
    }

    #[test]
    fn the_edits_turn_each_bad_example_into_the_good_one() {
        for rule in rules::all().filter(|rule| rule.is_fixable) {
            let mut text = rule.bad.as_bytes().to_vec();
            for edit in findings(&text)[0].edits().iter().rev() {
                let range = edit.range.start as usize..edit.range.end as usize;
                text.splice(range, edit.replacement.clone());
            }
            assert_eq!(String::from_utf8(text).unwrap(), rule.good);
        }
    }

    #[test]
    fn bytes_are_counted_through_all_chunks() {
        let game = "[White \"Réti\"]\r\n\r\n1. Nf3 d5 2. c4 dc4 *\r\n\r\n";
        let text = format!("\u{feff}{}", game.repeat(2000));
        let wanted: Vec<_> = text
            .match_indices("dc4")
            .map(|(at, _)| at as u64..at as u64 + 3)
            .collect();
        let found = findings(text.as_bytes());
        assert!(found.iter().map(Diagnostic::byte_range).eq(wanted.clone()));
        assert!(
            found
                .iter()
                .map(|it| it.edits()[0].range.clone())
                .eq(wanted)
        );
    }
}
