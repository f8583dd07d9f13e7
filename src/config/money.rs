//! This module reads a sum of money as people type it, such as `$20,000`, `20.000 €` or `20k`.

use super::{Diagnostic, Kind, Value, spelling};

pub(crate) const A_SUM: &str = "a sum of money above 0, such as 500 or \"$20,000\"";
/// Sums up to this keep their cents in a float.
const MAX_SUM: f64 = 1e13;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sum {
    pub amount: f64,
    /// This is the sign or the code as it was written, or else empty.
    pub currency: String,
}

impl Value {
    pub fn as_money(&self) -> Result<Sum, Diagnostic> {
        let sum = match (&self.kind, self.as_text()) {
            (_, Some(text)) => parse(text),
            (Kind::Number(_), _) if is_grouped(self.place.text(), '.') => {
                let written = self.place.text();
                let (whole, fraction) =
                    (written.replace('.', "_"), self.as_number().unwrap_or(0.0));
                let cause = format!("is {written}, which may or may not be in thousands");
                return Err(Diagnostic::new(cause).help(format!("write {whole} or {fraction}")));
            }
            _ => self.as_number().map(|amount| Sum { amount, currency: String::new() }),
        };
        sum.filter(|it| it.amount > 0.0 && it.amount <= MAX_SUM).ok_or_else(|| {
            let diagnostic = self.is_not(A_SUM);
            match self.as_number().or_else(|| Some(parse(self.as_text()?)?.amount)) {
                Some(amount) if amount > MAX_SUM => {
                    diagnostic.help(format!("the limit is {MAX_SUM:e}"))
                }
                _ if self.as_text().is_some() => diagnostic.without_help(),
                _ => diagnostic,
            }
        })
    }
}

/// Reads a whole amount, whatever its currency.
pub(crate) fn whole_sum(text: &str) -> Option<i64> {
    parse(text).map(|sum| sum.amount).filter(|it| it.fract() == 0.0).map(|amount| amount as i64)
}

fn parse(text: &str) -> Option<Sum> {
    let start = text.find(|each: char| each.is_ascii_digit() || each == '.')?;
    let end = text.rfind(|each: char| each.is_ascii_digit())? + 1;
    let (before, digits, after) = (text[..start].trim(), text.get(start..end)?, text[end..].trim());
    let word = after.split(|each: char| !each.is_alphabetic()).next().unwrap_or("");
    let scale = ["k", "m", "thousand", "million"].contains(&&*word.to_lowercase()).then_some(word);
    let after = after[scale.map_or(0, str::len)..].trim();
    let currency = if before.is_empty() { after } else { after.is_empty().then_some(before)? };

    let digits = digits.replace(|each: char| each.is_whitespace() || "'’".contains(each), "");
    let plain = without_grouping(&digits, scale.is_some())?;
    let amount = spelling::number(&(plain + scale.unwrap_or("")))?;
    is_currency(currency).then(|| Sum { amount, currency: currency.to_uppercase() })
}

/// Takes signs such as `$` and `HK$`, and codes such as `EUR` and `kr`.
fn is_currency(text: &str) -> bool {
    let letters = text.strip_suffix(spelling::CURRENCY_SIGNS).unwrap_or(text);
    // The letters of `4OO` and `l00` are mistyped digits.
    let is_typo = !text.is_empty() && text.chars().all(|each| "OoIl".contains(each));
    !is_typo && letters.chars().all(char::is_alphabetic) && letters.chars().count() <= 3
}

/// Tells whether a mark divides a whole number into thousands. Money never has three decimals.
fn is_grouped(digits: &str, mark: char) -> bool {
    let groups: Vec<&str> = digits.split(mark).collect();
    let [first, between @ .., last] = &groups[..] else { return false };
    // In India the groups before the last have two digits.
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && between.iter().all(|group| (2..=3).contains(&group.len()))
        && last.len() == 3
        && groups.iter().all(|group| group.bytes().all(|each| each.is_ascii_digit()))
}

/// Returns the number with a decimal point, and no other mark.
fn without_grouping(digits: &str, is_scaled: bool) -> Option<String> {
    const MARKS: [char; 2] = [',', '.'];
    let whole = |digits: &str| {
        let is_whole = !digits.contains(MARKS) || MARKS.iter().any(|&it| is_grouped(digits, it));
        is_whole.then(|| digits.replace(MARKS, ""))
    };
    let with_fraction = || {
        let (before, fraction) = digits.rsplit_once(MARKS)?;
        let mark = &digits[before.len()..=before.len()];
        let is_fraction = !before.contains(mark) && (is_scaled || fraction.len() <= 2);
        is_fraction.then_some(format!("{}.{fraction}", whole(before)?))
    };
    // `1.500k` may be either.
    match (whole(digits), with_fraction()) {
        (Some(_), Some(_)) => None,
        (one, other) => one.or(other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn money_is_read_as_people_type_it() {
        for (text, amount, currency) in [
            ("$20,000", 20_000.0, "$"),
            ("20,000", 20_000.0, ""),
            ("20.000 €", 20_000.0, "€"),
            ("€ 1.234.567,50", 1_234_567.5, "€"),
            ("20\u{a0}000 kr", 20_000.0, "KR"),
            ("CHF 20'000", 20_000.0, "CHF"),
            ("HK$1,000.25", 1000.25, "HK$"),
            ("₹1,00,000", 100_000.0, "₹"),
            ("£2,50", 2.5, "£"),
            ("$.50", 0.5, "$"),
            ("$12.5k", 12_500.0, "$"),
            ("2 million usd", 2e6, "USD"),
            ("20_000", 20_000.0, ""),
        ] {
            assert_eq!(parse(text), Some(Sum { amount, currency: currency.to_owned() }), "{text}");
        }
    }

    #[test]
    fn what_is_no_sum_or_may_be_two_is_refused() {
        for text in [
            "", "$", "-$5", "$-5", "5%", "20 units", "$5 €", "1,2,3", "0.125", "1.500k",
            "$10-$500", "2000,000",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
