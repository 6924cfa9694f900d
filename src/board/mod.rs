//! The rules of chess, Chess960 and the variants. Nothing here reads or writes notation.

pub(crate) mod attacks;
mod bitboard;
mod castling;
mod claims;
mod en_passant;
mod ending;
mod history;
mod legality;
mod move_code;
mod movegen;
mod moves;
mod piece;
mod placement;
mod play;
mod position;
mod reachability;
mod repetition;
mod setup;
mod square;
#[cfg(test)]
pub(crate) mod testing;
mod variants;
mod zobrist;

pub(crate) use bitboard::Bitboard;
pub use castling::Side;
pub(crate) use castling::{CastlingFault, CastlingPath};
pub(crate) use claims::{CastlingClaim, CastlingClaims, StaleRight};
pub use en_passant::EnPassantMode;
pub(crate) use en_passant::{EnPassantFault, en_passant_victim};
pub use ending::Ending;
pub(crate) use ending::GameEnd;
pub use history::History;
pub(crate) use move_code::MoveCode;
pub use moves::Move;
pub(crate) use moves::MoveKind;
pub use piece::{Color, Piece, Role};
pub(crate) use placement::Placement;
pub(crate) use play::Undo;
pub use position::Position;
pub(crate) use reachability::Unreachable;
pub use repetition::RepetitionKey;
pub(crate) use repetition::Repetitions;
pub(crate) use setup::{Counters, Setup, SetupFault};
pub use square::{File, Rank, Square};
pub use variants::Variant;
pub(crate) use variants::{CHECKS_TO_WIN, DropFault, Extras, Objection, Pocket};
