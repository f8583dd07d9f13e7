//! Bad input is refused with status 2, the place and the cause, before anything is written.

use crate::harness::Scratch;

#[track_caller]
fn assert_refused(scratch: &Scratch, flags: &[&str], in_stderr: &[&str]) {
    let ended = scratch.attempt(flags).expect(2, in_stderr);
    assert!(ended.stdout.is_empty() && !scratch.path("out").exists());
}

#[test]
fn impossible_settings() {
    for (line, cause) in [
        ("rules.hit_soft17 = true", "did you mean `rules.hit_soft_17`?"),
        ("rules.payout = 1.5", "unknown key `rules.payout`"),
        ("decks = 2", "did you mean `rules.decks`?"),
        ("study = 'egde'", "did you mean `edge`?"),
        ("seed = -1", "whole number from 0"),
        ("name = '../up'", "name a folder"),
        ("rules.decks = 0", "from 1 to 1000"),
        ("rules.decks = 1e9", "from 1 to 1000"),
        ("rules.decks = 'infinte'", "did you mean `infinite`?"),
        ("rules.max_hands = 9", "from 1 to 8"),
        ("rules.charlie = 4", "5, 6, 7"),
        ("rules.surrender = 'lait'", "did you mean `late`?"),
        ("rules.surrender = true", "\"none\", \"late\", \"early\" or \"early_vs_ten\""),
        ("rules.blackjack_pays = '3:0'", "odds such as"),
        ("rules.blackjack_pays = -1.5", "above 0"),
        ("table.penetration = 75", "for 75%, write 0.75"),
        ("table.penetration = 0", "above 0"),
        ("table = { penetration = 0.5, rounds_per_shoe = 1 }", "cannot both be set"),
        ("table.rounds_per_shoe = 100", "at least 400 cards"),
        ("table.burn_cards = 234", "reaches the cut card"),
        ("table.other_players = 7", "from 0 to 6"),
        ("table.shoe = [4, 4]", "ten counts"),
        ("table.shoe = [4, 4, 4, 4, 4, 4, 4, 4, -4, 16]", "not -4"),
        ("table.shoe = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0]", "could use it up"),
        ("table.shoe = [0, 0, 0, 0, 0, 0, 0, 0, 50000, 50000]", "over the limit of 52000"),
        ("player.strategy = 'compositon'", "did you mean `composition`?"),
        ("player.strategy = 'absent.csv'", "cannot read absent.csv"),
        ("player = { strategy = 'total', stand_on = 17 }", "cannot both be set"),
        ("player.stand_on = 22", "from 2 to 21"),
        ("simulation.rounds = 1e30", "from 0 to 1e15"),
        ("simulation.rounds = 1.5", "whole number"),
        ("simulation.target_error = 0", "above 0"),
        ("simulation.max_time = 'soon'", "length of time"),
        ("sweep.seed = { from = 0, to = 1e12 }", "over the limit of 1000000"),
    ] {
        assert_refused(&Scratch::blackjack(line), &[], &["run.toml:2:", cause]);
    }
}

#[test]
fn a_fault_in_the_last_variant_stops_the_first() {
    let scratch = Scratch::blackjack("table.burn_cards = 50\nsweep.rules.decks = [8, 6, 1]");
    assert_refused(&scratch, &[], &["run.toml:2:", "in the variant `decks=1`"]);
}

#[test]
fn a_fault_in_a_chart_names_both_files() {
    let scratch = Scratch::blackjack("player.strategy = 'chart.csv'");
    scratch.write(
        "chart.csv",
        include_str!("../../configs/charts/s17_das.csv").replace("hard,9,H", "hard,9,Q"),
    );
    assert_refused(&scratch, &[], &["chart.csv:7:", "unknown code `Q`", "run.toml:2"]);
}

#[test]
fn configs_that_cannot_be_read() {
    let scratch = Scratch::blackjack("");
    scratch.simrun(&["rnu.toml"]).expect(2, &["cannot read rnu.toml", "did you mean `run.toml`?"]);
    scratch.simrun(&["."]).expect(2, &["cannot read ."]);
    for (contents, cause) in [
        (Vec::new(), "which `game`"),
        (b"game = 'blakjack'".to_vec(), "did you mean `blackjack`?"),
        (b"game = 'blackjack'\n# \xff".to_vec(), "line 2 is not UTF-8"),
        (vec![b'\n'; 17 << 20], "limit of 16 MiB"),
        ([&b"a = "[..], &[b'['; 100_000]].concat(), "not valid TOML"),
    ] {
        scratch.write("run.toml", contents);
        assert_refused(&scratch, &[], &["run.toml", cause]);
    }
}

#[test]
fn bad_flags() {
    let scratch = Scratch::blackjack("");
    for (flags, cause) in [
        (["--threads", "0"], "--threads"),
        (["--backend", "avx"], "avx2"),
        (["--set", "rules.deks=2"], "did you mean `rules.decks`?"),
        (["--shard", "4/4"], "the last is 3/4"),
        (["--shard", "0/0"], "I/N"),
    ] {
        assert_refused(&scratch, &flags, &[cause]);
    }
    scratch.simrun(&["--fresh"]).expect(2, &["CONFIG"]);
}

#[test]
fn an_output_folder_that_cannot_be_made() {
    let scratch = Scratch::blackjack("simulation.rounds = 1e15");
    for folder in ["run.toml", "run.toml/inside"] {
        scratch
            .simrun(&["run.toml", "--out", folder])
            .expect(2, &["cannot write to the results folder", folder]);
    }
}
