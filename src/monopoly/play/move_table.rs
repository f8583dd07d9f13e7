//! The fast path's table says, from the rules, what each throw and each card does to each token.

use std::hint::select_unpredictable;

use super::GameSetup;
use crate::monopoly::board::{
    Board, Card, DeedKind, JAIL_THROWS, Money, RentRule, Space, Square, Step, Throw, ThrowOutcome,
    Token,
};

/// Past this size, as with many dice on a long board, the table costs more than it saves.
const MAX_MOVES: usize = 1 << 16;

/// A token's moves start at this index in the table.
pub(super) type RowStart = u16;

/// A fast move is the whole effect of one throw, or of one card, on one token.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(super) struct FastMove {
    /// This is the token after the move, and `row` is its row in the table.
    pub token: Token,
    pub row: RowStart,
    /// The bank pays the player this much or, if it is negative, takes it.
    pub income: i32,
    /// This deed's rent is due `rent_times` times.
    pub deed: u8,
    pub rent_times: u16,
    /// This is false if the move ends the turn.
    pub again: bool,
    pub after: AfterMove,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AfterMove {
    Rest,
    /// The player draws from the deck of this number.
    Draw(u8),
    /// The table cannot say what happens, so the game's own rules must.
    Unlisted,
}

/// The table has a row for each token, and a column for each throw and then for each card.
#[derive(Clone, Default)]
pub(super) struct MoveTable {
    /// This is empty if the table would be too large, or if the Speed Die is thrown.
    moves: Vec<FastMove>,
    squares: usize,
    columns: usize,
    totals: usize,
}

/// This borrows the table in a form that a loop can keep in registers.
#[derive(Clone, Copy)]
pub(super) struct FastMoves<'a> {
    moves: &'a [FastMove],
    totals: usize,
}

impl MoveTable {
    pub fn new(setup: &GameSetup) -> Self {
        let (movement, board) = (&setup.movement, &setup.movement.board);
        let prisoners =
            (0..JAIL_THROWS).map(|misses| Token { misses: Some(misses), ..movement.jailed() });
        let free = (0..movement.rules.doubles_to_jail.max(1)).flat_map(|doubles| {
            board.squares().map(move |square| Token { doubles, ..Token::on(square) })
        });
        let tokens: Vec<Token> = prisoners.chain(free).collect();
        let dice = movement.rules.dice;
        let totals = 0..=u16::from(dice.count) * u16::from(dice.sides);
        let with_total = |double| totals.clone().map(move |total| Throw { total, double });
        let throws: Vec<Throw> = with_total(false).chain(with_total(true)).collect();
        let cards = board.decks.iter().map(|deck| deck.cards.len()).max().unwrap_or(0);

        let (squares, columns) = (board.spaces.len(), throws.len() + cards);
        let mut table = Self { moves: Vec::new(), squares, columns, totals: throws.len() / 2 };
        if tokens.len() * columns <= MAX_MOVES && !setup.rules.speed_die {
            let row = |&token: &Token| {
                let thrown =
                    throws.iter().map(move |&throw| FastMove::of_throw(setup, token, throw));
                thrown.chain((0..cards).map(move |place| FastMove::of_card(setup, token, place)))
            };
            let link = |entry: FastMove| FastMove { row: table.row(entry.token), ..entry };
            let listed = tokens.iter().flat_map(row);
            table.moves = listed.map(|it| it.map_or(FastMove::UNLISTED, link)).collect();
        }
        table
    }

    #[inline(always)]
    pub fn row(&self, token: Token) -> RowStart {
        let free = usize::from(JAIL_THROWS)
            + usize::from(token.doubles) * self.squares
            + token.square.index();
        (token.misses.map_or(free, usize::from) * self.columns) as RowStart
    }

    pub fn table(&self) -> FastMoves<'_> {
        FastMoves { moves: &self.moves, totals: self.totals }
    }
}

impl<'a> FastMoves<'a> {
    #[inline(always)]
    pub fn of_throw(self, row: RowStart, throw: Throw) -> FastMove {
        let column = usize::from(throw.total) + select_unpredictable(throw.double, self.totals, 0);
        *self.moves.get(usize::from(row) + column).unwrap_or(&FastMove::UNLISTED)
    }

    /// Looks up a card's move. The row must come from a move that draws a card.
    #[inline(always)]
    pub fn of_card(self, row: RowStart, place: usize) -> &'a FastMove {
        &self.moves[usize::from(row) + 2 * self.totals + place]
    }
}

/// The constructors return `None` for a move that the table cannot hold.
impl FastMove {
    /// No board has this many deeds, and the rent due on this one is always nothing.
    pub const NO_DEED: u8 = u8::MAX;

    pub const UNLISTED: Self =
        Self { after: AfterMove::Unlisted, ..Self::resting(Token::on(Square::GO)) };

    const fn resting(token: Token) -> Self {
        let (deed, after) = (Self::NO_DEED, AfterMove::Rest);
        Self { token, row: 0, income: 0, deed, rent_times: 0, again: true, after }
    }

    fn jailed(token: Token) -> Self {
        Self { again: false, ..Self::resting(token) }
    }

    fn earning(self, amount: Money) -> Option<Self> {
        Some(Self { income: (Money::from(self.income) + amount).try_into().ok()?, ..self })
    }

    fn taxed(self, setup: &GameSetup, amount: Money) -> Option<Self> {
        self.earning(-amount).filter(|_| !setup.rules.free_parking_pot)
    }

    fn of_throw(setup: &GameSetup, mut token: Token, throw: Throw) -> Option<Self> {
        let (board, bonus) = (&setup.movement.board, setup.rules.bonus_for(throw));
        let ThrowOutcome::Moves { again, pays_fine } =
            setup.movement.apply_throw(&mut token, throw)
        else {
            return Self::jailed(token).earning(bonus);
        };
        let step = board.forward(token.square, throw.total);
        let landing = Self::of_step(setup, token, step, Some(throw.total))?;
        let entry = Self { again: landing.again && again, ..landing }.earning(bonus)?;
        match pays_fine {
            // The fine is due before the move earns anything, so the two cannot be netted.
            true if step.laps > 0 || landing.income > 0 => None,
            true => entry.taxed(setup, setup.rules.jail_fine),
            false => Some(entry),
        }
    }

    fn of_card(setup: &GameSetup, token: Token, place: usize) -> Option<Self> {
        let board = &setup.movement.board;
        let Space::Card(deck) = board.spaces[token.square.index()] else { return None };
        match *board.decks[usize::from(deck)].cards.get(place)? {
            Card::Nothing => Some(Self::resting(token)),
            Card::GoToJail => Some(Self::jailed(setup.movement.jailed())),
            Card::Collect(amount) => Self::resting(token).earning(amount),
            Card::Pay(amount) => Self::resting(token).taxed(setup, amount),
            card => Self::of_step(setup, token, board.step_of(card, token.square)?, None),
        }
    }

    /// Makes the move for a step. `total` is that of the throw, if it is known.
    fn of_step(setup: &GameSetup, token: Token, step: Step, total: Option<u16>) -> Option<Self> {
        let board = &setup.movement.board;
        let entry = Self::resting(Token { square: step.to, ..token })
            .earning(setup.rules.salary_for(step))?;
        match setup.movement.space(step.to) {
            Space::Nothing => Some(entry),
            Space::FreeParking if setup.rules.free_parking_pot => None,
            Space::FreeParking => entry.earning(setup.rules.free_parking_seed),
            Space::GoToJail => Some(Self { token: setup.movement.jailed(), again: false, ..entry }),
            Space::Tax(_) if setup.taxes_worth_on(step.to) => None,
            Space::Tax(amount) => entry.taxed(setup, amount),
            Space::Card(deck) if board.decks[usize::from(deck)].shuffle_every_draw => None,
            Space::Card(deck) => Some(Self { after: AfterMove::Draw(deck), ..entry }),
            Space::Deed(deed) => {
                let kind = board.deeds[usize::from(deed)].kind;
                let total = match step.rent {
                    RentRule::FreshThrowTimes(_) => return None,
                    RentRule::Usual if kind == DeedKind::Utility => total?,
                    _ => 0,
                };
                let rent_times = Board::rent_due(kind, 1, step.rent, total, || 0) as u16;
                Some(Self { deed, rent_times, ..entry })
            }
        }
    }
}
