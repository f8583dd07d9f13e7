//! The settings of advice say what is asked, and how many games choose each answer.

use super::action::Deal;
use super::topic::Topic;
use crate::config::{Diagnostic, Form, Reader, Value};
use crate::engine::Simulation;
use crate::monopoly::board::{Board, MAX_PLAYERS, MAX_SQUARES, Money};
use crate::monopoly::bots::NamedBot;
use crate::monopoly::play::State;
use crate::monopoly::play::position::MAX_CASH;
use crate::monopoly::studies::games::{Games, POSITION};
use crate::monopoly::studies::settings::{A_SQUARE, SQUARE_FORMS};
use crate::table::Cell;

pub(super) const SEARCH_GAMES: u32 = 8000;

const DEED: &str = "advice.deed";
const QUESTIONS: &str = "advice.questions";
const WITH: &str = "advice.offer.with";
const GIVE: &str = "advice.offer.give";
const GET: &str = "advice.offer.get";
const CASH: &str = "advice.offer.cash";
const OFFER: [&str; 4] = [WITH, GIVE, GET, CASH];

pub(crate) struct Advice {
    pub(super) games: Games,
    /// This is the deed to appraise, if the config names one.
    pub(super) deed: Option<usize>,
    pub(super) offer: Option<Deal>,
    pub(super) topics: Vec<Topic>,
    pub(super) search_games: u32,
}

impl Advice {
    /// Reads the settings. `own_bots` are a library user's, beside the built-in ones.
    pub fn read(reader: &mut Reader, own_bots: &[NamedBot]) -> Self {
        let games = Games::read_table(reader, Self::ID.name, own_bots, true);
        if !reader.is_given(POSITION) {
            let diagnostic = Diagnostic::new(format!("advice needs a `{POSITION}`"));
            reader.reject_with(&["study"], diagnostic.help("give the path of a position file"));
        }
        let board = games.common.board();
        let for_sale = |value: &Value| {
            let deed = board.find_deed(value)?;
            let owner = games.position.as_ref().and_then(|state| state.owner(deed));
            let refuse = |owner| Diagnostic::new(format!("names a deed that player {owner} owns"));
            owner.map(refuse).map_or(Ok(deed), Err)
        };
        let deed = reader.parse(DEED, SQUARE_FORMS, A_SQUARE, for_sale);
        reader.show(DEED, deed.map(|deed| board.deed_name(deed)));
        let offer = read_offer(reader, &games);
        let topics = read_topics(reader, offer.is_some());
        let search_games = reader.integer("advice.search_games", SEARCH_GAMES, 100..=10_000_000);
        Self { games, deed, offer, topics, search_games }
    }

    pub(super) fn position(&self) -> &State {
        self.games.position.as_ref().expect("advice without a position is refused")
    }

    /// Returns the seat of the player who is advised.
    pub(super) fn me(&self) -> usize {
        self.position().turn
    }

    pub(super) fn board(&self) -> &Board {
        self.games.common.board()
    }
}

fn read_topics(reader: &mut Reader, has_offer: bool) -> Vec<Topic> {
    let names = Topic::ALL.map(Topic::name);
    let listed = |value: &Value| {
        let places = value.list(1..=names.len())?.iter().map(|it| it.choice(names.into_iter()));
        let places: Vec<usize> = places.collect::<Result<_, _>>()?;
        Ok(Topic::ALL.into_iter().filter(|&topic| places.contains(&(topic as usize))).collect())
    };
    let forms = [Form::List(&[Form::Words(&names)])];
    let given: Option<Vec<Topic>> = reader.parse(QUESTIONS, &forms, "a list of questions", listed);
    let Some(topics) = given else { return Topic::ALL.into() };
    reader.show(QUESTIONS, Vec::from_iter(topics.iter().map(|it| it.name())).join(", "));
    match topics.contains(&Topic::Offer) {
        true if !has_offer => {
            reader.reject(&[QUESTIONS], "the question `offer` needs a trade in [advice.offer]")
        }
        false if has_offer => {
            reader.warn(format!("[advice.offer] has no effect, since `{QUESTIONS}` lacks it"))
        }
        _ => {}
    }
    if reader.is_given(DEED) && !topics.iter().any(|it| matches!(it, Topic::Buy | Topic::Bid)) {
        reader.warn(format!("`{DEED}` has no effect, since `{QUESTIONS}` has no `buy` or `bid`"));
    }
    topics
}

/// Reads the trade that is on the table, and refuses one that the rules do not allow.
fn read_offer(reader: &mut Reader, games: &Games) -> Option<Deal> {
    let (board, players) = (games.common.board(), games.players());
    let seat = |value: &Value| match value.as_integer(0..=players.len() as i64 - 1) {
        Some(seat) => Ok(seat as usize),
        None => {
            let is_named = |name: &Option<String>| name.as_deref().is_some_and(|it| value.is(it));
            let last = players.len() - 1;
            let expected = format!("a player from 0 to {last}, or a name in `table.names`");
            players.iter().position(|it| is_named(&it.name)).ok_or_else(|| value.is_not(expected))
        }
    };
    let forms = [Form::Integer(0, MAX_PLAYERS as i64 - 1), Form::Text];
    let with = reader.parse(WITH, &forms, "a player, by its number or its name", seat);
    let [give, get] = [GIVE, GET].map(|key| read_deeds(reader, key, board));
    let cash = reader.parse(CASH, &[Form::Integer(-MAX_CASH, MAX_CASH)], "the cash to pay", |it| {
        it.integer(-MAX_CASH..=MAX_CASH)
    });
    let cash = cash.unwrap_or(0);
    OFFER.iter().any(|key| reader.is_given(key)).then_some(())?;

    let state = games.position.as_ref()?;
    let Some(partner) = with.or_else(|| state.owner(*get.first()?)) else {
        reader.reject(&[GET, GIVE, CASH], format!("the offer needs `{WITH}`, its other side"));
        return None;
    };
    reader.show(WITH, partner as u64);
    reader.show(CASH, Cell::Integer(cash));
    let deal = Deal { partner, give, get, cash, is_offer: true };
    let Some((key, cause)) = fault(&deal, games, state) else { return Some(deal) };
    reader.reject(&[&[key][..], &OFFER].concat(), cause);
    None
}

fn read_deeds(reader: &mut Reader, key: &'static str, board: &Board) -> Vec<usize> {
    let deeds =
        |value: &Value| value.list(0..=MAX_SQUARES)?.iter().map(|it| board.find_deed(it)).collect();
    let deeds = reader.parse(key, &[Form::List(SQUARE_FORMS)], "a list of deeds", deeds);
    let mut deeds: Vec<usize> = deeds.unwrap_or_default();
    deeds.sort_unstable();
    deeds.dedup();
    if !deeds.is_empty() {
        reader.show(key, super::wording::deeds(board, &deeds));
    }
    deeds
}

/// Returns the key at fault and the cause, if the deal cannot be made.
fn fault(deal: &Deal, games: &Games, state: &State) -> Option<(&'static str, String)> {
    let (board, me) = (games.common.board(), state.turn);
    if !games.common.rules.trading {
        return Some(("rules.trading", "there is an offer, but `rules.trading` is off".into()));
    }
    for (key, owner, deeds) in [(GIVE, me, &deal.give), (GET, deal.partner, &deal.get)] {
        for &deed in deeds {
            let trouble = match state.owner(deed) {
                None => "the bank still has".to_owned(),
                Some(other) if other != owner => {
                    format!("is player {other}'s, not player {owner}'s")
                }
                _ if state.group_is_bare(board, deed) => continue,
                _ => "cannot be traded while its group has buildings".to_owned(),
            };
            return Some((key, format!("`{key}` has {}, which {trouble}", board.deed_name(deed))));
        }
    }
    let (least, most): (Money, Money) = deal.payable(board, state).into_inner();
    if deal.partner == me && !deal.get.is_empty() {
        Some((GET, format!("`{GET}` has a deed of player {me}'s own, whose turn it is")))
    } else if deal.partner == me {
        Some((WITH, format!("it is player {me}'s turn, so the offer must be with another player")))
    } else if deal.give.is_empty() && deal.get.is_empty() {
        Some((WITH, format!("the offer has no deed: list one in `{GIVE}` or `{GET}`")))
    } else if !(least..=most).contains(&deal.cash) {
        let short = if deal.cash > most { me } else { deal.partner };
        let cause = format!(
            "player {short} lacks the cash for this offer, with any interest on mortgages: \
            `{CASH}` must be from {least} to {most}, or the position must show the cash raised"
        );
        Some((CASH, cause))
    } else {
        None
    }
}
