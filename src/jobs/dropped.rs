//! Telling the user how much an option has left out.

use crate::{
    NoticeKind,
    game::Dropped,
    jobs::{counted, run::Log},
    write::pgn::StripCounts,
};

/// "1 ply", "2 plies".
pub(crate) fn plies(count: u64) -> String {
    format!("{count} {}", if count == 1 { "ply" } else { "plies" })
}

/// `reason` completes "3 plies left out".
pub(crate) fn note_plies(log: &mut Log, dropped: Dropped, reason: &str) {
    let what = match dropped.annotations {
        0 if dropped.plies == 0 => return,
        0 => plies(dropped.plies),
        count => format!(
            "{} and {}",
            plies(dropped.plies),
            counted(count, "annotation")
        ),
    };
    log.notice(NoticeKind::Summary, format!("{what} left out {reason}"));
}

pub(crate) fn note_stripped(log: &mut Log, counts: StripCounts) {
    let kinds = [
        (counts.tags, "tag"),
        (counts.comments, "comment"),
        (counts.commands, "command"),
        (counts.nags, "NAG"),
        (counts.variations, "variation"),
    ];
    let mut parts = Vec::new();
    for (count, noun) in kinds {
        if count > 0 {
            parts.push(counted(count, noun));
        }
    }
    if !parts.is_empty() {
        log.notice(NoticeKind::Summary, parts.join(", ") + " stripped");
    }
}
