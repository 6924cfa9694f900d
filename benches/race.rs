//! Times chesskit beside pgn-reader and pgn-extract: `cargo bench --bench race [-- FILE.pgn]`.
//!
//! Without a file, it makes seeded random games. The programs run in turn, and a ratio is the median of the ratios within
//! each round, which cancels most of a machine's changes of pace.

#[path = "../tests/support/mod.rs"]
mod support;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

const ROUNDS: usize = 5;
const GENERATED_GAMES: usize = 30_000;

#[derive(Clone, Copy, PartialEq)]
enum Peer {
    PgnReader,
    PgnExtract,
}

/// Our arguments, the peer, and its arguments.
const JOBS: [(&str, Peer, &str); 6] = [
    ("validate -q", Peer::PgnReader, "replay"),
    ("fen --at 1..", Peer::PgnReader, "fens"),
    ("validate -q", Peer::PgnExtract, "--quiet -s -r"),
    ("fmt", Peer::PgnExtract, "--quiet -s"),
    ("export --format csv --fields uci", Peer::PgnExtract, "--quiet -s -Wuci --notags"),
    ("filter --unique=moves", Peer::PgnExtract, "--quiet -s -D"),
];

fn main() {
    // `cargo test --all-targets` runs this too, without the flag.
    if !env::args().any(|argument| argument == "--bench") {
        return;
    }
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let input = env::args()
        .skip(1)
        .find(|argument| !argument.starts_with("--"))
        .map_or_else(|| generate(scratch), PathBuf::from);
    let megabytes =
        fs::metadata(&input).unwrap_or_else(|error| panic!("{}: {error}", input.display())).len() as f64 / 1e6;
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let (pgn_reader, pgn_extract) = (build_peer(scratch), find_pgn_extract());

    println!("{}, {megabytes:.1} MB\n", input.display());
    println!(
        "| chesskit | Peer | MB/s, 1 thread | Ratio, 1 thread | Ratio, {threads} threads |\n|---|---|--:|--:|--:|"
    );
    for (ours, peer, theirs) in JOBS {
        let (name, program) =
            if peer == Peer::PgnReader { ("pgn-reader", &pgn_reader) } else { ("pgn-extract", &pgn_extract) };
        let Some(program) = program else {
            println!("| `{ours}` | {name} is not available | | | |");
            continue;
        };
        let chesskit = |threads: usize| {
            seconds(Path::new(env!("CARGO_BIN_EXE_chesskit")), &format!("{ours} -j {threads}"), &input)
        };
        let rounds: Vec<[f64; 3]> =
            (0..ROUNDS).map(|_| [seconds(program, theirs, &input), chesskit(1), chesskit(threads)]).collect();
        let median = |figure: &dyn Fn(&[f64; 3]) -> f64| {
            let mut figures: Vec<f64> = rounds.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures[ROUNDS / 2]
        };
        let (speed, one, all) = (
            median(&|round| megabytes / round[1]),
            median(&|round| round[0] / round[1]),
            median(&|round| round[0] / round[2]),
        );
        println!("| `{ours}` | {name} `{theirs}` | {speed:.0} | {one:.1}× | {all:.1}× |");
    }
}

fn seconds(program: &Path, arguments: &str, input: &Path) -> f64 {
    let start = Instant::now();
    let status = Command::new(program)
        .args(arguments.split(' '))
        .arg(input)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .unwrap();
    assert!(matches!(status.code(), Some(0 | 1)), "{} {arguments} failed: {status}", program.display());
    start.elapsed().as_secs_f64()
}

/// Every other game has a clock after each move.
fn generate(directory: &Path) -> PathBuf {
    let mut random = fastrand::Rng::with_seed(1);
    let game = |index: usize| {
        let clock = |random: &mut fastrand::Rng| format!("{{ [%clk 0:0{}:{:02}] }} ", random.u8(..10), random.u8(..60));
        support::random_game(&mut random, 40 + index % 80, &mut |random, _| {
            if index.is_multiple_of(2) { clock(random) } else { String::new() }
        })
    };
    let path = directory.join("generated.pgn");
    fs::write(&path, (0..GENERATED_GAMES).map(game).collect::<String>()).unwrap();
    path
}

/// The published crate leaves the peer out, because of its licence.
fn build_peer(directory: &Path) -> Option<PathBuf> {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peer/.package/Cargo.toml");
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--release", "--quiet", "--manifest-path"]).arg(manifest).arg("--target-dir").arg(directory);
    build.status().ok()?.success().then(|| directory.join("release/peer"))
}

/// Debian puts it among the games, which are not on every `PATH`.
fn find_pgn_extract() -> Option<PathBuf> {
    ["pgn-extract", "/usr/games/pgn-extract"]
        .into_iter()
        .find(|program| Command::new(program).arg("--version").output().is_ok())
        .map(PathBuf::from)
}
