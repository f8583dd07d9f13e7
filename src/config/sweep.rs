//! An axis of a sweep is a list of values, or a range with a decimal step.

use super::document::RANGE_PARTS;
use super::keys::KeyValue;
use super::reader::Layer;
use super::value::TableEntry;
use super::{Diagnostic, InputError, Kind, Value};

const MAX_VARIANTS: u128 = 1_000_000;

pub(super) struct SweepAxis {
    pub key: &'static str,
    pub values: Vec<Value>,
    pub layer: Layer,
}

impl SweepAxis {
    /// Lists the values of an axis, unless they would multiply `variants_so_far` beyond the limit.
    pub fn new(axis: &KeyValue, variants_so_far: usize) -> Result<Self, InputError> {
        let KeyValue { key, key_place, value } = axis;
        let refuse = |diagnostic: Diagnostic| Err(diagnostic.about(key).at(&value.place));
        let check_size = |length: u128| match length.saturating_mul(variants_so_far as u128) {
            ..=MAX_VARIANTS => Ok(()),
            variants => Err(too_many(variants).at(&value.place)),
        };
        let values = match &value.kind {
            Kind::List(items) if items.is_empty() => {
                return refuse(Diagnostic::new("is swept over an empty list"));
            }
            Kind::List(items) => check_size(items.len() as u128).map(|()| items.clone())?,
            Kind::Table(entries) => {
                let range = DecimalRange::new(value, entries)?;
                check_size(range.len)?;
                range.numbers().map(|kind| Value { kind, place: value.place.clone() }).collect()
            }
            _ => {
                let help = "write `[1, 2, 6]` or `{ from = 1, to = 8, step = 1 }`";
                return refuse(value.is_not("a list or a range under [sweep]").help(help));
            }
        };
        let layer = if key_place.source.is_argument() { Layer::CommandLine } else { Layer::Sweep };
        Ok(Self { key, values, layer })
    }
}

fn too_many(variants: u128) -> Diagnostic {
    let cause = format!(
        "this key takes the sweep to {variants} variants, over the limit of {MAX_VARIANTS}"
    );
    Diagnostic::new(cause).help("use fewer values or a larger step")
}

/// `[1,5, 2]` is three numbers to TOML, but its spacing says that two were meant.
pub(super) fn decimal_comma_warning(KeyValue { key, value, .. }: &KeyValue) -> Option<String> {
    let Kind::List(items) = &value.kind else { return None };
    let touch = |one: &Value, next: &Value| one.place.range.end + 1 == next.place.range.start;
    let runs: Vec<&[Value]> = items.chunk_by(touch).collect();
    let is_spaced_so = runs.len() > 1 && runs.iter().all(|run| run.len() <= 2);
    runs.iter().filter(|_| is_spaced_so).find_map(|run| match run {
        [Value { kind: Kind::Integer(whole), place }, Value { kind: Kind::Integer(_), .. }] => {
            let part = run[1].place.text();
            let thousands = if part.len() == 3 && *whole != 0 { format!(" or {whole}_{part}") } else { String::new() };
            Some(format!(
                "{}: `{key}` is swept over {whole} and {part}. For one number, write {whole}.{part}{thousands}",
                place.describe()
            ))
        }
        _ => None,
    })
}

/// This range counts in units of its last decimal place, so that 0.1 + 0.2 is 0.3.
struct DecimalRange {
    from: i128,
    step: i128,
    len: u128,
    decimals: usize,
}

impl DecimalRange {
    fn new(range: &Value, entries: &[TableEntry]) -> Result<Self, InputError> {
        const EXAMPLE: &str = "a range looks like `{ from = 0.5, to = 0.8, step = 0.1 }`";
        let refuse = |cause: &str| Err(Diagnostic::new(cause).help(EXAMPLE).at(&range.place));
        let mut written = [None, None, None];
        for TableEntry { key, key_place, value } in entries {
            let Some(part) = RANGE_PARTS.iter().position(|part| part == key) else {
                let diagnostic = Diagnostic::new(format!("unknown key `{key}` in a range"));
                let help = "a range has from, to and step";
                return Err(diagnostic.help(help).suggest(key, RANGE_PARTS).at(key_place));
            };
            written[part] = Some(match (&value.kind, value.as_number()) {
                (Kind::Integer(integer), _) => integer.to_string(),
                (_, Some(number)) => number.to_string(),
                _ => return Err(value.is_not("a number").about(key).at(&value.place)),
            });
        }
        let [Some(from), Some(to), step] = written else {
            return refuse("a range needs `from` and `to`");
        };
        if step.is_none() && (from.contains('.') || to.contains('.')) {
            return refuse("a range of fractions needs a `step`");
        }

        let written = [from, to, step.unwrap_or_else(|| "1".to_owned())];
        let parts = written.each_ref().map(|number| number.split_once('.').unwrap_or((number, "")));
        let decimals = parts.iter().map(|(_, fraction)| fraction.len()).max().unwrap_or(0);
        let scaled = parts.map(|(whole, fraction)| {
            let units: i128 = format!("{whole}{fraction:0<decimals$}").parse().ok()?;
            (units.unsigned_abs() < 1 << 120).then_some(units)
        });
        let [Some(from), Some(to), Some(step)] = scaled else {
            return refuse(
                "this range has too many digits, or more values than the limit of a million",
            );
        };
        if step == 0 || (to - from).signum() == -step.signum() {
            return refuse("the `step` of this range never leads from `from` to `to`");
        }
        Ok(Self { from, step, len: ((to - from) / step).unsigned_abs() + 1, decimals })
    }

    fn numbers(self) -> impl Iterator<Item = Kind> {
        let Self { from, step, len, decimals } = self;
        let units = (0..len as i128).map(move |index| from + index * step);
        units.map(move |units| match i64::try_from(units) {
            Ok(integer) if decimals == 0 => Kind::Integer(integer),
            _ => Kind::Number(format!("{units}e-{decimals}").parse().unwrap_or(f64::NAN)),
        })
    }
}
