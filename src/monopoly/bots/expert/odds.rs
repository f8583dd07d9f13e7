//! The exact chain gives these odds for a board and its rules, once for all games.

use crate::monopoly::board::{
    Board, Card, DeedKind, GameRules, Group, JailPolicy, Money, Movement, Space, Square,
    ThrowOutcome, Token,
};
use crate::monopoly::chain::{Chain, Landings, TurnFlows};

/// After this many turns, it hardly matters any more when a token left jail.
const TURNS_TO_FORGET: usize = 30;

pub(super) struct BoardOdds {
    /// These are the landings on each deed in one turn, in the long run.
    pub long_run: Vec<Landings>,
    /// The bank pays a player this much in one turn, net of what it takes.
    pub income: f64,
    /// Amounts are measured in the mean price of a deed, so that any currency plays alike.
    pub mean_price: f64,
    /// This is indexed by group.
    pub rent_curves: Vec<RentCurve>,
    /// This is indexed by the throws that a prisoner has missed.
    pub stay_effects: Vec<StayEffect>,
    /// This is indexed by [`start_number`], and then by deed.
    next_turns: Vec<Vec<Landings>>,
    squares: usize,
}

/// A rent curve says what building does for a full group.
pub(super) struct RentCurve {
    /// Each number of buildings earns this in an opponent's turn. Only a colour group has any.
    pub rents: Vec<f64>,
    pub streets: usize,
    /// This is the mean over the streets, and at least 1 so that it can divide.
    pub house_cost: f64,
}

/// The methods take numbers of buildings.
impl RentCurve {
    pub fn cost(&self, from: usize, to: usize) -> f64 {
        self.house_cost * (to - from) as f64
    }

    pub fn rent_per_cost(&self, from: usize, to: usize) -> f64 {
        (self.rents[to] - self.rents[from]) / self.cost(from, to)
    }

    /// Finds where to stop, at `most` or whole levels below, for the best rent per cost.
    pub fn best_run(&self, from: usize, most: usize) -> Option<usize> {
        let ends = (from + 1..=most).rev().step_by(self.streets);
        let rated = ends.map(|to| (self.rent_per_cost(from, to), to));
        rated.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, to)| to)
    }
}

/// Staying in jail changes a token's expectations by this much, against being free now.
pub(super) struct StayEffect {
    /// This is indexed by deed.
    pub landings: Vec<Landings>,
    pub income: f64,
    pub turns_in_jail: f64,
}

impl BoardOdds {
    pub fn new(movement: &Movement, rules: &GameRules, policy: JailPolicy, start: Square) -> Self {
        let board = &*movement.board;
        let chain = Chain::new(movement, policy);
        let shares = chain.long_run(start);
        let flows = chain.flows(&shares);
        let throws = flows.throws_per_turn();
        let long_run: Vec<_> = flows.landings.iter().map(|each| each.times(throws)).collect();
        let income_from = |(&token, share): (&Token, &f64)| {
            let misses = token.misses.filter(|_| policy == JailPolicy::Stay);
            share * income_of_throw(movement, rules, Token { misses, ..token })
        };
        let prices: Money = board.deeds.iter().map(|deed| deed.price).sum();

        let staying = Chain::new(movement, JailPolicy::Stay);
        let starts: Vec<_> = board.squares().map(Token::on).chain(movement.prisoners()).collect();
        let turns: Vec<TurnFlows> = starts.iter().map(|&token| staying.turn_from(token)).collect();
        Self {
            income: throws * chain.states().iter().zip(&shares).map(income_from).sum::<f64>(),
            mean_price: (prices as f64 / board.deeds.len() as f64).max(1.0),
            rent_curves: board.groups.iter().map(|it| rent_curve(board, it, &long_run)).collect(),
            stay_effects: stay_effects(movement, rules, &staying, &turns),
            next_turns: turns.into_iter().map(|turn| turn.landings).collect(),
            squares: board.spaces.len(),
            long_run,
        }
    }

    /// Returns a token's landings on each deed in its next turn. A prisoner throws for a double.
    pub fn next_turn(&self, token: Token) -> &[Landings] {
        &self.next_turns[start_number(token, self.squares)]
    }
}

/// Numbers the states that a turn can start in: first the squares, then the prisoners by misses.
fn start_number(token: Token, squares: usize) -> usize {
    token.misses.map_or(token.square.index(), |misses| squares + usize::from(misses))
}

/// Returns the mean of a throw's salary, taxes, fine and the money of its first card.
fn income_of_throw(movement: &Movement, rules: &GameRules, from: Token) -> f64 {
    let board = &*movement.board;
    let of_card = |card: Card, square: Square| match card {
        Card::Collect(amount) => amount,
        Card::Pay(amount) => -amount,
        _ => board.step_of(card, square).map_or(0, |step| rules.salary_for(step)),
    };
    let of_throw = |throw| {
        let ThrowOutcome::Moves { pays_fine, .. } = movement.apply_throw(&mut { from }, throw)
        else {
            return 0.0;
        };
        let step = board.forward(from.square, throw.total);
        let on_square = match movement.space(step.to) {
            Space::Tax(amount) => -amount as f64,
            Space::Card(deck) => {
                let cards = &board.decks[usize::from(deck)].cards;
                cards.iter().map(|&card| of_card(card, step.to) as f64).sum::<f64>()
                    / cards.len() as f64
            }
            _ => 0.0,
        };
        (rules.salary_for(step) - Money::from(pays_fine) * rules.jail_fine) as f64 + on_square
    };
    movement.rules.dice.throws().into_iter().map(|(throw, chance)| chance * of_throw(throw)).sum()
}

/// Builds the group up evenly, starting each level on the street that it helps most.
fn rent_curve(board: &Board, group: &Group, long_run: &[Landings]) -> RentCurve {
    let streets = group.deeds.len();
    let costs: Money = group.deeds.iter().map(|&deed| board.deeds[deed].house_cost).sum();
    let house_cost = (costs as f64 / streets as f64).max(1.0);
    if group.kind != DeedKind::Street {
        return RentCurve { rents: Vec::new(), streets, house_cost };
    }
    let rent =
        |deed: usize, level| long_run[deed].rent(board.rent(&board.deeds[deed], streets, level));
    let mut rents = vec![group.deeds.iter().map(|&deed| rent(deed, 0)).sum::<f64>()];
    for level in 0..group.top_level {
        let mut rises: Vec<f64> =
            group.deeds.iter().map(|&deed| rent(deed, level + 1) - rent(deed, level)).collect();
        rises.sort_by(|one, other| other.total_cmp(one));
        for rise in rises {
            rents.push(rents[rents.len() - 1] + rise);
        }
    }
    RentCurve { rents, streets, house_cost }
}

/// Returns the effect of staying, for each count of misses. [`start_number`] indexes `turns`.
fn stay_effects(
    movement: &Movement,
    rules: &GameRules,
    chain: &Chain,
    turns: &[TurnFlows],
) -> Vec<StayEffect> {
    let Some(jail) = movement.holding_jail() else { return Vec::new() };
    let (squares, deeds) = (movement.board.spaces.len(), movement.board.deeds.len());
    let incomes: Vec<f64> =
        chain.states().iter().map(|&token| income_of_throw(movement, rules, token)).collect();
    let stay = |misses: usize| {
        let landings = vec![Landings::default(); deeds];
        let mut effect = StayEffect { landings, income: 0.0, turns_in_jail: 0.0 };
        // All is linear in the distribution, so the difference of two can be followed as one.
        let mut weights = vec![0.0; turns.len()];
        (weights[squares + misses], weights[jail.index()]) = (1.0, -1.0);
        for _ in 0..TURNS_TO_FORGET {
            let before = std::mem::replace(&mut weights, vec![0.0; turns.len()]);
            for (turn, weight) in turns.iter().zip(before) {
                for (sum, more) in effect.landings.iter_mut().zip(&turn.landings) {
                    sum.add(more, weight);
                }
                for (state, &token) in chain.states().iter().enumerate() {
                    effect.income += weight * turn.throws_from_state[state] * incomes[state];
                    weights[start_number(token, squares)] += weight * turn.ends_in_state[state];
                }
            }
            effect.turns_in_jail += weights[squares..].iter().sum::<f64>();
        }
        effect
    };
    (0..movement.rules.jail_throws.into()).map(stay).collect()
}
