//! Trips with a goal or a stop-loss, and betting progressions.

use crate::harness::{Row, Scratch, assert_agrees, assert_refused};

fn last_row(scratch: &Scratch, variant: &Row) -> Row {
    scratch.rows_of("trips", variant.text("variant")).pop().unwrap()
}

/// Follows the chance of each result, in half bets, until it reaches a limit or the rounds run out.
/// Returns the chances of having reached the lower limit, of being ahead, and of the upper limit.
fn gamblers_ruin(outcomes: &[Row], [loss, goal]: [i64; 2], rounds: u32) -> [f64; 3] {
    let steps: Vec<_> = outcomes
        .iter()
        .map(|it| ((2.0 * it.number("net")) as i64, it.number("exact_probability")))
        .collect();
    let (start, top) = (2 * loss as usize, 2 * (loss + goal));
    let mut chances = vec![0.0; top as usize + 1];
    chances[start] = 1.0;
    for _ in 0..rounds {
        let mut next = vec![0.0; chances.len()];
        (next[0], next[top as usize]) = (chances[0], chances[top as usize]);
        for (from, (step, chance)) in
            (1..top).flat_map(|from| steps.iter().map(move |step| (from, step)))
        {
            next[(from + step).clamp(0, top) as usize] += chances[from as usize] * chance;
        }
        chances = next;
    }
    [chances[0], chances[start + 1..].iter().sum(), chances[top as usize]]
}

#[test]
fn a_goal_is_reached_as_often_as_the_gamblers_ruin_says() {
    let scratch = Scratch::blackjack(
        "simulation.rounds = 0\nrules = { decks = 'infinite', surrender = 'late' }\n\
        betting.bankroll = 12\ntrips = { rounds = 400, count = 2e5, goal = 6 }\n\
        [[variant]]\nname = 'ruin'\n[[variant]]\nname = 'stopped_out'\ntrips.stop_loss = 5",
    );
    scratch.run(&[]);
    for (variant, loss) in [("ruin", 12), ("stopped_out", 5)] {
        let (outcomes, rows) =
            (scratch.rows_of("outcomes", variant), scratch.rows_of("trips", variant));
        for row in [&rows[0], &rows[9]] {
            let expected = gamblers_ruin(&outcomes, [loss, 6], row.number("rounds") as u32);
            for (column, chance) in [variant, "ahead", "goal_reached"].into_iter().zip(expected) {
                assert_agrees(row, column, chance, 0.0);
            }
        }
    }
}

#[test]
fn no_progression_changes_the_edge_on_the_money_bet() {
    // A natural that pays even money makes an edge that is many standard errors from zero.
    let scratch = Scratch::blackjack(
        "simulation.rounds = 0\nrules = { decks = 'infinite', blackjack_pays = 1 }\n\
        money = { bankroll = '$1,000', minimum = '$10', maximum = '$200' }\n\
        trips = { hours = 3, count = 1e5, goal = '$300' }\n\
        sweep.trips.progression = ['flat', 'Martingale', 'paroli', \"d'Alembert\"]",
    );
    scratch.run(&[]);
    let (summary, mut goals) = (scratch.table("summary"), Vec::new());
    for variant in &summary {
        let end = last_row(&scratch, variant);
        assert_agrees(&end, "ev_per_bet", variant.number("exact_ev"), 0.0);
        assert!(end.number("ev_per_bet") < -20.0 * end.number("ev_per_bet_se"));
        assert_eq!(end.number("money_result_mean"), 10.0 * end.number("result_mean"));
        assert_eq!(end.text("goal_reached"), variant.text("trip_goal_reached"));
        goals.push(end.number("goal_reached"));
    }
    assert!(goals[1] > 2.0 * goals[0], "{goals:?}");
}

#[test]
fn the_histogram_holds_every_trip_and_gives_back_the_mean() {
    let scratch = Scratch::counting(
        "simulation.rounds = 1e6\nmoney = { minimum = 25, bankroll = 5000 }\n\
        betting.rounds_per_hour = 80\ntrips = { hours = 12.5, count = 3000, stop_loss = '$2,000' }",
    );
    assert!(scratch.run(&[]).stdout.contains("trips of 12.5 hours"));
    let (end, bins) = (scratch.table("trips").pop().unwrap(), scratch.table("trip_results"));
    assert_eq!([end.text("rounds"), end.text("goal_reached")], ["1000", ""]);
    let mean =
        |column| bins.iter().map(|bin| bin.number("share") * bin.number(column)).sum::<f64>();
    assert!((bins.iter().map(|bin| bin.number("share")).sum::<f64>() - 1.0).abs() < 1e-12);
    assert!((mean("money_from")..mean("money_below")).contains(&end.number("money_result_mean")));
    assert!(bins.windows(2).all(|pair| pair[0].text("below") == pair[1].text("from")));
    assert!(end.number("stopped_out") > 0.2 && end.number("rounds_mean") < 950.0, "{end:?}");
}

#[test]
fn a_back_counters_trips_win_what_the_summary_says() {
    let scratch = Scratch::counting(
        "simulation.rounds = 1e7\ntrips = { rounds = 10_000, count = 4000 }\n[betting]\n\
        ramp = { 2 = 4, 4 = 8 }\nspots = { 3 = 2 }\nenter_at = 1\nleave_below = 0\n\
        new_shoe = 'while_watching'\nmove_rounds = 6",
    );
    scratch.run(&[]);
    let (summary, end) = (&scratch.table("summary")[0], scratch.table("trips").pop().unwrap());
    for (of_trip, of_round) in [("result_mean", "ev"), ("staked_mean", "average_bet")] {
        let [mean, error] =
            ["", "_se"].map(|it| 10_000.0 * summary.number(&format!("{of_round}{it}")));
        assert_agrees(&end, of_trip, mean, error);
    }
}

#[test]
fn a_goal_in_money_holds_at_each_tables_own_minimum() {
    let scratch = Scratch::blackjack(
        "simulation.rounds = 0\ntrips = { hours = 1, count = 100, goal = '$100' }\n\
        [[variant]]\nname = 'sum'\nmoney.minimum = '$20'\n\
        [[variant]]\nname = 'units'\nmoney.minimum = '$20'\ntrips.goal = 5",
    );
    scratch.run(&[]);
    let summary = scratch.table("summary");
    assert_eq!(summary[0].text("goal"), "$100");
    assert_eq!(summary[0].number("trip_goal_reached"), summary[1].number("trip_goal_reached"));
}

#[test]
fn impossible_trips_are_refused() {
    assert_refused(
        Scratch::blackjack,
        &[
            ("trips = { hours = 4, rounds = 400 }", "cannot both be set"),
            ("trips.hours = 1e9", "between 1 and"),
            ("trips = { hours = 4, goal = '$500' }", "needs `money.minimum`"),
            ("money.minimum = '$5'\ntrips = { hours = 4, goal = '€500' }", "[money] is in $"),
            ("trips = { hours = 4, stop_loss = -5 }", "above 0"),
            ("trips = { hours = 4, progression = 'martingal' }", "martingale"),
            (
                "study = 'counting'\ntrips = { hours = 4, progression = 'paroli' }",
                "the `edge` study has it",
            ),
        ],
    );
    Scratch::blackjack("trips.goal = 20")
        .attempt(&["--dry-run"])
        .expect(0, &["has no effect without"]);
}
