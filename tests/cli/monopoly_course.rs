//! What happens in whole games: exits, leads, worth, balance, and the row for each game.

use crate::harness::{Row, Scratch, assert_agrees};

fn games(config: &str) -> Scratch {
    Scratch::monopoly("games", config)
}

/// Returns the mean of the cells that are not empty, and its standard error.
fn mean(rows: &[Row], column: &str) -> (f64, f64) {
    let values: Vec<f64> = rows.iter().filter_map(|row| row.text(column).parse().ok()).collect();
    let (count, mean) = (values.len() as f64, values.iter().sum::<f64>() / values.len() as f64);
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / (count - 1.0) / count).sqrt())
}

#[test]
fn the_rows_of_the_games_add_up_to_the_summary_and_a_sample_agrees_with_them() {
    let scratch = games(
        "simulation.games = 8000\noutput.each_game = true\nsweep.table.follow_all = [true, false]",
    );
    scratch.run(&[]);
    let (summary, rows) = (scratch.table("summary"), scratch.rows_of("games", "follow_all=true"));
    assert_eq!(rows.len() as f64, summary[0].number("games"));
    assert_eq!(rows.iter().map(|row| row.number("turns")).sum::<f64>(), summary[0].number("turns"));
    for column in ["first_out_round", "lead_changes", "winner_leads_from_round"] {
        let (mean, error) = mean(&rows, column);
        assert!((summary[0].number(column) - mean).abs() < 1e-9, "{column}");
        assert!((summary[0].number(&format!("{column}_se")) - error).abs() < 1e-9, "{column}");
        assert_agrees(&summary[1], column, mean, 0.0);
    }
    let exits = scratch.rows_of("exits", "follow_all=false");
    assert_eq!(exits[2].text("share"), summary[1].text("finished"));
    assert_eq!(exits[2].text("round"), summary[1].text("rounds_mean"));
    for player in scratch.rows_of("players", "follow_all=false") {
        let wins = rows.iter().filter(|row| row.text("winner") == player.text("player"));
        assert_eq!(wins.count() as f64, player.number("wins"));
    }
}

/// Each throw moves one square. The first seat buys the Lane in round 1 and the Park in round 2, and
/// the second pays it 10 and then 40. So the second has 150 less after round 8, and fails in round 10.
#[test]
fn a_game_with_no_luck_in_it_has_the_course_that_is_worked_out_by_hand() {
    let street = |name, rent| {
        format!(
            "{{ name = '{name}', kind = 'street', group = '{name}', price = 50, house_cost = 900, rent = [{rent}] }}"
        )
    };
    let board = format!(
        "squares = [{{ name = 'Go', kind = 'go' }}, {}, {}]\nfull_group_rent_times = 1\n\
        rules = {{ dice = '1d1', salary = 0, starting_cash = 155 }}",
        street("Lane", 10),
        street("Park", 40)
    );
    let table =
        "table = { players = ['greedy', 'greedy'], follow_all = true, rotate_seats = false }";
    let scratch = games(&format!("board = 'board.toml'\nsimulation.games = 1\n{table}"));
    scratch.write("board.toml", board);
    scratch.run(&[]);
    let figures =
        ["first_out_round", "lead_changes", "winner_leads_from_round", "winner_leads_from_share"];
    assert_eq!(figures.map(|it| scratch.table("summary")[0].number(it)), [10.0, 0.0, 1.0, 0.1]);
    let worths: Vec<f64> = scratch.table("worth").iter().map(|row| row.number("worth")).collect();
    assert_eq!(worths, [155.0, 155.0, 155.0, 155.0, 255.0, 55.0, 255.0, 55.0]);
    for (row, round) in scratch.table("balance").iter().zip([1.0, 2.0]) {
        let columns = ["completed", "round", "win_rate", "early_completed", "early_win_rate"];
        assert_eq!(columns.map(|column| row.number(column)), [1.0, round, 1.0, 1.0, 1.0]);
    }
}

#[test]
fn the_leads_are_those_of_the_worths_in_the_replay() {
    let scratch = games(
        "simulation.games = 1\ntable.players = 2\noutput.each_game = true\nrules.round_limit = 1\noutput.replay = 5",
    );
    scratch.run(&[]);
    let (replay, game) = (scratch.read("out/replay.txt"), &scratch.table("games")[5]);
    let worth = |player: &str| -> i64 {
        let start = format!("Holdings: P{player} is worth ");
        let line = replay.lines().rev().find_map(|line| line.strip_prefix(&start)).unwrap();
        line.split(',').next().unwrap().parse().unwrap()
    };
    assert_eq!(worth(game.text("winner")), worth("0").max(worth("1")));
    assert_eq!(["lead_changes", "winner_leads_from_round"].map(|it| game.number(it)), [0.0, 1.0]);
}

#[test]
fn what_the_winner_inherits_at_the_end_completes_no_group() {
    let scratch = games("simulation.games = 2000\ntable.players = 2");
    scratch.run(&[]);
    for row in scratch.table("balance") {
        assert_eq!(row.text("completed"), row.text("early_completed"));
        assert!(row.number("completed") < 0.9 && row.number("completed") > 0.0, "{row:?}");
    }
}

#[test]
fn unfinished_games_stand_beside_the_lengths_that_are_compared() {
    let scratch =
        games("headline = 'rounds_mean'\nsimulation.games = 2000\nsweep.rules.salary = [100, 400]");
    let terminal = scratch.run(&[]).stdout.replace('\n', " ");
    let report = scratch.read("out/report.html");
    for row in scratch.table("summary") {
        let aside = format!("({:.0}% unfinished)", 100.0 * row.number("unfinished"));
        assert!(terminal.contains(&aside) && report.contains(&aside), "{aside} in {terminal}");
    }
    assert!(report.contains("The share of games unfinished against salary"));
}

#[test]
fn a_figure_of_the_course_may_be_the_headline_and_shards_give_the_same_bytes() {
    let scratch = games(
        "headline = 'first_out_round'\nsimulation.games = 3000\noutput.each_game = true\nsweep.adjust.rent_times = [1, 2]",
    );
    for shard in ["0/2", "1/2"] {
        scratch.run(&["--shard", shard]);
    }
    scratch.simrun(&["merge", "run.toml", "--out", "out"]).expect(0, &[]);
    scratch.assert_equals_fresh_run();
    let row = &scratch.table("summary")[1];
    assert!(row.number("diff") < -4.0 * row.number("diff_se"));
}
