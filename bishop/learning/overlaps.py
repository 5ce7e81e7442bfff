"""Which of two sets of axis-aligned boxes meet, without comparing all pairs."""

import numpy as np

from ..arrays import Floats, Ints

_AT_ONCE = 40_000  # comparisons that cost less than another split would


def overlaps(low: Floats, high: Floats, other_low: Floats, other_high: Floats) -> tuple[Ints, Ints]:
    """Return the indexes (i, j) of each box i that meets other box j, in any dimension.

    The first set is halved along its longest side, as in a k-d tree, and each half keeps only
    the others that reach its bounds.
    """
    nothing = np.zeros(0, np.intp)
    firsts, seconds = [nothing], [nothing]
    pending = [(np.arange(len(low)), np.arange(len(other_low)))] if len(low) else []
    while pending:
        ours, theirs = pending.pop()
        least, most = low[ours], high[ours]
        start, end = least.min(axis=0), most.max(axis=0)
        for axis in range(low.shape[1]):
            reaches = other_low[theirs, axis] <= end[axis]
            theirs = theirs[reaches & (other_high[theirs, axis] >= start[axis])]
        if len(ours) > 1 and len(ours) * len(theirs) > _AT_ONCE:
            along = least[:, np.ptp(least, axis=0).argmax()]
            half = len(ours) // 2
            ours = ours[np.argpartition(along, half)]
            pending += [(ours[:half], theirs), (ours[half:], theirs)]
            continue
        meet = np.ones((len(ours), len(theirs)), bool)
        for axis in range(low.shape[1]):
            meet &= least[:, axis, None] <= other_high[theirs, axis]
            meet &= most[:, axis, None] >= other_low[theirs, axis]
        i, j = meet.nonzero()
        firsts.append(ours[i])
        seconds.append(theirs[j])
    return np.concatenate(firsts), np.concatenate(seconds)
