//! The counts of a database as a table with bars.

use std::fmt::Write;

use anstyle::AnsiColor;
use anyhow::Result;

use crate::{
    cli::{
        console::{BOLD, Palette},
        table::bar,
    },
    jobs::{Stats, counted},
};

const LABEL_WIDTH: usize = 36;

pub(super) fn table(stats: &Stats, palette: Palette) -> Result<String> {
    let sections = stats.sections();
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
