//! The counts of a database as tables with bars.

use std::fmt::Write;

use anstyle::AnsiColor;
use anyhow::Result;

use crate::{
    HtmlPage,
    cli::{
        console::{BOLD, Palette},
        table::bar,
    },
    jobs::{Stats, counted},
};

const LABEL_WIDTH: usize = 36;

/// How much there is, as in "3 games, 210 plies".
fn totals(stats: &Stats) -> String {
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
    if counts.is_empty() {
        "no records".to_owned()
    } else {
        counts.join(", ")
    }
}

pub(super) fn page(stats: &Stats) -> String {
    let mut page = HtmlPage::new("Statistics");
    page.paragraph(&totals(stats));
    for (title, remark, rows, total) in stats.sections() {
        let (labels, counts): (Vec<String>, Vec<u64>) = rows.into_iter().unzip();
        if counts.iter().all(|&count| count == 0) {
            continue;
        }
        let share = |&count: &u64| format!("{:.1}%", 100.0 * count as f64 / total as f64);
        let shares: Vec<String> = counts.iter().map(share).collect();
        let numbers: Vec<String> = counts.iter().map(u64::to_string).collect();
        page.heading(title);
        page.paragraph(&remark);
        let columns = [
            ("Value", &*labels, false),
            ("Count", &numbers, true),
            ("Share", &shares, true),
        ];
        page.table(&columns, &counts);
    }
    page.finish()
}

pub(super) fn table(stats: &Stats, palette: Palette) -> Result<String> {
    let sections = stats.sections();
    let mut text = palette.paint(BOLD, totals(stats)) + "\n";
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
