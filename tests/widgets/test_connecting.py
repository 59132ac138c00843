import pytest
from PySide6.QtWidgets import QApplication, QLabel
from texts import GERMAN, misread

pytestmark = pytest.mark.usefixtures("no_logins")


def test_a_database_is_seen_and_its_scripts_are_saved(user, mariadb):
    def sql(script):
        return mariadb("mariadb", "-N", "--default-character-set=utf8mb4", sql=script.encode()).decode()

    def connect(password):
        user.type(password)
        user.bot.keyClick(dialog.password, "\r")

    sql(f"""CREATE OR REPLACE DATABASE shop CHARSET utf8mb4; USE shop;
        CREATE TABLE t (id int PRIMARY KEY, a text); INSERT INTO t VALUES (1, '{misread(GERMAN)}');
        CREATE OR REPLACE USER anna@localhost IDENTIFIED BY 'secret'; GRANT SELECT ON t TO anna@localhost""")
    user.menu("Connect to a Database…")
    user.bot.waitUntil(lambda: bool(QApplication.activeModalWidget()), timeout=20_000)
    dialog = QApplication.activeModalWidget()
    assert not dialog.connect_button.isEnabled()
    for line, text in {
        dialog.host: f"{mariadb.home}/socket",
        dialog.database: "shop",
        dialog.user: "anna",
    }.items():
        user.bot.keyClicks(line, text)
    dialog.activateWindow()
    dialog.password.setFocus()
    user.bot.waitUntil(dialog.password.hasFocus)
    connect("wrong")
    user.bot.waitUntil(lambda: "refused the login" in dialog.status.text(), timeout=20_000)
    connect("secret")
    user.settle()
    assert (user.window.tab.title, GERMAN in user.text()) == ("shop", True)
    said = " ".join(label.text() for label in user.window.findChildren(QLabel) if label.isVisible())
    assert "only if you run it" in said and "our copy" not in said

    user.picks("repair.sql")
    user.answers = ["OK"]
    user.take("Save Repair Script…")
    assert "Triggers may run" in user.questions[-1]
    script = (user.folder / "repair.sql").read_text()
    assert sql("SELECT a FROM shop.t") == f"{misread(GERMAN)}\n"
    assert sql(f"USE shop;\n{script}SELECT a FROM t") == f"{GERMAN}\n"
    undo = (user.folder / "repair.undo.sql").read_text()
    assert sql(f"USE shop;\n{undo}SELECT a FROM t") == f"{misread(GERMAN)}\n"
    user.window.preferences.wait_until_written()
    assert not any(b"secret" in path.read_bytes() for path in user.folder.rglob("*") if path.is_file())
