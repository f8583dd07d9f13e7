//! This module reads the `[counting]` section of a config, and checks that the shoe can be counted.

use std::sync::Arc;

use super::betting::Betting;
use super::index_file::{self, VARIANT_KEY};
use super::published::{HI_LO, SYSTEMS, illustrious_18};
use super::removal::without;
use super::trips::Trips;
use crate::blackjack::kernel::MAX_CONTROLLED_CARDS;
use crate::blackjack::rules::{Deck, HoleCard, Rank, Rules};
use crate::blackjack::strategy::DeckEstimate::{Exact, Half, Whole};
use crate::blackjack::strategy::Rounding::{Floor, Nearest, Truncate};
use crate::blackjack::strategy::{Chart, Column, IndexPlay, MAX_COUNT, System, Tags};
use crate::blackjack::studies::settings::{TableSettings, parse_by_rank, read_variance_reduction};
use crate::blackjack::studies::side_bets::SideBets;
use crate::config::{Diagnostic, Form, Reader, Settings, Value};

const SYSTEM: &str = "counting.system";
const INDICES: &str = "counting.indices";
const TAGS: &str = "counting.tags";
const TEN_NUMBERS: &str = "a list of ten numbers, for A, 2 to 9 and T";

pub(crate) struct Counting {
    pub(super) table: TableSettings,
    pub(super) reduces_variance: bool,
    pub(super) system: System,
    /// This is `None` if there are no index plays.
    pub(super) indices: Option<IndexSettings>,
    pub(super) betting: Betting,
    pub(super) trips: Option<Trips>,
    pub(super) side_bets: SideBets,
}

pub(super) struct IndexSettings {
    /// This is `None` if the plays are to be generated.
    pub given: Option<Arc<Vec<IndexPlay>>>,
    /// This many rounds are surveyed, to find the plays and what they gain.
    pub rounds: u32,
}

impl IndexSettings {
    /// Returns these settings with the chart's own play wherever a file gave no `otherwise`.
    pub fn with_own_plays(&self, chart: &Chart, rules: &Rules) -> Self {
        let given = self.given.as_ref().map(|it| index_file::with_own_plays(it, chart, rules));
        Self { given: given.map(Arc::new), ..*self }
    }
}

impl Settings for Counting {
    fn read(reader: &mut Reader) -> Self {
        let table = TableSettings::read(reader);
        let system = read_system(reader, table.deck);
        check_shoe(reader, &table, &system);
        let reduces_variance = read_variance_reduction(reader, &table);
        let indices = read_indices(reader, &table.rules, &system);
        let (betting, trips) = (Betting::read(reader), Trips::read(reader));
        let side_bets = SideBets::read(reader, &table);
        Self { table, reduces_variance, system, indices, betting, trips, side_bets }
    }
}

fn read_system(reader: &mut Reader, deck: Deck) -> System {
    const DECK_ESTIMATE: &str = "counting.deck_estimate";

    let named =
        Tags::new(reader.choice(SYSTEM, &SYSTEMS), deck).expect("published tags are halves");
    let custom = reader
        .parse(TAGS, &[Form::List(&[Form::AnyNumber])], TEN_NUMBERS, |it| parse_tags(it, deck));
    let custom = custom.filter(|_| reader.prefers(TAGS, SYSTEM));
    if let Some(tags) = custom {
        reader.show(TAGS, format!("{:?}", tags.points()).replace(".0,", ",").replace(".0]", "]"));
    }
    let tags = custom.unwrap_or(named);
    let roundings = [("floor", Floor), ("truncate", Truncate), ("nearest", Nearest)];
    let estimates = [("exact", Exact), ("half", Half), ("whole", Whole)];
    let rounding = reader.choice("counting.rounding", &roundings);
    let deck_estimate = reader.choice(DECK_ESTIMATE, &estimates);
    let is_moot = deck_estimate != Exact || rounding != Floor && tags.steps_per_point == 1;
    if is_moot && !tags.are_balanced() {
        reader.warn(format!(
            "an unbalanced system goes by its running count, so `{DECK_ESTIMATE}` has no effect on it, \
            nor has `counting.rounding` unless its tags have fractions"
        ));
    }
    System { tags, rounding, deck_estimate }
}

fn parse_tags(value: &Value, deck: Deck) -> Result<Tags, Diagnostic> {
    let example = "Hi-Lo is [-1, 1, 1, 1, 1, 1, 0, 0, 0, -1]";
    let points = parse_by_rank(value, TEN_NUMBERS, "", example, Value::as_number)?;
    if points.iter().all(|&tag| tag == points[0]) {
        let cause = "gives every card the same tag, which tells nothing of the shoe";
        return Err(Diagnostic::new(cause));
    }
    Tags::new(points, deck).ok_or_else(|| {
        Diagnostic::new("must be multiples of one step of 0.01 or more, and at most 127 such steps")
            .help("round the tags, or scale them down")
    })
}

fn check_shoe(reader: &mut Reader, table: &TableSettings, system: &System) {
    const SHOE: [&str; 2] = ["table.shoe", "rules.decks"];
    let (composition, cards) = (table.dealing.composition, table.dealing.composition.counts());
    let mut removals = Rank::ALL.into_iter().filter_map(|rank| without(cards, rank));
    let is_short = removals.any(|fewer| table.rules.may_use_up(&fewer));
    if !composition.is_finite() {
        reader.reject(&SHOE, "an infinite deck never changes, so there is nothing to count");
    } else if composition.size() > MAX_CONTROLLED_CARDS {
        let cause = format!("the counting study takes up to {} decks", MAX_CONTROLLED_CARDS / 52);
        reader.reject(&SHOE, cause);
    } else if is_short {
        let cause = "with one card removed, one round could use up this shoe";
        reader.reject(&[SHOE[0], "rules.max_hands"], cause);
    } else if !system.tags.can_count(&cards) {
        let cause = "these tags are too large or too fine for a shoe of this size";
        reader.reject(&[TAGS, SHOE[0], SHOE[1]], cause);
    } else if !system.starts_in_range(&cards) {
        let cause = "with these tags the count of a fresh shoe is beyond the limit of";
        reader.reject(&[TAGS, SHOE[0], SHOE[1]], format!("{cause} ±{MAX_COUNT}"));
    }
}

fn read_indices(reader: &mut Reader, rules: &Rules, system: &System) -> Option<IndexSettings> {
    const ROUNDS: &str = "counting.index_rounds";
    const KEYWORDS: [&str; 3] = ["none", "illustrious18", "generated"];

    let source = reader.keyword_or_path(INDICES, &KEYWORDS, "an index file");
    let variant = reader.read(VARIANT_KEY, &[Form::Text], "the name of a variant", Value::as_text);
    reader.show(VARIANT_KEY, variant);
    let rounds = reader.integer(ROUNDS, 2_000_000, 100_000..=100_000_000);
    if variant.is_some() && KEYWORDS.contains(&source) {
        reader.warn(format!("`{VARIANT_KEY}` has no effect unless `{INDICES}` names a file"));
    }

    let given = match source {
        "none" => {
            if reader.is_given(ROUNDS) {
                reader.warn(format!("`{ROUNDS}` has no effect where `{INDICES}` is \"none\""));
            }
            return None;
        }
        "generated" => None,
        "illustrious18" if rules.dealer_exposed => {
            refuse_columns(reader, "the Illustrious 18 go", rules);
            return None;
        }
        "illustrious18" => {
            let is_classic = rules.is_classic() && system.tags.deck == Deck::Standard;
            if system.tags.points() != HI_LO
                || rules.hole_card == HoleCard::AllBetsLost
                || !is_classic
            {
                reader.warn("the Illustrious 18 are for Hi-Lo in classic blackjack with a hole card: \"generated\" indices suit any system and rules");
            }
            Some(Arc::new(illustrious_18(rules)))
        }
        _ => {
            let file = reader.table_file(INDICES, &KEYWORDS, ("indices", variant), |sheets| {
                index_file::parse(sheets, variant)
            })?;
            file.warning.iter().for_each(|warning| reader.warn(warning));
            let plays = file.plays.clone();
            if plays.iter().any(|each| !each.play.question().has_column(rules)) {
                refuse_columns(reader, &format!("plays in {source} go"), rules);
                return None;
            }
            if let Some(idle) = plays.iter().find(|each| !each.play.question().arises(rules)) {
                let [hand, up, action, _] = index_file::labels(idle.play);
                reader.warn(format!("the rules leave some plays of `{INDICES}` unused, such as {action} on {hand} against {up}"));
            }
            Some(plays)
        }
    };
    Some(IndexSettings { given, rounds })
}

/// Refuses plays that go by an up card where both of the dealer's cards show, or the other way round.
fn refuse_columns(reader: &mut Reader, subject: &str, rules: &Rules) {
    let cause = format!("{subject} {}", Column::mismatch(rules));
    reader.reject_with(
        &[INDICES],
        Diagnostic::new(cause).help("\"generated\" indices suit any rules"),
    );
}
