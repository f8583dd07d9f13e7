//! The card has all that a counter must learn for one table, on a page to print.

use super::betting::Betting;
use super::settings::Counting;
use super::summary::KEY_COUNT;
use super::tables::{CountRow, MIN_PLOTTED, common_rows};
use crate::blackjack::rules::{Action, Rank};
use crate::blackjack::strategy::{
    BackCounting, Code, Column, Count, DeckEstimate, IndexPlay, Line, MAX_COUNT, NewShoe, OFFERS,
    Play, Rounding, System, first_offer,
};
use crate::blackjack::studies::chart_views::{chart_grids, guide_to_pages};
use crate::blackjack::studies::rule_words::rules_part;
use crate::study::Subject;
use crate::table::{Drawing, Patch, Plot, SheetEntry, SheetPart, Unit};

pub(super) fn plot(subject: &Subject<Counting>) -> Plot {
    let (variant, plays) = (subject.variant, subject.variant.analysis.index_plays());
    let (Counting { table, system, betting, .. }, chart) =
        (variant.settings, &variant.analysis.basic.chart);
    let insurance = plays.iter().find(|it| it.play == Play::Insurance).map(|it| it.index);
    let insurance = table.rules.offers_insurance(Rank::ACE).then_some(insurance);
    let parts = [
        rules_part(table),
        count_part(subject, system, insurance),
        bets_part(betting, &common_rows(variant, MIN_PLOTTED)),
    ];
    let (grids, legend) = chart_grids(chart, |line, up, patch| {
        let notes = plays.iter().filter_map(|it| deviation(it, line, up, chart.play(line, up)));
        Patch { notes: notes.collect(), ..patch }
    });
    let mut caption = "A small letter says what to do otherwise.".to_owned();
    if plays.iter().any(|it| it.play != Play::Insurance) {
        caption += " In a framed cell, S≥+4 means to stand at a count of +4 or more, and H<0 to hit below 0.";
    }
    caption.extend(guide_to_pages(chart).flat_map(|sentence| [" ", sentence]));
    let parts = parts.into_iter().filter(|part| !part.rows.is_empty()).collect();
    Plot::new("The card to print and learn", caption, Drawing::Card(parts, grids, legend))
}

/// Writes a count as players do: `+3`, `0` or `−1`.
pub(super) fn signed(count: impl Into<f64>) -> String {
    let count = count.into();
    format!("{}{}", if count > 0.0 { "+" } else { "" }, Unit::number(0).as_given(count))
}

fn words(
    rows: impl IntoIterator<Item = (&'static str, Option<String>)>,
) -> Vec<(String, Vec<SheetEntry>)> {
    let row = |(topic, text): (&str, Option<String>)| {
        Some((topic.to_owned(), vec![SheetEntry::Text(text?)]))
    };
    rows.into_iter().filter_map(row).collect()
}

/// `insurance` is `None` if it is never offered, and else has its index if it is ever taken.
fn count_part(
    subject: &Subject<Counting>,
    system: &System,
    insurance: Option<Option<Count>>,
) -> SheetPart {
    let mut tags: Vec<(f64, String)> =
        Rank::COLUMNS.iter().map(|it| (system.tags.points()[it.index()], it.to_string())).collect();
    if system.counts_red_sevens {
        let seven = Rank::SEVEN.index() - 1;
        tags.splice(seven..=seven, [(1.0, "red 7".to_owned()), (0.0, "black 7".to_owned())]);
    }
    tags.sort_by(|one, other| other.0.total_cmp(&one.0));
    let tags = tags.chunk_by(|one, next| one.0 == next.0).map(|alike| {
        let cards: Vec<&str> = alike.iter().map(|it| &*it.1).collect();
        (format!("Count {}", signed(alike[0].0)), vec![SheetEntry::Text(cards.join(", "))])
    });

    let cards = subject.variant.settings.table.dealing.composition.counts();
    let is_balanced = system.tags.are_balanced();
    let rounding = match system.rounding {
        Rounding::Floor => "down",
        Rounding::Truncate => "towards 0",
        Rounding::Nearest => "to the nearest",
    };
    let decks = match system.deck_estimate {
        DeckEstimate::Exact => "",
        DeckEstimate::Half => " (to the nearest half)",
        DeckEstimate::Whole => " (to the nearest whole one)",
    };
    let count = match is_balanced {
        true => format!("the running count over the decks unseen{decks}, rounded {rounding}"),
        false => "the running count".to_owned(),
    };
    let weight = f64::from(system.ace_weight) / 100.0;
    let aces =
        format!("for the bet, add {weight} for each ace beyond 4 to a deck among the unseen cards");
    let rest = words([
        ("Start at", Some(signed(system.in_points(system.running_count(&cards).into())))),
        ("Go by", Some(count)),
        ("Aces", (weight != 0.0).then_some(aces)),
        (
            "Key count",
            subject
                .figure(KEY_COUNT.name)
                .map(|it| format!("{}: the edge is yours from here", signed(it.value))),
        ),
        ("Pivot", (!is_balanced).then(|| signed(system.in_points(system.pivot)))),
        (
            "Insurance",
            insurance.map(|it| it.map_or("never".to_owned(), |it| format!("from {}", signed(it)))),
        ),
    ]);
    SheetPart::new("Count", &[], tags.chain(rest))
}

fn bets_part(betting: &Betting, rows: &[CountRow]) -> SheetPart {
    let bet = |row: &CountRow| match (row.bet > 0.0, row.own.spots) {
        (false, _) => "no bet".to_owned(),
        (true, 1) => betting.stakes.bet_text(row.bet),
        (true, spots) => format!("{spots} spots of {}", betting.stakes.bet_text(row.bet)),
    };
    let steps: Vec<&[CountRow]> = rows.chunk_by(|one, next| bet(one) == bet(next)).collect();
    let step = |(place, rows): (usize, &&[CountRow])| {
        let [low, high] = [0, rows.len() - 1].map(|it| signed(rows[it].own.count));
        let counts = match (place == 0, place + 1 == steps.len()) {
            (true, true) => "Any count".to_owned(),
            (true, false) => format!("{high} or less"),
            (false, true) => format!("{low} or more"),
            _ if low == high => low,
            _ => format!("{low} to {high}"),
        };
        (counts, vec![SheetEntry::Text(bet(&rows[0]))])
    };
    let of_back_counter = |BackCounting { enter_at, leave_below, new_shoe }| {
        let then = match new_shoe {
            NewShoe::Never => "and go on watching",
            NewShoe::OnLeaving => "for a new shoe",
            NewShoe::WhileWatching => "for a new shoe, even if only watching",
        };
        let leave =
            (leave_below > -MAX_COUNT).then(|| format!("below {}, {then}", signed(leave_below)));
        words([("Enter", Some(format!("at {}", signed(enter_at)))), ("Leave", leave)])
    };
    let entering = betting.attendance.back_counting.into_iter().flat_map(of_back_counter);
    let title = if betting.stakes.money.is_some() { "Bets" } else { "Bets, in units" };
    SheetPart::new(title, &[], entering.chain(steps.iter().enumerate().map(step)))
}

/// Writes when a play departs from the chart's `code`, if it is for this cell.
fn deviation(each: &IndexPlay, line: Line, column: Column, code: Code) -> Option<String> {
    let IndexPlay { play: Play::Hand { row, up, action, otherwise }, index } = *each else {
        return None;
    };
    if (line, column) != (row.into(), up) || action == otherwise {
        return None;
    }
    let letter = |action| match action {
        Action::Stand => 'S',
        Action::Hit => 'H',
        Action::Double => 'D',
        Action::Split => 'P',
        Action::Surrender => 'R',
    };
    let offer = OFFERS[first_offer(action, otherwise)];
    let chart_takes_offer = code.label().to_uppercase().contains(letter(offer));
    Some(match chart_takes_offer == (action == offer) {
        true => format!("{}<{}", letter(otherwise), signed(index)),
        false => format!("{}≥{}", letter(action), signed(index)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::blackjack::strategy::ChartRow;

    #[test]
    fn a_cell_says_when_to_depart_from_its_code() {
        let note = |code, action, otherwise, index| {
            let (row, up) = (ChartRow::Hard(15), Rank::TEN.into());
            deviation(
                &IndexPlay { play: Play::Hand { row, up, action, otherwise }, index },
                row.into(),
                up,
                code,
            )
        };
        let (stand, hit, surrender) = (Action::Stand, Action::Hit, Action::Surrender);
        assert_eq!(note(Code::SurrenderElseHit, stand, hit, 4).unwrap(), "S≥+4");
        assert_eq!(note(Code::SurrenderElseHit, surrender, hit, 0).unwrap(), "H<0");
        assert_eq!(note(Code::Stand, stand, hit, -1).unwrap(), "H<−1");
        assert_eq!(note(Code::SurrenderElseStand, stand, surrender, 2).unwrap(), "S≥+2");
    }
}
