//! The examples of the README and the manual.

#[path = "docs/grammar.rs"]
mod grammar;

/// A `console` block is a transcript, and must be what the binary prints. `TRYCMD=overwrite`
/// updates them.
#[test]
fn transcripts_are_true() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}

#[cfg(unix)]
mod shell {
    use std::{collections::HashMap, env, fs, path::Path, process::Command};

    /// Runs the `sh` blocks of a page as one script, beside a copy of the fixtures. Any command
    /// that fails, fails the test.
    fn run_page(page: &str) -> String {
        run_in(tempfile::tempdir().unwrap().path(), page, &script_of(page))
    }

    fn script_of(page: &str) -> String {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let text = fs::read_to_string(root.join(page)).unwrap();
        text.split("```sh\n")
            .skip(1)
            .map(|block| block.split("```").next().unwrap())
            .collect()
    }

    fn run_in(directory: &Path, page: &str, script: &str) -> String {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        for fixture in fs::read_dir(root.join("fixtures"))
            .unwrap()
            .map(Result::unwrap)
        {
            fs::copy(fixture.path(), directory.join(fixture.file_name())).unwrap();
        }
        assert!(script.contains("chesskit"), "{page} has no recipe");
        let binaries = Path::new(env!("CARGO_BIN_EXE_chesskit")).parent().unwrap();
        let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
        let setup = "for month in 01 02; do for copy in $(seq 300); do cat games.pgn late-capture.pgn scoresheet.pgn; done > 2025-$month.pgn; done
                     cat 2025-0?.pgn > big.pgn; mkdir dumps
                     for dump in 2025-0?.pgn; do chesskit filter $dump -o dumps/$dump.zst; done\n";
        let output = Command::new("sh")
            .args(["-ec", &[setup, script].concat()])
            .env("PATH", path)
            .current_dir(directory)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{page}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// What a file must hold after the recipes, or what the recipe that ends so must print.
    #[derive(serde::Deserialize)]
    struct Answer {
        file: Option<String>,
        command_end: Option<String>,
        text: String,
    }

    /// Only white space may differ from an oracle's text. python-chess writes `( 1. d4 )`.
    fn words(text: &str) -> String {
        let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
        words.replace("( ", "(").replace(" )", ")")
    }

    #[test]
    fn the_recipes_give_what_python_chess_does() {
        check_page("docs/recipes.md", include_str!("oracle/recipes.json"));
    }

    #[test]
    fn the_steps_of_curating_give_what_python_chess_does() {
        check_page("docs/curating.md", include_str!("oracle/curating.json"));
    }

    /// `tests/oracle/answers.py` works the answers out.
    fn check_page(page: &str, answers: &str) {
        let mut answers: Vec<Answer> = serde_json::from_str(answers).unwrap();
        let mut script = script_of(page);
        for (number, answer) in answers.iter_mut().enumerate() {
            if let Some(end) = &answer.command_end {
                let file = answer.file.insert(format!("printed-{number}"));
                assert!(
                    script.contains(&format!("{end}\n")),
                    "no recipe ends in {end}"
                );
                script = script.replace(&format!("{end}\n"), &format!("{end} > {file}\n"));
            }
        }
        let directory = tempfile::tempdir().unwrap();
        run_in(directory.path(), page, &script);
        for answer in answers {
            let file = answer.file.unwrap();
            let mut bytes = fs::read(directory.path().join(&file)).unwrap();
            if file.ends_with(".zst") {
                bytes = zstd::decode_all(&bytes[..]).unwrap();
            }
            let expected = words(&answer.text);
            let name = answer.command_end.unwrap_or(file);
            assert_eq!(words(str::from_utf8(&bytes).unwrap()), expected, "{name}");
        }
    }

    /// What `tests/oracle/options.py` has worked out, by the code of each entry in the tables.
    #[derive(serde::Deserialize)]
    struct OptionAnswers {
        /// The numbers of the games of `many.pgn` that are selected.
        games: HashMap<String, Vec<usize>>,
        /// What is printed for `games.pgn`.
        texts: HashMap<String, String>,
        print_no_games: Vec<String>,
    }

    /// Each piece of code in the second column of a table must have an answer.
    #[test]
    fn the_ways_for_pgn_extract_s_options_give_what_it_or_python_chess_does() {
        let answers: OptionAnswers =
            serde_json::from_str(include_str!("oracle/options.json")).unwrap();
        let many = [
            include_str!("../fixtures/games.pgn"),
            include_str!("oracle/more.pgn"),
            include_str!("oracle/sample.pgn"),
        ]
        .join("\n");
        let games: Vec<&str> = many.split("[Event ").collect();
        let tables = include_str!("../docs/pgn-extract.md");
        let cells = tables.lines().filter_map(|row| row.split_once(" | "));
        let (mut script, mut expected) = (String::new(), Vec::new());
        for code in cells.flat_map(|(_, ours)| ours.split('`').skip(1).step_by(2)) {
            let (input, text) = if let Some(numbers) = answers.games.get(code) {
                let selected = numbers.iter().map(|&n| format!("[Event {}", games[n]));
                ("many.pgn", selected.collect())
            } else if answers.print_no_games.iter().any(|known| known == code) {
                ("games.pgn", String::new())
            } else {
                let text = answers.texts.get(code);
                let text = text.unwrap_or_else(|| panic!("options.py lacks `{code}`"));
                ("games.pgn", text.clone())
            };
            let command = if code.starts_with("--") { "filter" } else { "" };
            script += &format!("chesskit {command} {code} {input}; echo ====\n");
            expected.push((code, text));
        }
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("many.pgn"), &many).unwrap();
        let printed = run_in(directory.path(), "docs/pgn-extract.md", &script);
        for (printed, (code, text)) in printed.split("====\n").zip(expected) {
            assert_eq!(words(printed), words(&text), "{code}");
        }
    }

    #[test]
    fn the_book_of_the_repertoires_page_weighs_two_wins_and_a_draw() {
        assert!(run_page("docs/repertoires.md").contains("\ne4         5 "));
    }

    #[test]
    fn the_pages_of_the_sharing_page_are_written() {
        let directory = tempfile::tempdir().unwrap();
        let page = "docs/sharing.md";
        run_in(directory.path(), page, &script_of(page));
        let moments = fs::read_to_string(directory.path().join("moments.html")).unwrap();
        assert!(moments.contains("<figcaption>The final position"));
    }

    #[test]
    fn the_commands_of_the_page_on_the_index_run() {
        // Each of two months has 300 copies of the fixtures, in which Anderssen plays once.
        assert_eq!(run_page("docs/searching.md").lines().last(), Some("600"));
    }

    #[test]
    #[ignore = "needs GNU parallel and jq"]
    fn work_that_is_spread_adds_up_to_one_run() {
        let printed = run_page("docs/scaling.md");
        let summaries = printed
            .lines()
            .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let totals: Vec<_> = summaries
            .map(|summary| {
                ["records", "invalid", "errors", "warnings", "rules"]
                    .map(|key| summary[key].clone())
            })
            .collect();
        assert_eq!(totals[0][..4], [3000, 600, 600, 1800]);
        assert_eq!(totals, vec![totals[0].clone(); 3]);
    }
}
