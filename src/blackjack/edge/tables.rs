//! The exact tables of one variant: its chart, the dealer's results, and the first hands.

use crate::blackjack::card::Rank;
use crate::blackjack::chart::{Chart, ChartRow};
use crate::blackjack::exact::{Analysis, Player};
use crate::blackjack::rules::DealerResult;
use crate::blackjack::strategy::Action;
use crate::table::{Cell, Table};

fn chart_table(name: &'static str, cell: impl Fn(ChartRow, Rank) -> Cell) -> Table {
    let mut table =
        Table::new(name, ["kind", "hand"].into_iter().chain(Rank::COLUMNS.map(Rank::label)));
    for row in ChartRow::all() {
        let (kind, hand) = row.labels();
        table.push(
            [kind.into(), hand.into()].into_iter().chain(Rank::COLUMNS.map(|up| cell(row, up))),
        );
    }
    table
}

pub(crate) fn strategy(analysis: &Analysis) -> Table {
    chart_table("strategy", |row, up| analysis.chart.column(up).code(row).label().into())
}

pub(super) fn strategy_ev(analysis: &Analysis) -> Table {
    chart_table("strategy_ev", |row, up| {
        analysis.against(up).and_then(|column| column.cell_evs[row.index()]).into()
    })
}

pub(super) fn dealer(analysis: &Analysis) -> Table {
    let mut table = Table::new(
        "dealer",
        ["up_card", "p17", "p18", "p19", "p20", "p21", "p_blackjack", "p_bust"],
    );
    for up in Rank::ALL {
        let Some(odds) = analysis.against(up).map(|column| column.dealer) else { continue };
        let standing = (17..=21).map(|total| odds.of(DealerResult::Stands(total)));
        // Busts are found by subtraction, which can leave a rounding error below zero.
        let bust = odds.of(DealerResult::TwentyTwo) + odds.of(DealerResult::Bust).max(0.0);
        let chances = standing.chain([odds.of(DealerResult::Natural), bust]);
        table.push([up.label().into()].into_iter().chain(chances.map(Cell::from)));
    }
    table
}

pub(super) fn hands(analysis: &Analysis, blackjack_pays: f64) -> Table {
    let columns = ["card1", "card2", "up_card"].into_iter().chain(Action::ALL.map(Action::name));
    let mut table = Table::new("hands", columns.chain(["action"]));
    for up in Rank::ALL {
        for hand in analysis.against(up).map_or(&[][..], |column| column.first_hands()) {
            let [first, second] = hand.ranks();
            let cards = [first, second, up].map(|rank| Cell::from(rank.label()));
            let evs = hand.evs(blackjack_pays).map(Cell::from);
            table.push(cards.into_iter().chain(evs).chain([hand.action.name().into()]));
        }
    }
    table
}

/// The hard totals on the left, and the soft totals and pairs on the right.
pub(crate) fn chart_for_terminal(chart: &Chart, player: &Player) -> String {
    let line = |label: &str, cell: &dyn Fn(Rank) -> &'static str| {
        Rank::COLUMNS
            .into_iter()
            .fold(format!("{label:>4} "), |line, up| format!("{line} {:<2}", cell(up)))
    };
    let block = |kind: &str| {
        let rows = ChartRow::all().filter(|row| row.labels().0 == kind);
        let rows = rows.map(|row| line(&row.labels().1, &|up| chart.column(up).code(row).label()));
        [line(kind, &Rank::label)].into_iter().chain(rows).collect::<Vec<String>>()
    };
    let left = block("hard").into_iter().chain(std::iter::repeat(String::new()));
    let right = [block("soft"), vec![String::new()], block("pair")].concat();

    let mut text = String::from(match player {
        Player::Composition => {
            "The chart closest to composition-dependent play, by the dealer's up card:\n\n"
        }
        _ => "The chart, by the dealer's up card:\n\n",
    });
    for (left, right) in left.zip(right) {
        text += format!("{left:<38}{right}").trim_end();
        text += "\n";
    }
    text + "\nH hit, S stand, P split, N play the pair by its total. D double and R surrender,\n\
            or else as the small letter says."
}
