//! This module prices deals on played-out win chances. Each side's gain is over doing without the
//! deal. A deal is played at a few prices, and a straight line is fitted to each side's gains.

use std::ops::RangeInclusive;

use super::action::{Action, Deal};
use super::race::{Runner, Track, share_won};
use crate::engine::Cancelled;
use crate::monopoly::board::Money;

/// A deal's first prices lie this many mean prices of a deed to either side of a guess.
const FIRST_REACH: f64 = 1.5;
/// Its price is then found again within each of these reaches, with this share of a race's games.
const ROUGH: (f64, f64) = (1.0, 0.5);
const FINE: (f64, f64) = (0.6, 1.0);
/// The fair price is the best of this many.
const TRIED_PRICES: usize = 200;
/// So many prices span those at which the sides break even, and this many mean prices beyond.
const RUNGS: usize = 5;
const LADDER_MARGIN: f64 = 0.5;

/// A side's gain in win chance is taken to follow this line in the price.
#[derive(Clone, Copy)]
struct Line {
    centre: f64,
    gain: f64,
    slope: f64,
}

impl Line {
    /// Fits the points by least squares.
    fn through(points: &[(f64, f64)]) -> Self {
        let mean = |term: &dyn Fn(f64, f64) -> f64| {
            points.iter().map(|&(x, y)| term(x, y)).sum::<f64>() / points.len() as f64
        };
        let (centre, gain) = (mean(&|x, _| x), mean(&|_, y| y));
        let spread = mean(&|x, _| (x - centre) * (x - centre));
        let slope = if spread > 0.0 { mean(&|x, y| (x - centre) * y) / spread } else { 0.0 };
        Self { centre, gain, slope }
    }

    fn at(self, price: Money) -> f64 {
        self.gain + self.slope * (price as f64 - self.centre)
    }

    fn break_even(self) -> Money {
        (self.centre - if self.slope == 0.0 { 0.0 } else { self.gain / self.slope }) as Money
    }
}

/// A quote is a deal at its fair price or, if no price lets both sides gain, at the nearest to that.
pub(super) struct Quote {
    pub deal: Deal,
    /// If both gain, this is the root of the product of their gains. If not, it is the lesser gain.
    pub merit: f64,
    lines: [Line; 2],
}

impl Quote {
    pub fn own_gain_at(&self, price: Money) -> f64 {
        self.lines[0].at(price)
    }

    /// Nash's solution is the price that makes the product of the two gains as large as it can be.
    fn among(deal: &Deal, prices: Vec<Money>, lines: [Line; 2]) -> Self {
        let merit = |&price: &Money| match lines.map(|line| line.at(price)) {
            [own, other] if own > 0.0 && other > 0.0 => (own * other).sqrt(),
            [own, other] => own.min(other),
        };
        let best = prices.into_iter().max_by(|one, other| merit(one).total_cmp(&merit(other)));
        let price = best.unwrap_or(deal.cash);
        Self { deal: deal.at(price), merit: merit(&price), lines }
    }
}

pub(super) struct Market<'a> {
    track: &'a Track<'a>,
    mean_price: f64,
    no_deal: [Runner; 1],
}

impl<'a> Market<'a> {
    pub fn new(track: &'a Track, mean_price: f64, no_deal: Action) -> Self {
        Self { track, mean_price, no_deal: [Runner::new(vec![no_deal])] }
    }

    /// Returns the deal that does most for both sides, unless the field is empty.
    pub fn best_deal(&mut self, field: &[Deal]) -> Result<Option<Quote>, Cancelled> {
        let runners = field.iter().map(|deal| self.runner(deal, FIRST_REACH)).collect();
        let (track, mut rough) = (self.track, Vec::new());
        for finalist in track.race(runners, 2 * track.games, |it| Ok(self.quote(it)?.merit))? {
            let guess = self.quote(&finalist)?.deal;
            rough.push(self.priced_near(&guess, ROUGH)?);
        }
        let best = rough.into_iter().max_by(|one, other| one.merit.total_cmp(&other.merit));
        best.map(|best| self.priced_near(&best.deal, FINE)).transpose()
    }

    /// Prices a deal, starting from the price that it has.
    pub fn refined(&mut self, deal: &Deal) -> Result<Quote, Cancelled> {
        let rough = self.priced_near(deal, ROUGH)?;
        self.priced_near(&rough.deal, FINE)
    }

    fn priced_near(&mut self, deal: &Deal, (reach, share): (f64, f64)) -> Result<Quote, Cancelled> {
        let mut runners = [self.runner(deal, reach)];
        // The games are shared with the three prices and no deal.
        self.track.run_to(&mut runners, (share * self.track.games as f64) as usize / 4)?;
        self.quote(&runners[0])
    }

    /// Lists the prices at which fresh games should find where each side breaks even. The least
    /// and the most that can be paid are among them, so that no such price lies outside.
    pub fn ladder(&self, Quote { deal, lines, .. }: &Quote) -> Vec<Money> {
        let (least, most) = self.payable(deal).into_inner();
        let [one, other] = lines.map(|line| line.break_even().clamp(least, most));
        let margin = (LADDER_MARGIN * self.mean_price) as Money;
        let mut prices =
            self.spread(deal, one.min(other) - margin..=one.max(other) + margin, RUNGS);
        prices.extend([least, most]);
        prices
    }

    fn payable(&self, deal: &Deal) -> RangeInclusive<Money> {
        deal.payable(&self.track.table.setup.movement.board, &self.track.table.start)
    }

    /// Spreads round prices evenly over as much of the range as can be paid.
    fn spread(&self, deal: &Deal, range: RangeInclusive<Money>, count: usize) -> Vec<Money> {
        let (least, most) = self.payable(deal).into_inner();
        let [low, high] = [range.start(), range.end()].map(|&end| end.clamp(least, most) as f64);
        let unit = Money::pow(10, (self.mean_price as Money / 10).max(1).ilog10());
        let price = |place: usize| {
            let exact = low + (high - low) * place as f64 / (count - 1) as f64;
            ((exact / unit as f64).round() as Money * unit).clamp(least, most)
        };
        (0..count).map(price).collect()
    }

    fn runner(&self, deal: &Deal, reach: f64) -> Runner {
        let (least, most) = self.payable(deal).into_inner();
        let (guess, reach) = (deal.cash.clamp(least, most), (reach * self.mean_price) as Money);
        let prices = self.spread(deal, guess - reach..=guess + reach, 3);
        Runner::new(prices.into_iter().map(|price| Action::Trade(deal.at(price))).collect())
    }

    fn quote(&mut self, runner: &Runner) -> Result<Quote, Cancelled> {
        self.track.run_to(&mut self.no_deal, runner.games())?;
        let deals: Vec<&Deal> = runner.actions.iter().filter_map(Action::deal).collect();
        let lines = [self.track.table.start.turn, deals[0].partner].map(|seat| {
            let without = share_won(&self.no_deal[0].winners[0][..runner.games()], seat);
            let point = |(deal, winners): (&&Deal, &Vec<_>)| {
                (deal.cash as f64, share_won(winners, seat) - without)
            };
            Line::through(&Vec::from_iter(deals.iter().zip(&runner.winners).map(point)))
        });
        // The lines are trusted half as far again as they were measured.
        let (low, high) = (deals[0].cash, deals[deals.len() - 1].cash);
        let beyond = (high - low) / 4;
        let prices = self.spread(deals[0], low - beyond..=high + beyond, TRIED_PRICES);
        Ok(Quote::among(deals[0], prices, lines))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quote(own: [(f64, f64); 2], other: [(f64, f64); 2]) -> Quote {
        let deal = Deal { partner: 1, give: vec![0], get: vec![1], cash: 0, is_offer: false };
        Quote::among(&deal, (-500..=500).collect(), [own, other].map(|it| Line::through(&it)))
    }

    #[test]
    fn the_fair_price_is_midway_between_breaking_even_however_much_each_side_minds_cash() {
        let fair = quote([(0.0, 0.09), (300.0, 0.0)], [(-100.0, 0.0), (0.0, 0.01)]);
        assert_eq!(fair.deal.cash, 100);
        assert!((fair.merit - f64::sqrt(0.06 * 0.02)).abs() < 1e-12);
    }

    #[test]
    fn a_deal_by_which_one_side_must_lose_has_no_merit() {
        let nearest = quote([(0.0, 0.0), (100.0, -0.02)], [(100.0, -0.02), (200.0, 0.0)]);
        assert_eq!(nearest.deal.cash, 100);
        assert!((nearest.merit + 0.02).abs() < 1e-12);
    }
}
