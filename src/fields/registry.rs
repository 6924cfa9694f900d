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
    /// What the selection's repertoire says of the ply.
    pub(crate) const REPERTOIRE: Needs = Needs(1 << 9 | Needs::PLY.0);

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
    /// Whether a record's own tag, opcode or column of this name is read instead. Mark every field
    /// that is added with `yields`, so that it hides nothing that the name reads in users' files.
    pub(super) yields: bool,
    /// Under which heading the reference lists it.
    heading: &'static str,
    meaning: &'static str,
}

/// Each group of fields becomes an enum of its own. Its reader matches on that enum without a
/// wildcard, so a field without a reader does not compile.
macro_rules! fields {
    ($($group:ident($enum:ident) $heading:literal {
        $($field:ident $name:literal $type:ident $needs:ident $($yields:ident)? $meaning:literal)+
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
                    $($(Builtin::$group($enum::$field) => &const { Entry {
                        name: $name,
                        field_type: FieldType::$type,
                        needs: Needs::$needs,
                        yields: !stringify!($($yields)?).is_empty(),
                        heading: $heading,
                        meaning: $meaning,
                    } }),+),+
                }
            }
        }
    };
}

fields! {
    Record(RecordField) "Fields of any record" {
        Record "record" Integer NUMBERS "Its number, from 1, counting through all inputs. Each shard has a range of its own"
        File "file" Text NOTHING "The name of its input"
        Line "line" Integer NUMBERS "The line on which it starts; absent in a shard that starts inside a file of text"
        ByteOffset "byte_offset" Integer NUMBERS yields
            "How many bytes of its input, once decompressed, come before it; absent where line is, and in Parquet"
        Ending "ending" Text ENDING
            "How the last position stands: checkmate, stalemate, insufficient-material, \
             repetition, fifty-moves, or a variant's own ending"
    }
    Game(GameField) "Fields of a game" {
        Winner "winner" Text NOTHING
            "white or black, by the Result tag or else the marker; absent for a draw or an open game"
        Score "score" Float NOTHING yields "White's points: 1, 0.5 or 0; absent without a result"
        Year "year" Integer NOTHING yields "The year of Date, or else of UTCDate"
        Speed "speed" Text NOTHING yields
            "ultrabullet, bullet, blitz, rapid, classical or correspondence, by TimeControl"
        TimeBase "time_base" Float NOTHING "The seconds of the first period of TimeControl"
        TimeIncrement "time_increment" Float NOTHING
            "The seconds added for each move in that period"
        HasClock "has_clock" Boolean NOTHING "Whether a move of the main line has a clock"
        HasEval "has_eval" Boolean NOTHING "Whether a move of the main line has an evaluation"
        HasComments "has_comments" Boolean NOTHING
            "Whether a comment holds more than a [%clk] and an [%eval]"
        HasVariations "has_variations" Boolean NOTHING "Whether the game has a variation"
        Plies "plies" Integer FACTS "The length of the main line"
        WhiteAccuracy "white_accuracy" Float FACTS yields
            "White's accuracy, from 0 to 100; absent unless every move has an evaluation"
        BlackAccuracy "black_accuracy" Float FACTS yields "The same for Black"
        WhiteAcpl "white_acpl" Integer FACTS yields
            "The mean cp_loss of White's moves; absent unless every move has an evaluation"
        BlackAcpl "black_acpl" Integer FACTS yields "The same for Black"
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
        Mover "mover" Text PLY yields "The mover's name"
        Opponent "opponent" Text PLY yields "The other player's name"
        MoverElo "mover_elo" Integer PLY yields "The mover's rating"
        OpponentElo "opponent_elo" Integer PLY yields "The other player's rating"
        MoverScore "mover_score" Float PLY yields "The mover's points in the game: 1, 0.5 or 0"
        San "san" Text PLY "The move in SAN"
        Uci "uci" Text PLY "The move in UCI notation"
        FromSquare "from_square" Integer PLY yields
            "The first square of uci, from 0 for a1 and 1 for b1 to 63; absent for a drop"
        ToSquare "to_square" Integer PLY yields "Its second square"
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
        ClockBefore "clock_before" Float NOTES yields
            "The mover's previous clock; absent at a side's first move"
        Berserk "berserk" Boolean NOTES yields
            "Whether the mover gave up half the time, as Lichess's arenas allow"
        TimeSpent "time_spent" Float NOTES
            "The seconds that the move took: by [%emt] or an engine comment, or else by the clocks \
             and the time control"
        CpBefore "cp_before" Integer NOTES "The cp_after of the previous ply"
        CpAfter "cp_after" Integer NOTES
            "The evaluation in centipawns, from White's side; absent if it is a mate"
        CpLoss "cp_loss" Integer NOTES
            "The centipawns that the move lost, from 0 to 2000, as Lichess counts them"
        MateBefore "mate_before" Integer NOTES yields "The mate_after of the previous ply"
        MateAfter "mate_after" Integer NOTES "The moves to mate; negative if Black mates"
        WinBefore "win_before" Float NOTES yields
            "White's chance to win before the move, from 0 to 100"
        WinAfter "win_after" Float NOTES yields "The same after the move"
        Accuracy "accuracy" Float NOTES yields "The accuracy of the move, from 0 to 100"
        Judgement "judgement" Text NOTES yields
            "inaccuracy, mistake or blunder; absent for other moves"
        Depth "depth" Integer NOTES "The depth of the search behind the evaluation"
        Nags "nags" IntegerList PLY "Its NAGs: ! is 1, ? is 2, and so on"
        Comment "comment" Text PLY "Its comments, without [%clk] and [%eval]"
        FenBefore "fen_before" Text PLY "The position before the move"
        FenAfter "fen_after" Text PLY "The position after the move"
        PolyglotBefore "polyglot_before" Key PLY "The Polyglot key of the position before the move"
        LegalMovesBefore "legal_moves_before" Integer PLY
            "How many moves the mover could choose from"
        LegalUciBefore "legal_uci_before" TextList PLY yields "Those moves in UCI notation, sorted"
        CastlingRightsBefore "castling_rights_before" Integer PLY yields
            "The rights before the move, added up: 1 for K, 2 for Q, 4 for k and 8 for q"
        BoardBefore "board_before" Board PLY
            "64 bytes from a1, b1 to h8: 0 empty, 1 to 6 White's PNBRQK, 7 to 12 Black's"
        BoardAfter "board_after" Board PLY "The same after the move"
        InRepertoire "in_repertoire" Boolean REPERTOIRE yields "Whether the repertoire has the move"
        Deviation "deviation" Boolean REPERTOIRE yields
            "Whether it is the first move that the repertoire lacks where it has others"
        RepertoireMoves "repertoire_moves" TextList REPERTOIRE yields
            "The moves that the repertoire has in the position before, in SAN"
    }
    Position(PositionField) "Fields of a position line" {
        Fen "fen" Text FACTS "The position, with all six fields"
        Polyglot "polyglot" Key FACTS "Its Polyglot key"
        Board "board" Board FACTS yields "Its 64 squares, as in board_before. Of a game, the Board tag"
        BmUci "bm_uci" TextList FACTS "The moves of bm, in UCI notation"
        AmUci "am_uci" TextList FACTS "The moves of am, in UCI notation"
        Operations "operations" Json NOTHING "Every operation, with its operands as written"
    }
}

impl Builtin {
    /// A bit that no other field has.
    #[inline]
    pub(super) fn bit(self) -> u128 {
        1 << match self {
            Builtin::Record(field) => field as u32,
            Builtin::Position(field) => 8 + field as u32,
            Builtin::Game(field) => 24 + field as u32,
            Builtin::Ply(field) => 64 + field as u32,
        }
    }
}

/// The names of the built-in fields.
pub(crate) fn names() -> impl Iterator<Item = &'static str> + Clone {
    Builtin::ALL.iter().map(|builtin| builtin.entry().name)
}

/// The reference for a terminal.
pub(crate) fn summary() -> String {
    let names = "Any other name reads a tag or an EPD opcode, and `tag:NAME` always does.\n\
        A name with a * does so too, in a record that has a tag, an opcode or a column of that name.\n\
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
            let mark = if entry.yields { " *" } else { "" };
            let _ = if is_markdown {
                writeln!(text, "| `{name}`{mark} | {kind} | {meaning} |")
            } else {
                writeln!(text, "  {:<26}{kind:<14}{meaning}", format!("{name}{mark}"))
            };
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::Builtin;

    #[test]
    fn each_field_has_a_bit_of_its_own() {
        let all = Builtin::ALL.iter().fold(0, |all, field| all | field.bit());
        assert_eq!(all.count_ones() as usize, Builtin::ALL.len());
    }
}
