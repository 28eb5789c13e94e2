"""Pages picked with a wrapping row of buttons; each is built when first shown."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from gui.widgets import Flow, button, column, panel

Page = tuple[str, Callable[[], QWidget]]


class Pages(QWidget):
    """The owner places `bar`, the buttons, where it wants them."""

    def __init__(self, pages: Sequence[Page]) -> None:
        super().__init__()
        self.names = [name for name, _ in pages]
        self._builders = [build for _, build in pages]
        self._built: dict[int, QWidget] = {}
        self._stack = QStackedWidget()
        self.buttons = QButtonGroup(self)
        for index, name in enumerate(self.names):
            pill = button(name, role="pill")
            pill.setCheckable(True)
            self.buttons.addButton(pill, index)
        self.buttons.idClicked.connect(self.turn_to)
        self.bar = panel(Flow(self.buttons.buttons(), spacing=5))
        self.setLayout(column(self._stack))
        self.turn_to(0)

    @property
    def current(self) -> QWidget:
        return self._built[self.buttons.checkedId()]

    def turn_to(self, index: int) -> None:
        if index not in self._built:
            self._built[index] = self._builders[index]()
            self._stack.addWidget(self._built[index])
        self.buttons.button(index).setChecked(True)
        self._stack.setCurrentWidget(self._built[index])
