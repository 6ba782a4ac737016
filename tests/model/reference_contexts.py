"""The model of every slot's stack as the game has left it, with its captures."""

from tests.model.reference_stack import CaptureEntry
from tests.model.rows import SLOTS, Layer


class ContextsModel:
    def __init__(self):
        self.stacks = [[Layer("base", ())] for _ in SLOTS]
        #: The slots whose bindings the next event or tick must bring up to date.
        self.changed = set()
        #: The slot of each open capture.
        self.capture_entries = {}

    def set_stack(self, slot, stack):
        self.stacks[slot] = stack
        self.changed.add(slot)

    def finish_capture(self, capture_entry, keyboard_slots):
        del self.capture_entries[capture_entry]
        self.update_blockers(keyboard_slots)
        for slot, stack in enumerate(self.stacks):
            if capture_entry in stack:
                self.set_stack(slot, [entry for entry in stack if entry is not capture_entry])

    def update_blockers(self, keyboard_slots):
        """Keep keys from each slot that shares the keyboard with one that is capturing."""
        for slot, stack in enumerate(self.stacks):
            due = [
                g
                for g, n in self.capture_entries.items()
                if n != slot and {n, slot} <= set(keyboard_slots)
            ]
            has = {
                e.blocks_keys_for: e
                for e in stack
                if isinstance(e, CaptureEntry) and e.blocks_keys_for
            }
            if set(due) != set(has):
                gone = [
                    blocker for capture_entry, blocker in has.items() if capture_entry not in due
                ]
                new = [
                    CaptureEntry(True, capture_entry)
                    for capture_entry in due
                    if capture_entry not in has
                ]
                self.set_stack(slot, [entry for entry in stack if entry not in gone] + new)
