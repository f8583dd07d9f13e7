//! A turn is one seat's play, from its first cards to its last bet.
//!
//! It moves on in steps, each up to the next card that it needs. The plain round and the
//! kernel's compiler both take these steps, so the flow of play is written only here.

use super::{
    Action, Bet, DealerResult, Facts, Hand, HandEnding, Holding, HoleCard, Occurrence, Options,
    Rank, Rules, Showing, SuitChances, Suits,
};

/// A decision is a hand that waits for its player's choice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decision {
    pub holding: Holding,
    pub showing: Showing,
    pub options: Options,
}

/// A seat has the cards of one hand, or in Switch of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FirstCards {
    pub first: [Rank; 2],
    pub second: Option<[Rank; 2]>,
}

/// Returns two hands with their second cards swapped.
pub(crate) fn swapped([[one, two], [three, four]]: [[Rank; 2]; 2]) -> [[Rank; 2]; 2] {
    [[one, four], [three, two]]
}

/// This supplies all but the cards that a turn takes from outside the rules.
pub(crate) trait TurnInputs {
    /// Returns one of the decision's options, or `Stand`.
    fn action(&mut self, decision: Decision) -> Action;

    fn swaps(&mut self, hands: [[Rank; 2]; 2], showing: Showing) -> bool;

    /// Draws the suits of a hand. Between two cards, each `look` has a number of its own, below
    /// [`Turn::LOOKS`].
    fn suits(&mut self, chances: SuitChances, look: u8) -> Suits;

    fn finish(&mut self, bet: Bet);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Split {
    rank: Rank,
    /// The pair has made this many hands so far, and finished this many.
    hands: u8,
    finished: u8,
    /// These are the suits of the card in play, and of the pair's other card until that is.
    suits: [Suits; 2],
}

/// A turn waits for a card to its `holding`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Turn {
    pub holding: Holding,
    is_doubling: bool,
    split: Option<Split>,
    /// In Switch, this hand is played next.
    pub next: Option<Holding>,
    /// A dealer natural with no hole card meets these hands, and not those that were swapped away.
    is_original: bool,
}

impl Turn {
    pub const LOOKS: u8 = 4;

    /// Numbers one seat's look at suits apart from those of the other seats.
    #[inline(always)]
    pub fn look(seats_after: usize, look: u8) -> u8 {
        seats_after as u8 * Self::LOOKS + look
    }

    /// Makes the turn of a lone hand that has not been split.
    pub fn of(holding: Holding) -> Self {
        Self { holding, is_doubling: false, split: None, next: None, is_original: true }
    }

    #[inline]
    pub fn dealt(FirstCards { first, second }: FirstCards) -> Self {
        let dealt = |cards| Holding::dealt(Hand::of(cards));
        Self { next: second.map(dealt), ..Self::of(dealt(first)) }
    }

    /// Forgets the split that a hand came from, once it is the last and cannot be split again.
    pub fn essence(self) -> Self {
        let is_spent =
            |split: &Split| split.finished + 1 == split.hands && self.holding.hand.len() > 1;
        let spent = Split { rank: Rank::TEN, hands: 2, finished: 1, suits: Default::default() };
        Self { split: self.split.map(|split| if is_spent(&split) { spent } else { split }), ..self }
    }

    /// Separates the hand in play from the one that comes next, which has yet to be played.
    pub fn apart(self) -> (Self, Option<Self>) {
        let next = self.next.map(|next| Self { is_original: self.is_original, ..Self::of(next) });
        (Self { next: None, ..self }, next)
    }

    /// Bounds the hands that are still to be finished, but for the `next` one in Switch.
    pub fn most_hands_left(&self, rules: &Rules) -> u8 {
        self.split.map_or(1, |split| rules.hand_limit(split.rank).max(split.hands) - split.finished)
    }

    pub fn has_several_hands(&self) -> bool {
        self.split.is_some() || self.next.is_some()
    }
}

/// These are the rules, the dealer's cards and the inputs of one turn. Each step moves the turn
/// on in place, and returns whether it then waits for a card.
pub(crate) struct TurnSteps<'a, I> {
    pub rules: &'a Rules,
    pub showing: Showing,
    pub inputs: &'a mut I,
}

impl<I: TurnInputs> TurnSteps<'_, I> {
    /// Starts a turn that has been [dealt](Turn::dealt) these cards. `is_beaten` says that the dealer
    /// is known to have a natural.
    #[inline(always)]
    pub fn start(&mut self, turn: &mut Turn, cards: FirstCards, is_beaten: bool) -> bool {
        if is_beaten {
            for (holding, look) in [turn.holding].into_iter().chain(turn.next).zip(0..) {
                let bet = self.unplayed(holding, look);
                self.inputs.finish(bet);
            }
            return false;
        }
        if let Some(second) = cards.second {
            self.offer_swap(turn, [cards.first, second]);
        }
        self.play(turn)
    }

    fn offer_swap(&mut self, turn: &mut Turn, hands: [[Rank; 2]; 2]) {
        if !self.inputs.swaps(hands, self.showing) {
            return;
        }
        let may_have_natural = self.showing.up.natural_partner().is_some();
        if self.rules.hole_card == HoleCard::OriginalBetsOnly && may_have_natural {
            for (cards, look) in hands.into_iter().zip(2..) {
                self.keep_as_dealt(Holding::dealt(Hand::of(cards)), look);
            }
            turn.is_original = false;
        }
        let [one, other] = swapped(hands).map(|it| Holding::swapped(Hand::of(it)));
        (turn.holding, turn.next) = (one, Some(other));
    }

    #[inline(always)]
    pub fn take(&mut self, turn: &mut Turn, card: Rank) -> bool {
        turn.holding = self.rules.with_card(turn.holding, card, turn.is_doubling);
        turn.is_doubling = false;
        self.play(turn)
    }

    #[inline(always)]
    fn with_suits(&mut self, holding: Holding, look: u8) -> Holding {
        let suits = self.rules.suit_chances(holding).map(|it| self.inputs.suits(it, look));
        Holding { suits: suits.unwrap_or_default(), ..holding }
    }

    /// Returns the bet of a hand against a dealer natural. Only an early surrender is a choice.
    fn unplayed(&mut self, holding: Holding, look: u8) -> Bet {
        let (rules, holding) = (self.rules, self.with_suits(holding, look));
        let decision = rules.first_decision(holding, self.showing);
        let ending = rules.forced_ending(holding).unwrap_or_else(|| {
            let is_early = rules.precedes_peek(decision.options);
            match is_early && self.inputs.action(decision) == Action::Surrender {
                true => rules.giving_up(holding),
                false => rules.standing(holding.hand),
            }
        });
        rules.bet(holding, ending, true)
    }

    fn keep_as_dealt(&mut self, holding: Holding, look: u8) {
        let bet = self.unplayed(holding, look);
        let to_win = self.rules.payoff(bet, DealerResult::Natural).parts() + bet.at_risk;
        self.inputs.finish(Bet {
            ending: HandEnding::AsDealt,
            to_win,
            facts: Facts::default(),
            ..bet
        });
    }

    /// Goes on with a hand that has just got a card, or has just come up.
    #[inline(always)]
    pub fn play(&mut self, turn: &mut Turn) -> bool {
        let (rules, showing) = (self.rules, self.showing);
        let holding = self.with_suits(turn.holding, turn.next.is_some().into());
        turn.holding.suits = holding.suits;
        if let Some(ending) = rules.forced_ending(holding) {
            return self.end_hand(turn, ending);
        }
        let options = rules.options(holding, showing.up, turn.split.map_or(1, |it| it.hands));
        let action = self.inputs.action(Decision { holding, showing, options });
        self.act(turn, action)
    }

    #[inline(always)]
    pub fn act(&mut self, turn: &mut Turn, action: Action) -> bool {
        let (rules, holding) = (self.rules, turn.holding);
        if matches!(action, Action::Hit | Action::Double) {
            turn.is_doubling = action == Action::Double;
            return true;
        }
        if action == Action::Split
            && let Some(rank) = holding.hand.pair()
        {
            let first = Split { rank, hands: 1, finished: 0, suits: [holding.suits; 2] };
            let split = turn.split.unwrap_or(first);
            self.split_hand(turn, Split { hands: split.hands + 1, ..split });
            return true;
        }
        let gives_up = action == Action::Surrender;
        self.end_hand(
            turn,
            if gives_up { rules.giving_up(holding) } else { rules.standing(holding.hand) },
        )
    }

    fn split_hand(&self, turn: &mut Turn, split: Split) {
        turn.holding = self.rules.split_card(split.rank, split.finished == 0, split.suits[0]);
        turn.split = Some(split);
    }

    #[inline(always)]
    fn end_hand(&mut self, turn: &mut Turn, ending: HandEnding) -> bool {
        let original = turn.is_original && turn.split.is_none_or(|split| split.finished == 0);
        let bet = self.rules.bet(turn.holding, ending, original);
        let facts = bet.facts.with(Occurrence::Split, turn.split.is_some());
        self.inputs.finish(Bet { facts, ..bet });
        turn.has_several_hands() && self.next_hand(turn)
    }

    /// A new hand is played right after the one it came from, so the pair's other card comes up
    /// when it is the only one that waits.
    #[inline(never)]
    fn next_hand(&mut self, turn: &mut Turn) -> bool {
        match turn.split.map(|split| Split { finished: split.finished + 1, ..split }) {
            Some(split @ Split { hands, finished, suits: [_, other], .. }) if finished < hands => {
                let is_last = finished + 1 == hands;
                let suits = if is_last { [other, Suits::Mixed] } else { [Suits::Mixed, other] };
                self.split_hand(turn, Split { suits, ..split });
                true
            }
            _ => turn.apart().1.is_some_and(|next| {
                *turn = next;
                self.play(turn)
            }),
        }
    }
}

impl Rules {
    /// Returns the decision on a hand that has not been split.
    pub fn first_decision(&self, holding: Holding, showing: Showing) -> Decision {
        Decision { holding, showing, options: self.options(holding, showing.up, 1) }
    }

    /// Returns whether a choice among these options is made even if the dealer has a natural.
    pub fn precedes_peek(&self, options: Options) -> bool {
        options.surrender && self.surrenders_early()
    }
}
