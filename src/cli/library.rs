//! What the command line does, for Rust programs to call.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Failure, Listed, built_in};
use crate::blackjack::{BlackjackSolution, Edge};
use crate::config::{Complaint, Document, InputError, Settings, Source};
use crate::engine::Study;
use crate::monopoly::{Landing, MarkovChain};
use crate::run::{Run, Summary};
use crate::table::Cell;

/// A config, with the keys that the program takes. It is checked when it is used.
#[derive(Clone, Debug)]
pub struct Config {
    source: Arc<Source>,
    assignments: Vec<String>,
}

impl Config {
    /// The config in this text. Its paths are relative to the current folder.
    pub fn from_toml(text: &str) -> Self {
        let source = Source::of_text("config.toml", text, PathBuf::new());
        Self { source, assignments: Vec::new() }
    }

    /// The config in this file. Its paths are relative to the file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        let source = Source::read(path.as_ref()).map_err(Complaint::nowhere);
        Ok(Self { source: source.map_err(Error::input)?, assignments: Vec::new() })
    }

    /// Overrides a setting, as `--set` does.
    #[must_use]
    pub fn set(mut self, key: &str, value: impl fmt::Display) -> Self {
        self.assignments.push(format!("{key}={value}"));
        self
    }

    /// Solves a blackjack config of one variant. `game` may be left out.
    ///
    /// ```
    /// let config = simrun::Config::from_toml("rules.decks = 6");
    /// let solution = config.solve_blackjack()?;
    /// assert!((solution.ev() + 0.00406).abs() < 1e-5);
    /// assert_eq!(solution.play("11", "6"), Some("Dh"));
    /// assert!(config.set("rules.decks", 0).solve_blackjack().unwrap_err().is_bad_input());
    /// # Ok::<(), simrun::Error>(())
    /// ```
    pub fn solve_blackjack(&self) -> Result<BlackjackSolution, Error> {
        Ok(BlackjackSolution::new(&self.only_variant::<Edge>().map_err(Error::input)?))
    }

    /// Builds the chain of a Monopoly config of one variant. `game` may be left out.
    ///
    /// ```
    /// let chain = simrun::Config::from_toml("rules.square_effects = false").monopoly_chain()?;
    /// assert_eq!(chain.names()[0], "Go");
    /// assert!((chain.after_rolls(1)[7] - 1.0 / 6.0).abs() < 1e-12);
    /// assert!((chain.long_run()[24] - 1.0 / 40.0).abs() < 1e-12);
    /// # Ok::<(), simrun::Error>(())
    /// ```
    pub fn monopoly_chain(&self) -> Result<MarkovChain, Error> {
        Ok(MarkovChain::new(&self.only_variant::<Landing>().map_err(Error::input)?))
    }

    /// Runs every variant on rayon's current pool, and writes the results to `folder`. Work that is
    /// stored there is resumed. Nothing is printed.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// let text = "game = 'blackjack'\nsweep.rules.decks = [1, 8]";
    /// let results = simrun::Config::from_toml(text).set("simulation.rounds", 0).run(&folder)?;
    /// assert_eq!(results.variants(), ["decks=1", "decks=8"]);
    /// assert!(results.number("decks=8", "exact_diff").is_some_and(|diff| diff < 0.0));
    /// assert!(folder.path().join("summary.csv").exists());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run(&self, folder: impl AsRef<Path>) -> Result<Results, Error> {
        let (document, studies) = (self.document().map_err(Error::input)?, built_in::<()>());
        let study = Listed::choose(&studies, &document).map_err(Error)?;
        (study.execute_silently)(&document, folder.as_ref()).map_err(Error)
    }

    fn document(&self) -> Result<Document, InputError> {
        Document::parse(self.source.clone(), &self.assignments)
    }

    fn only_variant<S: Study<Settings: Settings>>(&self) -> Result<S::Settings, InputError> {
        let document = self.document()?;
        if document.names_a_game() {
            document.choose_study(&[(S::GAME, S::NAME)])?;
        }
        match <[_; 1]>::try_from(Run::<S>::new(&document)?.plan.variants) {
            Ok([variant]) => Ok(variant.settings),
            Err(all) => {
                let cause = format!("the config has {} variants, not one", all.len());
                Err(Complaint::new(cause).help("use `Config::run` for a sweep").nowhere())
            }
        }
    }
}

/// The summary of a finished [`Config::run`]. Its other tables are in the results folder.
pub struct Results {
    pub(super) variants: Vec<String>,
    pub(super) summary: Summary,
    pub(super) warnings: Vec<String>,
}

impl Results {
    /// The names of the variants, in config order.
    pub fn variants(&self) -> &[String] {
        &self.variants
    }

    /// A figure of `summary.csv`, such as `"ev"` or `"ev_se"`, if the variant has it.
    pub fn number(&self, variant: &str, column: &str) -> Option<f64> {
        let variant = self.variants.iter().position(|name| name == variant)?;
        Cell::as_number(self.summary.cell(variant, column))
    }

    /// What the program would have warned of.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// Why a [`Config`] could not be used. It displays as the program's own message.
pub struct Error(Failure);

impl Error {
    fn input(error: InputError) -> Self {
        Self(error.into())
    }

    /// Whether the config, a file that it names or the results folder is at fault. Nothing has then
    /// been written.
    pub fn is_bad_input(&self) -> bool {
        matches!(self.0, Failure::BadInput(_))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, formatter)
    }
}

/// The same message, so that it reads well from `unwrap` and from `main`.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}
