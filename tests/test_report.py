"""The report as a reader meets it: in a browser, and as a workbook."""

import csv
import json
import shlex
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

EXAMPLE = Path(__file__).parent.parent / "examples" / "receipts.csv"

# Names that markup, a script, a chart's label template or a spreadsheet might take for its own.
HOSTILE = {
    "Whole milk": '<img src="x.png" onerror="window.ran=1">',
    "Cornflakes": "</script><script>window.ran=1</script>",
    "Spaghetti": "<!-- <b>{a|b} {c} &amp;",
    "Pasta sauce": "=1+1",
    "Parmesan": "__proto__",
    "Cola": "a|b\\c, \"d\"; 'e'",
    "Printer": "Crème brûlée 日本茶 " + "long" * 40,
    "Dairy": "<i>Dairy</i>",
}


def profset(*words, folder=None):
    command = ["profset", *map(str, words)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def read_csv(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def write_receipts(path, rename=None, without=()):
    rows = read_csv(EXAMPLE)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(
            file, [key for key in rows[0] if key not in without], extrasaction="ignore"
        )
        writer.writeheader()
        writer.writerows(
            {key: (rename or {}).get(cell, cell) for key, cell in row.items()} for row in rows
        )
    return path


def report(receipts, folder, name="report.html"):
    profset("report", receipts, "-o", folder / name)
    return folder / name


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    return report(EXAMPLE, tmp_path_factory.mktemp("usual"))


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    return report(write_receipts(folder / "receipts.csv", HOSTILE), folder)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a report. The test fails on any console message, page error or request for more."""
    context = browser.new_context(offline=True)
    complaints = []

    def open_report(path, width=1280):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        own = (path.as_uri(), "blob:", "data:")
        page.on("request", lambda sent: sent.url.startswith(own) or complaints.append(sent.url))
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_report
    context.close()
    assert complaints == []


def table(page, name):
    return page.locator(f'.table[data-table="{name}"]')


def first_cells(place):
    return place.locator("tbody tr > :first-child")


def downloaded(page, name):
    with page.expect_download() as download:
        table(page, name).get_by_role("button", name="Download CSV").click()
    return read_csv(download.value.path())


def test_it_opens_with_the_planted_patterns(visit, usual):
    page = visit(usual)
    findings = page.locator("#findings")
    for words in [
        "most-bought products loses money",
        "Whole milk",
        "1,032 baskets",
        "Coffee filters",
    ]:
        expect(findings).to_contain_text(words)
    expect(table(page, "instead")).to_contain_text("Diet cola")
    expect(table(page, "later")).to_contain_text("Antacid tablets")
    assert page.locator(".chart svg").count() == 5


def test_tables_search_and_grow(visit, usual):
    products = table(visit(usual), "products")
    expect(first_cells(products)).to_have_count(10)
    products.get_by_role("button", name="Show more").click()
    expect(first_cells(products)).to_have_count(50)
    products.get_by_role("searchbox").fill("COFFEE gro")
    expect(first_cells(products)).to_have_text(["Ground coffee"])
    products.get_by_role("searchbox").fill("no such thing")
    expect(products).to_contain_text("No row matches")


def test_tables_sort_by_keyboard(visit, usual):
    page = visit(usual)
    products = table(page, "products")
    own = sorted(
        csv.DictReader(profset("items", EXAMPLE).splitlines()),
        key=lambda row: float(row["utility"]),
    )
    products.get_by_role("button", name="Own profit").focus()
    for direction, row in [("descending", own[-1]), ("ascending", own[0])]:
        page.keyboard.press("Enter")
        expect(first_cells(products).first).to_have_text(row["name"])
        expect(products.locator("[aria-sort]")).to_have_attribute("aria-sort", direction)


def test_a_product_is_looked_up_by_name_or_from_a_table(visit, usual):
    page = visit(usual)
    page.get_by_label("Name, id or category").fill("gin")
    expect(page.locator("#found h3")).to_have_text("Gin")
    expect(page.locator("#found")).to_contain_text("Tonic water")
    table(page, "later").get_by_role("button", name="Printer ink").first.click()
    expect(page.locator("#found h3")).to_have_text("Printer ink")
    expect(page.locator("#found h3")).to_be_in_viewport()


def test_a_download_holds_the_whole_table(visit, usual):
    page = visit(usual)
    table(page, "products").get_by_role("searchbox").fill("milk")
    rows = [(row["Product (id)"], float(row["Own profit"])) for row in downloaded(page, "products")]
    items = csv.DictReader(profset("items", EXAMPLE, "--sort", "count").splitlines())
    assert rows == [(row["item"], float(row["utility"])) for row in items]


def test_each_printed_command_runs(visit, usual):
    commands = visit(usual).locator(".method code").all_inner_texts()
    assert len(commands) > 10
    for command in commands:
        assert profset(*shlex.split(command)[1:]).count("\n") > 1, command


def test_it_fits_a_phone_and_a_printed_page(visit, hostile):
    page = visit(hostile, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(media="print")
    expect(page.locator("nav")).to_be_hidden()
    expect(page.locator(".chart svg").first).to_be_visible()


def test_hostile_names_stay_text(visit, hostile):
    page = visit(hostile)
    milk = HOSTILE["Whole milk"]
    expect(page.locator("#findings")).to_contain_text(milk)
    expect(first_cells(table(page, "products")).first).to_have_text(milk)
    page.get_by_label("Name, id or category").fill("onerror")
    expect(page.locator("#found")).to_contain_text(HOSTILE["Cornflakes"])

    bars = page.locator('[data-chart="products"]')
    bars.locator('svg path[fill="#d55e00"]').first.hover(force=True)
    expect(bars.locator(".tooltip")).to_contain_text(milk)
    for chart in ["network", "classes", "selection"]:
        marks = page.locator(f'[data-chart="{chart}"] svg path[fill="#0072b2"]')
        for mark in marks.all()[:8]:
            mark.hover(force=True)
        expect(page.locator(f'[data-chart="{chart}"] .facts')).to_be_visible()
    assert page.locator("img, main b, main script, td i, th i").count() == 0
    assert page.evaluate("window.ran") is None


def test_hostile_names_stay_text_in_a_download(visit, hostile):
    names = {row["Product"] for row in downloaded(visit(hostile), "products")}
    assert {"'=1+1", HOSTILE["Cola"], HOSTILE["Printer"]} <= names


@pytest.mark.parametrize(
    ("without", "hint"),
    [
        (["unit_cost"], "no costs"),
        (["unit_cost", "unit_price"], "no money"),
        (["customer_id"], "--customer"),
        (["date"], "--time"),
        (["category"], "--category"),
    ],
)
def test_a_missing_column_costs_one_line(visit, tmp_path, without, hint):
    page = visit(report(write_receipts(tmp_path / "receipts.csv", without=without), tmp_path))
    expect(page.locator("section > .aside", has_text=hint).first).to_be_visible()
    if "unit_cost" in without:
        assert "profit" not in " ".join(page.locator("#findings, th").all_inner_texts()).lower()


def test_the_workbook_has_the_tables_of_the_page(visit, hostile):
    page = visit(hostile)
    book = openpyxl.load_workbook(
        report(hostile.with_name("receipts.csv"), hostile.parent, "report.xlsx")
    )
    for shown in json.loads(page.locator("#data").text_content())["tables"]:
        sheet = book[shown["id"].replace("-", " ").capitalize()]
        heading, *rows = sheet[sheet.auto_filter.ref]
        assert len(rows) == len(shown["columns"][0]["values"])
        assert {column["label"] for column in shown["columns"]} <= {cell.value for cell in heading}
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert "=1+1" in {cell.value for cell in cells}
    assert "f" not in {cell.data_type for cell in cells}


def test_any_result_is_a_workbook_with_a_summary(hostile, tmp_path):
    receipts = hostile.with_name("receipts.csv")
    profset("itemsets", receipts, "--min-count", 150, "-o", tmp_path / "sets.xlsx")
    book = openpyxl.load_workbook(tmp_path / "sets.xlsx")
    heading, *rows = book["Rows"].values
    in_csv = list(csv.DictReader(profset("itemsets", receipts, "--min-count", 150).splitlines()))
    for column in ["items_names", "count"]:
        cells = [str(row[heading.index(column)]) for row in rows]
        assert cells == [row[column].removeprefix("'") for row in in_csv]
    assert dict(book["Summary"].values)["result_rows"] == len(rows)
