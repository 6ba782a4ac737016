"""The match, with players in it."""

from pathlib import Path

import esper
from pygame import Surface

from ecs_input import ANY, ActionEvent, ActionListener, Owner, Recorder, Replay
from ecs_input.ui import TouchOverlay
from examples.arena.actions import Act
from examples.arena.game.highlights import AFTER_KILL, Highlights
from examples.arena.game.match import hash_match, start_match, summarize_match, tap_action
from examples.arena.game.rules import find_winner, get_match
from examples.arena.scenes.app import App, Scene
from examples.arena.scenes.field import draw_field, draw_scores
from examples.arena.scenes.pad_effects import create_match_controls
from examples.arena.scenes.paint import AMBER, draw_hints, draw_text
from examples.arena.scenes.pause import Pause, Result
from examples.arena.scenes.texts import translate_text

HINTS = [
    (Act.MOVE, "Move"),
    (Act.FIRE, "Fire"),
    (Act.CHARGE, "Hold to charge"),
    (Act.DASH, "Dash, and reflect shots"),
    (Act.PAUSE, "Pause"),
]


class Play(Scene):
    is_menu = False

    def __init__(self, app: App, slots: list[int], replay: Path | None = None) -> None:
        super().__init__(app)
        self.slots = slots
        self.names = {slot: app.players[slot].name for slot in slots}
        self.highlights = Highlights()
        self._replay = Replay(replay, hash_state=hash_match) if replay else None
        self._recorder = Recorder(app.record, hash_state=hash_match) if app.record else None
        app.record = None
        self._win_tick: int | None = None
        self._touch_overlay = TouchOverlay(app.glyphs)

    def enter(self) -> None:
        start_match(self.slots)
        for slot in self.slots:
            create_match_controls(slot, slot == self.app.touch_slot)
        esper.add_processor(self.highlights, priority=-5)
        if recording_processor := self._replay or self._recorder:
            esper.add_processor(recording_processor)
        if not self._replay:
            esper.create_entity(Owner(ANY), ActionListener[Act.PAUSE](self._open_pause))

    def leave(self) -> None:
        if recording_processor := self._replay or self._recorder:
            recording_processor.close()
            print(summarize_match())

    def process(self) -> None:
        app = self.app
        tick = get_match().tick
        if self._replay:
            if self._replay.finished:
                app.quit()
            return
        for change in app.devices.changes:
            slot = change.slot
            if slot is not None and slot in self.slots and not app.devices.has_device(slot):
                tap_action(Act.PAUSE, slot)
        if winner := find_winner():
            self._win_tick = self._win_tick or tick
            if tick >= self._win_tick + AFTER_KILL:
                name = self.names.get(winner.slot, translate_text("A bot"))
                clip = self.highlights.clip
                result = Result(app, self.slots, name, winner.slot, clip, self._start_rematch)
                app.replace_scenes(result)

    def draw(self, screen: Surface) -> None:
        options = {slot: self.app.players[slot].options for slot in self.slots}
        shake = min((each["screen_shake"] for each in options.values()), default=1.0)
        draw_field(screen, shake, [slot for slot, each in options.items() if each["aim_line"]])
        draw_scores(screen, self.names)
        self._touch_overlay.draw(screen)
        if self.slots:  # each player's own prompts in turn
            slot = self.slots[get_match().tick // 300 % len(self.slots)]
            draw_hints(screen, self.app.glyphs, slot, 640, 693, HINTS)
        else:
            desync_tick = self._replay and self._replay.desync_tick
            label = "Replay: out of sync since tick {tick}" if desync_tick else "Replay"
            draw_text(screen, translate_text(label).format(tick=desync_tick), 640, 693, 28, AMBER)

    def _start_rematch(self) -> None:
        self.app.replace_scenes(Play(self.app, self.slots))

    def _open_pause(self, _: int, event: ActionEvent) -> None:
        if not self.app.is_changing:
            self.app.push(Pause(self.app, event.slot or 0, self.slots, self.highlights.clip))
