//! This module seats a learner at the table, and plays its rounds by the plain rules.

use arrayvec::ArrayVec;

use super::learner::{EpisodeStep, Learner};
use super::situation::{LearnerChoice, Situation};
use crate::blackjack::rules::{
    Action, DealingRules, Decision, Rank, Recipient, RoundInputs, Seat, Shoe, Showing, SuitChances,
    Suits,
};
use crate::blackjack::strategy::{ChartRow, Game};
use crate::engine::{Block, Generator};

/// A block is as many whole shoes as make this many rounds. It is small so that the curve starts
/// while there is still everything to learn.
pub(super) const ROUNDS_PER_BLOCK: u32 = 25;
/// A round asks whether to split two aces, and then has a choice at each total from 2 to 21.
const MAX_STEPS: usize = 21;

/// This is the table at which a learner plays.
pub(super) struct Practice {
    /// The game gives the rules, and how the other players play.
    pub game: Game,
    pub dealing: DealingRules,
}

impl Practice {
    /// Returns the number of rounds. The learner's random choices come from the block's generator
    /// 0, and the shoes from those after it.
    pub fn play_block(&self, learner: &mut impl Learner, block: &Block) -> u32 {
        let seats = self.dealing.seats;
        let mut generator = block.generator(0);
        let (mut rounds, mut shoes) = (0, 0);
        while rounds < ROUNDS_PER_BLOCK {
            shoes += 1;
            self.dealing.play_shoe(block.generator(shoes), |shoe| {
                let (game, generator, steps) = (&self.game, &mut generator, ArrayVec::new());
                let mut round =
                    PracticeRound { game, shoe, learner, generator, steps, has_split: false };
                let (payoff, _) = game.rules.play_round(seats, &mut round)[0];
                // A natural leaves no choice to learn from, so what it pays plays no part.
                round.learner.learn(&round.steps, f64::from(payoff.parts()) / 2.0);
                rounds += 1;
            });
        }
        rounds
    }
}

struct PracticeRound<'a, L> {
    game: &'a Game,
    shoe: &'a mut Shoe,
    learner: &'a mut L,
    generator: &'a mut Generator,
    steps: ArrayVec<EpisodeStep, MAX_STEPS>,
    has_split: bool,
}

impl<L: Learner> PracticeRound<'_, L> {
    fn choose(&mut self, situation: Situation) -> LearnerChoice {
        let choice = self.learner.choose(situation, self.generator);
        self.steps.push((situation, choice));
        choice
    }

    /// As in a chart, a pair is either split or played by its total.
    fn learners_action(&mut self, Decision { holding, showing, options }: Decision) -> Action {
        let (hand, up) = (holding.hand, showing.up);
        let total = ChartRow::of_total(hand);
        if self.has_split {
            // One payoff cannot say which hand earned it. So the hands of a split are played by
            // the learner's chart as it stands, and the split itself gets the credit.
            if options.split {
                return Action::Split;
            }
            return self.learner.total_code(total, up).preferences().action(options);
        }
        if options.split
            && let Some(rank) = hand.pair()
            && self.choose(Situation::plain(ChartRow::Pair(rank), up)) == LearnerChoice::SPLIT_PAIR
        {
            self.has_split = true;
            return Action::Split;
        }
        self.choose(Situation::plain(total, up).with(options)).action()
    }
}

impl<L: Learner> RoundInputs for PracticeRound<'_, L> {
    fn draw(&mut self, _: Recipient) -> Rank {
        self.shoe.draw()
    }

    fn swaps(&mut self, hands: [[Rank; 2]; 2], showing: Showing) -> bool {
        self.game.swaps.swaps(hands, showing)
    }

    fn suits(&mut self, _: Seat, chances: SuitChances, look: u8) -> Suits {
        chances.pick(self.shoe.suit_draw(look))
    }

    fn action(&mut self, seat: Seat, decision: Decision) -> Action {
        match seat {
            Seat::Player(_) => self.learners_action(decision),
            Seat::Other => self.game.basic_action(decision),
        }
    }
}
