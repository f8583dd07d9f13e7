//! Compiles a game to a table: (state, card) -> (next state, what was settled).
//!
//! Every decision and payoff comes from [`Game`] and its rules, so each rule and strategy runs at
//! the same speed, with no branch. The hands of a split need no room in the state: each adds its
//! payoff against every dealer result to one word, and the dealer's result picks a byte of the sum.

use rustc_hash::FxHashMap;

use crate::blackjack::card::{RANKS, Rank};
use crate::blackjack::game::Game;
use crate::blackjack::hand::Hand;
use crate::blackjack::round::Move;
use crate::blackjack::rules::{Bet, DealerResult, Ending, Payoff, Split};

/// A transition holds the next state's offset in the table, shifted by this, and an event byte.
pub(super) const EVENT_BITS: u32 = 8;

/// The bits of an event byte. Zero means that nothing was settled.
pub(super) mod event {
    pub const ENDS_ROUND: u8 = 0x40;
    pub const SPLIT: u8 = 0x80;
    /// An index into `UNSPLIT_PAYOFFS` or, with the other bits, into the split settlements.
    pub const INDEX: u8 = 0x3f;
}

/// Every way in which a round without a split can end.
pub(super) const UNSPLIT_PAYOFFS: [Payoff; 7] = [
    Payoff::Halves(-4),
    Payoff::Halves(-2),
    Payoff::Halves(-1),
    Payoff::Halves(0),
    Payoff::Halves(2),
    Payoff::Halves(4),
    Payoff::Natural,
];

/// The end of one hand of a split.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SplitSettlement {
    /// Halves won against each dealer result.
    pub halves: [i8; 8],
    /// The dealer's result, if the round ends here.
    pub dealer: Option<u8>,
}

pub(super) struct Automaton {
    /// Ten transitions for each state. A round starts at offset 0.
    transitions: Vec<u32>,
    /// By event byte.
    settlements: Box<[SplitSettlement; 256]>,
}

impl Automaton {
    pub fn compile(game: &Game) -> Self {
        let mut compiler = Compiler {
            game,
            automaton: Self {
                transitions: vec![0; RANKS],
                settlements: Box::new([SplitSettlement::default(); 256]),
            },
            offsets: FxHashMap::from_iter([(Position::Start, 0)]),
            distinct_states: FxHashMap::default(),
            split_events: Vec::new(),
        };
        let start = compiler.transitions_from(Position::Start);
        compiler.automaton.transitions[..RANKS].copy_from_slice(&start);
        compiler.automaton
    }

    pub fn transitions(&self) -> &[u32] {
        &self.transitions
    }

    pub fn settlement(&self, event: u8) -> SplitSettlement {
        self.settlements[usize::from(event)]
    }
}

/// A point in a round, waiting for a card.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Position {
    Start,
    UpCard { first: Rank },
    SecondCard { first: Rank, up: Rank },
    HoleCard { hand: Hand, up: Rank },
    PlayerCard { seat: Seat, doubling: bool },
    DealerCard { dealer: Hand, last_bet: LastBet },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Seat {
    hand: Hand,
    up: Rank,
    dealer: Hand,
    split: Option<Split>,
    finished_hands: u8,
    any_hand_live: bool,
}

impl Seat {
    fn new(hand: Hand, up: Rank, dealer: Hand) -> Self {
        Self { hand, up, dealer, split: None, finished_hands: 0, any_hand_live: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LastBet {
    bet: Bet,
    after_split: bool,
    any_hand_live: bool,
}

/// The next position, and an event byte.
type Step = (Position, u8);

struct Compiler<'a> {
    game: &'a Game,
    automaton: Automaton,
    offsets: FxHashMap<Position, u32>,
    /// Positions with the same transitions share a state, which keeps the table in cache.
    distinct_states: FxHashMap<[u32; RANKS], u32>,
    split_events: Vec<u8>,
}

impl Compiler<'_> {
    fn transitions_from(&mut self, position: Position) -> [u32; RANKS] {
        Rank::ALL.map(|card| {
            let (next, event) = self.deal(position, card);
            self.offset_of(next) << EVENT_BITS | u32::from(event)
        })
    }

    /// The recursion ends because no position comes twice in a round.
    fn offset_of(&mut self, position: Position) -> u32 {
        if let Some(&offset) = self.offsets.get(&position) {
            return offset;
        }
        let state = self.transitions_from(position);
        let table = &mut self.automaton.transitions;
        let offset = *self.distinct_states.entry(state).or_insert_with(|| {
            table.extend(state);
            assert!(
                table.len() < 1 << (32 - EVENT_BITS),
                "the limits on rules keep the table small"
            );
            (table.len() - RANKS) as u32
        });
        self.offsets.insert(position, offset);
        offset
    }

    fn deal(&mut self, position: Position, card: Rank) -> Step {
        match position {
            Position::Start => (Position::UpCard { first: card }, 0),
            Position::UpCard { first } => (Position::SecondCard { first, up: card }, 0),
            Position::SecondCard { first, up } if self.game.rules.dealer_peeks(up) => {
                (Position::HoleCard { hand: Hand::of([first, card]), up }, 0)
            }
            Position::SecondCard { first, up } => {
                self.play(Seat::new(Hand::of([first, card]), up, Hand::of([up])))
            }
            Position::HoleCard { hand, up } => {
                let seat = Seat::new(hand, up, Hand::of([up, card]));
                if seat.dealer.is_two_card_21() {
                    let choose = |decision| self.game.basic_action(decision);
                    self.finish_hand(seat, self.game.rules.unplayed_ending(hand, up, choose), false)
                } else {
                    self.play(seat)
                }
            }
            Position::PlayerCard { seat, doubling: true } => {
                self.finish_hand(seat, Ending::standing(seat.hand.with(card)), true)
            }
            Position::PlayerCard { seat, doubling: false } => {
                self.play(Seat { hand: seat.hand.with(card), ..seat })
            }
            Position::DealerCard { dealer, last_bet } => {
                self.play_dealer(dealer.with(card), last_bet)
            }
        }
    }

    fn play(&mut self, seat: Seat) -> Step {
        let Game { rules, strategy } = self.game;
        let choose = |decision| self.game.basic_action(decision);
        let (seat, doubling) = match rules.next_move(seat.hand, seat.up, seat.split, choose) {
            Move::Hit => (Seat { hand: strategy.outline(rules, seat.hand), ..seat }, false),
            Move::Double => (Seat { hand: seat.hand.outline(2), ..seat }, true),
            Move::Split(split) => {
                (Seat { hand: Hand::of([split.rank]), split: Some(split), ..seat }, false)
            }
            Move::End(ending) => return self.finish_hand(seat, ending, false),
        };
        (Position::PlayerCard { seat, doubling }, 0)
    }

    fn finish_hand(&mut self, seat: Seat, ending: Ending, doubled: bool) -> Step {
        let bet = Bet { ending, doubled, original: seat.finished_hands == 0 };
        let any_hand_live = seat.any_hand_live || ending.is_live();
        let finished_hands = seat.finished_hands + 1;
        match seat.split {
            Some(split) if finished_hands < split.hands => {
                let seat =
                    Seat { hand: Hand::of([split.rank]), finished_hands, any_hand_live, ..seat };
                let halves = DealerResult::ALL.map(|result| self.split_halves(bet, result));
                let event = self.split_event(SplitSettlement { halves, dealer: None });
                (Position::PlayerCard { seat, doubling: false }, event)
            }
            split => self.play_dealer(
                seat.dealer,
                LastBet { bet, after_split: split.is_some(), any_hand_live },
            ),
        }
    }

    fn play_dealer(&mut self, dealer: Hand, last_bet: LastBet) -> Step {
        if self.game.rules.dealer_draws(dealer, last_bet.any_hand_live) {
            return (Position::DealerCard { dealer: dealer.outline(2), last_bet }, 0);
        }
        let result = DealerResult::of(dealer);
        let event = if last_bet.after_split {
            let halves = [self.split_halves(last_bet.bet, result); 8];
            self.split_event(SplitSettlement { halves, dealer: Some(result.index() as u8) })
        } else {
            let payoff = self.game.rules.payoff(last_bet.bet, result);
            let index = UNSPLIT_PAYOFFS.iter().position(|&listed| listed == payoff);
            event::ENDS_ROUND | index.expect("every payoff of one hand is listed") as u8
        };
        (Position::Start, event)
    }

    fn split_halves(&self, bet: Bet, result: DealerResult) -> i8 {
        self.game.rules.payoff(bet, result).halves()
    }

    fn split_event(&mut self, settlement: SplitSettlement) -> u8 {
        let known = |&&event: &&u8| self.automaton.settlement(event) == settlement;
        if let Some(&event) = self.split_events.iter().find(known) {
            return event;
        }
        let kind = event::SPLIT | if settlement.dealer.is_some() { event::ENDS_ROUND } else { 0 };
        let index = self.split_events.iter().filter(|&event| event & !event::INDEX == kind).count();
        assert!(index <= event::INDEX.into(), "there are at most 40 settlements of each kind");
        let event = kind | index as u8;
        self.automaton.settlements[usize::from(event)] = settlement;
        self.split_events.push(event);
        event
    }
}
