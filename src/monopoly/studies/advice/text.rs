//! This module writes the advice as text, for the terminal and `advice.txt`.

use super::Variant;
use super::answers::{Answer, answers};
use super::panels::Panel;
use super::reasons::points;
use super::shortlist::Shortlist;

const WIDTH: usize = 100;
/// The margin is wide enough for a topic and its colon.
const MARGIN: &str = "       ";

/// Says who is taken to play on, and how much that matters.
pub(super) fn assumptions(variant: &Variant) -> String {
    let (players, me) = (variant.settings.games.players(), variant.settings.me());
    let mut text = format!(
        "It assumes that the rivals are {}, and that `{}` plays on for you.",
        Panel::Assumed.describe(players, me),
        players[me].bot
    );
    let chance = |panel: Panel| {
        let chance = variant.tally.against(panel).chance(me, Shortlist::OWN_PLAY)?;
        let chance = chance.in_percent(1).replace(' ', "\u{a0}");
        Some(format!("{chance}% against {} ones ({})", panel.name(), panel.describe(players, me)))
    };
    if let Some((weak, strong)) = chance(Panel::Weak).zip(chance(Panel::Strong)) {
        text += &format!(" Left to itself, it wins {weak} and {strong}.");
    }
    text
}

#[derive(Default)]
struct Text(String);

impl Text {
    fn write(&mut self, margin: &str, line: &str) {
        let indent = " ".repeat(margin.chars().count());
        let options =
            textwrap::Options::new(WIDTH).initial_indent(margin).subsequent_indent(&indent);
        self.0 += &(textwrap::fill(line, options).replace('\u{a0}', " ") + "\n");
    }

    fn write_answer(&mut self, answer: &Answer) {
        let topic = format!("{:1$}", format!("{}:", answer.topic().name()), MARGIN.len());
        self.write("", "");
        let Some(advised) = answer.advised() else { return self.write(&topic, &answer.reasons()) };
        self.write(&topic, &answer.words(advised));
        self.write(MARGIN, &answer.reasons());
        for outcome in answer.outcomes(Panel::Assumed) {
            let Some(chance) = outcome.win_chance else { continue };
            let mut line = answer.words(outcome.place);
            for (whose, diff) in [("", outcome.diff), ("partner\u{a0}", outcome.partner_diff)] {
                line.extend(diff.map(|diff| format!(" ({whose}{})", points(diff))));
            }
            let (value, error) = (100.0 * chance.value, 100.0 * chance.standard_error);
            self.write(&format!("{MARGIN}wins {value:5.1} ± {error:.1}%  "), &line);
        }
        self.write_everyone(answer);
        let (players, me) = (answer.variant.settings.games.players(), answer.variant.settings.me());
        for panel in Panel::ALL.into_iter().filter(|panel| !panel.is_assumed(players, me)) {
            if let Some((words, chance)) =
                answer.against(panel).zip(answer.wins(panel).chance(me, advised))
            {
                let (name, chance) = (panel.name(), chance.in_percent(1));
                self.write(MARGIN, &format!("Against {name} rivals it wins {chance}%. {words}"));
            }
        }
    }

    /// Gives each player's win chance with the deal and without.
    fn write_everyone(&mut self, answer: &Answer) {
        for (seat, [with, without, _]) in answer.everyone() {
            let (name, [with, without]) =
                (answer.variant.settings.player(seat), [with, without].map(|it| it.in_percent(1)));
            self.write(
                MARGIN,
                &format!("{name} wins {with}% with the trade, and {without}% without"),
            );
        }
    }
}

pub(super) fn text(variant: &Variant) -> String {
    let (mut text, me) = (Text::default(), variant.settings.player(variant.settings.me()));
    text.write("", &format!("Advice for {me}. {}", assumptions(variant)));
    answers(variant).iter().for_each(|answer| text.write_answer(answer));
    text.0
}
