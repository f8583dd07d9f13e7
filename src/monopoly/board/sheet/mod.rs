//! This module reads a board's squares from a spreadsheet with a row for each. It turns the rows
//! into the tables that a TOML board has, so that one reader checks both.

mod columns;
#[cfg(test)]
mod tests;

use super::MAX_SQUARES;
use super::decks::CLASSIC_DECKS;
use crate::config::{
    Diagnostic, InputError, Kind, Sheet, SheetRow, TableEntry, Value, loosely, whole_sum,
};
use columns::{Columns, Heading, plain};

/// Each kind of square has other words that people use for it.
const SYNONYMS: [(&str, &[&str]); 8] = [
    ("go", &["start"]),
    ("street", &["property", "site"]),
    ("railroad", &["railway", "station", "railwaystation"]),
    ("utility", &["utilities"]),
    ("card", &["cards", "chance", "chest", "communitychest"]),
    ("tax", &["incometax", "luxurytax", "supertax"]),
    ("jail", &["justvisiting", "jailjustvisiting", "prison"]),
    ("nothing", &["blank", "empty"]),
];

/// Returns the list of squares, and adds `warnings` of what is not read.
pub(super) fn squares(sheets: &[Sheet], warnings: &mut Vec<String>) -> Result<Value, InputError> {
    let mut boards = sheets.iter().filter_map(|it| Some((it, it.rows(Columns::is_header)?)));
    let Some((sheet, rows)) = boards.next() else {
        let cause = "no row has the headings `name` and `kind`, as a board must";
        let help = "`simrun init boards/classic.csv` writes a board to start from";
        return Err(sheets[0].error(Diagnostic::new(cause).help(help)));
    };
    if let Some((other, _)) = boards.next() {
        let cause = format!("the sheets `{}` and `{}` both hold a board", sheet.title, other.title);
        return Err(other.error(Diagnostic::new(cause).help(other.help_to_choose())));
    }
    let top = rows.iter().position(Columns::is_header).expect("the rows have a header");
    let (header, mut rows) = (&rows[top], Vec::from_iter(&rows[top + 1..]));
    let columns = Columns::new(header, warnings)?;
    if !(2..=MAX_SQUARES).contains(&rows.len()) {
        let cause = format!("a board has 2 to {MAX_SQUARES} squares, not {}", rows.len());
        return Err(Diagnostic::new(cause).at(&header.place));
    }
    sort_by_number(&columns, &mut rows)?;
    let squares = rows.iter().map(|row| square(&columns, row).map_err(|it| it.at(&row.place)));
    Ok(Value { kind: Kind::List(squares.collect::<Result<_, _>>()?), place: header.place.clone() })
}

/// A sheet that numbers its squares may have been sorted by another column.
fn sort_by_number(columns: &Columns, rows: &mut [&SheetRow]) -> Result<(), InputError> {
    let number = |row: &SheetRow| columns.cell(row, Heading::Number).and_then(whole_sum);
    if rows.iter().all(|row| number(row).is_none()) {
        return Ok(());
    }
    rows.sort_by_key(|row| number(row));
    let first = i64::from(number(rows[0]) == Some(1));
    let Some((row, due)) = rows.iter().zip(first..).find(|(row, due)| number(row) != Some(*due))
    else {
        return Ok(());
    };
    let cause = match number(row) {
        None => "this square has no number, or not a whole one in plain digits".to_owned(),
        Some(found) if found < due => format!("two squares have the number {found}"),
        Some(_) => format!("no square has the number {due}"),
    };
    let help = "number the squares from 0 or from 1, or leave the column out";
    Err(Diagnostic::new(cause).help(help).at(&row.place))
}

/// Says whether a cell only marks that there is no amount.
fn is_nil(cell: &str) -> bool {
    whole_sum(cell) == Some(0) || ["", "na", "none"].contains(&&*plain(cell))
}

/// Reads `200`, `$1,100`, or a utility's `4x`. Other text is left for the board's reader to refuse.
fn amount(cell: &str) -> Kind {
    whole_sum(cell.trim_matches(['×', '*'])).map_or_else(|| Kind::Text(cell.into()), Kind::Integer)
}

/// Tells `4 10` and `25,50,100,200`, which are lists, from `$ 50` and `2,000,000`.
fn is_list(cell: &str) -> bool {
    whole_sum(cell).is_none()
        || cell.split(' ').all(|part| whole_sum(part).is_some()) && cell.contains(' ')
        || cell.matches(',').count() > 1 && !cell.contains(",0")
}

/// Lists a row's rents, from a column for each or from one cell that has them all.
fn rents<'a>(columns: &Columns, row: &'a SheetRow) -> Result<Vec<&'a str>, Diagnostic> {
    let mut cells: Vec<&str> = columns.rents().map(|column| row.cell(column)).collect();
    while cells.len() > 1 && cells.pop_if(|last| is_nil(last)).is_some() {}
    if let [all] = cells[..]
        && is_list(all)
    {
        let gap = ["/", ";", "|", ", ", " "].into_iter().find(|gap| all.contains(gap));
        let parts = all.trim_matches(['[', ']']).split(gap.unwrap_or(","));
        return Ok(parts.map(str::trim).filter(|part| !part.is_empty()).collect());
    }
    match cells.iter().any(|cell| cell.is_empty()) {
        true => Err(Diagnostic::new("this square's rents have a gap")),
        false => Ok(cells),
    }
}

fn square(columns: &Columns, row: &SheetRow) -> Result<Value, Diagnostic> {
    let cell = |heading| columns.cell(row, heading);
    let value = |kind| Value { kind, place: row.place.clone() };
    let written = cell(Heading::Kind).unwrap_or("");
    let known = SYNONYMS.iter().find(|(_, words)| words.contains(&&*plain(written)));
    let kind = known.map_or(loosely(written), |(kind, _)| (*kind).to_owned());
    let is_deed = ["street", "railroad", "utility"].contains(&&*kind);

    let mut rents = rents(columns, row)?;
    rents.retain(|rent| is_deed || !is_nil(rent));
    let [mut price, house_cost, mut tax] = [Heading::Price, Heading::HouseCost, Heading::Amount]
        .map(|heading| cell(heading).filter(|cell| !is_nil(cell)));
    if kind == "tax" {
        // People who have no column for taxes use that of prices, or of rents.
        tax = tax.or_else(|| price.take()).or_else(|| rents.pop()).or(cell(Heading::Amount));
    }
    let [price_paid, mortgage] = [price, cell(Heading::Mortgage)].map(|it| whole_sum(it?));
    if let Some((price, mortgage)) = price_paid.zip(mortgage).filter(|_| is_deed)
        && mortgage != price / 2
    {
        let cause =
            format!("a mortgage raises half the price, which is {}, not {mortgage}", price / 2);
        return Err(Diagnostic::new(cause).help("correct it, or remove the column"));
    }
    let named_deck = [cell(Heading::Kind), cell(Heading::Group), cell(Heading::Name)];
    let classic_deck = named_deck.into_iter().flatten().find_map(|words| {
        let is_named =
            |deck: &&str| deck.rsplit('_').next().is_some_and(|it| plain(words).contains(it));
        CLASSIC_DECKS.into_iter().find(is_named)
    });

    let text = |cell: Option<&str>| cell.map(|text| Kind::Text(text.into()));
    let rents: Vec<Value> = rents.into_iter().map(amount).map(value).collect();
    let fields = [
        ("name", text(cell(Heading::Name))),
        ("kind", text(known.map(|it| it.0).or(cell(Heading::Kind)))),
        ("group", text(cell(Heading::Group).filter(|_| kind == "street"))),
        ("deck", text(cell(Heading::Deck).or(classic_deck).filter(|_| kind == "card"))),
        ("price", price.map(amount)),
        ("house_cost", house_cost.map(amount)),
        ("amount", tax.map(amount)),
        ("rent", (!rents.is_empty()).then_some(Kind::List(rents))),
    ];
    let entry = |(key, kind): (&str, Option<Kind>)| {
        Some(TableEntry { key: key.to_owned(), key_place: row.place.clone(), value: value(kind?) })
    };
    Ok(value(Kind::Table(fields.into_iter().filter_map(entry).collect())))
}
