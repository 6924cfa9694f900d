//! The references of the language and of the fields, which the help and the manual print.

use std::fmt::Write;

use super::functions::FUNCTIONS;

/// A summary of the language, as aligned text.
pub(crate) fn reference() -> String {
    let basics = [
        (
            "or and not ( )",
            "Loosest first. A bare value is true unless it is absent, false or 0",
        ),
        (
            "= != < <= > >= ~ !~ + - * /",
            "~ takes a regular expression. With an absent value, only != and !~ hold",
        ),
        (
            "WhiteElo, clock, \"text\"",
            "A tag, a field, and text. `player` is White or Black",
        ),
        (
            "K Q R B N P A, k q r b n p a",
            "How many such men White or Black has; A and a are all",
        ),
        (
            "P[d4] P[c, e] R[7] K[c5-f7] b[dark]",
            "Only on those squares, files, ranks, rectangles or colours",
        ),
    ];
    let functions = FUNCTIONS.map(|(_, example, meaning)| (example, meaning));
    let mut text =
        "A query is judged at each position of a game, which matches if it holds at one.\n\
        The fields of a ply describe the move that led there, so no comparison of them holds at the start.\n\n"
            .to_owned();
    for (form, meaning) in basics.into_iter().chain(functions) {
        // Writing to a string cannot fail.
        let _ = writeln!(text, "  {form:<37}{meaning}");
    }
    text + "\nExamples:
  WhiteElo >= 2600 and flip(holds(material(\"KRPvKR\"), 4))
  promotion != \"queen\"
  clock < 10 and judgement = \"blunder\"
  abs(WhiteElo - BlackElo) > 200 and speed = \"blitz\"
"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_examples_are_queries() {
        let reference = reference();
        let (_, examples) = reference.split_once("Examples:\n").unwrap();
        for example in examples.lines() {
            assert!(crate::Selection::new().query(example).is_ok(), "{example}");
        }
    }

    /// `UPDATE_DOCS=1` rewrites the part that is generated.
    #[test]
    fn the_manual_lists_the_fields() {
        const MARK: &str =
            "<!-- From here on, this page is generated from src/fields/registry.rs. -->\n";
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/fields.md");
        let page = std::fs::read_to_string(path).unwrap();
        let (prose, _) = page.split_once(MARK).unwrap();
        let wanted = format!("{prose}{MARK}{}", crate::fields::reference(true));
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(path, &wanted).unwrap();
        } else {
            assert_eq!(page, wanted);
        }
    }
}
