//! Holds simrun to its two promises: what was written against a release keeps working, and what
//! was stored with one opens whole. If a test here fails, mend the code and never the fixture.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::harness::{Ended, Scratch, example, files_under, in_repository, read_csv, simrun};

/// A scratch folder with a copy of a fixture, whose store is ready to be resumed in `out`.
pub fn copy_of(fixture: &str) -> Scratch {
    let (scratch, fixture) = (Scratch::blackjack(""), in_repository(fixture));
    for file in files_under(&fixture) {
        let name = file.strip_prefix(&fixture).unwrap().display().to_string();
        let folder = if name.starts_with("simrun-store") { "out" } else { "." };
        scratch.write(&format!("{folder}/{name}"), fs::read(&file).unwrap());
    }
    scratch
}

/// The release gave errors in these columns that were too small.
const CORRECTED: [&str; 4] =
    ["rounds_p10_se", "rounds_median_se", "rounds_p90_se", "rounds_mean_se"];

/// Each released column must have its released cells. New columns may stand beside them.
#[track_caller]
fn assert_has_columns_of(released: &Path, found: &Path) {
    let (released, found) = (read_csv(released), read_csv(found));
    assert_eq!(found.len(), released.len());
    for (released, found) in released.iter().zip(&found) {
        for (column, cell) in &released.0 {
            if CORRECTED.contains(&column.as_str()) {
                assert_eq!(found.text(column).is_empty(), cell.is_empty(), "in `{column}`");
            } else {
                assert_eq!(found.text(column), cell, "in the column `{column}`");
            }
        }
    }
}

/// `program` must find all the work done, and write the fixture's CSV files again.
#[track_caller]
fn assert_opens(scratch: &Scratch, program: &mut Command, unit: &str) {
    program.current_dir(scratch.path(".")).args(["run.toml", "--out", "out"]);
    let ended = Ended::from(program.output().unwrap()).expect(0, &[]);
    let mut warnings = ended.stderr.lines().filter(|line| line.contains("warning"));
    assert!(
        warnings.all(|line| line.contains("so this run goes on with that")),
        "{}",
        ended.stderr
    );
    assert_eq!(scratch.record()["played"][unit], 0);
    // Blackjack's solver has been corrected, so only its exact results are worked out again.
    let is_blackjack = scratch.record()["config"]["game"] == "blackjack";
    assert_eq!(scratch.record()["solved"] != 0, is_blackjack);
    assert_eq!(ended.stderr.contains("solved again"), is_blackjack, "{}", ended.stderr);
    let tables = scratch.files(".", "csv");
    assert!(!tables.is_empty());
    for table in tables {
        assert_has_columns_of(&table, &scratch.path("out").join(table.file_name().unwrap()));
    }
}

/// After the store has opened, `more` work must go on from there.
#[track_caller]
fn assert_resumes(study: &str, command: &[&str], unit: &str, more: u64) {
    let scratch = copy_of(&format!("tests/stores/format-1/{study}"));
    assert_opens(&scratch, simrun().args(command), unit);

    let total = || scratch.table("summary").iter().map(|row| row.number(unit) as u64).sum::<u64>();
    let (before, key) = (total(), format!("simulation.{unit}"));
    let line = |line: &str| {
        if line.starts_with(&key) { format!("{key} = {more}\n") } else { format!("{line}\n") }
    };
    scratch.write("run.toml", scratch.read("run.toml").lines().map(line).collect::<String>());
    scratch.attempt(&[]).expect(0, &[]);
    let played = scratch.record()["played"][unit].as_u64().unwrap();
    assert!(played > 0 && played == total() - before);
    if !["edge", "games"].contains(&study) {
        return scratch.assert_equals_fresh_run();
    }
    // A fresh run of `edge` would take today's estimator.
    let estimator = if study == "edge" { &["--set", "simulation.estimator=luck"][..] } else { &[] };
    scratch.simrun(&[&["run.toml", "--out", "fresh"], estimator].concat()).expect(0, &[]);
    assert_agree_where_stored(&scratch, study);
}

/// The results in `out` must be those in `fresh`, but for the figures that the release had no sums for.
#[track_caller]
fn assert_agree_where_stored(scratch: &Scratch, study: &str) {
    let [mut resumed, mut fresh] = ["out", "fresh"].map(|folder| scratch.csvs(folder));
    let with_unstored = ["summary.csv", "outcomes.csv", "exits.csv", "balance.csv", "worth.csv"];
    for csvs in [&mut resumed, &mut fresh] {
        csvs.retain(|name, _| !with_unstored.contains(&name.as_str()));
    }
    assert!(resumed == fresh);
    let unstored = ["final_wager", "element_of_risk", "mean_rounds_per_shoe"];
    let is_unstored = |name: &str| match study {
        "edge" => {
            !name.starts_with("exact_") && (name.ends_with("_rate") || unstored.contains(&name))
        }
        _ => name.contains("lead") || name == "first_out_round",
    };
    let fresh = read_csv(&scratch.path("fresh/summary.csv"));
    for (resumed, fresh) in scratch.table("summary").iter().zip(&fresh) {
        for (column, cell) in &fresh.0 {
            let expected = if is_unstored(column.trim_end_matches("_se")) { "" } else { cell };
            assert_eq!(resumed.text(column), expected, "in the column `{column}`");
        }
    }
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
}

/// The release's answers were wrong, so its play-outs are played again.
#[test]
fn the_advice_of_format_1_is_played_again_and_the_run_says_so() {
    let scratch = copy_of("tests/stores/format-1/advice");
    let ended = scratch.run(&[]);
    assert!(ended.stderr.contains("corrected, so it is played again"), "{}", ended.stderr);
    assert_eq!(scratch.record()["played"]["games"], scratch.table("summary")[0].number("games"));
    assert!(!scratch.run(&[]).stderr.contains("warning"));
    assert_eq!(scratch.record()["played"]["games"], 0);
}

#[test]
fn released_programs_open_their_stores_and_play_as_they_did() {
    for (fixture, name, unit) in [
        ("craps", "released_craps", "rounds"),
        ("monopoly_bot", "released_monopoly_bot", "games"),
        ("coins", "released_public_api", "bets"),
        ("bots", "released_public_api", "games"),
    ] {
        let scratch = copy_of(&format!("tests/released/results/{fixture}"));
        assert_opens(&scratch, example(name).env("PROGRAM", fixture), unit);

        let mut program = example(name);
        program.env("PROGRAM", fixture).current_dir(scratch.path("."));
        Ended::from(program.args(["run.toml", "--out", "fresh"]).output().unwrap()).expect(0, &[]);
        match unit {
            "games" => assert_agree_where_stored(&scratch, unit),
            _ => assert_eq!(scratch.csvs("out"), scratch.csvs("fresh")),
        }
        for document in scratch.files(".", "txt") {
            let name = document.file_name().unwrap().display();
            assert_eq!(scratch.read(&format!("fresh/{name}")), scratch.read(&name.to_string()));
        }
    }
}

#[test]
fn a_released_program_can_still_call_the_library() {
    Ended::from(example("released_public_api").output().unwrap()).expect(0, &[]);
}

/// A unit test holds them to their store keys too, so each still means the same games.
#[test]
fn released_configs_are_accepted_without_a_word() {
    let scratch = copy_of("tests/released/configs");
    let configs = scratch.files(".", "toml").into_iter().filter(|path| !path.ends_with("run.toml"));
    let configs: Vec<_> = configs.collect();
    assert_eq!(configs.len(), 19);
    for config in configs {
        let ended = scratch.simrun(&[config.to_str().unwrap(), "--dry-run", "--quiet"]);
        assert_eq!(ended.expect(0, &[]).stderr, "", "{}", config.display());
    }
}

#[test]
fn every_released_file_and_column_is_still_written() {
    let scratch = copy_of("tests/released");
    for line in scratch.read("files.txt").lines() {
        match line.split_once(": ").unwrap_or((line, "")) {
            ("config", config) => {
                scratch.write("run.toml", config.replace("; ", "\n"));
                scratch.run(&[]);
            }
            (file, "") => assert!(scratch.path("out").join(file).is_file(), "{file}"),
            (file, released) => {
                let text = scratch.read(&format!("out/{file}"));
                let found: Vec<&str> = text.lines().next().unwrap().split(',').collect();
                assert!(released.split(',').all(|name| found.contains(&name)), "{file}: {found:?}");
            }
        }
    }
}

#[test]
fn the_fixtures_of_a_release_are_never_edited() {
    let digest = |folder| {
        let files = files_under(&in_repository(folder)).into_iter();
        let bytes: Vec<u8> = files.flat_map(|file| fs::read(file).unwrap()).collect();
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&bytes))
    };
    assert_eq!(
        ["tests/released", "tests/stores/format-1"].map(digest),
        ["c198bc8781415956", "e7000b41cc2145aa"]
    );
}
