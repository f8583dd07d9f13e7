//! Reads index plays in the layout of `indices.csv`.

use std::sync::Arc;

use crate::blackjack::card::Rank;
use crate::blackjack::chart::ChartRow;
use crate::blackjack::chart_file::{lines, read_label};
use crate::blackjack::count::{Count, HIGHEST_COUNT};
use crate::blackjack::indices::{IndexPlay, Play};
use crate::blackjack::strategy::Action;
use crate::config::{Complaint, InputError, Source};

pub(super) const COLUMNS: [&str; 5] = ["hand", "up_card", "action", "index", "otherwise"];
pub(super) const VARIANT_KEY: &str = "counting.indices_variant";

/// The cells of a play, in the order of [`COLUMNS`], but for its index.
pub(super) fn labels(play: Play) -> [String; 4] {
    match play {
        Play::Insurance => ["insurance", "A", "insure", "decline"].map(String::from),
        Play::Hand { row, up, action, otherwise } => {
            [row.to_string(), up.to_string(), action.name().into(), otherwise.name().into()]
        }
    }
}

/// Reads the plays of `variant`, or of the only one. Columns may come in any order, and those with
/// other names are passed over.
pub(super) fn parse(
    source: &Arc<Source>,
    variant: Option<&str>,
) -> Result<Vec<IndexPlay>, InputError> {
    let mut lines = lines(source);
    let (first_line, names) = lines.next().unwrap_or_default();
    let column = |wanted: &str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
    let at_header = |complaint: Complaint| complaint.at(&source.line(first_line));
    let places = COLUMNS.map(column);
    if let Some(missing) = places.iter().position(Option::is_none) {
        let complaint =
            Complaint::new(format!("the index file has no column `{}`", COLUMNS[missing]));
        return Err(at_header(
            complaint.help(format!("it starts with the header `{}`", COLUMNS.join(","))),
        ));
    }

    let (mut plays, mut variants) = (Vec::<IndexPlay>::new(), Vec::<String>::new());
    for (line, cells) in lines {
        let refuse = |complaint: Complaint| complaint.at(&source.line(line));
        if cells.len() != names.len() {
            let cause =
                format!("this row has {} cells, but the header has {}", cells.len(), names.len());
            return Err(refuse(Complaint::new(cause)));
        }
        let name = column("variant").map_or("", |place| &cells[place]);
        if !variants.iter().any(|known| known == name) {
            variants.push(name.to_owned());
        }
        if variant.is_none() && variants.len() > 1 {
            let help = format!("choose one, as in `{VARIANT_KEY} = {:?}`", variants[0]);
            return Err(refuse(
                Complaint::new("this file has the indices of several variants").help(help),
            ));
        }
        // A name that a spreadsheet would take for a formula is written with an apostrophe.
        if variant.is_some_and(|wanted| name != wanted && name.strip_prefix('\'') != Some(wanted)) {
            continue;
        }
        let read = read_row(places.map(|place| place.map_or("", |place| &cells[place])))
            .map_err(refuse)?;
        if plays.iter().any(|earlier| earlier.play.question() == read.play.question()) {
            let [hand, up, action, otherwise] = labels(read.play);
            let cause = format!(
                "an earlier row already decides between {action} and {otherwise} for {hand} against {up}"
            );
            return Err(refuse(Complaint::new(cause)));
        }
        plays.push(read);
    }
    match variant {
        Some(wanted) if plays.is_empty() => {
            let complaint = Complaint::new(format!(
                "`{VARIANT_KEY}` is {wanted:?}, but this file has no such variant"
            ));
            Err(at_header(complaint.suggest(wanted, variants.iter().map(String::as_str))))
        }
        _ => Ok(plays),
    }
}

fn read_row([hand, up, action, index, otherwise]: [&str; 5]) -> Result<IndexPlay, Complaint> {
    let index = index
        .parse()
        .ok()
        .filter(|index: &Count| index.unsigned_abs() <= HIGHEST_COUNT as u8)
        .ok_or_else(|| {
            Complaint::new(format!(
                "an index is a whole number from -{HIGHEST_COUNT} to {HIGHEST_COUNT}, not `{index}`"
            ))
        })?;
    if hand.eq_ignore_ascii_case("insurance") {
        let is_plain = action.eq_ignore_ascii_case("insure")
            && (up.is_empty() || Rank::from_label(up) == Some(Rank::ACE));
        let complaint =
            || Complaint::new("insurance goes with the up card A and the action `insure`");
        return is_plain
            .then_some(IndexPlay { play: Play::Insurance, index })
            .ok_or_else(complaint);
    }

    let (kind, total) = hand.split_once(' ').ok_or_else(|| {
        Complaint::new(format!("`{hand}` is not a hand"))
            .help("write hard 16, soft 19, pair T or insurance")
    })?;
    let row = read_label(kind, total.trim())?;
    let up = Rank::from_label(up)
        .ok_or_else(|| Complaint::new(format!("the up card is A, 2 to 9 or T, not `{up}`")))?;
    let (action, otherwise) =
        (read_action("action", action)?, read_action("otherwise", otherwise)?);
    if action == otherwise {
        return Err(Complaint::new(format!("`action` and `otherwise` are both {}", action.name())));
    }
    if [action, otherwise].contains(&Action::Split) && !matches!(row, ChartRow::Pair(_)) {
        return Err(
            Complaint::new(format!("{row} cannot be split")).help("name a pair, such as pair 8")
        );
    }
    Ok(IndexPlay { play: Play::Hand { row, up, action, otherwise }, index })
}

fn read_action(column: &str, cell: &str) -> Result<Action, Complaint> {
    Action::ALL.into_iter().find(|action| action.name().eq_ignore_ascii_case(cell)).ok_or_else(
        || {
            let found = if cell.is_empty() { "empty".to_owned() } else { format!("`{cell}`") };
            Complaint::new(format!(
                "`{column}` is stand, hit, double, split or surrender, not {found}"
            ))
            .suggest(cell, Action::ALL.map(Action::name))
        },
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::blackjack::counting::published::illustrious_18;
    use crate::blackjack::rules::{Rules, Surrender};
    use crate::blackjack::testing::seeded_cases;

    const SHIPPED: &str = include_str!("../../../configs/indices/illustrious18.csv");

    fn read(text: &str, variant: Option<&str>) -> Result<Vec<IndexPlay>, String> {
        parse(&Source::new("plays.csv", text, Default::default()), variant)
            .map_err(|error| error.to_string())
    }

    #[test]
    fn the_shipped_file_holds_the_built_in_plays_however_it_is_typed() {
        let expected = illustrious_18(&Rules { surrender: Surrender::Late, ..Rules::default() });
        assert_eq!(read(SHIPPED, None), Ok(expected.clone()));
        let loose = SHIPPED
            .to_uppercase()
            .replace(",4,HIT", ",+4,HIT")
            .replace(',', " , ")
            .replace('\n', "\r\n\r\n");
        assert_eq!(read(&loose, None), Ok(expected));
    }

    #[test]
    fn of_several_variants_one_must_be_named() {
        let text = "variant,hand,up_card,action,index,otherwise,gain\n\
            one,insurance,A,insure,3,,0.1\n'=two,insurance,A,insure,2,,0.2\n";
        assert!(read(text, None).unwrap_err().contains("counting.indices_variant = \"one\""));
        assert_eq!(read(text, Some("=two")).unwrap()[0].index, 2);
        assert!(read(text, Some("onee")).unwrap_err().contains("did you mean `one`"));
    }

    #[test]
    fn faults_are_named_with_their_line() {
        for (row, cause) in [
            ("hard 16,T,stand,0.5,hit", "whole number"),
            ("hard 16,T,stand,-128,hit", "whole number"),
            ("16,T,stand,0,hit", "`16` is not a hand"),
            ("hard 23,T,stand,0,hit", "not a row"),
            ("hard 16,K,stand,0,hit", "up card"),
            ("hard 16,T,stnad,0,hit", "did you mean `stand`"),
            ("hard 16,T,stand,0,", "not empty"),
            ("hard 16,T,stand,0,stand", "both stand"),
            ("hard 16,T,split,0,hit", "cannot be split"),
            ("hard 16,T,stand,0", "has 4 cells"),
            ("insurance,T,insure,3,", "up card A"),
            ("hard 12,2,hit,5,stand", "an earlier row"),
        ] {
            let error = read(&format!("{}\nhard 12,2,stand,3,hit\n{row}", COLUMNS.join(",")), None)
                .unwrap_err();
            assert!(error.contains(cause) && error.contains("plays.csv:3:"), "{error}");
        }
        assert!(read("hand,up,action", None).unwrap_err().contains("no column `up_card`"));
    }

    proptest! {
        #![proptest_config(seeded_cases(300))]

        #[test]
        fn mangled_text_is_read_or_refused_with_a_place(at in 0..SHIPPED.len(), cut in 0..30_usize, junk in "[\",\r\n é9T-]{0,5}") {
            let text = format!("{}{junk}{}", &SHIPPED[..at], &SHIPPED[(at + cut).min(SHIPPED.len())..]);
            prop_assert!(read(&text, None).err().is_none_or(|error| error.contains("plays.csv:")));
        }
    }
}
