"""What the tests of replays share."""

import esper


def start_processor(processor):
    esper.add_processor(processor)
    return processor


def play_to_end(rig, replay, read=lambda: None):
    reads = []
    while not replay.finished:
        rig.tick()
        reads.append(read())
        assert len(reads) < 1000
    return reads
