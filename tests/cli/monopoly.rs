//! The `landing` and `value` studies: reference figures to 1e-9, and the walks that confirm them.

use crate::harness::{Row, Scratch, in_repository, read_csv};

fn reference(name: &str) -> Vec<Row> {
    read_csv(&in_repository(&format!("tests/reference/monopoly/{name}.csv")))
}

/// Holds each row to the reference's row in the same place, in pairs of (our column, its column).
#[track_caller]
fn assert_matches(found: &[Row], name: &str, columns: &[(&str, &str)]) {
    let expected = reference(name);
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(&expected) {
        for &(ours, theirs) in columns {
            match expected.text(theirs).parse::<f64>() {
                Ok(number) => assert!(
                    (found.number(ours) - number).abs() < 1e-9,
                    "{ours} of {found:?} in {name}"
                ),
                Err(_) => assert_eq!(found.text(ours), expected.text(theirs)),
            }
        }
    }
}

fn same<'a>(columns: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    columns.iter().map(|&column| (column, column)).collect()
}

#[test]
fn landing_odds() {
    let alone = "board = 'cities'\nrules.square_effects = false";
    for (config, states, rolls_per_turn, files) in [
        (
            "",
            121.0,
            1.186_623_958_526,
            &[
                ("classic_leave_per_roll", "per_roll"),
                ("classic_leave_per_turn_end", "per_turn_end"),
            ][..],
        ),
        (
            "chain.jail = 'stay'",
            123.0,
            1.165_896_364_009,
            &[("classic_stay_per_roll", "per_roll"), ("classic_stay_per_turn_end", "per_turn_end")],
        ),
        (
            "board = 'cities'",
            40.0,
            1.0,
            &[("cities_per_turn_end", "per_turn_end"), ("cities_first_landing", "first_landing")],
        ),
        (alone, 40.0, 1.0, &[("dice_only_10_steps", "after_steps")]),
    ] {
        let scratch = Scratch::monopoly("landing", config);
        scratch.run(&[]);
        let (summary, squares) = (&scratch.table("summary")[0], scratch.table("squares"));
        assert_eq!(summary.number("states"), states);
        assert!((summary.number("rolls_per_turn") - rolls_per_turn).abs() < 1e-9);
        for &(file, column) in files {
            assert_matches(
                &squares,
                file,
                &[("square", "square"), ("name", "name"), (column, "probability")],
            );
        }
        for row in &squares {
            assert!(
                (row.number("simulated") - row.number("per_roll")).abs()
                    <= 4.0 * row.number("simulated_se"),
                "{row:?}"
            );
            assert!(config != alone || (row.number("per_roll") - 0.025).abs() < 1e-14);
        }
    }
}

#[test]
fn short_walks_are_unbiased_and_their_errors_honest() {
    let scratch = Scratch::monopoly(
        "landing",
        "simulation.turns = 1\nboard = 'cities'\nsweep.seed = { from = 1, to = 200 }",
    );
    scratch.run(&[]);
    let rows = scratch.table("squares");
    let miss =
        |row: &Row| (row.number("simulated") - row.number("per_roll")) / row.number("simulated_se");
    for square in (0..40).filter(|&square| square != 30) {
        let misses: Vec<f64> = rows.iter().skip(square).step_by(40).map(miss).collect();
        let [mean, mean_square] =
            [1, 2].map(|power| misses.iter().map(|miss| miss.powi(power)).sum::<f64>() / 200.0);
        assert!(
            mean.abs() < 4.0 / 200_f64.sqrt() && (mean_square - 1.0).abs() < 0.4,
            "square {square}: {mean}, {mean_square}"
        );
    }
}

#[test]
fn a_target_holds_for_every_square_whatever_the_threads_and_shards() {
    let scratch = Scratch::monopoly(
        "landing",
        "simulation.target_error = 1e-4\nsweep.board = ['classic', 'cities']",
    );
    for shard in ["0/2", "1/2"] {
        scratch.run(&["--shard", shard, "--threads", "3"]);
    }
    let shown = scratch.simrun(&["merge", "run.toml", "--out", "out"]).expect(0, &[]).stdout;
    assert!(shown.contains("Illinois Avenue") && shown.matches("Jail").count() == 1, "{shown}");
    assert!(scratch.table("squares").iter().all(|row| row.number("simulated_se") <= 1e-4));
    scratch.assert_equals_fresh_run();
}

#[test]
fn the_dice_the_matrix_and_the_graph_are_written() {
    let scratch = Scratch::monopoly(
        "landing",
        "simulation.turns = 0\nrules.square_effects = false\n[[variant]]\nname = 'a \"b\" \\'",
    );
    scratch.run(&[]);
    let (dice, transitions) = (scratch.table("dice"), scratch.table("transitions"));
    assert_eq!(
        [
            dice[4].number("total"),
            dice[4].number("probability") * 36.0,
            dice[4].number("as_double") * 36.0
        ]
        .map(f64::round),
        [6.0, 5.0, 1.0]
    );
    assert_eq!((transitions.len(), scratch.table("states").len()), (40 * 11, 40));
    assert_eq!(
        ["from", "to", "probability"].map(|column| transitions[5].number(column)),
        [0.0, 7.0, 1.0 / 6.0]
    );
    let graph = scratch.read("out/graph.dot");
    assert!(
        graph.starts_with("digraph \"a \\\"b\\\" \\\\\" {")
            && graph.contains("25 B&amp;O Railroad"),
        "{graph}"
    );
    assert_eq!(graph.matches(" -> ").count(), 40 * 11);
}

#[test]
fn rents_and_paybacks() {
    let scratch = Scratch::monopoly("value", "simulation.games = 0");
    scratch.run(&[]);
    let shared = ["level", "cost", "rent_per_opponent_roll", "payback_opponent_rolls"];
    let by_deed =
        ["square", "name", "rent_per_opponent_turn", "last_building_payback_opponent_rolls"];
    assert_matches(
        &scratch.table("rents"),
        "classic_leave_rent",
        &same(&[shared, by_deed].concat()),
    );
    assert_matches(
        &scratch.table("groups"),
        "classic_leave_rent_groups",
        &same(&[&shared[..], &["group"]].concat()),
    );
}

#[test]
fn purchase_scores() {
    let scratch = Scratch::monopoly("value", "board = 'cities'\nsimulation.games = 0");
    scratch.run(&[]);
    let (earning, idle): (Vec<Row>, Vec<Row>) =
        scratch.table("properties").into_iter().partition(|row| row.text("group") != "utility");
    let columns = [
        &same(&["square", "name", "price", "payback_rounds", "score"])[..],
        &[("landings_per_turn", "probability")],
    ]
    .concat();
    assert_matches(&earning, "cities_purchase", &columns);
    for (found, expected) in earning.iter().zip(reference("cities_purchase")) {
        assert_eq!(found.text("buy") == "true", expected.text("buy_at_threshold_5") == "1");
    }
    assert_eq!(
        ["payback_rounds", "score", "buy"].map(|column| idle[0].text(column)),
        ["", "0", "false"]
    );

    // Half of the group is owned, the cash is a quarter above the price, and there is one opponent.
    scratch.run(&[
        "--set",
        "purchase={ cash = 750, owned = ['北京路'] }",
        "--set",
        "table.players=2",
    ]);
    let rows = scratch.table("properties");
    assert!(
        (rows[1].number("score")
            - 1000.0 / (3.0 * earning[1].number("payback_rounds") + 10.0) * 2.0 * 0.5)
            .abs()
            < 1e-12
    );
    assert_eq!(
        [rows[0].text("score"), rows[0].text("buy"), rows[27].text("buy")],
        ["", "false", "false"]
    );
}

#[test]
fn simulated_gains_agree_with_the_chain() {
    let scratch = Scratch::monopoly(
        "value",
        "[[variant]]\nname = 'cities'\nboard = 'cities'\n\
        [[variant]]\nname = 'jailed'\nchain.jail = 'stay'\nrules.rent_in_jail = false\ntable.max_rounds = 5\nsimulation.games = 1e6",
    );
    scratch.run(&[]);
    let rows = scratch.table("properties");
    for row in &rows {
        assert!(
            (row.number("net_gain") - row.number("exact_net_gain")).abs()
                <= 4.0 * row.number("net_gain_se"),
            "{row:?}"
        );
    }
    // The start on Go moves the figure by less than one landing from what the long run gives.
    for expected in reference("cities_purchase") {
        let row = rows.iter().find(|row| row.text("name") == expected.text("name")).unwrap();
        let long_run = 3000.0 * expected.number("probability") * expected.number("base_rent")
            - expected.number("price");
        assert!(
            (row.number("exact_net_gain") - long_run).abs() < expected.number("base_rent"),
            "{row:?}"
        );
    }
}

#[test]
fn a_copy_of_a_built_in_board_gives_the_same_results_until_it_is_edited() {
    let scratch = Scratch::monopoly("value", "board = 'mine.toml'\nsimulation.games = 1");
    let cities = std::fs::read_to_string(in_repository("configs/boards/cities.toml")).unwrap();
    scratch.write("mine.toml", &cities);
    scratch.run(&["--set", "board=cities"]);
    let built_in = scratch.csvs("out");
    scratch.run(&["--fresh"]);
    assert_eq!(scratch.csvs("out"), built_in);
    scratch.write("mine.toml", cities.replace("squares = -2", "squares = 9"));
    scratch.run(&[]);
    assert_ne!(scratch.csvs("out"), built_in);
    scratch.assert_equals_fresh_run();
}

#[test]
fn awkward_settings_get_a_clear_message() {
    for (line, status, message) in [
        ("board = 'clasic'", 2, "did you mean `classic`?"),
        ("rules.dice = '11d6'", 2, "up to 10 dice"),
        ("rules = { dice = '2d1', doubles_to_jail = 0 }", 2, "never end"),
        ("chain.start = 40", 2, "from 0 to 39"),
        ("chain.start = 'Bordwalk'", 2, "did you mean `Boardwalk`?"),
        ("purchase.owned = [0]", 2, "cannot be owned"),
        ("table.players = ['trader']", 2, "2 to 8"),
        ("simulation.rounds = 1", 2, "unknown key"),
        ("rules = { dice = '1d1', square_effects = false }", 0, "cycle of 40 rolls"),
        ("rules.auctions = false", 0, "no effect on the landing study"),
    ] {
        Scratch::monopoly("landing", line).attempt(&[]).expect(status, &[message]);
    }
}
