import email
import email.policy
import gzip
import io
import zipfile

import openpyxl
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication
from texts import FRENCH, GERMAN, RUSSIAN, misread

PEOPLE = [
    ("Jürgen Müller", "München"),
    ("Anna Smith", "Leeds"),
    ("Zoë Lefèvre", "Köln"),
    ("Tom Hall", "York"),
]


def people(name=str, city=str, rows=1):
    lines = (f"{at},{name(who)},{city(where)},12.50,paid\n" for at, (who, where) in enumerate(PEOPLE * rows))
    return "id,name,city,amount,status\n" + "".join(lines)


def column(user, at):
    model = user.tab.views.table.model
    return [model.index(row, at).data() for row in range(min(8, model.rowCount()))]


def workbook(spoil=str):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["plain", 1])
    for title in ("People", "More"):
        sheet = book.create_sheet(title)
        for row in [("name", "city"), *PEOPLE]:
            sheet.append([*map(spoil, row), "=1+1"])
    book.save(data)
    return data.getvalue()


def values(path):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}


def test_a_wide_table_opens_as_one_with_its_damage_counted(user):
    user.open(people(misread, misread))
    view = user.tab.views.table
    assert "2 columns have garbled accents. All 4 places can be fixed." in user.verdict
    assert column(user, 1) == [name for name, _ in PEOPLE]
    assert view.model.index(0, 2).data(Qt.ItemDataRole.AccessibleTextRole) == "München, was MÃ¼nchen"
    assert [view.model.told_of(at) for at in (0, 2)] == [
        ("", ""),
        ("2 changes", "UTF-8 misread as Windows-1252"),
    ]
    user.click(user.tab.views.only_damaged)
    assert column(user, 2) == ["München", "Köln"]
    user.open_cell(1, 2)
    assert view.corrector.bytes.text() == "4B C3 83 C2 B6 6C 6E"
    assert next(option.text for option in view.corrector.model.records) == "Köln"
    user.press("Esc")
    user.press("Ctrl+C")
    assert QApplication.clipboard().text() == "Köln"
    user.click(user.tab.views.text_button)
    assert "Köln" in user.text() and "Leeds" not in user.text()


def test_rows_with_lost_text_count_as_damaged(user):
    user.open(people(misread).replace("Tom Hall", "???? ?????"))
    user.click(user.tab.views.only_damaged)
    assert column(user, 0) == ["0", "2", "3"]


def test_a_column_s_switch_leaves_it_as_it_is(user):
    user.open(people(misread, misread))
    header = user.tab.views.table.grid.header
    user.click(header.viewport(), header.switch_of(2).center())
    assert "unticked columns left as they are" in user.verdict and "no repair fits" not in user.verdict
    assert user.saved() == people(city=misread)
    user.click(header.viewport(), header.switch_of(2).center())
    assert user.saved("all.csv") == people()


def test_the_copy_for_excel_stays_on_the_banner_after_saving(user):
    user.open(people(misread).replace("Tom Hall", "Herr M?ller"))
    user.saved()
    assert {"Review", "Save for Excel…"} <= set(user.steps)


def test_scrolling_without_a_rest_still_shows_rows(user, monkeypatch):
    monkeypatch.setattr("mojiscope.widgets.table.model._PATIENCE", 0)
    user.open(people(misread, rows=300))
    grid = user.tab.views.table.grid
    for row in (400, 800):
        grid.verticalScrollBar().setValue(row)
        grid.viewport().repaint()
        assert grid.cells.cell(grid.indexAt(QPoint(2, 2)), at_once=False).after == str(row)


def test_a_running_number_fits_its_column_in_the_last_row(user):
    user.open(people(misread, rows=300).replace("\n1199,", "\n1199000000,"))
    grid = user.tab.views.table.grid
    assert grid.columnWidth(0) > grid.fontMetrics().horizontalAdvance("1199000000")


def test_a_switch_keeps_the_view_where_it_is(user):
    user.open(people(misread, misread, rows=50))
    grid = user.tab.views.table.grid
    grid.verticalScrollBar().setValue(90)
    width = grid.columnWidth(1)
    user.click(grid.header.viewport(), grid.header.switch_of(2).center())
    assert (grid.rowAt(0), grid.columnWidth(1)) == (90, width)


def test_a_column_can_be_given_a_reading_of_its_own(user):
    cities = {"München": "Москва", "Leeds": "Казань", "Köln": "Самара", "York": "Тверь"}
    user.open(people(city=lambda at: misread(cities[at], "cp1251")))
    user.press("Ctrl+K")
    user.type("utf-8")
    user.press("Return")
    user.click(user.tab.views.table_button)
    view = user.tab.views.table
    user.click(view.grid.header.viewport(), QPoint(view.grid.header.sectionViewportPosition(2) + 30, 8))
    user.click(view.corrector.use_button)
    assert user.saved() == people(city=cities.get)


def test_a_short_cell_is_ranked_in_the_light_of_its_column(user):
    names = {"Jürgen Müller": "Ян", "Anna Smith": "Ия", "Zoë Lefèvre": "Лев", "Tom Hall": "Марина"}
    user.open(people(lambda at: misread(names[at], "koi8_r")))
    user.open_cell(0, 1)
    assert user.tab.views.table.corrector.model.records[0].text == column(user, 1)[0] == "Ян"


def test_a_cell_that_a_short_row_lacks_says_why_it_takes_no_text(user):
    short = people().replace("Leeds,12.50,paid", "Leeds")
    user.open(short)
    why_not = user.tab.views.table.corrector.why_not
    user.click_cell(1, 4)
    user.type("paid")
    assert why_not.isVisible() and "This row ends before this column" in why_not.text()
    user.press("Down")
    user.type("open")
    user.press("Return")
    assert not why_not.isVisible()
    assert user.saved() == short.replace("Köln,12.50,paid", "Köln,12.50,open")


def test_typing_in_a_cell_keeps_the_table_s_shape(user):
    user.open(people(misread))
    user.click_cell(2, 1)
    user.type('Lefèvre, "Zoë"')
    user.press("Return")
    assert column(user, 1)[2] == 'Lefèvre, "Zoë"'
    assert user.saved() == people().replace("Zoë Lefèvre", '"Lefèvre, ""Zoë"""')


@pytest.mark.parametrize(("line_end", "codec"), [("\r\n", "utf-8"), ("\n", "utf-16")])
def test_empty_cells_can_be_typed_in(user, line_end, codec):
    user.open(line_end.join(["a,b,c,d,e", ",,Café,,", "x,y,z,,"]).encode(codec))
    typed = [
        (0, 0, "first"),
        (0, 1, "b,c"),
        (0, 4, "old"),
        (0, 4, "new"),
        (1, 4, "é"),
        (1, 3, "D"),
        (1, 4, "E"),
    ]
    for row, at, text in typed:
        user.click_cell(row, at)
        user.type(text)
        user.press("Return")
    assert column(user, 4) == ["new", "E"]
    assert user.saved() == line_end.join(["a,b,c,d,e", 'first,"b,c",Café,,new', "x,y,z,D,E"])


def test_a_recipe_fills_an_empty_cell_only_in_the_same_row(user):
    first = "id,name,city,status,note\n1,Ann,York,paid,\n"
    user.open(first)
    user.click_cell(0, 4)
    user.type("call")
    user.press("Return")
    user.picks("weekly.toml")
    user.menu("Save Recipe…")
    user.settle()
    for name, text, answers, note in [
        ("b.csv", first, [], "call"),
        ("c.csv", first.replace("Ann", "Tom"), ["OK"], ""),
    ]:
        user.open(text, name)
        user.answers = answers
        user.menu("Apply Recipe…")
        user.settle()
        assert column(user, 4) == [note]


def test_headings_follow_the_choices(user):
    user.open(people(misread, misread))
    model, changes = user.tab.views.table.model, user.tab.changes
    user.press("Ctrl+2")
    user.tick(changes.table, [group.pair[1] for group in changes.model.records].index("ö"))
    user.click_cell(0, 4)
    user.type("open")
    user.press("Return")
    assert [model.told_of(at)[0] for at in (2, 4)] == ["1 change, 1 doubtful", "1 change"]
    assert [model.has_switch(at) for at in (2, 4)] == [True, False]


def test_finding_and_the_end_key_move_through_a_long_table(user):
    user.open(people(misread, rows=2000))
    grid = user.tab.views.table.grid
    user.press("Ctrl+End")
    assert grid.model().index(grid.currentIndex().row(), 0).data() == "7999"
    user.press("Ctrl+F")
    user.type("4002,")
    user.press("Return")
    assert grid.currentIndex().data() == "4002" and grid.viewport().rect().contains(
        grid.visualRect(grid.currentIndex())
    )


def test_a_row_has_one_number_though_cells_have_several_lines(user):
    user.open(people(misread).replace("Anna Smith", '"Anna\nSmith"').replace("Tom Hall", "Herr M?ller"))
    grid = user.tab.views.table.grid
    user.take("Review")
    number = grid.model().headerData(grid.currentIndex().row(), Qt.Orientation.Vertical)
    assert (number, user.tab.queue.card.where.text()) == ("5", "Row 5")
    user.press("Ctrl+2")
    assert user.tab.changes.place_model.index(0, 0).data() == "Row 5"
    user.press("Ctrl+L")
    user.type("4")
    user.press("Return")
    assert grid.model().headerData(grid.currentIndex().row(), Qt.Orientation.Vertical) == "4"


def test_a_hebrew_cell_starts_at_its_right_edge(user):
    user.open("a,b,c,d,e\n1,שלום ||||||||,x,y,z\n2,Latin,x,y,z\n")
    grid = user.tab.views.table.grid
    picture = grid.viewport().grab(grid.visualRect(grid.model().index(0, 1))).toImage()
    heights = [
        sum(picture.pixelColor(x, y).lightness() < 160 for y in range(picture.height()))
        for x in range(picture.width())
    ]
    inked = [x for x, height in enumerate(heights) if height]
    bars = [x for x in inked if heights[x] >= max(heights) - 1]
    assert bars[0] - inked[0] < inked[-1] - bars[-1]


def test_a_workbook_is_repaired_whole_with_a_correction_in_one_sheet(user):
    (user.folder / "true.xlsx").write_bytes(workbook())
    user.open(workbook(misread), "a.xlsx")
    assert user.tab.title == "sheet People" and "In the whole Excel workbook, 8 places" in user.verdict
    user.click_cell(1, 0)
    user.type("Anna <Jones>")
    user.press("Return")
    copy = user.picks("copy.xlsx")
    user.take("Save Repaired Copy…")
    wanted = values(user.folder / "true.xlsx")
    wanted["People"][2] = ("Anna <Jones>", "Leeds", "=1+1")
    assert values(copy) == wanted
    user.press("Ctrl+W")
    assert user.tab is None


def test_a_sheet_refuses_at_once_what_could_not_be_saved(user):
    book = openpyxl.Workbook()
    for row in [("name", "zip", "amount"), (misread("Zoë Müller"), "01067", 3.5), (None, "04109", 7)]:
        book.active.append(row)
    book.save(data := io.BytesIO())
    user.open(data.getvalue(), "a.xlsx")
    user.answers = ["OK", "OK"]
    for row, at in [(0, 2), (1, 0), (0, 1)]:
        user.activate()
        user.click_cell(row, at)
        user.type("9")
        user.press("Return")
    assert ["cell C2" in user.questions[0], "cell A3" in user.questions[1]] == [True, True]
    copy = user.picks("copy.xlsx")
    user.press("Ctrl+S")
    assert values(copy)["Sheet"][1:] == [("Zoë Müller", "9", 3.5), (None, "04109", 7)]


def test_a_workbook_is_not_green_while_another_sheet_has_lost_letters(user):
    book = openpyxl.load_workbook(io.BytesIO(workbook(misread)))
    for name in ("M?ller", "Müller", "K?ln", "Köln"):
        book["Sheet"].append([name])
    book.save(data := io.BytesIO())
    user.open(data.getvalue(), "a.xlsx")
    parts = user.window.tab.table
    user.click_row(parts, 1)
    assert "1 other part needs your eye" in user.verdict
    user.click_row(parts, 0)
    user.take("Accept All Suggestions")
    user.click_row(parts, 1)
    assert "other part" not in user.verdict


def test_a_workbook_is_replaced_with_a_backup_and_read_again(user):
    original = user.open(garbled := workbook(misread), "a.xlsx")
    user.picks("a.xlsx")
    user.answers = ["Replace and Keep a Backup"]
    user.press("Ctrl+S")
    assert (values(original)["More"][1][1], (user.folder / "a.xlsx.bak").read_bytes()) == ("München", garbled)
    assert "nothing to repair" in user.verdict and user.window.tabs.count() == 1


def test_an_archive_s_unclear_member_waits_for_a_choice(user):
    data, unclear = io.BytesIO(), "1 я 2".encode("koi8_r")
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("a.txt", RUSSIAN.encode("cp1251"))
        archive.writestr("b.txt", unclear)
    user.open(data.getvalue(), "a.zip")
    assert user.text() == RUSSIAN and "1 part is unclear" in user.verdict
    parts = user.window.tab
    user.click_row(parts.table, [part.name for part in parts.model.records].index("b.txt"))
    first = user.picks("first.zip")
    user.press("Ctrl+S")
    user.press("Ctrl+K")
    user.type("koi8-r")
    user.press("Return")
    second = user.picks("second.zip")
    user.press("Ctrl+S")
    assert [zipfile.ZipFile(copy).read("b.txt") for copy in (first, second)] == [unclear, "1 я 2".encode()]
    assert zipfile.ZipFile(second).read("a.txt") == RUSSIAN.encode()


def test_gzip_is_seen_through(user):
    user.open(gzip.compress(misread(FRENCH).encode()), "a.txt.gz")
    copy = user.picks("copy.txt.gz")
    user.press("Ctrl+S")
    assert (user.text(), gzip.decompress(copy.read_bytes())) == (FRENCH, FRENCH.encode())


def test_an_attached_message_is_not_promised_a_repair(user):
    head = "From: a@example.org\nSubject: Hi\nMIME-Version: 1.0\nContent-Type: "
    attached = f"{head}text/plain; charset=utf-8\n\n{misread(GERMAN)}\n"
    parts = f"--b\n\nHello\n--b\nContent-Type: message/rfc822\nContent-Disposition: attachment\n\n{attached}"
    user.open(f"{head}multipart/mixed; boundary=b\n\n{parts}--b--\n".encode(), "a.eml")
    assert "stays as it was sent" in user.verdict
    assert "Save Repaired Copy…" not in user.steps


def test_a_mail_with_a_false_label(user):
    head = b"From: a@example.org\nSubject: Hi\nMIME-Version: 1.0\nContent-Type: text/plain; charset=utf-8\n\n"
    user.open(head + GERMAN.encode("cp1252") + b"\n", "a.eml")
    assert user.text().startswith(GERMAN)
    copy = user.picks("copy.eml")
    user.take("Save Repaired Copy…")
    assert (
        email.message_from_bytes(copy.read_bytes(), policy=email.policy.default).get_content()
        == f"{GERMAN}\n"
    )


def test_go_to_row_reaches_an_empty_row(user):
    user.open("id,name,a,b,c\n1,Zoë,x,y,z\n\n2,Åsa,x,y,z\n")
    user.press("Ctrl+L")
    user.type("3")
    user.press("Return")
    view = user.tab.views.table
    assert view.model.row_of(view.grid.currentIndex()) == 2
