"""The logic of a ready-made controls menu. ``MenuView`` draws it, or a game's own code does."""

from collections.abc import Callable, Iterable
from functools import partial

import esper

from ecs_input.controls.actions import Action, ActionItems, expand_actions, iterate_action_items
from ecs_input.controls.gamepad import ControllerType
from ecs_input.controls.slots import ANY
from ecs_input.controls.translation import translate_message, translate_text
from ecs_input.controls.validation import validate_type
from ecs_input.controls.vec2 import Vec2
from ecs_input.devices.gamepad_registry import GamepadInfo
from ecs_input.mapping.context import Context
from ecs_input.mapping.frozen_map import Binding
from ecs_input.menu.binding_editor import BindingEditError
from ecs_input.menu.bindings_page import BindingsPage
from ecs_input.menu.calibration import Calibration
from ecs_input.menu.conflict_finder import ConflictFinder
from ecs_input.menu.dead_zones_page import DeadZonesPage
from ecs_input.menu.menu_focus import MenuFocus
from ecs_input.menu.menu_input import MenuAction, create_menu_context
from ecs_input.menu.menu_model import Cell, Dialog, MenuCallbacks, MenuRow, RowKind
from ecs_input.menu.menu_session import MenuSession
from ecs_input.menu.pad_tests import PadTests
from ecs_input.menu.profile_saving import save_profile
from ecs_input.menu.rebinder import Rebinder
from ecs_input.menu.settings_page import OfferedSettings, SettingsPage
from ecs_input.profiles.user_profile import UserProfile
from ecs_input.routing.capture import Capture
from ecs_input.systems.esper_adapter import has_been_added
from ecs_input.systems.runtime import InputRuntime, Stage
from ecs_input.systems.stage_processor import find_processor, get_runtime


class ControlsMenu(esper.Processor):
    """Lets one player edit their profile with a pad, the keyboard, the mouse or touch alone.

    Add it as a processor and call ``open``. Each change is applied at once, and saved if the
    profile has a file.

    For example::

        menu = ControlsMenu(Profiles.for_game("My game", actions).load_or_create("Player 1"))
        esper.add_processor(menu)
        menu.open()

    Args:
        profile: The profile to edit. The settings page lists its ``options``.
        slot: The player's slot; by default the one that ``profile`` is applied to, or else 0.
        contexts: The contexts that get a page; by default those that the profile knows.
        titles: A dict, or pairs, of an action and the title to show in place of its name.
        essential: The actions that can never lose their last control; by default those of modal
            contexts, and those on Escape or Start.
        hold_modes: The actions for which the player can choose a ``HoldMode``.
        invertible: The actions that can be inverted, besides those with relative rows.
        rumble: Whether the game rumbles, so that its strength is offered.
        on_close: Called when the menu closes.
    """

    def __init__(
        self,
        profile: UserProfile,
        slot: int | None = None,
        *,
        contexts: Iterable[Context] | None = None,
        titles: ActionItems[str] = (),
        essential: Iterable[Action] | None = None,
        hold_modes: Iterable[Action] = (),
        invertible: Iterable[Action] = (),
        rumble: bool = True,
        on_close: Callable[[], object] | None = None,
    ) -> None:
        self.profile = validate_type("profile", profile, UserProfile)
        self.slot = 0 if slot is None else slot
        self._follows_profile = slot is None
        self.is_open = False
        #: What to draw: the tabs, the page's rows and the buttons; or over them, a dialog.
        self.rows: list[MenuRow] = []
        self.dialog: Dialog | None = None
        self.page = 0
        self.focus = MenuFocus(self._get_focusable_rows)
        self._contexts = list(profile.known_contexts if contexts is None else contexts)
        self._titles = dict(iterate_action_items(titles))
        self._essential_ids = None if essential is None else set(expand_actions(essential))
        self._offered = OfferedSettings(
            expand_actions(hold_modes), expand_actions(invertible), bool(rumble)
        )
        self._on_close, self._context = on_close, create_menu_context()
        self._pages: list[BindingsPage | SettingsPage | DeadZonesPage] = []
        self._message, self._focus_under_dialog = "", (0, 0)
        self._session: MenuSession | None = None
        self._has_run = False
        #: The language and the pads that the rows were made for.
        self._language_key: object = None
        self._listed_pads: list[GamepadInfo] = []

    @property
    def is_tuning(self) -> bool:
        """Whether the current page is that of the dead zones."""
        return self.page == len(self._pages) - 1

    @property
    def family(self) -> ControllerType:
        """The family whose buttons the pad columns show."""
        return self._rebinder.family if self.is_open else ControllerType.XBOX

    @property
    def capture(self) -> Capture | None:
        """The capture that the dialog is waiting for, if any."""
        return self._rebinder.capture if self.is_open else None

    @property
    def calibration(self) -> Calibration | None:
        """The calibration that the dialog belongs to, if any."""
        return self._dead_zones.calibration if self.is_open else None

    @property
    def message(self) -> str:
        """A line to show: the latest problem, or the focused cell's restriction or conflict."""
        cell = self.focus.cell if self.is_open and not self.dialog else Cell()
        return cell.reason or self._message or cell.conflict or cell.device_name

    @message.setter
    def message(self, message: str) -> None:
        self._message = message

    def open(self) -> None:
        """Take over input until ``close``. Any player's device can navigate.

        One menu is open at a time: while another is, this does nothing.

        Raises:
            RuntimeError: The menu has not been added as a processor.
            ValueError: ``hold_modes`` has an action that only a gesture drives.
        """
        if not has_been_added(self):
            raise RuntimeError("nothing would run this menu; call esper.add_processor(menu) first")
        self._runtime = runtime = get_runtime("a ControlsMenu")
        if self._context in runtime.bindings.stack(self.slot):
            return
        self._validate_hold_modes(runtime)
        profiles = runtime.bindings._original_profiles
        slots = [slot for slot, profile in profiles.items() if profile is self.profile]
        if self._follows_profile and slots and self.slot not in slots:
            self.slot = min(slots)
        self.profile.inherit_response(runtime.bindings.get_default_response(self.slot))
        runtime.bindings.apply(self.profile, self.slot)
        self._create_pages(runtime)
        self._session = MenuSession(runtime, self, self._context, self.slot, self.close)
        self.is_open, self.dialog = True, None
        self._show_page(0)
        self._message = translate_message(next(iter(self.profile.warnings), ""))

    def close(self) -> None:
        """Give input back. It also closes with the platform, or once it is no longer running."""
        if self._session is None:
            return
        self._rebinder.close_capture()
        self._set_dialog(None)
        self._session.release_input()
        self.is_open, self._session = False, None
        if self._on_close is not None:
            self._on_close()

    def process(self, *args: object, **kwargs: object) -> None:
        """Act on this tick's input. Only esper calls this."""
        if (session := self._session) is None:
            # The tap that opens the menu must be known as a finger's, for the first hints.
            if not self._has_run and (platform := find_processor(Stage.PLATFORM)):
                self._has_run = platform._runtime.device_set.touch.has_finger_reader = True
            return
        session.record_run()
        if session.is_close_replayed:
            self.close()
            return
        changes = self._runtime.devices.changes
        if self._language_key != self._runtime.translator.get_language_key():
            self._message = ""
            self._rebuild_rows()
        elif self._runtime.devices.gamepads() != self._listed_pads:
            self._rebuild_rows()
        is_calibrating = self.calibration or self._pad_tests.calibrating_pad is not None
        is_waiting = is_calibrating or (self.capture and not self.capture.done)
        if is_waiting and any(not change.connected for change in changes):
            self._cancel_dialog()
            self._message = translate_text("A pad was unplugged, so nothing has changed.")
        else:
            self._handle_input()
        self._pad_tests.advance_tick()

    def _handle_input(self) -> None:
        reader = self._runtime.state.player(ANY)
        is_back = reader.just_pressed(MenuAction.BACK)
        page_step = reader.presses(MenuAction.NEXT_PAGE) - reader.presses(MenuAction.PREVIOUS_PAGE)
        if calibration := self.calibration:
            self._dead_zones.advance_calibration(calibration, self._runtime.state)
        if capture := self.capture:
            if capture.done or is_back or reader.just_pressed(MenuAction.RIGHT_CLICK):
                self._rebinder.finish_capture(capture)
            else:
                self.focus.handle_pointer(reader, self._rebinder.take_clicks())
        elif is_back:
            (self._cancel_dialog if self.dialog else self._close_by_input)()
        elif not page_step:
            # The sticks must move freely while they are being tuned.
            includes_stick = not (calibration if self.dialog else self.is_tuning)
            self.focus.handle_input(reader, includes_stick)
        elif not self.dialog:
            self._show_page((self.page + page_step) % len(self._pages))

    def _validate_hold_modes(self, runtime: InputRuntime) -> None:
        gestures = runtime.graph.declared_gestures if runtime.graph else {}
        bound_ids = {action_id for action_id, _ in self._list_bindings()}
        for action_id in self._offered.hold_mode_ids:
            if action_id in gestures and action_id not in bound_ids:
                raise ValueError(
                    f"hold_modes has {action_id!r}, which only a gesture drives; "
                    f"name its source action, {gestures[action_id].source_actions[0]}"
                )

    def _create_pages(self, runtime: InputRuntime) -> None:
        profile, titles = self.profile, self._titles
        callbacks = MenuCallbacks(
            self._apply_edit, self._set_dialog, partial(setattr, self, "message"), self._find_pad
        )
        self._rebinder = rebinder = Rebinder(
            runtime, self.slot, titles, callbacks, self._find_pointer_target
        )
        self._pad_tests = PadTests(runtime, self.slot, callbacks)
        self._dead_zones = DeadZonesPage(profile, self.slot, callbacks)
        finder = ConflictFinder()
        self._pages = [
            BindingsPage(profile, context, self._essential_ids, titles, callbacks, rebinder, finder)
            for context in (None, *self._contexts)
        ]
        options = profile._setting_values.game_options.values()
        for page in dict.fromkeys(("", *(option.page for option in options))):
            settings_page = SettingsPage(
                profile,
                self._list_bindings,
                self._offered,
                titles,
                callbacks,
                self._pad_tests,
                page,
            )
            if settings_page.create_rows(rebinder.family):
                self._pages.append(settings_page)
        self._pages.append(self._dead_zones)

    def _list_bindings(self) -> list[Binding]:
        """Return the default and the current bindings of every page."""
        profile = self.profile
        maps = [profile.actions, *map(profile.actions_for, self._contexts)]
        defaults = map(profile.defaults, (None, *(context.name for context in self._contexts)))
        return [
            binding for each in (*defaults, *maps) for binding in each._get_frozen_map().bindings
        ]

    def _close_by_input(self) -> None:
        if self._session and self._session.record_close():
            self.close()

    def _get_focusable_rows(self) -> list[MenuRow]:
        return [MenuRow(RowKind.BUTTONS, cells=self.dialog.buttons)] if self.dialog else self.rows

    def _show_page(self, page: int) -> None:
        is_on_tabs = self.rows and self.focus.row_index == 0
        self.page, self.focus.place = page, (0, page) if is_on_tabs else (1, 0)
        self._message = ""
        self.focus.end_drag()
        self._rebuild_rows()
        if not is_on_tabs:
            first_cells = enumerate((row.cells[0] for row in self.rows[1:]), 1)
            row_index = next(n for n, cell in first_cells if cell.select or cell.slide)
            self.focus.move_to(row_index, self.focus.get_first_column(self.rows[row_index]))

    def _rebuild_rows(self) -> None:
        self._language_key = self._runtime.translator.get_language_key()
        self._listed_pads = self._runtime.devices.gamepads()
        if pad := self._find_pad():
            self._rebinder.family = pad.family
        tabs = [
            Cell(translate_text(page.title), partial(self._show_page, n), chosen=n == self.page)
            for n, page in enumerate(self._pages)
        ]
        buttons = [
            Cell(translate_text("Done"), self._close_by_input),
            Cell(translate_text("Reset all"), self._confirm_reset),
        ]
        self.rows = [
            MenuRow(RowKind.TABS, cells=tabs),
            *self._pages[self.page].create_rows(self.family),
            MenuRow(RowKind.BUTTONS, cells=buttons),
        ]
        if not self.dialog:
            self.focus.move_to(*self.focus.place)

    def _find_pad(self) -> GamepadInfo | None:
        pads = [pad for pad in self._runtime.devices.gamepads() if pad.slot is not None]
        return min(pads, key=lambda pad: pad.slot != self.slot, default=None)

    def _find_pointer_target(self) -> tuple[Vec2, bool]:
        cursor = self._runtime.device_set.mouse.cursor
        return cursor, self.focus.is_on_cell(self.focus.locate_cursor(cursor))

    def _confirm_reset(self) -> None:
        buttons = [Cell(translate_text("Cancel"), self._cancel_dialog)]
        reset_controls = partial(self._apply_edit, self.profile._reset_controls)
        if self.profile._setting_values.game_options:
            reset_options = partial(self._apply_edit, self.profile._reset_options)
            buttons.append(Cell(translate_text("Reset controls"), reset_controls))
            buttons.append(Cell(translate_text("Reset options"), reset_options))
            question = translate_text("What should go back to its defaults?")
        else:
            buttons.append(Cell(translate_text("Reset"), reset_controls))
            question = translate_text("Go back to the default controls and settings?")
        self._set_dialog(Dialog(translate_text("Reset all"), question, buttons))

    def _cancel_dialog(self) -> None:
        if capture := self.capture:
            self._rebinder.finish_capture(capture)
        self._set_dialog(None)

    def _set_dialog(self, dialog: Dialog | None) -> None:
        old_dialog, self.dialog = self.dialog, dialog
        if dialog or old_dialog:
            self.focus.end_drag()
        if dialog:
            if not old_dialog:
                self._focus_under_dialog = self.focus.place
            self._message, self.focus.place, self.focus.areas = "", (0, 0), []
        elif old_dialog:
            self._dead_zones.calibration = None
            self._pad_tests.cancel_calibration()
            self.focus.areas = []
            self.focus.move_to(*self._focus_under_dialog)

    def _apply_edit(self, edit_profile: Callable[[], object]) -> None:
        self._set_dialog(None)
        if self._runtime.is_replaying:  # a recording must not edit the viewer's profile
            return
        try:
            edit_profile()
        except BindingEditError as error:
            self._message = str(error)
            return
        self._runtime.bindings.apply(self.profile, self.slot)
        self._rebuild_rows()
        self._message = save_profile(self.profile)
