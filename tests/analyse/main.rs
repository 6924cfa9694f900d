//! `chesskit analyse`, from the outside. With `SCRIPTED_ENGINE` set, this program is the engine.
//! The tests that need Stockfish are ignored unless they are asked for.

mod annotations;
mod engine;
mod runs;
mod stockfish;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use cozy_chess::{Board, util};
use libtest_mimic::{Arguments, Trial};

use crate::engine::Script;

/// Names the folder of the script and the log.
const ENGINE_VARIABLE: &str = "SCRIPTED_ENGINE";

/// A trial for each function, under its name.
#[macro_export]
macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(libtest_mimic::Trial::test(stringify!($test), || {
            $test();
            Ok(())
        })),*]
    };
}

fn main() {
    if let Some(folder) = env::var_os(ENGINE_VARIABLE) {
        return engine::run(Path::new(&folder));
    }
    let mut trials = annotations::trials();
    trials.extend(runs::trials());
    let ignored = |trial: Trial| trial.with_ignored_flag(true);
    trials.extend(stockfish::trials().into_iter().map(ignored));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// A scratch directory with the engine's script, which is also the temporary folder.
struct Lab {
    folder: tempfile::TempDir,
    script: Script,
    /// The scripted one, or `None` for the default.
    engine: Option<PathBuf>,
}

struct Run {
    stdout: String,
    stderr: String,
}

impl Lab {
    fn new() -> Lab {
        Lab {
            folder: tempfile::tempdir().unwrap(),
            script: Script::default(),
            engine: Some(env::current_exe().unwrap()),
        }
    }

    /// Scripts the lines after these moves in UCI. Scores are from the side of the player to move.
    fn answer(&mut self, moves: &str, lines: &[&str]) -> &mut Lab {
        let mut board = Board::default();
        for text in moves.split_whitespace() {
            board.play(util::parse_uci_move(&board, text).unwrap());
        }
        self.answer_at(&engine::key(&board), lines)
    }

    fn answer_at(&mut self, board_and_turn: &str, lines: &[&str]) -> &mut Lab {
        let lines = Vec::from_iter(lines.iter().map(|&line| line.to_owned()));
        self.script.answers.insert(board_and_turn.to_owned(), lines);
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Empties the log, and makes the command that analyses `text` as the file `in`.
    fn command(&self, arguments: &str, text: &str) -> Command {
        fs::write(
            self.path("script.json"),
            serde_json::to_vec(&self.script).unwrap(),
        )
        .unwrap();
        fs::write(self.path("log"), "").unwrap();
        fs::write(self.path("in"), text).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_chesskit"));
        command
            .args(["analyse", "in"])
            .args(arguments.split_whitespace());
        if let Some(engine) = &self.engine {
            command.arg("--engine").arg(engine);
        }
        for variable in [ENGINE_VARIABLE, "TMPDIR", "TMP"] {
            command.env(variable, self.folder.path());
        }
        command
            .current_dir(self.folder.path())
            .env_remove("CLICOLOR_FORCE");
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    #[track_caller]
    fn run(&self, arguments: &str, text: &str, status: i32) -> Run {
        let output = self.command(arguments, text).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(output.status.code(), Some(status), "{stderr}");
        self.assert_no_engine_is_left();
        Run { stdout, stderr }
    }

    /// The commands of the last run that start so.
    fn sent(&self, start: &str) -> Vec<String> {
        let log = self.read("log");
        let commands = log.lines().filter_map(|line| Some(line.split_once(' ')?.1));
        Vec::from_iter(
            commands
                .filter(|it| it.starts_with(start))
                .map(str::to_owned),
        )
    }

    /// It can tell only where there is a `/proc`.
    fn assert_no_engine_is_left(&self) {
        for line in self.read("log").lines() {
            let process = Path::new("/proc").join(line.split(' ').next().unwrap());
            assert!(!process.exists(), "{line}");
        }
    }

    /// The names of the files that chesskit has left.
    fn leftovers(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path()).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        Vec::from_iter(names.filter(|name| !["in", "log", "script.json"].contains(&name.as_str())))
    }
}

impl Run {
    /// The output without tags, on one line.
    fn moves(&self) -> String {
        let lines = self
            .stdout
            .lines()
            .filter(|line| !line.starts_with('[') || line.starts_with("[%"));
        Vec::from_iter(lines.flat_map(str::split_whitespace)).join(" ")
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
}
