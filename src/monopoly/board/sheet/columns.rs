//! This module finds what each column of a board's sheet holds, from its heading.

use std::collections::BTreeMap;

use crate::config::{Diagnostic, InputError, SheetRow};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Heading {
    Number,
    Name,
    Kind,
    Group,
    Deck,
    Price,
    HouseCost,
    Amount,
    Mortgage,
    /// This is the rent with so many houses.
    Rent(u8),
    HotelRent,
}

const WORDS: [(Heading, &[&str]); 10] = [
    (
        Heading::Number,
        &["#", "square", "number", "no", "position", "pos", "index", "space", "order"],
    ),
    (Heading::Name, &["name", "squarename", "spacename", "propertyname", "title", "property"]),
    (Heading::Kind, &["kind", "type", "squaretype", "spacetype", "category"]),
    (
        Heading::Group,
        &["group", "colour", "color", "colourgroup", "colorgroup", "set", "colourset", "colorset"],
    ),
    (Heading::Deck, &["deck"]),
    (Heading::Price, &["price", "cost", "purchaseprice"]),
    (
        Heading::HouseCost,
        &["housecost", "houseprice", "costperhouse", "priceperhouse", "buildingcost"],
    ),
    (Heading::Amount, &["amount", "tax", "taxamount"]),
    (Heading::Mortgage, &["mortgage", "mortgagevalue"]),
    (Heading::Rent(0), &["rent", "rents", "baserent", "barerent", "siterent", "rentsiteonly"]),
];
const REMARKS: [&str; 5] = ["note", "notes", "comment", "comments", "description"];

/// Keeps only the letters and digits, in lower case.
pub(super) fn plain(text: &str) -> String {
    let kept = text.chars().filter(|&each| each.is_alphanumeric() || each == '#');
    kept.flat_map(char::to_lowercase).collect()
}

impl Heading {
    fn of(text: &str) -> Option<Self> {
        let text = plain(text);
        let listed = WORDS.iter().find(|(_, words)| words.contains(&&*text)).map(|it| it.0);
        let fillers = ["rent", "with", "houses", "house", "level"];
        let rest = fillers.iter().fold(text.clone(), |rest, word| rest.replace(word, ""));
        let in_words = ["zero", "one", "two", "three", "four"].iter().position(|it| *it == rest);
        let houses = rest.parse().ok().or(in_words.map(|houses| houses as u8));
        let is_hotel = ["hotel", "ahotel", "1hotel"].contains(&&*rest);
        listed
            .or(is_hotel.then_some(Self::HotelRent))
            .or(houses.filter(|_| rest != text).map(Self::Rent))
    }
}

/// This gives the column of each heading that the sheet has.
pub(super) struct Columns(BTreeMap<Heading, usize>);

impl Columns {
    pub fn is_header(row: &SheetRow) -> bool {
        let has = |heading| row.cells.iter().any(|cell| Heading::of(cell) == Some(heading));
        has(Heading::Kind) && (has(Heading::Name) || has(Heading::Number))
    }

    pub fn new(header: &SheetRow, warnings: &mut Vec<String>) -> Result<Self, InputError> {
        let refuse = |cause: String| Err(Diagnostic::new(cause).at(&header.place));
        let has_names = header.cells.iter().any(|it| Heading::of(it) == Some(Heading::Name));
        let mut columns = BTreeMap::new();
        for (column, text) in header.cells.iter().enumerate() {
            let heading = match Heading::of(text) {
                Some(_) if !has_names && ["square", "space"].contains(&&*plain(text)) => {
                    Heading::Name
                }
                Some(heading) => heading,
                None if text.is_empty() || REMARKS.contains(&&*plain(text)) => continue,
                None => {
                    let place = header.place.describe();
                    warnings.push(format!(
                        "{place}: a board has no column `{text}`, so it is not read"
                    ));
                    continue;
                }
            };
            if let Some(earlier) = columns.insert(heading, column) {
                let earlier = header.cell(earlier);
                return refuse(format!("the columns `{earlier}` and `{text}` mean the same"));
            }
        }
        for (&heading, &column) in &columns {
            let Heading::Rent(houses @ 1..) = heading else { continue };
            if !columns.contains_key(&Heading::Rent(houses - 1)) {
                let lower = if houses > 1 { format!("rent_{}", houses - 1) } else { "rent".into() };
                return refuse(format!(
                    "there is a column `{}`, but no `{lower}`",
                    header.cell(column)
                ));
            }
        }
        Ok(Self(columns))
    }

    /// Returns `None` for a cell that is empty.
    pub fn cell<'a>(&self, row: &'a SheetRow, heading: Heading) -> Option<&'a str> {
        Some(row.cell(*self.0.get(&heading)?)).filter(|cell| !cell.is_empty())
    }

    /// Lists the columns of rents, from the bare rent up.
    pub fn rents(&self) -> impl Iterator<Item = usize> {
        self.0.range(Heading::Rent(0)..).map(|(_, &column)| column)
    }
}
