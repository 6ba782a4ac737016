"""How an ``ActionState`` follows its owner, and its saved form."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Final, Protocol

from attrs import evolve, frozen

from ecs_input.components.owner import EntityRecord, Owner, OwnerSlot
from ecs_input.controls.actions import ActionId
from ecs_input.controls.slots import ANY, expand_slot
from ecs_input.state.clock import Clock
from ecs_input.state.entity_input import EntityInputMerger, MergerSnapshot
from ecs_input.state.input_state import InputState
from ecs_input.state.reader import Reader
from ecs_input.state.tick_state import TickSnapshot, TickState, Times, shift_times
from ecs_input.state.writer import CodeInput


class LinkStatus(Enum):
    """How a link's next tick relates to its last."""

    #: It has had no tick.
    NEW = auto()
    CONTINUING = auto()
    #: Its entity, its world or its owner has been left since, so what it held is cancelled.
    RETURNING = auto()


@frozen(eq=False, repr=False)
class ActionSnapshot:
    """One ``ActionState`` at one tick, for its ``restore``. It has no public fields."""

    _state: TickSnapshot
    _merger: MergerSnapshot
    #: Whether it read its owner's state directly.
    _is_following: bool
    _taken_presses: Times
    _buffer_start_time: int
    _status: LinkStatus
    _final_ages: Times
    #: Its owner in that tick, and when code last wrote to it.
    _owner: OwnerSlot
    _writer_owner: OwnerSlot
    _now: int

    def _move_to_time(self, now: int) -> ActionSnapshot:
        """Return the snapshot with the same ages at the tick time ``now``."""
        if not (offset := now - self._now):
            return self
        return evolve(
            self,
            state=self._state.shift_times(offset),
            taken_presses=shift_times(self._taken_presses, offset),
            buffer_start_time=self._buffer_start_time + offset,
            now=now,
        )


#: What an ``ActionState`` reads while it follows no slot and has no state of its own.
EMPTY_STATE: Final = TickState(Clock(), None)
#: Makes the next write look up the current owner.
_UNKNOWN_OWNER: Final = object()
_NO_RECORD: Final[EntityRecord] = {}

type SharedSnapshots = dict[TickState, tuple[TickSnapshot, MergerSnapshot]]


class LinkUpdater(Protocol):
    """Advances the links of one world."""

    input_state: InputState
    #: The links to advance in the next tick.
    scheduled_links: dict[OwnerLink, None]
    #: The links to attach again before the next tick.
    unattached_links: dict[OwnerLink, None]
    #: The links that have gained or lost their merger, or whose owner or driver has changed.
    modified_links: dict[OwnerLink, None]

    def get_current_owner(self, link: OwnerLink) -> OwnerSlot:
        """Return the owner of the link's entity at this moment, even between ticks."""


class OwnerLink:
    """Points a reader directly at its owner's state, which costs nothing per tick.

    While the entity must read differently, it points the reader at the state of a merger instead.
    """

    __slots__ = (
        "__weakref__",
        "_last_updater",
        "_pending_snapshot",
        "active_updater",
        "entities",
        "entity",
        "final_ages",
        "merger",
        "own_snapshot",
        "owner",
        "owner_component",
        "owner_states",
        "owner_view",
        "reader",
        "record",
        "status",
        "updater",
        "writer_owner",
    )

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.status = LinkStatus.NEW
        #: While it is ``RETURNING``, the age that each hold had when it was left.
        self.final_ages: Times = {}
        #: The updater of its world; and the same, but None once its entity or world is left.
        self.updater: LinkUpdater | None = None
        self.active_updater: LinkUpdater | None = None
        self.merger: EntityInputMerger | None = None
        #: The entities with the reader, in order; the first, with its components and ``Owner``.
        self.entities: Sequence[int] = ()
        self.entity = 0
        self.record: EntityRecord = _NO_RECORD
        self.owner_component: object = _UNKNOWN_OWNER
        #: The owner in the last tick, and the owner when code last wrote.
        self.owner: OwnerSlot = None
        self.writer_owner: OwnerSlot = None
        #: The states of the slots that it follows, and their sum.
        self.owner_states: Sequence[TickState] = ()
        self.owner_view: TickState | None = None
        #: Outlasts a restore, so that a write before the next tick finds the owner and gestures.
        self._last_updater: LinkUpdater | None = None
        #: A snapshot that was restored while the link had no world.
        self._pending_snapshot: ActionSnapshot | None = None
        #: What the game has restored on this state itself since the last tick.
        self.own_snapshot: ActionSnapshot | None = None

    @property
    def has_own_events(self) -> bool:
        """Whether listeners receive the merger's edges. Under ``ANY``, only while code drives."""
        return self.merger is not None and (self.merger.is_driven or self.owner is not ANY)

    @property
    def event_slot(self) -> int | None:
        """The slot in the events that come from the merger."""
        return None if self.owner is ANY else self.owner

    def attach_to_world(self, updater: LinkUpdater, owner: OwnerSlot) -> None:
        """Follow ``owner`` in the world of ``updater``, just before a tick."""
        is_continuing = self.status is LinkStatus.CONTINUING and self.updater in (None, updater)
        if self.updater is not updater:
            self._unschedule_tick()
        self.updater = self.active_updater = self._last_updater = updater
        self._set_owner(self.owner)
        self.own_snapshot = None
        if self._pending_snapshot:
            self._resume_snapshot(
                evolve(self._pending_snapshot, taken_presses=self.reader._taken_presses)
            )
        if self.status is not LinkStatus.NEW and self.merger and self.writer_owner != owner:
            self.merger.clear_code_input()
            self._use_merger(self.merger)
        self.writer_owner, self.status = owner, LinkStatus.CONTINUING
        if is_continuing and owner == self.owner:
            return
        if self.merger or self.reader._tick_state.press_times:
            self._get_merger().cancel_held(self.final_ages, keeps_latches=owner == self.owner)
        self.final_ages = {}
        self._set_owner(owner)
        self.reader._buffer_start_time = updater.input_state._clock.now
        if self.merger:
            self._load_state(self.merger, self.reader._tick_state.create_snapshot())
        elif all(state.is_at_rest for state in self.owner_states):
            self._follow_owner()
        else:
            self._use_merger(EntityInputMerger(self._create_state()))
        if self.merger and (recognizer := self.merger.state.recognizer):
            for state in reversed(self.owner_states):  # such as the aim, which needs no fresh press
                recognizer.states |= state.get_persistent_states()

    def detach_from_world(self) -> None:
        """Stop following, because the world or the entity is left, and keep what was held."""
        self.active_updater = None
        self.mark_returning()
        if self.reader._tick_state.press_times:
            self._get_merger()
        elif self.merger is None:
            self.reader._tick_state = EMPTY_STATE
        self._unschedule_tick()

    def mark_returning(self) -> None:
        if self.status is LinkStatus.CONTINUING:
            state, self.status = self.reader._tick_state, LinkStatus.RETURNING
            self.final_ages = state.get_hold_ages()

    def follow_owner_if_equal(self, merger: EntityInputMerger) -> None:
        """Drop ``merger``, which code does not drive, if the owner reads the same as it does."""
        if not merger.equals_owner(self.owner_states, owner_view := self.owner_view):
            return
        for action_id, time in owner_view.buffered_presses.items() if owner_view else ():
            if merger.state.buffered_presses.get(action_id) != time:
                self.reader._taken_presses[action_id] = time  # the entity did not get that press
        self._follow_owner()

    def begin_write(self) -> CodeInput:
        merger = self.merger or self._get_merger()
        # The input is for the entity's current owner, though no tick may have seen that one.
        if self.record.get(Owner) is not self.owner_component and self._last_updater:
            self._update_writer_owner(self._last_updater, merger)
        if self.active_updater is not None:
            self.active_updater.scheduled_links[self] = None
        if not merger.is_driven:
            merger.is_driven = True
            self._use_merger(merger)
        return merger.code_input

    def release_toggles(self, action_id: ActionId | None) -> None:
        if (updater := self._last_updater) and self.owner is not None:
            samples = updater.input_state._sample._slot_samples
            for slot in (
                expand_slot(self.owner, len(samples)) if self.writer_owner == self.owner else ()
            ):
                samples[slot].release_toggles(action_id)

    def begin_frames(self) -> EntityInputMerger:
        """Return the merger, ready to be given frames."""
        self.begin_write()
        return self._get_merger()

    def begin_merge(self) -> EntityInputMerger:
        """Return the merger, and have the next tick advance it, without driving the entity."""
        self._use_merger(merger := self._get_merger())
        return merger

    def create_snapshot(self, shared: SharedSnapshots | None = None) -> ActionSnapshot:
        """Return a snapshot. Links that follow the same state take its parts from ``shared``."""
        reader, pending, state = self.reader, self._pending_snapshot, self.reader._tick_state
        shared = {} if shared is None else shared
        if state not in shared:
            merger = self.merger or EntityInputMerger(state, self.owner_states)
            shared[state] = state.create_full_snapshot(), merger.create_snapshot()
        state_snapshot, merger_snapshot = shared[state]
        return ActionSnapshot(
            pending._state if pending else state_snapshot,
            merger_snapshot,
            pending._is_following if pending else self.merger is None,
            reader._taken_presses.copy(),
            reader._buffer_start_time,
            self.status,
            self.final_ages,
            self.owner,
            self.writer_owner,
            (self.updater.input_state._clock if self.updater else state.clock).now,
        )

    def restore_snapshot(self, snapshot: ActionSnapshot) -> None:
        self.status, self.final_ages = snapshot._status, snapshot._final_ages
        self.updater = self.active_updater  # a world that it has left is being restored with it
        if self.updater:
            self.updater.unattached_links[self] = None
        self.writer_owner, self.owner_component = snapshot._writer_owner, _UNKNOWN_OWNER
        self.own_snapshot = None
        self._set_owner(snapshot._owner)
        if self.merger or not self._can_follow(snapshot):
            self.merger = self.merger or EntityInputMerger(EMPTY_STATE)
            self.merger.restore_snapshot(snapshot._merger)
        self._resume_snapshot(snapshot)

    def _update_writer_owner(self, updater: LinkUpdater, merger: EntityInputMerger) -> None:
        if (owner := updater.get_current_owner(self)) != self.writer_owner:
            merger.clear_code_input()
            self.writer_owner, self.owner_component = owner, _UNKNOWN_OWNER
            updater.unattached_links[self] = None

    def _set_owner(self, owner: OwnerSlot) -> None:
        self.owner, self.owner_states, self.owner_view = owner, (), None
        if self.updater is not None and owner is not None:
            input_state = self.updater.input_state
            if owner is ANY:
                self.owner_states = input_state._slot_states
                self.owner_view = input_state._get_merged_state()
            elif owner < len(input_state._slot_states):
                self.owner_view = input_state._slot_states[owner]
                self.owner_states = (self.owner_view,)

    def _can_follow(self, snapshot: ActionSnapshot) -> bool:
        """Return whether the owner reads now just as the link did in ``snapshot``."""
        return (
            snapshot._is_following
            and not snapshot._merger.is_driven
            and self.updater is not None
            and self.updater.input_state._clock.now == snapshot._now
            and (self.owner_view or EMPTY_STATE).matches_snapshot(snapshot._state)
        )

    def _resume_snapshot(self, snapshot: ActionSnapshot) -> None:
        """Read as in ``snapshot``. With no world yet, this runs again at the first tick."""
        if self.updater is not None:
            snapshot = snapshot._move_to_time(self.updater.input_state._clock.now)
        self.reader._taken_presses = snapshot._taken_presses.copy()
        self.reader._buffer_start_time = snapshot._buffer_start_time
        self._pending_snapshot = None if self.updater else snapshot
        if self.merger is None or (not self.merger.is_driven and self._can_follow(snapshot)):
            self._follow_owner()
            return
        self._load_state(self.merger, snapshot._state)
        if self.updater is None:
            self.merger.state.clock.now = snapshot._now

    def _get_merger(self) -> EntityInputMerger:
        """Return the merger. A new one continues from what the reader reads now."""
        if self.merger is None:
            state = self.reader._tick_state
            self.merger = EntityInputMerger(state, self.owner_states)
            self._load_state(self.merger, state.create_full_snapshot())
        return self.merger

    def _create_state(self) -> TickState:
        if self._last_updater is None:
            return TickState(Clock(), None)
        slot_state = self._last_updater.input_state._tick_state
        return TickState(slot_state.clock if self.updater else Clock(), slot_state.graph)

    def _load_state(self, merger: EntityInputMerger, snapshot: TickSnapshot) -> None:
        merger.state = self._create_state()
        merger.state.restore_snapshot(snapshot)
        self._use_merger(merger)

    def _use_merger(self, merger: EntityInputMerger) -> None:
        self.merger, self.reader._tick_state = merger, merger.state
        if updater := self.active_updater:
            updater.modified_links[self] = updater.scheduled_links[self] = None

    def _unschedule_tick(self) -> None:
        if self.updater:
            self.updater.scheduled_links.pop(self, None)
            self.updater.modified_links[self] = None

    def _follow_owner(self) -> None:
        if self.merger:
            self._unschedule_tick()
        self.merger, self.reader._tick_state = None, self.owner_view or EMPTY_STATE
