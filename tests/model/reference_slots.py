"""The model of devices and slots. After every event it works out afresh what is down."""

from functools import partial

from ecs_input import (
    ANY,
    Key,
    MouseAxis,
    MouseButton,
    PadAxis,
    PadButton,
    PadGyro,
    PadStick,
    PadTouchpad,
)
from tests.model.reference_code import CodeInput
from tests.model.reference_contexts import ContextsModel
from tests.model.reference_control_use import ControlUse, rebind_control
from tests.model.reference_stack import (
    ANALOG,
    DOWN,
    REST,
    CaptureEntry,
    StickHistory,
    clamp,
    process_position,
    resolve_control,
    sum_vectors,
)
from tests.model.reference_values import refine_vector
from tests.model.rows import SLOTS, TRIGGERS, Profile, get_parts

PRESS, RELEASE, CANCEL = "press", "release", "cancel"
KEYBOARD, MOUSE = "keyboard", "mouse"


class SlotsModel:
    """Takes the same commands as ``Game``, and lists the edges that they should make."""

    def __init__(self):
        #: For each device: its slots, and where each control that is in use is.
        self.device_slots = {KEYBOARD: (0,), MOUSE: (0,)}
        self.positions = {KEYBOARD: {}, MOUSE: {}}
        self.keyboard_slots = (0,)
        self.pending_sticks, self.stick_histories, self.now = {}, {}, 0
        self.contexts = ContextsModel()
        #: The stacks as they were at the last event or tick.
        self.live = [stack.copy() for stack in self.contexts.stacks]
        self.profiles, self.outer_limit = [Profile() for _ in SLOTS], 1
        self.uses = [{} for _ in SLOTS]
        self.code_input = [CodeInput() for _ in SLOTS]
        self.held = [set() for _ in SLOTS]
        self.focused, self.started = True, False
        self.edges, self.motion_so_far = [], []

    def tick(self, dt):
        """This tick's (slot, action, phase) edges, and (slot, action, vector) relative motion."""
        self.pump()
        self._apply_changes()
        for (port, stick), history in self.stick_histories.items():
            if history.is_rebounding and history.has_expired(self.now):
                self._evaluate_axis(port, stick)
        for slot in SLOTS:
            self.motion_so_far += [
                (slot, row.action, (x * dt, y * dt))
                for row, (x, y) in self._read_rows(slot)
                if row.rate
            ]
        self.started, self.now = True, self.now + round(dt * 1e9)
        result = self.edges, self.motion_so_far
        self.edges, self.motion_so_far = [], []
        return result

    def get_vectors(self, slot):
        """The clamped value of each action that anything drives."""
        code_input = self.code_input[slot]
        rows = {}
        for row, vector in self._read_rows(slot):
            if not row.rate:
                rows.setdefault(row.action, []).append((is_button(row.control), vector))
        return {
            action: sum_vectors([sum_rows(rows.get(action, ())), code_input.get_vector(action)])
            for action in (*code_input.pressed, *code_input.vectors, *rows)
        }

    def set_button(self, port, control, down):
        device = KEYBOARD if isinstance(control, Key) else port
        device = MOUSE if isinstance(control, MouseButton) else device
        if not self._accepts_input(device) or down == (control in self.positions[device]):
            return
        self._apply_changes()
        if down:
            self.positions[device][control] = DOWN
        else:
            del self.positions[device][control]
        for slot in self.device_slots[device]:
            if down:
                use = self.uses[slot][device, control] = ControlUse(
                    *self._offer_press(slot, control)
                )
                for reached_row in use.reached_rows:
                    reached_row.is_actuated = reached_row.is_holding = True
                if slot not in self.device_slots[device]:  # the press has closed a text capture
                    del self.uses[slot][device, control]
            else:
                del self.uses[slot][device, control]
            self._record_edges(slot, RELEASE)

    def scroll_wheel(self, direction):
        self._apply_changes()
        for slot in self.device_slots[MOUSE]:
            for reached_row in self._offer_press(slot, direction)[0]:
                action = reached_row.row.action
                self._add_motion(slot, reached_row.row, reached_row.read(direction, DOWN)[1])
                if action not in self.held[slot]:
                    self.edges += [(slot, action, PRESS), (slot, action, RELEASE)]

    def move_mouse(self, x, y):
        self._move_relative(MOUSE, MouseAxis.MOTION, (x, y))

    def move_sensor(self, port, sensor, delta):
        self._move_relative(port, sensor, delta)

    def move_trigger(self, port, trigger, pull):
        if self._accepts_input(port):
            self._apply_changes()
            self.positions[port][trigger] = process_position(trigger, pull, 0, self.outer_limit)
            self._evaluate_axis(port, trigger)

    def move_stick(self, port, stick, x, y):
        if self._accepts_input(port):
            self.pending_sticks[port, stick] = process_position(stick, x, y, self.outer_limit)

    def pump(self):
        pending_sticks, self.pending_sticks = self.pending_sticks, {}
        for (port, stick), position in pending_sticks.items():
            self._apply_changes()
            self.positions[port][stick] = position
            self._evaluate_axis(port, stick)

    def set_focus(self, has_focus):
        self.pump()
        self.focused = has_focus
        if not has_focus:
            self._apply_changes()
            self.stick_histories = {}
            for device, positions in self.positions.items():
                self.positions[device] = {c: REST for c in positions if c in ANALOG}
            for slot in SLOTS:
                self.uses[slot] = {}
                self._record_edges(slot, CANCEL)

    def connect(self, port, slot):
        if port not in self.device_slots:
            self.device_slots[port], self.positions[port] = (), dict.fromkeys(ANALOG, REST)
            self._route_device(port, (slot,))

    def disconnect(self, port):
        if port in self.device_slots:
            self.pending_sticks = {
                key: to for key, to in self.pending_sticks.items() if key[0] != port
            }
            self._route_device(port, ())
            del self.device_slots[port], self.positions[port]

    def assign_pad(self, port, slot):
        if port in self.device_slots:
            self.pump()
            if (slots := () if slot is None else (slot,)) != self.device_slots[port]:
                self._route_device(port, slots)

    def assign_keyboard(self, *slots):
        self.pump()
        self._apply_changes()
        self.keyboard_slots = slots
        self._route_keyboard()
        if slots[:1] != self.device_slots[MOUSE]:
            self._route_device(MOUSE, slots[:1])
        self.contexts.update_blockers(self.keyboard_slots)

    def set_actions(self, layer, slot):
        self.pump()
        for n in _expand_slot(slot):
            self.contexts.set_stack(n, [layer, *self.contexts.stacks[n][1:]])

    def apply_profile(self, layer, slot, profile):
        self.set_actions(layer, slot)
        for n in _expand_slot(slot):
            self.profiles[n] = profile

    def set_response(self, slot, dead_zone, outer_limit):
        """Only the default ``dead_zone``, on every slot and before any input, is modelled."""
        self.outer_limit = outer_limit

    def push(self, layer, slot):
        self.pump()
        for n in _expand_slot(slot):
            self.contexts.set_stack(
                n, [*(entry for entry in self.contexts.stacks[n] if entry != layer), layer]
            )

    def remove(self, layer, slot):
        for n in _expand_slot(slot):
            if layer in self.contexts.stacks[n]:
                self.pump()
                self.contexts.set_stack(
                    n, [entry for entry in self.contexts.stacks[n] if entry != layer]
                )

    def capture(self, slot):
        self.push(capture_entry := CaptureEntry(keys_only=False), slot)
        self.contexts.capture_entries[capture_entry] = slot
        self.contexts.update_blockers(self.keyboard_slots)

    def capture_text(self):
        self.push(capture_entry := CaptureEntry(keys_only=True), ANY)
        self.contexts.capture_entries[capture_entry] = ANY
        self._route_keyboard()

    def close_captures(self):
        for capture_entry in reversed(list(self.contexts.capture_entries)):  # as the game does
            self.pump()
            self._finish_capture(capture_entry)

    def write_to_slot(self, slot, *order):
        self.code_input[slot].apply_call(*order)
        self._record_edges(slot, RELEASE)

    def _read_rows(self, slot):
        """Yield each row that a control is reaching, with what it adds."""
        for (device, control), use in self.uses[slot].items():
            for reached_row in use.reached_rows:
                vector = reached_row.read(control, self.positions[device][control])[1]
                yield reached_row.row, refine_vector(reached_row.row, vector, self.profiles[slot])

    def _add_motion(self, slot, row, vector):
        self.motion_so_far.append(
            (slot, row.action, refine_vector(row, vector, self.profiles[slot]))
        )

    def _move_relative(self, device, control, delta):
        if any(delta) and self._accepts_input(device):
            self._apply_changes()
            for slot in self.device_slots[device]:
                for reached_row in self._offer_press(slot, control)[0]:
                    self._add_motion(slot, reached_row.row, delta)

    def _accepts_input(self, device):
        return device in (KEYBOARD, MOUSE) or (device in self.device_slots and self.focused)

    def _offer_press(self, slot, control):
        """Where a fresh press goes. It may be the one that a capture waits for."""
        reached_rows, claimant = resolve_control(
            self.live[slot], control, partial(self._is_satisfied, slot)
        )
        if claimant in self.contexts.capture_entries and claimant.keys_only:
            if control is Key.ESCAPE and slot == self.device_slots[KEYBOARD][0]:
                self._finish_capture(claimant)
        elif claimant in self.contexts.capture_entries and (
            control is PadButton.START
            or not isinstance(control, PadButton | MouseAxis | PadGyro | PadTouchpad)
        ):
            self._finish_capture(claimant)
        return reached_rows, claimant

    def _is_satisfied(self, slot, reached_row):
        uses = self.uses[slot].items()
        down = {
            c for (_, c), use in uses if use.down and not isinstance(use.claimant, CaptureEntry)
        }
        return all(
            get_parts(modifier) & (down - reached_row.hidden)
            for modifier in reached_row.row.modifiers
        )

    def _evaluate_axis(self, port, control):
        position = self.positions[port][control]
        for slot in self.device_slots[port]:
            use = self.uses[slot].setdefault((port, control), ControlUse(down=False))
            reached_rows, claimant = resolve_control(self.live[slot], control, None)
            if position == REST or not (use.reached_rows or use.claimant):
                use.reached_rows, use.claimant = reached_rows, None
            if position != REST:
                use.claimant = use.claimant or claimant
            use.down = position[0] >= (0.24 if use.down else 0.3)
            history = self.stick_histories.setdefault((port, control), StickHistory())
            if isinstance(control, PadStick):
                history.add_position(position, self.now)
            for reached_row in use.reached_rows:
                is_actuated = reached_row.is_past_threshold(
                    control, position, reached_row.is_actuated
                )
                is_direction = isinstance(reached_row.row.control, PadButton)
                is_actuated &= (
                    reached_row.is_actuated and is_direction
                ) or not history.is_rebounding
                reached_row.is_holding, reached_row.is_actuated = (
                    is_actuated and (reached_row.is_holding or not reached_row.is_actuated),
                    is_actuated,
                )
            self._record_edges(slot, RELEASE)

    def _route_device(self, device, slots):
        self._apply_changes()
        old, self.device_slots[device] = self.device_slots[device], slots
        self.stick_histories = {k: h for k, h in self.stick_histories.items() if k[0] != device}
        for slot in old:
            if slot not in slots:
                self.uses[slot] = {k: use for k, use in self.uses[slot].items() if k[0] != device}
                self._record_edges(slot, CANCEL)
        for slot in set(slots) - set(old):
            for control, position in self.positions[device].items():
                self.uses[slot][device, control] = ControlUse(down=position[0] >= 0.3)
            self.contexts.changed.add(slot)

    def _finish_capture(self, capture_entry):
        self.contexts.finish_capture(capture_entry, self.keyboard_slots)
        self._route_keyboard()

    def _route_keyboard(self):
        """With no slot, it reaches a text capture through slot 0."""
        is_typing = ANY in self.contexts.capture_entries.values()
        if (slots := self.keyboard_slots or (0,) * is_typing) != self.device_slots[KEYBOARD]:
            self._route_device(KEYBOARD, slots)

    def _apply_changes(self):
        changed, self.contexts.changed = sorted(self.contexts.changed), set()
        for slot in changed:
            self.live[slot] = self.contexts.stacks[slot]
            for (device, control), use in self.uses[slot].items():
                history = self.stick_histories.get((device, control))
                is_rebounding = history is not None and history.is_rebounding
                rebind_control(
                    use,
                    self.live[slot],
                    control,
                    self.positions[device][control],
                    partial(self._is_satisfied, slot),
                    is_rebounding,
                    is_first_tick=not self.started,
                )
            self._record_edges(slot, CANCEL)

    def _record_edges(self, slot, release_phase):
        down = set(self.code_input[slot].held)
        for use in self.uses[slot].values():
            use.reached_rows = [
                f for f in use.reached_rows if not f.row.modifiers or self._is_satisfied(slot, f)
            ]
            down.update(
                reached_row.row.action
                for reached_row in use.reached_rows
                if reached_row.is_holding and not reached_row.row.rate
            )
        self.edges += [(slot, action, PRESS) for action in down - self.held[slot]]
        self.edges += [(slot, action, release_phase) for action in self.held[slot] - down]
        self.held[slot] = down


def _expand_slot(slot):
    return SLOTS if slot is ANY else (slot,)


def is_button(control):
    return not isinstance(control, PadStick | PadAxis) and control not in TRIGGERS


def sum_rows(rows):
    """Opposite buttons cancel by direction, however many there are of each."""
    totals = []
    for axis in (0, 1):
        values = [vector[axis] for is_digital, vector in rows if is_digital]
        sums = [sum(n for n in values if n * sign > 0) for sign in (1, -1)]
        totals.append(sum(map(clamp, sums)) if all(sums) else sum(sums))
    return sum_vectors([totals, *(vector for is_digital, vector in rows if not is_digital)])
