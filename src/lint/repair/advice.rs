//! From ranked changes to the advice for the user. The thinner the evidence, the less is said.

use super::{
    Change, Cost,
    likeness::{INCOMPLETE, SIMILAR, SMALL_SLIP},
    line::Line,
    search::{Candidate, Ranking},
    wording::Writer,
};
use crate::{
    board::Move,
    lint::{illegal::list, related::Suspect},
};

const MAX_REPAIRS: usize = 3;
/// A candidate that costs this much more than the best is no serious rival, and at `FAR_BEHIND` not
/// worth listing.
const BEHIND: Cost = 15;
const FAR_BEHIND: Cost = 70;
/// With fewer plies than this after the fault, the evidence is thin.
const ENOUGH_PLIES: usize = 3;

pub(super) struct Advice {
    pub(super) help: String,
    /// The moves to look at, the likeliest first.
    pub(super) suspects: Vec<Suspect>,
    /// Whether it rests on little more than the look of a move.
    pub(super) is_thin: bool,
    /// The best change, if nothing rivals it.
    pub(super) likely: Option<Change>,
}

/// `text` is the record's.
pub(super) fn advise(line: &Line, ranking: &Ranking, text: &[u8]) -> Option<Advice> {
    let best = *ranking.candidates.first()?;
    let within = |margin: Cost| -> Vec<Candidate> {
        let is_close = |candidate: &Candidate| candidate.cost < best.cost + margin;
        ranking
            .candidates
            .iter()
            .copied()
            .filter(is_close)
            .collect()
    };
    let leaders = within(BEHIND);
    let writer = Writer {
        line,
        text,
        reach: ranking.reach,
    };
    let is_thin = writer.plies_after() < ENOUGH_PLIES;
    let is_replacement = matches!(best.change, Change::Replace { .. });
    if is_replacement && is_thin && !stands_without_evidence(&leaders, writer.plies_after()) {
        return None;
    }

    let listed = if is_replacement && !is_thin {
        within(FAR_BEHIND)
    } else {
        leaders.clone()
    };
    let repairs: Vec<(usize, Move)> = listed
        .iter()
        .filter_map(|candidate| match candidate.change {
            Change::Replace { at, played } => Some((at, played)),
            _ => None,
        })
        .take(MAX_REPAIRS)
        .collect();
    let mut suspects: Vec<Suspect> = repairs
        .iter()
        .map(|&(at, played)| writer.suspect(at, played))
        .collect();

    let is_alone = leaders
        .iter()
        .all(|it| it.change.is_same_mistake(best.change));
    let is_likely = is_alone && !is_thin && (best.slip <= SIMILAR || !is_replacement);
    let (mut help, others) = if is_replacement {
        let is_at_fault = |repair: &&(usize, Move)| repair.0 == line.fault;
        let equals = repairs.iter().take(leaders.len()).take_while(is_at_fault);
        let (named, others) = repairs.split_at(equals.count().max(1));
        (writer.replacement(named, is_likely), others)
    } else {
        let (help, suspect) = writer.structure(best.change, &leaders, is_likely);
        suspects.insert(0, suspect);
        (help, &repairs[..])
    };
    suspects[0].is_likeliest = true;
    if !others.is_empty() {
        let others = others
            .iter()
            .map(|&(at, played)| writer.instead(at, played));
        let lead = if is_likely {
            "Less likely"
        } else {
            "Also possible"
        };
        let stop = if help.ends_with('?') { "" } else { "." };
        help = format!("{help}{stop} {lead}: {}", list(others, "or"));
    }
    Some(Advice {
        help,
        suspects,
        is_thin: is_thin && is_replacement,
        likely: is_likely.then_some(best.change),
    })
}

/// Near the end of a line almost any move fits. So only small slips are named, and only if there
/// are few of them.
fn stands_without_evidence(leaders: &[Candidate], plies_after: usize) -> bool {
    let only_complete_the_text = leaders.iter().all(|leader| leader.slip <= INCOMPLETE);
    only_complete_the_text || (leaders.len() <= plies_after + 1 && leaders[0].slip <= SMALL_SLIP)
}
