//! The flags and commands that the help of a finding points to.

use std::sync::OnceLock;

use crate::{Diagnostic, Remedy};

/// The flags of the command that runs, so that advice names none that it lacks.
static FLAGS: OnceLock<Vec<String>> = OnceLock::new();

pub(super) fn advise_for(command: &clap::Command) {
    let flags = command.get_arguments().filter_map(clap::Arg::get_long);
    FLAGS.get_or_init(|| flags.map(str::to_owned).collect());
}

pub(super) fn has(flag: &str) -> bool {
    FLAGS
        .get()
        .is_some_and(|flags| flags.iter().any(|it| it == flag))
}

/// Puts our own names in place of the library's.
pub(super) fn name_flags(diagnostic: &mut Diagnostic) {
    diagnostic.respell(flag);
}

pub(super) fn flag(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Variant(None) => "`--variant`".to_owned(),
        Remedy::Variant(Some(variant)) => format!("`--variant {variant}`"),
        Remedy::Chess960 => "`--chess960`".to_owned(),
        Remedy::Language(codes) if codes.is_empty() => "`--lang`".to_owned(),
        Remedy::Language(codes) => {
            let flags: Vec<String> = codes
                .iter()
                .map(|code| format!("`--lang {code}`"))
                .collect();
            flags.join(" or ")
        }
        Remedy::Encoding(label) => format!("`--encoding {label}`"),
        Remedy::Repair => "`--repair` on `fen`, `epd` or `fmt`".to_owned(),
        Remedy::Format => "`chesskit fmt`".to_owned(),
        Remedy::FormatEnPassant(mode) => format!("`chesskit fmt --ep-mode={mode}`"),
        Remedy::ConvertToEpd => "`chesskit epd`".to_owned(),
        Remedy::Column if has("column") => "`--column NAME`".to_owned(),
        Remedy::Column => {
            "this command reads no tables, but `chesskit export --column NAME`".to_owned()
        }
        Remedy::KeepPartial => "`--keep-partial`".to_owned(),
        Remedy::PlayMoves => "`chesskit fen --moves`".to_owned(),

        other => other.to_string(),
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
