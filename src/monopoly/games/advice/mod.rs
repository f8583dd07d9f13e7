//! The `advice` study: what the expert would do in a position, checked by playing each
//! alternative out on the same dice.

mod questions;
mod results;
mod script;

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};

use questions::Question;
use script::Script;

use super::table::GameTable;
use super::{Games, GamesSettings, POSITION};
use crate::config::{Complaint, Reader, Settings, Value};
use crate::engine::{Block, Findings, HeadlineOfSums, Shown, Study, Tally};
use crate::monopoly::bots::Bots;
use crate::stats::{Batches, Estimate, UnitSums};
use crate::table::{Figures, Table};

const ADVICE_FILE: &str = "advice.txt";
const GAMES_PER_BLOCK: usize = 4;

pub(crate) struct Advice<B>(PhantomData<B>);

#[derive(Serialize)]
#[serde(bound = "")]
pub(crate) struct AdviceSettings<B> {
    games: GamesSettings<B>,
    /// The deed to appraise, if the config names one.
    deed: Option<usize>,
}

impl<B: Bots> Settings for AdviceSettings<B> {
    fn read(reader: &mut Reader) -> Self {
        const DEED: &str = "advice.deed";

        let games = GamesSettings::read_table(reader, Advice::<B>::NAME, true);
        if !reader.is_given(POSITION) {
            let complaint = Complaint::new(format!("advice needs a `{POSITION}`"));
            reader.reject_with(&["study"], complaint.help("give the path of a position file"));
        }
        let board = games.common.board();
        let for_sale = |value: &Value| {
            let deed = board.find_deed(value)?;
            match games.position.as_ref().and_then(|state| state.owner(deed)) {
                Some(owner) => {
                    Err(Complaint::new(format!("names a deed that player {owner} owns")))
                }
                None => Ok(deed),
            }
        };
        let deed = reader.read(DEED, for_sale);
        reader.show(DEED, deed.map(|deed| board.name(board.deeds[deed].square)));
        Self { games, deed }
    }
}

pub(crate) struct Consultation {
    table: GameTable,
    questions: Vec<Question>,
}

impl Consultation {
    fn new<B>(settings: &AdviceSettings<B>, landings: &[f64]) -> Self {
        let table = GameTable::new(&settings.games, landings);
        Self { questions: questions::ask(&table, settings.deed), table }
    }
}

/// What is counted of one game, in the order of a tally's sums.
#[derive(Clone, Copy)]
enum Measure {
    Game,
    Finished,
    Won,
    /// This and the next are less the same game's with the advised alternative.
    WonMore,
    PartnerWonMore,
}

const MEASURES: usize = Measure::PartnerWonMore as usize + 1;

/// The expert's own play, and then every question's alternatives.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct AdviceTally(Vec<UnitSums>);

impl AdviceTally {
    fn share(&self, place: usize, measure: Measure) -> Option<Estimate> {
        let sums = self.0.get(place)?;
        Estimate::of_share(sums.sum(measure as usize) as u64, sums.work())
    }

    fn mean(&self, place: usize, measure: Measure) -> Option<Estimate> {
        let mut weights = [0.0; MEASURES];
        weights[measure as usize] = 1.0;
        self.0.get(place)?.per_work(&weights)
    }
}

impl Tally for AdviceTally {
    fn merge(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), UnitSums::default());
        self.0.iter_mut().zip(&other.0).for_each(|(sums, more)| sums.merge(more));
    }

    fn work(&self) -> u64 {
        self.0.first().map_or(0, UnitSums::work)
    }

    fn headline_sums(&self) -> Vec<i64> {
        self.0.first().map_or(Vec::new(), UnitSums::headline_sums)
    }
}

impl<B: Bots> Study for Advice<B> {
    const GAME: &str = "monopoly";
    const NAME: &str = "advice";
    const VERSION: u32 = Games::<B>::VERSION;
    const WORK_KEY: &str = "simulation.games";
    const DEFAULT_WORK: u64 = 4000;
    const HEADLINE: &str = "win_chance";
    const HEADLINE_OF_SUMS: Option<HeadlineOfSums<Self>> =
        Some(|_, sums| sums[Measure::Won as usize] as f64 / sums[Measure::Game as usize] as f64);
    const SHOWN: &[Shown] = &[
        Shown::percent("win_chance", "win chance %", 1),
        Shown::percent("diff", "against baseline %", 1),
    ];
    const FILES: &[&str] = &["advice.csv", ADVICE_FILE];

    type Settings = AdviceSettings<B>;
    type Analysis = <Games<B> as Study>::Analysis;
    type Player = Consultation;
    type Tally = AdviceTally;

    fn analysis_key(settings: &AdviceSettings<B>) -> impl Serialize {
        Games::analysis_key(&settings.games)
    }

    fn work_key(settings: &AdviceSettings<B>) -> impl Serialize {
        (Games::work_key(&settings.games), settings.deed)
    }

    fn analyse(settings: &AdviceSettings<B>) -> Self::Analysis {
        Games::analyse(&settings.games)
    }

    fn prepare(settings: &AdviceSettings<B>, landings: &Self::Analysis) -> Consultation {
        Consultation::new(settings, landings)
    }

    fn play_block(Consultation { table, questions }: &Consultation, block: &Block) -> AdviceTally {
        type Winners = [Option<usize>; GAMES_PER_BLOCK];
        let play = |script: &Script| -> Winners {
            std::array::from_fn(|game| script.play(table, block, game))
        };
        let count = |winners: &Winners, advised: &Winners, partner: Option<usize>| {
            let measures = |game: usize| {
                let won = |games: &Winners, seat| i64::from(games[game] == Some(seat));
                let won_more = |seat| won(winners, seat) - won(advised, seat);
                let (finished, me) = (winners[game].is_some().into(), table.start.turn);
                [1, finished, won(winners, me), won_more(me), partner.map_or(0, won_more)]
            };
            let mut sums = UnitSums::default();
            sums.add_units::<MEASURES>(&std::array::from_fn::<_, GAMES_PER_BLOCK, _>(measures));
            sums
        };
        let unscripted = play(&Script::default());
        let mut tally = vec![count(&unscripted, &unscripted, None)];
        for question in questions {
            let played: Vec<_> =
                question.alternatives.iter().map(|each| play(&each.script)).collect();
            tally.extend(played.iter().map(|winners| count(winners, &played[0], question.partner)));
        }
        AdviceTally(tally)
    }

    fn headline(_: &AdviceSettings<B>, tally: &AdviceTally, _: &Batches) -> Option<Estimate> {
        tally.share(0, Measure::Won)
    }

    fn exact_figures(_: &Findings<Self>, _: &Findings<Self>) -> Figures {
        Figures::new()
    }

    fn tables(variant: &Findings<Self>) -> Vec<Table> {
        vec![results::table(&Consultation::new(variant.settings, variant.analysis), variant.tally)]
    }

    fn documents(variant: &Findings<Self>, name: &str) -> Vec<(&'static str, String)> {
        let text = Self::close_up(variant, true).unwrap_or_default();
        vec![(ADVICE_FILE, format!("Variant {name}. {text}\n"))]
    }

    fn close_up(variant: &Findings<Self>, only: bool) -> Option<String> {
        only.then(|| {
            results::text(&Consultation::new(variant.settings, variant.analysis), variant.tally)
        })
    }

    fn notes(_: &AdviceSettings<B>) -> Vec<&'static str> {
        vec!["Win chances are of all games. A game that reaches `table.max_rounds` has no winner."]
    }
}
