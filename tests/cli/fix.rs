//! `validate --fix` and `--diff`, and rewriting in place.

use super::*;

#[test]
fn a_fix_changes_only_the_spelling() {
    for (before, after) in [
        (
            "1.e4   d5 {x}\r\n2.Bb5!? c6 3.Bc6 bc6 9.g1f3 1/2",
            "1.e4   d5 {x}\r\n2.Bb5+!? c6 3.Bxc6+ bxc6 9.Nf3 1/2",
        ),
        (
            "1. e4 e5 2. Cf3 Cc6 3. Fc4 Fc5 4. F:f7 Rxf7 *",
            "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. Bxf7+ Kxf7 *",
        ),
        ("1. е4 е5 2. Кре2 Кс6 *", "1. e4 e5 2. Ke2 Nc6 *"),
        (
            "[Date \"2020.1.1\"]\n[White “A”]\n\n1.\u{a0}e4± Nxf6",
            "[Date \"2020.1.1\"]\n[White \"A\"]\n\n1. e4 $16 Nxf6",
        ),
        (
            "r3k3/8/8/8/8/8/8/4K2R W qK – ; bm h1h8 ; id a",
            "r3k3/8/8/8/8/8/8/4K2R w Kq -  bm Rh8+; id \"a\";",
        ),
    ] {
        assert_eq!(pipe("validate --fix", before).text(), after);
    }
}

#[test]
fn a_diff_is_a_patch_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let text = good() + &game("A", "1. e2e4") + "1. d2d4 *";
    let wanted = "--- a.pgn\n+++ a.pgn\n@@ -16,6 +16,6 @@\n [Black \"Beta\"]\n [Result \"*\"]\n \n-1. e2e4 *\n+1. e4 *\n \n\
                  -1. d2d4 *\n\\ No newline at end of file\n+1. d4 *\n\\ No newline at end of file\n";
    assert_eq!(
        sandbox
            .write("a.pgn", &text)
            .run("validate --diff a.pgn")
            .exits(0)
            .text(),
        wanted
    );
    assert_eq!(sandbox.read("a.pgn"), text);
}

#[test]
fn a_change_late_in_a_large_file_keeps_all_before_it() {
    let (sandbox, start) = (Sandbox::new(), good().repeat(6000));
    sandbox
        .write("a.pgn", start.clone() + "1. e2e4 *\n")
        .run("validate --fix a.pgn")
        .exits(0)
        .says("1 fixed");
    assert!(sandbox.read("a.pgn") == start + "1. e4 *\n");
}

#[test]
fn compressed_and_utf16_files_are_refused_and_the_others_mended() {
    let sandbox = Sandbox::new();
    sandbox
        .write("plain.pgn", "1. e2e4 *\n")
        .write("wide.pgn", b"\xff\xfe*\0")
        .run("filter plain.pgn -o packed.pgn.gz");
    sandbox
        .run("validate --fix .")
        .exits(2)
        .says("gzip file")
        .says("UTF-16 file")
        .says("fmt -o");
    assert_eq!(sandbox.read("plain.pgn"), "1. e4 *\n");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    use super::*;

    #[test]
    fn the_mode_is_kept_a_link_is_followed_and_a_clean_file_is_not_touched() {
        let sandbox = Sandbox::new();
        sandbox.write("real/a.pgn", "1. e2e4 *\n");
        fs::set_permissions(
            sandbox.path("real/a.pgn"),
            fs::Permissions::from_mode(0o640),
        )
        .unwrap();
        symlink("real/a.pgn", sandbox.path("link.pgn")).unwrap();
        sandbox.run("validate --fix link.pgn").exits(0);
        let fixed = fs::metadata(sandbox.path("real/a.pgn")).unwrap();
        assert!(sandbox.path("link.pgn").is_symlink() && fixed.mode() & 0o777 == 0o640);
        assert_eq!(sandbox.read("real/a.pgn"), "1. e4 *\n");
        sandbox.run("validate --fix link.pgn").exits(0);
        assert_eq!(
            fs::metadata(sandbox.path("real/a.pgn")).unwrap().ino(),
            fixed.ino()
        );
    }

    /// A limit on the size of files stands in for both: past it, a write kills the process or, with
    /// the signal ignored, fails as on a full disk.
    #[test]
    fn a_kill_or_a_full_disk_leaves_the_original_whole() {
        for (prelude, status) in [("", None), ("trap '' XFSZ;", Some(2))] {
            for command in ["validate --fix", "fmt --write"] {
                let (sandbox, text) = (Sandbox::new(), game("A", "1. e2e4").repeat(5000));
                sandbox.write("a.pgn", &text);
                let script =
                    format!("{prelude} ulimit -c 0; ulimit -f 100; exec \"$0\" {command} a.pgn");
                let output = Command::new("sh")
                    .args(["-c", &script, env!("CARGO_BIN_EXE_chesskit")])
                    .current_dir(sandbox.path("."))
                    .output()
                    .unwrap();
                assert_eq!(output.status.code(), status);
                assert!(sandbox.read("a.pgn") == text);
                assert!(status.is_none() || sandbox.list(".") == ["a.pgn"]);
            }
        }
    }
}

#[test]
fn a_game_keeps_its_language_while_it_is_mended() {
    let french = "1. e4 e5 2. Dd1-h5 a6 3. Re1-e2 *";
    assert_eq!(
        pipe("validate --fix", french).exits(0).text(),
        "1. e4 e5 2. Qh5 a6 3. Ke2 *"
    );
    // In short form and untranslated, the last move could also be a Finnish knight's.
    assert_eq!(
        pipe("validate --fix --allow foreign-letters", french)
            .exits(0)
            .text(),
        french
    );
}

#[test]
fn a_patch_pairs_its_lines_however_long_the_change() {
    for count in [2, 3000] {
        let run = pipe("validate --diff", "1. e2e4 *\n".repeat(count));
        assert!(
            run.lines()[3..] == ["-1. e2e4 *", "+1. e4 *"].repeat(count),
            "{count} lines"
        );
    }
}

#[test]
fn a_game_that_has_been_translated_is_checked_as_english_and_the_others_are_not() {
    let games = "1. e4 e5 2. Re2 Cf6 *\n\n1. e4 e5 2. Re3 *\n";
    let run = pipe("validate --fix --lang fr --format short", games).exits(1);
    assert_eq!(run.lines()[0], "1. e4 e5 2. Ke2 Nf6 *");
    assert!(!run.stderr.contains("<stdin>:1:"), "{}", run.stderr);
    run.says("<stdin>:3:13: error[illegal-move]");
}
