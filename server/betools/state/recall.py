"""Works out earlier contents from whichever are at hand, since a large or renamed file has no snapshot."""

from collections.abc import Iterable

from betools.state.timeline import Stretch, Timeline
from betools.text.change import apply_all, invert_patches
from betools.text.document import digest_of


def recall(timeline: Timeline, stretches: list[Stretch], at_hand: Iterable[bytes]) -> dict[bytes, bytes]:
    """The contents at the ends of the stretches, by digest, as far as they can be had."""
    known = {b"": b"", **{digest_of(data): data for data in at_hand}}
    _spread(known, stretches)
    for stretch in stretches:
        for version in (stretch.first, stretch.last):
            if version.digest not in known and (document := timeline.document(version.path, version.id)):
                known[version.digest] = document.data
                _spread(known, stretches)
    return known


def _spread(known: dict[bytes, bytes], stretches: list[Stretch]) -> None:
    """Until nothing is gained: a rename makes the end of one file's stretch the start of another's."""
    count = 0
    while count < len(known):
        count = len(known)
        for first, last, patches in stretches:
            if first.digest in known and last.digest not in known:
                known[last.digest] = apply_all(known[first.digest], patches)
            elif last.digest in known and first.digest not in known:
                known[first.digest] = apply_all(known[last.digest], list(map(invert_patches, patches[::-1])))
