//! Words and numbers as people type them.

/// What is left of a name without its letter case, spaces, hyphens and underscores.
pub(crate) fn loosely(name: &str) -> String {
    let letters = name.chars().filter(|&each| !each.is_whitespace() && !"-_–".contains(each));
    letters.flat_map(char::to_lowercase).collect()
}

/// The power of ten that each suffix stands for.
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

pub(super) fn switch(text: &str) -> Option<bool> {
    match loosely(text).as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// What to write instead of the first number in `text` that has a comma in it.
pub(super) fn comma_help(text: &str) -> Option<String> {
    let runs = text.split(|each: char| !each.is_ascii_digit() && each != ',');
    let written = runs.map(|run| run.trim_matches(',')).find(|run| run.contains(','))?;
    let (first, rest) = written.split_once(',')?;
    let (decimal, whole) = (written.replace(',', "."), written.replace(',', "_"));
    let in_thousands = first != "0" && rest.split(',').all(|group| group.len() == 3);
    match (in_thousands, rest.contains(',')) {
        (true, true) => Some(format!("write {whole}, with no commas")),
        (true, false) => Some(format!("write {whole}, or with a decimal point {decimal}")),
        (false, false) => Some(format!("write {decimal}, with a decimal point")),
        (false, true) => None,
    }
}

/// What to write instead of text that has typographic quotes.
pub(super) fn quote_help(text: &str) -> Option<String> {
    const CURLY: [char; 9] = ['“', '”', '„', '‘', '’', '‚', '«', '»', '″'];
    text.contains(CURLY)
        .then(|| format!("write straight quotes, not curly ones: {}", text.replace(CURLY, "\"")))
}

/// What to write instead of a line that is not TOML.
pub(super) fn line_help(line: &str) -> Option<String> {
    let line = line.split(" #").next().unwrap_or(line).trim();
    if line.len() > 200 {
        return None;
    }
    let (key, value) = line.split_once('=').map_or(("", line), |(key, value)| (key, value.trim()));
    let key = key.trim();
    let odd_space = line.chars().find(|each| each.is_whitespace() && !each.is_ascii());
    let odd_space = odd_space.map(|space| {
        format!("write a plain space instead of the character U+{:04X}", u32::from(space))
    });
    let backslash = || {
        let path = value.replace('\\', "/");
        value.contains('\\').then(|| format!("write a path with forward slashes: {path}"))
    };
    let quoted = || {
        let is_bare =
            !key.is_empty() && !value.is_empty() && !value.contains(['"', '\'', '[', '{']);
        is_bare.then(|| format!("write {key} = \"{value}\", with quotes"))
    };
    let comma = || comma_help(value).filter(|_| !value.starts_with('['));
    quote_help(line).or(odd_space).or_else(backslash).or_else(comma).or_else(quoted)
}
