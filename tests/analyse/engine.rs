//! A scripted engine. It knows the rules from cozy-chess, and takes its scores from `script.json`.

use std::{
    collections::HashMap,
    fs::{self, OpenOptions},
    io::{self, Write},
    path::Path,
    time::Duration,
};

use cozy_chess::{Board, util};
use serde::{Deserialize, Serialize};

#[derive(Default, Deserialize, Serialize)]
pub struct Script {
    /// For some boards, the lines to give, as in `cp 30 pv e2e4`. The others score near 0, by how
    /// many searches there have been since the last new game.
    pub answers: HashMap<String, Vec<String>>,
    /// `crash`, `illegal`, `no score` or `hang`, and the searches that have it, counted from 1.
    pub fault: Option<(String, Vec<usize>)>,
    /// Each search waits until this many engines have started one.
    pub quorum: usize,
}

/// The pieces and the turn.
pub fn key(board: &Board) -> String {
    Vec::from_iter(board.to_string().split(' ').take(2)).join(" ")
}

pub fn run(folder: &Path) {
    let script: Script =
        serde_json::from_slice(&fs::read(folder.join("script.json")).unwrap()).unwrap();
    let log = folder.join("log");
    let mut file = OpenOptions::new().append(true).open(&log).unwrap();
    let (mut board, mut is_repeated) = (Board::default(), false);
    let (mut is_chess960, mut lines, mut searches) = (false, 1, 0);
    println!("A scripted engine");
    for line in io::stdin().lines().map_while(Result::ok) {
        file.write_all(format!("{} {line}\n", std::process::id()).as_bytes())
            .unwrap();
        match Vec::from_iter(line.split(' '))[..] {
            ["uci"] => println!(
                "id name Scripted 1\noption name Hash type spin default 16 min 1 max 64\n\
                 option name MultiPV type spin default 1 min 1 max 4\n\
                 option name UCI_Chess960 type check default false\nuciok"
            ),
            ["isready"] => println!("readyok"),
            ["ucinewgame"] => searches = 0,
            ["setoption", "name", "UCI_Chess960", "value", value] => is_chess960 = value == "true",
            ["setoption", "name", "MultiPV", "value", value] => lines = value.parse().unwrap(),
            ["position", "fen", ref words @ ..] => {
                (board, is_repeated) = set_up(words, is_chess960)
            }
            ["go", ..] => {
                wait_for_quorum(&log, script.quorum);
                let mut answer = match script.answers.get(&key(&board)) {
                    Some(answer) if !is_repeated => answer.clone(),
                    _ if is_repeated => vec!["cp 0".to_owned()],
                    _ => vec![format!("cp {}", 1 + (board.hash() % 10 + searches) % 10)],
                };
                answer.truncate(lines);
                searches += 1;
                reply(&board, &answer, fault(&script, &log));
            }
            _ => {}
        }
    }
}

/// The board, and whether it has stood before.
fn set_up(words: &[&str], is_chess960: bool) -> (Board, bool) {
    let mut board = Board::from_fen(&words[..6].join(" "), is_chess960).unwrap();
    let mut earlier = Vec::new();
    for text in words.iter().skip(7) {
        earlier.push(board.hash());
        board.play(match is_chess960 {
            true => text.parse().unwrap(),
            false => util::parse_uci_move(&board, text).unwrap(),
        });
    }
    let is_repeated = earlier.contains(&board.hash());
    (board, is_repeated)
}

/// The process id of each search so far.
fn searchers(log: &Path) -> Vec<String> {
    let log = fs::read_to_string(log).unwrap();
    Vec::from_iter(
        log.lines()
            .filter_map(|line| Some(line.split_once(" go")?.0.to_owned())),
    )
}

fn wait_for_quorum(log: &Path, quorum: usize) {
    while searchers(log).len() < quorum {
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn fault<'a>(script: &'a Script, log: &Path) -> Option<&'a str> {
    let (fault, searches) = script.fault.as_ref()?;
    searches.contains(&searchers(log).len()).then_some(fault)
}

fn reply(board: &Board, answer: &[String], fault: Option<&str>) {
    let mut some_move = String::new();
    board.generate_moves(|moves| {
        some_move = moves.into_iter().next().unwrap().to_string();
        true
    });
    let chosen = answer[0].split(' ').nth(3).unwrap_or(&some_move);
    match fault {
        Some("crash") => {
            eprintln!("out of cheese");
            std::process::exit(3);
        }
        Some("illegal") => return println!("info score cp 0\nbestmove a1h7"),
        Some("no score") => return println!("bestmove {chosen}"),
        Some(_) => std::thread::sleep(Duration::from_secs(120)),
        None => {}
    }
    for (rank, line) in (1..).zip(answer) {
        println!("info depth 9 multipv {rank} score {line}");
    }
    println!("info depth 10 score cp 888 lowerbound\ninfo string score cp 777\nbestmove {chosen}");
}
