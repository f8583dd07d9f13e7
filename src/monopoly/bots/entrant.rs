//! This module reads who plays: the bots that a config defines, `table.players` and `table.names`.

use std::sync::Arc;

use super::baseline::Baseline;
use super::expert::Expertise;
use super::habits::Habits;
use super::{BASELINES, Maker, NamedBot, built_in_bots};
use crate::config::{Diagnostic, Form, Kind, Reader, Section, Value, loosely};
use crate::monopoly::board::{Board, MAX_PLAYERS};
use crate::monopoly::play::Bot;

pub(crate) const PLAYERS: &str = "table.players";
const NAMES: &str = "table.names";

/// An entrant is one of the players of a run, whichever seat it has in a game.
#[derive(Clone)]
pub(crate) struct Entrant {
    pub name: Option<String>,
    /// The config calls the bot this, which for one of its own is not the name of the `base`.
    pub bot: &'static str,
    pub base: NamedBot,
    /// This is `None` unless the habits differ from those of the base.
    pub habits: Option<Arc<Habits>>,
}

impl Entrant {
    pub fn of(base: NamedBot) -> Self {
        Self { name: None, bot: base.name, base, habits: None }
    }

    /// Makes the bot for one game. It is `None` for an expert that is given no `expertise`.
    pub fn make(&self, expertise: Option<&Arc<Expertise>>) -> Option<Box<dyn Bot>> {
        match &self.habits {
            Some(habits) => Some(Baseline::boxed(Habits::clone(habits))),
            None => self.base.make(expertise),
        }
    }

    /// Names the entrant at this place in the list, as in `player 2 (trader)` or `Ann (trader)`.
    pub fn label(&self, place: usize) -> String {
        let name = self.name.clone().unwrap_or_else(|| format!("player {place}"));
        format!("{name} ({})", self.bot)
    }
}

/// Describes the players as in `1 greedy + 3 trader`.
pub(crate) fn describe(players: &[Entrant]) -> String {
    let runs = players.chunk_by(|one, next| one.bot == next.bot);
    runs.map(|run| format!("{} {}", run.len(), run[0].bot)).collect::<Vec<_>>().join(" + ")
}

/// Reads the players' bots. A number stands for that many traders. `own_bots` are a library user's.
pub(crate) fn read_players(
    reader: &mut Reader,
    own_bots: &[NamedBot],
    board: &Board,
) -> Vec<Entrant> {
    let replaced = |bot: NamedBot| *own_bots.iter().find(|it| it.name == bot.name).unwrap_or(&bot);
    let bases: Vec<NamedBot> =
        built_in_bots().map(replaced).chain(own_bots.iter().copied()).collect();
    let mut bots: Vec<Entrant> = bases.iter().copied().map(Entrant::of).collect();
    let sections = reader.named_outer_sections("bot");
    bots.extend(sections.iter().map(|&section| read_bot(reader, section, &bases, board)));

    let names: Vec<&str> = bots.iter().map(|bot| bot.bot).collect();
    let items = [Form::Words(&names[..bases.len()]), Form::Text];
    let forms = [Form::Integer(2, MAX_PLAYERS as i64), Form::List(&items)];
    let expected = format_args!("a number of traders from 2 to {MAX_PLAYERS}, or a list of bots");
    let bot = |name: &Value| Ok(bots[name.choice(names.iter().copied())?].clone());
    let players = reader.parse(PLAYERS, &forms, expected, |value| match value.kind {
        Kind::List(_) => value.list(2..=MAX_PLAYERS)?.iter().map(bot).collect(),
        _ => match value.as_integer(2..=MAX_PLAYERS as i64) {
            Some(traders) => Ok(vec![bots[0].clone(); traders as usize]),
            None => Err(value.is_not(expected)),
        },
    });
    let players = players.unwrap_or_else(|| vec![bots[0].clone(); 4]);
    reader.show(PLAYERS, describe(&players));
    for section in sections.into_iter().filter(|it| players.iter().all(|own| own.bot != it.name)) {
        if reader.given_in(section).is_some() && !reader.is_overridden(PLAYERS) {
            reader.warn(format!(
                "[{}] has no effect, since `{PLAYERS}` does not name it",
                section.path
            ));
        }
    }
    players
}

fn read_bot(reader: &mut Reader, section: Section, bases: &[NamedBot], board: &Board) -> Entrant {
    let like = section.key("like");
    let choices: Vec<_> = bases.iter().map(|bot| bot.name).zip(0..).collect();
    let base: NamedBot = bases[reader.choice(like, &choices)];
    let usual = if let Maker::Baseline(habits) = base.maker { Some(habits) } else { None };
    let first_key = reader.keys_read().count();
    let habits = Habits::read(reader, section, usual.unwrap_or(&Habits::TRADER), board);
    let given = reader.keys_read().skip(first_key).find(|key| reader.is_given(key));
    if let (Some(key), None) = (given, usual) {
        let baselines = BASELINES.map(|bot| bot.name).join(", ");
        let diagnostic =
            Diagnostic::new(format!("`{}` has no habits for `{key}` to change", base.name));
        reader.reject_with(&[key], diagnostic.help(format!("make `{like}` one of {baselines}")));
    }
    if let Some(taken) = bases.iter().find(|bot| loosely(bot.name) == loosely(section.name)) {
        let diagnostic = Diagnostic::new(format!("there is a bot called `{}` already", taken.name));
        let help = format!("give the section another name, and `like = \"{}\"`", taken.name);
        reader.reject_with(&Vec::from_iter(reader.given_in(section)), diagnostic.help(help));
    }
    let habits = usual.is_some_and(|usual| *usual != habits).then(|| habits.into());
    Entrant { bot: section.name, habits, ..Entrant::of(base) }
}

/// Gives the first players the names that the config lists.
pub(crate) fn read_names(reader: &mut Reader, players: &mut [Entrant]) {
    let names = reader.parse(NAMES, &[Form::List(&[Form::Text])], "a list of names", |value| {
        let names = value.list(0..=MAX_PLAYERS)?.iter().map(Value::name);
        let names: Vec<&str> = names.collect::<Result<_, _>>()?;
        match (1..names.len()).find(|&at| names[..at].contains(&names[at])) {
            Some(repeat) => Err(Diagnostic::new(format!("has `{}` twice", names[repeat]))),
            None => Ok(names),
        }
    });
    let Some(names) = names else { return };
    reader.show(NAMES, names.join(", "));
    // A sweep of the number of players may leave the last names out.
    if names.len() > players.len() && !reader.is_overridden(PLAYERS) {
        let cause = format!("`{NAMES}` has {} names for {} players", names.len(), players.len());
        reader.reject(&[NAMES], cause);
    }
    players.iter_mut().zip(names).for_each(|(player, name)| player.name = Some(name.to_owned()));
}
