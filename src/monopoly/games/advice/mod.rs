//! The `advice` study: what the expert would do in a position, checked by playing each
//! alternative out on the same dice.

mod portrayal;
mod questions;
mod results;
mod script;
mod tally;
mod wording;

use std::marker::PhantomData;

use serde::Serialize;

use questions::Question;
use tally::{AdviceTally, Measure};

use super::table::GameTable;
use super::{Games, GamesSettings, POSITION};
use crate::config::{Complaint, Reader, Settings, Value};
use crate::engine::{Block, Findings, HeadlineOfSums, Portrayal, Shown, Study};
use crate::monopoly::bots::Bots;
use crate::monopoly::bots::expert::EXPERT;
use crate::stats::{Batches, Estimate};
use crate::table::{Figures, Table};

const ADVICE_FILE: &str = "advice.txt";
/// Stored tallies follow the order of the alternatives. Raise this when those change.
const QUESTIONS_VERSION: u32 = 1;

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

impl<B: Bots> Study for Advice<B> {
    const GAME: &str = "monopoly";
    const NAME: &str = "advice";
    const VERSION: u32 = Games::<B>::VERSION;
    const WORK_KEY: &str = "simulation.games";
    const DEFAULT_WORK: u64 = 4000;
    const HEADLINE: &str = "win_chance";
    const HEADLINE_OF_SUMS: Option<HeadlineOfSums<Self>> =
        Some(|_, sums| sums[Measure::Won as usize] as f64 / sums[Measure::Game as usize] as f64);
    const PORTRAYAL: Option<Portrayal<Self>> = Some(portrayal::portrayal());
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
        // The questions are the built-in expert's, even if a user's bot has taken its name.
        (Games::work_key(&settings.games), settings.deed, EXPERT, QUESTIONS_VERSION)
    }

    fn analyse(settings: &AdviceSettings<B>) -> Self::Analysis {
        Games::analyse(&settings.games)
    }

    fn prepare(settings: &AdviceSettings<B>, landings: &Self::Analysis) -> Consultation {
        Consultation::new(settings, landings)
    }

    fn play_block(consultation: &Consultation, block: &Block) -> AdviceTally {
        AdviceTally::of_block(consultation, block)
    }

    fn headline(_: &AdviceSettings<B>, tally: &AdviceTally, _: &Batches) -> Option<Estimate> {
        tally.share(AdviceTally::UNSCRIPTED, Measure::Won)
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
