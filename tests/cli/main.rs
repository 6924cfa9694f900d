//! The command line, from the outside.

mod answers;
mod arbiters;
mod books;
mod duplicates;
mod edit;
mod encodings;
mod fix;
mod html;
mod index;
mod inputs;
mod jobs;
mod layout;
mod learning;
mod limits;
mod merge;
mod oracle;
mod parquet_output;
mod pipes;
mod positions;
mod reports;
mod results;
mod safety;
mod search;
mod settings;
mod shards;
mod silence;
mod sort;
#[path = "../support/mod.rs"]
mod support;
mod tables;
mod tools;
mod variants;

use std::{
    fs,
    io::Write,
    path::PathBuf,
    process::{Command, Stdio},
};

use serde_json::Value;

/// A scratch directory in which to run the binary.
struct Sandbox(tempfile::TempDir);

struct Run {
    status: i32,
    stdout: Vec<u8>,
    stderr: String,
}

impl Sandbox {
    fn new() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Sandbox {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn list(&self, directory: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(directory)).unwrap();
        let mut names: Vec<String> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Arguments are separated by spaces, and `␣` is a space within one.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_chesskit"));
        command
            .args(
                arguments
                    .split(' ')
                    .map(|argument| argument.replace('␣', " ")),
            )
            .current_dir(self.0.path());
        command
            .env_remove("CLICOLOR_FORCE")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn pipe(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        let output = std::thread::scope(|scope| {
            // A command may stop reading early.
            scope.spawn(move || drop(stdin.write_all(input)));
            child.wait_with_output().unwrap()
        });
        Run {
            status: output.status.code().unwrap(),
            stdout: output.stdout,
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, "")
    }
}

fn pipe(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    Sandbox::new().pipe(arguments, input)
}

impl Run {
    #[track_caller]
    fn exits(self, status: i32) -> Run {
        assert_eq!(self.status, status, "{}", self.stderr);
        self
    }

    #[track_caller]
    fn says(self, words: &str) -> Run {
        assert!(
            self.stderr.contains(words),
            "`{words}` is not in: {}",
            self.stderr
        );
        self
    }

    fn text(&self) -> &str {
        str::from_utf8(&self.stdout).unwrap()
    }

    fn lines(&self) -> Vec<&str> {
        self.text().lines().collect()
    }

    fn rows(&self) -> Vec<Value> {
        self.text()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    fn summary(&self) -> Value {
        self.rows().pop().unwrap()
    }
}

/// In export format, if `moves` is.
fn game(white: &str, moves: &str) -> String {
    format!(
        "[Event \"Test\"]\n[Site \"?\"]\n[Date \"2020.01.01\"]\n[Round \"1\"]\n[White \"{white}\"]\n[Black \"Beta\"]\n\
         [Result \"*\"]\n\n{moves} *\n\n"
    )
}

fn good() -> String {
    game("Alpha", "1. e4 e5")
}

fn bad() -> String {
    game("Alpha", "1. e4 e5 2. Ke3")
}

const AFTER_E4_E5: &str = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2";
const PINNED: &str = "k3r3/8/8/3pP3/8/8/8/4K3 w - d6 0 2";

/// Random games with comments, commands, NAGs and nested variations.
fn annotated_games(seed: u64, count: usize) -> String {
    fn annotate(random: &mut fastrand::Rng, before: &chesskit::Position, depth: u8) -> String {
        match random.u8(..24) {
            0 => format!("${} ", random.u8(1..)),
            1 => format!(
                "{{{}[%clk 0:01:{:02}] % ; (x) é}} ",
                "word ".repeat(random.usize(..30)),
                random.u8(..60)
            ),
            2 => "; to the end of the line\n".to_owned(),
            3 if depth < 3 => format!(
                "({}) ",
                support::random_line(random, before, 6, &mut |random, at| annotate(
                    random,
                    at,
                    depth + 1
                ))
                .0
            ),
            _ => String::new(),
        }
    }
    let mut random = fastrand::Rng::with_seed(seed);
    (0..count)
        .map(|index| {
            support::random_game(&mut random, index % 120, &mut |random, before| {
                annotate(random, before, 0)
            })
        })
        .collect()
}
