//! Reads a strategy chart in simrun's own layout, which is that of `strategy.csv`.

use std::sync::Arc;

use super::card::{RANKS, Rank};
use super::chart::{Chart, ChartColumn, ChartRow, Code, ROWS};
use crate::config::{Complaint, InputError, Source};

const HEADER: &str = "kind,hand,2,3,4,5,6,7,8,9,T,A";

pub(crate) fn parse(source: &Arc<Source>) -> Result<Chart, InputError> {
    let mut lines = lines(source);
    let (first_line, names) = lines.next().unwrap_or_default();
    let layout = Layout::new(&names).map_err(|complaint| complaint.at(&source.line(first_line)))?;

    let mut rows: [Option<[Code; RANKS]>; ROWS] = [None; ROWS];
    let mut variant = None;
    for (line, cells) in lines {
        let refuse = |complaint: Complaint| complaint.at(&source.line(line));
        let (row, codes) = layout.read_row(&cells).map_err(refuse)?;
        if layout.has_variant && *variant.get_or_insert_with(|| cells[0].to_owned()) != cells[0] {
            return Err(refuse(
                Complaint::new("this file has the charts of several variants")
                    .help("keep the rows of one"),
            ));
        }
        if rows[row.index()].replace(codes).is_some() {
            return Err(refuse(Complaint::new(format!("the chart has two rows for {row}"))));
        }
    }

    let missing: Vec<String> = ChartRow::all()
        .filter(|row| rows[row.index()].is_none())
        .map(|row| row.to_string())
        .collect();
    if let Some(first) = missing.first() {
        let others = if missing.len() > 1 {
            format!(" and {} more", missing.len() - 1)
        } else {
            String::new()
        };
        let complaint = Complaint::new(format!("the chart has no row for {first}{others}"));
        return Err(complaint
            .help("it needs hard 4 to 21, soft 12 to 21, and all ten pairs")
            .at(&source.line(first_line)));
    }
    let code =
        |row: ChartRow, up: Rank| rows[row.index()].map_or(Code::Stand, |codes| codes[up.index()]);
    Ok(Chart(Rank::ALL.map(|up| ChartColumn::new(|row| code(row, up)))))
}

/// The rows that are not blank, each with the offset at which it starts.
pub(super) fn lines(source: &Source) -> impl Iterator<Item = (usize, csv::StringRecord)> {
    let text = source.text();
    let mut builder = csv::ReaderBuilder::new();
    let reader =
        builder.has_headers(false).flexible(true).trim(csv::Trim::All).from_reader(text.as_bytes());
    // Text in memory, with rows of any length, has no way to fail.
    let records =
        reader.into_records().flatten().filter(|cells| cells.iter().any(|cell| !cell.is_empty()));
    records.map(move |cells| {
        let offset = cells.position().map_or(0, |position| position.byte() as usize);
        let line_ends = text.bytes().skip(offset).take_while(|byte| b"\r\n".contains(byte)).count();
        (offset + line_ends, cells)
    })
}

struct Layout {
    /// As in `strategy.csv`, so that a derived chart can be edited and read back.
    has_variant: bool,
    up_cards: Vec<Rank>,
}

impl Layout {
    fn new(names: &csv::StringRecord) -> Result<Self, Complaint> {
        let mut names = names.iter().peekable();
        let mut starts_with =
            |wanted: &str| names.next_if(|name| name.eq_ignore_ascii_case(wanted)).is_some();
        let has_variant = starts_with("variant");
        let labelled = starts_with("kind") && starts_with("hand");
        let up_cards =
            names.map(Rank::from_label).collect::<Option<Vec<Rank>>>().filter(|up_cards| {
                labelled
                    && up_cards.len() == RANKS
                    && Rank::ALL.iter().all(|rank| up_cards.contains(rank))
            });
        let complaint = || Complaint::new(format!("a chart must start with the header `{HEADER}`"));
        Ok(Self { has_variant, up_cards: up_cards.ok_or_else(complaint)? })
    }

    /// The codes are in the order of [`Rank::ALL`].
    fn read_row(&self, cells: &csv::StringRecord) -> Result<(ChartRow, [Code; RANKS]), Complaint> {
        let labels = usize::from(self.has_variant) + 2;
        if cells.len() != labels + RANKS {
            let cause = format!(
                "this row has {} cells, but the header has {}",
                cells.len(),
                labels + RANKS
            );
            return Err(Complaint::new(cause));
        }
        let row = read_label(&cells[labels - 2], &cells[labels - 1])?;
        let mut codes = [Code::Stand; RANKS];
        for (&up, cell) in self.up_cards.iter().zip(cells.iter().skip(labels)) {
            codes[up.index()] = read_code(cell, row, up)?;
        }
        Ok((row, codes))
    }
}

pub(super) fn read_label(kind: &str, hand: &str) -> Result<ChartRow, Complaint> {
    let row = match kind.to_ascii_lowercase().as_str() {
        "hard" => hand.parse().ok().map(ChartRow::Hard),
        "soft" => hand.parse().ok().map(ChartRow::Soft),
        "pair" => Rank::from_label(hand).map(ChartRow::Pair),
        _ => {
            let complaint =
                Complaint::new(format!("the kind of a row is hard, soft or pair, not `{kind}`"));
            return Err(complaint.suggest(kind, ["hard", "soft", "pair"]));
        }
    };
    row.filter(|&row| ChartRow::all().any(|known| known == row)).ok_or_else(|| {
        Complaint::new(format!("`{kind} {hand}` is not a row of a chart"))
            .help("the rows are hard 4 to 21, soft 12 to 21, and pair A, 2 to 9 and T")
    })
}

fn read_code(cell: &str, row: ChartRow, up: Rank) -> Result<Code, Complaint> {
    let for_pairs = Code::FOR_PAIRS.into_iter().filter(|_| matches!(row, ChartRow::Pair(_)));
    let allowed = for_pairs.chain(Code::FOR_TOTALS);
    allowed.clone().find(|code| code.label().eq_ignore_ascii_case(cell)).ok_or_else(|| {
        let fault = if cell.is_empty() {
            "is empty".to_owned()
        } else {
            format!("has the unknown code `{cell}`")
        };
        let codes: Vec<&str> = allowed.map(Code::label).collect();
        Complaint::new(format!("the cell for {row} against {up} {fault}"))
            .help(format!("this row may hold {}", codes.join(", ")))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::blackjack::testing::{S17_DAS, seeded_cases};

    fn read(text: &str) -> Result<Chart, String> {
        parse(&Source::new("chart.csv", text, Default::default()))
            .map_err(|error| error.to_string())
    }

    #[test]
    fn cells_land_in_their_rows_and_columns() {
        let chart = read(S17_DAS).unwrap();
        assert_eq!(chart.column(Rank::ACE).code(ChartRow::Hard(11)), Code::Hit);
        assert_eq!(chart.column(Rank::TEN).code(ChartRow::Hard(11)), Code::DoubleElseHit);
        assert_eq!(chart.column(Rank::TEN).code(ChartRow::Pair(Rank::ACE)), Code::Split);
    }

    #[test]
    fn case_spaces_blank_lines_and_a_variant_column_change_nothing() {
        let loose = S17_DAS.to_lowercase().replace(',', " , ").replace('\n', "\r\n\r\n");
        assert_eq!(read(&loose), read(S17_DAS));
        let written: String = S17_DAS.lines().map(|line| format!("base,{line}\n")).collect();
        assert_eq!(read(&written.replacen("base", "variant", 1)), read(S17_DAS));
    }

    #[test]
    fn faults_are_named_with_their_line() {
        for (from, to, line, cause) in [
            ("hard,12,H,H", "hard,12,H,X", 10, "hard 12 against 3 has the unknown code `X`"),
            ("hard,12,H,H", "hard,12,,H", 10, "hard 12 against 2 is empty"),
            ("hard,12,H,H", "hard,12,P,H", 10, "unknown code `P`"),
            ("hard,12,H,H", "hard,12,H", 10, "has 11 cells"),
            ("hard,12", "hard,11", 10, "two rows for hard 11"),
            ("hard,12", "hard,22", 10, "`hard 22` is not a row"),
            ("hard,12", "hrad,12", 10, "did you mean `hard`"),
            ("soft,21,S,S,S,S,S,S,S,S,S,S\n", "", 1, "no row for soft 21"),
            ("T,A", "T,T", 1, "must start with the header"),
        ] {
            for line_end in ["\n", "\r\n"] {
                let error =
                    read(&S17_DAS.replacen(from, to, 1).replace('\n', line_end)).unwrap_err();
                assert!(
                    error.contains(cause) && error.contains(&format!("chart.csv:{line}:")),
                    "{error}"
                );
            }
        }
    }

    proptest! {
        #![proptest_config(seeded_cases(300))]

        #[test]
        fn mangled_text_is_read_or_refused_with_a_place(at in 0..S17_DAS.len(), cut in 0..30_usize, junk in "[\",\r\n é9HP]{0,5}") {
            let text = format!("{}{junk}{}", &S17_DAS[..at], &S17_DAS[(at + cut).min(S17_DAS.len())..]);
            prop_assert!(read(&text).err().is_none_or(|error| error.contains("chart.csv:")));
        }
    }
}
