//! The studies that a config can name, and how a config becomes a [`Run`] of one.

use super::any_experiment::AnyExperiment;
use super::question::{Band, Builder, Figures, HEADLINE, Question, QuestionKeys, Trial, Varying};
use super::{Run, StudyInfo, misplaced, settings};
use crate::blackjack::{Counting, Edge, Learn};
use crate::config::{
    Diagnostic, Document, ForeignKey, InputError, Reader, Rereader, Schema, Settings, Variants,
    keys_of,
};
use crate::engine::{Experiment, Variant};
use crate::monopoly::{Advice, DeedValue, Games, Landing, NamedBot};
use crate::report::OutputOptions;
use crate::study::{Custom, ReportLayout, Study, Tabulate};

/// A game's first study is its default.
pub(crate) struct Catalog(Vec<Box<dyn CatalogEntry>>);

impl Catalog {
    /// Lists simrun's own studies, with a library user's Monopoly `bots` beside the built-in ones.
    pub fn built_in(bots: &'static [NamedBot]) -> Self {
        Self(vec![
            Box::new(Edge::read),
            Box::new(Counting::read),
            Box::new(Learn::read),
            Box::new(Landing::read),
            Box::new(DeedValue::read),
            Box::new(move |reader: &mut Reader| Games::read(reader, bots)),
            Box::new(move |reader: &mut Reader| Advice::read(reader, bots)),
        ])
    }

    pub fn only<S: Study<Settings: Settings>>() -> Self {
        Self(vec![Box::new(|reader: &mut Reader| Custom::<S>(Settings::read(reader)))])
    }

    /// Checks every variant of the config.
    pub fn load(&self, document: &Document) -> Result<Run, InputError> {
        let names: Vec<_> = self.0.iter().map(|study| study.names()).collect();
        let load = || {
            let chosen = document.choose_study(&names)?;
            let keys = || self.0.iter().map(|study| keys_of(&|reader| study.ask(reader)));
            let studies = || names.iter().copied().zip(keys()).collect::<Vec<_>>();
            self.0[chosen].load(document, &|key| misplaced::key(key, chosen, &studies()))
        };
        load().map_err(|error| misplaced::file(document, &names).unwrap_or(error))
    }

    /// Reads some settings of a config's baseline, whichever of a game's studies the config is for.
    /// Also returns the baseline's name if there are other variants, and any warnings.
    pub fn baseline_as<T: Settings>(
        &self,
        game: &str,
        document: &Document,
    ) -> Result<(T, Option<String>, Vec<String>), InputError> {
        let studies: Vec<_> = self.0.iter().filter(|study| study.names().0 == game).collect();
        let names: Vec<_> = studies.iter().map(|study| study.names()).collect();
        let study =
            studies[if document.names_a_game() { document.choose_study(&names)? } else { 0 }];
        let read = |reader: &mut Reader| {
            reader.overlooking(|reader| study.ask(reader));
            T::read(reader)
        };
        let Variants { mut settings, mut labels, baseline, warnings, .. } =
            Variants::expand(document, &read, &|key| short_name(key, &study.info()))?;
        let name = (settings.len() > 1).then(|| labels.names.swap_remove(baseline));
        Ok((settings.swap_remove(baseline), name, warnings))
    }

    pub fn schema(&self) -> Schema {
        let mut schema = Schema::default();
        self.0.iter().for_each(|study| schema.add(study.names(), &|reader| study.ask(reader)));
        schema
    }
}

/// A study in a catalog is the function that reads its settings.
trait CatalogEntry {
    fn info(&self) -> StudyInfo;
    fn names(&self) -> (&'static str, &'static str) {
        (self.info().id.game, self.info().id.name)
    }
    /// Asks for every key of one variant.
    fn ask(&self, reader: &mut Reader);
    fn load(&self, document: &Document, foreign: ForeignKey) -> Result<Run, InputError>;
}

impl<S: Tabulate + ReportLayout, Read> CatalogEntry for Read
where
    Read: Fn(&mut Reader) -> S + Copy + Send + Sync + 'static,
{
    fn info(&self) -> StudyInfo {
        StudyInfo::of::<S>()
    }

    fn ask(&self, reader: &mut Reader) {
        read_variant(reader, self);
    }

    fn load(&self, document: &Document, foreign: ForeignKey) -> Result<Run, InputError> {
        let (name, study) = (document.name()?, StudyInfo::of::<S>());
        let foreign = &|key: &str| short_name(key, &study).or_else(|| foreign(key));
        let Variants {
            settings: mut variants,
            mut labels,
            baseline,
            mut resolved,
            mut warnings,
            rereader,
        } = expand(document, self, foreign)?;
        warnings.extend(document.name_warning());
        let (keys, output, chosen_files) =
            rereader.read(baseline, None, &|it| read_whole_run(it, &study))?.settings;
        let all = if keys.names_a_figure() {
            variants[baseline].settings.all_figures()
        } else {
            S::figures().to_vec()
        };
        let usual = variants.iter().find_map(|variant| variant.settings.usual_figure());
        let usual = usual.or(S::figure_of_sweep(&labels.keys));
        let figures = Figures::new(&study, (all, usual), &keys)?;
        let headline = figures.headline.name;
        let lack_of = |figure: &str| {
            variants.iter().try_fold(String::new(), |_, variant| variant.settings.lack_of(figure))
        };
        keys.refuse_missing(lack_of, [headline, figures.sought.name])?;
        resolved.insert(HEADLINE.to_owned(), headline.into());
        labels
            .shared
            .iter_mut()
            .filter(|it| it.0 == HEADLINE)
            .for_each(|it| it.1 = Some(headline.into()));
        for variant in &mut variants {
            variant.limits.headline = Some(headline).filter(|&name| name != S::HEADLINE);
        }
        let experiment = Box::new(Experiment::new(variants, baseline));
        let question = match (keys.between, &keys.vary) {
            (Some((low, high)), _) => Question::Between(Band { figure: figures.sought, low, high }),
            (None, Some(name)) => {
                let (of, config) = ((&study, &experiment.plan), (rereader, Box::new(*self) as _));
                Question::Vary(Box::new(Varying::new(
                    name,
                    figures.sought,
                    of,
                    config,
                    &mut warnings,
                )?))
            }
            (None, None) => Question::Compare,
        };
        let config_path = document.path().to_owned();
        Ok(Run {
            name,
            config_path,
            study,
            labels,
            experiment,
            figures,
            question,
            output,
            chosen_files,
            resolved,
            warnings,
        })
    }
}

impl<S: Tabulate + ReportLayout, Read: Fn(&mut Reader) -> S + Send + Sync> Builder for Read {
    fn check(&self, reader: &mut Reader) {
        read_variant(reader, self);
    }

    fn build(
        &self,
        config: &Rereader,
        key: &'static str,
        trials: &[Trial],
        baseline: Option<usize>,
    ) -> Result<Box<dyn AnyExperiment>, InputError> {
        let variant = |Trial { variant, value, limits }: &Trial| {
            let read = config.read(*variant, Some((key, value)), &|it| read_variant(it, self))?;
            Ok(Variant { limits: *limits, ..read.settings })
        };
        let variants = trials.iter().map(variant).collect::<Result<_, _>>()?;
        let mut experiment = Experiment::new(variants, baseline.unwrap_or(0));
        experiment.plan.has_follow_ups = baseline.is_some();
        Ok(Box::new(experiment))
    }
}

/// Explains a key that is the trade's short name for a setting.
fn short_name(key: &str, study: &StudyInfo) -> Option<Diagnostic> {
    let name = key.rsplit('.').next()?;
    let help = format!("{} is written `{}`", name.to_uppercase(), (study.jargon.setting_of)(name)?);
    Some(Diagnostic::new(format!("unknown key `{key}`")).help(help))
}

/// Reads every variant of a config with `read`.
pub(super) fn expand<S: Tabulate + ReportLayout>(
    document: &Document,
    read: &dyn Fn(&mut Reader) -> S,
    foreign: ForeignKey,
) -> Result<Variants<Variant<S>>, InputError> {
    let variants = Variants::expand(document, &|reader| read_variant(reader, read), foreign)?;
    settings::refuse_swept(&variants.labels)?;
    Ok(variants)
}

fn read_variant<S: Tabulate + ReportLayout>(
    reader: &mut Reader,
    read: &dyn Fn(&mut Reader) -> S,
) -> Variant<S> {
    let study = StudyInfo::of::<S>();
    let (seed, limits) = (settings::read_seed(reader), settings::read_limits(reader, &study));
    let variant = Variant { seed, limits, settings: read(reader) };
    if variant.settings.as_sequential().is_some() {
        settings::refuse_targets(reader, &study);
    }
    settings::refuse_varied(reader);
    read_whole_run(reader, &study);
    variant
}

fn read_whole_run(
    reader: &mut Reader,
    study: &StudyInfo,
) -> (QuestionKeys, OutputOptions, Option<Vec<&'static str>>) {
    (
        QuestionKeys::read(reader, study),
        settings::read_output(reader),
        settings::read_tables(reader, study),
    )
}
