"""The model of whoever follows slots: a slot's own reads, ``ANY``, or an entity."""

from ecs_input import ANY
from tests.model.reference_code import CodeInput
from tests.model.reference_slots import CANCEL, PRESS, RELEASE
from tests.model.reference_stack import sum_vectors
from tests.model.rows import SLOTS

CODE = "code"
_UNSEEN = "no tick yet"


def get_owner_slots(owner):
    return SLOTS if owner is ANY else () if owner is None else (owner,)


class ReaderModel:
    """Takes the edges of its owner's slots and of code, and keeps those that change an action."""

    def __init__(self, owner):
        self.owner, self.last_owner, self.writer_owner = owner, _UNSEEN, _UNSEEN
        self.code_input, self.code_edges = CodeInput(), []
        #: Each (action, source) whose press it has seen.
        self.holds = set()
        #: This tick's phases, for each action that has any.
        self.phases = {}
        #: The actions that have been disabled in their current hold.
        self.suppressed = set()

    def apply_call(self, *order):
        self._drop_other_owners_input()
        before = self.code_input.held
        self.code_input.apply_call(*order)
        self.code_edges += [(CODE, action, PRESS) for action in self.code_input.held - before]
        self.code_edges += [(CODE, action, RELEASE) for action in before - self.code_input.held]

    def tick(self, edges, returning=False, slot_disabled=()):
        """``slot_disabled`` has each slot's disabled actions, which ``edges`` already lack."""
        self._drop_other_owners_input()
        self.phases, own, self.code_edges = {}, self.code_edges, []
        if returning or self.owner != self.last_owner:
            self.phases = {action: [CANCEL] for action, _ in self.holds if self.is_held(action)}
            dropped = [action for _, action, phase in own if phase == CANCEL]
            standing = [a for a, source in self.holds if source == CODE and a not in dropped]
            own = [(CODE, a, PRESS) for a in standing] + [e for e in own if e[2] != CANCEL]
            self.holds, self.suppressed = set(), set()
        self.last_owner = self.writer_owner = self.owner
        slot_sets = [slot_disabled[n] for n in get_owner_slots(self.owner) if slot_disabled]
        self.disabled = self.code_input.disabled | set.intersection(*slot_sets or [set()])
        for action in filter(self.is_held, self.disabled):
            self.phases.setdefault(action, []).append(CANCEL)
            self.suppressed.add(action)
        for source, action, phase in own + [
            e for e in edges if e[0] in get_owner_slots(self.owner)
        ]:
            before = self.is_held(action)
            (self.holds.add if phase == PRESS else self.holds.discard)((action, source))
            if not any(held is action for held, _ in self.holds):
                self.suppressed.discard(action)
            elif action in self.disabled:
                self.suppressed.add(action)
            if self.is_held(action) != before:
                self.phases.setdefault(action, []).append(phase)

    def is_held(self, action):
        return action not in self.suppressed and any(held is action for held, _ in self.holds)

    def get_vector(self, action, values, motion):
        if action in self.disabled:
            return 0, 0
        slots = get_owner_slots(self.owner)
        level = [
            self.code_input.get_vector(action),
            *(values[n].get(action, (0, 0)) for n in slots),
        ]
        moved = [vector for n, moving, vector in motion if moving is action and n in slots]
        return sum_vectors([sum_vectors(level), *moved], clamped=False)

    def _drop_other_owners_input(self):
        if self.writer_owner not in (_UNSEEN, self.owner):
            self.code_input, self.writer_owner = CodeInput(), self.owner
            self.code_edges = [(CODE, a, CANCEL) for a, source in self.holds if source == CODE]
