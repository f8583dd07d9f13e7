//! Side bets are shown as CSV tables, and as parts of a sheet.

use super::PricedBet;
use super::settings::pays_text;
use crate::stats::{Batches, Estimate};
use crate::table::{Cell, Drawing, Figure, Plot, SheetEntry, SheetPart, Table, Unit};

pub(crate) const FILES: [&str; 3] =
    ["side_bets.csv", "side_bet_outcomes.csv", "side_bet_removal.csv"];

/// This is one line of a bet's pay table. Its figures are for each bet that is made.
struct OutcomeRow {
    name: &'static str,
    pays: f64,
    combinations: Option<f64>,
    chance: f64,
}

impl PricedBet<'_> {
    fn outcome_rows(&self) -> impl Iterator<Item = OutcomeRow> {
        let names = self.names.bet.outcomes.iter().map(|&(name, _)| name).chain(["lose"]);
        let (pays, chances) = (self.pays.iter().copied().chain([-1.0]), &self.odds.chances);
        names.zip(pays).zip(&chances.0).map(|((name, pays), chance)| OutcomeRow {
            name,
            pays,
            combinations: self.odds.combinations.map(|all| (all * chance).round()),
            chance: chance / chances.offered(),
        })
    }

    pub fn title_with_pays(&self) -> String {
        // A search finds odds to many more places than are worth reading.
        let rounded: Vec<f64> = self.pays.iter().map(|pays| (pays * 1e4).round() / 1e4).collect();
        format!("{} ({})", self.names.bet.title, pays_text(&rounded).replace(' ', "/"))
    }
}

/// A study may add these columns to `side_bets.csv`, with their cells for each bet.
type MoreColumns<'a> = (&'a [&'a str], &'a dyn Fn(&PricedBet) -> Vec<Cell>);

pub(crate) fn exact_figures(bets: &[PricedBet]) -> Vec<Figure> {
    bets.iter().map(|it| Figure::exact(it.names.exact_edge.name, -it.exact_ev())).collect()
}

/// Makes the tables of the [`FILES`], unless there are no side bets.
pub(crate) fn tables(bets: &[PricedBet], side_sums: &Batches, more: MoreColumns) -> Vec<Table> {
    match bets {
        [] => Vec::new(),
        _ => vec![summary(bets, side_sums, more), outcomes(bets, side_sums), removal(bets)],
    }
}

fn summary(bets: &[PricedBet], side_sums: &Batches, (columns, more): MoreColumns) -> Table {
    let exact = ["bet", "pays", "exact_ev", "exact_sd", "exact_hit_frequency"];
    let simulated = ["ev", "ev_se", "hit_frequency", "hit_frequency_se"];
    let mut table = Table::new("side_bets", [&exact[..], &simulated, columns].concat())
        .in_percent(&["exact_ev", "exact_hit_frequency", "ev", "hit_frequency"]);
    for bet @ PricedBet { names, pays, odds, .. } in bets {
        let exact = [bet.exact_ev(), odds.chances.sd(pays), odds.chances.hit_frequency(pays)];
        let hits = side_sums.estimate(|it| bet.simulated(it).hit_frequency(pays));
        let simulated = [bet.ev(side_sums), hits].into_iter().flat_map(Cell::with_error);
        let labels = [names.bet.name.into(), pays_text(pays).into()];
        table.push(
            labels.into_iter().chain(exact.map(Cell::from)).chain(simulated).chain(more(bet)),
        );
    }
    table
}

fn outcomes(bets: &[PricedBet], side_sums: &Batches) -> Table {
    let exact = ["bet", "outcome", "pays", "combinations", "exact_probability", "exact_return"];
    let mut outcomes =
        Table::new("side_bet_outcomes", [&exact[..], &["probability", "probability_se"]].concat())
            .in_percent(&["exact_probability", "exact_return", "probability"]);
    let rounds = side_sums.totals().first().map_or(0.0, |&rounds| rounds as f64);
    for bet in bets {
        let name = || Cell::from(bet.names.bet.name);
        for (place, OutcomeRow { name: outcome, pays, combinations, chance }) in
            bet.outcome_rows().enumerate()
        {
            let share = side_sums.estimate(|sums| {
                let chances = bet.simulated(sums);
                chances.0[place] / chances.offered()
            });
            // An outcome that can come up is not ruled out because it has yet to.
            let step =
                |it: Estimate| if it.value == 0.0 && chance > 0.0 { 1.0 / rounds } else { 0.0 };
            let combinations = combinations.map(|it| it as u64).into();
            let exact = [
                name(),
                outcome.into(),
                pays.into(),
                combinations,
                chance.into(),
                (chance * pays).into(),
            ];
            outcomes.push(
                exact.into_iter().chain(Cell::with_error(share.map(|it| it.padded(step(it))))),
            );
        }
    }
    outcomes
}

fn removal(bets: &[PricedBet]) -> Table {
    let mut table =
        Table::new("side_bet_removal", ["bet", "card", "effect"]).in_percent(&["effect"]);
    for bet in bets {
        for (card, effect) in bet.effects_of_removal() {
            table.push([bet.names.bet.name.into(), card.into(), effect.into()]);
        }
    }
    table
}

/// `dealt` says how the simulated rounds were dealt.
pub(crate) fn summary_part(bets: &[PricedBet], side_sums: &Batches, dealt: &str) -> SheetPart {
    let row = |bet @ PricedBet { pays, odds, .. }: &PricedBet| {
        let entries = vec![
            SheetEntry::exact(Unit::percent(4), -bet.exact_ev()),
            SheetEntry::exact(Unit::number(3), odds.chances.sd(pays)),
            SheetEntry::exact(Unit::percent(2), odds.chances.hit_frequency(pays)),
            SheetEntry::Number(Unit::percent(2), bet.ev(side_sums).map(|it| it.negated().into())),
        ];
        (bet.title_with_pays(), entries)
    };
    let simulated = format!("Simulated edge, {dealt}");
    let headings = ["Exact edge, fresh shoe", "Exact SD", "Exact hit frequency", &simulated];
    SheetPart::new("Side bet (pays)", &headings, bets.iter().map(row))
}

pub(crate) fn details_plot(bets: &[PricedBet]) -> Option<Plot> {
    let part = |bet: &PricedBet| {
        let row = |OutcomeRow { name, pays, combinations, chance }| {
            let entries = vec![
                SheetEntry::exact(Unit::number(if pays.fract() == 0.0 { 0 } else { 2 }), pays),
                SheetEntry::exact(Unit::number(0), combinations),
                SheetEntry::exact(Unit::percent(5), chance),
                SheetEntry::exact(Unit::percent(4), chance * pays),
            ];
            (name.replace('_', " "), entries)
        };
        let total = [
            None,
            bet.odds.combinations.map(|all| all * bet.odds.chances.offered()),
            Some(1.0),
            Some(bet.exact_ev()),
        ];
        let units = [Unit::number(0), Unit::number(0), Unit::percent(5), Unit::percent(4)];
        let total = units.into_iter().zip(total).map(|(unit, it)| SheetEntry::exact(unit, it));
        let rows = bet.outcome_rows().map(row).chain([("in all".to_owned(), total.collect())]);
        SheetPart::new(bet.names.bet.title, &["Pays", "Combinations", "Chance", "Return"], rows)
    };
    let caption = "Exact, from a fresh shoe. Only the first outcome that applies is paid, at these odds to 1.";
    let drawing = Drawing::Sheet("pay tables", bets.iter().map(part).collect());
    (!bets.is_empty()).then(|| Plot::new("Side bets by outcome", caption, drawing))
}
