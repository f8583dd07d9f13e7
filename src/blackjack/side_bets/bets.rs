//! These are the side bets. One more needs only its definition here, and a place in [`SIDE_BETS`].

use super::card::{ACE, Card, KING, QUEEN, Suit, are_suited, faces, hand_of};
use super::{DecidedBy, SideBet, Verdict};

/// Stored tallies list the bets in this order, so a new one goes at the end.
pub(crate) const SIDE_BETS: &[SideBet] = &[
    TWENTY_ONE_PLUS_3,
    PERFECT_PAIRS,
    LUCKY_LADIES,
    ROYAL_MATCH,
    MATCH_THE_DEALER,
    LUCKY_LUCKY,
    SUPER_SEVENS,
    OVER_13,
    UNDER_13,
    BUSTER,
    INSURANCE,
];

/// Takes whether each of a bet's outcomes applies, in their order.
fn first_of<const N: usize>(applies: [bool; N]) -> Option<Verdict> {
    Some(applies.iter().position(|&it| it).map_or(Verdict::Loses, Verdict::Wins))
}

const TWENTY_ONE_PLUS_3: SideBet = SideBet {
    name: "twenty_one_plus_3",
    title: "21+3",
    outcomes: &[
        ("suited_trips", 9.0),
        ("straight_flush", 9.0),
        ("trips", 9.0),
        ("straight", 9.0),
        ("flush", 9.0),
    ],
    decided_by: DecidedBy::Cards(|cards| {
        let three: [Card; 3] = *cards.first_chunk()?;
        let (flush, faces @ [low, middle, high]) = (are_suited(&three), faces(three));
        let straight = low + 1 == middle && middle + 1 == high || faces == [ACE, QUEEN, KING];
        first_of([low == high && flush, straight && flush, low == high, straight, flush])
    }),
    groups: &[3],
    notable_tens: Some(("king", |card| card.face == KING)),
};

const PERFECT_PAIRS: SideBet = SideBet {
    name: "perfect_pairs",
    title: "Perfect Pairs",
    outcomes: &[("perfect_pair", 25.0), ("colored_pair", 12.0), ("mixed_pair", 6.0)],
    decided_by: DecidedBy::Cards(|cards| {
        let [one, other] = *cards.first_chunk()?;
        let is_pair = one.face == other.face;
        first_of([one == other, is_pair && one.is_red() == other.is_red(), is_pair])
    }),
    groups: &[2],
    notable_tens: None,
};

const QUEEN_OF_HEARTS: Card = Card { face: QUEEN, suit: Suit::Hearts };

const LUCKY_LADIES: SideBet = SideBet {
    name: "lucky_ladies",
    title: "Lucky Ladies",
    outcomes: &[
        ("queen_hearts_pair_dealer_blackjack", 1000.0),
        ("queen_hearts_pair", 125.0),
        ("matched_20", 19.0),
        ("suited_20", 9.0),
        ("any_20", 4.0),
    ],
    decided_by: DecidedBy::Cards(|cards| {
        let two @ [one, other] = *cards.first_chunk()?;
        let (ladies, twenty) = (two == [QUEEN_OF_HEARTS; 2], hand_of(&two).total() == 20);
        let jackpot = ladies && hand_of(cards.get(2..4)?).is_two_card_21();
        first_of([jackpot, ladies, twenty && one == other, twenty && are_suited(&two), twenty])
    }),
    groups: &[2, 2],
    notable_tens: Some(("queen_of_hearts", |card| card == QUEEN_OF_HEARTS)),
};

const ROYAL_MATCH: SideBet = SideBet {
    name: "royal_match",
    title: "Royal Match",
    outcomes: &[("royal_match", 25.0), ("suited", 2.5)],
    decided_by: DecidedBy::Cards(|cards| {
        let two: [Card; 2] = *cards.first_chunk()?;
        first_of([are_suited(&two) && faces(two) == [QUEEN, KING], are_suited(&two)])
    }),
    groups: &[2],
    notable_tens: Some(("king_or_queen", |card| card.face >= QUEEN)),
};

const MATCH_THE_DEALER: SideBet = SideBet {
    name: "match_the_dealer",
    title: "Match the Dealer",
    outcomes: &[
        ("two_suited", 22.0),
        ("suited_and_unsuited", 15.0),
        ("one_suited", 11.0),
        ("two_unsuited", 8.0),
        ("one_unsuited", 4.0),
    ],
    decided_by: DecidedBy::Cards(|cards| {
        let [one, other, up] = *cards.first_chunk()?;
        let matches = u8::from(one.face == up.face) + u8::from(other.face == up.face);
        let suited = u8::from(one == up) + u8::from(other == up);
        first_of([(2, 2), (2, 1), (1, 1), (2, 0), (1, 0)].map(|it| it == (matches, suited)))
    }),
    groups: &[2, 1],
    notable_tens: None,
};

const LUCKY_LUCKY: SideBet = SideBet {
    name: "lucky_lucky",
    title: "Lucky Lucky",
    outcomes: &[
        ("suited_777", 200.0),
        ("suited_678", 100.0),
        ("any_777", 50.0),
        ("any_678", 30.0),
        ("suited_21", 15.0),
        ("any_21", 3.0),
        ("any_20", 2.0),
        ("any_19", 2.0),
    ],
    decided_by: DecidedBy::Cards(|cards| {
        let three: [Card; 3] = *cards.first_chunk()?;
        let (suited, total) = (are_suited(&three), hand_of(&three).total());
        let [sevens, run] = [[7, 7, 7], [6, 7, 8]].map(|it| it == faces(three));
        let [of_21, of_20, of_19] = [21, 20, 19].map(|it| it == total);
        first_of([
            suited && sevens,
            suited && run,
            sevens,
            run,
            suited && of_21,
            of_21,
            of_20,
            of_19,
        ])
    }),
    groups: &[3],
    notable_tens: None,
};

const SUPER_SEVENS: SideBet = SideBet {
    name: "super_sevens",
    title: "Super Sevens",
    outcomes: &[
        ("suited_777", 5000.0),
        ("any_777", 500.0),
        ("suited_77", 100.0),
        ("any_77", 50.0),
        ("first_7", 3.0),
    ],
    decided_by: DecidedBy::Cards(|cards| {
        let two @ [first, second] = *cards.first_chunk()?;
        let pair = first.face == 7 && second.face == 7;
        let (suited, three) = (pair && are_suited(&two), pair && cards.get(3)?.face == 7);
        first_of([suited && cards[3] == first, three, suited, pair, first.face == 7])
    }),
    groups: &[1, 1, 1],
    notable_tens: None,
};

const OVER_13: SideBet = SideBet {
    name: "over_13",
    title: "Over 13",
    outcomes: &[("over", 1.0)],
    decided_by: DecidedBy::Ranks(|cards| first_of([hand_of(cards.get(..2)?).points() > 13])),
    groups: &[2],
    notable_tens: None,
};

const UNDER_13: SideBet = SideBet {
    name: "under_13",
    title: "Under 13",
    outcomes: &[("under", 1.0)],
    decided_by: DecidedBy::Ranks(|cards| first_of([hand_of(cards.get(..2)?).points() < 13])),
    ..OVER_13
};

const BUSTER: SideBet = SideBet {
    name: "buster",
    title: "Buster",
    outcomes: &[
        ("bust_8_or_more", 250.0),
        ("bust_7", 50.0),
        ("bust_6", 12.0),
        ("bust_5", 4.0),
        ("bust_4", 2.0),
        ("bust_3", 2.0),
    ],
    decided_by: DecidedBy::DealerBust(|cards| Verdict::Wins(8_u8.saturating_sub(cards).into())),
    groups: &[],
    notable_tens: None,
};

const INSURANCE: SideBet = SideBet {
    name: "insurance",
    title: "Insurance",
    outcomes: &[("dealer_blackjack", 2.0)],
    decided_by: DecidedBy::Ranks(|cards| match cards.get(2)?.face {
        ACE => first_of([hand_of(cards.get(2..4)?).is_two_card_21()]),
        _ => Some(Verdict::NotOffered),
    }),
    groups: &[1, 1],
    notable_tens: None,
};
