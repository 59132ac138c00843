"""Asks where a database is, and reads it. The password is kept nowhere."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRegularExpression, Qt
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QProgressBar, QWidget

from mojiscope.engine.doors.connecting import Address, LiveDatabase, LoginError
from mojiscope.engine.messages.visible import escaped
from mojiscope.engine.messages.window import connecting as say
from mojiscope.engine.messages.window import dialogs
from mojiscope.widgets.common.parts import button, choice, column, field, label, row, width_of
from mojiscope.widgets.common.work import Work

_USUAL = {"mysql": ("3306", ".my.cnf"), "postgresql": ("5432", ".pgpass")}
_STEPS = 1000


class ConnectDialog(QDialog):
    def __init__(self, parent: QWidget, then: Callable[[LiveDatabase], object], last: Address | None) -> None:
        super().__init__(parent)
        self.setWindowTitle(say.TITLE())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._then, self._work = then, Work(self)
        self.kind = choice(say.KIND(), {"mysql": say.MYSQL, "postgresql": say.POSTGRESQL})
        self.host, self.port, self.database, self.user, self.password = (
            field(name()) for name in (say.HOST, say.PORT, say.DATABASE, say.USER, say.PASSWORD)
        )
        self._form = QWidget()
        fields = QFormLayout(self._form)
        fields.setContentsMargins(0, 0, 0, 0)
        for widget in (self.kind, self.host, self.port, self.database, self.user, self.password):
            fields.addRow(widget.accessibleName(), widget)
        for line, usual in ((self.host, "localhost"), (self.database, ""), (self.user, "")):
            line.setPlaceholderText(usual)
        self.port.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,5}"), self))
        self.password.setEchoMode(QLineEdit.EchoMode.Password)
        self.status, self._bar = label(wrap=True), QProgressBar(textVisible=False)
        self.connect_button = button(say.CONNECT(), self._connect)
        self.connect_button.setDefault(True)
        buttons = row(None, button(dialogs.CANCEL(), self.reject), self.connect_button)
        advice = label(say.ADVICE(), wrap=True)
        self.setLayout(
            column(advice, self._form, self.status, self._bar, None, buttons, margin=14, spacing=10)
        )
        self.setMinimumWidth(width_of(64, self))
        self.kind.currentIndexChanged.connect(self._refresh)
        self.database.textChanged.connect(self._refresh)
        self._work.progressed.connect(self._refresh)
        self.rejected.connect(self._work.cancel)
        if last:
            self._fill(last)
        self._refresh()
        self.open()

    def _fill(self, address: Address) -> None:
        self.kind.setCurrentIndex(self.kind.findData(address.product))
        self.host.setText(address.host)
        self.port.setText(str(address.port or ""))
        self.database.setText(address.database)
        self.user.setText(address.user)
        self.password.setFocus()

    def _connect(self) -> None:
        database, host, user = (line.text().strip() for line in (self.database, self.host, self.user))
        port = int(self.port.text() or 0) or None
        address = Address(self.kind.currentData(), database, host, port, user, self.password.text())
        self.status.setText(say.READING())
        self._work.start("connect", partial(LiveDatabase, address), self._opened, say.READING(), self._failed)
        self._refresh()

    def _opened(self, database: LiveDatabase) -> None:
        self.accept()
        self._then(database)

    def _failed(self, error: Exception) -> None:
        cause = escaped(error)
        self.status.setText(f"{cause[:1].upper()}{cause[1:]}.")
        self._refresh()
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        line = self.password if isinstance(error, LoginError) else self.host
        line.setFocus()
        line.selectAll()

    def _refresh(self) -> None:
        (port, file), job, is_busy = _USUAL[self.kind.currentData()], self._work.shown, self._work.busy
        self.port.setPlaceholderText(port)
        self.password.setPlaceholderText(say.FROM_THE_USUAL_FILES(file=file))
        self._form.setEnabled(not is_busy)
        self.connect_button.setEnabled(not is_busy and bool(self.database.text().strip()))
        self._bar.setVisible(is_busy)
        self._bar.setMaximum(_STEPS if job else 0)
        self._bar.setValue(int(_STEPS * (job.share or 0)) if job else 0)
