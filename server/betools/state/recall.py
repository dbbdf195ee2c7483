"""Works out earlier contents from those at hand, since a large or renamed file has no snapshot."""

from collections import defaultdict
from collections.abc import Iterable

from betools.state.timeline import Stretch, Timeline
from betools.text.change import apply_all, invert_patches
from betools.text.hashing import digest_of


def recall(timeline: Timeline, stretches: list[Stretch], at_hand: Iterable[bytes]) -> dict[bytes, bytes]:
    """Give the contents at the ends of the stretches, by digest, as far as they can be had."""
    by_end: dict[bytes, list[Stretch]] = defaultdict(list)
    for stretch in stretches:
        by_end[stretch.first.digest].append(stretch)
        by_end[stretch.last.digest].append(stretch)
    known = {b"": b"", **{digest_of(data): data for data in at_hand}}
    _spread(known, list(known), by_end)
    for stretch in stretches:
        for version in (stretch.first, stretch.last):
            if version.digest not in known and (document := timeline.document(version.path, version.id)):
                known[version.digest] = document.data
                _spread(known, [version.digest], by_end)
    return known


def _spread(known: dict[bytes, bytes], fresh: list[bytes], by_end: dict[bytes, list[Stretch]]) -> None:
    """Add all that follows from the fresh contents. After a rename, one file's end is another's start."""
    while fresh:
        for first, last, patches in by_end.get(fresh.pop(), ()):
            if last.digest not in known:
                known[last.digest] = apply_all(known[first.digest], patches)
                fresh.append(last.digest)
            elif first.digest not in known:
                backwards = [invert_patches(each) for each in reversed(patches)]
                known[first.digest] = apply_all(known[last.digest], backwards)
                fresh.append(first.digest)
