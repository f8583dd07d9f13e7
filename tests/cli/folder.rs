//! The results folder belongs to the user: nothing of theirs is lost, and nothing is churned.

use std::fs;

use crate::harness::Scratch;

const SHORT: &str = "simulation.rounds = 1\n";

#[test]
fn a_file_that_simrun_did_not_write_is_refused() {
    for name in ["summary.csv", "run.json", "strategy.csv/inside"] {
        let scratch = Scratch::blackjack(SHORT);
        scratch.write(&format!("out/{name}"), "mine");
        scratch.attempt(&["--fresh"]).expect(2, &["simrun did not write"]);
        assert_eq!(scratch.read(&format!("out/{name}")), "mine");
        assert_eq!(fs::read_dir(scratch.path("out")).unwrap().count(), 1);
    }
}

#[test]
fn other_files_survive_a_fresh_start() {
    let scratch = Scratch::blackjack(SHORT);
    scratch.run(&[]);
    let names = [
        "out/notes.csv",
        "out/hands.csv.bak",
        "out/simrun-store/my.work",
        "out/simrun-store/draft.tmp",
    ];
    names.iter().for_each(|name| scratch.write(name, "mine"));
    scratch.run(&["--fresh"]);
    assert_eq!(names.map(|name| scratch.read(name)), ["mine"; 4]);
    scratch.write("out/hands.csv", "mine");
    scratch.attempt(&["--set", "output.hands=true"]).expect(2, &["simrun did not write"]);
}

#[test]
fn an_edited_result_is_kept_aside() {
    let scratch = Scratch::blackjack(SHORT);
    scratch.run(&[]);
    for number in 1..=2 {
        scratch.write("out/summary.csv", format!("edit {number}"));
        scratch.attempt(&[]).expect(0, &["is kept as"]);
    }
    assert_eq!(
        [scratch.read("out/kept/1-summary.csv"), scratch.read("out/kept/2-summary.csv")],
        ["edit 1", "edit 2"]
    );
    scratch.assert_equals_fresh_run();
}

#[test]
fn a_table_that_is_no_longer_asked_for_goes_unless_it_was_edited() {
    let scratch = Scratch::blackjack(SHORT);
    scratch.run(&["--set", "output.hands=true"]);
    scratch.run(&[]);
    assert!(!scratch.path("out/hands.csv").exists());
    scratch.run(&["--set", "output.hands=true"]);
    scratch.write("out/hands.csv", "mine");
    scratch.run(&[]);
    assert_eq!(scratch.read("out/hands.csv"), "mine");
}

#[test]
fn files_that_would_not_change_are_not_rewritten() {
    let scratch = Scratch::blackjack(SHORT);
    scratch.run(&[]);
    let long_ago =
        std::time::SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000);
    let files = [scratch.files("out", "csv"), scratch.logs()].concat();
    files.iter().for_each(|path| {
        fs::File::options().write(true).open(path).unwrap().set_modified(long_ago).unwrap()
    });
    let rewritten = || {
        let changed =
            files.iter().filter(|path| path.metadata().unwrap().modified().unwrap() != long_ago);
        changed.map(|path| path.file_name().unwrap().to_str().unwrap()).collect::<Vec<_>>()
    };
    scratch.run(&[]);
    assert_eq!((rewritten(), scratch.logs().len()), (vec![], 1));
    scratch.run(&["--set", "seed=2"]);
    assert_eq!(rewritten(), ["convergence.csv", "outcomes.csv", "summary.csv"]);
}

#[test]
fn the_store_may_be_deleted() {
    let scratch = Scratch::blackjack(SHORT);
    scratch.run(&["--set", "output.hands=true", "--set", "rules.decks=2"]);
    fs::remove_dir_all(scratch.path("out/simrun-store")).unwrap();
    assert!(!scratch.run(&[]).stderr.contains("warning"));
    scratch.assert_equals_fresh_run();
}

#[test]
fn an_edited_table_is_still_known_after_runs_that_leave_it_out() {
    let scratch = Scratch::blackjack(SHORT);
    scratch.run(&["--set", "output.hands=true"]);
    scratch.write("out/hands.csv", "mine");
    scratch.run(&[]);
    scratch.run(&[]);
    fs::remove_dir_all(scratch.path("out/simrun-store")).unwrap();
    scratch.run(&[]);
    scratch.attempt(&["--set", "output.hands=true"]).expect(0, &["is kept as"]);
    assert_eq!(scratch.read("out/kept/1-hands.csv"), "mine");
}
