//! Reading the `info` lines of a search.

use super::search::{Answer, Goal, Line, read_move, read_score};
use crate::{Position, syntax::text::excerpt};

/// The later moves of a line are little more than guesses.
const MAX_PLIES: usize = 15;

/// What an engine has said of its two best lines so far.
#[derive(Default)]
pub(super) struct Infos {
    /// The last of each whose score is no bound.
    exact: [Option<Line>; 2],
    /// The last moves that were given for the best line, even with a bound.
    latest_moves: String,
}

impl Infos {
    /// Takes the words after `info`. A line without a score says nothing.
    pub(super) fn add<'a>(&mut self, words: impl Iterator<Item = &'a str>) {
        let mut words = words.take_while(|&word| word != "string").peekable();
        let (mut score, mut is_bound) = (None, false);
        let (mut rank, mut depth, mut moves) = (1, 0, Vec::new());
        while let Some(word) = words.next() {
            match word {
                "score" => {
                    let unit_and_count = words.next().zip(words.next());
                    score = unit_and_count.and_then(|(unit, count)| read_score(unit, count));
                }
                "lowerbound" | "upperbound" => is_bound = true,
                "multipv" => rank = number(words.next()),
                "depth" => depth = number(words.next()),
                "pv" => moves.extend(std::iter::from_fn(|| words.next_if(|it| is_like_move(it)))),
                _ => {}
            }
        }
        moves.truncate(MAX_PLIES);
        let moves = moves.join(" ");
        if rank <= 1 && !moves.is_empty() {
            self.latest_moves.clone_from(&moves);
        }
        if let (Some(score), false) = (score, is_bound)
            && let Some(exact) = self.exact.get_mut(rank.saturating_sub(1) as usize)
        {
            *exact = Some(Line {
                score,
                depth,
                moves,
            });
        }
    }

    /// The answer, given the text after `bestmove`, or else what the engine has done wrong.
    pub(super) fn finish(
        self,
        position: &Position,
        goal: Goal,
        chosen: &str,
    ) -> Result<Answer, String> {
        let Some(played) = read_move(position, chosen).filter(|_| is_like_move(chosen)) else {
            let chosen = excerpt(chosen.as_bytes());
            return Err(format!("gave the illegal move `{chosen}`"));
        };
        let [Some(mut best), second] = self.exact else {
            return Err("gave no score".to_owned());
        };
        let starts_with_choice = |moves: &str| {
            moves
                .split(' ')
                .next()
                .and_then(|it| read_move(position, it))
                == Some(played)
        };
        // A search that is stopped may have changed its mind since its last exact score.
        if !starts_with_choice(&best.moves) {
            best.moves = match starts_with_choice(&self.latest_moves) {
                true => self.latest_moves,
                false => chosen.to_owned(),
            };
        }
        let second =
            second.filter(|line| goal == Goal::TwoBest && !starts_with_choice(&line.moves));
        Ok(Answer { best, second })
    }
}

fn number(word: Option<&str>) -> u32 {
    word.and_then(|word| word.parse().ok()).unwrap_or(0)
}

/// `e2e4`, `a7a8q` and `N@f3` all have a square as their third and fourth character.
fn is_like_move(word: &str) -> bool {
    matches!(word.as_bytes(), [_, _, b'a'..=b'h', b'1'..=b'8', rest @ ..] if rest.len() <= 1)
        && word
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'@')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(lines: &[&str], chosen: &str) -> Result<String, String> {
        let mut infos = Infos::default();
        for line in lines {
            infos.add(line.split_whitespace());
        }
        let answer = infos.finish(&Position::default(), Goal::TwoBest, chosen)?;
        assert_eq!(Answer::from_text(&answer.to_text()).as_ref(), Some(&answer));
        Ok(answer.to_text())
    }

    #[test]
    fn the_last_exact_score_counts() {
        let lines = [
            "depth 1 score cp 400 pv a2a3",
            "pv e2e4 e7e5 depth 9 score cp 31 wdl 100 800 100",
            "depth 9 multipv 2 score mate -3 pv f2f3",
            "depth 9 multipv 3 score cp 5 pv a2a3",
            "depth 10 score cp 90 lowerbound pv e2e4",
            "depth 10 currmove d2d4",
            "string depth 99 score cp 777 pv a2a3",
        ];
        let wanted = "cp 31 depth 9 pv e2e4 e7e5, mate -3 depth 9 pv f2f3";
        assert_eq!(answer(&lines, "e2e4").unwrap(), wanted);
    }

    #[test]
    fn the_best_line_starts_with_the_chosen_move() {
        let lines = [
            "depth 9 score cp 31 pv e2e4 e7e5",
            "depth 10 score cp 60 lowerbound pv d2d4 d7d5",
        ];
        assert_eq!(
            answer(&lines, "d2d4").unwrap(),
            "cp 31 depth 9 pv d2d4 d7d5"
        );
        assert_eq!(answer(&lines, "c2c4").unwrap(), "cp 31 depth 9 pv c2c4");
    }

    #[test]
    fn an_answer_needs_a_score_and_a_legal_move() {
        for chosen in ["e2e5", "0000", "(none)", ""] {
            let fault = answer(&["score cp 1"], chosen).unwrap_err();
            assert!(fault.contains("illegal"), "{fault}");
        }
        for line in ["score cp banana", "score cp 5 upperbound", "depth 3"] {
            assert_eq!(answer(&[line], "e2e4").unwrap_err(), "gave no score");
        }
    }
}
