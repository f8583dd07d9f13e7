//! How a study's results become the columns of the summary, other files, and text on the terminal.

use super::{FigureInfo, Shown};
use crate::engine::{Evaluation, Simulation};
use crate::table::{Figure, Table};

/// This names the figure that is a variant's headline less the baseline's.
pub(crate) const DIFF: &str = "diff";

/// Lays out what the engine has found. Nothing here may solve or play: such work is a follow-up.
pub(crate) trait Tabulate: Simulation {
    /// This key limits the work. Its last part names the unit of work, and a column.
    const WORK_KEY: &str = "simulation.rounds";
    /// This names the figure that [`Simulation::headline`] gives.
    const HEADLINE: &str;
    /// These are all the files that [`Self::tables`] and [`Self::documents`] may lead to.
    const FILES: &[&str];

    /// Lists all the numbers of the summary, but for the amount of work and [`DIFF`].
    fn figures() -> &'static [FigureInfo];

    /// Lists the figures of the summary that the terminal and the report's table show.
    fn shown() -> &'static [Shown];

    /// Lists the figures for a config that names one. A study that cannot list them in advance
    /// finds them from one variant.
    fn all_figures(&self) -> Vec<FigureInfo> {
        Self::figures().to_vec()
    }

    /// Names the figure that these settings are about, where that is not [`Self::HEADLINE`].
    fn usual_figure(&self) -> Option<&'static str> {
        None
    }

    /// Names the figure that shows what these `keys` change, where the headline would not.
    fn figure_of_sweep(_keys: &[&str]) -> Option<&'static str> {
        None
    }

    /// Says why the variant cannot have a figure, if its settings alone show that.
    fn lack_of(&self, _figure: &str) -> Option<String> {
        None
    }

    /// Returns the summary's figures that come before the amount of work and the headline.
    fn exact_figures(_variant: &Evaluation<Self>, _baseline: &Evaluation<Self>) -> Vec<Figure> {
        Vec::new()
    }

    /// Returns the summary's figures that come after the headline.
    fn simulated_figures(_variant: &Evaluation<Self>, _baseline: &Evaluation<Self>) -> Vec<Figure> {
        Vec::new()
    }

    /// Returns what a sequential study adds to `convergence.csv`, from the state at one point.
    fn curve_figures(_variant: &Evaluation<Self>, _state: &Self::Tally) -> Vec<Figure> {
        Vec::new()
    }

    /// Returns the variant's rows in the study's own CSV files.
    fn tables(variant: &Evaluation<Self>, baseline: &Evaluation<Self>) -> Vec<Table>;

    /// Returns the text that the variant called `name` adds to files that are not CSVs.
    fn documents(_variant: &Evaluation<Self>, _name: &str) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// Says what the results show to be wrong with the variant's settings. Variants with the same
    /// text share one warning.
    fn warnings(_variant: &Evaluation<Self>) -> Vec<String> {
        Vec::new()
    }

    /// Describes the baseline in detail for the terminal. `only` says that it is the only variant.
    fn close_up(baseline: &Evaluation<Self>, only: bool) -> Option<String>;

    /// Lists what a reader of this variant's simulated figures should know. Each is shown once.
    fn notes(&self) -> Vec<&'static str> {
        Vec::new()
    }
}
