//! A strategy chart is shown as a CSV table, as text for the terminal, and in colour in the report.

use crate::blackjack::exact::StrategyChoice;
use crate::blackjack::rules::Rank;
use crate::blackjack::strategy::{Chart, Column, ColumnBlock, Line, Page};
use crate::table::{Cell, ColumnStyle, Drawing, Grid, Patch, Plot, Table, Tone};

/// A play has the colour of the first letter of its code.
const TONES: [(char, Tone); 5] = [
    ('H', Tone::Red),
    ('S', Tone::Yellow),
    ('D', Tone::Green),
    ('P', Tone::Blue),
    ('R', Tone::Violet),
];
const PLAYS: [&str; TONES.len()] = ["hit", "stand", "double", "split", "surrender"];

/// A row of a table or a grid in the layout of a chart.
pub(super) trait LabelledRow: Copy {
    fn kind(self) -> String;

    fn hand(self) -> String;
}

impl LabelledRow for Line {
    fn kind(self) -> String {
        Line::kind(self)
    }

    fn hand(self) -> String {
        self.row.labels().1
    }
}

/// Makes a table with these `rows`, once for each block of columns.
pub(super) fn chart_table<R: LabelledRow>(
    name: &'static str,
    is_exposed: bool,
    rows: &[R],
    cell: impl Fn(R, Column) -> Cell,
) -> Table {
    let mut table =
        Table::new(name, ["kind", "hand"].into_iter().chain(Rank::COLUMNS.map(Rank::label)));
    for block in ColumnBlock::all(is_exposed) {
        for &row in rows {
            let kind = format!("{} {}", row.kind(), block.label()).trim_end().to_owned();
            let columns = Rank::COLUMNS.map(|up| block.column(up));
            let cells = columns.map(|it| it.example().map_or(Cell::Empty, |_| cell(row, it)));
            table.push([kind.into(), row.hand().into()].into_iter().chain(cells));
        }
    }
    table
}

/// Draws these `rows` under the kind of the first.
pub(super) fn chart_grid<R: LabelledRow>(
    is_exposed: bool,
    rows: &[R],
    patch: impl Fn(R, Column) -> Patch,
) -> Grid {
    let columns = Column::all(is_exposed);
    let drawn = |&row: &R| (row.hand(), columns.clone().map(|up| patch(row, up)).collect());
    let headings = [rows[0].kind()].into_iter().chain(columns.clone().map(heading));
    Grid { headings: headings.collect(), rows: rows.iter().map(drawn).collect() }
}

pub(super) fn strategy_table(chart: &Chart) -> Table {
    let lines: Vec<Line> = chart.lines().collect();
    chart_table("strategy", chart.is_exposed(), &lines, |line, up| {
        chart.code(line, up).label().into()
    })
    .styled(ColumnStyle::Coloured(&TONES), &Rank::COLUMNS.map(Rank::label))
}

/// Groups a chart's lines by their kind.
fn parts(chart: &Chart) -> Vec<Vec<Line>> {
    let lines: Vec<Line> = chart.lines().collect();
    lines.chunk_by(|one, next| one.kind() == next.kind()).map(<[Line]>::to_vec).collect()
}

/// Heads a column as players' charts do, with `14` for a hard total and `A6` for a soft one.
fn heading(column: Column) -> String {
    match column.block() {
        ColumnBlock::AceAnd => format!("A{}", column.heading()),
        _ => column.to_string().replace("hard ", ""),
    }
}

/// Yields sentences on how to read the pages after the first, if there are any.
pub(super) fn guide_to_pages(chart: &Chart) -> impl Iterator<Item = &'static str> {
    let exceptions = "The further tables have only the rows that differ.";
    let bonus = "A bonus hand can make 678 or 777.";
    let doubled = "Once a hand is doubled it stands, but for R to rescue it and D to redouble.";
    let has = |test: fn(Page) -> bool| chart.lines().any(|line| test(line.page));
    [
        has(|page| page != Page::FIRST).then_some(exceptions),
        has(Page::is_bonus).then_some(bonus),
        has(Page::is_doubled).then_some(doubled),
    ]
    .into_iter()
    .flatten()
}

/// Puts the hard totals on the left, and the soft totals and pairs on the right, if there is room.
pub(super) fn chart_for_terminal(chart: &Chart, choice: &StrategyChoice) -> String {
    let columns = Column::all(chart.is_exposed());
    let text_line = |label: &str, cell: &dyn Fn(Column) -> String| {
        format!(
            "{label:>4} {}",
            String::from_iter(columns.clone().map(|up| format!(" {:<2}", cell(up))))
        )
    };
    let block = |lines: &Vec<Line>| {
        let (page, kind) = (lines[0].page, lines[0].row.labels().0);
        let title = (page != Page::FIRST).then(|| format!("{}:", lines[0].kind()));
        let row = |&line: &Line| {
            text_line(&line.row.labels().1, &|up| chart.play(line, up).label().into())
        };
        let head = title.into_iter().chain([text_line(kind, &heading)]);
        head.chain(lines.iter().map(row)).chain([String::new()]).collect::<Vec<String>>()
    };
    let blocks: Vec<Vec<String>> = parts(chart).iter().map(block).collect();
    let (mut left, mut right) = (blocks[0].clone(), blocks[1..3].concat());
    for block in &blocks[3..] {
        if left.len() <= right.len() {
            left.extend_from_slice(block)
        } else {
            right.extend_from_slice(block)
        }
    }
    if chart.is_exposed() {
        (left, right) = (blocks.concat(), Vec::new());
    }

    let is_approximate = *choice == StrategyChoice::CompositionDependent;
    let closest = if is_approximate { " closest to composition-dependent play" } else { "" };
    let dealer = if chart.is_exposed() { "total" } else { "up card" };
    let mut text = format!("The chart{closest}, by the dealer's {dealer}:\n\n");
    for place in 0..left.len().max(right.len()) {
        let [left, right] = [&left, &right].map(|side| side.get(place).map_or("", String::as_str));
        text += format!("{left:<38}{right}").trim_end();
        text += "\n";
    }
    text += "H hit, S stand, P split. D double and R surrender, or else as the small letter says.";
    text + &guide_to_pages(chart).map(|sentence| format!("\n{sentence}")).collect::<String>()
}

/// Draws a chart in colour, with its legend. `amend` may add to each cell.
pub(super) fn chart_grids(
    chart: &Chart,
    amend: impl Fn(Line, Column, Patch) -> Patch,
) -> (Vec<Grid>, Vec<(Tone, String)>) {
    let patch = |line, up| {
        let code = chart.play(line, up).label();
        amend(line, up, Patch::new(code, Tone::by_initial(&TONES, code)))
    };
    let grid = |lines: &Vec<Line>| chart_grid(chart.is_exposed(), lines, patch);
    let legend =
        TONES.iter().zip(PLAYS).map(|((letter, tone), play)| (*tone, format!("{letter} {play}")));
    (parts(chart).iter().map(grid).collect(), legend.collect())
}

/// `remark` is for the cells that differ from the chart that `other` names.
pub(super) fn chart_plot(
    title: &str,
    chart: &Chart,
    other: &str,
    remark: impl Fn(Line, Column) -> Option<String>,
) -> Plot {
    let (grids, legend) =
        chart_grids(chart, |line, up, patch| Patch { remark: remark(line, up), ..patch });
    let patches = grids.iter().flat_map(|grid| &grid.rows).flat_map(|(_, patches)| patches);
    let dealer = if chart.is_exposed() { "total" } else { "up card" };
    let mut caption =
        format!("By the dealer's {dealer}. A small letter says what to do otherwise.");
    caption.extend(guide_to_pages(chart).flat_map(|sentence| [" ", sentence]));
    match patches.filter(|patch| patch.remark.is_some()).count() {
        0 => {}
        1 => caption += &format!(" The framed cell differs from {other}."),
        marked => caption += &format!(" The {marked} framed cells differ from {other}."),
    }
    Plot::new(title, caption, Drawing::Grids(grids, legend))
}
