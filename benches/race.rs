//! Times chesskit beside its peers: `cargo bench --bench race [-- FILE.pgn]`.
//!
//! Without a file, it makes seeded random games. The programs run in turn, and a ratio is the
//! median of the ratios within each round, which cancels most of a machine's changes of pace.

#[path = "../tests/support/mod.rs"]
mod support;

use std::{
    env,
    fs::{self, File},
    hint::black_box,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

const CHESSKIT: &str = env!("CARGO_BIN_EXE_chesskit");
const ROUNDS: usize = 7;
const GENERATED_GAMES: usize = 30_000;

#[derive(Clone, Copy, PartialEq)]
enum Peer {
    PgnReader,
    PgnExtract,
    Polyglot,
    /// The `zstd` program, which only decompresses.
    Zstd,
}

/// The form in which the games are given.
#[derive(Clone, Copy, Debug)]
enum Form {
    Pgn,
    Zstd,
    /// Frames of 32 MiB, as in Lichess's dumps.
    Pzstd,
    /// The positions of the first games.
    Fen,
    /// Generated games of all the variants, whatever the file is.
    Variants,
    /// Generated games with an evaluation after each move, whatever the file is.
    Evaluated,
}

/// Rook endings, or an isolated queen's pawn. Spaces separate arguments, so the query has none.
const SEARCH: &str =
    r#"filter --query flip(holds(material("KRP*vKRP*"),4))or(P[d4]and(not(P[c,e])))"#;

/// Our arguments, the input, the peer, and its arguments.
const JOBS: &[(&str, Form, Peer, &str)] = &[
    ("validate -q", Form::Pgn, Peer::PgnReader, "replay"),
    ("validate -q", Form::Zstd, Peer::PgnReader, "replay"),
    ("validate -q", Form::Pzstd, Peer::Zstd, "-tq"),
    (
        "filter --where WhiteElo>=2500",
        Form::Pzstd,
        Peer::Zstd,
        "-tq",
    ),
    ("validate -q", Form::Variants, Peer::PgnReader, "variants"),
    ("fen --at 1..", Form::Pgn, Peer::PgnReader, "fens"),
    (
        "fen --ep-mode=legal",
        Form::Fen,
        Peer::PgnReader,
        "normalise",
    ),
    (SEARCH, Form::Pgn, Peer::PgnReader, "replay"),
    ("validate -q", Form::Pgn, Peer::PgnExtract, "--quiet -s -r"),
    ("fmt", Form::Pgn, Peer::PgnExtract, "--quiet -s"),
    (
        "export --format csv --fields uci",
        Form::Pgn,
        Peer::PgnExtract,
        "--quiet -s -Wuci --notags",
    ),
    (
        "filter --unique=moves",
        Form::Pgn,
        Peer::PgnExtract,
        "--quiet -s -D",
    ),
    // pgn-extract needs its table of openings, which Debian installs at this path.
    (
        "edit --opening",
        Form::Pgn,
        Peer::PgnExtract,
        "--quiet -s -e/usr/share/pgn-extract/eco.pgn",
    ),
    (
        "edit --opening --ply-count --fix-results --set Site=Here --drop-tag Round",
        Form::Pgn,
        Peer::PgnExtract,
        "--quiet -s -e/usr/share/pgn-extract/eco.pgn --plycount --fixresulttags",
    ),
    // Both keep every move, however rare.
    (
        "book",
        Form::Pgn,
        Peer::Polyglot,
        "make-book -min-game 1 -bin /dev/null -pgn",
    ),
];

/// Our arguments, the input, and the arguments of the run that is their yardstick.
const AGAINST_OURSELVES: &[(&str, Form, &str)] = &[
    ("stats --by Event,year", Form::Pgn, "validate -q"),
    ("stats --by player", Form::Pgn, "validate -q"),
    ("standings", Form::Pgn, "validate -q"),
    (
        "export --per ply --format csv --fields cp_loss,accuracy,judgement",
        Form::Evaluated,
        "export --per ply --format csv --fields cp_after",
    ),
    (
        "export --format csv --fields white_accuracy,black_accuracy,white_acpl,black_acpl",
        Form::Evaluated,
        "export --per ply --format csv --fields cp_after",
    ),
];

fn main() {
    if let [_, flag, path] = &env::args().collect::<Vec<_>>()[..]
        && flag == "--visit"
    {
        return visit(Path::new(path));
    }
    // `cargo test --all-targets` runs this too, without the flag.
    if !env::args().any(|argument| argument == "--bench") {
        return;
    }
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let games = env::args()
        .skip(1)
        .find(|argument| !argument.starts_with("--"))
        .map_or_else(|| generate(scratch), PathBuf::from);
    println!("{}, {:.1} MB\n", games.display(), megabytes(&games));
    race_visit(&games);
    race_ourselves(&games, scratch);
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let pgn_reader = build_peer(scratch);
    let pgn_extract = find_program("pgn-extract");
    let zstd = find_program("zstd");
    let polyglot = find_program("polyglot");

    println!(
        "| chesskit | Input | Peer | MB/s, 1 thread | Ratio, 1 thread | Ratio, {threads} threads |\n|---|---|---|--:|--:|--:|"
    );
    for &(ours, form, peer, theirs) in JOBS {
        let (name, program) = match peer {
            Peer::PgnReader => ("pgn-reader", &pgn_reader),
            Peer::PgnExtract => ("pgn-extract", &pgn_extract),
            Peer::Zstd => ("zstd", &zstd),
            Peer::Polyglot => ("polyglot", &polyglot),
        };
        let Some(program) = program else {
            println!("| `{ours}` | {form:?} | {name} is not available | | | |");
            continue;
        };
        let input = convert(&games, form, scratch);
        let chesskit =
            |threads: usize| seconds(Path::new(CHESSKIT), &format!("{ours} -j {threads}"), &input);
        let rounds: Vec<[f64; 3]> = (0..ROUNDS)
            .map(|_| {
                [
                    seconds(program, theirs, &input),
                    chesskit(1),
                    chesskit(threads),
                ]
            })
            .collect();
        let speed = median(rounds.iter().map(|round| megabytes(&input) / round[1]));
        let one = median(rounds.iter().map(|round| round[0] / round[1]));
        let all = median(rounds.iter().map(|round| round[0] / round[2]));
        println!(
            "| `{ours}` | {form:?} | {name} `{theirs}` | {speed:.0} | {one:.1}× | {all:.1}× |"
        );
    }
}

/// What a user of the library does: look at every ply of every game, borrowed, on one thread.
fn visit(games: &Path) {
    let mut games = chesskit::Games::new(File::open(games).unwrap());
    let mut each_game = |game: &chesskit::GameView<'_>| {
        black_box(game.tag("White"));
        game.for_each_ply(|ply| {
            black_box((ply.played(), ply.after()));
        })
    };
    while let Some(end) = games.next_view(&mut each_game) {
        black_box(&end);
    }
}

/// Runs `visit` in a process of its own, as `validate` is. It should take at most 1.2 times as
/// long.
fn race_visit(games: &Path) {
    let this_program = env::current_exe().unwrap();
    let ratio = median((0..ROUNDS).map(|_| {
        let validate = seconds(Path::new(CHESSKIT), "validate -q -j 1", games);
        seconds(&this_program, "--visit", games) / validate
    }));
    println!("The library's `visit` takes {ratio:.2} times as long as `validate -q -j 1`.\n");
}

/// Adding up results should take no longer than `validate`, and the quality of moves at most 1.5
/// times as long as their evaluations.
fn race_ourselves(games: &Path, scratch: &Path) {
    println!("| chesskit | Input | Yardstick | Time against it, 1 thread |\n|---|---|---|--:|");
    for &(ours, form, yardstick) in AGAINST_OURSELVES {
        let input = convert(games, form, scratch);
        let time = |job: &str| seconds(Path::new(CHESSKIT), &format!("{job} -j 1"), &input);
        let ratio = median((0..ROUNDS).map(|_| time(ours) / time(yardstick)));
        println!("| `{ours}` | {form:?} | `{yardstick}` | {ratio:.2} |");
    }
    println!();
}

fn median(figures: impl Iterator<Item = f64>) -> f64 {
    let mut figures: Vec<f64> = figures.collect();
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

fn megabytes(path: &Path) -> f64 {
    fs::metadata(path)
        .unwrap_or_else(|error| panic!("{}: {error}", path.display()))
        .len() as f64
        / 1e6
}

fn convert(games: &Path, form: Form, directory: &Path) -> PathBuf {
    let path = match form {
        Form::Pgn => return games.to_owned(),
        Form::Variants => return generate_variants(directory),
        Form::Evaluated => return generate_evaluated(directory),
        Form::Pzstd => return write_frames(games, directory),
        Form::Zstd => directory.join("games.pgn.zst"),
        Form::Fen => directory.join("positions.fen"),
    };
    let file = File::create(&path).unwrap();
    if let Form::Zstd = form {
        zstd::stream::copy_encode(File::open(games).unwrap(), file, 0).unwrap();
    } else {
        let mut writer = Command::new(CHESSKIT);
        writer
            .args(["fen", "--at", "1..", "--ep-mode=always", "--limit", "25000"])
            .arg(games);
        writer.stdout(file).stderr(Stdio::null()).status().unwrap();
    }
    path
}

/// Each frame follows a skippable one that holds its length. The window is kept to 4 MiB, so that
/// a file of repeated games does not compress to nothing.
fn write_frames(games: &Path, directory: &Path) -> PathBuf {
    let mut compressor = zstd::bulk::Compressor::new(12).unwrap();
    compressor.window_log(22).unwrap();
    let mut frames = Vec::new();
    for text in fs::read(games).unwrap().chunks(32 << 20) {
        let frame = compressor.compress(text).unwrap();
        let header = [0x184d_2a50, 4, frame.len() as u32].map(u32::to_le_bytes);
        frames.extend(header.as_flattened());
        frames.extend(frame);
    }
    let path = directory.join("frames.pgn.zst");
    fs::write(&path, frames).unwrap();
    path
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
    assert!(
        matches!(status.code(), Some(0 | 1)),
        "{} {arguments} failed: {status}",
        program.display()
    );
    start.elapsed().as_secs_f64()
}

/// Every other game has a clock after each move.
fn generate(directory: &Path) -> PathBuf {
    let mut random = fastrand::Rng::with_seed(1);
    let game = |index: usize| {
        let clock = |random: &mut fastrand::Rng| {
            format!(
                "{{ [%clk 0:0{}:{:02}] }} ",
                random.u8(..10),
                random.u8(..60)
            )
        };
        support::random_game(&mut random, 40 + index % 80, &mut |random, _| {
            if index.is_multiple_of(2) {
                clock(random)
            } else {
                String::new()
            }
        })
    };
    let path = directory.join("generated.pgn");
    fs::write(&path, (0..GENERATED_GAMES).map(game).collect::<String>()).unwrap();
    path
}

fn generate_evaluated(directory: &Path) -> PathBuf {
    let mut random = fastrand::Rng::with_seed(1);
    let game = |index: usize| {
        support::random_game(&mut random, 40 + index % 80, &mut |random, _| {
            format!("{{ [%eval {:.2}] }} ", 6.0 * random.f64() - 3.0)
        })
    };
    let path = directory.join("evaluated.pgn");
    fs::write(&path, (0..GENERATED_GAMES).map(game).collect::<String>()).unwrap();
    path
}

/// The same number of games of each variant.
fn generate_variants(directory: &Path) -> PathBuf {
    let mut random = fastrand::Rng::with_seed(1);
    let variants: Vec<_> = chesskit::Variant::all().skip(1).collect();
    let game = |index: usize| {
        let (variant, plies) = (variants[index % variants.len()], 40 + index % 80);
        support::random_game_of(variant, &mut random, plies, &mut |_, _| String::new())
    };
    let path = directory.join("variants.pgn");
    fs::write(&path, (0..GENERATED_GAMES).map(game).collect::<String>()).unwrap();
    path
}

/// The published crate leaves the peer out, because of its licence.
fn build_peer(directory: &Path) -> Option<PathBuf> {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peer/.package/Cargo.toml");
    let mut build = Command::new(env!("CARGO"));
    build
        .args([
            "build",
            "--release",
            "--locked",
            "--quiet",
            "--manifest-path",
        ])
        .arg(manifest)
        .arg("--target-dir")
        .arg(directory);
    build
        .status()
        .ok()?
        .success()
        .then(|| directory.join("release/peer"))
}

/// Debian puts both peers among the games, which are not on every `PATH`.
fn find_program(name: &str) -> Option<PathBuf> {
    [PathBuf::from(name), Path::new("/usr/games").join(name)]
        .into_iter()
        .find(|program| Command::new(program).arg("--help").output().is_ok())
}
