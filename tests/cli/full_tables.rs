//! Other players, several spots and back-counting, against an independent simulator's figures.

use crate::harness::{Row, Scratch, assert_agrees, assert_refused, in_repository, read_csv};

const RAMP: &str = "betting.ramp = { 1 = 2, 2 = 4, 3 = 8, 4 = 12 }";

fn reference(case: &str) -> Vec<Row> {
    let mut rows = read_csv(&in_repository("tests/reference/blackjack/table.csv"));
    rows.retain(|row| row.text("case") == case);
    rows
}

/// Holds a summary to each of the `rows` whose figure it has, which must be at least `fewest`.
#[track_caller]
fn assert_has_figures(summary: &Row, rows: &[Row], fewest: usize) {
    let known: Vec<_> =
        rows.iter().filter(|row| summary.0.contains_key(row.text("figure"))).collect();
    assert!(known.len() >= fewest, "{rows:?}");
    for row in known {
        assert_agrees(summary, row.text("figure"), row.number("value"), row.number("se"));
    }
}

#[test]
fn a_flat_bettor_at_any_table_comes_out_as_the_reference() {
    let (rows, chart) = (reference("flat"), in_repository("configs/charts/s17_das.csv"));
    let table =
        |row: &Row| ["decks", "cut_cards", "other_players", "spots"].map(|it| row.number(it));
    let tables: Vec<_> = rows.chunk_by(|one, next| table(one) == table(next)).collect();
    assert_eq!(tables.len(), 8);
    for rows in tables {
        let [decks, cut, others, spots] = table(&rows[0]);
        let scratch = Scratch::blackjack(&format!(
            "player.strategy = {chart:?}\nrules.decks = {decks}\nsimulation.rounds = 1e7\n\
            table = {{ penetration = {}, other_players = {others}, spots = {spots} }}",
            cut / decks / 52.0
        ));
        scratch.run(&[]);
        assert_has_figures(&scratch.table("summary")[0], rows, 3);
    }
}

#[test]
fn counters_come_out_as_the_reference() {
    let stays = format!("{RAMP}\nbetting.enter_at = 2\nbetting.leave_below = 0");
    let hi_opt = "counting.system = 'hi-opt-2'\nbetting.ramp = { 2 = 2, 4 = 4, 6 = 8, 8 = 12 }";
    let two_spots = |bets: [u32; 3]| {
        let [low, middle, high] = bets;
        format!(
            "betting = {{ spots = {{ 2 = 2 }}, ramp = {{ 1 = 2, 2 = {low}, 3 = {middle}, 4 = {high} }} }}"
        )
    };
    let cases = [
        ("hi_lo", RAMP.to_owned()),
        ("hi_lo_sit_out_below_2", format!("{RAMP}\nbetting.sit_out_below = 2")),
        ("hi_lo_two_spots_4_8_12", two_spots([4, 8, 12])),
        ("hi_lo_two_spots_3_6_9", two_spots([3, 6, 9])),
        ("back_count_new_shoe", format!("{stays}\nbetting.new_shoe = 'on_leaving'")),
        (
            "back_count_new_shoe_whenever_below_0",
            format!("{stays}\nbetting.new_shoe = 'while_watching'"),
        ),
        ("back_count_stay", stays),
        ("hi_opt_2", hi_opt.to_owned()),
        ("hi_opt_2_ace_side_count", format!("{hi_opt}\ncounting.ace_side_count = 2")),
    ];
    let variants =
        cases.each_ref().map(|(name, keys)| format!("[[variant]]\nname = '{name}'\n{keys}\n"));
    let scratch =
        Scratch::counting_by_chart(&format!("simulation.rounds = 2e7\n{}", variants.concat()));
    scratch.run(&[]);
    for mut summary in scratch.table("summary") {
        let mut rows = reference(summary.text("variant"));
        // One who bets on every round does so with no error.
        if summary.number("played") == 1.0 {
            assert!(
                rows.iter().any(|row| (row.text("figure"), row.number("value")) == ("played", 1.0))
            );
            summary.0.remove("played");
        }
        rows.retain(|row| !row.text("figure").contains("_at_"));
        assert_has_figures(&summary, &rows, 5);
    }
}

#[test]
fn several_spots_have_one_distribution_whose_moments_are_the_summarys() {
    let scratch = Scratch::blackjack(
        "simulation.rounds = 2e6\ntable.spots = 3\nsweep.rules.blackjack_pays = [1.5, 1.2]",
    );
    scratch.run(&[]);
    for summary in scratch.table("summary") {
        let outcomes = scratch.rows_of("outcomes", summary.text("variant"));
        let mean = |of: &dyn Fn(f64) -> f64| {
            outcomes
                .iter()
                .map(|row| row.number("probability") * of(row.number("net")))
                .sum::<f64>()
        };
        let ev = summary.number("plain_ev");
        for (found, expected) in [
            (mean(&|_| 1.0), 1.0),
            (mean(&|net| net), ev),
            (mean(&|net| (net - ev).powi(2)).sqrt(), summary.number("sd")),
            (mean(&|net| f64::from(net == 0.0)), summary.number("push")),
            (-3.0 * summary.number("exact_house_edge"), summary.number("exact_ev")),
            (-3.0 * summary.number("house_edge"), summary.number("ev")),
        ] {
            assert!((found - expected).abs() < 1e-9, "{found} against {expected}");
        }
        assert!(
            (1.12..1.14).contains(&summary.number("final_wager"))
                && summary.text("exact_sd").is_empty()
        );
    }
}

#[test]
fn moving_costs_rounds_and_no_more_play() {
    let scratch = Scratch::counting(&format!(
        "simulation.rounds = 1e6\n{RAMP}\nbetting.enter_at = 1\nbetting.new_shoe = 'while_watching'\n\
        betting.leave_below = -1\nsweep.betting.move_rounds = [0, 10]"
    ));
    scratch.run(&[]);
    let [free, costly] = <[Row; 2]>::try_from(scratch.table("summary")).unwrap();
    assert_eq!(scratch.played() as f64, free.number("rounds"));
    let slower = free.number("ev") / costly.number("ev");
    assert!((free.number("played") / costly.number("played") - slower).abs() < 1e-9);
    // He gives up most shoes, but never more than all.
    let moves_a_shoe = (slower - 1.0) / 10.0 * free.number("rounds_per_shoe");
    assert!((0.5..1.0).contains(&moves_a_shoe), "{moves_a_shoe}");
}

#[test]
fn indices_gain_more_for_one_who_sees_more_cards() {
    let scratch = Scratch::counting(
        "simulation.rounds = 2e7\nheadline = 'flat_ev'\nrules.decks = 1\nbetting.ramp = {}\n\
        counting = { indices = 'illustrious18', index_rounds = 1e5 }\n\
        table = { other_players = 4, rounds_per_shoe = 2 }\n\
        [[variant]]\nname = 'first'\ntable.seat = 1\n[[variant]]\nname = 'last'\n\
        [[variant]]\nname = 'blind'\ntable = { seat = 'first base', face_down = true }",
    );
    scratch.run(&[]);
    let summary = scratch.table("summary");
    let lead = |row: &Row| row.number("diff") / row.number("diff_se");
    assert!(lead(&summary[1]) > 4.0 && lead(&summary[2]) < -4.0, "{summary:?}");
}

#[test]
fn a_full_table_resumes_and_shards_to_the_same_bytes_on_any_back_end() {
    let config = |rounds| {
        format!(
            "study = 'counting'\nsimulation.rounds = {rounds}\nside_bets.lucky_ladies = true\n\
            table = {{ other_players = 2, seat = 2, face_down = true }}\n\
            counting = {{ system = 'red-7', indices = 'risk_averse', best_indices = 5, index_rounds = 1e5 }}\n\
            betting = {{ ramp = 'for_risk', spots = {{ 0 = 2 }}, enter_at = -6, leave_below = -9 }}\n\
            money = {{ bankroll = '$9,000', minimum = 10, maximum = 200, chip = 5 }}\n\
            trips = {{ hours = 2, count = 200, goal = '$300' }}"
        )
    };
    let scratch = Scratch::blackjack(&config("4e5"));
    scratch.run(&["--backend", "scalar"]);
    scratch.configure(&config("12e5"));
    for shard in ["0/2", "1/2"] {
        scratch.run(&["--shard", shard]);
    }
    scratch.simrun(&["merge", "run.toml", "--out", "out"]).expect(0, &[]);
    scratch.assert_equals_fresh_run();
    assert_eq!((scratch.table("indices").len(), scratch.table("trips").len()), (5, 10));
}

#[test]
fn impossible_tables_are_refused() {
    assert_refused(
        Scratch::counting,
        &[
            ("table = { other_players = 5, spots = 3 }", "a table has 7 seats"),
            ("table.other_players = 6\nbetting.spots = { 2 = 2 }", "a table has 7 seats"),
            ("betting.spots = 2", "`table.spots`"),
            ("betting.spots = { 2 = 0 }", "from 1 to 7 spots at a count of 2"),
            ("table = { other_players = 1, seat = 3 }", "behind 2 others"),
            ("table.seat = 'frist'", "first"),
            ("rules.game = 'switch'\ntable.face_down = true", "face up"),
            ("betting = { enter_at = 1, leave_below = 2 }", "as soon as he enters"),
            ("betting = { enter_at = 1, sit_out_below = 2 }", "cannot go with"),
            (
                "betting = { enter_at = 2, new_shoe = 'while_watching' }",
                "a fresh shoe has a count of 0",
            ),
        ],
    );
    assert_refused(Scratch::blackjack, &[("study = 'learn'\ntable.spots = 2", "one spot")]);
    let idle = Scratch::counting("table.face_down = true\nbetting.move_rounds = 3");
    idle.attempt(&["--dry-run"])
        .expect(0, &["`table.face_down` has no effect", "`betting.move_rounds` has no effect"]);
}
