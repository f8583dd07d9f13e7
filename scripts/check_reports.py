"""Opens what simrun writes in Chromium and LibreOffice, as a user would.

Usage: check_reports.py SIMRUN [FOLDER FOR SCREENSHOTS]
"""

import csv
import math
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from playwright.sync_api import Browser, Page, sync_playwright

NAMES = ["=1+1", "@x", "</script><script>alert(1)</script>", "<r>x</r>", "6:5", "9-11", "澳门"]
NAMED = "".join(f"[[variant]]\nname = '{name}'\n" for name in NAMES)
BLACKJACK = "game = 'blackjack'\nsimulation.rounds = 3e5\n"
RULES = (
    "rules.decks = 'infinite'\n"
    "sweep.rules.double_on = ['any', '9-11']\nsweep.rules.blackjack_pays = ['3:2', '6:5']\n"
)
# A config of each study and each kind of search, and the charts that its report must have.
POSITION = Path(__file__).resolve().parent.parent / "configs/positions/crossroads.toml"
ADVICE = (
    "game = 'monopoly'\nstudy = 'advice'\nsimulation.games = 1\n"
    f"table = {{ position = '{POSITION}', max_rounds = 40, names = ['<script>alert(1)'] }}\n"
    "advice = { search_games = 100, offer = { get = ['New York Avenue'], cash = 300 } }"
)
STUDIES = {
    "edge": (
        BLACKJACK + RULES,
        ["Ranked by EV", "What each setting is worth", "The strategy chart", "Convergence"],
    ),
    "family": (
        BLACKJACK + "rules.decks = 'infinite'\nsweep.rules.game = ['switch', 'spanish_21']\n"
        "rules.dealer_exposed = true\nrules.max_hands = 1",
        ["The strategy chart"],
    ),
    "side bets": (
        BLACKJACK + "rules.max_hands = 1\n[side_bets.lucky_lucky]\n[side_bets.buster]",
        ["The game sheet", "Side bets by outcome"],
    ),
    "counted side bets": (
        BLACKJACK + "study = 'counting'\nrules.decks = 1\n[side_bets.over_13]",
        ["Counting the side bets", "Over 13 by count"],
    ),
    "counting": (
        BLACKJACK + "study = 'counting'\nrules.decks = 1\nsweep.betting.spread = [1, 4, 8]\n"
        "counting = { indices = 'illustrious18', index_rounds = 1e5 }\ntrips.rounds = 100",
        ["Ranked by SCORE", "The SCORE against spread", "Index plays", "How trips go"],
    ),
    "money": (
        BLACKJACK + "study = 'counting'\nrules.decks = 1\nbetting.ramp = 'for_risk'\n"
        "money = { bankroll = '$20,000', maximum = 500 }\nsweep.money.minimum = [10, 400]\n"
        "trips = { hours = 4, goal = '$500' }",
        ["Ranked by win an hour at equal risk", "The card to print and learn", "How trips end"],
    ),
    "between": (
        BLACKJACK + RULES + "search = { figure = 'house_edge', between = ['0.5%', '1%'] }",
        ["The variants that qualify", "The house edge by double on and blackjack pays"],
    ),
    "vary": (
        BLACKJACK + "rules.decks = 'infinite'\nsweep.rules.max_hands = [1, 2, 4]\n"
        "search = { vary = 'rules.blackjack_pays', from = 1, to = 2, target = 0 }",
        ["The “blackjack pays” found", "The search"],
    ),
    "learn": (
        BLACKJACK + "study = 'learn'\nrules.decks = 'infinite'",
        ["The learned chart", "The learning curve"],
    ),
    "landing": (
        "game = 'monopoly'\nboard = 'cities'\nsimulation.turns = 0",
        ["The board", "Step by step", "The transition matrix"],
    ),
    "value": (
        "game = 'monopoly'\nstudy = 'value'\nsimulation.games = 1",
        ["Payback by group and level"],
    ),
    "games": (
        "game = 'monopoly'\nstudy = 'games'\nsimulation.games = 1",
        ["Win rates by player", "Game lengths", "Net worth by standing"],
    ),
    "advice": (
        ADVICE,
        ["The position", "The answers", "The price of the offer", "Alternatives: jail"],
    ),
}
EXACT = "game = 'blackjack'\nsimulation.rounds = 0\nrules.decks = 'infinite'\n"
LARGE = EXACT + "[sweep]\nrules.hit_soft_17 = [false, true]\nseed = { from = 1, to = 5000 }"
# A heat map scrolls within its own box, as a wide table does.
SPILL = """() => [document.documentElement.scrollWidth, ...[...document.querySelectorAll('svg text')]
    .filter(text => !text.closest('.scroll'))
    .map(text => text.getBoundingClientRect().right)].some(right => right > innerWidth + 1)"""
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def run(simrun: str, folder: Path, name: str, config: str) -> Path:
    path = folder / f"{name}.toml"
    path.write_text(config, encoding="utf-8")
    subprocess.run([simrun, path, "--quiet", "--out", folder / name], check=True)
    return folder / name


def open_report(browser: Browser, results: Path, faults: list[str]) -> Page:
    page, address = browser.new_page(offline=True), (results / "report.html").as_uri()
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: faults.append(f"a name ran as code: {dialog.message}"))
    page.on("request", lambda sent: faults.append(sent.url) if sent.url != address else None)
    page.goto(address)
    return page


def check_study(page: Page, study: str, pictures: Path | None) -> None:
    titles = page.locator("figure h3").all_inner_texts()
    assert set(STUDIES[study][1]) <= set(titles), f"{study} has only {titles}"
    assert "`" not in page.inner_text("body"), f"{study} shows a backtick"
    for width in (1280, 375):
        page.set_viewport_size({"width": width, "height": 800})
        assert not page.evaluate(SPILL), f"{study} does not fit in {width} pixels"
        if pictures:
            page.screenshot(path=pictures / f"{study}-{width}.png", full_page=True)
    assert page.pdf().startswith(b"%PDF")


def check_names(page: Page) -> None:
    page.get_by_role("button", name="exact EV").click()
    labels = page.locator("#listing td:first-child").all_inner_texts()
    assert {label.rpartition(", ")[0] for label in labels} == set(NAMES)
    page.select_option("#choice", label=f"{NAMES[2]}, DOA 3:2")
    assert page.locator("#close-up .variant").inner_text().startswith(NAMES[2])
    assert page.locator("#close-up .marked").count() == 0
    page.select_option("#choice", "2")
    assert page.locator("#close-up .marked").count() > 0


def check_large(page: Page, results: Path) -> None:
    assert (results / "report.html").stat().st_size < 10_000_000
    assert page.locator("*").count() < 5000, "a page of so many elements opens slowly"
    for first in ("5000", "1"):
        page.get_by_role("button", name="seed").click()
        assert page.locator("#listing td:last-child").first.inner_text() == first
    page.fill("#find", "true")
    assert page.inner_text("#shown") == "25 of 5000"


def convert(path: Path, options: str | None) -> dict[str, list[list[str | float]]]:
    """The sheets as LibreOffice reads them. It may find no formula, date or time."""
    profile = f"-env:UserInstallation={(path.parent.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "fods", path.name]
    command += [f"--infilter=CSV:{options}"] if options else []
    subprocess.run(command, cwd=path.parent, check=True, capture_output=True)

    def values(cell: ElementTree.Element) -> list[str | float]:
        kind, text = cell.get(f"{OFFICE}value-type"), "".join(cell.itertext()).strip()
        assert kind not in ("date", "time"), f"{path} has the {kind} {text}"
        assert not cell.get(f"{TABLE}formula") or text in ("TRUE", "FALSE"), f"{path}: {text}"
        value = float(cell.attrib[f"{OFFICE}value"]) if kind in ("float", "percentage") else text
        return [value] * int(cell.get(f"{TABLE}number-columns-repeated", "1"))

    # A chart holds a table of its own, which is no sheet.
    document = ElementTree.parse(path.with_suffix(".fods"))
    for frame in document.iter(f"{DRAWING}frame"):
        frame.clear()
    sheets = document.iter(f"{TABLE}table")
    return {
        sheet.attrib[f"{TABLE}name"]: [
            [value for cell in row for value in values(cell)]
            for row in sheet.iter(f"{TABLE}table-row")
        ]
        for sheet in sheets
    }


def check_spreadsheets(plain: Path, german: Path) -> None:
    with (plain / "summary.csv").open(encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    workbook = convert(plain / "results.xlsx", None)
    assert list(workbook)[:4] == ["answer", "game sheet", "charts", "summary"]
    assert set(list(workbook)[3:]) == {path.stem for path in plain.glob("*.csv")}
    settings = {row[0]: row[1] for row in workbook["answer"] if len(row) > 1}
    assert (settings["rules.decks"], settings["rules.max_hands"]) == ("infinite", 4)
    sheet = {row[0]: row[1] for row in workbook["game sheet"] if len(row) > 1}
    assert sheet["House edge"] == workbook["summary"][1][header.index("exact_house_edge")], sheet
    opened = (plain / "results.fods").read_text(encoding="utf-8")
    for sign in ('chart:class="chart:bar"', 'office:value-type="percentage"', "#f6b8ae"):
        assert sign in opened, f"LibreOffice finds no {sign}"
    assert [row[0] for row in workbook["summary"][1 : 1 + len(NAMES)]] == NAMES
    # Separator, quote, UTF-8, first row, formats, language, quoted as text, detect dates.
    for sheets in (
        workbook,
        convert(plain / "summary.csv", "44,34,76,1,,1033,false,true"),
        convert(german / "summary.csv", "59,34,76,1,,1031,false,true"),
    ):
        found = sheets["summary"]
        assert found[0][: len(header)] == header
        for row, cells in zip(rows, found[1 : 1 + len(rows)], strict=True):
            for column in ("variant", "double_on"):
                place = header.index(column)
                assert cells[place] in (row[place], row[place].lstrip("'")), cells
            for column in ("blackjack_pays", "exact_ev"):
                number = cells[place := header.index(column)]
                assert isinstance(number, float) and math.isclose(number, float(row[place])), cells


def main(simrun: str, folder: Path, pictures: Path | None) -> None:
    faults: list[str] = []
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or sys.exit("chromium is not on the PATH")
        browser = playwright.chromium.launch(executable_path=chromium)
        for study, (config, _) in STUDIES.items():
            page = open_report(browser, run(simrun, folder, study, config), faults)
            check_study(page, study, pictures)
        names = run(simrun, folder, "names", BLACKJACK + RULES + NAMED)
        check_names(open_report(browser, names, faults))
        large = run(simrun, folder, "large", LARGE)
        check_large(open_report(browser, large, faults), large)
    assert not faults, faults

    tables = NAMED + "rules = { double_on = '9-11', blackjack_pays = '6:5' }"
    german = "output = { decimal_comma = true, byte_order_mark = true }\n"
    check_spreadsheets(
        run(simrun, folder, "plain", EXACT + tables),
        run(simrun, folder, "german", EXACT + german + tables),
    )
    print("The reports and the spreadsheets are in order.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch), Path(sys.argv[2]) if len(sys.argv) > 2 else None)
