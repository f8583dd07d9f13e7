//! What a config asks of its variants: `headline`, and `[search]`.

mod band;
mod keys;
mod tables;
mod varying;

use super::StudyInfo;
use crate::config::{Diagnostic, InputError, Value};
use crate::study::{DIFF, FigureInfo, FigureKind};
use crate::table::Unit;

pub(super) use band::Band;
pub(super) use keys::{HEADLINE, QuestionKeys, VARY, WHOLE_RUN_KEYS};
pub(super) use tables::{MATCHES, SEARCH, SEARCH_STEPS};
pub(super) use varying::{Builder, Outcome, Trial, Varying};

pub(super) enum Question {
    /// The variants are compared by their headline.
    Compare,
    Between(Band),
    Vary(Box<Varying>),
}

/// The figures of a run's summary, and the ones that the config names.
#[derive(Clone)]
pub(crate) struct Figures {
    all: Vec<FigureInfo>,
    pub headline: FigureInfo,
    /// This names the headline of a config that chooses none.
    pub(super) usual: &'static str,
    /// This is `search.figure`, or else the headline.
    pub(super) sought: FigureInfo,
    /// A study may have no figure that says which variant is better.
    pub(super) ranked: Option<FigureInfo>,
}

impl Figures {
    pub(super) fn new(
        study: &StudyInfo,
        (all, usual): (Vec<FigureInfo>, Option<&'static str>),
        keys: &QuestionKeys,
    ) -> Result<Self, InputError> {
        let own = all.iter().copied().find(|figure| figure.name == study.headline);
        let own = own.unwrap_or(FigureInfo::as_shown(study.headline, study.shown));
        // A figure that more play does not sharpen can be ranked, but is no headline.
        let usually_ranked = all.iter().copied().find(|it| Some(it.name) == usual).unwrap_or(own);
        let usual =
            Some(usually_ranked).filter(|it| it.kind == FigureKind::Estimate).unwrap_or(own);
        let mut figures = Self { all, headline: own, usual: usual.name, sought: own, ranked: None };
        let unit = study.unit();
        let as_headline = |name: &Value| {
            let chosen =
                figures.choose(name, |it| it.name == own.name || it.kind == FigureKind::Estimate);
            chosen.map_err(|diagnostic| diagnostic.about(HEADLINE).at(&name.place))
        };
        let given = keys.headline.as_ref().map(as_headline).transpose()?;
        figures.all.push(FigureInfo::other(unit, unit, Unit::number(0)));
        let headline_unit = given.unwrap_or(usual).unit;
        figures.all.extend(study.has_diff.then_some(FigureInfo::other(
            DIFF,
            "difference from the baseline",
            headline_unit,
        )));
        let as_sought = |name: &Value| {
            let chosen =
                figures.choose(name, |it| keys.vary.is_none() || it.kind != FigureKind::Other);
            chosen.map_err(|diagnostic| diagnostic.about(keys::FIGURE).at(&name.place))
        };
        let sought = keys.figure.as_ref().map(as_sought).transpose()?;
        let headline =
            given.or(sought.filter(|it| it.kind == FigureKind::Estimate)).unwrap_or(usual);
        let is_ranked = |figure: &FigureInfo| study.is_ranked || figure.name != own.name;
        let ranked = given.filter(is_ranked).or(sought).or(Some(usually_ranked)).filter(is_ranked);
        Ok(Self { headline, sought: sought.unwrap_or(headline), ranked, ..figures })
    }

    pub fn find(&self, name: &str) -> Option<FigureInfo> {
        self.all.iter().copied().chain([self.headline]).find(|figure| figure.name == name)
    }

    /// Lists the columns of the summary that hold shares.
    pub(super) fn in_percent(&self) -> Vec<&'static str> {
        let shares =
            self.all.iter().filter(|figure| figure.unit.is_percent() && figure.name != DIFF);
        let of_headline =
            [self.headline.name, DIFF].into_iter().filter(|_| self.headline.unit.is_percent());
        shares.map(|figure| figure.name).chain(of_headline).collect()
    }

    fn choose(
        &self,
        name: &Value,
        serves: impl Fn(&FigureInfo) -> bool,
    ) -> Result<FigureInfo, Diagnostic> {
        let serving = || self.all.iter().copied().filter(&serves);
        let names: Vec<&str> = serving().map(|figure| figure.name).collect();
        let choices = format!("choose one of {}", names.join(", "));
        if let Some(figure) = serving().find(|figure| name.is(figure.name)) {
            return Ok(figure);
        }
        let known = self.all.iter().find(|figure| name.is(figure.name));
        let cause = match known {
            _ if name.is(DIFF) || known.is_some_and(|it| it.name.ends_with("_diff")) => {
                "is measured from the baseline"
            }
            Some(FigureInfo { kind: FigureKind::Exact, .. }) => {
                "is exact, and so has no error to reduce"
            }
            Some(_) => "has no standard error that more play would reduce",
            None => {
                let diagnostic = name.is_not("a figure of this study's summary").help(choices);
                return Err(diagnostic.suggest(name.as_text().unwrap_or(""), names));
            }
        };
        let written = name.as_text().unwrap_or("");
        Err(Diagnostic::new(format!("cannot be `{written}`, which {cause}")).help(choices))
    }
}
