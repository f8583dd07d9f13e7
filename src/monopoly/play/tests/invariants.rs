//! These invariants must hold after every action, under random boards, rules and bots.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::engine::{Backend, Block, Cancel, Generator};
use crate::monopoly::board::{DeedKind, JailPolicy};
use crate::monopoly::bots::expert::{ExpertParts, Expertise};
use crate::monopoly::bots::{NamedBot, built_in_bots};
use crate::monopoly::chain::Chain;
use crate::monopoly::play::state::RentDue;
use crate::monopoly::play::{Estate, GameResult, Party, SeededLuck};
use crate::monopoly::testing::{any_board, any_movement_rules};
use crate::testing::seeded_cases;

/// This bot asks for anything at all, allowed or not, and never says that it has had enough.
struct RandomBot(Generator);

impl RandomBot {
    /// Mostly picks a deed of this seat's, and now and then any square, on the board or off it.
    fn square(&mut self, view: &View, seat: usize) -> Square {
        let owned: Vec<_> = view.deeds().filter(|&deed| view.owner(deed) == Some(seat)).collect();
        let pick = self.0.below(owned.len() as u32 + 1) as usize;
        owned.get(pick).copied().unwrap_or_else(|| Square(self.0.below(50) as u8))
    }
}

impl Bot for RandomBot {
    fn buys(&mut self, _: &View, _: Square) -> bool {
        self.0.below(3) > 0
    }

    fn bid_limit(&mut self, _: &View, _: Square) -> Money {
        [Money::MIN, 0, 40, 300, Money::MAX][self.0.below(5) as usize]
    }

    fn borrows_to_buy(&self) -> bool {
        true
    }

    fn in_jail(&mut self, _: &View) -> JailChoice {
        [JailChoice::UseCard, JailChoice::Pay, JailChoice::Throw][self.0.below(3) as usize]
    }

    fn propose(&mut self, view: &View) -> Option<Trade> {
        let partner = self.0.below(9) as usize;
        let [give, take] = [view.me(), partner]
            .map(|seat| (0..self.0.below(3)).map(|_| self.square(view, seat)).collect());
        Some(Trade::new(partner, give, take, self.bid_limit(view, Square::GO)))
    }

    fn accepts(&mut self, _: &View, _: &Trade) -> bool {
        true
    }

    fn develop(&mut self, view: &View) -> Option<Development> {
        let square = self.square(view, view.me());
        let kinds = [Development::Lift, Development::Mortgage, Development::Build];
        Some(kinds[self.0.below(5).min(2) as usize](square))
    }

    fn limit_for(&mut self, view: &View, _: Extra) -> Money {
        self.bid_limit(view, Square::GO)
    }

    fn raise(&mut self, view: &View, _: Money) -> Option<Liquidation> {
        let square = self.square(view, view.me());
        Some([Liquidation::Mortgage, Liquidation::SellBuilding][self.0.below(2) as usize](square))
    }
}

/// The auditor keeps books of its own from the events alone.
struct Auditor<'a> {
    board: &'a Board,
    rules: GameRules,
    start: State,
    cash: Vec<Money>,
    pot: Money,
    losers: Vec<usize>,
}

impl Observer for Auditor<'_> {
    fn see(&mut self, state: &State, event: Event) {
        match event {
            Event::Paid { from, to, amount, reason } => {
                if let (Party::Player(buyer), Reason::Price | Reason::Bid) = (from, reason) {
                    assert!(
                        !(self.rules.lap_before_buying && state.players[buyer].is_on_first_lap)
                    );
                }
                assert!(amount > 0 && from != to);
                for (party, change) in [(from, -amount), (to, amount)] {
                    match party {
                        Party::Player(seat) => self.cash[seat] += change,
                        Party::Pot => self.pot += change,
                        Party::Bank => {}
                    }
                }
            }
            Event::Bankrupt { seat, .. } => {
                assert!(!self.losers.contains(&seat), "a player lost twice");
                self.losers.push(seat);
            }
            Event::Turn { seat, .. } => {
                assert!(!self.losers.contains(&seat));
                assert!(self.losers.iter().all(|&loser| self.cash[loser] == 0
                    && state.players[loser].estate == Estate::default()));
                self.check_titles(state);
            }
            _ => {}
        }
        for (player, &cash) in state.players.iter().zip(&self.cash) {
            assert!(player.cash == cash && cash >= 0, "after {event:?}");
        }
        assert_eq!(state.pot, self.pot);
        self.check_buildings(state);
    }
}

impl Auditor<'_> {
    fn check_buildings(&self, state: &State) {
        let mut buildings = (state.houses, state.hotels);
        for (deed, title) in state.titles.iter().enumerate().filter(|(_, title)| title.level > 0) {
            let (houses, hotels) = self.board.buildings(deed, title.level);
            buildings = (buildings.0 + houses, buildings.1 + hotels);
            assert!(title.owner.is_some() && title.level <= self.board.deeds[deed].top_level());
            for other in self.board.group_of(deed).iter().map(|&other| state.titles[other]) {
                assert!(other.owner == title.owner && !other.mortgaged);
                assert!(other.level + 1 >= title.level || !self.rules.even_building);
            }
        }
        assert_eq!(buildings, (self.start.houses, self.start.hotels));
    }

    /// Checks that what the state keeps for speed is what a search of the titles finds.
    fn check_titles(&self, state: &State) {
        let (board, is_free) = (self.board, !self.rules.even_building);
        let mut estates = vec![Estate::default(); state.players.len()];
        for (number, (deed, title)) in board.deeds.iter().zip(&state.titles).enumerate() {
            let group: Vec<_> =
                board.group_of(number).iter().map(|&each| state.titles[each]).collect();
            let is_bare = group.iter().all(|each| each.level == 0);
            assert_eq!(state.group_is_bare(board, number), is_bare);
            for (seat, estate) in estates.iter_mut().enumerate() {
                let owns = state.owner(number) == Some(seat);
                let owned = group.iter().filter(|each| each.owner == Some(seat as u8)).count();
                let lacks = |streets| {
                    deed.kind == DeedKind::Street && owned > 0 && owned + streets == group.len()
                };
                estate.deeds.put(deed.rank, owns);
                estate.mortgages.put(deed.rank, owns && title.mortgaged);
                estate.in_near_groups.put(deed.rank, lacks(1));
                estate.in_full_groups.put(deed.rank, lacks(0));
                estate.full_groups.put(deed.group as u8, lacks(0));
                if owns {
                    let rent =
                        if title.mortgaged { 0 } else { board.rent(deed, owned, title.level) };
                    let due = RentDue { owner: seat as u8, rent: rent as u32 };
                    assert_eq!(state.rents_due[number], due);
                }

                let may_build = lacks(0)
                    && group
                        .iter()
                        .all(|each| !each.mortgaged && (each.level >= title.level || is_free))
                    && title.level < deed.top_level()
                    && state.has_stock_for(board, number, title.level + 1);
                let may_sell = owns
                    && title.level > 0
                    && group.iter().all(|each| each.level <= title.level || is_free);
                assert_eq!(state.may_build(board, seat, number), may_build);
                assert_eq!(state.may_sell(board, seat, number), may_sell);
            }
            assert_eq!(state.rents_due[number] == RentDue::FOR_SALE, title.owner.is_none());
        }
        assert!(state.players.iter().map(|player| &player.estate).eq(&estates));
    }
}

prop_compose! {
    fn any_rules()(
        movement in any_movement_rules(),
        switches in any::<[bool; 5]>(),
        starting_cash in select(&[0, 300, 1500, 4000_i64]),
        salary in select(&[0, 50, 200_i64]),
        houses in select(&[None, Some(0), Some(5), Some(13), Some(32)]),
        hotels in select(&[None, Some(0), Some(2), Some(12)]),
        // Each of these is on in a quarter of the cases, so that the usual game is well tried too.
        rare in prop::array::uniform12(prop::bool::weighted(0.25)),
        jail_fine in select(&[0, 50, 50, 400_i64]),
    ) -> GameRules {
        let [auctions, trading, free_parking_pot, double_salary_on_go, rent_in_jail] = switches;
        let [seed, lap_before_buying, bonus, uneven, taxed, income_tax_capped, speed_die, building_auctions, lift_on_receipt, jail_card_sales, limit, short] = rare;
        let rules = GameRules {
            movement, starting_cash, salary, auctions, trading, houses, hotels, free_parking_pot, double_salary_on_go, rent_in_jail,
            jail_fine, lap_before_buying, income_tax_capped, building_auctions, lift_on_receipt, jail_card_sales,
            free_parking_seed: 100 * Money::from(seed),
            double_ones_bonus: 300 * Money::from(bonus),
            even_building: !uneven,
            income_tax_millionths: 250_000 * u32::from(taxed),
            speed_die: speed_die && movement.dice.count == 2,
            round_limit: limit.then_some(60),
            ..GameRules::default()
        };
        rules.with_short_game(short)
    }
}

/// A case says who plays what, and with which seed.
#[derive(Debug)]
pub(super) struct Case {
    pub board: Arc<Board>,
    pub rules: GameRules,
    /// These index the built-in bots. An index past their end stands for a [`RandomBot`].
    pub bots: Vec<usize>,
    pub seed: u64,
}

prop_compose! {
    pub(super) fn any_case()(
        board in prop_oneof![Just(classic()), any_board()],
        rules in any_rules(),
        bots in vec(prop_oneof![30 => 0..4_usize, 1 => 4..6_usize, 15 => Just(6)], 2..=8),
        seed in any::<u64>(),
    ) -> Case {
        let mut board = Board::clone(&board);
        rules.houses_before_hotel.inspect(|&houses| board.limit_houses(houses));
        Case { board: board.into(), rules, bots, seed }
    }
}

impl Case {
    pub fn start(&self) -> State {
        State::new(&self.board, &self.rules, self.bots.len())
    }

    /// Plays the game, and shows it to `report` once it is over.
    pub fn play<O: Observer, T>(
        &self,
        start: State,
        observer: O,
        report: impl FnOnce(GameResult, GameInPlay<SeededLuck, O>) -> T,
    ) -> T {
        let (setup, policy) = (setup(self.board.clone(), self.rules, 120), JailPolicy::Leave);
        let bots: Vec<_> = self.bots.iter().map(|&bot| built_in_bots().nth(bot)).collect();
        // A config is refused if it seats an expert where the chain has no one long run.
        let seats_expert = bots.iter().flatten().any(|bot| bot.needs_expertise())
            && Chain::new(&setup.movement, policy).recurrent_class(Square::GO).is_ok();
        let expertise =
            seats_expert.then(|| Expertise::new(ExpertParts::ALL, &setup, policy, Square::GO));
        let block = Block::new(self.seed, 0, Backend::SCALAR);
        let bot = |(&bot, seat): (&Option<NamedBot>, u32)| {
            let random = || Box::new(RandomBot(block.generator(100 + seat))) as _;
            bot.and_then(|bot| bot.make(expertise.as_ref())).unwrap_or_else(random)
        };
        let bots = bots.iter().zip(0..).map(bot).collect();
        let luck = SeededLuck::new(&setup.roller, &block, 0);
        let mut game = GameInPlay::new(&setup, start, bots, luck, observer);
        report(game.play(Cancel::NEVER).unwrap(), game)
    }
}

#[test]
fn the_books_balance_after_every_action() {
    let finished = Cell::new(0);
    proptest!(seeded_cases(2000), |(case in any_case())| {
        let (board, players) = (&*case.board, case.bots.len());
        let cash = vec![case.rules.starting_cash; players];
        let auditor = Auditor { board, rules: case.rules, start: case.start(), cash, pot: 0, losers: Vec::new() };
        case.play(case.start(), auditor, |result, game| {
            let (losers, rules) = (game.observer.losers.len(), case.rules);
            let has_ended = losers + 1 == players || rules.bankruptcy_limit == Some(losers as u8);
            assert_eq!(result.winner.is_some(), has_ended || rules.round_limit == Some(result.rounds));
            let worth = |seat| game.state.worth(board, seat);
            assert!(result.winner.is_none_or(|winner| (0..players).all(|it| worth(it) <= worth(winner))));
            let held: usize = game.state.players.iter().map(|player| player.jail_cards.len()).sum();
            let in_decks: usize = game.decks.iter().map(|deck| deck.len()).sum();
            assert_eq!(held + in_decks, board.decks.iter().map(|deck| deck.cards.len()).sum::<usize>());
            finished.set(finished.get() + usize::from(has_ended));
        });
    });
    assert!(finished.get() > 500, "too few games reach a bankruptcy to test them: {finished:?}");
}
