//! This module tabulates and draws what happens in the games: exits, balance, leads and worth.

use super::Games;
use super::course_sums::{CourseSums, Quantity, When, Whose};
use super::estimates::SHARE;
use crate::engine::Evaluation;
use crate::stats::Estimate;
use crate::table::{
    Axis, Cell, Drawing, Plot, RankingEntry, Series, Stroke, Table, TextTable, Unit, XyPlot,
};

const ROUNDS: Unit = Unit::number(1);
const ORDINALS: [&str; 8] = ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"];
/// The chart of worth stops where fewer of the games are still going. The last are stalemates.
const MIN_SHARE_DRAWN: f64 = 0.3;

/// This is one variant's sums, with the names that go with them. Stored games may have no sums.
pub(super) struct Courses<'a> {
    settings: &'a Games,
    sums: Option<CourseSums<'a>>,
}

impl<'a> Courses<'a> {
    pub fn of(variant: &'a Evaluation<Games>) -> Self {
        Self { settings: variant.settings, sums: variant.tally.courses(variant.settings.shape()) }
    }

    fn mean(&self, quantity: Quantity) -> Option<Estimate> {
        self.sums?.mean(quantity)
    }

    fn frequency(&self, quantity: Quantity) -> Option<Estimate> {
        self.sums?.frequency(quantity)
    }

    fn groups(&self) -> Vec<(usize, &'a str)> {
        self.settings.common.board().groups.iter().map(|it| it.name.as_str()).enumerate().collect()
    }

    fn exits(&self) -> std::ops::Range<usize> {
        0..self.settings.players().len() - 1
    }

    /// Returns how often a group is completed, in which round, and how often that player wins.
    fn balance(&self, group: usize, when: When) -> [Option<Estimate>; 3] {
        let round = Quantity::CompletionRound(group, when);
        [self.frequency(round), self.mean(round), self.mean(Quantity::CompleterWins(group, when))]
    }

    pub fn tables(&self) -> [Table; 3] {
        let columns = ["out", "share", "share_se", "round", "round_se"];
        let mut exits = Table::new("exits", columns).in_percent(&["share"]);
        for place in self.exits() {
            let exit = Quantity::ExitRound(place);
            let figures = [self.frequency(exit), self.mean(exit)].map(Cell::with_error);
            exits.push([(place as u64 + 1).into()].into_iter().chain(figures.concat()));
        }
        let figures =
            ["completed", "round", "win_rate", "early_completed", "early_round", "early_win_rate"];
        let columns = figures.into_iter().flat_map(|name| [name.to_owned(), format!("{name}_se")]);
        let mut balance = Table::new("balance", ["group".to_owned()].into_iter().chain(columns))
            .in_percent(&["completed", "win_rate", "early_completed", "early_win_rate"]);
        for (group, name) in self.groups() {
            let figures = [When::Ever, When::Early].map(|when| self.balance(group, when)).concat();
            balance.push(
                [name.into()].into_iter().chain(figures.into_iter().flat_map(Cell::with_error)),
            );
        }
        [exits, balance, self.worth_table()]
    }

    fn worth_table(&self) -> Table {
        let mut table =
            Table::new("worth", ["round", "games", "player", "rank", "worth", "worth_se"]);
        let Some(sums) = self.sums else { return table };
        let places = 0..self.settings.players().len();
        for (index, round) in sums.worth_rounds() {
            for whose in places.clone().map(Whose::Player).chain(places.clone().map(Whose::Rank)) {
                let (player, rank) = match whose {
                    Whose::Player(player) => (Some(player as u64), None),
                    Whose::Rank(rank) => (None, Some(rank as u64 + 1)),
                };
                let worth = Quantity::Worth(index, whose);
                let labels = [Some(round.into()), Some(sums.games_with(worth)), player, rank];
                table.push(
                    labels.map(Cell::from).into_iter().chain(Cell::with_error(sums.mean(worth))),
                );
            }
        }
        table
    }

    /// Says how a typical game goes.
    pub fn sentence(&self) -> Option<String> {
        let rounds = |quantity| Some(ROUNDS.text(self.mean(quantity)?.into()));
        let first_out = rounds(Quantity::ExitRound(0))
            .map(|it| format!("the first bankruptcy comes in round {it}, "));
        Some(format!(
            "On average {}the lead changes {} times, and the winner leads for good from round {}.",
            first_out.unwrap_or_default(),
            rounds(Quantity::LeadChanges)?,
            rounds(Quantity::LeadsFromRound)?
        ))
    }

    pub fn balance_text(&self) -> Option<String> {
        let groups =
            Some(self.groups()).filter(|groups| !groups.is_empty() && self.sums.is_some())?;
        let share = |group, when, part: usize| Some(self.balance(group, when)[part]?.in_percent(1));
        let table = TextTable::of(&groups)
            .left("group", |&(_, name)| name)
            .right("completed %", |it| share(it.0, When::Ever, 0))
            .right("and that player wins %", |it| share(it.0, When::Ever, 2))
            .right("completed before anyone is out %", |it| share(it.0, When::Early, 0))
            .right("and that player wins %", |it| share(it.0, When::Early, 2));
        Some(table.to_string())
    }

    pub fn plots(&self) -> Vec<Plot> {
        let by_group = |figure: &dyn Fn(usize) -> Option<Estimate>| {
            let entry = |(group, name)| Some(RankingEntry::new(name, figure(group)?.into()));
            Drawing::Ranking(SHARE, self.groups().into_iter().filter_map(entry).collect())
        };
        let entry =
            |label: String, quantity| Some(RankingEntry::new(label, self.mean(quantity)?.into()));
        let exit = |place: usize| {
            let share =
                SHARE.with_decimals(0).exact(self.frequency(Quantity::ExitRound(place))?.value);
            entry(format!("{} out ({share} of games)", ORDINALS[place]), Quantity::ExitRound(place))
        };
        let lead = entry("the winner leads for good".to_owned(), Quantity::LeadsFromRound);
        let milestones = self.exits().filter_map(exit).chain(lead).collect();
        let players = self.settings.players();
        let fair = SHARE.exact(1.0 / players.len() as f64);
        let mut plots = vec![
            Plot::new(
                "When things happen",
                "The mean round, over the games in which it happens.",
                Drawing::Ranking(ROUNDS, milestones),
            ),
            Plot::new(
                "Balance: how often each group is completed",
                "The share of all games. What the winner gets from the last bankruptcy does not count.",
                by_group(&|group| self.balance(group, When::Ever)[0]),
            ),
            Plot::new(
                "Balance: the win rate of whoever completes it first",
                format!("In finished games. An even share is {fair}."),
                by_group(&|group| self.balance(group, When::Ever)[2]),
            ),
            Plot::new(
                "Balance: the same, before anyone is out",
                "This leaves out the groups that come from a bankrupt, to a player who is ahead anyway.",
                by_group(&|group| self.balance(group, When::Early)[2]),
            ),
            self.worth_plot("standing", &|rank| {
                (format!("{} richest", ORDINALS[rank]), Whose::Rank(rank))
            }),
        ];
        if players.iter().any(|it| it.bot != players[0].bot) || self.settings.position.is_some() {
            plots.push(self.worth_plot("player", &|at| (players[at].label(at), Whose::Player(at))));
        }
        plots
    }

    fn worth_plot(&self, by: &str, line: &dyn Fn(usize) -> (String, Whose)) -> Plot {
        let series = |(name, whose)| {
            let points = self.sums.into_iter().flat_map(|sums| {
                let games = move |index| sums.games_with(Quantity::Worth(index, whose)) as f64;
                let rounds =
                    sums.worth_rounds().filter(move |it| games(it.0) >= MIN_SHARE_DRAWN * games(0));
                rounds.filter_map(move |(index, round)| {
                    Some((round.into(), sums.mean(Quantity::Worth(index, whose))?.into()))
                })
            });
            Series::new(name, Stroke::Line, points)
        };
        let series = (0..self.settings.players().len()).map(line).map(series).collect();
        let (x, y) =
            (Axis::linear("rounds", Unit::number(0)), Axis::linear("net worth", Unit::number(0)));
        let caption = "Cash, deeds and buildings at their prices, in the games that are still going. \
            A player who is out has nothing.";
        Plot::new(format!("Net worth by {by}"), caption, Drawing::XyPlot(XyPlot { x, y, series }))
    }
}
