//! These tests cover bargaining, and what the answers teach.

use super::*;
use crate::monopoly::bots::expert::opponents::TradeCriterion;
use crate::monopoly::bots::expert::swap::Swap;
use crate::monopoly::bots::expert::trading::{TradeSearch, promising_trades};

/// The expert lacks one orange street, and the rival in seat 1 one red.
fn ready_to_swap(table: TestTable) -> TestTable {
    table.owning(0, &[16, 18, 21]).owning(1, &[19, 23, 24])
}

#[test]
fn the_fair_price_is_the_nash_solution() {
    let (table, opponents) = (ready_to_swap(table()), Opponents::like_the_expert());
    let view = table.view();
    let trade = promising_trades(&view).remove(0);
    let (search, swap) =
        (TradeSearch::new(&view, &opponents, &[]), Swap::of_trade(&view, 0, &trade));
    let gains = search.gains(swap, trade.pay);
    assert!(trade.partner == 1 && gains.iter().all(|&gain| gain > 0.0));

    let product = |[own, other]: [f64; 2]| own.max(0.0) * other.max(0.0);
    let best = (-1500..=1500).map(|pay| product(search.gains(swap, pay))).fold(0.0, f64::max);
    assert!(product(gains) > 0.99 * best, "{gains:?} against a product of {best}");
}

#[test]
fn it_accepts_a_trade_that_helps_it_and_no_other() {
    let table = ready_to_swap(table());
    let accepts = |take: &[u8], pay| {
        let take = take.iter().copied().map(Square).collect();
        table.expert().accepts(&table.view(), &Trade::new(1, vec![Square(21)], take, pay))
    };
    assert!(accepts(&[19], -1000));
    assert!(!accepts(&[], -220));
}

#[test]
fn it_finds_a_swap_of_several_deeds_where_one_for_one_completes_nothing() {
    let table = table().owning(0, &[16, 21]).owning(1, &[18, 19, 23, 24]);
    let trade = promising_trades(&table.view()).remove(0);
    let terms = Swap::of_trade(&table.view(), 0, &trade).terms(&table.view());
    assert_eq!(terms.map(|side| side.own_groups), [1, 1], "{trade:?}");
}

struct Talks {
    /// The expert made an offer in these turns.
    offers: Vec<u32>,
    deal: Option<Trade>,
    opponents: Opponents,
}

/// The expert makes its offers to the rival in seat 1, until one is accepted.
fn talks(table: &TestTable, rival: &str) -> Talks {
    let (mut expert, mut rival) = (table.expert(), table.bot(rival));
    let (view, rivals_view) = (table.view(), View::new(&table.setup, &table.state, 1));
    let mut offers = Vec::new();
    let deal = (0..2000).find_map(|turn| {
        let Trade { give, take, pay, .. } = expert.propose(&view)?;
        offers.push(turn);
        let trade = Trade::new(0, take, give, -pay);
        if rival.accepts(&rivals_view, &trade) {
            return Some(trade);
        }
        expert.observe(&view, 1, Dealing::Refuses { trade: &trade });
        None
    });
    Talks { offers, deal, opponents: expert.opponents.unwrap() }
}

/// The expert can give the rival the browns for the oranges, and has other deeds to vary that with.
fn with_a_bargain(parts: ExpertParts) -> TestTable {
    table_with(parts).owning(0, &[1, 5, 12, 16, 18]).owning(1, &[3, 15, 19, 28])
}

#[test]
fn refusals_teach_it_to_stop_asking() {
    let Talks { offers, deal, opponents } = talks(&with_a_bargain(ExpertParts::ALL), "cautious");
    assert!(opponents.belief(1, TradeCriterion::NoTrade) > 0.9);
    assert!(deal.is_none() && offers.last().is_some_and(|&turn| turn < 10), "{offers:?}");

    let unlearning = with_a_bargain(ExpertParts { opponent_modelling: false, ..ExpertParts::ALL });
    assert!(talks(&unlearning, "cautious").offers.last() > Some(&1000));
}

#[test]
fn it_finds_the_terms_that_a_trader_accepts() {
    let Talks { offers, deal, .. } = talks(&with_a_bargain(ExpertParts::ALL), "trader");
    assert!(deal.is_some_and(|deal| deal.give.contains(&Square(19))));
    assert!(offers.len() <= 3, "{offers:?}");
}

#[test]
fn a_refusal_that_a_reserve_explains_is_not_held_against_the_criterion() {
    let doubt_after_refusal = |cash| {
        let table = ready_to_swap(table()).with_cash(1, cash);
        let trade = Trade::new(0, vec![Square(19)], vec![Square(21)], 20);
        let mut opponents = Opponents::new(&table.view());
        opponents.learn(&table.view(), 1, Dealing::Refuses { trade: &trade });
        opponents.belief(1, TradeCriterion::NoTrade)
            / opponents.belief(1, TradeCriterion::ListPrices)
    };
    assert!(doubt_after_refusal(30) < 2.0 && doubt_after_refusal(1500) > 10.0);
}
