//! Aligned tables and round numbers for the terminal.

use unicode_width::UnicodeWidthStr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Right,
}

pub(crate) struct TextColumn {
    /// Wrapped at spaces to the width of the cells.
    heading: String,
    align: Align,
    cells: Vec<String>,
}

impl TextColumn {
    pub fn new(heading: &str, align: Align, cells: impl Iterator<Item = String>) -> Self {
        Self { heading: heading.replace('_', " "), align, cells: cells.collect() }
    }

    fn heading_lines(&self) -> Vec<String> {
        let width = self
            .cells
            .iter()
            .map(String::as_str)
            .chain(self.heading.split(' '))
            .map(UnicodeWidthStr::width)
            .max();
        let mut lines: Vec<String> = Vec::new();
        for word in self.heading.split(' ') {
            match lines.last_mut() {
                Some(line) if Some(line.width() + 1 + word.width()) <= width => {
                    *line = format!("{line} {word}")
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines
    }
}

/// The columns must be equally long. Those with nothing in them are left out.
pub(crate) fn text_table(mut columns: Vec<TextColumn>) -> String {
    columns.retain(|column| column.cells.iter().any(|cell| !cell.is_empty()));
    let headings: Vec<Vec<String>> = columns.iter().map(TextColumn::heading_lines).collect();
    let heading_height = headings.iter().map(Vec::len).max().unwrap_or(0);
    let mut lines = vec![
        String::new();
        heading_height + 1 + columns.first().map_or(0, |column| column.cells.len())
    ];
    for (column, heading) in columns.iter().zip(&headings) {
        let width = heading.iter().chain(&column.cells).map(|text| text.width()).max().unwrap_or(0);
        let (blanks, rule) =
            (vec![String::new(); heading_height - heading.len()], ["-".repeat(width)]);
        for (line, text) in
            lines.iter_mut().zip(blanks.iter().chain(heading).chain(&rule).chain(&column.cells))
        {
            let padding = " ".repeat(width - text.width());
            line.extend(if column.align == Align::Left {
                [text, &padding, "  "]
            } else {
                [&padding, text, "  "]
            });
        }
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

/// A large number to three digits, such as `12.3M`.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_line_up_and_headings_wrap() {
        let column = |heading: &str, align, cells: [&str; 2]| TextColumn {
            heading: heading.to_owned(),
            align,
            cells: cells.map(str::to_owned).to_vec(),
        };
        let table = text_table(vec![
            column("name", Align::Left, ["澳门", "Strip"]),
            column("hit soft 17", Align::Right, ["true", "false"]),
        ]);
        assert_eq!(
            table,
            "         hit\n        soft\nname      17\n-----  -----\n澳门    true\nStrip  false"
        );
    }

    #[test]
    fn counts_have_three_digits() {
        assert_eq!(
            [7.0, 999.0, 999.9, 12_345_678.0, 2e14, 3e15].map(count),
            ["7", "999", "1.00k", "12.3M", "200T", "3.00e15"]
        );
    }
}
