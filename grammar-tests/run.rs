//! Runs the conformance cases, each as a test with its own name. README.md describes their format.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use chesskit::{CastlingStyle, EnPassantMode, Epd, Games, Validator};
use libtest_mimic::{Arguments, Trial};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Production {
    input: String,
    #[serde(default)]
    findings: Vec<String>,
    games: Option<Vec<String>>,
    tags: Option<BTreeMap<String, String>>,
    fen: Option<String>,
    operations: Option<Vec<Vec<String>>>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct WholeFile {
    exit: Option<i32>,
    records: Option<u64>,
    #[serde(default)]
    clean: bool,
    line: Option<u64>,
    column: Option<u64>,
    says: Option<String>,
    advises: Option<String>,
    formatted: Option<String>,
    fens: Option<Vec<String>>,
}

fn main() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("grammar-tests");
    let mut trials = Vec::new();
    let mut paths: Vec<PathBuf> = fs::read_dir(&directory)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    for path in paths.iter().filter(|path| {
        path.extension()
            .is_some_and(|extension| extension == "toml")
    }) {
        let cases: BTreeMap<String, Production> =
            toml::from_str(&fs::read_to_string(path).unwrap()).unwrap();
        let production = path.file_stem().unwrap().display();
        trials.extend(
            cases
                .into_iter()
                .map(|(name, case)| trial(format!("{production}::{name}"), move || case.run())),
        );
    }
    let files: BTreeMap<String, WholeFile> =
        serde_json::from_slice(&fs::read(directory.join("cases.json")).unwrap()).unwrap();
    assert_eq!(
        files.len(),
        fs::read_dir(directory.join("cases")).unwrap().count(),
        "every file has its answers"
    );
    for (name, case) in files {
        let path = directory.join("cases").join(&name);
        trials.push(trial(format!("cases::{name}"), move || case.run(&path)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn trial(name: String, run: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        run();
        Ok(())
    })
}

/// `e4 $1 {comment} (d4) e5`.
fn outline(line: &Value) -> String {
    let list = |value: &Value| value.as_array().unwrap().clone();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let braced = |comment: &Value| format!("{{{}}}", text(comment));
    let mut words: Vec<String> = list(&line["comments"]).iter().map(braced).collect();
    for node in list(&line["moves"]) {
        words.push(text(&node["san"]));
        words.extend(list(&node["nags"]).iter().map(|nag| format!("${nag}")));
        words.extend(list(&node["comments"]).iter().map(braced));
        for variation in list(&node["variations"]) {
            words.push(format!("({})", outline(&variation)));
        }
    }
    words.join(" ")
}

impl Production {
    /// The parser reads the last bytes of a text with its general grammar, and the rest with a
    /// faster one. Padding brings a short case to that one too.
    fn run(self) {
        let padded = Production {
            input: format!("{}{:100}", self.input, ""),
            ..self.clone()
        };
        self.check();
        padded.check();
    }

    fn check(self) {
        let mut found = Vec::new();
        Validator::new()
            .validate(self.input.as_bytes(), |diagnostic| found.push(diagnostic))
            .unwrap();
        let describe =
            |(index, diagnostic): (usize, &chesskit::Diagnostic)| match self.findings.get(index) {
                Some(wanted) if wanted.contains(' ') => {
                    format!(
                        "{} {}:{}",
                        diagnostic.rule, diagnostic.line, diagnostic.column
                    )
                }
                _ => diagnostic.rule.to_owned(),
            };
        assert_eq!(
            found.iter().enumerate().map(describe).collect::<Vec<_>>(),
            self.findings,
            "{found:#?}"
        );

        let games = || Games::new(self.input.as_bytes());
        if let Some(wanted) = self.games {
            assert_eq!(
                games()
                    .map(|game| game
                        .map_or("!".to_owned(), |game| outline(&json!(game)["main_line"])))
                    .collect::<Vec<_>>(),
                wanted
            );
        }
        for (name, value) in self.tags.iter().flatten() {
            assert_eq!(
                games().next().unwrap().unwrap().tag(name),
                Some(value.as_str())
            );
        }
        if let Some(wanted) = self.fen {
            let fen = |epd: Epd| {
                epd.position
                    .to_fen(EnPassantMode::Always, CastlingStyle::XFen)
            };
            assert_eq!(self.input.parse().map_or("!".to_owned(), fen), wanted);
        }
        if let Some(wanted) = self.operations {
            let operations = self.input.parse::<Epd>().unwrap().operations.into_iter();
            assert_eq!(
                operations
                    .map(|(opcode, operands)| [vec![opcode], operands].concat())
                    .collect::<Vec<_>>(),
                wanted
            );
        }
    }
}

impl WholeFile {
    /// As it is, and padded as a production is.
    fn run(self, path: &Path) {
        let mut text = fs::read(path).unwrap();
        let is_utf16 = text.starts_with(b"\xff\xfe");
        text.extend(if is_utf16 { b" \0" } else { b"  " }.repeat(100));
        let directory = tempfile::tempdir().unwrap();
        let padded = directory.path().join(path.file_name().unwrap());
        fs::write(&padded, text).unwrap();
        self.clone().check(path);
        self.check(&padded);
    }

    fn check(self, path: &Path) {
        let run = |arguments: &[&str]| {
            let output = Command::new(env!("CARGO_BIN_EXE_chesskit"))
                .args(arguments)
                .arg(path)
                .output()
                .unwrap();
            (
                output.status.code().unwrap(),
                String::from_utf8(output.stdout).unwrap(),
            )
        };
        let (exit, report) = run(&["validate", "--format", "json", "--no-config"]);
        let mut findings: Vec<Value> = report
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        let summary = findings.pop().unwrap();
        assert!(
            self.exit.map_or(exit < 2, |wanted| exit == wanted),
            "exit {exit}: {report}"
        );
        assert!(
            self.records
                .is_none_or(|records| summary["records"] == records),
            "{report}"
        );
        assert!(!self.clean || findings.is_empty(), "{report}");
        if let Some(line) = self.line {
            let is_there = |finding: &Value| {
                (line == 0 || finding["line"] == line)
                    && self.column.is_none_or(|column| finding["column"] == column)
            };
            assert!(findings.iter().any(is_there), "{report}");
        }
        if let Some(words) = self.says {
            assert!(
                findings
                    .iter()
                    .any(|finding| finding["message"].as_str().unwrap().contains(&words)),
                "{report}"
            );
        }
        if let Some(words) = self.advises {
            let advises = |finding: &Value| {
                finding["help"]
                    .as_str()
                    .is_some_and(|help| help.contains(&words))
            };
            assert!(findings.iter().any(advises), "{report}");
        }
        if let Some(part) = self.formatted {
            let text = run(&["fmt"]).1;
            assert!(text.contains(&part), "{text}");
        }
        if let Some(fens) = self.fens {
            assert_eq!(
                run(&["fen", "--ep-mode=always"])
                    .1
                    .lines()
                    .collect::<Vec<_>>(),
                fens
            );
        }
    }
}
