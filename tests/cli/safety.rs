//! No way of writing destroys a game.

mod reading_back;
mod replacing;
mod writers;

use std::{
    fs::{self, File},
    io::{Read, Write},
    process::Stdio,
};

use super::{Sandbox, game, good, pipe};

/// Every game has a name of its own, by which it can be found again.
fn named_games(random: &mut fastrand::Rng) -> (Vec<String>, Vec<u8>) {
    const HEADS: &[&[u8]] = &[
        b"",
        b"",
        b"\xef\xbb\xbf",
        b"<!-- exported -->\n",
        b"{\"Partie \xe0 Paris\": notes}\n",
        b"{\\rtf1 notes}\n",
        b"Round 3\n-------\n\n",
        b"4k3/8/8/8/8/8/8/4K3 w - - 0 1\n",
        b"\0\x01\x02\x03\x04\x05",
    ];
    const MOVES: &[&str] = &[
        "1. e4 e5",
        "1.e4 d5 2.Bb5",
        "1. e4 e5 2. Ke3",
        "1. e4 {never closed",
        "1. e4 (1. d4",
        "1. e4 {caf\u{e9}} e5",
        "1. e4\n<<<<<<< ours\ne5",
    ];
    let mut text = random.choice(HEADS).unwrap().to_vec();
    let mut names = Vec::new();
    for _ in 0..random.choice([1, 3, 400]).unwrap() {
        names.push(format!("Player{}x", random.u64(..)));
        let moves = MOVES[if random.bool() {
            0
        } else {
            random.usize(..MOVES.len())
        }];
        let game = game(names.last().unwrap(), moves);
        // Some in Latin-1.
        text.extend(game.chars().map(|character| character as u8));
    }
    if random.u8(..4) == 0 {
        text.truncate(text.len() - random.usize(..12));
    }
    if random.u8(..4) == 0 {
        text.retain(|&byte| byte != b'\r');
        text.iter_mut()
            .filter(|byte| **byte == b'\n')
            .for_each(|byte| *byte = b'\r');
    }
    (names, text)
}

fn all_text(sandbox: &Sandbox, directory: &str) -> Vec<u8> {
    let mut text = Vec::new();
    for name in sandbox.list(directory) {
        let path = format!("{directory}/{name}");
        assert!(!name.starts_with(".chesskit"), "{path} was left behind");
        text.extend(fs::read(sandbox.path(&path)).unwrap_or_else(|_| all_text(sandbox, &path)));
    }
    text
}

/// `IN` is the input, and `OUT` one of its names.
const COMMANDS: &[&str] = &[
    "validate IN -o OUT",
    "validate --fix IN",
    "validate --fix IN OUT",
    "validate --fix --encoding utf-8 IN",
    "validate --diff IN -o OUT",
    "validate IN --baseline OUT --update-baseline",
    "fmt IN -o OUT",
    "fmt --keep-partial IN -o OUT",
    "fmt --write IN",
    "fmt --write --encoding windows-1252 IN",
    "fmt --write --to-encoding utf-8 --strip comments,variations IN",
    "fmt --write --layout lines --fen-comments IN",
    "fmt --write --split-variations --max-plies 1 IN",
    "fmt --layout one-line --drop-plies 1 IN -o OUT",
    "fmt --check IN -o OUT",
    "fmt --diff IN -o OUT",
    "filter IN -o OUT",
    "filter --unique IN -o OUT",
    "filter --where plies>=0 IN -o OUT",
    "filter --where Whyte=Nobody IN -o OUT",
    "filter --split-by White --out-dir . IN",
    "filter --split-every 2 --out-dir . IN",
    "filter --split-by White --overwrite --out-dir . IN",
    "filter --split-every 2 --overwrite --out-dir . IN",
    "filter --split-by White --append --out-dir . IN",
    "filter --split-every 2 --append --out-dir . IN",
    "filter --unique=twins --keep best IN -o OUT",
    "filter --not-in OUT IN -o OUT",
    "edit --set Site=Here --ply-count IN -o OUT",
    "edit --set Site=Here --limit 1 --where plies=2 IN -o OUT",
    "edit --drop-tag Event --opening --fix-results --write IN OUT",
    "edit --rename-tag White=Black --to-encoding utf-8 --write IN",
    "edit --ply-count --diff IN -o OUT",
    "edit --map Site=OUT IN -o OUT",
    "sort --by White IN -o OUT",
    "sort --by plies:desc --keep-partial IN -o OUT",
    "sort --by White --where plies>=0 IN -o OUT",
    "fen IN -o OUT",
    "fen --on-invalid keep IN -o OUT",
    "epd IN -o OUT",
    "export IN -o OUT",
    "export --format parquet IN -o OUT",
    "stats IN -o OUT",
    "stats --by White IN -o OUT",
    "standings IN -o OUT",
    "merge IN -o OUT",
    "explore IN -o OUT",
    "explore --book IN -o OUT",
    "book IN -o OUT",
    "show IN -o OUT",
    "show IN --svg OUT",
    "perft --depth 1 IN -o OUT",
    "perft --suite IN -o OUT",
];

#[test]
fn every_game_is_still_there_or_was_written_out() {
    let mut random = fastrand::Rng::with_seed(10);
    for command in COMMANDS.iter().cycle().take(COMMANDS.len() * 8) {
        let (names, text) = named_games(&mut random);
        let sandbox = Sandbox::new();
        let input = *random
            .choice(&["a.pgn", "a.txt", "a.fen", "000001.pgn"])
            .unwrap();
        sandbox.write(input, &text);
        let output = match random.bool() {
            #[cfg(unix)]
            true => {
                std::os::unix::fs::symlink(input, sandbox.path("link")).unwrap();
                "link".to_owned()
            }
            _ => format!("./{input}"),
        };
        let threads = random.u8(1..3);
        let arguments = format!(
            "{} -j{threads}",
            command.replace("IN", input).replace("OUT", &output)
        );
        let mut child = sandbox.command(&arguments);
        child.stdin(Stdio::null());
        match random.u8(..4) {
            0 if command.contains("IN -o") => {
                child = sandbox.command(&arguments.replacen(input, "-", 1));
                child.stdin(File::open(sandbox.path(input)).unwrap());
            }
            1 => {
                _ = child.stdout(
                    File::options()
                        .append(true)
                        .open(sandbox.path(input))
                        .unwrap(),
                )
            }
            _ => {}
        }
        let run = child.output().unwrap();
        let said = String::from_utf8_lossy(&run.stderr);
        assert!(
            matches!(run.status.code(), Some(0..=2)),
            "{arguments}: {said}"
        );
        let left = all_text(&sandbox, ".");
        let left = String::from_utf8_lossy(&left);
        for name in names {
            assert!(left.contains(&name), "`{arguments}` lost {name}: {said}");
        }
    }
}

/// As `COMMANDS`, for a table with a column `m` of moves and a column `f` of positions.
const TABLE_COMMANDS: &[&str] = &[
    "fen IN -o OUT",
    "fen --column f IN -o OUT",
    "fen --column f --on-invalid keep IN -o OUT",
    "fen --column f --keep-partial IN -o OUT",
    "fen --column m IN -o OUT",
    "fen --column f --moves-column m IN -o OUT",
    "fen --moves-column m IN -o OUT",
    "fen --column nothing IN -o OUT",
    "fen --from lines IN -o OUT",
    "epd --column f IN -o OUT",
    "filter IN -o OUT",
    "filter --from lines IN -o OUT",
    "filter --column f IN -o OUT",
    "filter --column m --where plies>=0 IN -o OUT",
    "filter --column m --unique --keep best IN -o OUT",
    "filter --column m --where Whyte=Nobody IN -o OUT",
    "filter --column m --split-every 2 --out-dir . IN",
    "validate --column m --fix IN",
    "export --column m IN -o OUT",
    "merge --column m IN -o OUT",
];

#[test]
fn every_row_of_a_table_is_still_there_or_was_written_out() {
    const FEN: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";
    let mut random = fastrand::Rng::with_seed(14);
    for command in TABLE_COMMANDS.iter().cycle().take(TABLE_COMMANDS.len() * 4) {
        let is_json = random.bool();
        let has_faults = random.bool();
        let mut text = if is_json { "" } else { "White,f,m\n" }.to_owned();
        let mut wanted = Vec::new();
        for _ in 0..3 {
            let name = format!("Player{}x", random.u64(..));
            let kinds = if has_faults { 4 } else { 2 };
            let fen = [FEN, FEN, "", "8/8 w"][random.usize(..kinds)];
            let first = ["e4", "Nf3", "e5", "e4\",\"x"][random.usize(..kinds)];
            let moves = format!("{first} {{Note{}x}}", random.u64(..));
            text += &if is_json {
                format!("{{\"White\":\"{name}\",\"f\":\"{fen}\",\"m\":\"{moves}\"}}\n")
            } else {
                format!("{name},{fen},\"{moves}\"\n")
            };
            wanted.extend([name, moves]);
        }
        let sandbox = Sandbox::new();
        let input = if is_json {
            "000001.jsonl"
        } else {
            "000001.csv"
        };
        sandbox.write(input, &text);
        let arguments = command
            .replace("IN", input)
            .replace("OUT", &format!("./{input}"));
        let run = sandbox.run(&arguments);
        assert!(matches!(run.status, 0..=2), "{arguments}: {}", run.stderr);
        let left = String::from_utf8(all_text(&sandbox, ".")).unwrap();
        for text in wanted {
            assert!(
                left.contains(&text),
                "`{arguments}` lost {text}: {}",
                run.stderr
            );
        }
    }
}

#[test]
fn a_new_version_may_replace_its_input_and_says_what_goes() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", good() + &game("Gamma", "1.d4"));
    sandbox.run("fmt a.pgn -o a.pgn").exits(0);
    assert_eq!(sandbox.read("a.pgn"), good() + &game("Gamma", "1. d4"));
    sandbox
        .run("filter --where White=Nobody a.pgn -o a.pgn")
        .exits(2)
        .says("none of its records");
    sandbox
        .run("filter --where White=Alpha a.pgn -o a.pgn")
        .exits(0)
        .says("loses 1 record");
    assert_eq!(sandbox.read("a.pgn"), good());

    sandbox.write("b.pgn", "4k3/8/8/8/8/8/8/4K3 w - -\n");
    sandbox.run("fen b.pgn -o b.pgn").exits(0);
    assert_eq!(sandbox.read("b.pgn"), "4k3/8/8/8/8/8/8/4K3 w - - 0 1\n");
}

#[test]
fn a_hard_link_is_the_same_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", good());
    fs::hard_link(sandbox.path("a.pgn"), sandbox.path("b.csv")).unwrap();
    sandbox
        .run("export a.pgn -o b.csv")
        .exits(2)
        .says("is an input");
}

#[test]
fn fixing_a_pipe_passes_on_what_is_not_chess() {
    let text = format!("<html>\n{}", good().repeat(2000));
    assert!(pipe("validate --fix", &text).exits(1).text() == text);
}

#[test]
fn what_another_program_appends_is_not_lost() {
    let sandbox = Sandbox::new();
    // The findings fill the pipe, so the command waits with its file open.
    let text = "1. e4 e5 3. nf3 *\n".repeat(20_000);
    sandbox.write("a.pgn", &text);
    let mut child = sandbox
        .command("validate --fix --format short a.pgn")
        .spawn()
        .unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let mut file = File::options()
        .append(true)
        .open(sandbox.path("a.pgn"))
        .unwrap();
    file.write_all(b"1. d4 *\n").unwrap();
    let run = child.wait_with_output().unwrap();
    assert_eq!(run.status.code(), Some(2));
    assert!(sandbox.read("a.pgn") == text + "1. d4 *\n");
}

#[test]
fn fixing_goes_on_when_nobody_reads_the_findings() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", "1. e4 e5 3. nf3 *\n".repeat(20_000));
    let mut child = sandbox
        .command("validate --fix --format short a.pgn")
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    child.wait_with_output().unwrap();
    assert!(sandbox.read("a.pgn") == "1. e4 e5 3. Nf3 *\n".repeat(20_000));
}

#[cfg(unix)]
#[test]
fn an_open_descriptor_is_appended_to() {
    for name in ["/dev/stdout", "/dev/fd/1"] {
        let sandbox = Sandbox::new();
        sandbox
            .write("a.pgn", good())
            .write("all.pgn", super::bad());
        let all = File::options()
            .append(true)
            .open(sandbox.path("all.pgn"))
            .unwrap();
        let run = sandbox
            .command(&format!("filter a.pgn -o {name}"))
            .stdout(all)
            .output()
            .unwrap();
        assert!(run.status.success());
        assert_eq!(sandbox.read("all.pgn"), super::bad() + &good());
    }
}
