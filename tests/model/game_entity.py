"""An entity of the random game, with its listeners."""

import esper

from ecs_input import ANY, ActionListener, ActionState, Owner, Phase

#: Tells a pushed event from an edge.
PUSHED_CURSOR = (-1, -1)


class GameEntity:
    """An entity, and what its listeners have received in this tick."""

    def __init__(self, game, key, owner, has_state):
        self.game, self.key, self.owner = game, key, owner
        self.received, self.deleted, self.is_new = [], False, True
        #: Its outputs and its ``VirtualCursor``, by type.
        self.components = {}
        #: The owner under which code last wrote to it, until a tick finds another.
        self._writer_owner = ()
        #: The last value that it received, by action and slot.
        self.values = {}
        self.state = ActionState() if has_state else None
        self.create_entity()

    def create_entity(self):
        actions = self.game.actions
        kinds = [ActionListener[a] for a in actions] if self.key[1] % 2 else [ActionListener]
        self.entity = esper.create_entity(
            *(kind(self.receive_event, self.receive_event, self.receive_event) for kind in kinds),
            *self.components.values(),
            *([self.state] if self.state else []),
            *([] if self.owner == 0 else [Owner(self.owner)]),
        )

    @property
    def is_driven(self):
        return self._writer_owner == (self.owner,)

    def record_write(self, given):
        self._writer_owner = (self.owner,) if given or self.is_driven else ()

    def receive_event(self, entity, event):
        game = self.game
        assert not self.deleted, "a deleted entity received an event"
        assert (entity, esper.current_world) == (self.entity, game.worlds[self.key[0]])
        if event.cursor == PUSHED_CURSOR:
            game.received.append((self.key, event))
            return
        self.received.append(event)
        if event.phase is Phase.CHANGED:
            if self.owner is not ANY:  # one value stands for it, whichever slots it received before
                self.values = {t: v for t, v in self.values.items() if t[0] is not event.action}
            self.values[event.action, event.slot] = event.vector
        game.received.append((self.key, event))
        if game.callback_commands:
            game.has_run_callback_command = True
            game.play(game.callback_commands.pop())
