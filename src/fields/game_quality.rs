//! The accuracy and the average centipawn loss of a game's players, from its comments.

use super::{
    GameFacts, Record, clock,
    quality::{self, SideQuality},
};
use crate::record::{
    Game,
    notes::{Notes, main_line_moves},
};

/// White's and Black's figures. There are none unless every move has an evaluation, apart from one
/// that ends the game on the board.
pub(super) fn of_sides(
    record: &Record<'_>,
    game: &Game<'_>,
    facts: &GameFacts<'_>,
) -> [Option<SideQuality>; 2] {
    let first_mover = facts.start.turn();
    let movers = [first_mover, !first_mover].into_iter().cycle();
    let moves = main_line_moves(game, 0).zip(movers);
    let evaluations =
        Vec::from_iter(moves.map_while(|(index, mover)| {
            Notes::of(game, index, mover, &record.notes_cache).evaluation
        }));
    let is_complete = match (facts.plies as usize).saturating_sub(evaluations.len()) {
        0 => true,
        1 => clock::is_over_on_board(game, &facts.end),
        _ => false,
    };
    if !is_complete {
        return [None, None];
    }
    let start = quality::start_evaluation(&facts.start);
    quality::of_sides(first_mover, start, &evaluations)
}
