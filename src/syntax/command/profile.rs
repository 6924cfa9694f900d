//! ChessBase's `[%evp 0,3,19,38,25,30]`, which stands before the first move and evaluates the whole
//! main line: the first and the last ply, and then White's centipawns after each. Ply 0 is the start.

use nom::{Parser, combinator::opt, multi::separated_list1};

use super::{Evaluation, commands, padded};
use crate::syntax::leaf::{byte, number, whole};

/// A mate is this many centipawns, less the plies to it. Anything higher means no evaluation.
const MATE_CODE: i64 = 30_000;
const MOST_PLIES_TO_MATE: i64 = 500;

pub(crate) struct Profile {
    first_ply: usize,
    scores: Vec<i64>,
}

impl Profile {
    /// `None` if the comment has none that can be read.
    pub(crate) fn of(comment: &[u8]) -> Option<Profile> {
        let command = commands(comment).find(|command| command.name == b"evp")?;
        let signed = (opt(padded(byte(b'-'))), number)
            .map(|(minus, size)| i64::from(size) * minus.map_or(1, |()| -1));
        let numbers = whole(
            separated_list1(padded(byte(b',')), signed),
            command.operands?,
        )?;
        let [first_ply, _, scores @ ..] = &numbers[..] else {
            return None;
        };
        Some(Profile {
            first_ply: usize::try_from(*first_ply).ok()?,
            scores: scores.to_vec(),
        })
    }

    pub(crate) fn after_ply(&self, ply: usize) -> Option<Evaluation> {
        let score = *self.scores.get(ply.checked_sub(self.first_ply)?)?;
        match MATE_CODE - score.abs() {
            ..0 => None,
            plies @ 0..=MOST_PLIES_TO_MATE => {
                Some(Evaluation::MateIn(score.signum() * ((plies + 1) / 2)))
            }
            _ => Some(Evaluation::Centipawns(score)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Evaluation::*, *};

    #[test]
    fn scores_count_from_the_first_ply_and_may_be_mates() {
        let profile = Profile::of(b"A fine game [%evp 1,5,38,-\n25,\n32767,-29997,30000]").unwrap();
        let wanted = [
            None,
            Some(Centipawns(38)),
            Some(Centipawns(-25)),
            None,
            Some(MateIn(-2)),
            Some(MateIn(0)),
            None,
        ];
        assert_eq!(
            [0, 1, 2, 3, 4, 5, 6].map(|ply| profile.after_ply(ply)),
            wanted
        );
    }
}
