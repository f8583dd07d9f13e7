//! The master's style is all that was tuned: its network, and its weights for each kind of rival.

use std::sync::{Arc, LazyLock};

use super::characters::Mood;
use crate::monopoly::bots::expert::ExpertView;
use crate::monopoly::bots::expert::network::{HIDDEN, INPUTS, Network, Outlook, Scorer};
use crate::monopoly::bots::expert::weights::Weights;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Style {
    /// These are for rivals who never trade, who go by list prices, and who calculate.
    pub weights: [Weights; 3],
    pub network: Arc<Network>,
}

impl Style {
    pub fn tuned() -> Self {
        static TUNED: LazyLock<Style> = LazyLock::new(|| Style::read(include_str!("style.txt")));
        TUNED.clone()
    }

    /// Each line of the text has a label and then numbers: the weights, and then the network's rows.
    pub fn read(text: &str) -> Self {
        let words = text.lines().flat_map(|line| line.split(' ').skip(1));
        let mut numbers = words.map(|word| word.parse::<f64>().expect("tuning wrote a number"));
        let mut next = || numbers.next().expect("tuning wrote every number");
        let rows: Vec<[f64; 3]> = Weights::NAMES.iter().map(|_| [(); 3].map(|()| next())).collect();
        let weights = std::array::from_fn(|kind| {
            let mut weights = Weights::USUAL;
            weights.each().zip(&rows).for_each(|(weight, row)| *weight = row[kind]);
            weights
        });
        let scorer = |()| Scorer([(); INPUTS + 1].map(|()| [(); HIDDEN].map(|()| next() as f32)));
        Self { weights, network: Network([(); 2].map(scorer)).into() }
    }

    /// Writes the text that [`Self::read`] reads.
    #[cfg(any(test, feature = "tuning"))]
    pub fn text(mut self) -> String {
        let line = |label: &str, numbers: &mut dyn Iterator<Item = f64>| {
            numbers.fold(label.to_owned(), |line, number| format!("{line} {number:.4}")) + "\n"
        };
        let mut columns = self.weights.each_mut().map(Weights::each);
        let mut text = String::new();
        for name in Weights::NAMES {
            text += &line(name, &mut columns.iter_mut().filter_map(|it| it.next().copied()));
        }
        for (label, scorer) in ["own", "rival"].into_iter().zip(&self.network.0) {
            text.extend(scorer.0.map(|row| line(label, &mut row.into_iter().map(f64::from))));
        }
        text
    }

    /// Answers a question with the view that this style gives in this mood.
    pub fn apply<A>(
        &self,
        view: &ExpertView,
        mood: Mood,
        question: impl FnOnce(&ExpertView) -> A,
    ) -> A {
        let Mood { trade_chance, calculating_chance } = mood;
        let [no_trade, list_prices, calculating] = &self.weights;
        let weights =
            no_trade.towards(&list_prices.towards(calculating, calculating_chance), trade_chance);
        let outlook = Outlook { network: &self.network, trade_chance, calculating_chance };
        question(&view.with(&weights, Some(outlook)))
    }
}
