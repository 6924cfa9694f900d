//! The flags and commands that the help of a finding points to.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::{
    Diagnostic,
    lint::{Remedy, illegal::list},
};

/// Whether the command that runs has `--column`.
static READS_TABLES: AtomicBool = AtomicBool::new(false);

/// Makes the advice fit the flags that this command has.
pub(super) fn advise_for(command: &clap::Command) {
    let mut flags = command.get_arguments().filter_map(clap::Arg::get_long);
    READS_TABLES.store(flags.any(|flag| flag == "column"), Relaxed);
}

/// What reads chess from a table.
pub(super) fn column() -> &'static str {
    match READS_TABLES.load(Relaxed) {
        true => "`--column NAME`",
        false => "this command reads no tables, but `chesskit export --column NAME`",
    }
}

/// Puts our own names in place of the library's.
pub(super) fn name_flags(diagnostic: &mut Diagnostic) {
    for remedy in &diagnostic.detail.remedies {
        let in_library = remedy.to_string();
        let flag = flag(remedy);
        diagnostic.message = diagnostic.message.replace(&in_library, &flag);
        if let Some(help) = &mut diagnostic.help {
            *help = help.replace(&in_library, &flag);
        }
    }
}

fn flag(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Variant(None) => "`--variant`".to_owned(),
        Remedy::Variant(Some(variant)) => format!("`--variant {variant}`"),
        Remedy::Chess960 => "`--chess960`".to_owned(),
        Remedy::Language(codes) if codes.is_empty() => "`--lang`".to_owned(),
        Remedy::Language(codes) => list(codes.iter().map(|code| format!("`--lang {code}`")), "or"),
        Remedy::Encoding(label) => format!("`--encoding {label}`"),
        Remedy::Repair => "`--repair` on `fen`, `epd` or `fmt`".to_owned(),
        Remedy::Format => "`chesskit fmt`".to_owned(),
        Remedy::FormatEnPassant(mode) => format!("`chesskit fmt --ep-mode={mode}`"),
        Remedy::ConvertToEpd => "`chesskit epd`".to_owned(),
        Remedy::Column => column().to_owned(),
        Remedy::PlayMoves => "`chesskit fen --moves`".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Validator;

    #[test]
    fn the_command_line_names_its_flags() {
        for (text, help) in [
            ("1. Pf3 *", "say which with `--lang en` or `--lang nl`"),
            (
                "4k3/8/8/8/8/8/8/4K3[N] w - - 0 1",
                "if this is Crazyhouse, say so with a Variant tag or with `--variant crazyhouse`",
            ),
            (
                "4k3/8/8/8/8/8/8/4K3 w K - 0 1",
                "`--repair` on `fen`, `epd` or `fmt` drops such rights; if this is Chess960, \
                 pass `--chess960`",
            ),
        ] {
            let mut found = Vec::new();
            let validator = Validator::new();
            validator
                .validate(text.as_bytes(), |it| found.push(it))
                .unwrap();
            name_flags(&mut found[0]);
            assert_eq!(found[0].help.as_deref(), Some(help));
        }
    }
}
