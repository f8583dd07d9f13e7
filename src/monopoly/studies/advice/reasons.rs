//! This module says why an answer is given: what the action does, and what the games show of it.

use super::action::{Action, Deal, Step, cash_after};
use super::answers::{Answer, is_clear};
use super::panels::Panel;
use super::prices::{Limit, Prices};
use super::topic::Topic;
use super::{Advice, wording};
use crate::monopoly::board::{DeedKind, Money};
use crate::stats::Estimate;

/// Writes a difference in win chance, as in `+3.1 ± 0.9`.
pub(super) fn points(gain: Estimate) -> String {
    format!("{:+.1}\u{a0}±\u{a0}{:.1}", 100.0 * gain.value, 100.0 * gain.standard_error)
}

impl Answer<'_> {
    fn settings(&self) -> &Advice {
        self.variant.settings
    }

    pub fn words(&self, place: usize) -> String {
        self.settings().words(self.topic(), self.action(place))
    }

    /// Returns the reasons for the advised action, or why there is nothing to decide.
    pub fn reasons(&self) -> String {
        let Some(advised) = self.advised() else { return self.question.remark.clone() };
        let sentences = match self.topic() {
            Topic::Offer | Topic::Trade => [self.terms(), self.fairness(advised), self.range()],
            _ => [self.effect(advised), Some(self.question.remark.clone()), self.choice(advised)],
        };
        let sentences: Vec<String> = sentences
            .into_iter()
            .chain([self.verdict(), self.unfinished()])
            .flatten()
            .filter(|it| !it.is_empty())
            .collect();
        sentences.join(" ")
    }

    /// Says whether the advice holds against other rivals, or what does better there.
    pub fn against(&self, panel: Panel) -> Option<String> {
        let (advised, best) = (self.advised()?, self.best_against(panel)?);
        let gain = self.wins(panel).gain(self.settings().me(), best, advised)?;
        let words = self.words(best);
        Some(match self.gains(panel) {
            _ if best == advised => "The answer stands.".to_owned(),
            Some([_, other]) if gain.value <= 0.0 => {
                format!("The trade gives the partner {}, so the answer is: {words}.", points(other))
            }
            _ => format!("The answer is instead: {words} ({}).", points(gain)),
        })
    }

    fn effect(&self, place: usize) -> Option<String> {
        let (settings, board) = (self.settings(), self.settings().board());
        let cash = settings.position().players[settings.me()].cash;
        let raising =
            |cost| if cost > cash { " You may have to mortgage or sell for it." } else { "" };
        match self.action(place) {
            &Action::Decline { bid: bid @ 1.., .. } if self.topic() == Topic::Buy => {
                Some(format!("Then bid up to {bid} for it."))
            }
            &Action::Decline { deed, bid } if self.topic() == Topic::Bid => Some(format!(
                "This is for {}, if it is auctioned.{}",
                board.deed_name(deed),
                raising(bid)
            )),
            &Action::Buy(deed) => Some(raising(board.deeds[deed].price).trim().to_owned()),
            Action::Develop(steps) if !steps.is_empty() => Some(building(settings, steps)),
            Action::Jail { after, .. } if !after.is_empty() => {
                Some(format!("This comes after you {}.", wording::developments(board, after)))
            }
            _ => None,
        }
    }

    fn choice(&self, advised: usize) -> Option<String> {
        let (usual, field) = (self.question.usual?, self.question.field);
        let among = if field > 2 { format!(" from {field} candidates") } else { String::new() };
        (field > 1).then(|| match self.words(usual) {
            _ if usual == advised => format!("Play-outs chose it{among}, as the expert would."),
            words => format!(
                "Play-outs chose it{among}. By itself, the expert would {}.",
                as_verb(&words)
            ),
        })
    }

    fn terms(&self) -> Option<String> {
        let (settings, advised) = (self.settings(), self.advised()?);
        let (shown, deal) = self.deal()?;
        let terms = settings.words(Topic::Trade, self.action(shown));
        let field = self.question.field;
        let opening = match self.topic() {
            Topic::Offer => format!("The offer is to {terms}."),
            _ if shown == advised => format!("Of {}, this does most for both sides.", swaps(field)),
            _ => format!(
                "No fair trade was found among {}. The nearest is to {terms}.",
                swaps(field)
            ),
        };
        Some([opening].into_iter().chain(completions(settings, deal)).collect::<Vec<_>>().join(" "))
    }

    fn fairness(&self, advised: usize) -> Option<String> {
        let (shown, deal) = self.deal()?;
        let [own, other] = self.gains(Panel::Assumed)?;
        let partner = self.settings().player(deal.partner);
        let other_way = if deal.is_offer { "declining" } else { "waiting" };
        let label = match self.topic() == Topic::Trade && shown == advised {
            true if is_clear(own) && is_clear(other) => " The price is fair.",
            true => " The price is fair, though a gain is within its error.",
            false => "",
        };
        Some(format!(
            "Against {other_way}, it changes your win chance by {} points and {partner}'s by {}.{label}",
            points(own),
            points(other)
        ))
    }

    /// Gives the cash at which the ladder's deal is a gain to the player, and to both sides.
    fn range(&self) -> Option<String> {
        let prices = Prices::of(self)?;
        let (rungs, partner) = (&prices.ladder.rungs, self.settings().player(prices.deal.partner));
        let [own, other] = [0, 1].map(|side| prices.limit(side));
        // The payer gains by paying less or receiving more, and the payee the other way round.
        let side = |limit, who: &str, [paying, receiving]: [&str; 2]| match limit {
            Limit::Always => format!("{who} at any price that can be paid"),
            Limit::Never => format!("{who} at no price that can be paid"),
            Limit::At(Estimate { value, standard_error, .. }) => {
                let (verb, way) =
                    if value < 0.0 { ("receive", receiving) } else { ("pay", paying) };
                format!(
                    "{who} if you {verb} {way} than {:.0}\u{a0}±\u{a0}{standard_error:.0}",
                    value.abs()
                )
            }
        };
        let end = |limit, open: Money| match limit {
            Limit::Always => Some(open),
            Limit::Never => None,
            Limit::At(limit) => Some(limit.value.round() as Money),
        };
        let both = match end(other, rungs[0].0).zip(end(own, rungs[rungs.len() - 1].0)) {
            Some((low, high)) if low >= high => "At no price do both gain".to_owned(),
            Some((low @ 0.., high)) => format!("Both gain if you pay from {low} to {high}"),
            Some((low, high @ ..=0)) => {
                format!("Both gain if you receive from {} to {}", -high, -low)
            }
            Some((low, high)) => {
                format!("Both gain from where you receive {} to where you pay {high}", -low)
            }
            None => "At no price do both gain".to_owned(),
        };
        let own = side(own, "You gain", ["less", "more"]);
        let other = side(other, &format!("{partner} gains"), ["more", "less"]);
        Some(format!("{own}, and {other}. {both}."))
    }

    /// Warns if so many games have no winner that the limit on rounds may decide the answer.
    fn unfinished(&self) -> Option<String> {
        const MANY: f64 = 0.1;
        let outcomes = self.outcomes(Panel::Assumed);
        let rivalling = outcomes.iter().filter(|it| *it.action != Action::NeverTrade);
        let most = rivalling.filter_map(|it| Some(1.0 - it.finished?.value)).fold(0.0, f64::max);
        (most > MANY).then(|| {
            format!("Up to {:.0}% of the games do not end, and count as lost.", 100.0 * most)
        })
    }

    /// Says what the fresh games make of the advice, unless there was nothing to compare.
    fn verdict(&self) -> Option<String> {
        let outcomes = self.outcomes(Panel::Assumed);
        let diffs: Vec<Estimate> = outcomes.iter().filter_map(|outcome| outcome.diff).collect();
        let chosen = self.question.alternatives[0];
        let is_overruled = outcomes[0].place != chosen && self.topic() != Topic::Offer;
        if self.wins(Panel::Assumed).games() == 0 {
            return Some("No fresh games have checked it.".to_owned());
        }
        diffs.first()?;
        Some(if is_overruled {
            format!("Fresh games overruled the search, whose choice was: {}.", self.words(chosen))
        } else if diffs.iter().any(|&diff| diff.value > 0.0 && is_clear(diff)) {
            "The trade would win you more, but it is not fair to the partner.".to_owned()
        } else if diffs.iter().all(|&diff| is_clear(diff)) {
            "Fresh games confirm it.".to_owned()
        } else {
            "In fresh games, another choice does about as well.".to_owned()
        })
    }
}

fn swaps(count: usize) -> String {
    format!("{} played out", crate::table::plural(count, "swap"))
}

/// An action's words are an order, which reads as a verb after "would" but for this one.
fn as_verb(words: &str) -> &str {
    words.strip_prefix("do ").unwrap_or(words)
}

fn building(settings: &Advice, steps: &[Step]) -> String {
    let (board, mut state) = (settings.board(), settings.position().clone());
    let (cash, had_houses) = (cash_after(steps, board, &state), state.houses > 0);
    for step in steps {
        if let &Step::Build(deed) = step {
            state.set_level(board, deed, state.titles[deed].level + 1);
        }
    }
    let shortage = match had_houses && state.houses == 0 {
        true => " It takes the last houses, so no rival can build one.",
        false => "",
    };
    match settings.games.common.rules.building_auctions {
        true => format!(
            "It leaves you {cash} in cash, unless the last buildings go to auction, where your bot bids."
        ),
        false => format!("It leaves you {cash} in cash.{shortage}"),
    }
}

/// Names the colour groups that each side completes by the deal.
fn completions(settings: &Advice, deal: &Deal) -> Vec<String> {
    let (board, state) = (settings.board(), settings.position());
    let sides = [(settings.me(), &deal.get, &deal.give), (deal.partner, &deal.give, &deal.get)];
    let sentence = |(seat, gets, gives): (usize, &Vec<usize>, &Vec<usize>)| {
        let has = |deed: &usize| {
            gets.contains(deed) || state.owner(*deed) == Some(seat) && !gives.contains(deed)
        };
        let groups = board.groups.iter().filter(|group| group.kind == DeedKind::Street);
        let groups = groups
            .filter(|it| it.deeds.iter().all(has) && it.deeds.iter().any(|it| gets.contains(it)));
        let names: Vec<&str> = groups.map(|group| group.name.as_str()).collect();
        let who = if seat == settings.me() { "you".to_owned() } else { settings.player(seat) };
        (!names.is_empty()).then(|| format!("It completes {} for {who}.", names.join(" and ")))
    };
    sides.into_iter().filter_map(sentence).collect()
}
