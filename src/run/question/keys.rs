//! Reads `headline` and the `[search]` section, as they are written.

use crate::config::{Diagnostic, Form, InputError, Kind, Reader, Value};
use crate::run::StudyInfo;
use crate::search::Goal;
use crate::study::FigureKind;

pub(crate) const HEADLINE: &str = "headline";
pub(super) const FIGURE: &str = "search.figure";
pub(super) const BETWEEN: &str = "search.between";
pub(crate) const VARY: &str = "search.vary";
pub(super) const FROM: &str = "search.from";
pub(super) const TO: &str = "search.to";
const TARGET: &str = "search.target";
const GOAL: &str = "search.goal";

/// These say what all variants are compared by, so they cannot vary.
pub(crate) const WHOLE_RUN_KEYS: [&str; 4] = [HEADLINE, FIGURE, BETWEEN, VARY];

/// Names are looked up once all variants have been read, and the ends are read as the varied key is.
pub(crate) struct QuestionKeys {
    pub(super) headline: Option<Value>,
    pub(super) figure: Option<Value>,
    pub between: Option<(f64, f64)>,
    pub vary: Option<Value>,
    pub(super) ends: [Option<Value>; 2],
    pub(super) goal: Option<Goal>,
}

impl QuestionKeys {
    pub fn read(reader: &mut Reader, study: &StudyInfo) -> Self {
        let names = |of_headline: bool| -> Vec<&str> {
            let serves =
                |name, kind| !of_headline || name == study.headline || kind == FigureKind::Estimate;
            study.figures.iter().filter(|it| serves(it.name, it.kind)).map(|it| it.name).collect()
        };
        let mut figure = |key, names: &[&str], expected| {
            let form = if names.is_empty() { Form::Text } else { Form::Words(names) };
            as_written(reader, key, &[form], expected, |it| it.as_text().is_some())
        };
        let headline =
            figure(HEADLINE, &names(true), "a figure of the summary that has a standard error");
        let figure = figure(FIGURE, &names(false), "a figure of the summary");
        let between =
            reader.parse(BETWEEN, &[Form::List(&[Form::AnyNumber])], BOUNDS, parse_bounds);
        reader.show(BETWEEN, between.map(|(low, high)| format!("{low} to {high}")));
        let vary = as_written(reader, VARY, &[Form::Text], "the dotted key of a setting", |it| {
            it.as_text().is_some()
        });
        let is_plain = |value: &Value| value.as_number().is_some() || value.as_text().is_some();
        let ends = [FROM, TO].map(|key| {
            as_written(reader, key, &[Form::AnyNumber], "a value of the setting", is_plain)
        });
        let target = reader.read(TARGET, &[Form::AnyNumber], "a number", Value::as_number);
        reader.show(TARGET, target);
        let extreme = reader.parse(GOAL, &[Form::Words(&GOALS)], "\"most\" or \"least\"", |it| {
            it.choice(GOALS.into_iter())
        });
        reader.show(GOAL, extreme.map(|place| GOALS[place]));
        let extreme = extreme
            .filter(|_| reader.prefers(GOAL, TARGET))
            .map(|place| [Goal::Most, Goal::Least][place]);
        refuse_incomplete(reader);
        Self { headline, figure, between, vary, ends, goal: extreme.or(target.map(Goal::Target)) }
    }

    /// Refuses a figure that no variant can have. `lack_of` gives the cause, if that is so.
    pub fn refuse_missing(
        &self,
        lack_of: impl Fn(&str) -> Option<String>,
        figures: [&str; 2],
    ) -> Result<(), InputError> {
        // The setting that a search varies may bring the figure about.
        let named =
            [&self.headline, &self.figure].into_iter().zip(figures).filter(|_| self.vary.is_none());
        for (value, figure) in named.filter_map(|(value, figure)| Some((value.as_ref()?, figure))) {
            if let Some(cause) = lack_of(figure) {
                return Err(
                    Diagnostic::new(format!("no variant has `{figure}`: {cause}")).at(&value.place)
                );
            }
        }
        Ok(())
    }

    pub fn names_a_figure(&self) -> bool {
        self.headline.is_some() || self.figure.is_some()
    }
}

const GOALS: [&str; 2] = ["most", "least"];
const BOUNDS: &str = "a list of two numbers";

fn as_written(
    reader: &mut Reader,
    key: &'static str,
    forms: &[Form],
    expected: &str,
    is_valid: fn(&Value) -> bool,
) -> Option<Value> {
    let value = reader.read(key, forms, expected, |value| is_valid(value).then(|| value.clone()));
    reader.show(key, value.as_ref().map(Value::as_cell));
    value
}

fn parse_bounds(value: &Value) -> Result<(f64, f64), Diagnostic> {
    let help = "write `[\"0.9%\", \"1.1%\"]` or the like. `inf` and `-inf` leave a side open";
    let bound = |item: &Value| match item.kind {
        Kind::Number(number) if number.is_infinite() => Ok(number),
        _ => item.as_number().ok_or_else(|| item.is_not(BOUNDS)),
    };
    match &value.kind {
        Kind::List(items) if items.len() == 2 => {
            let (one, other) = (bound(&items[0])?, bound(&items[1])?);
            Ok((one.min(other), one.max(other)))
        }
        _ => Err(value.is_not(BOUNDS).help(help)),
    }
}

fn refuse_incomplete(reader: &mut Reader) {
    let help =
        "[search] takes either `between`, or `vary` with `from`, `to`, and `target` or `goal`";
    let first_given = |keys: &[&'static str]| keys.iter().copied().find(|key| reader.is_given(key));
    let (key, cause) = match (reader.is_given(BETWEEN), reader.is_given(VARY)) {
        (true, _) => {
            (first_given(&[VARY, FROM, TO, TARGET, GOAL]), format!("cannot go with `{BETWEEN}`"))
        }
        (false, false) if first_given(&[FROM, TO, TARGET, GOAL]).is_some() => {
            (first_given(&[FROM, TO, TARGET, GOAL]), format!("needs `{VARY}`"))
        }
        (false, false) => (first_given(&[FIGURE]), format!("needs `{BETWEEN}` or `{VARY}`")),
        (false, true) => {
            let needs: [&[&str]; 3] = [&[FROM], &[TO], &[TARGET, GOAL]];
            let missing = needs.into_iter().find(|keys| first_given(keys).is_none());
            (
                missing.map(|_| VARY),
                format!("needs `{}`", missing.unwrap_or_default().join("` or `")),
            )
        }
    };
    if let Some(key) = key {
        reader.reject_with(&[key], Diagnostic::new(format!("`{key}` {cause}")).help(help));
    }
}
