//! This module puts a game's rules into words, for those who will read its figures without the config.

use super::rule_settings::{HouseRules, family_keys, named_games};
use super::settings::TableSettings;
use super::terms::{JARGON, odds};
use crate::blackjack::exact::StrategyChoice;
use crate::blackjack::rules::{
    DealingRules, Deck, DoubleOn, HoleCard, Odds, Rules, ShoeComposition, Shuffle, Surrender,
};
use crate::table::{SheetEntry, SheetPart, plural};

pub(super) fn shoe_in_words(composition: ShoeComposition, deck: Deck) -> String {
    let noun = if deck == Deck::Spanish { "Spanish deck" } else { "deck" };
    match (deck.number_in(composition), composition) {
        (Some(decks), _) => plural(decks as usize, noun),
        (None, ShoeComposition::Finite(counts)) => {
            format!("{} cards: {}", composition.size(), counts.map(|it| it.to_string()).join(" "))
        }
        _ => format!("an infinite {noun}"),
    }
}

/// Names the game of the family that has just these of the family's rules, if one does.
pub(super) fn game_in_words(house: &HouseRules) -> Option<String> {
    let kind =
        |it: &HouseRules| (it.deck, Vec::from_iter(family_keys(&it.rules).map(|it| it.1 != 0)));
    let (name, _) = named_games().into_iter().find(|(_, game)| kind(game) == kind(house))?;
    (JARGON.term)("rules.game", &name.into())
}

/// Lists each topic with what the rules say of it.
pub(super) fn rules_in_words(house: &HouseRules) -> Vec<(&'static str, String)> {
    let Rules {
        hit_soft_17,
        dealer_22_pushes,
        hole_card,
        double_on,
        double_after_split,
        max_hands,
        resplit_aces,
        hit_split_aces,
        surrender,
        charlie,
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
    } = house.rules;
    let pays = |bets: f64| odds(bets).unwrap_or_else(|| format!("{bets} to 1"));
    let prize =
        |what: &str, odds: Option<Odds>| odds.map(|it| format!("{what} {}", pays(it.bets())));
    let always = |words: &str| Some(words.to_owned());
    let when = |is_on: bool, words: &str| is_on.then(|| words.to_owned());
    let either = |is_on: bool, on, off| always(if is_on { on } else { off });

    let natural = vec![
        Some(format!("pays {}", pays(house.blackjack_pays))),
        prize("suited", suited_blackjack_pays),
        when(natural_beats_natural, "beats the dealer's"),
    ];
    let dealer = vec![
        either(hit_soft_17, "hits soft 17", "stands on soft 17"),
        always(match hole_card {
            _ if dealer_exposed => "shows both cards",
            HoleCard::Peek => "peeks for a natural",
            HoleCard::AllBetsLost => "no hole card, and a natural takes all bets",
            HoleCard::OriginalBetsOnly => "no hole card, and a natural takes the original bet",
        }),
        when(dealer_22_pushes, "22 pushes"),
        when(dealer_wins_ties, "wins ties"),
    ];
    let totals = match double_on {
        DoubleOn::Any => Some("any total"),
        DoubleOn::NineToEleven => Some("9 to 11"),
        DoubleOn::TenToEleven => Some("10 or 11"),
        DoubleOn::None => None,
    };
    let cards = if double_on_any_cards { "any number of" } else { "two" };
    let double = totals.map_or(vec![always("not allowed")], |totals| {
        vec![
            Some(format!("{totals} of {cards} cards")),
            either(double_after_split, "after a split too", "not after a split")
                .filter(|_| max_hands > 1),
            when(free_double, "free on 9 to 11"),
            (redoubles > 0).then(|| plural(redoubles.into(), "redouble")),
            when(double_rescue, "with rescue"),
        ]
    });
    let split = match max_hands {
        1 => vec![always("not allowed")],
        _ => vec![
            Some(format!("to {max_hands} hands")),
            when(free_split, "free except tens"),
            either(resplit_aces, "aces may resplit", "aces split once").filter(|_| max_hands > 2),
            either(hit_split_aces, "split aces may hit", "split aces may not hit"),
            when(double_split_aces, "split aces may double"),
        ],
    };
    let surrender = vec![always(match surrender {
        Surrender::None => "not allowed",
        Surrender::Late => "late",
        Surrender::Early => "early",
        Surrender::EarlyVersusTen => "early, but not against an ace",
    })];
    let more = vec![
        when(switch.is_some(), "two hands, whose second cards may be swapped"),
        when(player_21_wins, "21 always wins"),
        when(bonus_21.is_some(), "Spanish 21 bonuses"),
        prize("7,7,7 pays", three_sevens_pay),
        charlie.map(|cards| format!("{cards} cards win")),
    ];
    let topics = ["Natural", "Dealer", "Double", "Split", "Surrender", "Also"];
    let words = [natural, dealer, double, split, surrender, more]
        .map(|parts| parts.into_iter().flatten().collect::<Vec<_>>().join("; "));
    topics.into_iter().zip(words).filter(|(_, words)| !words.is_empty()).collect()
}

/// Lists the shoe, the table, the rules and the strategy.
pub(super) fn rules_part(table: &TableSettings) -> SheetPart {
    let DealingRules { composition, shuffle, burn_cards, seats, is_face_down } = table.dealing;
    let shuffle = match shuffle {
        Shuffle::AfterCards(cut) => {
            format!("a cut card after {cut} of {} cards", composition.size())
        }
        Shuffle::AfterRounds(rounds) => {
            format!("a shuffle after {}", plural(rounds as usize, "round"))
        }
    };
    let more = [(burn_cards as usize, "burnt card"), (seats.others().into(), "other player")];
    let more = more.into_iter().filter(|it| it.0 > 0).map(|(number, noun)| plural(number, noun));
    let mut dealing: Vec<String> = [shuffle].into_iter().chain(more).collect();
    dealing.extend((seats.after > 0).then(|| format!("the player in seat {}", seats.before + 1)));
    dealing.extend(is_face_down.then(|| "dealt face down".to_owned()));
    let strategy = match table.strategy_choice {
        StrategyChoice::BestChart => "the best chart by totals".to_owned(),
        StrategyChoice::CompositionDependent => "the best play for the cards held".to_owned(),
        StrategyChoice::Chart(_) => "a chart from a file".to_owned(),
        StrategyChoice::StandsOn(total) => format!("hit below {total}"),
    };
    let mut rows = Vec::from_iter(game_in_words(&table.house_rules()).map(|it| ("Game", it)));
    rows.push(("Shoe", shoe_in_words(composition, table.deck)));
    rows.extend(composition.is_finite().then(|| ("Dealing", dealing.join("; "))));
    rows.extend((seats.own > 1).then(|| ("Spots", format!("{}, with equal bets", seats.own))));
    rows.extend(rules_in_words(&table.house_rules()).into_iter().chain([("Strategy", strategy)]));
    let rows = rows.into_iter().map(|(topic, it)| (topic.to_owned(), vec![SheetEntry::Text(it)]));
    SheetPart::new("Rules", &[], rows)
}
