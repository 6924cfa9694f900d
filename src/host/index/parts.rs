//! The parts of a segment, and the keys by which its games are found.
//!
//! A segment starts with the offset of each part and of its own end, in four bytes each. The
//! manual's page on the index describes the whole format.

use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Color, Outcome,
    board::{Bitboard, MoveCode, Piece, Placement, Role, Square},
    jobs::input::MoveResults,
    query::{Board, Rights},
};

/// The games of a segment have numbers of two bytes.
pub(super) const MAX_GAMES: usize = 1 << 16;
pub(super) const GAMES_PER_PAGE: usize = 256;
pub(super) const EARLY_SLOTS: usize = 512;
/// Material and openings are each spread over this many dictionaries, so a look-up reads little.
pub(super) const BUCKETS: usize = 64;
pub(super) const MAX_TAGS: usize = 64;
/// There are twelve kinds of men, and each has a second set of squares on which it blocks a pawn.
pub(super) const KINDS: usize = 12;
pub(super) const SQUARE_SETS: usize = 2 * KINDS;

/// The games that every search reads, since the index does not describe them or they have findings.
pub(super) const ODD: usize = 0;
/// The first game with each tag, which shows a search that the tag is no typing error.
pub(super) const EXAMPLES: usize = 1;
pub(super) const WITH_COMMENTS: usize = 2;
pub(super) const WITH_VARIATIONS: usize = 3;
/// A `GameResult` for each game.
pub(super) const RESULTS: usize = 4;
/// The name of each tag, and the number of its dictionary from 1, or 0.
pub(super) const TAG_NAMES: usize = 5;
/// For each page of games, the extent before it and that of each game.
pub(super) const PLACES: usize = 6;
/// For each piece and square, the games that ever have it there; and then those in which it blocks
/// an enemy pawn from there. Pawn structures and outposts are patterns of such pairs.
pub(super) const PIECES: usize = PLACES + MAX_GAMES / GAMES_PER_PAGE;
/// For each slot, the games with an early board that hashes to it and is in no dictionary.
pub(super) const EARLY: usize = PIECES + SQUARE_SETS * 64;
/// From here on, every two parts are a dictionary.
pub(super) const MATERIAL: usize = EARLY + EARLY_SLOTS;
pub(super) const OPENINGS: usize = MATERIAL + 2 * BUCKETS;
pub(super) const TAGS: usize = OPENINGS + 2 * BUCKETS;
pub(super) const PARTS: usize = TAGS + 2 * MAX_TAGS;

/// From 0 for a white pawn to 11 for a black king.
#[inline]
pub(super) fn kind(color: Color, role: Role) -> usize {
    6 * color as usize + role as usize - 1
}

pub(super) fn part_of_piece(piece: Piece, square: Square) -> usize {
    PIECES + 64 * kind(piece.color(), piece.role()) + square.index()
}

/// The squares of the men that stand right in front of an enemy pawn.
#[inline]
pub(super) fn blockers(board: &Placement) -> Bitboard {
    let [white, black] = Color::ALL.map(|color| board.pieces(color, Role::Pawn).0);
    Bitboard(white << 8) & board.color(Color::Black)
        | Bitboard(black >> 8) & board.color(Color::White)
}

/// The sets that every game is in which has the men of the board at one time. A man on his first
/// square is left out unless he blocks, since he rules out no game that starts as usual.
pub(super) fn parts_of_board(board: &Placement) -> Vec<usize> {
    let blockers = blockers(board);
    let part = |square: Square| match board.at(square)? {
        piece if blockers.has(square) => Some(part_of_piece(piece, square) + KINDS * 64),
        piece if Placement::INITIAL.at(square) == Some(piece) => None,
        piece => Some(part_of_piece(piece, square)),
    };
    board.occupied().filter_map(part).collect()
}

/// Four bits for the count of each kind of man but the kings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Material(u64);

impl Material {
    /// `None` if a side has more than sixteen men, since a count might then not fit.
    pub(super) fn of(board: &Placement) -> Option<Material> {
        let mut material = Material(0);
        for color in Color::ALL {
            if board.color(color).len() > 16 {
                return None;
            }
            for role in Role::ALL {
                material.0 +=
                    Material::one(color, role) * u64::from(board.pieces(color, role).len());
            }
        }
        Some(material)
    }

    #[inline]
    fn one(color: Color, role: Role) -> u64 {
        u64::from(role != Role::King) << (4 * (5 * color as usize + role as usize - 1))
    }

    #[inline]
    pub(super) fn add(&mut self, color: Color, role: Role) {
        self.0 += Material::one(color, role);
    }

    #[inline]
    pub(super) fn remove(&mut self, color: Color, role: Role) {
        self.0 -= Material::one(color, role);
    }

    pub(super) fn key(self) -> [u8; 5] {
        let [key @ .., _, _, _] = self.0.to_le_bytes();
        key
    }

    /// A board with the men of a key, on any squares.
    pub(super) fn board(key: [u8; 5]) -> Placement {
        // A run is always written at the full length, and the next one overwrites what is too much.
        let (mut slots, mut filled) = ([0; 12 * 16], 0);
        let mut counts = key.into_iter().flat_map(|byte| [byte & 15, byte >> 4]);
        for color in Color::ALL {
            for role in Role::ALL {
                let count = if role == Role::King {
                    None
                } else {
                    counts.next()
                };
                let slot = Piece::slot(Some(Piece::new(color, role))) as u8;
                slots[filled..filled + 16].fill(slot);
                filled += usize::from(count.unwrap_or(1));
            }
        }
        slots[filled..filled + 16].fill(0);
        Placement::from_slots(std::array::from_fn(|square| slots[square]))
    }
}

/// The bucket of a key of material, or of the hash of a board.
pub(super) fn bucket(key: &[u8]) -> usize {
    (xxh3_64(key) % BUCKETS as u64) as usize
}

/// Whether so many men are on their own first two ranks that their squares say little of a game.
/// The hashes of such boards are indexed. They cover about the first ten moves.
#[inline]
pub(super) fn is_early(board: &Placement) -> bool {
    let [white, black] = Color::ALL.map(|color| board.color(color).0);
    let at_home = (white << 16 | black >> 48) as u32;
    at_home.count_ones() >= 21
}

/// A position in the opening, and the move that one game plays from it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Opening {
    /// The hash of the board.
    pub(super) board: u64,
    rights: [u8; 3],
    /// `MoveCode::NONE` if the game ends there.
    pub(super) next: MoveCode,
}

#[inline]
pub(super) fn hash(board: &Board) -> u64 {
    xxh3_64(board.map(|squares| squares.0.to_le_bytes()).as_flattened())
}

pub(super) fn early_slot(board_hash: u64) -> usize {
    (board_hash % EARLY_SLOTS as u64) as usize
}

impl Opening {
    /// The rights are the files of White's and of Black's castling rooks, and then the turn beside
    /// the en-passant square, for which a1 stands for none.
    #[inline]
    pub(super) fn new(board: &Board, rights: Rights) -> Opening {
        let [white, .., black] = rights.castling.0.to_le_bytes();
        let en_passant = (rights.en_passant.0.trailing_zeros() % 64) as u8;
        Opening {
            board: hash(board),
            rights: [white, black, 2 * en_passant + rights.turn as u8],
            next: MoveCode::NONE,
        }
    }

    pub(super) fn rights(self) -> Rights {
        let [white, black, last] = self.rights;
        Rights {
            turn: Color::ALL[usize::from(last % 2)],
            castling: Bitboard(u64::from(white) | u64::from(black) << 56),
            en_passant: Bitboard(1 << (last / 2 % 64) & !1),
        }
    }

    pub(super) fn key(self) -> [u8; 13] {
        let mut key = [0; 13];
        key[..8].copy_from_slice(&self.board.to_le_bytes());
        key[8..11].copy_from_slice(&self.rights);
        key[11..].copy_from_slice(&self.next.0.to_le_bytes());
        key
    }

    pub(super) fn of_key(key: [u8; 13]) -> Opening {
        let [board @ .., white, black, last, low, high] = key;
        Opening {
            board: u64::from_le_bytes(board),
            rights: [white, black, last],
            next: MoveCode(u16::from_le_bytes([low, high])),
        }
    }
}

/// What `explore` needs of a game. From the lowest bit: 13 for White's rating, 13 for Black's, 12 for
/// the year, and 2 for the outcome. A rating or a year of 0 is absent.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct GameResult(pub(super) [u8; 5]);

const OUTCOMES: [Outcome; 4] = [
    Outcome::Open,
    Outcome::Win(Color::White),
    Outcome::Win(Color::Black),
    Outcome::Draw,
];

impl GameResult {
    /// `None` if a number does not fit.
    pub(super) fn new(
        outcome: Outcome,
        ratings: [Option<u32>; 2],
        year: Option<i64>,
    ) -> Option<GameResult> {
        let [white, black] = ratings.map(|rating| u64::from(rating.unwrap_or(0)));
        let year = u64::try_from(year.unwrap_or(0)).ok()?;
        let outcome = OUTCOMES.iter().position(|&known| known == outcome)? as u64;
        let [bytes @ .., _, _, _] =
            (white | black << 13 | year << 26 | outcome << 38).to_le_bytes();
        (white.max(black) < 1 << 13 && year < 1 << 12).then_some(GameResult(bytes))
    }

    #[inline]
    pub(super) fn for_mover(self, mover: Color) -> MoveResults {
        let [a, b, c, d, e] = self.0;
        let bits = u64::from_le_bytes([a, b, c, d, e, 0, 0, 0]);
        let rating = (bits >> (13 * mover as u32)) as u32 % (1 << 13);
        let year = (bits >> 26) as i64 % (1 << 12);
        MoveResults::of_game(
            OUTCOMES[(bits >> 38) as usize],
            (rating > 0).then_some(rating),
            (year > 0).then_some(year),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Position, query::board_of};

    #[test]
    fn the_board_of_a_key_has_its_men() {
        let position: Position = "4k3/pp6/8/8/8/8/8/QQ2K1N1 w - - 0 1".parse().unwrap();
        let material = Material::of(position.placement()).unwrap();
        assert_eq!(material.key(), [0x10, 0, 0x22, 0, 0]);
        let board = Material::board(material.key());
        assert_eq!(
            (Material::of(&board), board.occupied().len()),
            (Some(material), 7)
        );
    }

    #[test]
    fn rights_come_back_from_a_key() {
        for fen in [
            "r3k3/8/8/8/3pP3/8/8/4K2R b Kq e3 0 1",
            "4k3/8/8/8/8/8/8/4K3 w - - 0 1",
        ] {
            let position: Position = fen.parse().unwrap();
            let rights = Rights::of(&position);
            let key = Opening::new(&board_of(position.placement()), rights).key();
            assert_eq!(Opening::of_key(key).rights(), rights);
        }
    }
}
