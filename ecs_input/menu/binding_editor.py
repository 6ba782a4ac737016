"""The edits that a controls menu makes to a map."""

from collections.abc import Collection, Mapping
from typing import Final

from attrs import evolve, frozen

from ecs_input.controls.actions import Action, ActionId, get_action
from ecs_input.controls.control_info import (
    Control,
    DeviceType,
    ValueType,
    find_axis_control,
)
from ecs_input.controls.gamepad import ControllerType
from ecs_input.controls.refinements import inherit_refinements
from ecs_input.controls.source import Dir, Source, is_available_on
from ecs_input.controls.translation import mark_text, translate_text
from ecs_input.mapping.action_map import ActionMap
from ecs_input.mapping.conflicts import sources_conflict
from ecs_input.mapping.display_names import get_action_title

CELLS_PER_DEVICE: Final = 2
#: The degrees a second of a stick that replaces a gyro, if the game has no such stick of its own.
_DEFAULT_RATE: Final = 180
_DIRECTION_TITLES: Final = {
    Dir.UP: mark_text("{action} up"),
    Dir.DOWN: mark_text("{action} down"),
    Dir.LEFT: mark_text("{action} left"),
    Dir.RIGHT: mark_text("{action} right"),
}


class BindingEditError(Exception):
    """An edit that cannot be made. Its message is for the player."""


@frozen
class MenuEntry:
    """One line of the menu: an action, or one direction of it."""

    action_id: ActionId
    component: Dir | None

    @property
    def action(self) -> Action:
        return get_action(self.action_id)


@frozen
class CellAddress:
    """One binding cell. A ``family`` of None means the keyboard and mouse."""

    entry: MenuEntry
    family: ControllerType | None
    index: int


@frozen
class Proposal:
    """A map with a new binding in it, and the entries that already used that control."""

    result: ActionMap
    displaced_entries: list[MenuEntry]
    #: Whether those entries get the control that was replaced.
    is_swap: bool
    #: The map in which they keep the control too, unless that could put menus out of reach.
    shared_result: ActionMap | None


class BindingEditor:
    """Edits one map in place."""

    def __init__(
        self,
        actions: ActionMap,
        defaults: ActionMap,
        essential_ids: Collection[ActionId],
        titles: Mapping[ActionId, str],
    ) -> None:
        self.actions = actions
        self._defaults, self._essential_ids, self._titles = defaults, essential_ids, titles

    def list_entries(self) -> list[MenuEntry]:
        components: dict[ActionId, set[Dir | None]] = {}
        for actions in (self._defaults, self.actions):
            for action_id, source in actions._get_frozen_map().bindings:
                components.setdefault(action_id, set()).add(source.component)
        return [
            MenuEntry(a, each) for a in components for each in (None, *Dir) if each in components[a]
        ]

    def list_defaults(self, entry: MenuEntry) -> list[Source]:
        return _list_sources(self._defaults, entry)

    def list_sources(self, entry: MenuEntry) -> list[Source]:
        return _list_sources(self.actions, entry)

    def is_essential(self, entry: MenuEntry) -> bool:
        return entry.action_id in self._essential_ids

    def count_cells(self, entry: MenuEntry, family: ControllerType) -> int:
        """Return how many cells ``entry`` needs, on the kind of device with the most controls."""
        maps = (self.actions, self._defaults)
        return max(
            len(_list_device_sources(m, entry, each)) for m in maps for each in (None, family)
        )

    def list_missing_controls(self, entry: MenuEntry) -> set[Control]:
        """Return the controls that ``entry`` has by default and lacks now."""
        controls = {source.control for source in self.list_sources(entry)}
        return {source.control for source in self.list_defaults(entry)} - controls

    def is_gated_motion(self, cell: CellAddress) -> bool:
        source = self.get_source(cell)
        return source is not None and is_gated(source)

    def get_title(self, entry: MenuEntry) -> str:
        title = get_action_title(entry.action_id, self._titles)
        if entry.component is None:
            return title
        return translate_text(_DIRECTION_TITLES[entry.component], action=title)

    def get_source(self, cell: CellAddress) -> Source | None:
        """Return the source in ``cell``. One that stands for the second default stays second."""
        sources: list[Source | None] = [
            *_list_device_sources(self.actions, cell.entry, cell.family)
        ]
        defaults = _list_device_sources(self._defaults, cell.entry, cell.family)[:CELLS_PER_DEVICE]
        if len(sources) == 1 and (source := sources[0]) and defaults:
            closest = max(
                defaults,
                key=lambda each: (each.scale == source.scale, each.control == source.control),
            )
            sources[:0] = [None] * defaults.index(closest)
        return sources[cell.index] if cell.index < len(sources) else None

    def is_analog(self, entry: MenuEntry) -> bool:
        """Return whether ``entry`` takes a whole stick or axis, and not a button."""
        return any(map(_is_signed, self.list_defaults(entry)))

    def describe_restriction(self, cell: CellAddress) -> str:
        """Return why the cell's kind of device cannot drive its entry, or "" if it can."""
        entry = cell.entry
        is_only_on_pads = all(each._info.is_on_pad for each in self.list_defaults(entry))
        if cell.family or not self.is_analog(entry) or not is_only_on_pads:
            return ""
        title = self.get_title(entry)
        if any(
            source.component is not entry.component
            for source in self._defaults.sources(entry.action)
        ):
            return translate_text(
                "Keys for {action} go in the rows of its directions.", action=title
            )
        return translate_text("{action} needs a stick, which no key can replace.", action=title)

    def is_default(self, entry: MenuEntry) -> bool:
        return self.list_sources(entry) == self.list_defaults(entry)

    def propose_binding(
        self, cell: CellAddress, new: Source, family: ControllerType | None
    ) -> Proposal:
        """Put ``new``, from a device of ``family``, in ``cell``.

        An entry that had it gets the cell's old control, if that suits it.
        """
        entry, old = cell.entry, self.get_source(cell)
        if old and self.is_gated_motion(cell) and not _is_signed(new):  # it replaces the button
            return self._propose_modifiers(entry, old, (*new.modifiers, new.control))
        needs_vector = any(each._info.has_two_axes for each in self.list_defaults(entry))
        if needs_vector and not new._info.has_two_axes:
            text = (
                mark_text("{action} needs a stick.")
                if family
                else mark_text("{action} needs the mouse.")
            )
            raise BindingEditError(translate_text(text, action=self.get_title(entry)))
        template = self._find_template(cell, new)
        if reference := old or template:
            new = _narrow_to_axis(new, reference)
        result, shared_result = self.actions.copy(), self.actions.copy()
        is_swap, displaced_entries = True, []
        for action_id, source, _ in self.actions._get_frozen_map().resolve_device(family).bindings:
            other = MenuEntry(action_id, source.component)
            if (other, source) == (entry, old) or not sources_conflict(source, new, family):
                continue
            is_same_shape = old is not None and _get_shape(old) == _get_shape(source)
            for actions in (result, shared_result) if other == entry else (result,):
                if old is not None and is_same_shape:
                    replacement = Source(old.control, old.modifiers, range=old.range)
                    actions.rebind(
                        other.action, source, self._restore_rate(other, source, replacement)
                    )
                else:
                    actions.unbind(other.action, source)
            is_swap &= is_same_shape
            displaced_entries += [other] if other != entry else []
        for actions in (result, shared_result):
            self._put_source(actions, cell, new, template, family)
        self._validate_essential_actions(result)
        # With one control for both confirming and going back, no menu could be used.
        shares_essentials = self.is_essential(entry) and any(
            self.is_essential(other) for other in displaced_entries
        )
        return Proposal(
            result, displaced_entries, is_swap, None if shares_essentials else shared_result
        )

    def _propose_modifiers(
        self, entry: MenuEntry, old: Source, modifiers: tuple[Control, ...]
    ) -> Proposal:
        result = self.actions.copy()
        try:
            result.rebind(entry.action, old, Source(old.control, modifiers))
        except (TypeError, ValueError) as error:
            text = translate_text("{action} needs a button.", action=self.get_title(entry))
            raise BindingEditError(text) from error
        return Proposal(result, [], False, None)

    def apply_result(self, result: ActionMap) -> None:
        actions = map(get_action, self.actions._group_sources() | result._group_sources())
        self.actions.replace((action, result.sources(action)) for action in actions)

    def create_lockout_error(self, entry: MenuEntry) -> BindingEditError:
        text = mark_text("{action} must keep a control, or menus would be out of reach.")
        return BindingEditError(translate_text(text, action=self.get_title(entry)))

    def remove_source(self, entry: MenuEntry, source: Source) -> None:
        result = self.actions.copy()
        result.unbind(entry.action, source)
        self._validate_essential_actions(result)
        self.apply_result(result)

    def propose_reset(self, entry: MenuEntry) -> tuple[ActionMap, list[Action]]:
        """Restore the defaults of ``entry``, and of the entries that have taken its controls.

        Returns:
            The resulting map, and the affected actions whose rows there all equal the defaults.
        """
        result, pending_entries, reset_entries = self.actions.copy(), [entry], set()
        while pending_entries:
            reset_entries.add(entry := pending_entries.pop())
            defaults = self.list_defaults(entry)
            kept = [s for s in result.sources(entry.action) if s.component is not entry.component]
            self._set_sources(result, entry.action, [*kept, *defaults])
            for action_id, source in result._get_frozen_map().bindings:
                other = MenuEntry(action_id, source.component)
                is_changed = other not in reset_entries and source not in self.list_defaults(other)
                if is_changed and any(sources_conflict(source, each, None) for each in defaults):
                    pending_entries.append(other)
        actions = (each.action for each in reset_entries)
        return result, [a for a in actions if result.sources(a) == self._defaults.sources(a)]

    def _put_source(
        self,
        result: ActionMap,
        cell: CellAddress,
        new: Source,
        template: Source | None,
        family: ControllerType | None,
    ) -> None:
        if (old := self.get_source(cell)) is None:
            new = inherit_refinements(new, template) if template else new
            self._insert_source(result, cell, new, family)
            return
        if _get_unit(old) != _get_unit(new) and _is_signed(new):  # its scale would be wrong
            is_relative = old._info.is_relative and not new._info.is_relative
            unscaled = evolve(new, rate=_DEFAULT_RATE) if is_relative else new
            new = inherit_refinements(new, template) if template else unscaled
            sources = result.sources(cell.entry.action)
            self._set_sources(result, cell.entry.action, [new if s == old else s for s in sources])
            return
        if template and not old._info.is_analog:  # a button could not hold these
            analog_part = Source(
                template.control, threshold=template.threshold, curve=template.curve
            )
            new = inherit_refinements(new, evolve(analog_part, dead_zone=template.dead_zone))
        result.rebind(cell.entry.action, old, self._restore_rate(cell.entry, old, new))

    def _restore_rate(self, entry: MenuEntry, old: Source, new: Source) -> Source:
        """Return ``new`` with the default's rate, which a wheel in ``old`` could not hold."""
        rates = [each.rate for each in self.list_defaults(entry) if each.rate]
        if rates and old._info.is_relative and not (new._info.is_relative or new.rate):
            return evolve(new, rate=rates[0])
        return new

    def _insert_source(
        self, result: ActionMap, cell: CellAddress, new: Source, family: ControllerType | None
    ) -> None:
        entry, sources = cell.entry, result.sources(cell.entry.action)
        # On a family that has its own rows, only another such row would count.
        has_own_rows = new._info.device_type is DeviceType.GAMEPAD and any(
            s.family is family for s in sources
        )
        component = None if new._info.has_two_axes else entry.component
        new = evolve(
            new, component=component, family=new.family or (family if has_own_rows else None)
        )
        next_source = self.get_source(evolve(cell, index=cell.index + 1))
        sources.insert(sources.index(next_source) if next_source in sources else len(sources), new)
        self._set_sources(result, entry.action, sources)

    def _set_sources(self, actions: ActionMap, action: Action, sources: list[Source]) -> None:
        """Give ``action`` these ``sources``, in the default order if they are the defaults."""
        defaults = self._defaults.sources(action)
        actions.replace([(action, defaults if set(sources) == set(defaults) else sources)])

    def _find_template(self, cell: CellAddress, new: Source) -> Source | None:
        """Return the default source whose refinements ``new`` takes in ``cell``.

        That is the default of that cell, or else any that is of the same kind as ``new``.
        """
        is_signed = _is_signed(new)
        own_defaults = _list_device_sources(self._defaults, cell.entry, cell.family)
        all_defaults = [
            s for s in self.list_defaults(cell.entry) if s.family in (None, cell.family)
        ]
        other_defaults = () if is_signed else all_defaults
        same_control = [source for source in own_defaults if source.control == new.control]
        candidates = (
            *own_defaults[cell.index : cell.index + 1],
            *same_control,
            *own_defaults,
            *other_defaults,
        )
        suitable = (source for source in candidates if _is_signed(source) == is_signed)
        return next((s for s in suitable if not is_signed or _get_unit(s) == _get_unit(new)), None)

    def _validate_essential_actions(self, result: ActionMap) -> None:
        """Raise if ``result`` removes the last way to reach the menu from some kind of device."""
        for entry in (entry for entry in self.list_entries() if self.is_essential(entry)):
            for family in (None, *ControllerType):
                was_bound = _list_device_sources(self.actions, entry, family)
                if was_bound and not _list_device_sources(result, entry, family):
                    raise self.create_lockout_error(entry)


def _list_sources(actions: ActionMap, entry: MenuEntry) -> list[Source]:
    return [
        source for source in actions.sources(entry.action) if source.component is entry.component
    ]


def _list_device_sources(
    actions: ActionMap, entry: MenuEntry, family: ControllerType | None
) -> list[Source]:
    return [
        source
        for source in _list_sources(actions, entry)
        if actions._get_frozen_map().applies_to_family(entry.action_id, source, family)
        and is_available_on(source, family)
    ]


def _narrow_to_axis(new: Source, reference: Source) -> Source:
    """Return one axis of the stick or mouse in ``new``, if ``reference`` is a single axis."""
    if not new._info.has_two_axes or reference._info.has_two_axes or not _is_signed(reference):
        return new
    return evolve(new, control=find_axis_control(new.control, reference._info.direction))


def is_gated(source: Source) -> bool:
    """Return whether ``source`` is a stick or motion that counts only while a button is down."""
    return bool(source.modifiers) and _is_signed(source)


def _is_signed(source: Source) -> bool:
    """Return whether ``source`` is a whole stick or axis, which no button can replace."""
    return source._info.has_signed_value and not source.range


def _get_unit(source: Source) -> int | None:
    """Return a key that is equal for sources whose motion is in one unit; None if absolute."""
    return source._info.channel if source._info.value_type is ValueType.DELTA else None


def _get_shape(source: Source) -> tuple[object, ...]:
    return _is_signed(source), source._info.has_two_axes, _get_unit(source)
