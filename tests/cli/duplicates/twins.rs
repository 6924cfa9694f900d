//! Which games are copies of each other, and what becomes of the copies.

use std::collections::BTreeSet;

use crate::{Sandbox, pipe};

/// Each has one spelling for each source. Neighbours are namesakes.
const PLAYERS: [[&str; 3]; 6] = [
    ["Réti, Richard", "RETI,R", "Richard Reti"],
    ["Réti, Otto", "Reti O.", "Otto Réti"],
    ["Durand-Moreau, Luc", "Durand Moreau,L", "Luc Durand Moreau"],
    ["Moreau, Anne", "Moreau,A", "Moreau Anne"],
    ["Stockfish dev", "stockfish dev", "Stockfish-dev"],
    ["Berserk dev", "BERSERK dev", "Berserk_dev"],
];

/// The facts of one game. Games that differ in any of them are different games.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Played {
    white: usize,
    black: usize,
    /// Even, since a day's difference alone does not part two games.
    day: usize,
    round: usize,
    minute: usize,
    link: usize,
    result: usize,
    /// It chooses the moves from the 21st ply to the 24th.
    line: usize,
}

impl Played {
    /// It differs from `self` in one fact at most, so that no other fact can hide a fault.
    fn neighbour(mut self, random: &mut fastrand::Rng) -> Played {
        match random.u8(..8) {
            0 => self.white = random.usize(..PLAYERS.len()),
            1 => self.black = random.usize(..PLAYERS.len()),
            2 => self.day = 2 * random.usize(1..14),
            3 => self.round = random.usize(1..30),
            4 => self.minute = random.usize(..60),
            5 => self.link = random.usize(..1000),
            6 => self.result = random.usize(..3),
            _ => self.line = random.usize(..2),
        }
        self
    }

    /// As one of three sources has it, with marks that name it by `id`.
    fn copy(self, source: usize, id: usize, random: &mut fastrand::Rng) -> (String, Marks) {
        let Played {
            day,
            round,
            minute,
            link,
            ..
        } = self;
        let date = [
            format!("2021.05.{day:02}"),
            format!("{day}.5.2021"),
            format!("2021-5-{day}"),
        ];
        let round = [
            format!("{round}"),
            format!("{round}.3"),
            format!("0{round}"),
        ];
        let site = [
            format!("https://lichess.org/game{link:04}"),
            format!("http://lichess.org/game{link:04}/black"),
            format!("lichess.org/game{link:04}#5"),
        ];
        let result = ["1-0", "0-1", "1/2-1/2"][self.result];
        let mut moves = ["Nf3", "Nf6", "Ng1", "Ng8"].repeat(5);
        moves.extend([["e4", "e5", "d3", "d6"], ["d4", "d5", "e3", "e6"]][self.line]);
        moves.extend(&["h3", "h6", "g3", "g6"][..random.usize(..5)]);
        let marks = Marks {
            id,
            plies: moves.len(),
            ply: random.usize(..20),
            nag: random.u8(10..140),
            pawn: random.choice(["a", "b", "c"]).unwrap(),
        };
        let mut moves: Vec<String> = moves.into_iter().map(String::from).collect();
        moves[marks.ply] += &format!(" ${} {{note{id}}} ({})", marks.nag, marks.variation());
        let text = format!(
            "[Event \"{}\"]\n[Site \"{}\"]\n[Date \"{}\"]\n[Round \"{}\"]\n[White \"{}\"]\n\
             [Black \"{}\"]\n[Result \"{result}\"]\n[UTCTime \"{}9:{minute:02}:07\"]\n\
             [GameId \"{}\"]\n[Tag{id} \"x\"]\n\n{} {result}\n\n",
            ["Open", "OPEN", "3rd Open"][source],
            site[source],
            date[source],
            round[source],
            PLAYERS[self.white][source],
            PLAYERS[self.black][source],
            ["0", "", "0"][source],
            2_000_000_000_000_000 + id,
            moves.join(" "),
        );
        (text, marks)
    }
}

/// What only one copy has.
struct Marks {
    id: usize,
    plies: usize,
    ply: usize,
    nag: u8,
    pawn: &'static str,
}

impl Marks {
    fn variation(&self) -> String {
        format!("{}{} {{side{}}}", self.pawn, [3, 6][self.ply % 2], self.id)
    }

    fn assert_in(&self, text: &str) {
        use chesskit::{Game, NodeId};
        let game: Game = text.parse().unwrap();
        let line: Vec<NodeId> = game.main_nodes().collect();
        let node = line[self.ply];
        let has = |node, word: &str| {
            game.comments(node)
                .any(|it| it == format!("{word}{}", self.id))
        };
        assert!(line.len() >= self.plies && has(node, "note"), "{text}");
        assert!(
            game.nags(node).any(|nag| nag == u16::from(self.nag)),
            "{text}"
        );
        let others = game.next_moves(game.parent(node).unwrap());
        let is_mine =
            |&it: &NodeId| game.san(it).unwrap().starts_with(self.pawn) && has(it, "side");
        assert!(others.iter().any(is_mine), "{text}");
    }
}

#[test]
fn different_games_survive_and_their_copies_are_joined_without_loss() {
    for (seed, steps) in [(1, 6), (2, 40), (3, 40), (4, 600)] {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut game = Played {
            white: 0,
            black: 2,
            day: 2,
            round: 1,
            minute: 0,
            link: 0,
            result: 0,
            line: 0,
        };
        let mut games = BTreeSet::new();
        for _ in 0..steps {
            game = game.neighbour(&mut random);
            games.insert(game);
        }
        let mut copies = Vec::new();
        for (number, game) in games.iter().enumerate() {
            for _ in 0..random.usize(1..5) {
                let (text, marks) = game.copy(random.usize(..3), copies.len(), &mut random);
                copies.push((number, text, marks));
            }
        }
        random.shuffle(&mut copies);
        let input: String = copies.iter().map(|(_, text, _)| text.as_str()).collect();
        let run = pipe("filter --unique=twins -j 1", &input).exits(0);
        let output = run.text();
        assert_eq!(pipe("filter --unique=twins -j 3", &input).text(), output);
        let written: Vec<&str> = output.split("[Event \"").skip(1).collect();
        assert_eq!(written.len(), games.len());
        let mut places = BTreeSet::new();
        for (number, _, marks) in &copies {
            let tag = format!("[Tag{} ", marks.id);
            let place = written.iter().position(|it| it.contains(&tag)).unwrap();
            marks.assert_in(&format!("[Event \"{}", written[place]));
            places.insert((number, place));
        }
        assert_eq!(places.len(), games.len());
        assert_eq!(pipe("filter --unique=twins", output).text(), output);

        // Each copy has a note of its own, and the second of two equal texts has none.
        for options in ["--unique", "--unique=twins --keep first"] {
            let run = pipe(&format!("filter {options}"), input.repeat(2));
            assert_eq!(run.exits(0).text(), input);
        }
        let dropped = pipe("filter --unique=twins --invert --count", &input);
        assert_eq!(dropped.text(), format!("{}\n", copies.len() - games.len()));
    }
}

/// `tags` are such as `Round=4|Date=2001`. The players are known unless they say otherwise.
fn game(tags: &str, plies: usize, ending: &str) -> String {
    let mut pairs: Vec<_> = tags
        .split('|')
        .filter_map(|it| it.split_once('='))
        .collect();
    for player in [("White", "Aas, Ola"), ("Black", "Berg, Kari")] {
        if pairs.iter().all(|(name, _)| *name != player.0) {
            pairs.push(player);
        }
    }
    let tags = pairs
        .iter()
        .map(|(name, value)| format!("[{name} \"{value}\"]\n"));
    let moves = ["Nf3", "Nf6", "Ng1", "Ng8"].repeat(plies)[..plies].join(" ");
    format!("{}\n{moves} {ending}\n\n", tags.collect::<String>())
}

fn count(options: &str, games: &[String]) -> usize {
    let run = pipe(&format!("filter --count {options}"), games.concat());
    run.exits(0).text().trim().parse().unwrap()
}

#[test]
fn two_games_are_one_only_if_no_tag_says_otherwise() {
    for (one, other, plies, expected) in [
        ("Round=4", "Round=6", 44, 2),
        ("Round=1", "Round=1.3", 4, 1),
        ("Round=1.1", "Round=1.3", 4, 2),
        ("Event=A|Round=4", "Event=B|Round=6", 39, 2),
        ("Event=A|Round=4", "Event=B|Round=6", 40, 1),
        ("Event=Open|Round=4", "Event=OPEN.|Round=6", 40, 2),
        ("Board=0", "Board=1", 4, 2),
        ("Table=1", "Board=2", 4, 2),
        ("Game=1", "Game=2", 44, 2),
        ("Stage=Rapid", "Stage=Blitz", 44, 2),
        ("Section=Open", "Section=OPEN", 4, 1),
        ("Section=A", "Section=B", 4, 2),
        ("EndDate=2020.06.01", "EndDate=2020.07.01", 44, 2),
        ("ICCFGameId=1", "ICCFGameId=2", 44, 2),
        ("id=q7ZvsdUF", "id=Xa0bQ9zz", 4, 2),
        ("id=1", "id=2", 4, 1),
        ("White=?|Event=Lesson 1", "White=?|Event=Lesson 2", 4, 2),
        ("White=?|Event=Lesson 1", "White=?", 4, 1),
        ("Link=https://a.org/1", "Link=https://a.org/2", 44, 2),
        ("Site=https://lichess.org/aaaaaaaa", "GameId=bbbbbbbb", 4, 2),
        ("Site=https://lichess.org/aaaaaaaa", "GameId=aaaaaaaa", 4, 1),
        ("Site=Oslo", "Site=Oslo NOR", 4, 1),
        ("FICSGamesDBGameNo=1", "FICSGamesDBGameNo=2", 4, 2),
        ("GameId=2123456789012345", "GameId=2123456789012346", 4, 1),
        ("Time=10:00:00", "Time=11:00:00", 4, 2),
        ("Time=10:00|UTCTime=9:00", "Time=11:00|UTCTime=09:00", 4, 1),
        ("EndTime=10:00:00 PST", "EndTime=10:30:00 PST", 4, 2),
        ("TimeControl=600", "TimeControl=600+0", 4, 1),
        ("TimeControl=600", "TimeControl=180+2", 4, 2),
        ("WhiteFideId=1", "WhiteFideId=2", 4, 2),
        ("Date=10.01.1983", "Date=16.06.1986", 4, 2),
        ("Date=2021.12.31", "Date=2022.01.01", 19, 2),
        ("Date=2021.12.31", "Date=2022.01.01", 20, 1),
        ("UTCDate=2021.12.31", "UTCDate=2022.01.01", 20, 2),
        ("EventDate=2001.01.01", "EventDate=2002.01.01", 4, 2),
        ("Event=Club", "Event=Cup", 0, 2),
        ("Event=Club|WhiteElo=1500", "Event=Club|Site=Oslo", 0, 1),
    ] {
        let games = [game(one, plies, "*"), game(other, plies, "*")];
        for options in ["--unique", "--unique=twins"] {
            assert_eq!(count(options, &games), expected, "{options} {one} {other}");
        }
        assert_eq!(count("--unique=moves", &games), 1);
    }
}

#[test]
fn a_game_that_says_little_takes_only_one_other_with_it() {
    let rounds = ["", "Round=4", "Round=6"].map(|tags| game(tags, 4, "*"));
    let days = ["01", "02", "03"].map(|day| game(&format!("Date=2021.05.{day}"), 20, "*"));
    let names = ["Aas", "Aas, Ola", "Aas, Per"].map(|it| game(&format!("White={it}"), 4, "*"));
    let lines = ["*", "e4 *", "d4 *"].map(|ending| game("", 20, ending));
    for [a, b, c] in [rounds.clone(), days, names, lines] {
        for games in [[&a, &b, &c], [&b, &a, &c], [&c, &b, &a]] {
            assert_eq!(count("--unique=twins", &games.map(String::clone)), 2);
        }
    }
    assert_eq!(count("--unique", &rounds), 2);
    let sandbox = Sandbox::new();
    sandbox.write("db.pgn", &rounds[0]);
    let run = sandbox.pipe("filter --not-in db.pgn", rounds[1..].concat());
    assert_eq!(run.text(), rounds[2]);
}

#[test]
fn a_shorter_game_is_a_copy_only_from_twenty_plies_and_between_known_players() {
    for (tags, plies, expected) in [
        ("", 20, 1),
        ("", 19, 2),
        ("White=?", 20, 2),
        ("Black=NN", 20, 2),
    ] {
        let games = [game(tags, plies, "*"), game(tags, 24, "*")];
        assert_eq!(count("--unique=twins", &games), expected, "{tags} {plies}");
    }
}

#[test]
fn copies_with_two_results_both_stay_and_are_a_conflict() {
    let text = game("", 4, "1-0") + &game("", 4, "0-1");
    for options in ["--unique", "--unique=twins"] {
        let run = pipe(&format!("filter {options}"), &text).exits(0);
        assert_eq!(run.says("conflict: record 2 of").text(), text);
    }
}

#[test]
fn a_later_copy_stays_if_it_has_moves_or_annotations_of_its_own() {
    let first = game("", 20, "{A  fine\nidea [%clk 0:00:59]} $1 *");
    for (ending, stays) in [
        ("*", false),
        ("! {A fine idea [%clk 0:01:00]} *", false),
        ("{Another idea} *", true),
        ("{[%cal Ge2e4]} *", true),
        ("{[%eval 0.2]} *", true),
        ("1-0", true),
        ("$2 *", true),
        ("(e5) *", true),
        ("e4 *", true),
    ] {
        let copy = game("", 20, ending);
        let expected = if stays { copy.as_str() } else { "" };
        let run = pipe(
            "filter --unique=twins --keep first",
            first.clone() + &copy + &copy,
        );
        assert_eq!(run.text(), first.clone() + expected);
        let sandbox = Sandbox::new();
        sandbox.write("db.pgn", &first);
        let run = sandbox.pipe("filter --unique=twins --not-in db.pgn", &copy);
        assert_eq!(run.text(), expected);
    }
}

#[test]
fn a_gap_in_the_move_numbers_is_not_erased_by_joining() {
    let text = game("", 4, "5. e4 *") + &game("ECO=A05", 4, "e4 *");
    assert_eq!(pipe("filter --unique=twins", &text).exits(0).text(), text);
}

#[test]
fn a_joined_game_keeps_its_encoding_and_line_ends_and_goes_to_its_file() {
    let sandbox = Sandbox::new();
    let first = b"[White \"R\xe9ti\"]\r\n\r\n1. Nf3 *\r\n\r\n";
    let second = b"[White \"Reti\"]\n[ECO \"A04\"]\n\n1. Nf3 1-0\n\n";
    let arguments = "filter --unique=twins --split-by ECO --out-dir out";
    sandbox
        .pipe(arguments, [&first[..], second].concat())
        .exits(0);
    assert_eq!(sandbox.list("out"), ["A04.pgn"]);
    let written = std::fs::read(sandbox.path("out/A04.pgn")).unwrap();
    let end = b"\"R\xe9ti\"]\r\n[Black \"?\"]\r\n[Result \"1-0\"]\r\n[ECO \"A04\"]\r\n\r\n1. Nf3 1-0\r\n\r\n";
    assert!(written.ends_with(end), "{}", written.escape_ascii());
}

#[test]
fn rows_are_compared_by_their_cells_and_lose_no_annotation() {
    let table = "round,moves\n1,e4 {a}\n2,e4\n1,e4 {b}\n1,e4\n";
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", table);
    for options in ["--unique=twins", "--unique --keep best"] {
        let run = sandbox.run(&format!("filter --column moves {options} a.csv"));
        assert_eq!(run.exits(0).text(), table.strip_suffix("1,e4\n").unwrap());
    }
}

#[test]
fn the_report_pairs_each_dropped_record_with_its_match_and_replaces_no_games() {
    let (known, new) = (game("White==Eve", 2, "*"), game("Round=3", 4, "*"));
    let sandbox = Sandbox::new();
    sandbox
        .write("db.pgn", game("", 1, "*") + &known)
        .write("a.pgn", known.clone() + &new)
        .write("b.pgn", &new);
    for options in ["--unique", "--unique=twins", "--unique=moves"] {
        let arguments = format!("filter {options} --not-in db.pgn --report r.csv a.pgn b.pgn");
        assert_eq!(sandbox.run(&arguments).exits(0).text(), new);
        assert_eq!(
            sandbox.read("r.csv"),
            "file,record,reason,match_file,match_record,White,Black,Event,Date,Round,Result\n\
             a.pgn,1,known,db.pgn,2,'=Eve,\"Berg, Kari\",,,,\n\
             b.pgn,1,duplicate,a.pgn,2,\"Aas, Ola\",\"Berg, Kari\",,,3,\n"
        );
    }
    sandbox.write("db.txt", &known);
    for arguments in [
        "--unique --report b.pgn a.pgn",
        "--unique --report db.txt db.txt",
        "--not-in db.txt --report db.txt a.pgn",
        "--unique --report out.txt -o ./out.txt a.pgn",
        "--report r.csv a.pgn",
    ] {
        sandbox.run(&format!("filter {arguments}")).exits(2);
    }
    assert_eq!(
        [sandbox.read("b.pgn"), sandbox.read("db.txt")],
        [new, known]
    );
}

#[test]
fn copies_are_found_among_many_games_that_share_their_players_or_moves() {
    let letters = |n: usize| -> String {
        let digits = format!("{n:03}").into_bytes().into_iter();
        digits
            .map(|digit| char::from(digit - b'0' + b'p'))
            .collect()
    };
    let shapes: [&dyn Fn(usize) -> (String, usize); 7] = [
        &|n| (format!("Black=Wang, {}", letters(n)), 4),
        &|n| (format!("Event=Match|Round={n}"), 44),
        &|n| (format!("Black=Player{n}"), 4),
        &|n| (format!("Site=https://a.org/{n}"), 4),
        &|n| (format!("Date={}.01.01", 1500 + n), 24),
        &|n| (format!("UTCTime={}:{}:00", n / 60, n % 60), 4),
        &|n| (format!("Event=Open {n}"), 0),
    ];
    for shape in shapes {
        let copy = |n: usize| {
            let ((tags, plies), white) = (shape(n % 300), ["Aas, Ola", "O. Aas"][n / 300]);
            // One source has a tag that the other lacks.
            let extra = ["", "|GameNo=7"][n / 300];
            game(&format!("{tags}|White={white}{extra}"), plies, "*")
        };
        let games: Vec<String> = (0..600).map(copy).collect();
        assert_eq!(count("--unique=twins", &games), 300, "{}", games[0]);
    }
}

#[test]
fn the_rule_finds_twins_only_when_it_is_asked_to() {
    let games = ["Round=4", "Round=6", "Round=6|White=O. Aas"].map(|tags| game(tags, 4, "*"));
    let has_twin = |options: &str| {
        let run = pipe(
            &format!("validate --format short {options}"),
            games.concat(),
        );
        let lines = run
            .lines()
            .into_iter()
            .filter(|line| line.contains("[twin]"));
        lines.map(|line| line.to_string()).collect::<Vec<_>>()
    };
    assert!(has_twin("--strict").is_empty());
    let found = has_twin("--deny twin");
    assert!(found.len() == 1 && found[0].ends_with("error[twin]: this is a twin of record 2"));
}
