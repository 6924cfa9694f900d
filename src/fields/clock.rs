//! The time that a move took, from the clocks and the tags that say how the clocks were run.

use super::{Record, Step, Value};
use crate::{
    board::{Color, Position, Repetitions},
    record::{Game, notes::main_line_moves},
    replay::Ply,
    syntax::{tag_value, time_control::Periods},
};

/// A position needs this many plies without a capture or a pawn move to stand five times.
const PLIES_OF_FIVEFOLD: u32 = 16;

/// One side's time control.
enum Control {
    Unknown,
    Unreadable,
    Known(Periods),
}

/// What the tags of a game say about its clocks. The arrays have White first.
pub(super) struct ClockRules {
    controls: [Control; 2],
    /// The values of the tags WhiteBerserk and BlackBerserk.
    berserk_tags: [Option<bool>; 2],
    pub(super) is_lichess: bool,
    is_lichess_arena: bool,
}

impl ClockRules {
    pub(super) fn of(record: &Record<'_>) -> ClockRules {
        let known = |name: &str| {
            let text = record.named(name)?.text;
            (!tag_value::is_unknown(&text)).then_some(text)
        };
        let mentions = |name: &str, words: &[&str]| {
            known(name).is_some_and(|text| {
                let has = |word: &&str| memchr::memmem::find(&text, word.as_bytes()).is_some();
                words.iter().any(has)
            })
        };
        let control = |name| match known(name).or_else(|| known("TimeControl")) {
            Some(text) => Periods::read(&text).map_or(Control::Unreadable, Control::Known),
            None => Control::Unknown,
        };
        // Broadcasts and studies hold games that were played on other clocks.
        let is_lichess = ["Site", "LichessURL"].into_iter().any(|name| {
            mentions(name, &["lichess.org"]) && !mentions(name, &["/broadcast/", "/study/"])
        });
        ClockRules {
            controls: ["WhiteTimeControl", "BlackTimeControl"].map(control),
            berserk_tags: ["WhiteBerserk", "BlackBerserk"]
                .map(|name| Some(known(name)?.eq_ignore_ascii_case(b"true"))),
            is_lichess,
            is_lichess_arena: is_lichess
                && mentions("Event", &["/tournament/", "Arena", "Team Battle"]),
        }
    }

    /// Whether the tags name a time control for either side.
    pub(super) fn has_control(&self) -> bool {
        !matches!(self.controls, [Control::Unknown, Control::Unknown])
    }

    /// Whether the side gave up half its time and its increment, as Lichess's arenas allow.
    pub(super) fn is_berserk(&self, side: Color, step: &Step) -> bool {
        let side = side as usize;
        if let Some(is_berserk) = self.berserk_tags[side] {
            return is_berserk;
        }
        let (Control::Known(periods), Some(clock)) =
            (&self.controls[side], step.first_clocks[side])
        else {
            return false;
        };
        // Clocks are written in whole seconds, and a base may be odd.
        self.is_lichess_arena && (2 * clock - periods.first().base).abs() <= 1000
    }
}

/// `None` if the clocks or the time control do not tell. A control that cannot be read gives
/// `Value::Unfit`, so that the user hears of it.
pub(super) fn time_spent(
    record: &Record<'_>,
    game: &Game<'_>,
    ply: &Ply,
    step: &Step,
) -> Option<Value<'static>> {
    let (before, after) = (step.movers_previous_clock?, step.notes.clock?);
    let (move_number, mover) = ply.undo.move_number();
    let rules = record.clock_rules();
    let periods = match &rules.controls[mover as usize] {
        Control::Unknown => return None,
        Control::Unreadable => return Some(Value::Unfit),
        Control::Known(periods) => periods,
    };
    // Lichess stops the clock at the move that ends the game, before it adds the increment.
    let loses_increment =
        rules.is_berserk(mover, step) || (rules.is_lichess && ends_game_on_board(game, ply));
    let spent = periods.time_spent(move_number, before, after, !loses_increment)?;
    Some(Value::Milliseconds(spent))
}

fn ends_game_on_board(game: &Game<'_>, ply: &Ply) -> bool {
    ply.depth == 0
        && main_line_moves(game, ply.index + 1).next().is_none()
        && is_over_on_board(game, &ply.after)
}

/// Whether the main line's last position ends the game without a claim: by mate, stalemate,
/// insufficient material, fifty moves, fivefold repetition or a variant's goal.
pub(super) fn is_over_on_board(game: &Game<'_>, end: &Position) -> bool {
    end.ending().is_some() || (end.halfmove_clock() >= PLIES_OF_FIVEFOLD && ends_in_fivefold(game))
}

#[cold]
fn ends_in_fivefold(game: &Game<'_>) -> bool {
    let Ok(start) = game.start() else {
        return false;
    };
    let mut repetitions = Repetitions::new(&start);
    game.main_line(&start, |ply| repetitions.push(&ply.after));
    repetitions.count() >= 5
}
