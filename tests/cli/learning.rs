//! The blackjack `learn` study.

use crate::harness::{Row, Scratch};

const BOTH_METHODS: &str = "sweep.learning.method = ['q_learning', 'policy_gradient']\n";

fn learn(config: &str) -> Scratch {
    Scratch::blackjack(&format!("study = 'learn'\n{config}"))
}

/// Runs `edge` on these rules, with the chart in this text or else the best one.
fn solve(rules: &str, chart: Option<&str>) -> Scratch {
    let strategy = if chart.is_some() { "chart.csv" } else { "total" };
    let edge = Scratch::blackjack(&format!(
        "{rules}\nsimulation.rounds = 0\nplayer.strategy = '{strategy}'"
    ));
    edge.write("chart.csv", chart.unwrap_or_default());
    edge.run(&[]);
    edge
}

fn exact_ev(edge: &Scratch) -> f64 {
    edge.table("summary")[0].number("exact_ev")
}

/// The bounds are those promised for five times as many rounds.
#[test]
fn both_learners_come_close_to_the_best_chart() {
    let scratch =
        learn(&format!("{BOTH_METHODS}rules.decks = 'infinite'\nsimulation.rounds = 2e7"));
    scratch.run(&[]);
    let curves = scratch.table("convergence");
    for (last, bound) in scratch.table("summary").iter().zip([0.0005, 0.002]) {
        let shortfall = last.number("optimal_ev") - last.number("policy_ev");
        assert!((0.0..bound).contains(&shortfall) && last.number("agreement") > 0.9, "{last:?}");
        assert_eq!((last.number("shortfall"), last.number("rounds")), (shortfall, 2e7));

        let curve: Vec<&Row> =
            curves.iter().filter(|row| row.text("variant") == last.text("variant")).collect();
        assert!(curve[0].number("rounds") == 800.0 && curve[0].number("shortfall") > 0.1);
        assert!(curve.last().unwrap().0.iter().all(|(column, cell)| last.text(column) == cell));
    }
}

#[test]
fn the_chart_reads_back_and_each_difference_costs_what_it_says() {
    const RULES: &str = "rules = { decks = 2, surrender = 'late', blackjack_pays = '6:5' }";
    const UP_CARDS: [&str; 10] = ["2", "3", "4", "5", "6", "7", "8", "9", "T", "A"];
    let scratch = learn(&format!("{RULES}\ntable.other_players = 2\nsimulation.rounds = 1e6"));
    scratch.run(&[]);
    let (summary, best) = (&scratch.table("summary")[0], solve(RULES, None));
    assert_eq!(summary.number("optimal_ev"), exact_ev(&best));
    let learned = solve(RULES, Some(&scratch.read("out/strategy.csv")));
    assert_eq!(summary.number("policy_ev"), exact_ev(&learned));

    let differences = scratch.table("differences");
    assert_eq!(summary.number("agreement"), (380 - differences.len()) as f64 / 380.0);
    assert!(differences.is_sorted_by(|one, next| one.number("cost") >= next.number("cost")));
    let is_in = |cell: &Row, row: &Row, up: &str| {
        cell.text("up_card") == up && ["kind", "hand"].iter().all(|key| cell.0[*key] == row.0[*key])
    };
    let best_chart = best.table("strategy");
    for (learned, best) in scratch.table("strategy").iter().zip(&best_chart) {
        for up in UP_CARDS {
            let codes = [learned.text(up), best.text(up)];
            match differences.iter().find(|cell| is_in(cell, best, up)) {
                Some(cell) => assert_eq!([cell.text("learned"), cell.text("best")], codes),
                None => assert!(codes[0] == codes[1] || codes == ["N", "Rp"], "{codes:?}"),
            }
        }
    }

    for cell in differences.iter().step_by(8) {
        let line = |row: &Row| {
            let code = |up| if is_in(cell, row, up) { cell.text("learned") } else { row.text(up) };
            format!("{},{},{}\n", row.text("kind"), row.text("hand"), UP_CARDS.map(code).join(","))
        };
        let lines: String = best_chart.iter().map(line).collect();
        let changed = solve(RULES, Some(&format!("kind,hand,{}\n{lines}", UP_CARDS.join(","))));
        let cost = exact_ev(&best) - exact_ev(&changed);
        assert!((cell.number("cost") - cost).abs() < 1e-15, "{cell:?} costs {cost}");
    }
}

#[test]
fn the_classic_game_is_only_hit_or_stand() {
    let scratch = learn("");
    scratch.write("run.toml", include_str!("../../configs/bj_learn_classic.toml"));
    scratch.run(&["--set", "simulation.rounds=1e5"]);
    let codes = |row: &Row| if row.text("kind") == "pair" { ["N", "N"] } else { ["H", "S"] };
    for row in scratch.table("strategy") {
        let mut cells = row.0.iter().filter(|(column, _)| column.len() == 1);
        assert!(cells.all(|(_, code)| codes(&row).contains(&code.as_str())), "{row:?}");
    }
    let (differences, first) = (scratch.table("differences"), &scratch.table("summary")[0]);
    let wrong = differences.iter().filter(|row| row.text("variant") == first.text("variant"));
    assert_eq!(first.number("agreement"), (280 - wrong.count()) as f64 / 280.0);
}

#[test]
fn threads_shards_and_steps_change_no_byte() {
    let scratch = learn(&format!(
        "{BOTH_METHODS}sweep.rules.decks = ['infinite', 1]\nsimulation.rounds = 2e4"
    ));
    let rounds = || scratch.table("summary").iter().map(|row| row.number("rounds")).sum::<f64>();
    scratch.run(&["--threads", "3", "--set", "simulation.rounds=7001"]);
    let first_step = rounds();
    scratch.run(&["--threads", "1"]);
    assert_eq!(scratch.played() as f64, rounds() - first_step);
    scratch.assert_equals_fresh_run();

    for shard in ["0/3", "1/3", "2/3"] {
        scratch.simrun(&["run.toml", "--out", "shards", "--shard", shard]).expect(0, &[]);
    }
    let merge = scratch.simrun(&["merge", "run.toml", "--out", "shards"]).expect(0, &[]);
    assert!(scratch.csvs("shards") == scratch.csvs("out") && !merge.stdout.contains("/s)"));

    scratch.run(&["--set", "rules.blackjack_pays=1"]);
    assert_eq!(scratch.played(), 0);
}

#[test]
fn a_setting_of_one_method_can_be_swept_beside_the_other() {
    let scratch = learn(&format!(
        "{BOTH_METHODS}sweep.learning.exploration = [0, 1]\n\
        rules.decks = 'infinite'\nsimulation.rounds = 1e4"
    ));
    scratch.run(&[]);
    let evs: Vec<f64> =
        scratch.table("summary").iter().map(|row| row.number("policy_ev")).collect();
    assert!(evs[0] != evs[1] && evs[2] == evs[3] && scratch.played() == 30_000, "{evs:?}");
}

#[test]
fn a_run_that_time_cut_short_goes_on() {
    let scratch = learn("rules.decks = 'infinite'\nsimulation.max_time = '200ms'");
    scratch.run(&[]);
    let summary = &scratch.table("summary")[0];
    assert_eq!(summary.text("stopped_by"), "max_time");
    let rounds = summary.number("rounds") + 1000.0;
    scratch.configure(&format!(
        "study = 'learn'\nrules.decks = 'infinite'\nsimulation.rounds = {rounds}"
    ));
    scratch.run(&[]);
    assert_eq!(scratch.played(), 1000);
    scratch.assert_equals_fresh_run();
}

/// A change here changes every user's results: raise the study's `VERSION` with it.
#[test]
fn what_a_seed_learns_is_pinned() {
    let scratch = learn(&format!("{BOTH_METHODS}rules.decks = 1\nsimulation.rounds = 1e5"));
    scratch.run(&[]);
    let found: Vec<String> = scratch
        .table("summary")
        .iter()
        .map(|row| format!("{:.10}", row.number("policy_ev")))
        .collect();
    assert_eq!(found, ["-0.0089490834", "-0.0211520343"]);
}

#[test]
fn with_no_rounds_there_is_only_the_best_ev() {
    let scratch = learn("rules.decks = 'infinite'\nsimulation.rounds = 0");
    scratch.run(&[]);
    let summary = &scratch.table("summary")[0];
    assert_eq!(summary.number("optimal_ev"), exact_ev(&solve("rules.decks = 'infinite'", None)));
    assert_eq!(["policy_ev", "agreement"].map(|column| summary.text(column)), ["", ""]);
}

#[test]
fn settings_that_cannot_apply_are_refused_or_warned_of() {
    for (setting, cause) in [
        ("simulation.target_error = 1e-4", "`policy_ev` is exact"),
        ("simulation.target_relative_error = 0.1", "`policy_ev` is exact"),
        ("player.strategy = 'composition'", "finds its own play"),
        ("player.stand_on = 17", "finds its own play"),
        ("learning.method = 'q_lerning'", "q_learning"),
        ("learning.exploration = 10", "from 0 to 1"),
        ("output.hands = true", "unknown key"),
    ] {
        let scratch = learn(setting);
        scratch.attempt(&[]).expect(2, &[cause, "run.toml:3:"]);
        assert!(!scratch.path("out").exists());
    }
    for settings in [
        "simulation.variance_reduction = false",
        "table.rounds_per_shoe = 1\nrules.decks = 'infinite'",
        "learning.step_size = 1",
        "learning.entropy_bonus = 1",
        "learning.exploration = 1\nlearning.method = 'policy_gradient'",
    ] {
        let key = settings.split(' ').next().unwrap();
        learn(settings).attempt(&["--dry-run"]).expect(0, &[&format!("`{key}` has no effect")]);
    }
}
