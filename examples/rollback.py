"""Rollback netcode: two peers in two processes, on loopback UDP with simulated delay and loss.

Each plays its own input at once and predicts the other's. When the real frames arrive and differ,
it restores a snapshot and runs those ticks again. Both end on the same state hash.
"""

import argparse
import multiprocessing
import socket
import sys
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from hashlib import sha256
from multiprocessing.queues import Queue
from random import Random
from struct import Struct

import esper

import ecs_input
from ecs_input import (
    ActionMap,
    Devices,
    Frame,
    FrameCodec,
    Hold,
    InputSample,
    InputState,
    Key,
    Snapshot,
    presets,
    resource,
)

#: A packet is a header (frames received so far, and the first tick sent), then sized frames.
HEADER, SIZE = Struct(">II"), Struct(">H")
MAX_AHEAD, TICK_SECONDS, TIMEOUT = 30, 1 / 240, 60


class Act(Enum):
    MOVE = auto()
    FIRE = auto()
    CHARGED = auto()


@dataclass
class Ship:
    slot: int
    x: float = 0
    y: float = 0
    score: int = 0


class Fly(esper.Processor):
    def process(self) -> None:
        for _, ship in esper.get_component(Ship):
            controls = resource(InputState).player(ship.slot)
            delta_x, delta_y = controls.direction(Act.MOVE) * 3
            ship.x, ship.y = ship.x + delta_x, ship.y + delta_y
            ship.score += controls.presses(Act.FIRE) + 10 * controls.presses(Act.CHARGED)


class Peer:
    def __init__(self, slot: int) -> None:
        actions = presets.directional_vector(Act.MOVE)
        actions.add(ActionMap({Act.FIRE: [Key.SPACE]}))
        gestures = {Act.CHARGED: Hold(Act.FIRE, 0.2)}
        self.platform = ecs_input.install(
            actions, players=2, tick_rate=60, gestures=gestures, headless=True
        )
        self.slot, self.state, self.sample = slot, resource(InputState), resource(InputSample)
        resource(Devices).assign_keyboard(slot)
        esper.add_processor(Fly())
        self.ships = [esper.create_entity(Ship(n)) for n in range(2)]
        #: By tick: the local frames, the remote ones, those applied, and the preceding state.
        self.local_frames: list[Frame] = []
        self.remote_frames: list[Frame] = []
        self.applied_frames: list[Frame] = []
        self.saved: dict[int, tuple[Snapshot, list[Ship]]] = {}
        self.rollbacks = 0

    def advance(self) -> None:
        """Run a tick on live local input."""
        self.run_tick()
        self.local_frames.append(self.state.player(self.slot).frame())

    def run_tick(self) -> None:
        tick = len(self.applied_frames)
        self.saved[tick] = self.state.snapshot(), self.copy_ships()
        prediction = self.remote_frames[-1].steady() if self.remote_frames else Frame()
        self.applied_frames.append(
            self.remote_frames[tick] if tick < len(self.remote_frames) else prediction
        )
        self.sample.player(1 - self.slot).apply(self.applied_frames[tick])
        esper.process()

    def receive_frames(self, first: int, frames: list[Frame]) -> None:
        """Take in the other peer's frames, and go back to the first that was mispredicted."""
        known = len(self.remote_frames)
        self.remote_frames += frames[known - first :] if first <= known else []
        checked = range(known, min(len(self.remote_frames), len(self.applied_frames)))
        first_mismatch = next(
            (tick for tick in checked if self.remote_frames[tick] != self.applied_frames[tick]),
            None,
        )
        if first_mismatch is not None:
            self.rollbacks += 1
            snapshot, ships = self.saved[first_mismatch]
            self.state.restore(snapshot)
            for entity, ship in zip(self.ships, ships, strict=True):
                esper.add_component(entity, replace(ship))
            del self.applied_frames[first_mismatch:]
            with self.platform.resimulate():
                for frame in self.local_frames[first_mismatch:]:
                    self.sample.player(self.slot).apply(frame)
                    self.run_tick()
        self.saved = {
            tick: kept for tick, kept in self.saved.items() if tick >= len(self.remote_frames)
        }

    def copy_ships(self) -> list[Ship]:
        return [replace(esper.component_for_entity(entity, Ship)) for entity in self.ships]


class LossyLink:
    """A connected UDP socket that loses some packets, and delays the rest."""

    def __init__(
        self, connection: socket.socket, delay: float, loss: float, random: Random
    ) -> None:
        connection.setblocking(False)
        self._connection, self._delay, self._loss, self._random = connection, delay, loss, random
        self._waiting: deque[tuple[float, bytes]] = deque()

    def exchange_packets(self, packet: bytes) -> list[bytes]:
        if self._random.random() >= self._loss:
            self._waiting.append((time.monotonic() + self._delay, packet))
        received: list[bytes] = []
        with suppress(BlockingIOError, ConnectionError):
            while self._waiting and self._waiting[0][0] <= time.monotonic():
                self._connection.send(self._waiting.popleft()[1])
            while True:
                received.append(self._connection.recv(65536))
        return received


def pack_packet(codec: FrameCodec, received: int, first: int, frames: list[Frame]) -> bytes:
    encoded = map(codec.encode, frames)
    return HEADER.pack(received, first) + b"".join(SIZE.pack(len(data)) + data for data in encoded)


def unpack_packet(codec: FrameCodec, packet: bytes) -> tuple[int, int, list[Frame]]:
    received, first = HEADER.unpack_from(packet)
    frames: list[Frame] = []
    start = HEADER.size
    while start < len(packet):
        end = start + SIZE.size + SIZE.unpack_from(packet, start)[0]
        frames.append(codec.decode(packet[start + SIZE.size : end]))
        start = end
    return received, first, frames


def run_peer(
    slot: int, connection: socket.socket, options: argparse.Namespace, results: Queue[str]
) -> None:
    peer, codec, random = Peer(slot), FrameCodec(Act), Random(slot)
    link = LossyLink(connection, options.delay / 1000, options.loss, Random(slot + 2))
    acknowledged, linger_ticks, deadline = 0, 200, time.monotonic() + TIMEOUT
    # Once it has all the other's frames, it stays a moment in case the other lacks some of its own.
    while linger_ticks and time.monotonic() < deadline:
        if len(peer.local_frames) < min(options.ticks, len(peer.remote_frames) + MAX_AHEAD):
            if random.random() < 0.3:
                key = random.choice([Key.W, Key.A, Key.S, Key.D, Key.SPACE])
                resource(Devices).key(key, random.random() < 0.5)
            peer.advance()
        # Every packet repeats all that is not acknowledged, so a lost one costs nothing.
        for packet in link.exchange_packets(
            pack_packet(
                codec, len(peer.remote_frames), acknowledged, peer.local_frames[acknowledged:]
            )
        ):
            received, first, frames = unpack_packet(codec, packet)
            acknowledged = max(acknowledged, received)
            peer.receive_frames(first, frames)
        linger_ticks -= len(peer.remote_frames) == len(peer.local_frames) == options.ticks
        time.sleep(TICK_SECONDS)
    digest = sha256(repr(peer.copy_ships()).encode()).hexdigest()[:16]
    results.put(
        f"peer {slot}: {len(peer.remote_frames)} ticks, {peer.rollbacks} rollbacks, hash {digest}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ticks", type=int, default=600)
    parser.add_argument("--delay", type=float, default=30, help="one way, in milliseconds")
    parser.add_argument(
        "--loss", type=float, default=0.2, help="the share of packets that are lost"
    )
    options = parser.parse_args()
    ends = [socket.socket(type=socket.SOCK_DGRAM) for _ in range(2)]
    for end in ends:
        end.bind(("127.0.0.1", 0))
    for end, other in zip(ends, reversed(ends), strict=True):
        end.connect(other.getsockname())
    results: Queue[str] = multiprocessing.Queue()
    for slot, end in enumerate(ends):
        multiprocessing.Process(target=run_peer, args=(slot, end, options, results)).start()
    lines = sorted(results.get(timeout=TIMEOUT + 30) for _ in ends)
    print(*lines, sep="\n")
    if len({line.split()[-1] for line in lines}) > 1:
        sys.exit("the peers disagree")
    print("the peers agree")


if __name__ == "__main__":
    main()
