//! The names of openings, found by position so that the order of moves does not matter.

mod table;

use std::sync::{Arc, LazyLock};

use self::table::Table;
use crate::{ParseError, board::Position, replay::Ply};

/// A position that is reached later than this names no opening.
const MAX_PLIES: u32 = 40;

/// Its lines are played on first use, so a run that names no opening pays nothing.
static BUILT_IN: LazyLock<Table> = LazyLock::new(|| {
    Table::parse(include_bytes!("lichess.tsv")).expect("a test reads the built-in table")
});

/// An entry of a table of openings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Opening {
    /// Its code in the Encyclopaedia of Chess Openings, such as `C60`.
    pub(crate) eco: String,
    /// Its name, such as `Ruy Lopez`.
    pub(crate) name: String,
}

/// A table of openings, cheap to clone. The default is Lichess's.
///
/// ```
/// let position = "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2".parse()?;
/// let openings = chesskit::Openings::default();
/// assert_eq!(openings.of_position(&position), Some(("B20", "Sicilian Defense")));
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Openings(Option<Arc<Table>>);

impl Openings {
    /// Reads lines of code, name and moves separated by tabs, or games with ECO and Opening tags.
    /// An error names the line.
    pub fn parse(text: &[u8]) -> Result<Openings, ParseError> {
        Ok(Openings(Some(Arc::new(Table::parse(text)?))))
    }

    /// Whether this is a user's table in which nothing has been looked up.
    pub(crate) fn is_unused(&self) -> bool {
        self.0.as_ref().is_some_and(|table| !table.is_used())
    }

    /// The ECO code and the name of the opening whose moves lead to this position. Positions are
    /// equal as for repetition.
    ///
    /// Crazyhouse, Three-check and King of the Hill share the openings of chess, as on Lichess.
    pub fn of_position(&self, position: &Position) -> Option<(&str, &str)> {
        let opening = self.find(position)?;
        Some((&opening.eco, &opening.name))
    }

    pub(crate) fn find(&self, position: &Position) -> Option<&Opening> {
        match &self.0 {
            Some(table) => table.find(position),
            None => BUILT_IN.find(position),
        }
    }
}

/// Names a game after the last opening that its main line reaches.
#[derive(Default)]
pub(crate) struct LatestOpening<'a> {
    pub(crate) opening: Option<&'a Opening>,
    /// A drop can rebuild the board of an opening that was never played.
    has_drop: bool,
}

impl<'a> LatestOpening<'a> {
    #[inline]
    pub(crate) fn add(&mut self, openings: &'a Openings, ply: &Ply) {
        self.has_drop |= ply.played().is_drop();
        if ply.number <= MAX_PLIES && !self.has_drop {
            self.opening = openings.find(&ply.after).or(self.opening);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        record::{Item, Items, ReadOptions},
        syntax::sniff::Notation,
    };

    fn named(openings: &Openings, moves: &str) -> Option<String> {
        let mut items = Items::default();
        let Item::Game(game) = items.first(moves.as_bytes(), Notation::Pgn, ReadOptions::default())
        else {
            panic!("{moves} is no game");
        };
        let mut latest = LatestOpening::default();
        game.main_line(&game.start().ok()?, |ply| latest.add(openings, ply))?;
        let opening = latest.opening?;
        Some(format!("{} {}", opening.eco, opening.name))
    }

    #[test]
    fn a_transposition_has_the_name_of_its_position() {
        let name = named(&Openings::default(), "1. Nf3 Nc6 2. e4 e5 3. Bb5 h5 *");
        assert_eq!(name.as_deref(), Some("C60 Ruy Lopez"));
    }

    #[test]
    fn some_variants_share_the_openings_of_chess() {
        let openings = Openings::parse(
            b"B01\tOne\t1. e4 d5 2. exd5\nB01\tTwo\t1. e4 d5 2. exd5 Qxd5\n\
            B00\tThree\t1. e4\nB02\tFour\t1. e4 Nf6\n",
        )
        .unwrap();
        let name = |variant: &str, moves: &str| {
            named(&openings, &format!("[Variant \"{variant}\"]\n\n{moves} *"))
        };
        for variant in ["Crazyhouse", "Three-check", "King of the Hill"] {
            assert_eq!(
                name(variant, "1. e4 d5 2. exd5").as_deref(),
                Some("B01 One")
            );
        }
        for variant in ["Atomic", "Antichess"] {
            assert_eq!(name(variant, "1. e4 d5"), None);
        }
        // The board of `1. e4 Nf6` comes about by two drops.
        let rebuilt = "1. e4 d5 2. exd5 Qxd5 3. P@e4 Qd8 4. Nf3 P@d7 5. Ng1 Nf6";
        assert_eq!(name("Crazyhouse", rebuilt).as_deref(), Some("B01 Two"));
    }

    #[test]
    fn only_the_first_forty_plies_count() {
        let openings = Openings::parse(b"B00\tKing's Pawn\t1. e4\n").unwrap();
        let after = |rounds| format!("{}e4 *", "Nf3 Nf6 Ng1 Ng8 ".repeat(rounds));
        assert!(named(&openings, &after(9)).is_some());
        assert_eq!(named(&openings, &after(10)), None);
    }

    #[test]
    fn a_table_may_be_pgn_or_saved_by_a_spreadsheet() {
        for table in [
            &b"{ mine }\n\n[ECO \"A04\"]\n[Opening \"R\xe9ti\"]\n\n1. Nf3 *\n"[..],
            "\u{feff}eco\tname\tpgn\tuci\r\n\r\nA04\tRéti\t1. Nf3\tg1f3\r\n".as_bytes(),
        ] {
            let name = named(&Openings::parse(table).unwrap(), "1. Nf3 d5 *");
            assert_eq!(name.as_deref(), Some("A04 Réti"));
        }
    }

    #[test]
    fn a_faulty_table_is_refused_with_the_line() {
        for (table, line, cause) in [
            ("A00\tOne\t1. e4\nA00\tTwo\t1. e5\n", 2, "e5"),
            ("A00,One,1. e4\n", 1, "tabs"),
            ("[ECO \"A00\"]\n\n1. e4 *\n", 1, "Opening"),
            ("eco\tname\tpgn\n", 1, "no opening"),
        ] {
            let error = Openings::parse(table.as_bytes()).unwrap_err();
            assert!(
                error.cause().starts_with(&format!("line {line}: ")),
                "{error}"
            );
            assert!(error.cause().contains(cause), "{error}");
        }
    }
}
