"""The menus over a paused match."""

from collections.abc import Callable

from pygame import Surface

from ecs_input import ANY
from examples.arena.actions import MenuAct
from examples.arena.game.highlights import Clip
from examples.arena.scenes.app import App, Scene
from examples.arena.scenes.buttons import create_buttons, draw_buttons
from examples.arena.scenes.controls import Controls
from examples.arena.scenes.kill_cam import KillCam
from examples.arena.scenes.paint import AMBER, SLOT_COLORS, WHITE, Color, create_backdrop, draw_text
from examples.arena.scenes.texts import translate_text


class MatchMenu(Scene):
    def __init__(
        self,
        app: App,
        slot: int,
        slots: list[int],
        clip: Clip | None,
        first_items: dict[str, Callable[[], None]],
    ) -> None:
        super().__init__(app)
        self._slots = slots
        self._backdrop = create_backdrop(app.screen)
        items = first_items | {"Controls": lambda: app.push(Controls(app, slot))}
        if clip:
            items["Replay the last kill"] = lambda: app.push(KillCam(app, clip))
        self._items, self._slot = items | {"Quit to title": self._quit_to_title}, slot

    def enter(self) -> None:
        self.ui = create_buttons(self._items)

    @property
    def unplugged_slots(self) -> list[int]:
        return [slot for slot in self._slots if not self.app.devices.has_device(slot)]

    def process(self) -> None:
        # A reconnected pad regains its slot automatically. Any spare device can replace it.
        devices = self.app.devices
        for request, slot in zip(devices.join_requests[:1], self.unplugged_slots, strict=False):
            if request.pad is None:
                devices.assign_keyboard(slot)
            elif request.pad in devices.gamepads():
                devices.assign_gamepad(request.pad.id, slot)

    def draw(self, screen: Surface) -> None:
        screen.blit(self._backdrop)
        label, color = self.get_heading()
        draw_text(screen, label, 640, 210, 84, color)
        for slot in self.unplugged_slots[:1]:
            text = translate_text(
                "Reconnect player {number}'s pad, or press a button on a spare one"
            )
            draw_text(screen, text.format(number=slot + 1), 640, 280, 30, AMBER)
        draw_buttons(screen, self.app, self.ui, self._slot)

    def get_heading(self) -> tuple[str, Color]:
        return translate_text("Paused"), WHITE

    def _quit_to_title(self) -> None:
        from examples.arena.scenes.title import Title  # avoids an import cycle

        self.app.replace_scenes(Title(self.app))


class Pause(MatchMenu):
    def __init__(self, app: App, slot: int, slots: list[int], clip: Clip | None) -> None:
        super().__init__(app, slot, slots, clip, {"Resume": app.pop})

    def process(self) -> None:
        super().process()
        if self.app.state.player(ANY).just_pressed(MenuAct.BACK) and not self.app.is_changing:
            self.app.pop()


class Result(MatchMenu):
    def __init__(
        self,
        app: App,
        slots: list[int],
        name: str,
        slot: int,
        clip: Clip | None,
        start_rematch: Callable[[], None],
    ) -> None:
        super().__init__(app, slots[0], slots, clip, {"Rematch": start_rematch})
        self._heading = translate_text("{name} wins").format(name=name), SLOT_COLORS[slot]
        self._clip = clip

    def process(self) -> None:
        if self._clip:  # the winning shot comes first
            self.app.push(KillCam(self.app, self._clip))
            self._clip = None
        else:
            super().process()

    def get_heading(self) -> tuple[str, Color]:
        return self._heading
