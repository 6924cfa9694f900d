//! Turning a change into edits of the text. Comments and variations stay where they are.

use super::{Change, wording::Writer};
use crate::{board::Color, lint::finding::Edit, syntax::Span};

fn edit(span: Span, replacement: impl Into<Vec<u8>>) -> Edit {
    let replacement = replacement.into();
    Edit { span, replacement }
}

impl Writer<'_> {
    pub(super) fn edits(&self, change: Change) -> Vec<Edit> {
        let entries = &self.line.entries[change.at()..];
        match change {
            Change::Replace { at, played } => {
                let written = self.style().text(self.line.position(at), played);
                vec![edit(entries[0].span, written)]
            }
            Change::Swap { kind, .. } => {
                let moved = kind.order().iter().map(|&from| entries[from].span);
                let places = entries.iter().zip(moved);
                let edits = places.map(|(place, moved)| edit(place.span, moved.of(self.text)));
                edits.collect()
            }
            Change::Remove { at, count } => self.removal(at, count),
            Change::Insert { .. } => vec![self.insertion(change)],
        }
    }

    fn removal(&self, at: usize, count: usize) -> Vec<Edit> {
        let entries = &self.line.entries;
        // A number stays if the next move has none, since that move then takes it over.
        let is_next_bare = entries
            .get(at + count)
            .is_some_and(|it| it.number.is_none());
        let mut spans = Vec::new();
        for (index, entry) in entries[at..at + count].iter().enumerate() {
            let number = entry.number.filter(|_| index > 0 || !is_next_bare);
            spans.extend(number.map(|(_, span)| span));
            spans.push(entry.span);
        }
        let with_space = |span: Span| {
            let has_space = self.text.get(span.end()) == Some(&b' ');
            Span::new(span.start(), span.end() + usize::from(has_space))
        };
        spans
            .into_iter()
            .map(|it| edit(with_space(it), ""))
            .collect()
    }

    fn insertion(&self, change: Change) -> Edit {
        let at = change.at();
        let entry = &self.line.entries[at];
        let mut position = self.line.position(at).clone();
        // The number in front of the gap may be the missing move's own.
        let (start, mut has_number) = match entry.number {
            Some((number, _)) if number == position.fullmove_number() => (entry.span.start(), true),
            Some((_, span)) => (span.start(), false),
            None => (entry.span.start(), false),
        };
        let mut text = String::new();
        for (offset, played) in change.new_moves().into_iter().flatten().enumerate() {
            if position.turn() == Color::White && !has_number {
                text += &format!("{} ", self.number(at + offset));
            }
            text += &format!("{} ", self.style().text(&position, played));
            position.apply(played);
            has_number = false;
        }
        edit(Span::new(start, start), text)
    }
}

#[cfg(test)]
mod tests {
    use crate::Validator;

    /// Morphy's game at the opera.
    const GAME: &str = "1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 \
        8. Nc3 c6 9. Bg5 b5 10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 \
        15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0";

    fn corrected(text: &str) -> String {
        let mut found = Vec::new();
        let summary = Validator::new().validate(text.as_bytes(), |it| found.push(it));
        assert_eq!(summary.unwrap().invalid, 1, "{text}");
        let guess = found.iter().find_map(|it| it.corrections().first());
        let mut text = text.as_bytes().to_vec();
        for edit in guess.expect("there is a guess").1.iter().rev() {
            let range = edit.range.start as usize..edit.range.end as usize;
            text.splice(range, edit.replacement.clone());
        }
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn the_first_correction_restores_the_game() {
        for (right, wrong) in [
            ("Nbd7", "Nfd7"),
            ("Nf6 7.", "Nf6 Nf6 7."),
            ("6. Bc4 Nf6", "6. Bc4 Nf6 6. Bc4 Nf6"),
            ("9. Bg5 b5", "9. b5 Bg5"),
            ("dxe5 Bxf3 5.", "dxe5 5."),
            ("10. Nxb5 cxb5", "10. cxb5"),
        ] {
            assert_eq!(corrected(&GAME.replace(right, wrong)), GAME, "{wrong}");
        }
    }

    #[test]
    fn a_correction_is_in_the_language_of_its_game_and_far_into_the_input() {
        let german = GAME.replace('N', "S").replace('B', "L");
        let german = german.replace('R', "T").replace('Q', "D");
        let before = format!("[White \"Réti\"]\n\n{GAME}\n\n").repeat(1000);
        let wrong = german.replace("Sbd7", "Sfd7");
        assert!(corrected(&(before.clone() + &wrong)) == before + &german);
    }
}
