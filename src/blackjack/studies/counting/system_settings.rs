//! This module reads the count system from `[counting]`, and checks that the shoe can be counted.

use super::published::{RED_7, SYSTEMS};
use super::removal::without;
use crate::blackjack::kernel::MAX_CONTROLLED_CARDS;
use crate::blackjack::rules::{Deck, Rank, RankCounts, SevenColours};
use crate::blackjack::strategy::DeckEstimate::{Exact, Half, Whole};
use crate::blackjack::strategy::Rounding::{Floor, Nearest, Truncate};
use crate::blackjack::strategy::{Count, MAX_COUNT, System, Tags};
use crate::blackjack::studies::settings::{TableSettings, parse_by_rank};
use crate::config::{Diagnostic, Form, Reader, Value};
use crate::table::Cell;

const SYSTEM: &str = "counting.system";
const TAGS: &str = "counting.tags";
const DECK_ESTIMATE: &str = "counting.deck_estimate";
const STARTING_COUNT: &str = "counting.starting_count";
const ACE_SIDE_COUNT: &str = "counting.ace_side_count";
const TEN_NUMBERS: &str = "a list of ten numbers, for A, 2 to 9 and T";

/// A starting count and its pivot stay within this, so that the counts around them are told apart.
const MAX_START: i64 = 100;
const MAX_ACE_WEIGHT: f64 = 10.0;

pub(super) fn read_system(reader: &mut Reader, table: &TableSettings) -> System {
    let (deck, cards) = (table.deck, table.dealing.composition.counts());
    let points = reader.choice(SYSTEM, &SYSTEMS);
    let named = Tags::new(points, deck).expect("published tags are halves");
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
    let (counts_red_sevens, ace_weight) =
        (custom.is_none() && points == RED_7, read_ace_weight(reader));
    let is_whole = tags.steps_per_point == 1 || counts_red_sevens;
    let is_moot = deck_estimate != Exact || rounding != Floor && is_whole;
    if is_moot && !tags.are_balanced() && ace_weight == 0 {
        reader.warn(format!(
            "an unbalanced system goes by its running count, so `{DECK_ESTIMATE}` has no effect on it, \
            nor has `counting.rounding` unless its tags have fractions"
        ));
    }
    // Red 7 starts at -2 x decks, so as to end on 0.
    let pivot = if counts_red_sevens { 0 } else { tags.usual_pivot() };
    let system = System { tags, rounding, deck_estimate, pivot, counts_red_sevens, ace_weight };
    let system = read_starting_count(reader, system, &cards);
    check_shoe(reader, table, &system);
    system
}

/// Returns the weight in hundredths.
fn read_ace_weight(reader: &mut Reader) -> i16 {
    let expected = format_args!("a weight from 0 to {MAX_ACE_WEIGHT}, such as 2 for Hi-Opt II");
    let weight =
        reader.read(ACE_SIDE_COUNT, &[Form::Number(0.0, MAX_ACE_WEIGHT)], expected, |value| {
            value.as_number().filter(|it| (0.0..=MAX_ACE_WEIGHT).contains(it))
        });
    let hundredths = (100.0 * weight.unwrap_or(0.0)).round();
    reader.show(ACE_SIDE_COUNT, hundredths / 100.0);
    hundredths as i16
}

fn read_starting_count(reader: &mut Reader, system: System, cards: &RankCounts) -> System {
    let start = reader.whole_or(STARTING_COUNT, None, -MAX_START..=MAX_START, "usual");
    if system.tags.are_balanced() {
        if start.is_some() {
            reader.set_aside(STARTING_COUNT, "on a balanced system, which goes by its true count");
        }
        reader.show(STARTING_COUNT, start.map(Cell::Integer));
        return system;
    }
    let Some(start) = start else { return system };
    let system = system.starting_at(start as Count, cards);
    let pivot = system.in_points(system.pivot);
    if pivot.abs() > MAX_START as f64 {
        let cause = format!(
            "`{STARTING_COUNT}` puts the pivot at {pivot}, beyond the limit of ±{MAX_START}"
        );
        reader.reject(&[STARTING_COUNT], cause);
    }
    system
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
    } else if system.counts_red_sevens && cards[Rank::SEVEN.index()] > SevenColours::MAX_SEVENS {
        reader.reject(&SHOE, format!("Red 7 takes up to {} decks", SevenColours::MAX_SEVENS / 4));
    } else if !system.can_count(&cards) {
        let cause = "these tags are too large or too fine for a shoe of this size";
        reader.reject(&[TAGS, SHOE[0], SHOE[1]], cause);
    } else if system.first_count(&cards).abs() >= MAX_COUNT {
        let cause = "with these tags the count of a fresh shoe is beyond the limit of";
        reader.reject(&[TAGS, SHOE[0], SHOE[1]], format!("{cause} ±{MAX_COUNT}"));
    }
}

/// Names a key that the shaders know nothing of, if it is in use.
pub(super) fn setting_without_shader(system: &System) -> Option<&'static str> {
    system
        .counts_red_sevens
        .then_some(SYSTEM)
        .or((system.ace_weight != 0).then_some(ACE_SIDE_COUNT))
}
