//! The standard figures of `edge`, the distribution of results, and the game sheet.

use crate::harness::{Row, Scratch, in_repository, read_csv};
use crate::released::copy_of;

fn reference() -> Vec<Row> {
    read_csv(&in_repository("tests/reference/blackjack/outcomes.csv"))
}

/// Runs the benchmark's chart.
fn run(config: &str) -> Scratch {
    let chart = in_repository("configs/charts/s17_das.csv");
    let scratch = Scratch::blackjack(&format!("player.strategy = {chart:?}\n{config}"));
    scratch.run(&[]);
    scratch
}

/// Finds the row and the column that have a reference figure.
fn find(scratch: &Scratch, expected: &Row) -> (Row, &'static str) {
    let summary = || scratch.table("summary").remove(0);
    match expected.text("figure") {
        "ev" => (summary(), "ev"),
        "sd" => (summary(), "sd"),
        "average_wager" => (summary(), "final_wager"),
        _ => {
            let is_it = |row: &Row| row.number("net") == expected.number("net");
            (scratch.table("outcomes").into_iter().find(is_it).unwrap(), "probability")
        }
    }
}

fn case(row: &Row) -> [&str; 3] {
    ["decks", "max_hands", "surrender"].map(|key| row.text(key))
}

#[test]
fn the_distribution_matches_every_reference_row() {
    for rows in reference().chunk_by(|one, next| case(one) == case(next)) {
        let is_exact = rows[0].text("method") == "exact";
        let rounds = if is_exact { 0.0 } else { 2e7 };
        let [decks, hands, surrender] = case(&rows[0]);
        let scratch = run(&format!(
            "simulation.rounds = {rounds}\ntable.rounds_per_shoe = 1\n\
            [rules]\ndecks = '{decks}'\nmax_hands = {hands}\nsurrender = '{surrender}'"
        ));
        assert_eq!(scratch.table("outcomes").len(), rows.len() - 3);
        for expected in rows {
            let (row, column) = find(&scratch, expected);
            let (found, allowed) = match is_exact {
                true => (row.number(&format!("exact_{column}")), 1e-11),
                false => (
                    row.number(column),
                    4.0 * row.number(&format!("{column}_se")).hypot(expected.number("se")),
                ),
            };
            assert!((found - expected.number("value")).abs() < allowed, "{found} for {expected:?}");
        }
    }
}

#[test]
fn in_every_game_the_outcomes_sum_to_one_and_give_back_the_ev_and_the_sd() {
    let scratch = Scratch::blackjack(
        "simulation.rounds = 4e5\nrules.decks = 'infinite'\nrules.three_sevens_pay = 1.2\n[sweep]\n\
        rules.game = ['blackjack', 'spanish_21', 'free_bet', 'double_exposure', 'switch']",
    );
    scratch.run(&[]);
    let outcomes = scratch.table("outcomes");
    for variant in scratch.table("summary") {
        let own = || outcomes.iter().filter(|row| row.text("variant") == variant.text("variant"));
        let nets: Vec<f64> = own().map(|row| row.number("net")).collect();
        assert!(nets.is_sorted_by(|one, next| one < next), "{nets:?}");
        for (chance, [ev, sd, hits]) in [
            ("exact_probability", ["exact_ev", "exact_sd", "exact_hit_frequency"]),
            ("probability", ["plain_ev", "sd", "hit_frequency"]),
        ] {
            let mean = |of: &dyn Fn(f64) -> f64| {
                own().map(|it| it.number(chance) * of(it.number("net"))).sum::<f64>()
            };
            let [ev, sd, hits] = [ev, sd, hits].map(|column| variant.number(column));
            let found = [
                mean(&|_| 1.0),
                mean(&|net| net),
                mean(&|net| (net - ev).powi(2)),
                mean(&|net| f64::from(net > 0.0)),
            ];
            for (found, expected) in found.into_iter().zip([1.0, ev, sd * sd, hits]) {
                assert!((found - expected).abs() < 1e-12, "{found} for {expected} in {variant:?}");
            }
        }
        for prefix in ["", "exact_"] {
            let figure = |name: &str| variant.number(&format!("{prefix}{name}"));
            assert!(
                (figure("element_of_risk") * figure("final_wager") + figure("ev")).abs() < 1e-12
            );
            assert!((figure("return_to_player") + figure("house_edge") - 1.0).abs() < 1e-12);
        }
        assert_eq!(variant.text("rounds_per_shoe"), "");
    }
}

/// The figures and their errors are those of an independent simulator.
#[test]
fn a_shoe_has_as_many_rounds_as_the_reference() {
    for (others, rounds, expected, error) in [(0, 1e7, 43.1206, 0.0003), (3, 1e6, 17.4527, 0.0004)]
    {
        let scratch = run(&format!("table.other_players = {others}\nsimulation.rounds = {rounds}"));
        let row = scratch.table("summary").remove(0);
        let allowed = 4.0 * row.number("rounds_per_shoe_se").hypot(error);
        assert!((row.number("rounds_per_shoe") - expected).abs() < allowed, "{row:?}");
    }
}

#[test]
fn the_setting_for_rounds_a_shoe_keeps_its_column() {
    let scratch = run(
        "simulation.rounds = 1\n[[variant]]\nname = 'cut'\n[[variant]]\nname = 'four'\ntable.rounds_per_shoe = 4",
    );
    let [cut, four] = <[Row; 2]>::try_from(scratch.table("summary")).unwrap();
    assert_eq!([cut.text("rounds_per_shoe"), four.text("rounds_per_shoe")], ["", "4"]);
    assert_eq!([cut, four].map(|it| it.number("mean_rounds_per_shoe").round()), [43.0, 4.0]);
}

#[test]
fn a_standard_figure_can_be_the_headline_and_the_exact_distribution_can_be_left_out() {
    let scratch = Scratch::blackjack(
        "headline = 'final_wager'\nrules.max_hands = 1\nsimulation.target_error = 3e-4\n\
        output.exact_distribution = false\nsweep.rules.double_on = ['any', 'none']",
    );
    scratch.run(&[]);
    let [doubles, none] = <[Row; 2]>::try_from(scratch.table("summary")).unwrap();
    assert_eq!((none.number("final_wager"), none.number("double_rate")), (1.0, 0.0));
    assert!((none.number("diff") + doubles.number("double_rate")).abs() < 1e-12);
    assert_eq!((doubles.text("stopped_by"), doubles.text("exact_sd")), ("target_error", ""));
}

#[test]
fn the_sheet_has_the_rules_and_says_where_each_figure_comes_from() {
    let scratch = Scratch::blackjack(
        "simulation.rounds = 1e5\n[rules]\nhit_soft_17 = true\nblackjack_pays = 1.2",
    );
    let printed = scratch.run(&[]).stdout;
    assert!(printed.contains("Element of risk"), "{printed}");
    let page = scratch.read("out/report.html");
    for words in [
        "hits soft 17",
        "pays 6:5",
        "234 of 312",
        "Exact, fresh shoe",
        "Simulated, cut card",
        "+1.2",
    ] {
        assert!(page.contains(words), "{words}");
    }
}

#[test]
fn rounds_that_the_first_release_stored_give_no_figure_that_they_lack() {
    let scratch = copy_of("tests/stores/format-1/edge");
    let printed = scratch.run(&["--set", "simulation.rounds=2e6"]).stdout;
    assert!(printed.contains("--fresh"), "{printed}");
    let row = scratch.table("summary").remove(0);
    assert!(row.text("final_wager").is_empty() && row.number("hit_frequency") > 0.4);
    assert!(scratch.table("outcomes").iter().all(|row| row.text("probability").is_empty()));
}
