"""Finds the entities that a game has created in place of those in a snapshot."""

from collections import defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence


def pair_entities(
    missing: Mapping[int, Sequence[Hashable]], created: Mapping[int, Sequence[Hashable]]
) -> dict[int, int]:
    """Return the ``created`` entity that stands for each ``missing`` one, where there is any.

    esper never reuses an id, so each entity has keys instead, the most telling first. Entities
    with an equal key are paired in order of id.
    """
    pairs: dict[int, int] = {}
    for key_index in range(max(map(len, missing.values()), default=0)):
        candidates: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for entity in sorted(created.keys() - set(pairs.values())):
            candidates[created[entity][key_index]].append(entity)
        for entity in sorted(missing.keys() - pairs.keys()):
            if matches := candidates[missing[entity][key_index]]:
                pairs[entity] = matches.popleft()
    return pairs
