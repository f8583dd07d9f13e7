//! This module reads the `[rules]` section of a config, but for the shoe.

use crate::blackjack::rules::HoleCard::{AllBetsLost, OriginalBetsOnly, Peek};
use crate::blackjack::rules::{
    Bonus21, Deck, DoubleOn, MAX_CHARLIE_CARDS, MAX_HANDS, MAX_REDOUBLES, Odds, Rules, Surrender,
    Switch,
};
use crate::config::{Diagnostic, Form, Reader, Value};

const MAX_PAYOUT: f64 = 100.0;
const GAME: &str = "rules.game";
const PAYOUT: &str = "rules.blackjack_pays";
pub(super) const DECK: &str = "rules.deck";
const BONUS: &str = "rules.bonus_21";
const SUITED: &str = "rules.suited_blackjack_pays";
const EXPOSED: &str = "rules.dealer_exposed";
const SWITCH: &str = "rules.switch";

/// These are all the rules of one game.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct HouseRules {
    pub rules: Rules,
    pub deck: Deck,
    pub blackjack_pays: f64,
}

/// Lists the named games, whose rules are the defaults of the other keys.
pub(super) fn named_games() -> [(&'static str, HouseRules); 5] {
    let usual = Rules::default();
    let game = |rules, blackjack_pays| HouseRules { rules, deck: Deck::Standard, blackjack_pays };
    let spanish_21 = Rules {
        bonus_21: Some(Bonus21 { decks: None }),
        surrender: Surrender::Late,
        player_21_wins: true,
        natural_beats_natural: true,
        double_on_any_cards: true,
        double_rescue: true,
        resplit_aces: true,
        hit_split_aces: true,
        double_split_aces: true,
        ..usual
    };
    let pushing_22 = Rules { dealer_22_pushes: true, hit_soft_17: true, ..usual };
    let free_bet = Rules { free_double: true, free_split: true, resplit_aces: true, ..pushing_22 };
    let double_exposure = Rules {
        dealer_exposed: true,
        dealer_wins_ties: true,
        natural_beats_natural: true,
        double_on: DoubleOn::NineToEleven,
        double_after_split: false,
        max_hands: 2,
        ..usual
    };
    let switch = Rules { switch: Some(Switch { natural_pays: Odds::EVEN }), ..pushing_22 };
    [
        ("blackjack", game(usual, 1.5)),
        ("spanish_21", HouseRules { deck: Deck::Spanish, ..game(spanish_21, 1.5) }),
        ("free_bet", game(free_bet, 1.5)),
        ("double_exposure", game(double_exposure, 1.0)),
        ("switch", game(switch, 1.0)),
    ]
}

impl HouseRules {
    /// The shoe has so many `decks`, unless it is infinite.
    pub fn read(reader: &mut Reader, decks: Option<u16>) -> Self {
        let usual = reader.choice(GAME, &named_games());
        let classic = read_classic(reader, &usual.rules);
        let blackjack_pays = read_odds(reader, PAYOUT, usual.blackjack_pays);
        let deck = reader.choice_or(
            DECK,
            &[("standard", Deck::Standard), ("spanish", Deck::Spanish)],
            usual.deck,
        );
        let usual =
            Rules { bonus_21: usual.rules.bonus_21.map(|_| Bonus21 { decks }), ..usual.rules };
        let bonuses = [("none", None), ("spanish", Some(Bonus21 { decks }))];
        let free_doubles = [("none", false), ("9 to 11", true), ("9-11", true)];
        let rules = Rules {
            player_21_wins: reader.switch("rules.player_21_wins", usual.player_21_wins),
            natural_beats_natural: reader
                .switch("rules.natural_beats_natural", usual.natural_beats_natural),
            double_on_any_cards: reader
                .switch("rules.double_on_any_cards", usual.double_on_any_cards),
            double_split_aces: reader.switch("rules.double_split_aces", usual.double_split_aces),
            redoubles: reader.integer(
                "rules.redoubles",
                usual.redoubles.into(),
                0..=MAX_REDOUBLES.into(),
            ) as u8,
            double_rescue: reader.switch("rules.double_rescue", usual.double_rescue),
            bonus_21: reader.choice_or(BONUS, &bonuses, usual.bonus_21),
            free_double: reader.choice_or("rules.free_double_on", &free_doubles, usual.free_double),
            free_split: reader.choice_or(
                "rules.free_split",
                &[("none", false), ("all_but_tens", true)],
                usual.free_split,
            ),
            dealer_exposed: reader.switch(EXPOSED, usual.dealer_exposed),
            dealer_wins_ties: reader.choice_or(
                "rules.ties",
                &[("push", false), ("dealer", true)],
                usual.dealer_wins_ties,
            ),
            switch: reader.switch(SWITCH, usual.switch.is_some()).then(|| Switch {
                natural_pays: in_twentieths(reader, PAYOUT, blackjack_pays).unwrap_or(Odds::EVEN),
            }),
            suited_blackjack_pays: read_prize(reader, SUITED),
            three_sevens_pay: read_prize(reader, "rules.three_sevens_pay"),
            ..classic
        };
        refuse_mixes(reader, &rules);
        Self { rules, deck, blackjack_pays }
    }

    /// Returns a key that needs real decks with their suits, if one is in force.
    pub fn key_that_needs_decks(&self) -> Option<&'static str> {
        let Rules { bonus_21, suited_blackjack_pays, .. } = self.rules;
        let keys = [
            (DECK, self.deck == Deck::Spanish),
            (BONUS, bonus_21.is_some()),
            (SUITED, suited_blackjack_pays.is_some()),
        ];
        keys.into_iter().find(|&(_, is_on)| is_on).map(|(key, _)| key)
    }
}

/// Yields the family's keys, each with a number that is zero in classic blackjack. These numbers are
/// in the keys of stored work.
pub(super) fn family_keys(rules: &Rules) -> impl Iterator<Item = (&'static str, u32)> {
    let Rules {
        hit_soft_17: _,
        dealer_22_pushes: _,
        hole_card: _,
        double_on: _,
        double_after_split: _,
        max_hands: _,
        resplit_aces: _,
        hit_split_aces: _,
        surrender: _,
        charlie: _,
        player_21_wins,
        natural_beats_natural,
        double_on_any_cards,
        double_split_aces,
        redoubles,
        double_rescue,
        bonus_21,
        free_double,
        free_split,
        dealer_exposed,
        dealer_wins_ties,
        switch,
        suited_blackjack_pays,
        three_sevens_pay,
    } = *rules;
    let twentieths = |odds: Option<Odds>| odds.map_or(0, |Odds(twentieths)| twentieths.into());
    [
        (SWITCH, twentieths(switch.map(|Switch { natural_pays }| natural_pays))),
        (EXPOSED, dealer_exposed.into()),
        (BONUS, bonus_21.map_or(0, |Bonus21 { decks }| decks.map_or(u32::MAX, u32::from))),
        ("rules.free_double_on", free_double.into()),
        ("rules.free_split", free_split.into()),
        ("rules.player_21_wins", player_21_wins.into()),
        ("rules.natural_beats_natural", natural_beats_natural.into()),
        ("rules.double_on_any_cards", double_on_any_cards.into()),
        ("rules.double_split_aces", double_split_aces.into()),
        ("rules.redoubles", redoubles.into()),
        ("rules.double_rescue", double_rescue.into()),
        ("rules.ties", dealer_wins_ties.into()),
        (SUITED, twentieths(suited_blackjack_pays)),
        ("rules.three_sevens_pay", twentieths(three_sevens_pay)),
    ]
    .into_iter()
}

/// Returns a key that takes the rules beyond classic blackjack, if one is in force.
pub(super) fn family_key(rules: &Rules) -> Option<&'static str> {
    family_keys(rules).find(|&(_, number)| number != 0).map(|(key, _)| key)
}

/// Refuses the rules, at `key` or at the named game that set it.
pub(super) fn refuse(reader: &mut Reader, key: &'static str, diagnostic: Diagnostic) {
    reader.reject_with(&[key, GAME], diagnostic);
}

fn read_classic(reader: &mut Reader, usual: &Rules) -> Rules {
    let double_on = [
        ("any", DoubleOn::Any),
        ("9 to 11", DoubleOn::NineToEleven),
        ("9-11", DoubleOn::NineToEleven),
        ("10 to 11", DoubleOn::TenToEleven),
        ("10-11", DoubleOn::TenToEleven),
        ("none", DoubleOn::None),
    ];
    let surrender = [
        ("none", Surrender::None),
        ("late", Surrender::Late),
        ("early", Surrender::Early),
        ("early_vs_ten", Surrender::EarlyVersusTen),
    ];
    let hole_card = [("peek", Peek), ("enhc", AllBetsLost), ("obo", OriginalBetsOnly)];
    Rules {
        hit_soft_17: reader.switch("rules.hit_soft_17", usual.hit_soft_17),
        double_on: reader.choice_or("rules.double_on", &double_on, usual.double_on),
        double_after_split: reader.switch("rules.double_after_split", usual.double_after_split),
        max_hands: reader.integer("rules.max_hands", usual.max_hands.into(), 1..=MAX_HANDS.into())
            as u8,
        resplit_aces: reader.switch("rules.resplit_aces", usual.resplit_aces),
        hit_split_aces: reader.switch("rules.hit_split_aces", usual.hit_split_aces),
        surrender: reader.choice_or("rules.surrender", &surrender, usual.surrender),
        hole_card: reader.choice_or("rules.hole_card", &hole_card, usual.hole_card),
        charlie: read_charlie(reader),
        dealer_22_pushes: reader.switch("rules.dealer_22_pushes", usual.dealer_22_pushes),
        ..*usual
    }
}

fn read_charlie(reader: &mut Reader) -> Option<u8> {
    const KEY: &str = "rules.charlie";
    let forms = [Form::Integer(0, 0), Form::Integer(5, MAX_CHARLIE_CARDS.into())];
    let cards = reader.read(KEY, &forms, "5, 6, 7, or 0 for no Charlie rule", |value| {
        value.as_integer(0..=0).or(value.as_integer(5..=MAX_CHARLIE_CARDS.into()))
    });
    Some(reader.shown(KEY, cards.map_or(0, i64::unsigned_abs)) as u8).filter(|&cards| cards > 0)
}

pub(super) fn parse_odds(value: &Value) -> Option<f64> {
    let odds = |text: &str| {
        let text = text.to_lowercase();
        let (win, stake) = text.split_once([':', '/']).or(text.split_once("to"))?;
        let [win, stake] =
            [win, stake].map(|part| part.trim().parse::<f64>().ok().filter(|&part| part > 0.0));
        Some(win? / stake?)
    };
    value.as_text().and_then(odds).or(value.as_number())
}

fn read_odds(reader: &mut Reader, key: &'static str, usual: f64) -> f64 {
    let expected = format_args!("odds such as \"3:2\", or a number above 0 and up to {MAX_PAYOUT}");
    let payout = reader.read(key, &[Form::Text, Form::AnyNumber], expected, |value| {
        parse_odds(value).filter(|&payout| payout > 0.0 && payout <= MAX_PAYOUT)
    });
    reader.shown(key, payout.unwrap_or(usual))
}

fn read_prize(reader: &mut Reader, key: &'static str) -> Option<Odds> {
    let expected = "odds such as \"2:1\", a number, or 0 for no such rule";
    let odds = reader.read(key, &[Form::Text, Form::AnyNumber], expected, |value| {
        parse_odds(value).filter(|&odds| odds >= 0.0)
    });
    let odds = Some(reader.shown(key, odds.unwrap_or(0.0))).filter(|&odds| odds > 0.0)?;
    in_twentieths(reader, key, odds)
}

/// A payout that is added to those of other hands must be a whole number of parts.
fn in_twentieths(reader: &mut Reader, key: &'static str, bets: f64) -> Option<Odds> {
    let odds = Odds::new(bets);
    if odds.is_none() {
        let (game, most) = (if key == PAYOUT { " in Switch" } else { "" }, Odds::MAX.bets());
        reader.reject(
            &[key],
            format!("`{key}`{game} is a multiple of 0.05 up to {most}, not {bets}"),
        );
    }
    odds
}

fn refuse_mixes(reader: &mut Reader, rules: &Rules) {
    let (key, cause) = if rules.dealer_exposed && rules.hole_card != Peek {
        (
            "rules.hole_card",
            format!("`{EXPOSED}` shows the hole card, so `rules.hole_card` must be \"peek\""),
        )
    } else if rules.surrenders_early() && rules.dealer_exposed {
        (
            "rules.surrender",
            format!("with `{EXPOSED}` a natural shows at once, so no surrender can come before it"),
        )
    } else if rules.surrenders_early() && rules.switch.is_some() {
        (
            "rules.surrender",
            format!(
                "with `{SWITCH}` the hands are made after the peek, so no surrender can come before it"
            ),
        )
    } else {
        return;
    };
    refuse(reader, key, Diagnostic::new(cause));
}
