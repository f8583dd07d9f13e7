//! This module writes aligned tables and round numbers for the terminal.

use std::fmt::{self, Alignment};

use unicode_width::UnicodeWidthStr;

use super::Cell;

/// This table has a line for each of `rows`. A column with nothing in it is left out.
pub(crate) struct TextTable<'a, T> {
    rows: &'a [T],
    columns: Vec<TextColumn>,
}

struct TextColumn {
    /// The heading is wrapped at spaces to the width of the cells.
    heading: Vec<String>,
    align: Alignment,
    cells: Vec<String>,
}

impl<'a, T> TextTable<'a, T> {
    pub fn of(rows: &'a [T]) -> Self {
        Self { rows, columns: Vec::new() }
    }

    pub fn left<C: Into<Cell>>(self, heading: &str, cell: impl Fn(&'a T) -> C) -> Self {
        self.column(heading, Alignment::Left, &|row| cell(row).into())
    }

    pub fn right<C: Into<Cell>>(self, heading: &str, cell: impl Fn(&'a T) -> C) -> Self {
        self.column(heading, Alignment::Right, &|row| cell(row).into())
    }

    fn column(mut self, heading: &str, align: Alignment, cell: &dyn Fn(&'a T) -> Cell) -> Self {
        let cells: Vec<String> = self.rows.iter().map(|row| cell(row).to_string()).collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            self.columns.push(TextColumn { heading: wrap(heading, &cells), align, cells });
        }
        self
    }
}

impl<T> fmt::Display for TextTable<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&lay_out(&self.columns))
    }
}

fn wrap(heading: &str, cells: &[String]) -> Vec<String> {
    let words = || heading.split([' ', '_']);
    let width = cells.iter().map(String::as_str).chain(words()).map(UnicodeWidthStr::width).max();
    let mut lines: Vec<String> = Vec::new();
    for word in words() {
        match lines.last_mut() {
            Some(line) if Some(line.width() + 1 + word.width()) <= width => {
                line.extend([" ", word])
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

fn lay_out(columns: &[TextColumn]) -> String {
    let heading_height = columns.iter().map(|column| column.heading.len()).max().unwrap_or(0);
    let rows = columns.first().map_or(0, |column| column.cells.len());
    let mut lines = vec![String::new(); heading_height + 1 + rows];
    for TextColumn { heading, align, cells } in columns {
        let width = heading.iter().chain(cells).map(|text| text.width()).max().unwrap_or(0);
        let blanks = vec![String::new(); heading_height - heading.len()];
        let rule = "-".repeat(width);
        let texts = blanks.iter().chain(heading).chain([&rule]).chain(cells);
        for (line, text) in lines.iter_mut().zip(texts) {
            let padding = &" ".repeat(width - text.width());
            let [first, last] =
                if *align == Alignment::Left { [text, padding] } else { [padding, text] };
            line.extend([first, last, "  "]);
        }
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

/// Writes "1 variant" or "96 variants".
pub(crate) fn plural(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Writes a large number to three digits, such as `12.3M`.
pub(crate) fn count(number: f64) -> String {
    let mut scaled = number;
    for suffix in ["", "k", "M", "G", "T"] {
        match scaled {
            ..999.5 if suffix.is_empty() => return format!("{scaled:.0}"),
            ..9.995 => return format!("{scaled:.2}{suffix}"),
            ..99.95 => return format!("{scaled:.1}{suffix}"),
            ..999.5 => return format!("{scaled:.0}{suffix}"),
            _ => scaled /= 1000.0,
        }
    }
    format!("{number:.2e}")
}

/// Gives a number its currency, and commas between its thousands.
pub(crate) fn with_currency(number: &str, currency: &str) -> String {
    let (sign, number) = number.split_at(number.find(|it: char| it.is_ascii_digit()).unwrap_or(0));
    let whole = number.find(|it: char| !it.is_ascii_digit()).unwrap_or(number.len());
    let mut number = number.to_owned();
    (1..whole).rev().skip(2).step_by(3).for_each(|place| number.insert(place, ','));
    match currency.ends_with(char::is_alphabetic) {
        true => format!("{sign}{number}\u{a0}{currency}"),
        false => format!("{sign}{currency}{number}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_line_up_and_headings_wrap() {
        let rows = [("澳门", true), ("Strip", false)];
        let table =
            TextTable::of(&rows).left("name", |row| row.0).right("hit soft 17", |row| row.1);
        let text =
            "         hit\n        soft\nname      17\n-----  -----\n澳门    true\nStrip  false";
        assert_eq!(table.to_string(), text);
    }

    #[test]
    fn counts_have_three_digits() {
        let counts = [7.0, 999.0, 999.9, 12_345_678.0, 2e14, 3e15].map(count);
        assert_eq!(counts, ["7", "999", "1.00k", "12.3M", "200T", "3.00e15"]);
    }
}
