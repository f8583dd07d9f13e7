//! These tests read the classic board from sheets as people save them, and refuse faulty ones.

use crate::config::Sheet;
use crate::monopoly::board::{Board, parse_sheets};
use crate::monopoly::testing::classic;

const CLASSIC: &str = include_str!("../../../../configs/boards/classic.csv");

fn read(text: &str) -> Result<Board, String> {
    parse_sheets(&[Sheet::of_text("board.csv", text)]).map_err(|error| error.to_string())
}

/// Rewrites each row of the classic sheet, whose heading is row 0.
fn rewritten(row: impl Fn(usize, Vec<&str>) -> String) -> String {
    CLASSIC
        .lines()
        .enumerate()
        .map(|(at, line)| row(at, line.split(',').collect()) + "\n")
        .collect()
}

#[track_caller]
fn assert_is_classic(text: &str) {
    assert_eq!(format!("{:?}", read(text).unwrap()), format!("{:?}", classic()));
}

#[test]
fn the_shipped_sheet_is_the_classic_board() {
    assert_is_classic(CLASSIC);
}

#[test]
fn a_title_semicolons_currency_and_any_order_of_columns_change_nothing() {
    let headings = "#;NAME;Type;Colour;Price ($);House Cost;Rent;1 House;2 Houses;3 Houses;4 Houses;Hotel;Tax;Deck";
    let body = rewritten(|row, cells| {
        let money = |(column, cell): (usize, &str)| match cell.parse::<u32>() {
            Ok(amount @ 1000..) => format!("${},{:03}.00", amount / 1000, amount % 1000),
            Ok(amount) if column > 0 => format!("${amount}"),
            _ if cell.is_empty() && column < 12 => "-".to_owned(),
            _ => cell.replace("railroad", "Station").replace("go_to_jail", "Go to Jail"),
        };
        let cells = if row == 0 { headings.split(';').collect() } else { cells };
        cells.into_iter().enumerate().map(money).rev().collect::<Vec<_>>().join(";")
    });
    assert_is_classic(&format!("My board, second draft\n\n{body}"));
}

#[test]
fn numbered_rows_may_be_sorted_by_anything() {
    let mut lines: Vec<&str> = CLASSIC.lines().collect();
    lines[1..].sort_by_key(|line| line.split(',').nth(1));
    assert_is_classic(&lines.join("\n"));
}

#[test]
fn rents_may_share_a_cell_and_taxes_and_decks_need_no_column() {
    for gap in [", ", "/", " ", ","] {
        assert_is_classic(&rewritten(|row, cells| {
            let rents: Vec<_> = cells[6..12].iter().copied().filter(|it| !it.is_empty()).collect();
            let [rents, price] = match row {
                0 => ["rent".to_owned(), "price".to_owned()],
                _ => [rents.join(gap), [cells[4], cells[12]].concat()],
            };
            format!("{},{price},{},\"{rents}\"", cells[1..4].join(","), cells[5])
        }));
    }
}

#[test]
fn a_column_that_is_not_read_is_spoken_of() {
    let text =
        rewritten(|row, cells| cells.join(",") + if row == 0 { ",Artist,Notes" } else { ",me,x" });
    let warnings = read(&text).unwrap().warnings;
    assert_eq!(warnings, ["board.csv:1: a board has no column `Artist`, so it is not read"]);
}

#[test]
fn faults_are_named_with_their_row() {
    for (from, to, line, cause) in [
        ("name,kind", "name,sort", 1, "no row has the headings"),
        ("rent_2,", "cost,", 1, "`price` and `cost` mean the same"),
        ("rent_2,", "rent_7,", 1, "a column `rent_3`, but no `rent_2`"),
        ("3,Baltic", "1,Baltic", 5, "two squares have the number 1"),
        ("39,Boardwalk", "41,Boardwalk", 41, "no square has the number 39"),
        ("brown,60,50,2,10,30", "brown,60,50,2,,30", 3, "rents have a gap"),
        ("brown,60,50,2", "brown,sixty,50,2", 3, "`price` must be a whole number"),
        ("brown,60,50,2", "brown,59.99,50,2", 3, "`price` must be a whole number"),
        ("brown,60,50,2", "brown,60,,2", 3, "has no `house_cost`"),
        ("Avenue,street", "Avenue,stret", 3, "did you mean `street`?"),
        ("Go,go,,", "Go,go,,200", 2, "unknown key `price`"),
        (",community_chest", ",treasure", 4, "must be \"chance\" or \"community_chest\""),
    ] {
        let error = read(&CLASSIC.replacen(from, to, 1)).map(drop).expect_err(to);
        assert!(error.contains(cause) && error.contains(&format!("board.csv:{line}:")), "{error}");
    }
    let error = read("name,kind,price,mortgage,rent\nGo,go\nFerry,railroad,200,80,25").unwrap_err();
    assert!(error.contains("half the price, which is 100, not 80"), "{error}");
    let error = read("name,kind\nGo,go\nChance,card").unwrap_err();
    assert!(error.contains("classic deck `chance`, which board.csv:3 draws from"), "{error}");
}
