//! This module reads the shoe, and the `[table]` and `[player]` sections of a config.

use super::keys;
use super::rule_settings::{HouseRules, family_key};
use super::seat_settings::{self, FACE_DOWN, OTHER_PLAYERS, SEAT, read_face_down, read_seats};
use crate::blackjack::exact::{Analysis, Problem, StrategyChoice};
use crate::blackjack::kernel::{MAX_CONTROLLED_CARDS, SumWeights};
use crate::blackjack::rules::{
    DealingRules, Deck, MAX_CARDS, Prices, RANKS, RankCounts, Rules, Seats, ShoeComposition,
    Shuffle, Winnings,
};
use crate::blackjack::strategy::chart_file::ChartFile;
use crate::config::{Diagnostic, Form, Kind, Reader, Settings, Value};
use crate::engine::KeyBuilder;

const MAX_DECKS: u32 = MAX_CARDS / 52;
const MAX_ROUNDS_PER_SHOE: u32 = 10_000;
pub(super) const SHOE: &str = "table.shoe";

/// These settings are a game of blackjack as one variant describes it.
#[derive(Clone, Debug)]
pub(crate) struct TableSettings {
    pub rules: Rules,
    pub blackjack_pays: f64,
    pub deck: Deck,
    pub dealing: DealingRules,
    pub strategy_choice: StrategyChoice,
}

/// Reads whether luck is to be measured and taken off the results.
pub(crate) fn read_variance_reduction(reader: &mut Reader, table: &TableSettings) -> bool {
    const KEY: &str = "simulation.variance_reduction";
    let wanted = reader.switch(KEY, true);
    let possible = table.dealing.composition.size() <= MAX_CONTROLLED_CARDS;
    if wanted && !possible {
        reader.warn(format!("`{KEY}` takes shoes of up to {MAX_CONTROLLED_CARDS} cards: larger ones get the plain average"));
    }
    wanted && possible
}

impl TableSettings {
    pub fn problem(&self) -> Problem {
        Problem::new(self.dealing.composition, self.rules, self.strategy_choice.clone())
    }

    /// Adds all but the payout, on which only some tallies depend.
    pub fn add_to_work_key(&self, key: &mut KeyBuilder) {
        let Self { rules: _, strategy_choice: _, blackjack_pays: _, deck: _, dealing } = self;
        keys::add_problem(key, &self.problem());
        keys::add_dealing(key, dealing);
    }

    pub fn setting_without_shader(&self) -> Option<&'static str> {
        seat_settings::key_of(self.dealing.seats).or(family_key(&self.rules))
    }

    /// Only an index play can tell how the cards lie, so elsewhere both ways share their work.
    pub fn ignore_face_down(&mut self, reader: &mut Reader, circumstance: &str) {
        if std::mem::take(&mut self.dealing.is_face_down) {
            reader.set_aside(FACE_DOWN, circumstance);
        }
    }

    /// Returns the EV of one spot.
    pub fn exact_ev(&self, analysis: &Analysis) -> Option<f64> {
        self.problem().is_exact().then(|| analysis.ev(self.blackjack_pays))
    }

    pub(super) fn house_rules(&self) -> HouseRules {
        HouseRules { rules: self.rules, deck: self.deck, blackjack_pays: self.blackjack_pays }
    }

    /// Says in two or three words what the simulated figures are for.
    pub fn dealing_in_brief(&self) -> String {
        match self.dealing.shuffle {
            _ if !self.dealing.composition.is_finite() => "fresh shoe".to_owned(),
            Shuffle::AfterCards(_) => "cut card".to_owned(),
            Shuffle::AfterRounds(1) => "fresh shoe".to_owned(),
            Shuffle::AfterRounds(rounds) => format!("{rounds} rounds a shoe"),
        }
    }

    pub fn prices(&self) -> Prices {
        self.rules.prices(self.blackjack_pays)
    }

    /// Returns winnings in initial bets, as the number nearest to a decimal such as 0.35, which
    /// multiplying by the prices may not give.
    pub fn net_result(&self, Winnings { parts, naturals }: Winnings) -> f64 {
        let of_parts = f64::from(parts) / (1.0 / self.prices().part).round();
        match (parts, naturals) {
            (_, 0) => of_parts,
            (0, 1) => self.blackjack_pays,
            _ => ((of_parts + f64::from(naturals) * self.blackjack_pays) * 1e9).round() / 1e9,
        }
    }

    pub fn weights(&self) -> SumWeights {
        SumWeights::new(self.prices(), &self.dealing.composition)
    }
}

impl Settings for TableSettings {
    fn read(reader: &mut Reader) -> Self {
        let (HouseRules { rules, deck, blackjack_pays }, composition) =
            read_cards_and_rules(reader);
        if reader.is_in_force(SHOE) && rules.may_use_up(&composition.counts()) {
            let diagnostic =
                Diagnostic::new("`table.shoe` is so small that one round could use it up");
            reader.reject_with(&[SHOE], diagnostic.help("add cards, or lower `rules.max_hands`"));
        }
        let (dealing, strategy_choice) =
            (read_dealing(reader, composition, &rules), read_strategy(reader, &rules));
        Self { rules, blackjack_pays, deck, dealing, strategy_choice }
    }
}

/// The shoe may be of any size.
pub(super) fn read_cards_and_rules(reader: &mut Reader) -> (HouseRules, ShoeComposition) {
    let decks = reader.whole_or("rules.decks", Some(6), 1..=MAX_DECKS.into(), "infinite");
    let house = HouseRules::read(reader, decks.map(|decks| decks as u16));
    (house, read_shoe(reader, &house).unwrap_or(house.deck.shoe(decks.map(|it| it as u32))))
}

/// Reads a part-used or unusual shoe, if the config gives one instead of a number of decks.
fn read_shoe(reader: &mut Reader, house: &HouseRules) -> Option<ShoeComposition> {
    let forms = [Form::List(&[Form::Integer(0, MAX_CARDS.into())])];
    let counts = reader.parse(SHOE, &forms, TEN_COUNTS, parse_counts);
    let counts = counts.filter(|_| reader.prefers(SHOE, "rules.decks"))?;
    reader.show(SHOE, counts.map(|count| count.to_string()).join(" "));
    if let Some(key) = house.key_that_needs_decks() {
        let diagnostic =
            Diagnostic::new(format!("`{SHOE}` has only ranks, but `{key}` needs whole decks"));
        reader.reject_with(&[SHOE], diagnostic.help("give `rules.decks` instead"));
    }
    Some(ShoeComposition::Finite(counts))
}

const TEN_COUNTS: &str = "a list of ten counts, for A, 2 to 9 and T";

/// Reads the `expected` list of ten items. `limits` says in words which ones `parse` accepts.
pub(super) fn parse_by_rank<T: Copy + Default>(
    value: &Value,
    expected: &str,
    limits: &str,
    example: &str,
    parse: impl Fn(&Value) -> Option<T>,
) -> Result<[T; RANKS], Diagnostic> {
    let items = match &value.kind {
        Kind::List(items) if items.len() == RANKS => items,
        _ => return Err(value.is_not(expected).help(example)),
    };
    let mut by_rank = [T::default(); RANKS];
    for (parsed, item) in by_rank.iter_mut().zip(items) {
        *parsed = parse(item).ok_or_else(|| item.is_not(format!("{expected}{limits}")))?;
    }
    Ok(by_rank)
}

fn parse_counts(value: &Value) -> Result<RankCounts, Diagnostic> {
    let limits = format!(", each from 0 to {MAX_CARDS}");
    let example = "one deck is [4, 4, 4, 4, 4, 4, 4, 4, 4, 16]";
    let counts = parse_by_rank(value, TEN_COUNTS, &limits, example, |item| {
        item.as_integer(0..=MAX_CARDS.into()).map(|count| count as u32)
    })?;
    let cards: u32 = counts.iter().sum();
    if cards > MAX_CARDS {
        return Err(Diagnostic::new(format!("has {cards} cards, over the limit of {MAX_CARDS}")));
    }
    Ok(counts)
}

fn read_dealing(reader: &mut Reader, composition: ShoeComposition, rules: &Rules) -> DealingRules {
    const PENETRATION: &str = "table.penetration";
    const ROUNDS: &str = "table.rounds_per_shoe";
    const BURN: &str = "table.burn_cards";

    let penetration =
        reader.parse(PENETRATION, &[Form::AnyNumber], SHARE_OF_SHOE, parse_penetration);
    let penetration = reader.shown(PENETRATION, penetration.unwrap_or(0.75));
    let rounds = reader.whole(ROUNDS, None, 1..=MAX_ROUNDS_PER_SHOE.into());
    let burn_cards = reader.integer(BURN, 0, 0..=MAX_CARDS);
    let (seats, is_face_down) = (read_seats(reader), read_face_down(reader, rules));
    let rounds = rounds.filter(|_| reader.prefers(ROUNDS, PENETRATION)).map(|rounds| rounds as u32);

    if !composition.is_finite() {
        let idle =
            [PENETRATION, BURN, OTHER_PLAYERS, SEAT].into_iter().find(|key| reader.is_given(key));
        if let Some(key) = idle {
            reader.warn(format!("`{key}` has no effect where the deck is infinite"));
        }
        let shuffle = rounds.map_or(Shuffle::INFINITE_DECK, Shuffle::AfterRounds);
        let seats = Seats::ALONE.with_spots(seats.own);
        return DealingRules { composition, shuffle, burn_cards: 0, seats, is_face_down };
    }

    let size = composition.size();
    // The allowance keeps 0.55 x 100 cards from coming out a hair over 55.
    let cut = ((penetration * f64::from(size) - 1e-9).ceil() as u32).max(1);
    let hands = (seats.all() * rules.first_hands()) as u32 + 1;
    let min_cards = |rounds: u32| burn_cards + rounds * 2 * hands;
    match rounds {
        Some(rounds) if min_cards(rounds) > size => {
            let needed = min_cards(rounds);
            let cause = format!(
                "`{ROUNDS}` = {rounds} takes at least {needed} cards at this table, but the shoe has {size}"
            );
            reader.reject(&[ROUNDS], cause);
        }
        Some(rounds) if may_empty_the_shoe(rounds * hands, size - burn_cards) => {
            reader.warn(format!("with so many `{ROUNDS}` some shoes run out first, which lowers `ev` as a cut card does"));
        }
        None if burn_cards >= cut => {
            let cause = format!("reaches the cut card, which comes after {cut} cards");
            reader.reject(&[BURN], format!("`{BURN}` = {burn_cards} {cause}"));
        }
        _ => {}
    }
    let shuffle = rounds.map_or(Shuffle::AfterCards(cut), Shuffle::AfterRounds);
    DealingRules { composition, shuffle, burn_cards, seats, is_face_down }
}

/// A hand takes about 2.7 cards, give or take one. This allows four standard deviations.
fn may_empty_the_shoe(hands: u32, cards: u32) -> bool {
    2.7 * f64::from(hands) + 4.0 * f64::from(hands).sqrt() > f64::from(cards)
}

const SHARE_OF_SHOE: &str =
    "a share of the shoe, above 0 and up to 1, or the decks dealt as in \"4.5/6\"";

fn parse_penetration(value: &Value) -> Result<f64, Diagnostic> {
    let diagnostic = || value.is_not(SHARE_OF_SHOE);
    // The trade gives the decks that are dealt, of the decks in the shoe.
    let decks = |text: &str| {
        let (dealt, all) = text.split_once('/')?;
        let [dealt, all] = [dealt, all].map(|part| part.trim().parse::<f64>().ok());
        Some(dealt? / all?).filter(|&share| share <= 1.0)
    };
    match value.as_number().or_else(|| decks(value.as_text()?)) {
        Some(share) if share > 0.0 && share <= 1.0 => Ok(share),
        Some(percent) if (10.0..=100.0).contains(&percent) => Err(diagnostic()
            .help(format!("for {percent}%, write {} or \"{percent}%\"", percent / 100.0))),
        _ => Err(diagnostic()),
    }
}

fn read_strategy(reader: &mut Reader, rules: &Rules) -> StrategyChoice {
    const STRATEGY: &str = "player.strategy";
    const STAND_ON: &str = "player.stand_on";
    const KEYWORDS: [&str; 2] = ["total", "composition"];

    let strategy = reader.keyword_or_path(STRATEGY, &KEYWORDS, "a chart file");
    let context = ("strategy", rules.double_after_split);
    let parse = |sheets: &[_]| ChartFile::parse(sheets, rules.double_after_split);
    let is_file = !KEYWORDS.contains(&strategy);
    let file = is_file.then(|| reader.table_file(STRATEGY, &KEYWORDS, context, parse)).flatten();
    let choice = match strategy {
        "total" => StrategyChoice::BestChart,
        "composition" => StrategyChoice::CompositionDependent,
        _ => file
            .as_ref()
            .map_or(StrategyChoice::BestChart, |it| StrategyChoice::Chart(it.chart.clone())),
    };
    let total = reader.whole(STAND_ON, None, 2..=21).filter(|_| reader.prefers(STAND_ON, STRATEGY));
    if let Some(file) = file.filter(|_| total.is_none()) {
        file.warning.iter().for_each(|warning| reader.warn(warning));
        if let Err(diagnostic) = file.check(strategy, rules) {
            reader.reject_with(&[STRATEGY], diagnostic);
        }
    }
    total.map_or(choice, |total| StrategyChoice::StandsOn(total as u8))
}
