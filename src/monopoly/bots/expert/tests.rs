//! Each part in chosen positions on the classic board. The expert has seat 0 of four.

use proptest::collection::vec;
use proptest::prelude::*;

use super::building::{Needs, best_plan, visits};
use super::opponents::Standard;
use super::trading::{Market, best_fair_trade};
use super::*;
use crate::monopoly::board::Board;
use crate::monopoly::game::{Setting, State};
use crate::monopoly::movement::Token;
use crate::monopoly::testing::classic;
use crate::testing::seeded_cases;

const BROWN: [u8; 2] = [1, 3];
const ORANGE: [u8; 3] = [16, 18, 19];
const RED: [u8; 3] = [21, 23, 24];
const DARK_BLUE: [u8; 2] = [37, 39];

#[derive(Clone)]
struct Table {
    setting: Setting,
    state: State,
}

fn table() -> Table {
    let rules = Rules::default();
    let movement = Movement::new(classic(), rules.movement);
    let expertise = Expertise::new(Parts::ALL, &movement, &rules, JailPolicy::Leave, Square::GO);
    let state = State::new(&movement.board, &rules, 4);
    let mut setting = Setting::new(movement, rules, 1, Vec::new(), 5.0);
    setting.expertise = Some(expertise);
    Table { setting, state }
}

impl Table {
    fn view(&self) -> View<'_> {
        View::new(&self.setting, &self.state, 0)
    }

    fn board(&self) -> &Board {
        &self.setting.movement.board
    }

    fn built(mut self, seat: usize, squares: &[u8], level: u8) -> Self {
        let board = self.setting.movement.board.clone();
        let deeds = || squares.iter().map(|&square| board.deed_at(Square(square)).unwrap());
        deeds().for_each(|deed| self.state.set_owner(&board, deed, Some(seat)));
        deeds().for_each(|deed| self.state.set_level(&board, deed, level));
        self
    }

    fn owning(self, seat: usize, squares: &[u8]) -> Self {
        self.built(seat, squares, 0)
    }

    fn with_cash(mut self, seat: usize, cash: Money) -> Self {
        self.state.players[seat].cash = cash;
        self
    }

    fn on(mut self, seats: &[usize], square: u8) -> Self {
        seats.iter().for_each(|&seat| self.state.players[seat].token = Token::on(Square(square)));
        self
    }

    fn limit_for(&self, square: u8) -> Money {
        let view = self.view();
        buying::appraise(&view, &Opponents::default(), view.number(Square(square)), 0).limit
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

#[test]
fn it_leaves_jail_while_deeds_are_for_sale_and_stays_among_hotels() {
    let choice = |mut table: Table| {
        table.state.players[0].token = table.setting.movement.jailed();
        Expert::new().in_jail(&table.view())
    };
    assert_eq!(choice(table()), JailChoice::Pay);
    assert_eq!(choice(table().built(1, &ORANGE, 5).built(2, &RED, 5)), JailChoice::Throw);
}

#[test]
fn it_builds_where_the_rivals_are_about_to_land() {
    let first_street = |rivals_on| {
        let table = table().owning(0, &ORANGE).on(&[1, 2, 3], rivals_on);
        building::plan(&table.view()).steps[0]
    };
    assert_eq!(first_street(13), Development::Build(Square(19)));
    assert_eq!(first_street(7), Development::Build(Square(16)));
}

/// Tries every order of the steps that the game itself allows, and returns the best merit.
fn brute_force(
    table: &Table,
    state: &State,
    means: Needs,
    (cost, rent): (Money, f64),
    burden: &impl Fn(Money) -> f64,
    seen: &mut Vec<Vec<(u8, bool)>>,
) -> f64 {
    let titles: Vec<_> = state.titles.iter().map(|title| (title.level, title.mortgaged)).collect();
    if seen.contains(&titles) {
        return f64::MIN;
    }
    seen.push(titles);
    let mut best = rent - burden(cost);
    for deed in 0..table.board().deeds.len() {
        if let Some((next, means, price, rise)) = step(table, state, means, deed) {
            best = best.max(brute_force(
                table,
                &next,
                means,
                (cost + price, rent + rise),
                burden,
                seen,
            ));
        }
    }
    best
}

/// Lifts the deed's mortgage or builds on it, if allowed: what is left, the cost and the rent added.
fn step(
    table: &Table,
    state: &State,
    means: Needs,
    number: usize,
) -> Option<(State, Needs, Money, f64)> {
    let board = table.board();
    let (deed, title) = (&board.deeds[number], state.titles[number]);
    (title.mortgaged || state.may_build(board, 0, number)).then_some(())?;
    let (mut next, mut left) = (state.clone(), means);
    let price = if title.mortgaged {
        next.set_mortgaged(board, number, false);
        deed.mortgage() + deed.interest()
    } else {
        next.set_level(board, number, title.level + 1);
        let stock = if next.hotels < state.hotels { &mut left.hotels } else { &mut left.houses };
        *stock = stock.checked_sub(1)?;
        deed.house_cost
    };
    left.cost -= price;
    let rise = f64::from(next.tolls[number].rent - state.tolls[number].rent)
        * visits(&table.view(), number);
    (left.cost >= 0).then_some((next, left, price, rise))
}

#[test]
fn the_building_plan_is_legal_and_as_good_as_brute_force() {
    let empty = table();
    proptest!(seeded_cases(150), |(
        levels in [0..5_u8, 0..4_u8, 0..5_u8],
        mortgaged in any::<bool>(),
        rivals in vec(0..30_u8, 3),
        (houses, hotels, cost) in (0..9_u32, 0..4_u32, 0..1300_i64),
        steepness in 0.0..0.002,
    )| {
        let mut table = empty.clone();
        for (group, level) in [&BROWN[..], &ORANGE, &DARK_BLUE].into_iter().zip(levels) {
            table = table.built(0, group, level);
        }
        table = rivals.iter().zip(1..).fold(table, |table, (&square, seat)| table.on(&[seat], square));
        table.state.set_mortgaged(&classic(), 0, mortgaged && levels[0] == 0);
        (table.state.houses, table.state.hotels) = (houses, hotels);
        let means = Needs { houses, hotels, cost };
        let burden = |cost: Money| steepness * (cost * cost) as f64;

        let plan = best_plan(&table.view(), means, burden);
        let (mut state, mut left, mut rent) = (table.state.clone(), means, 0.0);
        for &(Development::Build(square) | Development::Lift(square) | Development::Mortgage(square)) in &plan.steps {
            let rise;
            (state, left, _, rise) = step(&table, &state, left, table.view().number(square)).unwrap();
            rent += rise;
        }
        let best = brute_force(&table, &table.state, means, (0, 0.0), &burden, &mut Vec::new());
        prop_assert!((rent - burden(cost - left.cost) - best).abs() < 1e-6);
    });
}

fn ready_to_swap() -> Table {
    table().owning(0, &[16, 18, 21]).owning(1, &[19, 23, 24])
}

#[test]
fn the_fair_price_is_the_nash_solution() {
    let (table, opponents) = (ready_to_swap(), Opponents::default());
    let view = table.view();
    let trading::Offer { trade, gains, .. } = best_fair_trade(&view).unwrap();
    assert!(trade.partner == 1 && gains.iter().all(|&gain| gain > 0.0));

    let market = Market::new(&view, &opponents, &[]);
    let after = market.now.after_trade(0, &trade);
    let product = |[own, other]: [f64; 2]| own.max(0.0) * other.max(0.0);
    let best = (-1500..=1500).map(|pay| product(market.gains(&after, 1, pay))).fold(0.0, f64::max);
    assert!(product(gains) > 0.99 * best, "{gains:?} against a product of {best}");
}

#[test]
fn it_accepts_a_trade_that_helps_it_and_no_other() {
    let table = ready_to_swap();
    let accepts = |take: &[u8], pay| {
        let take = take.iter().copied().map(Square).collect();
        Expert::new().accepts(&table.view(), &Trade::new(1, vec![Square(21)], take, pay))
    };
    assert!(accepts(&[19], -1000));
    assert!(!accepts(&[], -220));
}

#[test]
fn refusals_teach_it_to_stop_asking() {
    let (table, mut expert) = (ready_to_swap(), Expert::new());
    let view = table.view();
    let mut offers = Vec::new();
    for turn in 0..200 {
        if let Some(Trade { give, take, pay, .. }) = expert.propose(&view) {
            expert.observe(&view, 1, Dealing::Refuses(&Trade::new(0, take, give, -pay)));
            offers.push(turn);
        }
    }
    // Refusing a fair price shows another standard, but need not show which.
    let belief = |standard| expert.opponents.belief(&view, 1, standard);
    assert!(belief(Standard::NoTrade) > 10.0 * belief(Standard::Position));
    assert!(offers.last().is_some_and(|&turn| turn < 20), "{offers:?}");
}

#[test]
fn it_learns_the_rivals_reserves_and_then_prefers_a_cheap_auction() {
    let table = (1..4).fold(table(), |table, seat| table.with_cash(seat, 400));
    let (view, mut expert) = (table.view(), Expert::new());
    assert!(expert.buys(&view, Square(19)));
    for (seat, deed) in (1..4).flat_map(|seat| [5, 24, 39].map(|deed| (seat, Square(deed)))) {
        expert.observe(&view, seat, Dealing::DropsOut(deed, 100));
    }
    let expected = buying::appraise(&view, &expert.opponents, view.number(Square(19)), 0).rival_bid;
    assert!((90..=110).contains(&expected), "{expected}");
    assert!(!expert.buys(&view, Square(19)) && expert.bid_limit(&view, Square(19)) > 200);
}
