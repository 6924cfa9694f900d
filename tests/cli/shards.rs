//! pzstd's frames on several threads, and `--shard`.

use std::io::Write;

use super::*;

/// Frames of `size` bytes of text, each after a skippable frame that holds its length.
fn pzstd(text: &[u8], size: usize) -> Vec<u8> {
    let frame = |piece: &[u8]| {
        let frame = zstd::encode_all(piece, 1).unwrap();
        let header = [0x184d_2a50, 4, frame.len() as u32].map(u32::to_le_bytes);
        [header.as_flattened(), &frame].concat()
    };
    text.chunks(size).flat_map(frame).collect()
}

/// Games with every way of ending that a cut could be mistaken for, or could hide.
fn awkward_games() -> String {
    let oddities = [
        bad(),
        "[Event \"Split\"]\n\n[Site \"header\"]\n\n1. d4 *\n\n".to_owned(),
        "[Event \"No marker\"]\n\n1. c4\n\n".to_owned(),
        "[Event \"Open\"]\n\n1. c4 {never closed\n\n".to_owned(),
        "1. g3 *\n1. b3 *\n\n".to_owned(),
        good().replace('\n', "\r\n"),
    ];
    let pair = |seed: usize| annotated_games(seed as u64, 3) + &oddities[seed % oddities.len()];
    (0..60).map(pair).collect()
}

/// What the shards print, end to end, and how many of them print anything.
fn of_shards(sandbox: &Sandbox, arguments: &str, count: usize) -> (String, usize) {
    let shard = |index| sandbox.run(&format!("{arguments} --shard {index}/{count}"));
    let runs: Vec<Run> = (1..=count).map(shard).collect();
    assert!(runs.iter().all(|run| run.status < 2));
    let busy = runs.iter().filter(|run| !run.stdout.is_empty()).count();
    (runs.iter().map(Run::text).collect(), busy)
}

#[test]
fn frames_give_the_same_findings_as_the_text_wherever_they_are_cut() {
    let text = awkward_games();
    let expected = pipe("validate --format json", &text).exits(1);
    for (size, threads) in [(97, 3), (5000, 1), (5000, 2), (1 << 20, 4)] {
        let arguments = format!("validate --format json -j {threads}");
        let run = pipe(&arguments, pzstd(text.as_bytes(), size)).exits(1);
        assert_eq!(
            run.text(),
            expected.text(),
            "{size} bytes, {threads} threads"
        );
    }
}

#[test]
fn a_cut_dump_gives_the_same_games_on_any_number_of_threads() {
    let frames = pzstd(good().repeat(100).as_bytes(), 25 * good().len() + 5);
    for threads in [1, 3] {
        let run = pipe(&format!("fen -j {threads}"), &frames[..frames.len() - 9]);
        assert_eq!(run.exits(2).says("cut off").lines(), [AFTER_E4_E5; 75]);
    }
}

#[test]
fn shards_hold_every_game_once_and_in_order() {
    let text = awkward_games();
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", &text);
    sandbox.write("a.pgn.zst", pzstd(text.as_bytes(), 1001));
    let whole = sandbox.run("filter a.pgn");
    for name in ["a.pgn", "a.pgn.zst"] {
        for count in [1, 2, 7, 23] {
            let (text, busy) = of_shards(&sandbox, &format!("filter {name}"), count);
            assert!(text == whole.text(), "{name} in {count}");
            assert_eq!(busy, count);
        }
    }
}

#[test]
fn the_findings_of_shards_add_up() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", awkward_games());
    let rules = |text: &str| -> Vec<Value> {
        let rows = text.lines().map(|line| line.parse::<Value>().unwrap());
        rows.filter_map(|row| row.get("rule").cloned()).collect()
    };
    let (text, _) = of_shards(&sandbox, "validate --format json a.pgn", 31);
    let whole = sandbox.run("validate --format json a.pgn");
    assert_eq!(rules(&text), rules(whole.text()));
    let late = sandbox.run("validate a.pgn --shard 2/2");
    late.says("counted from the start of the shard");
}

#[test]
fn position_lines_are_divided_with_any_line_end() {
    let sandbox = Sandbox::new();
    let line = |number| format!("4k3/8/8/8/8/8/8/4K3 w - - 0 {number}");
    let lines: Vec<String> = (1..=9).map(line).collect();
    for end in ["\n", "\r\n", "\r"] {
        sandbox.write("a.fen", lines.join(end));
        for count in [3, 40] {
            let (text, _) = of_shards(&sandbox, "fen a.fen", count);
            assert_eq!(text.lines().collect::<Vec<_>>(), lines);
        }
    }
}

#[test]
fn games_on_lines_are_divided_too() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "e4 e5\n".repeat(30));
    let (text, busy) = of_shards(&sandbox, "fen --from lines a.txt", 4);
    assert_eq!((text, busy), (format!("{AFTER_E4_E5}\n").repeat(30), 4));
}

#[test]
fn what_cannot_be_divided_goes_to_one_shard_whole() {
    let sandbox = Sandbox::new();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    gzip.write_all(game("Gzip", "1. d4").repeat(9).as_bytes())
        .unwrap();
    let wide = game("Wide", "1. c4").repeat(9);
    let wide: Vec<u8> = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox
        .write("d/a.pgn", good().repeat(9))
        .write("d/b.pgn.gz", gzip.finish().unwrap());
    sandbox.write("d/c.pgn", "").write("d/d.pgn", wide);
    for count in [2, 5, 12] {
        let (text, _) = of_shards(&sandbox, "export --fields White d", count);
        assert_eq!(text, sandbox.run("export --fields White d").text());
    }
    let idle = sandbox.run("fen d/b.pgn.gz --shard 1/3").exits(0);
    assert!(idle.says("another shard reads all of it").stdout.is_empty());
}

#[test]
fn a_shard_never_takes_the_place_of_the_whole() {
    let sandbox = Sandbox::new();
    let text = game("Alpha", "1.e4 e5").repeat(20);
    sandbox.write("a.pgn", &text);
    sandbox.run("filter a.pgn --shard 1/2 -o a.pgn").exits(2);
    assert_eq!(sandbox.read("a.pgn"), text);
    for index in 1..=3 {
        sandbox.run(&format!("fmt --write a.pgn --shard {index}/3"));
    }
    assert_eq!(sandbox.read("a.pgn"), good().repeat(20));
}

#[test]
fn a_shard_that_makes_no_sense_is_refused() {
    for (shard, cause) in [("0/4", "from 1"), ("5/4", "no shard 5"), ("3", "as in 2/8")] {
        pipe(&format!("fen --shard {shard}"), good())
            .exits(2)
            .says(cause);
    }
    pipe("fen --shard 1/2", good())
        .exits(2)
        .says("this is a stream");
    pipe("fen --shard 1/2 missing.pgn", "")
        .exits(2)
        .says("missing.pgn");
}

#[test]
fn games_that_their_tags_reject_are_counted_and_hide_no_other() {
    let text = awkward_games() + &game("Alpha", "1. e4 1-0 1. d4") + &game("Omega", "1. c4");
    let all = pipe("export --fields record,White --on-invalid keep", &text).rows();
    let wanted = |row: &&Value| row["White"] == "Omega";
    for threads in [1, 3] {
        let arguments = format!("export --fields record,White --where White=Omega -j {threads}");
        let rows = pipe(&arguments, &text).rows();
        assert_eq!(rows, all.iter().filter(wanted).cloned().collect::<Vec<_>>());
        assert_eq!(rows.len(), 1);
    }
}
