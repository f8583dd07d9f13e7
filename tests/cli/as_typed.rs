//! Files as people type and save them give the results of clean ones, or say what to write.

use crate::harness::{Scratch, in_repository};

const CHART: &str = include_str!("../../configs/charts/s17_das.csv");
const EXACT: [&str; 2] = ["--set", "simulation.rounds=0"];

fn utf16(text: &str) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn values_may_be_spelt_as_people_spell_them() {
    let clean = "game = 'blackjack'\nseed = 10000000\nsimulation.max_time = '20m'\n\
        rules = { decks = 'infinite', surrender = 'late', hit_soft_17 = true, blackjack_pays = 1.2 }\n\
        player.strategy = 'composition'\n[sweep]\ntable.penetration = [0.823, 0.5]";
    let typed = "game = ' Blackjack'\nseed = '10M'\nsimulation.max_time = '20M'\n\
        rules = { decks = 'Infinite', surrender = 'LATE ', hit_soft_17 = True, blackjack_pays = '6 : 5' }\n\
        player.strategy = 'Composition'\n[sweep]\n'table.penetration' = ['82.3%', '50 %']";
    let [clean, typed] = [clean.as_bytes(), &utf16(typed)].map(|config| {
        let scratch = Scratch::blackjack("");
        scratch.write("run.toml", config);
        scratch.run(&EXACT);
        (scratch.record()["config"].clone(), scratch.csvs("out"))
    });
    assert_eq!(clean, typed);
}

#[test]
fn slips_are_told_what_to_write() {
    for (line, cure) in [
        ("table.penetration = '75'", "write 0.75 or \"75%\""),
        ("table.penetration = 75%", "write table.penetration = \"75%\""),
        ("table.penetration = 0,75", "write 0.75"),
        ("table.penetration = '0,75'", "write 0.75"),
        ("sweep.table.penetration = [0,5, 0,75]", "write 0.5"),
        ("simulation.rounds = 1,000,000", "write 1_000_000"),
        ("simulation.rounds = 15.000", "write 15 or 15_000"),
        ("rules.surrender = “late”", "rules.surrender = \"late\""),
        ("rules.blackjack_pays = 6:5", "= \"6:5\""),
        ("player.strategy = \"charts\\my.csv\"", "\"charts/my.csv\""),
        ("rules.decks = '100%'", "whole number"),
    ] {
        Scratch::blackjack(line).attempt(&[]).expect(2, &["run.toml:2:", cure]);
    }
    let scratch = Scratch::blackjack("sweep.rules.blackjack_pays = [1,5, 2]");
    scratch.attempt(&["--dry-run"]).expect(0, &["For one number, write 1.5"]);
}

#[test]
fn boards_and_positions_take_any_letter_case_and_utf16() {
    let [board, position] = ["boards/classic", "positions/midgame"].map(|name| {
        std::fs::read_to_string(in_repository(&format!("configs/{name}.toml"))).unwrap()
    });
    // Every other piece is between quotes.
    let shout = |text: &str| {
        let piece = |(place, piece): (usize, &str)| match place % 2 {
            0 => piece.to_owned(),
            _ => format!(" {} ", piece.to_uppercase()),
        };
        text.split('"').enumerate().map(piece).collect::<Vec<_>>().join("\"")
    };
    let config = "board = 'board.toml'\nsimulation.games = 1\n\
        table = { position = 'position.toml', players = 3, max_rounds = 30 }";
    let typed = [utf16(&shout(&board).replacen("BROWN", "Brown", 1)), utf16(&shout(&position))];
    let [clean, typed] =
        [[board.into_bytes(), position.into_bytes()], typed].map(|[board, position]| {
            let scratch = Scratch::monopoly("games", config);
            scratch.write("board.toml", board);
            scratch.write("position.toml", position);
            scratch.run(&[]);
            scratch.read("out/summary.csv")
        });
    assert_eq!(clean, typed);
}

#[test]
fn a_chart_is_told_which_cells_cost_it_and_how_much() {
    let scratch = Scratch::blackjack("player.strategy = 'chart.csv'\nrules.decks = 'infinite'");
    scratch.write("chart.csv", CHART);
    scratch.run(&EXACT);
    let (before, listed) =
        (scratch.table("summary")[0].number("exact_ev"), scratch.table("differences"));
    // Its surrenders are hits under these rules, so they are no differences.
    assert!(listed.iter().all(|row| row.text("kind") == "soft"), "{listed:?}");

    scratch.write("chart.csv", CHART.replace("hard,13,S", "hard,13,H"));
    assert!(scratch.run(&EXACT).stdout.contains("hard 13 against 2"));
    let loss = before - scratch.table("summary")[0].number("exact_ev");
    let worst = &scratch.table("differences")[0];
    assert_eq!(
        ["hand", "up_card", "played", "best"].map(|it| worst.text(it)),
        ["13", "2", "H", "S"]
    );
    assert!(loss > 1e-5 && (worst.number("cost") - loss).abs() < 1e-12, "{loss} {worst:?}");
}
