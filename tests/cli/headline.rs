//! `headline` chooses the figure that targets, intervals, differences and convergence are about.

use crate::harness::{Row, Scratch, in_repository};

const SOFT_17: &str = "sweep.rules.hit_soft_17 = [false, true]\n";

fn choose(scratch: &Scratch, headline: &str) -> Vec<Row> {
    scratch.run(&["--set", &format!("headline={headline}")]);
    scratch.table("summary")
}

/// Each estimate of a run of two variants must serve, from the stored work alone.
#[track_caller]
fn assert_every_estimate_serves(scratch: &Scratch, unit: &str, unpaired: &[&str]) {
    scratch.run(&["--set", "output.xlsx=false"]);
    let usual = scratch.table("summary");
    let names = usual[0].0.keys().filter_map(|column| column.strip_suffix("_se"));
    // A counter's tallies do not count shoes, so his rounds a shoe are not a figure of the sums.
    let is_aside = |name: &str| name == "rounds_per_shoe" && usual[0].0.contains_key("score");
    let names: Vec<&str> =
        names.filter(|name| !name.ends_with("diff") && !is_aside(name)).collect();
    assert!(names.len() > 5);
    for name in names {
        let rows = choose(scratch, name);
        assert_eq!(scratch.record()["played"][unit], 0, "{name}");
        for (row, usual) in rows.iter().zip(&usual) {
            let mut kept = usual.0.iter().filter(|(column, _)| !column.starts_with("diff"));
            assert!(kept.all(|(column, cell)| row.text(column) == cell), "{name}");
        }
        let of = |variant: usize, suffix: &str| rows[variant].number(&format!("{name}{suffix}"));
        assert!(of(1, "_low") <= of(1, "") && of(1, "") <= of(1, "_high"), "{name}");
        assert_eq!(scratch.table("convergence").last().unwrap().number(name), of(1, ""));
        assert_eq!(rows[1].number("diff"), of(1, "") - of(0, ""), "{name}");
        assert_eq!((rows[0].number("diff"), rows[0].number("diff_se")), (0.0, 0.0), "{name}");
        let independent = (of(0, "_se").powi(2) + of(1, "_se").powi(2)).sqrt();
        let is_unpaired = independent > 0.0 && rows[1].number("diff_se") == independent;
        assert_eq!(is_unpaired, unpaired.contains(&name), "{name}");
    }
}

#[test]
fn any_estimate_can_be_the_headline_and_nothing_is_played_again() {
    let edge =
        format!("simulation.rounds = 1\nrules.decks = 1\nside_bets.buster = true\n{SOFT_17}");
    assert_every_estimate_serves(&Scratch::blackjack(&edge), "rounds", &[]);
    let counting =
        "study = 'counting'\nsimulation.rounds = 1\nrules.decks = 1\nsweep.betting.spread = [8, 9]";
    assert_every_estimate_serves(&Scratch::blackjack(counting), "rounds", &[]);
    let games = Scratch::monopoly("games", "simulation.games = 1\nsweep.rules.salary = [200, 300]");
    assert_every_estimate_serves(&games, "games", &["rounds_p10", "rounds_median", "rounds_p90"]);
}

#[test]
fn the_error_of_a_difference_in_another_figure_matches_its_spread_between_seeds() {
    const SEEDS: usize = 60;
    let scratch = Scratch::blackjack(&format!(
        "headline = 'win'\nrules.decks = 'infinite'\noutput = {{ xlsx = false, tables = [] }}\n\
        simulation = {{ rounds = 1, variance_reduction = false }}\n{SOFT_17}"
    ));
    let rows = (0..SEEDS).map(|seed| {
        scratch.run(&["--fresh", "--set", &format!("seed={seed}")]);
        let row = scratch.table("summary").remove(1);
        (row.number("diff"), row.number("diff_se"))
    });
    let (diffs, errors): (Vec<f64>, Vec<f64>) = rows.unzip();
    let mean = diffs.iter().sum::<f64>() / SEEDS as f64;
    let spread = diffs.iter().map(|diff| (diff - mean).powi(2)).sum::<f64>() / (SEEDS - 1) as f64;
    let claimed = errors.iter().map(|error| error * error).sum::<f64>() / SEEDS as f64;
    // The logarithm of a sample's variance has a standard error of sqrt(2 / (n - 1)).
    assert!((spread / claimed).ln().abs() < 4.0 * (2.0 / (SEEDS - 1) as f64).sqrt());
}

#[test]
fn a_target_is_about_the_headline_in_shards_too() {
    let scratch =
        Scratch::monopoly("games", "headline = 'rounds_mean'\nsimulation.target_error = 1");
    for shard in ["0/2", "1/2"] {
        scratch.run(&["--shard", shard]);
    }
    let merge = ["merge", "run.toml", "--out", "out"];
    scratch.simrun(&[&merge[..], &["--set", "headline=finished"]].concat()).expect(1, &["missing"]);
    scratch.simrun(&merge).expect(0, &[]);
    let errors: Vec<f64> =
        scratch.table("convergence").iter().map(|it| it.number("rounds_mean_se")).collect();
    assert!(matches!(errors[..], [.., before, last] if before > 1.0 && last <= 1.0), "{errors:?}");
    scratch.assert_equals_fresh_run();
}

#[test]
fn a_released_store_gives_another_headline_with_unpaired_differences() {
    let scratch = crate::released::copy_of("tests/stores/format-1/edge");
    let rows = choose(&scratch, "push");
    assert_eq!(scratch.played(), 0);
    let differs = rows.iter().find(|row| row.number("diff") != 0.0).unwrap();
    assert!(differs.number("diff_se") > differs.number("push_se"));
}

#[test]
fn a_study_of_another_crate_has_its_figures_found() {
    let scratch = Scratch::blackjack("");
    let config = std::fs::read_to_string(in_repository("examples/craps.toml")).unwrap();
    scratch.write(
        "craps.toml",
        format!("search = {{ figure = 'exact_ev', between = [-1, 1] }}\n{config}"),
    );
    scratch.run_example("craps", &scratch.path("craps.toml"));
    assert_eq!(scratch.table("matches").len(), scratch.table("summary").len());
}

#[test]
fn a_figure_with_no_error_is_refused_with_the_choices() {
    for (line, phrases) in [
        ("headline = 'exact_ev'", ["is exact", "one of ev, house_edge"]),
        ("headline = 'variance_ratio'", ["has no standard error", "run.toml:2"]),
        ("headline = 'diff'", ["measured from the baseline", "`headline`"]),
        ("headline = 'house_egde'", ["a figure of this study", "did you mean `house_edge`?"]),
        ("sweep.headline = ['ev', 'sd']", ["holds for the whole run", "top of the file"]),
        ("[simulation]\nheadline = 'sd'", ["unknown key", "top of the file"]),
    ] {
        Scratch::blackjack(line).attempt(&[]).expect(2, &phrases);
    }
}
