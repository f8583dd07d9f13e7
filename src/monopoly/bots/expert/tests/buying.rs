//! These tests cover what deeds are worth, and what the rivals' bids teach.

use super::*;
use crate::monopoly::bots::expert::buying::Appraisal;

impl TestTable {
    fn limit_for(&self, square: u8) -> Money {
        let view = self.view();
        Appraisal::new(&view, &Opponents::new(&view), view.number(Square(square)), 0).limit()
    }
}

#[test]
fn a_deed_is_worth_more_if_it_completes_or_blocks_a_group() {
    let alone = table().owning(1, &[16]).owning(2, &[18]).limit_for(19);
    assert!(table().owning(0, &[16, 18]).limit_for(19) > 2 * alone);
    assert!(table().owning(1, &[16, 18]).limit_for(19) > alone);
}

#[test]
fn a_deed_is_worth_less_with_hotels_just_ahead() {
    let table = table().built(1, &DARK_BLUE, 5).with_cash(0, 600);
    assert!(table.clone().on(&[0], 31).limit_for(5) < table.on(&[0], 5).limit_for(5));
}

/// Seats three rivals with 400 each, who have been seen to stop at 87 whatever the price.
fn after_low_bids() -> (TestTable, Expert<ExpertTactics>) {
    let table = (1..4).fold(table(), |table, seat| table.with_cash(seat, 400));
    let mut expert = table.expert();
    for (seat, deed) in (1..4).flat_map(|seat| [5, 24, 39].map(|deed| (seat, Square(deed)))) {
        expert.observe(&table.view(), seat, Dealing::DropsOut { deed, bid: 87 });
    }
    (table, expert)
}

#[test]
fn it_learns_a_reserve_to_the_coin() {
    let (_, expert) = after_low_bids();
    assert_eq!(expert.opponents.unwrap().safe_reserve(1), 400 - 87);
}

#[test]
fn it_prefers_an_auction_once_it_knows_that_the_rivals_stop_early() {
    let (table, mut expert) = after_low_bids();
    let (view, deed) = (table.view(), Square(19));
    assert!(table.expert().buys(&view, deed));
    assert!(!expert.buys(&view, deed) && expert.bid_limit(&view, deed) > view.price(deed));
}

#[test]
fn it_leaves_a_blocked_groups_deed_to_rivals_who_cannot_trade_but_bids_them_up() {
    let mut table = table().owning(1, &[31]).owning(2, &[32]);
    table.setup.rules.trading = false;
    let (view, deed, mut expert) = (table.view(), Square(34), table.expert());
    assert!(!expert.buys(&view, deed));
    assert_eq!(expert.bid_limit(&view, deed), view.price(deed) - 1);
}
