//! The `[rules]`, `[table]` and `[player]` sections of a config.

use serde::Serialize;

use super::card::{Counts, Pack, RANKS};
use super::chart_file;
use super::exact::{Player, Problem, may_run_out};
use super::kernel::{LuckScale, MOST_CONTROLLED_CARDS};
use super::round::MOST_SEATS;
use super::rules::{DoubleOn, HoleCard, LONGEST_CHARLIE, MOST_HANDS, Rules, Surrender};
use super::shoe::{Dealing, MOST_CARDS, Shuffle};
use super::tally::Stakes;
use crate::config::{Complaint, Kind, Reader, Settings, Value};
use crate::table::Cell;

const MOST_DECKS: u32 = MOST_CARDS / 52;
const MOST_ROUNDS_PER_SHOE: u32 = 10_000;
const MOST_OTHER_PLAYERS: u32 = MOST_SEATS as u32 - 1;
const HIGHEST_PAYOUT: f64 = 100.0;

/// A game of blackjack as one variant describes it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct TableSettings {
    pub rules: Rules,
    pub blackjack_pays: f64,
    pub dealing: Dealing,
    pub player: Player,
}

/// `simulation.variance_reduction`: whether luck is measured and taken off the results.
pub(crate) fn read_variance_reduction(reader: &mut Reader, table: &TableSettings) -> bool {
    const KEY: &str = "simulation.variance_reduction";
    let wanted = reader.switch(KEY, true);
    let possible = table.dealing.pack.size() <= MOST_CONTROLLED_CARDS;
    if wanted && !possible {
        reader.warn(format!("`{KEY}` takes shoes of up to {MOST_CONTROLLED_CARDS} cards: larger ones get the plain average"));
    }
    wanted && possible
}

impl TableSettings {
    pub fn problem(&self) -> Problem {
        Problem { pack: self.dealing.pack, rules: self.rules, player: self.player.clone() }
    }

    pub fn stakes(&self) -> Stakes {
        Stakes::new(self.blackjack_pays, LuckScale::new(&self.dealing.pack, self.blackjack_pays))
    }
}

impl Settings for TableSettings {
    fn read(reader: &mut Reader) -> Self {
        let decks = read_decks(reader);
        let rules = read_rules(reader);
        let blackjack_pays = reader.read_or("rules.blackjack_pays", 1.5, parse_payout);
        let pack = read_shoe(reader, &rules).unwrap_or(decks);
        Self {
            rules,
            blackjack_pays,
            dealing: read_dealing(reader, pack),
            player: read_player(reader),
        }
    }
}

fn read_decks(reader: &mut Reader) -> Pack {
    let decks =
        reader.read("rules.decks", |value| value.integer_or("infinite", 1..=MOST_DECKS.into()));
    let decks = decks.unwrap_or(Some(6));
    reader.show("rules.decks", decks.map_or("infinite".into(), Cell::Integer));
    decks.map_or(Pack::Infinite, |decks| Pack::decks(decks as u32))
}

fn read_rules(reader: &mut Reader) -> Rules {
    let usual = Rules::default();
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
    let hole_card = [
        ("peek", HoleCard::Peek),
        ("enhc", HoleCard::AllBetsLost),
        ("obo", HoleCard::OriginalBetsOnly),
    ];
    let parse_charlie = |value: &Value| {
        let cards = value.as_integer(0..=0).or(value.as_integer(5..=LONGEST_CHARLIE.into()));
        cards
            .map(i64::unsigned_abs)
            .ok_or_else(|| value.is_not("5, 6, 7, or 0 for no Charlie rule"))
    };
    Rules {
        hit_soft_17: reader.switch("rules.hit_soft_17", usual.hit_soft_17),
        double_on: reader.choice("rules.double_on", &double_on),
        double_after_split: reader.switch("rules.double_after_split", usual.double_after_split),
        max_hands: reader.integer("rules.max_hands", usual.max_hands.into(), 1..=MOST_HANDS.into())
            as u8,
        resplit_aces: reader.switch("rules.resplit_aces", usual.resplit_aces),
        hit_split_aces: reader.switch("rules.hit_split_aces", usual.hit_split_aces),
        surrender: reader.choice("rules.surrender", &surrender),
        hole_card: reader.choice("rules.hole_card", &hole_card),
        charlie: Some(reader.read_or("rules.charlie", 0, parse_charlie) as u8)
            .filter(|&cards| cards > 0),
        dealer_22_pushes: reader.switch("rules.dealer_22_pushes", usual.dealer_22_pushes),
    }
}

fn parse_payout(value: &Value) -> Result<f64, Complaint> {
    let odds = value.as_text().and_then(|text| {
        let text = text.to_lowercase();
        let (win, stake) = text.split_once([':', '/']).or(text.split_once("to"))?;
        let [win, stake] =
            [win, stake].map(|part| part.trim().parse::<f64>().ok().filter(|&part| part > 0.0));
        Some(win? / stake?)
    });
    let payout =
        odds.or(value.as_number()).filter(|&payout| payout > 0.0 && payout <= HIGHEST_PAYOUT);
    payout.ok_or_else(|| {
        value.is_not(&format!(
            "odds such as \"3:2\", or a number above 0 and up to {HIGHEST_PAYOUT}"
        ))
    })
}

/// A part-used or unusual shoe, if the config gives one instead of a number of decks.
fn read_shoe(reader: &mut Reader, rules: &Rules) -> Option<Pack> {
    let counts = reader
        .read("table.shoe", parse_counts)
        .filter(|_| reader.prefers("table.shoe", "rules.decks"))?;
    reader.show("rules.decks", Cell::Empty);
    reader.show("table.shoe", counts.map(|count| count.to_string()).join(" "));
    if may_run_out(&counts, rules) {
        let complaint = Complaint::new("`table.shoe` is so small that one round could use it up");
        reader
            .reject_with(&["table.shoe"], complaint.help("add cards, or lower `rules.max_hands`"));
    }
    Some(Pack::Finite(counts))
}

/// A list of ten `things`, each of which `parse` must accept. `limits` says what it does.
pub(super) fn parse_by_rank<T: Copy + Default>(
    value: &Value,
    things: &str,
    limits: &str,
    example: &str,
    parse: impl Fn(&Value) -> Option<T>,
) -> Result<[T; RANKS], Complaint> {
    let expected = format!("a list of ten {things}, for A, 2 to 9 and T");
    let items = match &value.kind {
        Kind::List(items) if items.len() == RANKS => items,
        _ => return Err(value.is_not(&expected).help(example)),
    };
    let mut by_rank = [T::default(); RANKS];
    for (parsed, item) in by_rank.iter_mut().zip(items) {
        *parsed = parse(item).ok_or_else(|| item.is_not(&format!("{expected}{limits}")))?;
    }
    Ok(by_rank)
}

fn parse_counts(value: &Value) -> Result<Counts, Complaint> {
    let limits = format!(", each from 0 to {MOST_CARDS}");
    let example = "one deck is [4, 4, 4, 4, 4, 4, 4, 4, 4, 16]";
    let counts = parse_by_rank(value, "counts", &limits, example, |item| {
        item.as_integer(0..=MOST_CARDS.into()).map(|count| count as u32)
    })?;
    match counts.iter().sum() {
        cards if MOST_CARDS < cards => {
            Err(Complaint::new(format!("has {cards} cards, over the limit of {MOST_CARDS}")))
        }
        _ => Ok(counts),
    }
}

fn read_dealing(reader: &mut Reader, pack: Pack) -> Dealing {
    const PENETRATION: &str = "table.penetration";
    const ROUNDS: &str = "table.rounds_per_shoe";
    const BURN: &str = "table.burn_cards";
    const OTHERS: &str = "table.other_players";

    let penetration = reader.read_or(PENETRATION, 0.75, parse_penetration);
    let rounds =
        reader.read(ROUNDS, |value| Ok(value.integer(1..=MOST_ROUNDS_PER_SHOE.into())? as u32));
    let burn_cards = reader.integer(BURN, 0, 0..=MOST_CARDS);
    let other_players = reader.integer(OTHERS, 0, 0..=MOST_OTHER_PLAYERS);
    let rounds = rounds.filter(|_| reader.prefers(ROUNDS, PENETRATION));
    if let Some(rounds) = rounds {
        reader.show(PENETRATION, Cell::Empty);
        reader.show(ROUNDS, u64::from(rounds));
    }

    if !pack.is_finite() {
        if let Some(key) = [PENETRATION, BURN, OTHERS].into_iter().find(|key| reader.is_given(key))
        {
            reader.warn(format!("`{key}` has no effect where the deck is infinite"));
        }
        let shuffle = rounds.map_or(Shuffle::INFINITE_DECK, Shuffle::AfterRounds);
        return Dealing { pack, shuffle, burn_cards: 0, other_players: 0 };
    }

    let size = pack.size();
    // The allowance keeps 0.55 x 100 cards from coming out a hair over 55.
    let cut = ((penetration * f64::from(size) - 1e-9).ceil() as u32).max(1);
    let fewest_cards = |rounds: u32| burn_cards + rounds * 2 * (other_players + 2);
    match rounds {
        Some(rounds) if fewest_cards(rounds) > size => {
            let needed = fewest_cards(rounds);
            let cause = format!(
                "`{ROUNDS}` = {rounds} takes at least {needed} cards at this table, but the shoe has {size}"
            );
            reader.reject(&[ROUNDS], cause);
        }
        Some(rounds) if may_empty_the_shoe(rounds * (other_players + 2), size - burn_cards) => {
            reader.warn(format!("with so many `{ROUNDS}` some shoes run out first, which lowers `ev` as a cut card does"));
        }
        None if burn_cards >= cut => {
            reader.reject(
                &[BURN],
                format!(
                    "`{BURN}` = {burn_cards} reaches the cut card, which comes after {cut} cards"
                ),
            );
        }
        _ => {}
    }
    let shuffle = rounds.map_or(Shuffle::AfterCards(cut), Shuffle::AfterRounds);
    Dealing { pack, shuffle, burn_cards, other_players: other_players as u8 }
}

/// A hand takes about 2.7 cards, give or take one. This allows four standard deviations.
fn may_empty_the_shoe(hands: u32, cards: u32) -> bool {
    2.7 * f64::from(hands) + 4.0 * f64::from(hands).sqrt() > f64::from(cards)
}

fn parse_penetration(value: &Value) -> Result<f64, Complaint> {
    let complaint = || value.is_not("a share of the shoe, above 0 and up to 1");
    match value.as_number() {
        Some(share) if share > 0.0 && share <= 1.0 => Ok(share),
        Some(percent) if (10.0..=100.0).contains(&percent) => Err(complaint()
            .help(format!("for {percent}%, write {} or \"{percent}%\"", percent / 100.0))),
        _ => Err(complaint()),
    }
}

fn read_player(reader: &mut Reader) -> Player {
    const STRATEGY: &str = "player.strategy";
    const STAND_ON: &str = "player.stand_on";
    const KEYWORDS: [&str; 2] = ["total", "composition"];

    let strategy =
        reader.read_or(STRATEGY, "total", |value| value.keyword_or_path(&KEYWORDS, "a chart file"));
    let player = match strategy {
        "total" => Player::BestChart,
        "composition" => Player::Composition,
        _ => reader
            .table_file(STRATEGY, &KEYWORDS, ("strategy", ""), chart_file::parse)
            .map_or(Player::BestChart, Player::Chart),
    };
    match reader
        .read(STAND_ON, |value| value.integer(2..=21))
        .filter(|_| reader.prefers(STAND_ON, STRATEGY))
    {
        Some(total) => {
            reader.show(STRATEGY, Cell::Empty);
            reader.show(STAND_ON, Cell::Integer(total));
            Player::StandsOn(total as u8)
        }
        None => player,
    }
}
