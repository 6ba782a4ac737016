"""The model of a control that is in use, and of a change of bindings under it."""

from dataclasses import dataclass, field

from tests.model.reference_stack import resolve_control


@dataclass
class ControlUse:
    """One control of one device, as one slot has it."""

    reached_rows: list = field(default_factory=list)
    claimant: object = None
    #: Whether it counts as a chord's modifier.
    down: bool = True


def rebind_control(use, stack, control, position, is_satisfied, is_rebounding, is_first_tick):
    """Move ``use`` to the rows of ``stack``, which has changed."""
    old = use.reached_rows
    chords = [reached_row.row.modifiers for reached_row in old]
    use.reached_rows, _ = resolve_control(
        stack,
        control,
        lambda reached_row: reached_row.row.modifiers in chords and is_satisfied(reached_row),
    )
    if use.claimant:
        # Other rows get nothing, but for one in the place of each plain row that was fed.
        fed = [reached_row.row.action for reached_row in old if not reached_row.row.modifiers]
        plain = [reached_row for reached_row in use.reached_rows if not reached_row.row.modifiers]
        for reached_row in sorted(plain, key=lambda f: f.identity not in [o.identity for o in old]):
            if reached_row.row.action in fed:
                fed.remove(reached_row.row.action)
            else:
                use.reached_rows.remove(reached_row)
    staying = [reached_row.identity for reached_row in use.reached_rows]
    for reached_row in use.reached_rows:
        row = reached_row.row
        same_action_rows = [
            f for f in old if f.row.action is row.action and f.seen & reached_row.seen
        ]
        same = [f for f in same_action_rows if f.identity == reached_row.identity]
        was_actuated = any(f.is_actuated for f in same or same_action_rows)
        reached_row.is_actuated = reached_row.is_past_threshold(control, position, was_actuated)
        reached_row.is_actuated &= was_actuated or not is_rebounding
        at_once = row.carried or is_first_tick
        gone = [f for f in same_action_rows if f.identity not in staying]
        reached_row.is_holding = reached_row.is_actuated and (
            at_once
            or any(f.is_holding and not f.row.rate for f in (same or same_action_rows) + gone)
        )
