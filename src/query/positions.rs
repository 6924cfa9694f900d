//! Positions to search for, of which only the board has to be given.

use super::board::mirrored;
use crate::{
    board::{Bitboard, Color, EnPassantMode, Placement, Pocket, Position, Role, Variant},
    lint,
    record::{Item, Items, ReadOptions},
    syntax::{
        fen::{self, Field},
        sniff::Notation,
    },
};

/// The squares of each role, and then White's.
pub(crate) type Board = [Bitboard; 7];

#[inline]
pub(crate) fn board_of(placement: &Placement) -> Board {
    let mut board = [placement.color(Color::White); 7];
    board[..6].copy_from_slice(&Role::ALL.map(|role| placement.role(role)));
    board
}

fn en_passant(position: &Position) -> Bitboard {
    let square = position.en_passant_square(EnPassantMode::Legal);
    square.map_or(Bitboard::EMPTY, Bitboard::of)
}

/// What tells two positions of standard chess apart that have the same board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rights {
    pub(crate) turn: Color,
    /// The squares of the rooks that may castle.
    pub(crate) castling: Bitboard,
    /// The square of a legal capture en passant.
    pub(crate) en_passant: Bitboard,
}

impl Rights {
    #[inline]
    pub(crate) fn of(position: &Position) -> Rights {
        Rights {
            turn: position.turn(),
            castling: position.castling_rooks(),
            en_passant: en_passant(position),
        }
    }
}

/// By colour, and in the order of `Pocket::ROLES`. Only Crazyhouse has them.
fn pockets(position: &Position) -> Option<[[u8; 5]; 2]> {
    let pocket = |color| Pocket::ROLES.map(|role| position.pocket(color, role));
    (position.variant() == Variant::Crazyhouse).then(|| Color::ALL.map(pocket))
}

/// Those given, by colour. Only Three-check has them.
fn checks(position: &Position) -> Option<[u8; 2]> {
    let given = Color::ALL.map(|color| position.checks_given(color));
    (position.variant() == Variant::ThreeCheck).then_some(given)
}

/// The variant that a FEN names by having a pocket or a count of checks.
fn evident_variant(text: &str) -> Option<Variant> {
    let mut words = text.split_whitespace();
    let board = words.next()?;
    if !board.starts_with("http") && (board.contains('[') || board.matches('/').count() == 8) {
        Some(Variant::Crazyhouse)
    } else if words
        .take(6)
        .any(|word| fen::is_check_count(word.as_bytes()))
    {
        Some(Variant::ThreeCheck)
    } else {
        None
    }
}

/// A part that is `None` matches anything.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Wanted {
    board: Board,
    turn: Option<Color>,
    castling: Option<Bitboard>,
    en_passant: Option<Bitboard>,
    pockets: Option<[[u8; 5]; 2]>,
    checks: Option<[u8; 2]>,
}

impl Wanted {
    /// A FEN or a line of EPD, from which any fields at the end may be left off.
    pub(super) fn parse(text: &str, mut options: ReadOptions) -> Result<Wanted, String> {
        let text = text.trim();
        options.variant = evident_variant(text).unwrap_or(options.variant);
        let is_board_alone = matches!(
            fen::parse_as(text.as_bytes(), options.variant),
            Err(error) if error.field == Field::Turn && error.span.range().is_empty()
        );
        if !is_board_alone {
            return Wanted::with_turn(text, options);
        }
        let wanted = Wanted::with_turn(&format!("{text} w"), options)
            .or_else(|_| Wanted::with_turn(&format!("{text} b"), options))?;
        Ok(Wanted {
            turn: None,
            ..wanted
        })
    }

    fn with_turn(text: &str, options: ReadOptions) -> Result<Wanted, String> {
        let mut items = Items::default();
        let item = items.first(text.as_bytes(), Notation::Positions, options);
        let line = match &item {
            Item::Position(line) if line.text.len() == text.len() => line,
            _ => return Err("this is not one line of FEN or EPD".to_owned()),
        };
        let (Ok(fen), Some(position)) = (line.fen, line.position()) else {
            let finding = lint::fatal_findings(&item).into_iter().next();
            return Err(finding.map_or_else(String::new, |finding| finding.message));
        };
        // `startpos` stands for all the fields.
        let is_given =
            |field: Field| text.starts_with("startpos") || !fen.span(field).range().is_empty();
        let has_counts = evident_variant(text).is_some();
        Ok(Wanted {
            pockets: pockets(&position).filter(|_| has_counts),
            checks: checks(&position).filter(|_| has_counts),
            board: board_of(position.placement()),
            turn: Some(position.turn()),
            castling: is_given(Field::Castling).then(|| position.castling_rooks()),
            en_passant: is_given(Field::EnPassant).then(|| en_passant(&position)),
        })
    }

    fn key(&self) -> u64 {
        key(&self.board)
    }

    pub(super) fn placement(&self) -> Placement {
        let mut placement = Placement::EMPTY;
        for (role, squares) in Role::ALL.into_iter().zip(self.board) {
            for square in squares {
                let color = Color::ALL[usize::from(!self.board[6].has(square))];
                placement.put(square, color, role);
            }
        }
        placement
    }

    /// Whether a game of standard chess can reach it.
    pub(super) fn may_be_standard(&self) -> bool {
        self.pockets.is_none() && self.checks.is_none()
    }

    pub(super) fn fits(&self, rights: Rights) -> bool {
        self.turn.is_none_or(|turn| turn == rights.turn)
            && self.castling.is_none_or(|rooks| rooks == rights.castling)
            && self
                .en_passant
                .is_none_or(|square| square == rights.en_passant)
    }

    fn fits_rights(&self, position: &Position) -> bool {
        self.fits(Rights::of(position))
            && (self.pockets.is_none() || self.pockets == pockets(position))
            && (self.checks.is_none() || self.checks == checks(position))
    }

    fn flipped(&self) -> Wanted {
        let mut board = self.board;
        let occupied = board[..6]
            .iter()
            .fold(Bitboard::EMPTY, |all, &squares| all | squares);
        board[6] ^= occupied;
        Wanted {
            board: board.map(mirrored),
            turn: self.turn.map(|turn| !turn),
            castling: self.castling.map(mirrored),
            en_passant: self.en_passant.map(mirrored),
            pockets: self.pockets.map(|[white, black]| [black, white]),
            checks: self.checks.map(|[white, black]| [black, white]),
        }
    }
}

/// Any quick mixture will do, since boards with one key are then compared.
#[inline]
fn key(board: &Board) -> u64 {
    board
        .iter()
        .fold(0, |key: u64, squares| key.rotate_left(9) ^ squares.0)
}

/// Sorted by key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct PositionSet(Vec<(u64, Wanted)>);

impl PositionSet {
    pub(super) fn new(positions: impl IntoIterator<Item = Wanted>) -> PositionSet {
        let mut keyed: Vec<_> = positions
            .into_iter()
            .map(|wanted| (wanted.key(), wanted))
            .collect();
        keyed.sort_by_key(|(key, _)| *key);
        keyed.dedup();
        PositionSet(keyed)
    }

    pub(super) fn all(&self) -> impl ExactSizeIterator<Item = &Wanted> {
        self.0.iter().map(|(_, wanted)| wanted)
    }

    pub(super) fn has(&self, position: &Position) -> bool {
        let board = board_of(position.placement());
        let key = key(&board);
        let first = self.0.partition_point(|(other, _)| *other < key);
        let mut candidates = self.0[first..]
            .iter()
            .take_while(|(other, _)| *other == key);
        candidates.any(|(_, wanted)| wanted.board == board && wanted.fits_rights(position))
    }

    pub(super) fn flipped(&self) -> PositionSet {
        PositionSet::new(self.0.iter().map(|(_, wanted)| wanted.flipped()))
    }
}
