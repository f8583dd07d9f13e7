//! The `learn` study takes a table's settings, and the `[learning]` section.

use super::policy_gradient::Rates;
use super::practice::ROUNDS_PER_BLOCK;
use crate::blackjack::rules::Shuffle;
use crate::blackjack::studies::rule_settings::{family_key, refuse};
use crate::blackjack::studies::seat_settings::SPOTS;
use crate::blackjack::studies::settings::TableSettings;
use crate::config::{Diagnostic, Reader, Settings};
use crate::table::Cell;

pub(crate) struct Learn {
    /// The table's strategy is the best chart, which is the yardstick and which other seats play.
    pub(super) table: TableSettings,
    pub(super) method: Method,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Method {
    QLearning { exploration: f64 },
    PolicyGradient(Rates),
}

impl Settings for Learn {
    fn read(reader: &mut Reader) -> Self {
        const VARIANCE_REDUCTION: &str = "simulation.variance_reduction";
        const ROUNDS_PER_SHOE: &str = "table.rounds_per_shoe";

        reader.switch(VARIANCE_REDUCTION, true);
        reader.set_aside(VARIANCE_REDUCTION, "in `learn`, whose figures are exact");
        let mut table = TableSettings::read(reader);
        if let Some(key) = family_key(&table.rules) {
            let diagnostic =
                Diagnostic::new(format!("`learn` plays only classic blackjack, without `{key}`"));
            refuse(reader, key, diagnostic.help("study = \"edge\" derives the chart of any game"));
        }
        if table.dealing.seats.own > 1 {
            reader.reject(&[SPOTS], format!("`learn` plays one spot, so `{SPOTS}` must be 1"));
        }
        table.ignore_face_down(reader, "in `learn`, where nobody counts cards");
        if !table.dealing.composition.is_finite() {
            reader.set_aside(ROUNDS_PER_SHOE, "where the deck is infinite");
            table.dealing.shuffle = Shuffle::AfterRounds(ROUNDS_PER_BLOCK);
        }
        for key in ["player.strategy", "player.stand_on"] {
            if reader.is_given(key) {
                let cause = format!("`{key}` does not apply to `learn`, which finds its own play");
                let help = "remove it, or score that strategy with study = \"edge\"";
                reader.reject_with(&[key], Diagnostic::new(cause).help(help));
            }
            reader.show(key, Cell::Empty);
        }
        Self { table, method: read_method(reader) }
    }
}

fn read_method(reader: &mut Reader) -> Method {
    const EXPLORATION: &str = "learning.exploration";
    const STEP_SIZE: &str = "learning.step_size";
    const ENTROPY_BONUS: &str = "learning.entropy_bonus";

    let by_gradient =
        reader.choice("learning.method", &[("q_learning", false), ("policy_gradient", true)]);
    let exploration = reader.number(EXPLORATION, 0.5, 0.0..=1.0);
    let step_size = reader.number(STEP_SIZE, 2.0, 0.001..=1000.0);
    let entropy_bonus = reader.number(ENTROPY_BONUS, 5.0, 0.0..=1000.0);
    if by_gradient {
        reader.set_aside(EXPLORATION, "on `policy_gradient`");
        Method::PolicyGradient(Rates { step_size, entropy_bonus })
    } else {
        reader.set_aside(STEP_SIZE, "on `q_learning`");
        reader.set_aside(ENTROPY_BONUS, "on `q_learning`");
        Method::QLearning { exploration }
    }
}
