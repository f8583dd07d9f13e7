//! Once a format is released, its stores in `tests/stores` are never written again. If a test here
//! fails, users' stored work would no longer resume, and the new version needs a migration.

use std::fs;

use crate::harness::{Scratch, in_repository};

/// `command` must find all the work done. Then `more` of it must go on from there.
#[track_caller]
fn assert_resumes(study: &str, command: &[&str], unit: &str, more: u64) {
    let (scratch, fixture) =
        (Scratch::blackjack(""), in_repository("tests/stores/format-1").join(study));
    for (from, to) in [(".", "."), ("simrun-store", "out/simrun-store")] {
        let entries = fs::read_dir(fixture.join(from)).unwrap().map(Result::unwrap);
        for file in entries.filter(|entry| entry.path().is_file()) {
            scratch.write(
                &format!("{to}/{}", file.file_name().display()),
                fs::read(file.path()).unwrap(),
            );
        }
    }
    let played = || scratch.record()["played"][unit].as_u64().unwrap();
    let total = || scratch.table("summary").iter().map(|row| row.number(unit) as u64).sum::<u64>();

    let ended = scratch.simrun(&[command, &["run.toml", "--out", "out"]].concat()).expect(0, &[]);
    assert!(!ended.stderr.contains("damaged") && played() == 0, "{}", ended.stderr);
    assert_eq!(scratch.read("out/summary.csv"), scratch.read("summary.csv"));

    let (before, key) = (total(), format!("simulation.{unit}"));
    let line = |line: &str| {
        if line.starts_with(&key) { format!("{key} = {more}\n") } else { format!("{line}\n") }
    };
    scratch.write("run.toml", scratch.read("run.toml").lines().map(line).collect::<String>());
    scratch.run(&[]);
    assert!(played() > 0 && played() == total() - before);
    scratch.assert_equals_fresh_run();
}

#[test]
fn the_blackjack_stores_of_format_1_resume() {
    assert_resumes("edge", &["merge"], "rounds", 2_000_000);
    assert_resumes("counting", &[], "rounds", 1_000_000);
    assert_resumes("learn", &[], "rounds", 5000);
}

#[test]
fn the_monopoly_stores_of_format_1_resume() {
    assert_resumes("landing", &[], "turns", 1_000_000);
    assert_resumes("value", &[], "games", 300);
    assert_resumes("games", &[], "games", 400);
    assert_resumes("advice", &[], "games", 300);
}
