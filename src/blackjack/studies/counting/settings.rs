//! This module reads the settings of the `counting` study, and its index plays.

use std::sync::Arc;

use super::betting::Betting;
use super::index_file::{self, VARIANT_KEY};
use super::published::{HI_LO, illustrious_18};
use super::system_settings::read_system;
use crate::blackjack::rules::{Deck, HoleCard, Rules};
use crate::blackjack::strategy::{Chart, Column, IndexPlay, System};
use crate::blackjack::studies::settings::{TableSettings, read_variance_reduction};
use crate::blackjack::studies::side_bets::SideBets;
use crate::blackjack::studies::trips::Trips;
use crate::config::{Diagnostic, Form, Reader, Settings, Value};

const INDICES: &str = "counting.indices";
const BEST: &str = "counting.best_indices";
/// No game has more questions than this.
const MAX_BEST: i64 = 10_000;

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
    /// Each play is charged for the variance that it adds.
    pub is_risk_averse: bool,
    /// Only this many of the plays that gain most are kept.
    pub best: Option<u32>,
}

impl IndexSettings {
    /// Returns these settings with the chart's own play wherever a file gave no `otherwise`.
    pub fn with_own_plays(&self, chart: &Chart, rules: &Rules) -> Self {
        let given = self.given.as_ref().map(|it| index_file::with_own_plays(it, chart, rules));
        Self { given: given.map(Arc::new), ..*self }
    }

    pub fn depend_on_bets(&self) -> bool {
        self.is_risk_averse || self.best.is_some()
    }
}

impl Settings for Counting {
    fn read(reader: &mut Reader) -> Self {
        let mut table = TableSettings::read(reader);
        let system = read_system(reader, &table);
        let reduces_variance = read_variance_reduction(reader, &table);
        let indices = read_indices(reader, &table.rules, &system);
        let betting = Betting::read(reader, &table, &system);
        if indices.is_none() {
            table.ignore_face_down(
                reader,
                "without index plays, since all cards are seen by the next bet",
            );
        } else if table.dealing.seats.others() == 0 {
            table.ignore_face_down(reader, "with no other players");
        }
        let trips = Trips::read(reader, &betting.stakes, false);
        let side_bets = SideBets::read(reader, &table);
        Self { table, reduces_variance, system, indices, betting, trips, side_bets }
    }
}

fn read_indices(reader: &mut Reader, rules: &Rules, system: &System) -> Option<IndexSettings> {
    const ROUNDS: &str = "counting.index_rounds";
    const KEYWORDS: [&str; 4] = ["none", "illustrious18", "generated", "risk_averse"];

    let source = reader.keyword_or_path(INDICES, &KEYWORDS, "an index file");
    let variant = reader.read(VARIANT_KEY, &[Form::Text], "the name of a variant", Value::as_text);
    reader.show(VARIANT_KEY, variant);
    let rounds = reader.integer(ROUNDS, 2_000_000, 100_000..=100_000_000);
    let best = reader.whole_or(BEST, None, 1..=MAX_BEST, "all").map(|best| best as u32);
    if variant.is_some() && KEYWORDS.contains(&source) {
        reader.warn(format!("`{VARIANT_KEY}` has no effect unless `{INDICES}` names a file"));
    }

    let given = match source {
        "none" => {
            for key in [ROUNDS, BEST] {
                if reader.is_given(key) {
                    reader.warn(format!("`{key}` has no effect where `{INDICES}` is \"none\""));
                }
            }
            return None;
        }
        "generated" | "risk_averse" => None,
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
    Some(IndexSettings { given, rounds, is_risk_averse: source == "risk_averse", best })
}

/// Refuses plays that go by an up card where both of the dealer's cards show, or the other way round.
fn refuse_columns(reader: &mut Reader, subject: &str, rules: &Rules) {
    let cause = format!("{subject} {}", Column::mismatch(rules));
    reader.reject_with(
        &[INDICES],
        Diagnostic::new(cause).help("\"generated\" indices suit any rules"),
    );
}
