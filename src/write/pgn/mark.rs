//! Adding one comment to a game while it is written.

use super::Movetext;
use crate::{
    record::{MovetextSink, TextKind},
    replay::Ply,
};

/// A comment for one position of a game.
#[derive(Clone, Copy)]
pub(crate) struct Mark<'a> {
    pub(crate) text: &'a str,
    /// How many plies come before it, in the order of the text.
    pub(crate) after_plies: u32,
    /// Whether the plies of variations count.
    pub(crate) in_variations: bool,
}

/// Passes everything on, and puts the mark behind the NAGs of its move.
pub(super) struct Marking<'a, 'b> {
    movetext: &'a mut Movetext<'b>,
    /// Until it has been written. Its plies are counted down.
    mark: Option<Mark<'a>>,
}

impl<'a, 'b> Marking<'a, 'b> {
    pub(super) fn new(movetext: &'a mut Movetext<'b>, mark: Mark<'a>) -> Marking<'a, 'b> {
        let mark = Some(mark);
        Marking { movetext, mark }
    }

    pub(super) fn write_if_due(&mut self) {
        if let Some(mark) = self.mark.take_if(|mark| mark.after_plies == 0) {
            self.movetext
                .write_comment(TextKind::Free, mark.text.as_bytes());
        }
    }
}

impl MovetextSink for Marking<'_, '_> {
    fn ply(&mut self, ply: &Ply) {
        self.write_if_due();
        self.movetext.ply(ply);
        if let Some(mark) = &mut self.mark
            && (ply.depth == 0 || mark.in_variations)
        {
            mark.after_plies -= 1;
        }
    }

    fn nag(&mut self, value: u16) {
        self.movetext.nag(value);
    }

    fn text(&mut self, kind: TextKind, text: &[u8]) {
        self.write_if_due();
        self.movetext.text(kind, text);
    }

    fn open(&mut self) {
        self.write_if_due();
        self.movetext.open();
    }

    fn close(&mut self) {
        self.write_if_due();
        self.movetext.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::tests::with_record,
        write::{
            pgn::{PgnStyle, searched_game},
            to_string,
        },
    };

    fn marked(after_plies: u32, in_variations: bool) -> String {
        let mark = Mark {
            text: "here",
            after_plies,
            in_variations,
        };
        with_record(b"1. e4! {a} (1. d4) e5 *", |game| {
            let start = game.start().unwrap();
            let style = PgnStyle::default();
            let pgn = to_string(|out| searched_game(out, game, &start, &style, Some(mark), None));
            pgn.split_once("\n\n").unwrap().1.to_owned()
        })
    }

    #[test]
    fn a_mark_stands_after_the_nags_of_its_move() {
        assert!(marked(0, false).starts_with("{ here } 1. e4"));
        assert!(marked(1, false).starts_with("1. e4 $1 { here } { a }"));
        assert!(marked(2, false).contains("e5 { here } *"));
        assert!(marked(2, true).contains("(1. d4 { here })"));
    }
}
