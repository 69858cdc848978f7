"""What a menu is made of. A page is built afresh from the game's state whenever it is needed, so none goes stale."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Row:
    label: str
    note: str  # Shown under the list while the row is selected.

    def activate(self) -> None:
        """Enter, a click or the gamepad's A."""

    def adjust(self, direction: int) -> None:
        """Left is -1 and right is 1."""


@dataclass(frozen=True)
class Button(Row):
    action: Callable[[], object]
    detail: str = ""  # At the right.
    number: str = ""  # At the left.

    def activate(self) -> None:
        self.action()


@dataclass(frozen=True)
class Choice(Row):
    options: dict[Any, str]  # Each value's name.
    value: Any
    choose: Callable[[Any], None]

    def activate(self) -> None:
        self.adjust(1)

    def adjust(self, direction: int) -> None:
        values = list(self.options)
        index = values.index(self.value) + direction if self.value in values else 0
        self.choose(values[index % len(values)])


@dataclass(frozen=True)
class Slider(Row):
    stops: Sequence[float]  # Rising. They are evenly spaced on screen, whatever their values.
    value: float
    choose: Callable[[float], None]
    text: str

    @property
    def stop(self) -> int:
        return min(range(len(self.stops)), key=lambda index: abs(self.stops[index] - self.value))

    def adjust(self, direction: int) -> None:
        self._go_to(self.stop + direction)

    def drag(self, fraction: float) -> None:
        self._go_to(round(fraction * (len(self.stops) - 1)))

    def _go_to(self, index: int) -> None:
        value = self.stops[max(0, min(len(self.stops) - 1, index))]
        if value != self.value:
            self.choose(value)


@dataclass(frozen=True)
class Binding(Row):
    """Activating it makes the menu wait for a control, which it hands to `bind`."""

    key: str
    pad: str
    bind: Callable[[str], None]


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    rows: Sequence[Row]
    large: bool = False  # A few large buttons under the game's mark, rather than a close list.
    bare: bool = False  # Only a small label shows, and the picture stays clear. Enter works on the first row.
    tabs: bool = False  # The first row is a `Choice`, shown as tabs.
    start: int = 0  # The row selected when it opens.
    leave: Callable[[], object] | None = None  # What Esc does on a page that has none under it.
    click_beside: Callable[[], object] | None = None  # What a click on the picture does.
