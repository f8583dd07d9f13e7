//! One run of one study: joins the config, the engine and the report.

mod limits;
mod results;

use serde_json::{Map, Value as Json};

pub(crate) use results::{Summary, Unfinished};

use crate::config::{Document, InputError, Labels, Reader, Settings, Value, Variants};
use crate::engine::{Backend, Plan, Study, Variant};

/// A config whose every variant has been validated.
pub(crate) struct Run<S: Study> {
    pub name: String,
    pub labels: Labels,
    pub plan: Plan<S>,
    /// The config with its defaults filled in.
    pub resolved: Map<String, Json>,
    pub warnings: Vec<String>,
    headline_columns: Vec<&'static str>,
}

impl<S: Study<Settings: Settings>> Run<S> {
    /// Asks for every key of one variant.
    pub fn read_variant(reader: &mut Reader) -> Variant<S> {
        Variant {
            seed: reader.read_or("seed", 1, Value::unsigned),
            limits: limits::read::<S>(reader),
            settings: S::Settings::read(reader),
        }
    }

    pub fn new(document: &Document) -> Result<Self, InputError> {
        let name = document.name()?;
        let Variants { settings, labels, baseline, resolved, warnings } =
            Variants::expand(document, Self::read_variant)?;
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
            plan: Plan::new(settings, baseline),
            resolved,
            warnings,
            headline_columns: results::headline_columns::<S>(),
        })
    }
}

impl<S: Study> Run<S> {
    /// `chosen`, unless no variant has vector code to run on it.
    pub fn backend_that_plays(&self, chosen: Backend) -> Backend {
        let vectorized =
            self.plan.variants.iter().any(|variant| S::is_vectorized(&variant.settings));
        if vectorized { chosen } else { Backend::SCALAR }
    }
}
