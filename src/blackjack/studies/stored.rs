//! This module fixes the stored form of the working types inside blackjack's analyses and tallies.

use crate::blackjack::exact::{Analysis, DealerOdds, FirstHand, UpCardAnalysis};
use crate::blackjack::rules::{Action, RANKS, Rank};
use crate::blackjack::strategy::{
    Chart, ChartColumn, ChartRow, Code, Column, Count, IndexPlay, Play,
};
use crate::engine::frozen;

// All three studies store an `Analysis`, and `learn` keeps one inside its tally too. So a change to a
// struct below raises a layout in all three, and each must upgrade what it has stored.
frozen! { in_results:
    struct Analysis { chart: Chart, up_cards: [Option<(f64, UpCardAnalysis)>; RANKS] }
    struct UpCardAnalysis {
        ev_without_naturals: f64,
        winning_naturals: f64,
        bust: Option<(f64, f64)>,
        dealer: DealerOdds,
        cell_evs: Vec<Option<f64>>,
        first_hands: Vec<FirstHand>,
    }
    struct DealerOdds { chances: [f64; 8] }
    struct FirstHand { ranks: [u8; 2], evs: [Option<f64>; 5], action: Action }
    enum Action { Stand, Hit, Double, Split, Surrender }

    // A chart or an index play that a config gives is in a key in this form too.
    struct Chart { #[serde(with = "by_heading")] columns: Vec<ChartColumn> }
    enum ChartRow { Hard(u8), Soft(u8), Pair(Rank) }
    enum Code {
        Stand, Hit, DoubleElseStand, DoubleElseHit, SurrenderElseStand, SurrenderElseHit, Split,
        SurrenderElseSplit, SplitElseHit, NoSplit, AsUsual,
    }
    struct IndexPlay { play: Play, index: Count }
    enum Play { Insurance, Hand { row: ChartRow, up: Column, action: Action, otherwise: Action } }
}

/// A chart is stored as ten lists of codes. Where the dealer shows both cards, each list has the
/// three columns under its heading, in full and one after another.
mod by_heading {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{ChartColumn, Code, RANKS};
    use crate::blackjack::strategy::Line;

    pub fn serialize<S: Serializer>(columns: &[ChartColumn], to: S) -> Result<S::Ok, S::Error> {
        let mut lists: [Vec<Code>; RANKS] = Default::default();
        for (place, column) in columns.iter().enumerate() {
            lists[place % RANKS].resize(place / RANKS * Line::COUNT, Code::AsUsual);
            lists[place % RANKS].extend(&column.codes);
        }
        lists.serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<ChartColumn>, D::Error> {
        let lists = <[Vec<Code>; RANKS]>::deserialize(from)?;
        let block =
            |block| lists.iter().filter_map(move |list| list.chunks(Line::COUNT).nth(block));
        let codes = (0..lists[0].len().div_ceil(Line::COUNT)).flat_map(block);
        Ok(codes.map(|codes| ChartColumn::of_codes(codes.to_vec())).collect())
    }
}
