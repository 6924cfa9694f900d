//! Every built-in field, declared once.

use std::{fmt::Write, ops::BitOr};

use super::FieldType;

/// A set of things that have to be worked out before a field can be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Needs(u16);

impl Needs {
    pub(crate) const NOTHING: Needs = Needs(0);
    /// The numbers of the record's `Place`.
    pub(crate) const NUMBERS: Needs = Needs(1);
    /// `GameFacts`, which take a replay. The next five are parts of them that cost more.
    pub(crate) const FACTS: Needs = Needs(1 << 1);
    pub(crate) const ENDING: Needs = Needs(1 << 2 | Needs::FACTS.0);
    pub(super) const SAN: Needs = Needs(1 << 3 | Needs::FACTS.0);
    pub(super) const UCI: Needs = Needs(1 << 4 | Needs::FACTS.0);
    pub(super) const MOVETEXT: Needs = Needs(1 << 5 | Needs::FACTS.0);
    pub(crate) const OPENING: Needs = Needs(1 << 6 | Needs::FACTS.0);
    /// A ply and its `Step`.
    pub(crate) const PLY: Needs = Needs(1 << 7);
    /// The clocks and evaluations in the ply's comments.
    pub(super) const NOTES: Needs = Needs(1 << 8 | Needs::PLY.0);

    #[inline]
    pub(crate) fn has(self, all: Needs) -> bool {
        self.0 & all.0 == all.0
    }
}

impl BitOr for Needs {
    type Output = Needs;

    fn bitor(self, other: Needs) -> Needs {
        Needs(self.0 | other.0)
    }
}

pub(super) struct Entry {
    pub(super) name: &'static str,
    pub(super) field_type: FieldType,
    pub(super) needs: Needs,
    /// Under which heading the reference lists it.
    heading: &'static str,
    meaning: &'static str,
}

/// Each group of fields becomes an enum of its own. Its reader matches on that enum without a
/// wildcard, so a field without a reader does not compile.
macro_rules! fields {
    ($($group:ident($enum:ident) $heading:literal {
        $($field:ident $name:literal $type:ident $needs:ident $meaning:literal)+
    })+) => {
        $(
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub(super) enum $enum {
                $($field),+
            }
        )+

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Builtin {
            $($group($enum)),+
        }

        impl Builtin {
            pub(super) const ALL: &[Builtin] = &[$($(Builtin::$group($enum::$field)),+),+];

            #[inline]
            pub(super) fn entry(self) -> &'static Entry {
                match self {
                    $($(Builtin::$group($enum::$field) => &Entry {
                        name: $name,
                        field_type: FieldType::$type,
                        needs: Needs::$needs,
                        heading: $heading,
                        meaning: $meaning,
                    }),+),+
                }
            }
        }
    };
}

fields! {
    Record(RecordField) "Fields of any record" {
        Record "record" Integer NUMBERS "Its number, from 1, counting through all inputs. Each shard has a range of its own"
        File "file" Text NOTHING "The name of its input"
        Line "line" Integer NUMBERS "The line on which it starts; absent in a shard that starts inside its file"
        Ending "ending" Text ENDING
            "How the last position stands: checkmate, stalemate, insufficient-material, \
             repetition, fifty-moves, or a variant's own ending"
    }
    Game(GameField) "Fields of a game" {
        Winner "winner" Text NOTHING
            "white or black, by the Result tag or else the marker; absent for a draw or an open game"
        TimeBase "time_base" Float NOTHING "The seconds of the first period of TimeControl"
        TimeIncrement "time_increment" Float NOTHING
            "The seconds added for each move in that period"
        HasClock "has_clock" Boolean NOTHING "Whether a move of the main line has a clock"
        HasEval "has_eval" Boolean NOTHING "Whether a move of the main line has an evaluation"
        HasComments "has_comments" Boolean NOTHING
            "Whether a comment holds more than a [%clk] and an [%eval]"
        HasVariations "has_variations" Boolean NOTHING "Whether the game has a variation"
        Plies "plies" Integer FACTS "The length of the main line"
        SanList "san" TextList SAN "The main line in SAN"
        UciList "uci" TextList UCI "The main line in UCI notation"
        Movetext "movetext" Text MOVETEXT "The main line with its numbers, on one line"
        FenStart "fen_start" Text FACTS "The position before the first move"
        FenEnd "fen_end" Text FACTS "The position after the last move"
        OpeningEco "opening_eco" Text OPENING
            "The code of the last position in the table of openings that the first 40 plies \
             reach"
        OpeningName "opening_name" Text OPENING "The name of that position"
        Tags "tags" Json NOTHING "Every tag, with its value as written"
        Tree "tree" Json FACTS "The moves with their comments, NAGs and variations"
    }
    Ply(PlyField) "Fields of a ply" {
        Ply "ply" Integer PLY "Its number in the game, from 1"
        MoveNumber "move_number" Integer PLY "The number that PGN gives the move"
        Side "side" Text PLY "The mover: white or black"
        San "san" Text PLY "The move in SAN"
        Uci "uci" Text PLY "The move in UCI notation"
        Piece "piece" Text PLY
            "pawn, knight, bishop, rook, queen or king. Castling is a king's move"
        Promotion "promotion" Text PLY "What the pawn becomes; absent for other moves"
        Capture "capture" Boolean PLY "Whether it captures, en passant too"
        Castling "castling" Boolean PLY "Whether it castles"
        EnPassant "en_passant" Boolean PLY "Whether it captures en passant"
        Check "check" Boolean PLY "Whether it gives check or mate; of a position line, whether it is one"
        Checkmate "checkmate" Boolean PLY "Whether it gives mate; of a position line, whether it is one"
        Stalemate "stalemate" Boolean PLY "Whether it gives stalemate; of a position line, whether it is one"
        Clock "clock" Float NOTES "The seconds that the mover has left"
        TimeSpent "time_spent" Float NOTES
            "The seconds that the move took: by [%emt] or an engine comment, or else by the clocks \
             and the time control"
        CpBefore "cp_before" Integer NOTES "The cp_after of the previous ply"
        CpAfter "cp_after" Integer NOTES
            "The evaluation in centipawns, from White's side; absent if it is a mate"
        CpLoss "cp_loss" Integer NOTES
            "The centipawns that the move lost, from 0 to 2000, as Lichess counts them"
        MateAfter "mate_after" Integer NOTES "The moves to mate; negative if Black mates"
        Depth "depth" Integer NOTES "The depth of the search behind the evaluation"
        Nags "nags" IntegerList PLY "Its NAGs: ! is 1, ? is 2, and so on"
        Comment "comment" Text PLY "Its comments, without [%clk] and [%eval]"
        FenBefore "fen_before" Text PLY "The position before the move"
        FenAfter "fen_after" Text PLY "The position after the move"
        PolyglotBefore "polyglot_before" Key PLY "The Polyglot key of the position before the move"
        LegalMovesBefore "legal_moves_before" Integer PLY
            "How many moves the mover could choose from"
        BoardBefore "board_before" Board PLY
            "64 bytes from a1, b1 to h8: 0 empty, 1 to 6 White's PNBRQK, 7 to 12 Black's"
        BoardAfter "board_after" Board PLY "The same after the move"
    }
    Position(PositionField) "Fields of a position line" {
        Fen "fen" Text FACTS "The position, with all six fields"
        Polyglot "polyglot" Key FACTS "Its Polyglot key"
        BmUci "bm_uci" TextList FACTS "The moves of bm, in UCI notation"
        AmUci "am_uci" TextList FACTS "The moves of am, in UCI notation"
        Operations "operations" Json NOTHING "Every operation, with its operands as written"
    }
}

/// The names of the built-in fields.
pub(crate) fn names() -> impl Iterator<Item = &'static str> + Clone {
    Builtin::ALL.iter().map(|builtin| builtin.entry().name)
}

/// The reference for a terminal.
pub(crate) fn summary() -> String {
    let names = "Any other name reads a tag or an EPD opcode, and `tag:NAME` always does.\n\
        In a condition or a query, `player` is White or Black.";
    format!("{}\n{names}\n", reference(false).trim_start())
}

/// Every field with its type and meaning: as Markdown tables, or else as aligned text.
pub(crate) fn reference(is_markdown: bool) -> String {
    let mut text = String::new();
    let entries = Vec::from_iter(Builtin::ALL.iter().map(|builtin| builtin.entry()));
    for group in entries.chunk_by(|a, b| a.heading == b.heading) {
        let heading = group[0].heading;
        // Writing to a string cannot fail.
        let _ = if is_markdown {
            writeln!(
                text,
                "\n## {heading}\n\n| Field | Type | Meaning |\n|---|---|---|"
            )
        } else {
            writeln!(text, "\n{heading}:")
        };
        for entry in group {
            let (name, kind, meaning) = (entry.name, entry.field_type.name(), entry.meaning);
            let _ = if is_markdown {
                writeln!(text, "| `{name}` | {kind} | {meaning} |")
            } else {
                writeln!(text, "  {name:<19}{kind:<14}{meaning}")
            };
        }
    }
    text
}
