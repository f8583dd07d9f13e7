//! This module tabulates rent and payback by deed and by group, and the decision to buy.

use super::{DeedValue, Earnings};
use crate::engine::Evaluation;
use crate::monopoly::board::{Board, DeedKind, Group, Money};
use crate::monopoly::bots::purchase;
use crate::study::{FigureInfo, Shown, Tabulate};
use crate::table::{Cell, Figure, Table, TextTable, Unit, plural};

const ROLLS_PER_TURN: FigureInfo =
    FigureInfo::exact("rolls_per_turn", "rolls per turn", Unit::number(4));
const DEEDS_TO_BUY: FigureInfo =
    FigureInfo::exact("deeds_to_buy", "number of deeds to buy", Unit::number(0));
const LEAST_CERTAIN: FigureInfo =
    FigureInfo::other("least_certain_square", "least certain square", Unit::number(0));
const EXACT_GAIN: FigureInfo = FigureInfo::other(
    "exact_net_gain",
    "exact net gain of the least certain deed",
    Unit::number(1),
);
const TOTAL_GAIN: FigureInfo =
    FigureInfo::exact("total_net_gain", "exact net gain of all the deeds", Unit::number(1));
const NET_GAIN: FigureInfo =
    FigureInfo::estimate("net_gain", "net gain of the least certain deed", Unit::number(1));

impl Tabulate for DeedValue {
    const WORK_KEY: &str = "simulation.games";
    const HEADLINE: &str = NET_GAIN.name;
    const FILES: &[&str] = &["rents.csv", "groups.csv", "properties.csv"];

    fn figures() -> &'static [FigureInfo] {
        const { &[NET_GAIN, ROLLS_PER_TURN, DEEDS_TO_BUY, LEAST_CERTAIN, EXACT_GAIN, TOTAL_GAIN] }
    }

    fn shown() -> &'static [Shown] {
        const {
            &[
                Shown::of(DEEDS_TO_BUY, "deeds to buy"),
                Shown::of(TOTAL_GAIN, "net gain of all deeds"),
                Shown::of(LEAST_CERTAIN, LEAST_CERTAIN.words),
                Shown::of(EXACT_GAIN, "its exact net gain"),
                Shown::of(NET_GAIN, "simulated net gain"),
            ]
        }
    }

    /// The least certain deed may be another in each variant, and none of those adjusted.
    fn figure_of_sweep(keys: &[&str]) -> Option<&'static str> {
        keys.iter().any(|key| key.starts_with("adjust.")).then_some(TOTAL_GAIN.name)
    }

    fn exact_figures(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Figure> {
        let (board, earnings) = (variant.settings.0.board(), &variant.analysis);
        let deed = variant.tally.0.least_certain().map(|(deed, _)| deed);
        let gains = (0..board.deeds.len()).map(|deed| earnings.net_gain(board, deed));
        let to_buy = verdicts(variant).iter().filter(|each| each.buy).count();
        vec![
            Figure::exact(ROLLS_PER_TURN.name, earnings.rolls_per_turn),
            Figure::exact(DEEDS_TO_BUY.name, to_buy as u64),
            Figure::exact(LEAST_CERTAIN.name, deed.map(|deed| board.deeds[deed].square)),
            Figure::exact(EXACT_GAIN.name, deed.map(|deed| earnings.net_gain(board, deed))),
            Figure::exact(TOTAL_GAIN.name, gains.sum::<f64>()),
        ]
    }

    fn tables(variant: &Evaluation<Self>, _: &Evaluation<Self>) -> Vec<Table> {
        vec![rents(variant), groups(variant), properties(variant)]
    }

    fn close_up(variant: &Evaluation<Self>, only: bool) -> Option<String> {
        let (board, verdicts) = (variant.settings.0.board(), verdicts(variant));
        let deeds: Vec<usize> = (0..board.deeds.len()).collect();

        let answer = |deed: usize| if verdicts[deed].buy { "yes" } else { "no" };
        let net_gain = |deed: usize| variant.analysis.net_gain(board, deed);
        let table = TextTable::of(&deeds)
            .right("square", |&deed| board.deeds[deed].square)
            .left("name", |&deed| board.deed_name(deed))
            .right("price", |&deed| Cell::Integer(board.deeds[deed].price))
            .right("payback rounds", |&deed| Some(format!("{:.0}", verdicts[deed].payback_rounds?)))
            .right("score", |&deed| Some(format!("{:.2}", verdicts[deed].score?)))
            .left("buy", |&deed| verdicts[deed].score.map(|_| answer(deed)))
            .right("exact net gain", |&deed| format!("{:.0}", net_gain(deed)))
            .right("simulated", |&deed| {
                let gain = variant.tally.0.per_work(deed)?;
                Some(format!("{:.0} ± {:.1}", gain.value, gain.standard_error))
            });
        let remark =
            losing_purchases(variant).map(|text| format!("\n\n{}", textwrap::fill(&text, 100)));
        only.then(|| format!("{table}{}", remark.unwrap_or_default()))
    }
}

/// A level says how much of a group is owned, and how high it is built.
pub(super) struct Level {
    name: String,
    owned: usize,
    pub buildings: u8,
}

fn levels(board: &Board, group: &Group) -> Vec<Level> {
    let size = group.deeds.len();
    if group.kind != DeedKind::Street {
        let level = |owned| Level { name: format!("owns_{owned}"), owned, buildings: 0 };
        return (1..=size).map(level).collect();
    }
    let top = group.top_level;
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

/// Returns the deed's cost at this level, and its rent per opponent roll.
fn cost_and_rent(variant: &Evaluation<DeedValue>, number: usize, level: &Level) -> (Money, f64) {
    let board = variant.settings.0.board();
    let deed = &board.deeds[number];
    let rent =
        variant.analysis.per_roll[number].rent(board.rent(deed, level.owned, level.buildings));
    (deed.price + deed.house_cost * Money::from(level.buildings), rent)
}

/// Returns the opponent rolls until the rent has repaid the cost, unless nothing is earned.
pub(super) fn payback(cost: Money, rent: f64) -> Option<f64> {
    (rent > 0.0).then(|| cost as f64 / rent)
}

const RENT_COLUMNS: [&str; 5] =
    ["level", "cost", "rent_per_opponent_roll", "rent_per_opponent_turn", "payback_opponent_rolls"];

fn rent_cells(earnings: &Earnings, level: &Level, (cost, rent): (Money, f64)) -> [Cell; 5] {
    let (name, per_turn) = (level.name.as_str(), rent * earnings.rolls_per_turn);
    [name.into(), Cell::Integer(cost), rent.into(), per_turn.into(), payback(cost, rent).into()]
}

fn rents(variant: &Evaluation<DeedValue>) -> Table {
    let board = variant.settings.0.board();
    let last_column = ["last_building_payback_opponent_rolls"];
    let columns = [&["square", "name"][..], &RENT_COLUMNS, &last_column].concat();
    let mut table = Table::new("rents", columns);
    for (number, deed) in board.deeds.iter().enumerate() {
        let mut rent_before = 0.0;
        for level in levels(board, &board.groups[deed.group]) {
            let (cost, rent) = cost_and_rent(variant, number, &level);
            let last_building =
                payback(deed.house_cost, rent - rent_before).filter(|_| level.buildings > 0);
            let labels = [deed.square.into(), board.name(deed.square).into()];
            let cells = rent_cells(&variant.analysis, &level, (cost, rent));
            table.push([&labels[..], &cells, &[last_building.into()]].concat());
            rent_before = rent;
        }
    }
    table
}

/// Lists each level at which the whole group is owned, with the group's cost and rent there.
pub(super) fn whole_group(
    variant: &Evaluation<DeedValue>,
    group: &Group,
) -> Vec<(Level, (Money, f64))> {
    let with_sums = |level: Level| {
        let each = group.deeds.iter().map(|&deed| cost_and_rent(variant, deed, &level));
        let whole = each.fold((0, 0.0), |sum, (cost, rent)| (sum.0 + cost, sum.1 + rent));
        (level, whole)
    };
    let levels = levels(variant.settings.0.board(), group).into_iter();
    levels.filter(|level| level.owned == group.deeds.len()).map(with_sums).collect()
}

fn groups(variant: &Evaluation<DeedValue>) -> Table {
    let mut table = Table::new("groups", ["group"].into_iter().chain(RENT_COLUMNS));
    for group in &variant.settings.0.board().groups {
        for (level, whole) in whole_group(variant, group) {
            let cells = rent_cells(&variant.analysis, &level, whole);
            table.push([group.name.as_str().into()].into_iter().chain(cells));
        }
    }
    table
}

pub(super) struct PurchaseVerdict {
    landings_per_turn: f64,
    payback_rounds: Option<f64>,
    /// This is `None` for a deed that the buyer holds.
    score: Option<f64>,
    pub buy: bool,
}

/// Applies the purchase rule to each deed.
pub(super) fn verdicts(variant: &Evaluation<DeedValue>) -> Vec<PurchaseVerdict> {
    let (settings, analysis) = (&variant.settings.0, &variant.analysis);
    let (board, dice) = (settings.board(), settings.movement.rules.dice);
    let judge = |number: usize| {
        let (deed, players) = (&board.deeds[number], settings.players.len());
        let landings_per_turn = analysis.per_roll[number].count * analysis.rolls_per_turn;
        let payback_rounds = purchase::payback_rounds(deed, dice, landings_per_turn, players);
        let owned =
            settings.owned.iter().filter(|&&held| board.deeds[held].group == deed.group).count();
        let score = (!settings.owned.contains(&number))
            .then(|| purchase::score(board, deed, payback_rounds, owned, settings.cash));
        let buy = score
            .is_some_and(|score| purchase::buys(deed, score, settings.cash, settings.threshold));
        PurchaseVerdict { landings_per_turn, payback_rounds, score, buy }
    };
    (0..board.deeds.len()).map(judge).collect()
}

fn is_bought_at_a_loss(
    variant: &Evaluation<DeedValue>,
    deed: usize,
    verdict: &PurchaseVerdict,
) -> bool {
    verdict.buy && variant.analysis.net_gain(variant.settings.0.board(), deed) < 0.0
}

/// Explains why the purchase rule buys deeds whose net gain is negative, if it does.
pub(super) fn losing_purchases(variant: &Evaluation<DeedValue>) -> Option<String> {
    let verdicts = verdicts(variant);
    let losing =
        verdicts.iter().enumerate().filter(|&(deed, it)| is_bought_at_a_loss(variant, deed, it));
    let paybacks = losing.filter_map(|(_, verdict)| verdict.payback_rounds);
    let (count, slowest) = (paybacks.clone().count(), paybacks.reduce(f64::max)?);
    Some(format!(
        "The purchase rule says to buy {} with a negative net gain. The gain is only the bare rent of {} \
        rounds less the whole price, and paying back takes up to {slowest:.0} rounds. The rule looks \
        further: the deed keeps its worth, and may complete a group.",
        plural(count, "deed"),
        variant.settings.0.max_rounds
    ))
}

fn properties(variant: &Evaluation<DeedValue>) -> Table {
    let board = variant.settings.0.board();
    let labels = ["square", "name", "group", "price"];
    let purchase = ["landings_per_turn", "payback_rounds", "score", "buy"];
    let gains = ["exact_net_gain", "net_gain", "net_gain_se"];
    let mut table =
        Table::new("properties", [&labels[..], &purchase, &gains, &["remark"]].concat())
            .in_percent(&purchase[..1]);
    for (number, (deed, verdict)) in board.deeds.iter().zip(verdicts(variant)).enumerate() {
        let exact = [
            deed.square.into(),
            board.name(deed.square).into(),
            board.groups[deed.group].name.as_str().into(),
            Cell::Integer(deed.price),
            verdict.landings_per_turn.into(),
            verdict.payback_rounds.into(),
            verdict.score.into(),
            verdict.buy.into(),
            variant.analysis.net_gain(board, number).into(),
        ];
        let remark = is_bought_at_a_loss(variant, number, &verdict).then(|| {
            let rounds = variant.settings.0.max_rounds;
            format!("worth buying by its score, though its bare rent does not repay it in {rounds} rounds")
        });
        let simulated = Cell::with_error(variant.tally.0.per_work(number));
        table.push(exact.into_iter().chain(simulated).chain([remark.into()]));
    }
    table
}
