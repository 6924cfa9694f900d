//! The symbols that stand for numeric annotation glyphs in print.

/// The symbol of a NAG, and its meaning. Values above 139 are ChessBase's.
pub(super) fn symbol(nag: u16) -> Option<(&'static str, &'static str)> {
    Some(match nag {
        1 => ("!", "Good move"),
        2 => ("?", "Mistake"),
        3 => ("!!", "Very good move"),
        4 => ("??", "Blunder"),
        5 => ("!?", "Interesting move"),
        6 => ("?!", "Dubious move"),
        7 | 8 => ("□", "Only move"),
        10..=12 => ("=", "Equal"),
        13 => ("∞", "Unclear"),
        // Many fonts lack the signs ⩲ and ⩱.
        14 => ("+/=", "White is slightly better"),
        15 => ("=/+", "Black is slightly better"),
        16 => ("±", "White is better"),
        17 => ("∓", "Black is better"),
        18 | 20 => ("+−", "White is winning"),
        19 | 21 => ("−+", "Black is winning"),
        22 | 23 => ("⊙", "Zugzwang"),
        24..=29 => ("○", "More space"),
        30..=35 => ("↻", "Lead in development"),
        36..=39 => ("↑", "Initiative"),
        40 | 41 => ("→", "Attack"),
        44..=47 => ("=/∞", "Compensation"),
        130..=135 => ("⇆", "Counterplay"),
        136..=139 => ("⊕", "Time trouble"),
        140 => ("∆", "With the idea"),
        141 => ("∇", "Aimed against"),
        142 => ("⌓", "Better is"),
        143 => ("≤", "Worse is"),
        144 => ("=", "Equivalent is"),
        145 => ("RR", "Editorial comment"),
        146 => ("N", "Novelty"),
        _ => return None,
    })
}

/// Whether the symbol touches its move, as in `e4!`.
pub(super) fn is_suffix(nag: u16) -> bool {
    matches!(nag, 1..=6)
}

/// Whether the symbol is read before its move.
pub(super) fn is_prefix(nag: u16) -> bool {
    matches!(nag, 140..=145)
}

/// The class that colours a move with this NAG.
pub(super) fn class(nag: u16) -> Option<&'static str> {
    match nag {
        1 | 3 => Some("ck-good"),
        2 | 4 => Some("ck-bad"),
        6 => Some("ck-dubious"),
        _ => None,
    }
}
