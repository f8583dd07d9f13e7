//! The other players' turns and the dealer's are compiled to an automaton of their own. It keeps only
//! what bears on the player: the cards that they take, and whether a hand is live or turned over.

use rustc_hash::FxHashMap;

use crate::blackjack::kernel::automaton::{Automaton, CardTransition, Fork, event};
use crate::blackjack::rules::{FirstCards, Hand, RANKS, Rank, Showing};
use crate::blackjack::strategy::{Game, Indices, Step, StepFork, Steps};

/// The event that ends a hand has this bit, and may have the next two.
pub(super) const IS_OVER: u8 = event::ENDS_ROUND;
pub(super) const IS_LIVE: u8 = 1;
pub(super) const IS_TURNED_OVER: u8 = 2;

/// This is how a round goes on, given the up card and the card that follows the deal.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(super) struct Opening {
    /// The other players' first steps start at this place.
    pub first_steps: u32,
    /// The dealer's own first step is the second of these if any hand is live.
    pub dealer: [u32; 2],
    /// He takes that card before anyone plays.
    pub takes_second_card: bool,
}

impl Opening {
    #[inline(always)]
    pub fn number(up: usize, next: usize) -> u8 {
        (up << 4 | next) as u8
    }
}

pub(crate) struct OtherHands {
    pub(super) automaton: Automaton,
    /// Within each opening's steps, the digits of the place are a seat's cards in the order dealt.
    pub(super) first_steps: Vec<CardTransition>,
    /// These are indexed by [`Opening::number`].
    pub(super) openings: Box<[Opening; 256]>,
}

impl OtherHands {
    pub fn new(game: &Game) -> Self {
        let game = &Game { indices: Indices::default(), ..game.clone() };
        let (rules, mut compiler) = (&game.rules, HandCompiler::new(game));
        let hands = Rank::ALL.into_iter().flat_map(|one| Rank::ALL.map(|other| [one, other]));
        let seats: Vec<FirstCards> = match rules.switch {
            None => hands.clone().map(|first| FirstCards { first, second: None }).collect(),
            Some(_) => {
                let pairs = hands.clone().flat_map(|it| hands.clone().map(move |next| (it, next)));
                let of_pair = |([one, three], [two, four]): ([Rank; 2], [Rank; 2])| FirstCards {
                    first: [one, two],
                    second: Some([three, four]),
                };
                pairs.map(of_pair).collect()
            }
        };

        // The first of these steps are those against a natural, where nobody draws.
        let (mut first_steps, mut places) = (vec![ending(0); seats.len()], FxHashMap::default());
        let mut openings = Box::new([Opening::default(); 256]);
        for [up, next] in hands {
            let second = (rules.dealer_exposed || rules.dealer_peeks(up)).then_some(next);
            let hand = Hand::of([up].into_iter().chain(second));
            let showing = if rules.dealer_exposed { Showing::both(up, next) } else { up.into() };
            let mut add_steps = || {
                first_steps.extend(seats.iter().map(|&cards| compiler.start(cards, showing)));
                (first_steps.len() - seats.len()) as u32
            };
            let first_steps = match hand.is_two_card_21() {
                true => 0,
                false => *places.entry(showing).or_insert_with(&mut add_steps),
            };
            let dealer = [game.dealer_finishes, true].map(|it| compiler.dealer(hand, it).0);
            openings[usize::from(Opening::number(up.index(), next.index()))] =
                Opening { first_steps, dealer, takes_second_card: second.is_some() };
        }
        Self { automaton: compiler.automaton, first_steps, openings }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Position {
    /// The turn has a number in [`Steps`], and its finished hands have left these bits.
    Seat {
        turn: u32,
        so_far: u8,
    },
    Dealer {
        hand: Hand,
        any_hand_live: bool,
    },
}

struct HandCompiler<'a> {
    game: &'a Game,
    steps: Steps<'a>,
    automaton: Automaton,
    states: FxHashMap<Position, usize>,
    distinct_states: FxHashMap<[CardTransition; RANKS], usize>,
}

fn ending(bits: u8) -> CardTransition {
    CardTransition::new(Automaton::START, IS_OVER | bits)
}

impl<'a> HandCompiler<'a> {
    fn new(game: &'a Game) -> Self {
        let (states, distinct_states) = Default::default();
        Self { game, steps: Steps::new(game), automaton: Automaton::new(), states, distinct_states }
    }

    fn start(&mut self, cards: FirstCards, showing: Showing) -> CardTransition {
        let step = self.steps.first(cards, showing, false);
        self.follow(step, 0)
    }

    fn follow(&mut self, step: Step, mut so_far: u8) -> CardTransition {
        let (turn, finished) = match step {
            Step::Played { turn, finished } => (turn, finished),
            Step::Fork(number) => {
                let StepFork { condition, branches, .. } = self.steps.forks[number as usize];
                return match branches.map(|step| self.follow(step, so_far)) {
                    [one, other] if one == other => one,
                    branches => self.automaton.add_fork(Fork { condition, branches }),
                };
            }
        };
        if finished != Steps::NO_BETS {
            let bets = &self.steps.finished[finished as usize];
            so_far |= IS_LIVE * u8::from(bets.is_any_live);
            so_far |= IS_TURNED_OVER * u8::from(bets.facts.is_turned_over(bets.is_any_live));
        }
        turn.map_or(ending(so_far), |turn| self.waiting(Position::Seat { turn, so_far }))
    }

    fn dealer(&mut self, hand: Hand, any_hand_live: bool) -> CardTransition {
        match self.game.rules.dealer_draws(hand, any_hand_live) {
            true => self.waiting(Position::Dealer { hand: hand.canonical(2), any_hand_live }),
            false => ending(0),
        }
    }

    fn waiting(&mut self, position: Position) -> CardTransition {
        if let Some(&state) = self.states.get(&position) {
            return CardTransition::new(state, 0);
        }
        let transitions = match position {
            Position::Seat { turn, so_far } => {
                self.steps.by_card(turn).map(|step| self.follow(step, so_far))
            }
            Position::Dealer { hand, any_hand_live } => {
                Rank::ALL.map(|card| self.dealer(hand.with(card), any_hand_live))
            }
        };
        let known = self.distinct_states.entry(transitions);
        let state = *known.or_insert_with(|| self.automaton.add_state(transitions));
        self.states.insert(position, state);
        CardTransition::new(state, 0)
    }
}
