"""The colours of the light and dark looks."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPainter, QPalette
from PySide6.QtWidgets import QApplication

TICK_BOX_STYLE = "::indicator:unchecked { border: 1px solid #808892; width: 11px; height: 11px; }"
"""Fusion's own empty box cannot be seen on a dark ground."""
SWITCH_STYLE = """
    QPushButton { border: 1px solid palette(mid); background: palette(base); padding: 3px 18px; }
    QPushButton:checked { background: palette(accent); border-color: palette(accent); color: palette(base); }
    QPushButton:focus { border-color: palette(text); }
"""
TAB_STYLE = """
    QPushButton { border: none; border-bottom: 3px solid transparent; padding: 6px 12px 3px; }
    QPushButton:hover, QPushButton:focus { background: palette(highlight); }
    QPushButton:checked { border-bottom-color: palette(accent); color: palette(accent); }
"""
LINK_STYLE = """
    QPushButton { border: none; padding: 2px 6px; color: palette(link); text-align: left; }
    QPushButton:hover, QPushButton:focus { text-decoration: underline; }
"""
MAIN_BUTTON_STYLE = """
    QPushButton {
        background: palette(accent); color: palette(base); border: 2px solid palette(accent);
        border-radius: 6px; padding: 7px 20px; font-weight: 600;
    }
    QPushButton:focus, QPushButton:hover { border-color: palette(text); }
    QPushButton:disabled { background: palette(mid); border-color: palette(mid); }
"""
_STYLES = TICK_BOX_STYLE, SWITCH_STYLE, TAB_STYLE, LINK_STYLE, MAIN_BUTTON_STYLE
APPEARANCES = ("System", "Light", "Dark")


@dataclass(frozen=True)
class Colours:
    window: str
    paper: str
    stripe: str
    rule: str
    ink: str
    faint: str
    accent: str
    selection: str
    good: str
    good_wash: str
    warning: str
    warning_wash: str
    bad: str
    bad_wash: str
    accent_wash: str
    guess: str
    guess_wash: str


LIGHT = Colours(
    "#f3f4f6", "#ffffff", "#f7f8fa", "#d3d7de", "#1c2128", "#656d78", "#1f5fbf", "#b9d5ff",
    "#17703a", "#d9f3e0", "#8a5a00", "#fff1cc", "#c0262d", "#ffe1e0", "#e2edff", "#7a2fc0", "#ecd9ff",
)  # fmt: skip
DARK = Colours(
    "#23272e", "#181b20", "#1d2127", "#3d434d", "#e4e7ec", "#98a1ad", "#79b0ff", "#2b4f86",
    "#6fd693", "#1b3a28", "#eec15a", "#3b3218", "#ff8a86", "#472325", "#1f3352", "#d3a6ff", "#4a2d6b",
)  # fmt: skip


@cache
def colours() -> Colours:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_appearance(appearance: str) -> None:
    system_is_dark = QApplication.styleHints().colorScheme() is Qt.ColorScheme.Dark
    look = DARK if appearance == "Dark" or (appearance == "System" and system_is_dark) else LIGHT
    palette, role = QPalette(QColor(look.window), QColor(look.window)), QPalette.ColorRole
    for colour, roles in {
        look.paper: [role.Base, role.ToolTipBase],
        look.stripe: [role.AlternateBase],
        look.ink: [role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText],
        look.faint: [role.PlaceholderText],
        look.selection: [role.Highlight],
        look.accent: [role.Link, role.Accent],
        look.rule: [role.Mid],
    }.items():
        for painted in roles:
            palette.setColor(painted, QColor(colour))
    for painted in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, painted, QColor(look.faint))
    if QApplication.style().name() != "fusion":  # the native styles ignore palettes
        QApplication.setStyle("fusion")
    colours.cache_clear()
    QApplication.setPalette(palette)
    for widget in QApplication.allWidgets():  # a style sheet holds on to the old palette
        if (sheet := widget.styleSheet()) in _STYLES:
            widget.setStyleSheet(sheet)


def raised_palette() -> QPalette:
    """For a menu over the text, whose edge cannot be seen in the dark look."""
    palette = QApplication.palette()
    if colours() is DARK:
        palette.setColor(QPalette.ColorRole.Base, QColor(DARK.rule))
    return palette


def enlarged(font: QFont, points: float, bold: bool = False) -> QFont:
    made = QFont(font)
    made.setPointSizeF(font.pointSizeF() + points)
    made.setBold(bold)
    return made


def in_bold(font: QFont) -> QFont:
    made = QFont(font)
    made.setBold(True)
    return made


def draw_badge(painter: QPainter, circle: QRectF, colour: str, sign: str, font: QFont) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawEllipse(circle)
    painter.setFont(in_bold(font))
    painter.setPen(QColor(colours().paper))
    painter.drawText(circle, Qt.AlignmentFlag.AlignCenter, sign)


def fixed_font(zoom: int = 0) -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setStyleHint(QFont.StyleHint.Monospace)
    font.setPointSizeF(max(5.0, QApplication.font().pointSizeF() + 1 + zoom))
    return font
