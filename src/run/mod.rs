//! One run of one study: joins the config, the engine and the report.

mod comparison;
mod limits;
mod output;
mod page;
mod results;

use serde_json::{Map, Value as Json};

pub(crate) use results::{Summary, Unfinished};

use crate::config::{Document, InputError, Labels, Reader, Settings, Value, Variants};
use crate::engine::{Plan, Study, Variant};
use crate::report::Options;

/// A config whose every variant has been validated.
pub(crate) struct Run<S: Study> {
    pub name: String,
    pub labels: Labels,
    pub plan: Plan<S>,
    pub output: Options,
    /// The config with its defaults filled in.
    pub resolved: Map<String, Json>,
    pub warnings: Vec<String>,
    headline_columns: Vec<&'static str>,
}

impl<S: Study<Settings: Settings>> Run<S> {
    /// Asks for every key of one variant.
    pub fn read_variant(reader: &mut Reader) -> (Variant<S>, Options) {
        let variant = Variant {
            seed: reader.read_or("seed", 1, Value::unsigned),
            limits: limits::read::<S>(reader),
            settings: S::Settings::read(reader),
        };
        (variant, output::read(reader))
    }

    pub fn new(document: &Document) -> Result<Self, InputError> {
        let name = document.name()?;
        let Variants { settings, labels, baseline, resolved, warnings } =
            Variants::expand(document, Self::read_variant)?;
        output::refuse_sweeps(&labels)?;
        let output = settings[baseline].1;
        let variants = settings.into_iter().map(|(variant, _)| variant).collect();
        let about = [
            ("game", S::GAME),
            ("study", S::NAME),
            ("name", &name),
            ("baseline", &labels.names[baseline]),
        ];
        let about = about.map(|(key, text)| (key.to_owned(), text.into()));
        let resolved = about.into_iter().chain(resolved).collect();
        Ok(Self {
            name,
            labels,
            plan: Plan::new(variants, baseline),
            output,
            resolved,
            warnings,
            headline_columns: results::headline_columns::<S>(),
        })
    }
}

impl<S: Study> Run<S> {
    /// What a reader of the simulated figures should know.
    pub fn notes(&self) -> Vec<&'static str> {
        let mut notes = Vec::new();
        for variant in self.plan.variants.iter().filter(|variant| variant.limits.work > 0) {
            let on_errors = S::SEQUENTIAL.is_none().then_some("± is one standard error.");
            for note in on_errors.into_iter().chain(S::notes(&variant.settings)) {
                if !notes.contains(&note) {
                    notes.push(note);
                }
            }
        }
        notes
    }
}
