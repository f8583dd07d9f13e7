//! A hint leads to what the user meant, or else is not given.

use crate::harness::{Scratch, in_repository};

#[track_caller]
fn assert_hint(config: &str, hint: &str, never: &str) {
    let stderr = Scratch::blackjack(config).attempt(&["--dry-run"]).expect(2, &[hint]).stderr;
    assert!(!stderr.contains(never), "{stderr}");
}

fn counting(line: &str) -> String {
    format!("study = 'counting'\n{line}")
}

#[test]
fn money_is_never_turned_into_a_wrong_number_of_units() {
    for bankroll in ["'$20,000'", "'20,000'", "$20,000", "'20000 EUR'"] {
        assert_hint(&counting(&format!("betting.bankroll = {bankroll}")), "units", "20.000");
    }
    assert_hint("simulation.rounds = 20,000", "write 20_000", "20.");
    assert_hint("rules.blackjack_pays = 1,500", "1.5", "1.500");
    let scratch = Scratch::blackjack(&counting("betting.bankroll = 20.000"));
    scratch.attempt(&["--dry-run"]).expect(0, &["read as 20 units"]);
}

#[test]
fn a_key_of_another_study_names_it() {
    for line in [
        "betting.risk = 0.1",
        "[counting]\nsystem = 'ko'",
        "'betting.risk' = 0.1",
        "[counting]\nx = 1",
        "sweep.betting.risk = [0.1]",
    ] {
        assert_hint(line, "study = \"counting\"", "simulation.rounds");
    }
    let spread = Scratch::blackjack("betting.spread = 8");
    spread.attempt(&["--dry-run"]).expect(0, &["no effect", "study = \"counting\""]);
    assert_hint("learning.method = 'q'", "study = \"learn\"", "did you mean");
    assert_hint("rules.dice = '2d6'", "a setting of monopoly", "did you mean");
}

#[test]
fn where_nothing_is_close_the_valid_keys_and_words_are_listed_once() {
    for (line, listing) in [
        ("betting.hands = 2", "[betting] has ramp, spread,"),
        ("counting.key_count = 2", "[counting] has system, tags,"),
        ("dealer.stands = 17", "seed, simulation, rules, table, player, counting, betting,"),
        ("rules.double_on = '8-11'", "\"any\", \"9 to 11\", \"10 to 11\" or \"none\""),
        ("rules.double_on = '10,11'", "\"10 to 11\""),
        ("counting.system = 'hi-opt-3'", "\"hi-opt-2\""),
    ] {
        assert_hint(
            &counting(line),
            listing,
            if line.contains(',') { "10.11" } else { "did you mean" },
        );
    }
    assert_hint("table.hands = 2", "[table] has", "output.hands");
    assert_hint("rules.num_decks = 2", "did you mean `rules.decks`?", "has");
}

#[test]
fn a_file_that_is_not_a_config_is_told_how_to_be_used() {
    let scratch = Scratch::blackjack("");
    for (file, what, key) in [
        ("boards/classic.toml", "Monopoly board", "board = "),
        ("positions/opening.toml", "Monopoly position", "table.position = "),
        ("charts/s17_das.csv", "not a config", "player.strategy"),
    ] {
        let name = file.split(['/', '.']).nth(1).unwrap();
        scratch.simrun(&["init", name]).expect(2, &[what, key, &format!("simrun init {file}")]);
        assert!(scratch.simrun(&["init", file]).expect(0, &[]).stdout.contains(key));
        let shipped = std::fs::read_to_string(in_repository("configs").join(file)).unwrap();
        assert_eq!(scratch.read(file), shipped);
        scratch.simrun(&[file]).expect(2, &[what, key]);
    }
}

#[test]
fn the_number_of_players_may_be_text() {
    let scratch = Scratch::monopoly("games", "sweep.table.players = ['3']");
    assert!(scratch.run(&["--dry-run"]).stdout.contains("players=3 trader"));
}

#[test]
fn a_swept_key_that_is_moot_in_some_variants_still_names_them() {
    let sweep = "[sweep]\nbetting.ramp = ['optimal', { 1 = 2 }]\nbetting.spread";
    let scratch =
        Scratch::blackjack(&counting(&format!("simulation.rounds = 1\n{sweep} = [8, 12]")));
    scratch.run(&[]);
    let summary = scratch.table("summary");
    let names: Vec<&str> = summary.iter().map(|row| row.text("variant")).collect();
    assert_eq!(
        names[1..],
        ["ramp=optimal, spread=12", "ramp=2 from 1, spread=8", "ramp=2 from 1, spread=12"]
    );
    assert_eq!(summary[2].text("ev"), summary[3].text("ev"));

    let repeated = "betting.ramp = { 1 = 2 }\nsweep.betting.spread = [8, 12, '8.0']";
    assert_hint(&counting(repeated), "one value twice", "spread=`");
}

#[test]
fn a_name_that_windows_forbids_gets_a_warning() {
    for (name, cause) in
        [("6:5", "`:`"), ("why?", "`?`"), ("nul.txt", "NUL"), ("com1", "COM1"), ("etc.", "dot")]
    {
        Scratch::blackjack(&format!("name = '{name}'"))
            .attempt(&["--dry-run"])
            .expect(0, &["Windows", cause]);
    }
    assert_eq!(
        Scratch::blackjack("name = 'compare v1.2'").run(&["--dry-run", "--quiet"]).stderr,
        ""
    );
}
