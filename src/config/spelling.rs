//! These functions read words and numbers as people type them, and suggest corrections.

use strsim::normalized_damerau_levenshtein as similarity;

/// Strips a name of its letter case, spaces, hyphens and underscores.
pub(crate) fn loosely(name: &str) -> String {
    let letters = name.chars().filter(|&each| !each.is_whitespace() && !"-_–".contains(each));
    letters.flat_map(char::to_lowercase).collect()
}

/// Returns the `decks` of `rules.decks`.
pub(super) fn last_part(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or(key)
}

/// Returns the valid spelling that is nearest to `written`, unless all are far from it.
pub(crate) fn nearest<'a>(
    written: &str,
    valid: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // A comparison costs the product of the lengths, and no valid spelling is long.
    let written = written.chars().take(200).collect::<String>().to_lowercase();
    // Another number is no slip of spelling: `8-11` does not mean `9-11`.
    let digits = |text: &str| text.replace(|each: char| !each.is_ascii_digit(), "");
    let number = digits(&written);
    let is_alike = |each: &&str| number.is_empty() || [&number, ""].contains(&&*digits(each));
    let likeness = |each: &str| likeness(&written, &each.to_lowercase());
    best(valid.into_iter().filter(is_alike), |each| Some(likeness(each)).filter(|&it| it >= 0.55))
}

/// Returns the first of the spellings that score highest.
fn best<'a>(
    valid: impl Iterator<Item = &'a str>,
    score: impl Fn(&str) -> Option<f64>,
) -> Option<&'a str> {
    let scored = valid.filter_map(|each| Some((score(each)?, each)));
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|best| best.1)
}

/// Returns the dotted key that `written` misspells or puts in the wrong section. Keys share many
/// words, so a shorter or longer name counts only within the section that was written.
pub(super) fn nearest_key<'a>(
    written: &str,
    valid: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let written = written.chars().take(200).collect::<String>().to_lowercase().replace('-', "_");
    let (section, name) = written.rsplit_once('.').unwrap_or(("", &written));
    let is_within = |short: &str, long: &str| {
        short.len() >= 3 && (long.starts_with(short) || long.ends_with(&format!("_{short}")))
    };
    best(valid, |key| {
        let (its_section, its_name) = key.rsplit_once('.').unwrap_or(("", key));
        let is_sibling = section == its_section.to_lowercase().replace('-', "_");
        let is_here = section.is_empty() || is_sibling;
        let likeness = similarity(&loosely(name), &loosely(its_name));
        let is_near = likeness >= if is_here { 0.7 } else { 0.8 }
            || is_here && (is_within(name, its_name) || is_within(its_name, name));
        is_near.then_some(likeness + f64::from(is_sibling))
    })
}

fn likeness(one: &str, other: &str) -> f64 {
    let is_contained =
        one.len().min(other.len()) >= 3 && (one.contains(other) || other.contains(one));
    let floor = if is_contained { 0.6 } else { 0.0 };
    similarity(one, other).max(floor) + 0.1 * similarity(one, other)
}

/// Each suffix stands for a power of ten.
const SUFFIXES: [(&str, i32); 10] = [
    ("%", -2),
    ("k", 3),
    ("thousand", 3),
    ("m", 6),
    ("million", 6),
    ("b", 9),
    ("bn", 9),
    ("billion", 9),
    ("g", 9),
    ("t", 12),
];

/// Reads `0.75`, `75%`, `1e9`, `1_000_000` or `10M`.
pub(super) fn number(text: &str) -> Option<f64> {
    let text = text.trim().to_lowercase().replace('_', "").replace('−', "-");
    let scaled = SUFFIXES.iter().find_map(|(suffix, power)| {
        // Scaling the text rounds once, so that 82.3% is the very number that 0.823 is.
        format!("{}e{power}", text.strip_suffix(suffix)?.trim_end()).parse().ok()
    });
    scaled.or_else(|| text.parse().ok()).filter(|number: &f64| number.is_finite())
}

pub(crate) fn switch(text: &str) -> Option<bool> {
    match loosely(text).as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

pub(super) const CURRENCY_SIGNS: [char; 11] =
    ['$', '€', '£', '¥', '₹', '₩', '₽', '₱', '₪', '₺', '฿'];

/// Says what to write instead of a sum of money. Its number may be wrong as it stands, since not
/// every setting is in money.
pub(super) fn currency_help(text: &str) -> Option<String> {
    let is_money = text.contains(CURRENCY_SIGNS) && text.contains(char::is_numeric);
    let help = "write a plain number in the setting's own units, with no currency sign or commas. \
        Under blackjack's [money], but not in a range, put the sum in quotes, as in \"$20,000\"";
    is_money.then(|| help.to_owned())
}

/// Says what to write instead of the first number in `text` that has a comma in it.
pub(super) fn comma_help(text: &str) -> Option<String> {
    let runs = text.split(|each: char| !each.is_ascii_digit() && each != ',');
    let written = runs.map(|run| run.trim_matches(',')).find(|run| run.contains(','))?;
    let (first, rest) = written.split_once(',')?;
    // Without its last zeros, a fraction cannot be taken for thousands.
    let (fraction, whole) = (rest.trim_end_matches('0'), written.replace(',', "_"));
    let in_thousands = first != "0" && rest.split(',').all(|group| group.len() == 3);
    match (in_thousands, rest.contains(',')) {
        (true, false) if !fraction.is_empty() => {
            Some(format!("write {whole} or, if the comma is a decimal mark, {first}.{fraction}"))
        }
        (true, _) => Some(format!("write {whole}, with no commas")),
        (false, false) => Some(format!("write {first}.{fraction:0<1}, with a decimal point")),
        (false, true) => None,
    }
}

/// Says what to write instead of text that has typographic quotes.
pub(super) fn quote_help(text: &str) -> Option<String> {
    const CURLY: [char; 9] = ['“', '”', '„', '‘', '’', '‚', '«', '»', '″'];
    text.contains(CURLY)
        .then(|| format!("write straight quotes, not curly ones: {}", text.replace(CURLY, "\"")))
}

/// Says what to write instead of a line that is not TOML.
pub(super) fn line_help(line: &str) -> Option<String> {
    let line = line.split(" #").next().unwrap_or(line).trim();
    if line.len() > 200 {
        return None;
    }
    let (key, value) = line.split_once('=').unwrap_or(("", line));
    let (key, value) = (key.trim(), value.trim());
    if let Some(help) = quote_help(line) {
        Some(help)
    } else if let Some(space) = line.chars().find(|each| each.is_whitespace() && !each.is_ascii()) {
        Some(format!("write a plain space instead of the character U+{:04X}", u32::from(space)))
    } else if value.contains('\\') {
        Some(format!("write a path with forward slashes: {}", value.replace('\\', "/")))
    } else {
        let is_bare =
            !key.is_empty() && !value.is_empty() && !value.contains(['"', '\'', '[', '{']);
        let add_quotes = is_bare.then(|| format!("write {key} = \"{value}\", with quotes"));
        let of_number = currency_help(value).or(comma_help(value));
        of_number.filter(|_| !value.starts_with('[')).or(add_quotes)
    }
}
