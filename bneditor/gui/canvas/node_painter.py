"""Paints one node."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from ...layout.sizes import title_of
from ...model import Excluded, Finding, Intervention, Likelihood, Node, NodeStyle
from .. import numbers
from ..marks import Tone
from ..theme import colours
from .geometry import NodeGeometry

RADIUS = 7
STALE_OPACITY = 0.35
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
FINDING_BADGES = {str: "observed", Excluded: "ruled out", Likelihood: "soft", Intervention: "do"}


@dataclass(frozen=True, kw_only=True)
class NodeLook:
    """All that shows on a node besides the model itself."""

    posterior: Sequence[float] | None = None
    prior: Sequence[float] | None = None
    stale: bool = False
    finding: Finding | None = None
    selected: bool = False
    tone: Tone | None = None
    badge: str = ""
    hovered_state: int | None = None


@cache
def font(pixels: int, bold: bool = False) -> QFont:
    made = QFont()
    made.setPixelSize(pixels)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Hinted widths belong to one zoom; unhinted ones hold at all of them.
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return made


def draw_text(painter: QPainter, area: QRectF, text: str, align: Qt.AlignmentFlag = LEFT) -> None:
    metrics = QFontMetricsF(painter.font())
    shown = metrics.elidedText(text.replace("\n", " "), Qt.TextElideMode.ElideRight, area.width())
    painter.drawText(area, align, shown)


def paint_box(painter: QPainter, box: QRectF, style: NodeStyle, look: NodeLook) -> None:
    theme = colours()
    tone = look.tone or ("evidence" if look.finding is not None else None)
    outline = getattr(theme, tone) if tone else theme.border
    width = 1.6 if look.tone else 1.1
    if look.selected and look.tone != "danger":
        outline, width = theme.accent, 2.2
    painter.setPen(QPen(QColor(outline), width))
    painter.setBrush(QColor(getattr(theme, f"{tone}_soft") if tone else theme.panel))
    painter.drawRoundedRect(box, RADIUS, RADIUS)


def paint_title(
    painter: QPainter, geometry: NodeGeometry, node: Node, style: NodeStyle, look: NodeLook
) -> None:
    area, title = geometry.title, title_of(node, style)
    badge = look.badge or FINDING_BADGES.get(type(look.finding), "")
    room = area.width() - QFontMetricsF(font(13, True)).horizontalAdvance(title)
    if badge and QFontMetricsF(font(11)).horizontalAdvance(badge) + 6 < room:
        painter.setFont(font(11))
        painter.setPen(QColor(getattr(colours(), look.tone or "evidence")))
        painter.drawText(area, RIGHT, badge)
    painter.setFont(font(13, True))
    painter.setPen(QColor(colours().text))
    draw_text(painter, area, title)


def paint_states(painter: QPainter, geometry: NodeGeometry, node: Node, look: NodeLook) -> None:
    theme, opacity = colours(), painter.opacity()
    painter.setFont(font(12))
    for index in range(geometry.shown_states):
        area, bar = geometry.state_row(index), geometry.bar(index)
        if index == look.hovered_state:
            _fill(painter, area.adjusted(-6, 0, 6, 0), theme.accent_soft)
        _fill(painter, bar, theme.track)
        painter.setPen(QColor(theme.text))
        label = QRectF(area.left(), area.top(), geometry.label_width - 4, area.height())
        draw_text(painter, label, node.states[index])
        if look.posterior is None:
            continue
        painter.setOpacity(opacity * (STALE_OPACITY if look.stale else 1))
        value = look.posterior[index]
        painter.drawText(area, RIGHT, numbers.percent(value))
        filled = QRectF(bar.left(), bar.top(), bar.width() * value, bar.height())
        _fill(painter, filled, theme.accent if look.finding is None else theme.evidence)
        if look.prior is not None:
            x = bar.left() + bar.width() * look.prior[index]
            painter.setPen(QPen(QColor(theme.text), 1.2))
            painter.drawLine(QLineF(x, bar.top() - 2, x, bar.bottom() + 2))
        painter.setOpacity(opacity)


def _fill(painter: QPainter, area: QRectF, colour: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(area, 3, 3)
