//! Rent and payback by deed and by group, and the decision to buy.

use super::DeedValue;
use crate::engine::Findings;
use crate::monopoly::board::{Board, DeedKind, Group, Money};
use crate::monopoly::purchase;
use crate::table::{Align, Cell, Table, TextColumn, text_table};

/// How much of a group is owned, and how high it is built.
struct Level {
    name: String,
    owned: usize,
    buildings: u8,
}

fn levels(board: &Board, group: &Group) -> Vec<Level> {
    let size = group.deeds.len();
    if group.kind != DeedKind::Street {
        return (1..=size)
            .map(|owned| Level { name: format!("owns_{owned}"), owned, buildings: 0 })
            .collect();
    }
    let top = board.deeds[group.deeds[0]].top_level();
    let built = (0..=top).map(|buildings| {
        let name = match buildings {
            0 => "group".to_owned(),
            _ if buildings == top && board.top_level_is_hotel => "hotel".to_owned(),
            _ => format!("houses_{buildings}"),
        };
        Level { name, owned: size, buildings }
    });
    [Level { name: "single".to_owned(), owned: 1, buildings: 0 }].into_iter().chain(built).collect()
}

/// The deed's cost at this level, and its rent per opponent roll.
fn cost_and_rent(variant: &Findings<DeedValue>, number: usize, level: &Level) -> (Money, f64) {
    let board = variant.settings.0.board();
    let deed = &board.deeds[number];
    let rent =
        variant.analysis.per_roll[number].rent(board.rent(deed, level.owned, level.buildings));
    (deed.price + deed.house_cost * Money::from(level.buildings), rent)
}

/// Empty where nothing is earned.
fn payback(cost: Money, rent: f64) -> Cell {
    (rent > 0.0).then(|| cost as f64 / rent).into()
}

const RENT_COLUMNS: [&str; 5] =
    ["level", "cost", "rent_per_opponent_roll", "rent_per_opponent_turn", "payback_opponent_rolls"];

fn rent_cells(
    variant: &Findings<DeedValue>,
    level: &Level,
    (cost, rent): (Money, f64),
) -> [Cell; 5] {
    let per_turn = rent * variant.analysis.rolls_per_turn;
    [
        level.name.as_str().into(),
        Cell::Integer(cost),
        rent.into(),
        per_turn.into(),
        payback(cost, rent),
    ]
}

pub(super) fn rents(variant: &Findings<DeedValue>) -> Table {
    let board = variant.settings.0.board();
    let columns = ["square", "name"]
        .into_iter()
        .chain(RENT_COLUMNS)
        .chain(["last_building_payback_opponent_rolls"]);
    let mut table = Table::new("rents", columns);
    for (number, deed) in board.deeds.iter().enumerate() {
        let mut rent_before = 0.0;
        for level in levels(board, &board.groups[deed.group]) {
            let (cost, rent) = cost_and_rent(variant, number, &level);
            let last_building = if level.buildings > 0 {
                payback(deed.house_cost, rent - rent_before)
            } else {
                Cell::Empty
            };
            let labels = [deed.square.into(), board.name(deed.square).into()];
            table.push(
                labels
                    .into_iter()
                    .chain(rent_cells(variant, &level, (cost, rent)))
                    .chain([last_building]),
            );
            rent_before = rent;
        }
    }
    table
}

pub(super) fn groups(variant: &Findings<DeedValue>) -> Table {
    let board = variant.settings.0.board();
    let mut table = Table::new("groups", ["group"].into_iter().chain(RENT_COLUMNS));
    for group in &board.groups {
        for level in levels(board, group).iter().filter(|level| level.owned == group.deeds.len()) {
            let each = group.deeds.iter().map(|&deed| cost_and_rent(variant, deed, level));
            let whole = each.fold((0, 0.0), |sum, (cost, rent)| (sum.0 + cost, sum.1 + rent));
            table.push(
                [group.name.as_str().into()].into_iter().chain(rent_cells(variant, level, whole)),
            );
        }
    }
    table
}

pub(super) struct Appraisal {
    landings_per_turn: f64,
    payback_rounds: Option<f64>,
    /// `None` for a deed that the buyer holds.
    score: Option<f64>,
    pub buy: bool,
}

/// By deed.
pub(super) fn appraisals(
    Findings { settings, analysis, .. }: &Findings<DeedValue>,
) -> Vec<Appraisal> {
    let (settings, board) = (&settings.0, settings.0.board());
    let appraise = |number: usize| {
        let deed = &board.deeds[number];
        let landings_per_turn = analysis.per_roll[number].count * analysis.rolls_per_turn;
        let payback_rounds = purchase::payback_rounds(
            deed,
            settings.movement.rules.dice,
            landings_per_turn,
            settings.players.len(),
        );
        let owned =
            settings.owned.iter().filter(|&&held| board.deeds[held].group == deed.group).count();
        let score = (!settings.owned.contains(&number))
            .then(|| purchase::score(board, deed, payback_rounds, owned, settings.cash));
        let buy = score
            .is_some_and(|score| purchase::buys(deed, score, settings.cash, settings.threshold));
        Appraisal { landings_per_turn, payback_rounds, score, buy }
    };
    (0..board.deeds.len()).map(appraise).collect()
}

pub(super) fn properties(variant: &Findings<DeedValue>) -> Table {
    let board = variant.settings.0.board();
    let columns = [
        "square",
        "name",
        "group",
        "price",
        "landings_per_turn",
        "payback_rounds",
        "score",
        "buy",
        "exact_net_gain",
        "net_gain",
        "net_gain_se",
    ];
    let mut table = Table::new("properties", columns);
    for (number, (deed, appraisal)) in board.deeds.iter().zip(appraisals(variant)).enumerate() {
        let exact = [
            deed.square.into(),
            board.name(deed.square).into(),
            board.groups[deed.group].name.as_str().into(),
            Cell::Integer(deed.price),
            appraisal.landings_per_turn.into(),
            appraisal.payback_rounds.into(),
            appraisal.score.into(),
            appraisal.buy.into(),
            variant.analysis.net_gain(board, number).into(),
        ];
        table.push(exact.into_iter().chain(Cell::with_error(variant.tally.0.per_work(number))));
    }
    table
}

pub(super) fn deeds_for_terminal(variant: &Findings<DeedValue>) -> String {
    let (board, appraisals) = (variant.settings.0.board(), appraisals(variant));
    let column = |heading, align, cell: &dyn Fn(usize) -> Option<String>| {
        TextColumn::new(
            heading,
            align,
            (0..board.deeds.len()).map(|deed| cell(deed).unwrap_or_default()),
        )
    };
    text_table(vec![
        column("square", Align::Right, &|deed| Some(board.deeds[deed].square.index().to_string())),
        column("name", Align::Left, &|deed| Some(board.name(board.deeds[deed].square).to_owned())),
        column("price", Align::Right, &|deed| Some(board.deeds[deed].price.to_string())),
        column("payback rounds", Align::Right, &|deed| {
            Some(format!("{:.0}", appraisals[deed].payback_rounds?))
        }),
        column("score", Align::Right, &|deed| Some(format!("{:.2}", appraisals[deed].score?))),
        column("buy", Align::Left, &|deed| {
            appraisals[deed]
                .score
                .map(|_| if appraisals[deed].buy { "yes" } else { "no" }.to_owned())
        }),
        column("exact net gain", Align::Right, &|deed| {
            Some(format!("{:.0}", variant.analysis.net_gain(board, deed)))
        }),
        column("simulated", Align::Right, &|deed| {
            variant
                .tally
                .0
                .per_work(deed)
                .map(|gain| format!("{:.0} ± {:.1}", gain.value, gain.standard_error))
        }),
    ])
}
