//! The counting study: published figures, and the faults that other simulators have shipped.

use crate::harness::{Row, Scratch, assert_agrees, in_repository, read_csv};

const RAMP: &str = "betting.ramp = { 1 = 2, 2 = 4, 3 = 8, 4 = 12 }";

#[test]
fn hi_lo_in_the_benchmark_game_comes_out_as_published() {
    let scratch = Scratch::counting_by_chart(&format!(
        "simulation.rounds = 3e7\ncounting.index_rounds = 1e5\n\
        [[variant]]\nname = 'chart'\n{RAMP}\n\
        [[variant]]\nname = 'indices'\ncounting.indices = 'illustrious18'\n{RAMP}\n\
        [[variant]]\nname = 'optimal'\ncounting.indices = 'illustrious18'"
    ));
    scratch.run(&[]);
    let frequencies = [6.71, 12.38, 18.91, 26.68, 11.81, 6.50, 3.68, 2.10, 1.19];
    let errors = [0.02, 0.02, 0.01, 0.01, 0.02, 0.02, 0.03, 0.04, 0.05];
    for (variant, evs) in [
        ("chart", [-1.61, -1.14, -0.62, -0.19, 0.37, 0.85, 1.27, 1.73, 2.10]),
        ("indices", [-1.60, -1.08, -0.64, -0.19, 0.42, 0.94, 1.46, 2.06, 2.75]),
    ] {
        let mut rows = scratch.rows_of("counts", variant);
        rows.retain(|row| (-3.0..=5.0).contains(&row.number("true_count")));
        assert_eq!(rows.len(), evs.len());
        for (place, row) in rows.iter().enumerate() {
            assert_agrees(row, "ev", evs[place] / 100.0, errors[place] / 100.0);
            // The published frequencies are those of play with the indices.
            if variant == "indices" {
                assert_agrees(row, "frequency", frequencies[place] / 100.0, 5e-5);
            }
        }
    }
    let summary = scratch.table("summary");
    assert_agrees(&summary[0], "ev", 0.01219, 4e-5);
    assert_agrees(&summary[0], "sd", 3.80, 0.003);
    assert_agrees(&summary[1], "score", 19.0, 0.3);
    assert_agrees(&summary[2], "score", 20.4, 0.3);
    for row in &summary {
        assert_agrees(row, "plain_ev", row.number("ev"), 0.0);
        assert!(row.number("variance_ratio") > 25.0, "{row:?}");
    }
}

#[test]
fn the_figures_of_risk_follow_from_the_mean_and_variance() {
    let scratch = Scratch::counting(
        "simulation.rounds = 2e6\nbetting = { bankroll = 700, risk = 0.01, rounds_per_hour = 80, sit_out_below = -1 }",
    );
    scratch.run(&[]);
    let (row, counts) = (&scratch.table("summary")[0], scratch.table("counts"));
    let (mean, variance) = (row.number("ev"), row.number("sd").powi(2));
    let played = counts.iter().filter(|row| row.number("true_count") >= -1.0);
    for (column, expected) in [
        ("score", 1e6 * mean * mean / variance),
        ("n0", variance / mean / mean),
        ("risk_of_ruin", (-2.0 * mean * 700.0 / variance).exp()),
        ("bankroll_for_risk", 100_f64.ln() * variance / 2.0 / mean),
        ("kelly_bankroll", variance / mean),
        ("kelly_unit", 700.0 * mean / variance),
        ("ev_per_hour", 80.0 * mean),
        ("sd_per_hour", (80.0 * variance).sqrt()),
        ("played", played.map(|row| row.number("frequency")).sum()),
    ] {
        assert!((row.number(column) / expected - 1.0).abs() < 1e-9, "{column} in {row:?}");
    }
    assert!(
        counts.iter().all(|row| (row.number("bet") == 0.0) == (row.number("true_count") < -1.0))
    );
}

#[test]
fn effects_of_removal_and_correlations_come_out_as_published() {
    let scratch = Scratch::counting(
        "simulation.rounds = 0\nrules.decks = 1\n[sweep]\n\
        counting.system = ['hi-lo', 'ko', 'hi-opt-1', 'hi-opt-2', 'omega-2', 'zen', 'halves']",
    );
    scratch.run(&[]);
    let summary = scratch.table("summary");
    for (row, published) in summary.iter().zip([0.97, 0.98, 0.88, 0.91, 0.92, 0.96, 0.99]) {
        assert!((row.number("betting_correlation") - published).abs() <= 0.01, "{row:?}");
    }
    // Hi-Lo's tags against -9 for a ten and 4 for the rest.
    assert!((summary[0].number("insurance_correlation") - 52.0 / 4680_f64.sqrt()).abs() < 1e-12);

    let reference = read_csv(&in_repository("tests/reference/blackjack/removal.csv"));
    let rules =
        ["decks", "hit_soft_17", "double_on", "double_after_split", "max_hands", "surrender"];
    for rows in reference.chunks(11) {
        let settings = rules.map(|key| format!("--set=rules.{key}={}", rows[0].text(key)));
        scratch.run(&settings.each_ref().map(String::as_str));
        for (found, expected) in scratch.table("removal").iter().zip(&rows[1..]) {
            assert_eq!(found.text("card"), expected.text("label"));
            assert!(
                (found.number("effect") - expected.number("effect_of_removal")).abs() < 1e-9,
                "{found:?}"
            );
        }
    }
}

#[test]
fn generated_indices_are_within_one_of_the_published_and_read_back() {
    let scratch =
        Scratch::counting_by_chart("simulation.rounds = 1\ncounting.indices = 'generated'");
    scratch.run(&[]);
    let generated = scratch.table("indices");
    let play = |row: &Row| {
        ["hand", "up_card", "action", "otherwise"].map(|column| row.text(column).to_owned())
    };
    for published in &read_csv(&in_repository("configs/indices/illustrious18.csv"))[..18] {
        let found = generated.iter().find(|row| play(row) == play(published));
        let is_close = |row: &Row| (row.number("index") - published.number("index")).abs() <= 1.0;
        assert!(found.is_some_and(is_close), "{found:?} for {published:?}");
    }
    assert!(generated.is_sorted_by(|one, next| one.number("gain") >= next.number("gain")));
    let mut best = [0, 1].map(|place| generated[place].text("hand"));
    best.sort();
    assert_eq!(best, ["hard 16", "insurance"]);

    let results = scratch.read("out/counts.csv");
    scratch.write("mine.csv", scratch.read("out/indices.csv"));
    scratch.run(&["--set", "counting.indices=mine.csv", "--set", "counting.index_rounds=1e5"]);
    assert_eq!(scratch.read("out/counts.csv"), results);
}

#[test]
fn the_gains_of_the_plays_add_up_to_what_the_simulation_wins_by_them() {
    let scratch = Scratch::counting(&format!(
        "rules.surrender = 'late'\n{RAMP}\ncounting.index_rounds = 1e6\nsweep.counting.indices = ['none', 'illustrious18']"
    ));
    scratch.run(&[]);
    let (plays, summary) = (scratch.table("indices"), scratch.table("summary"));
    assert_eq!(plays.len(), 22);
    // The plays' errors are not independent, so they are added in full.
    let sum = |column| plays.iter().map(|row| row.number(column)).sum::<f64>();
    let won = summary[1].number("flat_ev") - summary[0].number("flat_ev");
    assert!(
        (sum("flat_gain") - won).abs()
            < sum("flat_gain_se") + 4.0 * summary[1].number("flat_ev_se"),
        "{won}"
    );
}

#[test]
fn bets_are_swept_without_further_simulation() {
    let scratch = Scratch::counting("simulation.rounds = 1e6");
    scratch.run(&[]);
    let once = scratch.played();
    scratch.configure("study = 'counting'\nsimulation.rounds = 1e6\n[sweep]\nbetting.spread = [12, 16]\nbetting.whole_units = [false, true]");
    scratch.run(&[]);
    assert_eq!(scratch.played(), 0);
    scratch.run(&["--fresh"]);
    assert_eq!(scratch.played(), once);
    for variant in scratch.table("summary") {
        let bets: Vec<f64> = scratch
            .rows_of("counts", variant.text("variant"))
            .iter()
            .map(|row| row.number("bet"))
            .collect();
        assert!(
            bets.is_sorted() && bets[0] == 1.0 && bets[bets.len() - 1] == variant.number("spread"),
            "{bets:?}"
        );
        assert_eq!(
            bets.iter().all(|bet| bet.fract() == 0.0),
            variant.text("whole_units") == "true",
            "{bets:?}"
        );
    }
}

#[test]
fn no_setting_is_read_and_then_ignored() {
    let changes = [
        "counting.system = 'zen'",
        "counting.tags = [0, 1, 1, 1, 1, 1, 0, 0, -1, -1]",
        "counting.rounding = 'truncate'",
        "counting.rounding = 'nearest'",
        "counting.deck_estimate = 'half'",
        "counting.deck_estimate = 'whole'",
        "counting = { indices = 'illustrious18', index_rounds = 1e5 }",
        "counting = { indices = 'generated', index_rounds = 1e5 }",
        "counting = { indices = 'generated', index_rounds = 2e5 }",
        "betting.ramp = { -1 = 2 }",
        "betting.spread = 8",
        "betting.whole_units = true",
        "betting.sit_out_below = 0",
        "table.penetration = 0.6",
        "table.burn_cards = 1",
        "table.other_players = 1",
        "rules.blackjack_pays = 1.4",
        "simulation.variance_reduction = false",
        "",
    ];
    let variants: String = changes
        .iter()
        .enumerate()
        .map(|(number, change)| format!("[[variant]]\nname = 'v{number}'\n{change}\n"))
        .collect();
    let scratch = Scratch::counting(&format!("simulation.rounds = 1\nrules.decks = 2\n{variants}"));
    scratch.run(&[]);
    let results: std::collections::BTreeSet<String> =
        scratch.table("summary").iter().map(|row| row.text("ev").to_owned()).collect();
    assert_eq!(results.len(), changes.len());
}

#[test]
fn a_losing_game_has_no_score_and_no_bankroll() {
    let scratch = Scratch::counting(
        "rules.blackjack_pays = '6:5'\nbetting.spread = 2\nsimulation.target_relative_error = 0.01",
    );
    scratch.attempt(&[]).expect(0, &["no `score`"]);
    let row = &scratch.table("summary")[0];
    assert!(row.number("ev") < 0.0 && row.number("risk_of_ruin") == 1.0);
    assert_eq!(row.text("stopped_by"), "no_headline");
    for column in ["score", "score_se", "n0", "bankroll_for_risk", "kelly_bankroll", "kelly_unit"] {
        assert_eq!(row.text(column), "", "{column}");
    }
}

#[test]
fn the_bet_is_made_before_the_deal() {
    let scratch = Scratch::counting(
        "simulation.rounds = 1\nrules.decks = 1\ntable.rounds_per_shoe = 1\ntable.burn_cards = 5",
    );
    scratch.run(&[]);
    let counts = scratch.table("counts");
    assert_eq!((counts.len(), counts[0].text("true_count")), (1, "0"));
}

#[test]
fn a_flat_bettor_has_the_figures_of_the_edge_study_per_round() {
    let scratch = Scratch::blackjack(
        "simulation.rounds = 1\nrules.decks = 1\ntable = { other_players = 6, penetration = 1 }",
    );
    scratch.run(&[]);
    let edge = scratch.table("summary").remove(0);
    scratch.run(&["--set", "study=counting", "--set", "betting.ramp={}"]);
    let flat = &scratch.table("summary")[0];
    assert_eq!(flat.text("rounds"), edge.text("rounds"));
    assert!((flat.number("plain_ev") - edge.number("plain_ev")).abs() < 1e-12);
    assert!((flat.number("sd") - edge.number("sd")).abs() < 1e-4);
}

/// Short plain runs are mostly noise, and a ramp fitted to one seems to win far more than it does.
#[test]
fn an_optimal_ramp_does_not_flatter_itself() {
    let scratch = Scratch::counting(
        "simulation = { rounds = 1, variance_reduction = false }\nsweep.seed = { from = 1, to = 300 }",
    );
    scratch.run(&[]);
    let (counts, summary) = (scratch.table("counts"), scratch.table("summary"));
    let truth = Scratch::counting("simulation.rounds = 3e7");
    truth.run(&[]);
    let true_evs = truth.table("counts");
    let true_ev = |row: &Row| {
        true_evs
            .iter()
            .find(|known| known.text("true_count") == row.text("true_count"))
            .map_or(0.0, |known| known.number("ev"))
    };

    // What each ramp claims beyond its true win rate, and what it would claim on its own rounds.
    let runs = counts.chunk_by(|one, next| one.text("variant") == next.text("variant"));
    let excesses = runs.zip(&summary).map(|(counts, claimed)| {
        let win_rate = |ev: &dyn Fn(&Row) -> f64| {
            counts
                .iter()
                .map(|row| row.number("frequency") * row.number("bet") * ev(row))
                .sum::<f64>()
        };
        [claimed.number("ev"), win_rate(&|row| row.number("ev"))]
            .map(|rate| rate - win_rate(&true_ev))
    });
    let excesses: Vec<[f64; 2]> = excesses.map(|[claimed, own]| [claimed, own - claimed]).collect();
    let [claimed, flattery] = [0, 1].map(|kind| {
        let sum = |power| excesses.iter().map(|each| each[kind].powi(power)).sum::<f64>();
        sum(1) / sum(2).sqrt()
    });
    assert!(claimed.abs() < 4.0 && flattery > 4.0, "{claimed} and {flattery} standard errors");
}

#[test]
fn ruin_on_a_trip_is_a_first_passage() {
    let scratch = Scratch::counting(&format!(
        "{RAMP}\nbetting.bankroll = 100\ntrips = {{ rounds = 2000, count = 4000 }}"
    ));
    scratch.run(&[]);
    let (stages, summary) = (scratch.table("trips"), &scratch.table("summary")[0]);
    assert_eq!(stages.len(), 10);
    for column in ["rounds", "ruin", "drawdown_p50", "drawdown_p99"] {
        assert!(
            stages.is_sorted_by(|one, next| one.number(column) < next.number(column)),
            "{column}"
        );
    }
    // About a quarter end 100 units down, and about twice as many are so at some time.
    let (end, spread) = (&stages[9], summary.number("sd") * 2000_f64.sqrt());
    assert!(end.number("result_p25") > -100.0 && end.number("ruin") > 0.4, "{end:?}");
    assert!(end.number("ruin") < summary.number("risk_of_ruin"));
    for (column, deviations) in [("result_p5", -1.645), ("result_p50", 0.0), ("result_p95", 1.645)]
    {
        // The sum of 2,000 rounds is not quite normal.
        assert_agrees(
            end,
            column,
            2000.0 * summary.number("ev") + deviations * spread,
            0.02 * spread,
        );
    }
}

#[test]
fn the_bytes_are_the_same_for_any_threads_back_end_and_resumption() {
    let config = |rounds: &str| {
        format!(
            "study = 'counting'\nsimulation.rounds = {rounds}\nrules.decks = 2\ntrips = {{ rounds = 300, count = 100 }}\n\
            counting = {{ indices = 'generated', index_rounds = 1e5 }}\nsweep.counting.system = ['ko', 'halves']"
        )
    };
    let scratch = Scratch::blackjack(&config("1e6"));
    for shard in ["0/3", "1/3", "2/3"] {
        scratch.run(&["--shard", shard, "--backend", "scalar"]);
    }
    scratch.simrun(&["merge", "run.toml", "--out", "out"]).expect(0, &[]);
    scratch.configure(&config("2e6"));
    scratch.run(&["--threads", "5"]);
    scratch.assert_equals_fresh_run();
}

#[test]
fn bad_settings_are_refused_with_their_place() {
    for (setting, cause) in [
        ("rules.decks = 'infinite'", "nothing to count"),
        ("rules.decks = 401", "up to 400 decks"),
        ("counting.system = 'hi-low'", "did you mean `hi-lo`"),
        ("counting.tags = [1, -1]", "ten numbers"),
        ("counting.tags = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1]", "same tag"),
        ("counting.tags = [0.123, 1, 1, 1, 1, 1, 0, 0, 0, -1]", "one step"),
        ("counting.tags = [9, 9, 9, 9, 9, 9, 0, 0, 0, -1]", "beyond the limit"),
        (
            "counting = { system = 'ko', tags = [-1, 1, 1, 1, 1, 1, 0, 0, 0, -1] }",
            "cannot both be set",
        ),
        ("counting.indices = 'generate'", "did you mean `generated`"),
        ("betting.ramp = 'best'", "units by count"),
        ("betting.ramp = { 1.5 = 2 }", "whole counts"),
        ("betting.ramp = { one = 2 }", "whole counts"),
        ("betting.ramp = { 1 = -2 }", "at a count of 1"),
        ("betting.ramp = { 1 = 2, '+1' = 3 }", "two bets"),
        ("betting.spread = 0.5", "from 1"),
        ("betting = { spread = 7.5, whole_units = true }", "whole number"),
        ("betting.bankroll = 0", "above 0"),
        ("betting.risk = 5", "between 0 and 1"),
        ("trips.rounds = 1e7", "a billion rounds"),
    ] {
        let scratch = Scratch::counting(setting);
        scratch.attempt(&[]).expect(2, &[cause, "run.toml:3:"]);
        assert!(!scratch.path("out").exists());
    }
}
