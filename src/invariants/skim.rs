//! Skimming a game must find the record that parsing it finds.

use crate::syntax::pgn::{GameSyntax, Shortcut};

pub(super) fn assert_same_records(mut text: &[u8]) {
    let mut syntax = GameSyntax::default();
    while !text.is_empty() {
        let skimmed = syntax.parse_with(text, Shortcut::Skim(&|_| true));
        let tags = syntax.tags.len();
        let parsed = syntax.parse(text);
        assert_eq!(
            (skimmed.kind, skimmed.length, tags),
            (parsed.kind, parsed.length, syntax.tags.len()),
            "skimming moves the end of a record in {}",
            text.escape_ascii()
        );
        text = &text[parsed.length..];
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_holds_for_random_words() {
        let words = "e4|Nf3+|O-O|O-|0-0|1.|2...|1|0|1-0|1/2|0.5|*|++|=|=======|$|(|)|{|}|{x}|!?|\
                     Event|White Elo|Z0|@| | | |\n|\n|\r\n|-O|[Site \"?\"]";
        let words: Vec<&str> = words.split('|').collect();
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..50_000 {
            let mut text = "[Event \"a\"]\n\n1.".to_owned();
            for _ in 0..random.usize(..7) {
                text += words[random.usize(..words.len())];
            }
            text += " 1-0\n\n[Event \"b\"]\n\n1. d4 *\n";
            super::assert_same_records(text.as_bytes());
        }
    }
}
