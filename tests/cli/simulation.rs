//! What the simulation reports: right, honest about its error, and the same everywhere.

use crate::harness::{Row, Scratch, in_repository};

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The published figures come from another simulator. Each is allowed four of our standard errors,
/// and its own error or rounding.
#[test]
fn the_benchmark_game_comes_out_as_published() {
    let scratch = Scratch::blackjack("");
    let config = in_repository("configs/bj_benchmark.toml");
    scratch.simrun(&[config.to_str().unwrap(), "--out", "out"]).expect(0, &[]);
    let row = &scratch.table("summary")[0];
    for (column, published, allowance) in [
        ("ev", -0.004_268_8, 2e-6),
        ("sd", 1.1542, 5e-5),
        ("win", 0.4335, 5e-5),
        ("push", 0.0878, 5e-5),
        ("loss", 0.4787, 5e-5),
    ] {
        let tolerance = 4.0 * row.number(&format!("{column}_se")) + allowance;
        assert!((row.number(column) - published).abs() < tolerance, "{column} in {row:?}");
    }
    assert!((row.number("exact_ev") - -0.004_059_22).abs() < 5e-9);
}

#[test]
fn standard_errors_match_the_spread_between_seeds() {
    const SEEDS: f64 = 400.0;
    let scratch = Scratch::blackjack(
        "rules.decks = 1\nsimulation.rounds = 1\nsweep.seed = { from = 1, to = 400 }",
    );
    scratch.run(&[]);
    let rows = scratch.table("summary");
    for column in ["ev", "plain_ev", "sd", "win", "push", "loss"] {
        let numbers = |column: &str| rows.iter().map(|row| row.number(column)).collect::<Vec<_>>();
        let (values, errors) = (numbers(column), numbers(&format!("{column}_se")));
        let squares: Vec<f64> =
            values.iter().map(|value| (value - mean(&values)).powi(2)).collect();
        let ratio = mean(&squares).sqrt() / mean(&errors);
        assert!(
            (ratio - 1.0).abs() < 4.0 / (2.0 * SEEDS).sqrt(),
            "{column} spreads {ratio} times its error"
        );
    }
}

/// The quick form of `scripts/check_errors.py`.
#[test]
fn intervals_hold_the_exact_value_95_times_in_100() {
    const SEEDS: usize = 200;
    for limit in ["rounds = 1", "target_error = 7e-5"] {
        let scratch = Scratch::blackjack(&format!(
            "simulation.{limit}\nrules.decks = 1\nplayer.stand_on = 17\ntable.rounds_per_shoe = 3\nsweep.seed = {{ from = 1, to = {SEEDS} }}"
        ));
        scratch.run(&[]);
        let holds = |row: &&Row| {
            (row.number("ev_low")..row.number("ev_high")).contains(&row.number("exact_ev"))
        };
        let share = scratch.table("summary").iter().filter(holds).count() as f64 / SEEDS as f64;
        assert!(
            (share - 0.95).abs() < 3.0 * (0.95 * 0.05 / SEEDS as f64).sqrt(),
            "{share} with {limit}"
        );
    }
}

#[test]
fn with_a_cut_card_the_estimate_agrees_with_the_plain_one_and_is_far_sharper() {
    let scratch = Scratch::blackjack(
        "simulation.rounds = 3e7\nsweep.simulation.variance_reduction = [true, false]",
    );
    scratch.run(&[]);
    let [reduced, plain] = &scratch.table("summary")[..] else { panic!("two variants were swept") };
    for column in ["plain_ev", "plain_ev_se", "sd", "win", "push", "loss"] {
        assert_eq!(reduced.text(column), plain.text(column), "{column}");
    }
    assert_eq!([plain.text("ev"), plain.text("variance_ratio")], [plain.text("plain_ev"), "1"]);
    assert!((reduced.number("ev") - plain.number("ev")).abs() < 4.0 * plain.number("ev_se"));
    assert!(reduced.number("variance_ratio") > 300.0, "{reduced:?}");
    // Another simulator's figure, whose error is 2e-6.
    assert!(
        (reduced.number("ev") - -0.004_268_8).abs() < 4.0 * reduced.number("ev_se").hypot(2e-6)
    );
}

#[test]
fn paired_differences_are_sharp_and_agree_with_the_exact_ones() {
    let scratch = Scratch::blackjack(
        "simulation.variance_reduction = false\ntable.rounds_per_shoe = 1\n[sweep]\nrules.hit_soft_17 = [false, true]\nrules.blackjack_pays = [1.5, 1.2]",
    );
    scratch.run(&[]);
    let rows = scratch.table("summary");
    assert_eq!([rows[0].text("diff"), rows[0].text("diff_se")], ["0", "0"]);
    for row in &rows[1..] {
        assert_eq!(row.number("diff"), row.number("ev") - rows[0].number("ev"));
        assert!(
            (row.number("diff") - row.number("exact_diff")).abs() < 4.0 * row.number("diff_se"),
            "{row:?}"
        );
        assert!(row.number("diff_se") < row.number("ev_se") / 3.0, "{row:?}");
    }
}

const MIXED: &str = "simulation.rounds = 6e5\nsweep.rules.decks = [1, 'infinite']\n\
    [[variant]]\nname = 'plain'\n\
    [[variant]]\nname = 'target'\nsimulation = { rounds = 1e9, target_error = 1e-4 }\nplayer.strategy = 'composition'\n\
    [[variant]]\nname = 'crowd'\ntable.other_players = 6\ntable.penetration = 1\nsimulation.rounds = 1";

#[test]
fn the_bytes_are_the_same_for_any_threads_and_back_end() {
    let scratch = Scratch::blackjack(MIXED);
    scratch.run(&["--threads", "1", "--backend", "scalar"]);
    assert_eq!(scratch.record()["backend"], "scalar");
    let expected = scratch.csvs("out");
    for (threads, backend) in [("2", "auto"), ("7", "avx2"), ("3", "avx512"), ("2", "neon")] {
        let ended = scratch.attempt(&["--fresh", "--threads", threads, "--backend", backend]);
        if ended.status != Some(0) && backend != "auto" {
            ended.expect(2, &["this machine has no"]);
            continue;
        }
        ended.expect(0, &[]);
        assert!(
            scratch.played() > 0 && scratch.csvs("out") == expected,
            "{threads} threads on {backend}"
        );
    }
}

#[test]
fn a_variant_does_not_depend_on_the_others_but_does_on_the_seed() {
    let scratch = Scratch::blackjack("simulation.rounds = 1\nsweep.rules.decks = [1, 2]");
    let last_ev = |flags: &[&str]| {
        scratch.run(&[&["--fresh"], flags].concat());
        scratch.table("summary").last().unwrap().number("ev")
    };
    assert_eq!(last_ev(&[]), last_ev(&["--set", "rules.decks=2"]));
    assert_ne!(last_ev(&[]), last_ev(&["--set", "seed=2"]));
}

#[test]
fn each_limit_stops_its_variant_and_is_named() {
    let scratch = Scratch::blackjack(
        "[[variant]]\nname = 'amount'\nsimulation.rounds = 3e5\n\
        [[variant]]\nname = 'absolute'\nsimulation.target_error = 3e-6\n\
        [[variant]]\nname = 'relative'\nsimulation.target_relative_error = 0.01\nplayer.stand_on = 17\n\
        [[variant]]\nname = 'capped'\nsimulation = { target_error = 1e-9, rounds = 1e6 }\n\
        [[variant]]\nname = 'timed'\nsimulation.max_time = '200ms'\n\
        [[variant]]\nname = 'solved'\nsimulation.rounds = 0",
    );
    scratch.attempt(&[]).expect(0, &["1 variant reached the cap before the target"]);
    let rows = scratch.table("summary");
    let reasons: Vec<&str> = rows.iter().map(|row| row.text("stopped_by")).collect();
    assert_eq!(
        reasons,
        ["rounds", "target_error", "target_relative_error", "rounds", "max_time", "exact_only"]
    );
    assert!((3e5..6e5).contains(&rows[0].number("rounds")));
    assert!((2.4e-6..=3e-6).contains(&rows[1].number("ev_se")));
    assert!(rows[2].number("ev_se") <= 0.01 * rows[2].number("ev").abs());
    assert_eq!([rows[5].text("rounds"), rows[5].text("ev"), rows[5].text("diff")], ["0", "", ""]);
    // A swept `simulation.rounds` keeps its whole name beside the `rounds` that were played.
    assert_eq!(rows[0].text("simulation.rounds"), "300000");
}

#[test]
fn convergence_grows_to_the_summary() {
    let scratch = Scratch::blackjack("");
    scratch.run(&[]);
    let (steps, summary) = (scratch.table("convergence"), &scratch.table("summary")[0]);
    assert!(
        steps.len() > 5
            && steps.is_sorted_by(|one, next| one.number("rounds") < next.number("rounds"))
    );
    let figures =
        |row: &Row| ["rounds", "ev", "ev_se", "ev_low", "ev_high"].map(|column| row.number(column));
    assert_eq!(figures(steps.last().unwrap()), figures(summary));
    let [_, ev, error, low, high] = figures(summary);
    assert!(
        ((high - ev) / error - 1.96).abs() < 0.001 && ((ev - low) / error - 1.96).abs() < 0.001
    );
}

#[test]
fn a_game_of_ones_own_gets_the_whole_command_line() {
    let scratch = Scratch::blackjack("");
    scratch.run_example("craps", &in_repository("examples/craps.toml"));
    let rows = scratch.table("summary");
    assert_eq!(rows.len(), 6);
    assert!((rows[2].number("exact_ev") - -7.0 / 495.0).abs() < 1e-15);
    for row in &rows {
        assert!(
            (row.number("ev") - row.number("exact_ev")).abs() < 4.0 * row.number("ev_se"),
            "{row:?}"
        );
    }
}
