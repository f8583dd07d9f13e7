//! The graph lists every holding that some rules can lead to, with all that each may do next.
//!
//! It is what the solver knows of the rules, so a new rule is solved as soon as it is played.

use std::cmp::Reverse;
use std::ops::Range;

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::{
    Bet, Hand, HandGraph, Holding, MAX_HANDS, Options, RANKS, Rank, Rules, ShoeComposition, Suits,
};

/// A node is a holding of two cards or more that is not bust.
pub(crate) struct Node {
    pub holding: Holding,
    /// This is the number of its cards in the graph of hands.
    pub hand: u16,
    /// A hand that ends by itself has no options. Splitting is never among them.
    pub options: Option<Options>,
    /// These are places in [`HoldingGraph::bets`]: as the hand stands or ends, and if it is given up.
    pub ending: u16,
    pub giving_up: u16,
    /// A double adds this many initial bets of real money.
    pub cost_of_double: u8,
    pub hits: Range<u32>,
    pub doubles: Range<u32>,
}

/// An edge is a card that does not bust the hand.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// This is a place in [`HoldingGraph::draws`].
    pub draw: u16,
    pub node: u32,
}

/// Nodes are in falling order of their hands' numbers, so each comes later than any that it leads to.
pub(crate) struct HoldingGraph {
    pub hands: &'static HandGraph,
    pub nodes: Vec<Node>,
    pub bets: Vec<Bet>,
    /// Each is a rank, and the chance of the suits that it makes.
    pub draws: Vec<(Rank, f64)>,
    /// These are the nodes of the first hands, each with the chance of its suits.
    pub first_hands: Vec<(usize, f64)>,
    rules: Rules,
    edges: Vec<Edge>,
    numbers: FxHashMap<Holding, u32>,
    /// Each card that a split can leave has the edges of its second cards.
    split_cards: FxHashMap<Holding, Range<u32>>,
}

type Edges = ArrayVec<Edge, { RANKS * Suits::ALL.len() }>;

impl HoldingGraph {
    pub fn new(rules: &Rules, composition: &ShoeComposition) -> Self {
        let hands = HandGraph::of(composition);
        let mut graph = Self {
            hands,
            nodes: Vec::with_capacity(2 * hands.hands().len()),
            bets: Vec::new(),
            draws: Rank::ALL.map(|card| (card, 1.0)).into(),
            first_hands: Vec::new(),
            rules: *rules,
            edges: Vec::new(),
            numbers: FxHashMap::with_capacity_and_hasher(hands.hands().len(), Default::default()),
            split_cards: FxHashMap::default(),
        };
        for (number, &hand) in hands.hands().iter().enumerate().filter(|it| it.1.len() == 2) {
            for (holding, chance) in with_suits(rules, Holding::dealt(hand)) {
                let node = graph.node(rules, holding, number);
                graph.first_hands.push((node as usize, chance));
            }
            graph.node(rules, Holding::swapped(hand), number);
        }
        for pair in Rank::ALL.into_iter().filter(|&pair| rules.hand_limit(pair) > 1) {
            for (Holding { suits, .. }, _) in with_suits(rules, Holding::dealt(Hand::of([pair; 2])))
            {
                for card in [true, false].map(|is_first| rules.split_card(pair, is_first, suits)) {
                    let edges = graph.edges_from(rules, card, hands.find(card.hand), false);
                    graph.split_cards.insert(card, edges);
                }
            }
        }
        graph.sort();
        graph
    }

    fn sort(&mut self) {
        let mut nodes: Vec<_> = self.nodes.drain(..).enumerate().collect();
        nodes.sort_by_cached_key(|(_, node)| Reverse(node.hand));
        let mut places = vec![0; nodes.len()];
        (0..).zip(&nodes).for_each(|(place, &(found, _))| places[found] = place);
        let numbers =
            self.edges.iter_mut().map(|edge| &mut edge.node).chain(self.numbers.values_mut());
        numbers.for_each(|node| *node = places[*node as usize]);
        self.first_hands.iter_mut().for_each(|(node, _)| *node = places[*node] as usize);
        self.nodes.extend(nodes.into_iter().map(|(_, node)| node));
    }

    /// Returns the holding that stands for this one, whose cards the graph of hands knows as `listed`.
    fn representative(&self, holding: Holding, listed: Hand) -> Holding {
        if self.rules.pays_on_cards(holding.hand) {
            holding
        } else {
            Holding { hand: listed, ..holding }
        }
    }

    fn node(&mut self, rules: &Rules, holding: Holding, hand: usize) -> u32 {
        let holding = self.representative(holding, self.hands.hands()[hand]);
        if let Some(&node) = self.numbers.get(&holding) {
            return node;
        }
        let forced = rules.forced_ending(holding);
        // Whatever may be done against an ace may be done against a ten.
        let options = forced.is_none().then(|| rules.options(holding, Rank::TEN, MAX_HANDS));
        let [hits, doubles] = [false, true].map(|is_doubling| {
            let is_allowed = options.is_some_and(|it| if is_doubling { it.double } else { it.hit });
            if is_allowed { self.edges_from(rules, holding, hand, is_doubling) } else { 0..0 }
        });
        let mut bet = |ending| place_in(&mut self.bets, rules.bet(holding, ending, true));
        let ending = bet(forced.unwrap_or(rules.standing(holding.hand)));
        let may_give_up = options.is_some_and(|options| options.surrender);
        let giving_up = if may_give_up { bet(rules.giving_up(holding)) } else { ending };
        let cost_of_double = rules.doubled(holding).real - holding.stake.real;
        let (hand, node) = (hand as u16, self.nodes.len() as u32);
        self.nodes.push(Node {
            holding,
            hand,
            options,
            ending,
            giving_up,
            cost_of_double,
            hits,
            doubles,
        });
        self.numbers.insert(holding, node);
        node
    }

    fn edges_from(
        &mut self,
        rules: &Rules,
        from: Holding,
        hand: usize,
        is_doubling: bool,
    ) -> Range<u32> {
        let mut edges = Edges::new();
        for (card, hand) in self.hands.successors(hand) {
            for (next, chance) in with_suits(rules, rules.with_card(from, card, is_doubling)) {
                let draw = match chance {
                    1.0 => card.index() as u16,
                    _ => place_in(&mut self.draws, (card, chance)),
                };
                edges.push(Edge { draw, node: self.node(rules, next, hand) });
            }
        }
        let first = self.edges.len() as u32;
        self.edges.extend(edges);
        first..self.edges.len() as u32
    }

    #[inline]
    pub fn edges(&self, range: &Range<u32>) -> &[Edge] {
        &self.edges[range.start as usize..range.end as usize]
    }

    /// The card must be one that [`Rules::split_card`] gives.
    pub fn second_cards(&self, card: Holding) -> &[Edge] {
        self.edges(&self.split_cards[&card])
    }

    /// Returns the node of a holding that the rules can lead to.
    pub fn find(&self, holding: Holding) -> usize {
        self.try_find(holding).expect("the rules lead to this holding")
    }

    pub fn try_find(&self, holding: Holding) -> Option<usize> {
        let listed = self.representative(holding, self.hands.representative(holding.hand));
        self.numbers.get(&listed).map(|&number| number as usize)
    }
}

/// Yields a hand that has just got a card with each of its suits, and their chances.
#[inline]
fn with_suits(rules: &Rules, holding: Holding) -> impl Iterator<Item = (Holding, f64)> + use<> {
    let chances = rules.suit_chances(holding);
    let all = Suits::ALL.into_iter().zip(chances.map_or([1.0, 0.0, 0.0], |it| it.0));
    let kinds = chances.map_or(1, |_| Suits::ALL.len());
    all.take(kinds).map(move |(suits, chance)| (Holding { suits, ..holding }, chance))
}

fn place_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> u16 {
    let place = list.iter().position(|known| *known == item).unwrap_or(list.len());
    list.extend((place == list.len()).then_some(item));
    place as u16
}
