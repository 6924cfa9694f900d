//! The counts of a database as a table with bars.

use std::fmt::Write;

use anstyle::AnsiColor;
use anyhow::Result;

use crate::{
    cli::{
        console::{BOLD, Palette},
        table::bar,
    },
    jobs::{Distribution, Stats, counted},
};

const LABEL_WIDTH: usize = 36;

type Rows = Vec<(String, u64)>;

pub(super) fn table(stats: &Stats, palette: Palette) -> Result<String> {
    let tally = |counts: &[(&str, u64)]| -> Rows {
        counts
            .iter()
            .map(|(name, count)| ((*name).to_owned(), *count))
            .collect()
    };
    let mut variants = tally(&stats.variants.shown());
    if variants.len() == 1 {
        // All is standard chess.
        variants.clear();
    }
    let (en_passant, dates) = (stats.en_passant, &stats.dates);
    let span = dates
        .first
        .zip(dates.last)
        .map_or(String::new(), |(first, last)| format!("{first} to {last}"));
    let disagreements = format!(
        "always and capturable differ on {}, capturable and legal on {}",
        counted(en_passant.double_pushes - en_passant.capturable, "position"),
        en_passant.capturable - en_passant.legal
    );
    let en_passant_rows = [
        ("double pushes", en_passant.double_pushes),
        ("capturable", en_passant.capturable),
        ("legal", en_passant.legal),
        ("played", en_passant.played),
    ];
    let sections: [(&str, String, Rows, u64); 9] = [
        (
            "Variants",
            String::new(),
            variants,
            stats.games + stats.positions,
        ),
        (
            "Results",
            String::new(),
            tally(&stats.results.shown()),
            stats.games,
        ),
        (
            "Lengths in plies",
            spread(&stats.lengths),
            ranges(&stats.lengths),
            stats.games,
        ),
        (
            "Ratings",
            spread(&stats.ratings),
            ranges(&stats.ratings),
            stats.ratings.count,
        ),
        (
            "Dates",
            span,
            years(
                dates
                    .years
                    .iter()
                    .map(|(year, games)| (*year, *games))
                    .collect(),
            ),
            dates.years.values().sum(),
        ),
        (
            "Commonest openings",
            String::new(),
            stats
                .openings
                .commonest()
                .into_iter()
                .map(|opening| (opening.name, opening.games))
                .collect(),
            stats.games,
        ),
        (
            "Endings on the board",
            String::new(),
            tally(&stats.endings.shown()),
            stats.games + stats.positions,
        ),
        (
            "Promotions",
            String::new(),
            tally(&stats.promotions.shown()),
            stats
                .promotions
                .shown()
                .iter()
                .map(|(_, count)| count)
                .sum(),
        ),
        (
            "En passant",
            disagreements,
            tally(&en_passant_rows),
            en_passant.double_pushes,
        ),
    ];

    let kinds = [
        (stats.games, "game"),
        (stats.positions, "position"),
        (stats.invalid, "invalid record"),
    ];
    let mut counts: Vec<String> = kinds
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, kind)| counted(*count, kind))
        .collect();
    counts.extend((stats.games > 0).then(|| {
        format!(
            "{} {}",
            stats.plies,
            if stats.plies == 1 { "ply" } else { "plies" }
        )
    }));
    let mut text = palette.paint(
        BOLD,
        if counts.is_empty() {
            "no records".to_owned()
        } else {
            counts.join(", ")
        },
    ) + "\n";
    let all_rows = || sections.iter().flat_map(|(_, _, rows, _)| rows);
    let label_width = all_rows()
        .map(|(label, _)| label.chars().count())
        .max()
        .unwrap_or(0)
        .min(LABEL_WIDTH);
    let count_width = all_rows()
        .map(|(_, count)| count.to_string().len())
        .max()
        .unwrap_or(0);
    for (title, remark, rows, total) in &sections {
        let Some(largest) = rows
            .iter()
            .map(|(_, count)| *count)
            .max()
            .filter(|&largest| largest > 0)
        else {
            continue;
        };
        writeln!(
            text,
            "\n{}{}{remark}",
            palette.paint(BOLD, title),
            if remark.is_empty() { "" } else { ": " }
        )?;
        for (label, count) in rows {
            let cut = if label.chars().count() > label_width {
                format!("{label:.*}…", label_width - 1)
            } else {
                label.clone()
            };
            let line = format!(
                "  {cut:<label_width$}  {count:>count_width$} {:5.1}% ",
                100.0 * *count as f64 / *total as f64
            );
            let bar = bar(*count, largest);
            writeln!(
                text,
                "{}",
                if bar.is_empty() {
                    line.trim_end().to_owned()
                } else {
                    line + &palette.paint(AnsiColor::Cyan.on_default(), bar)
                }
            )?;
        }
    }
    Ok(text)
}

fn spread(values: &Distribution) -> String {
    format!(
        "least {}, mean {:.1}, greatest {}",
        values.min.unwrap_or(0),
        values.mean.unwrap_or(0.0),
        values.max.unwrap_or(0)
    )
}

fn ranges(values: &Distribution) -> Rows {
    let label = |first: u32| {
        if first == values.last_bucket {
            format!("{first} and more")
        } else {
            format!("{first}-{}", first + values.bucket_size - 1)
        }
    };
    values
        .buckets
        .iter()
        .map(|(first, count)| (label(*first), *count))
        .collect()
}

/// By decade, if there are too many years to list.
fn years(years: Vec<(u32, u64)>) -> Rows {
    if years.len() <= 15 {
        return years
            .into_iter()
            .map(|(year, games)| (year.to_string(), games))
            .collect();
    }
    let decades = years.chunk_by(|a, b| a.0 / 10 == b.0 / 10);
    decades
        .map(|decade| {
            (
                format!("{}0s", decade[0].0 / 10),
                decade.iter().map(|(_, games)| games).sum(),
            )
        })
        .collect()
}
