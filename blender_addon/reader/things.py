"""Joins objects into the things that a person would name, and keeps that up to date."""

from collections.abc import Iterator

import numpy as np

from ...bishop.arrays import Bools, Floats, Ints
from . import boxes, families, strays
from .colours import NO_COLOUR, Rgb, blend, dominant
from .families import MOST_CHILDREN, Member, Role
from .rooms import room_kinds
from .table import Columns, Difference, Table

INSIDE = 0.25  # how much a part's colour counts when another part's box surrounds it
MAIN = 1.5  # and how much the largest part's counts: a car is the colour of its body
MOST_COLOURED = 24  # the largest parts decide an assembly's colour


class Tree:
    """Rows under rows, given the row above each, or -1."""

    def __init__(self, above: Ints) -> None:
        self.above = above
        below = np.flatnonzero(above >= 0)
        self._order = below[np.argsort(above[below], kind="stable")]
        self.counts = np.bincount(above[below], minlength=len(above))
        self._starts = np.cumsum(self.counts) - self.counts

    def children(self, rows: Ints) -> Ints:
        """Return the rows directly under each of `rows`, one lot after another."""
        return self._order[boxes.runs(self._starts[rows], self.counts[rows])]

    def members(self, rows: Ints) -> tuple[Ints, Ints]:
        """Return pairs, sorted: one of `rows`, and itself or a row somewhere under it."""
        tops, found = [rows], [rows]
        while len(found[-1]):
            tops.append(tops[-1].repeat(self.counts[found[-1]]))
            found.append(self.children(found[-1]))
        top, member = np.concatenate(tops), np.concatenate(found)
        order = np.argsort(top, kind="stable")
        return top[order], member[order]

    def family(self, row: int) -> list[int]:
        """Return a row and all under it, each after the one above it."""
        found = [row]
        for member in found:
            if count := self.counts[member]:
                start = self._starts[member]
                found += self._order[start : start + count].tolist()
        return found

    def with_ancestors(self, marked: Bools) -> Bools:
        """Return the marked rows and all above them."""
        marked, front = marked.copy(), np.flatnonzero(marked)
        while len(front):
            front = self.above[front]
            front = front[front >= 0]
            front = np.unique(front[~marked[front]])
            marked[front] = True
        return marked

    def deepest_first(self, rows: Ints) -> Ints:
        """Sort rows so that each comes before those above it."""
        depth, above = np.zeros(len(rows), int), self.above[rows]
        while (going := above >= 0).any():
            depth += going
            above = np.where(going, self.above[above], -1)
        return rows[np.argsort(-depth, kind="stable")]


def _rehomed(was: Ints, now: Ints, former: Ints | None) -> Bools:
    """Mark the rows that have lost or gained one under them. `was` is in the former numbering."""
    former = np.arange(len(now)) if former is None else former
    renumber = np.full(len(was) + 1, -1)
    renumber[former[former >= 0]] = np.flatnonzero(former >= 0)
    kept, before = renumber[:-1], renumber[was]
    after = np.append(now, -1)[kept]
    marked = np.zeros(len(now) + 1, bool)
    marked[before[before != after]] = marked[after[before != after]] = True
    return marked[:-1]


class Things(Columns):
    """For each row of a table, the thing or part that has that object as its root."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table = table
        self.parents = self.tree = Tree(np.zeros(0, int))  # Blender's; and parts and holdings
        self.whole: Ints = np.zeros(0, int)
        self.rooms: dict[int, str] = {}
        self.judged: list[Member | None] = self._list("judged", None)
        self.kinds: list[str] = self._list("kinds", "")
        self.hints: list[str] = self._list("hints", "")
        self.claimed: Bools = self._array("claimed", False)  # as a part, by its parent
        self.holder: Bools = self._array("holder", False)
        self.filled: Bools = self._array("filled", False)  # it has or holds something solid
        self.span: Floats = self._array("span", 0.0, 6)  # world-aligned, with its claimed parts
        self.centre: Floats = self._array("centre", 0.0, 3)
        self.size: Floats = self._array("size", 0.0, 3)
        self.axes: Floats = self._array("axes", 0.0, 3, 3)
        self.rgb: Floats = self._array("rgb", 0.0, 3)
        self.lie: Floats = self._array("lie", 0.0, 3)
        self.hidden: Bools = self._array("hidden", False)
        self.helper: Bools = self._array("helper", False)
        self._free: Bools = self._array("_free", False)
        self._kin: list[strays.Kin] = []
        self._adopted: dict[int, tuple[Ints, Ints]] = {}

    def update(self, difference: Difference) -> None:
        """Work out again whatever the changed rows bear on."""
        table, former, dirty = self.table, difference.former, difference.rows
        if former is not None:
            self.follow(former)
        if table.parent is not self.parents.above:
            dirty = dirty | _rehomed(self.parents.above, table.parent, former)
            self.parents = Tree(table.parent)
        dirty = self.parents.with_ancestors(dirty)
        was = self.claimed.copy(), self.holder.copy()
        self._judge(dirty)
        dirty |= (was[0] != self.claimed) | (was[1] != self.holder)

        self.whole, above = self._link(dirty, difference.named)
        if former is not None or not np.array_equal(above, self.tree.above):
            dirty |= _rehomed(self.tree.above, above, former)
            self.tree = Tree(above)
        dirty = self.tree.with_ancestors(dirty)
        self._describe_singles(np.flatnonzero(dirty))
        if len(rows := np.flatnonzero(dirty & (self.tree.counts > 0))):
            self._describe_assemblies(rows)
        rows = np.flatnonzero((self.whole < 0) & ~self.helper & self.filled)
        centre, size = self.centre[rows], self.size[rows]
        half = (size[:, None] / 2 @ np.abs(self.axes[rows]))[:, 0]
        span = np.hstack([centre - half, centre + half])
        self.rooms = room_kinds(centre, size, span, self.lie[rows], table.labels, rows)
        self.rooms = {row: word for row, word in self.rooms.items() if self.kinds[row] != "text"}

    def _members(self, rows: Ints) -> Iterator[Member]:
        table = self.table
        for row, span, solid in zip(
            rows.tolist(), table.span[rows].tolist(), table.solid[rows].tolist(), strict=True
        ):
            yield Member(
                table.labels[row], span, solid, table.bodies[row].kind, name=table.names[row]
            )

    def _judge(self, dirty: Bools) -> None:
        """Decide which children are parts, for each changed parent."""
        table, tree = self.table, self.parents
        self.span[dirty], self.filled[dirty] = table.span[dirty], table.solid[dirty]
        self.holder[dirty] = False
        self.claimed[tree.above < 0] = False
        for row in np.flatnonzero(dirty).tolist():
            self.judged[row] = None
        rows = tree.deepest_first(np.flatnonzero(dirty & (tree.counts > 0)))
        counts = tree.counts[rows]
        few = tree.children(rows[counts <= MOST_CHILDREN])
        alone = zip(few.tolist(), self._members(few), strict=True)
        claims: list[bool] = []
        verdicts = []
        for row, count, parent in zip(
            rows.tolist(), counts.tolist(), self._members(rows), strict=True
        ):
            if count <= MOST_CHILDREN:
                children = [
                    self.judged[child] or own for child, own in (next(alone) for _ in range(count))
                ]
                parent, claimed = families.judge(parent, children)
                claims += claimed
            else:
                crowd = tree.children(np.array([row]))
                box = (
                    *table.span[crowd, :3].min(0).tolist(),
                    *table.span[crowd, 3:].max(0).tolist(),
                )
                parent, self.claimed[crowd] = families.judge_crowd(parent, box)
            self.judged[row] = parent
            verdicts.append(parent)
        if verdicts:
            self.claimed[few] = claims
            self.holder[rows] = [verdict.role != Role.THING for verdict in verdicts]
            self.filled[rows] = [verdict.solid for verdict in verdicts]
            self.span[rows] = [verdict.box for verdict in verdicts]

    def _link(self, dirty: Bools, named: bool) -> tuple[Ints, Ints]:
        """Return the row that each is a part of, and the row that it is a part of or held by."""
        table, parent = self.table, self.table.parent
        part, held = self.claimed.copy(), (parent >= 0) & self.holder[parent]
        # What a holder holds are parts after all if the holder is one: a car's "Wheels".
        while (inner := held & ~part & part[parent]).any():
            part |= inner
        whole = np.where(part, parent, -1)
        if named:
            self._kin, self._adopted = strays.find_kin(table.labels), {}
        free = ~part & ~self.holder
        stirred, self._free = dirty | (free != self._free), free
        for number, kin in enumerate(self._kin):
            if named or stirred[kin.parts].any() or stirred[kin.owners].any():
                self._adopted[number] = strays.adopt(
                    kin, free, self.filled, self.span, table.names, table.labels
                )
        above = np.where(part | held, parent, -1)
        for parts, owners in self._adopted.values():
            whole[parts] = above[parts] = owners
        return whole, above

    def _describe_singles(self, rows: Ints) -> None:
        table = self.table
        self.centre[rows], self.axes[rows] = table.centre[rows], table.axes[rows]
        self.size[rows] = 2 * boxes.reach(table.edges[rows], table.axes[rows], table.round[rows])
        self.hidden[rows], self.helper[rows] = table.hidden[rows], table.helper[rows]
        self.lie[rows] = table.lie[rows]
        colours: dict[int, Rgb] = {}
        rgb = []
        for row in rows.tolist():
            body, collections = table.bodies[row], table.collections[row]
            self.kinds[row] = body.kind
            self.hints[row] = f"{body.hint} {collections}".strip() if collections else body.hint
            if (key := id(table.palettes[row])) not in colours:
                colours[key] = dominant(table.palettes[row])
            rgb += colours[key]
        self.rgb[rows] = np.reshape(rgb, (-1, 3))

    def showing(self, rows: Ints) -> tuple[Ints, Ints]:
        """Return where each row's run starts, and runs of the members that make up its look.

        Those are its visible solids; failing that its hidden ones, or else its root alone.
        """
        table = self.table
        top, member = self.tree.members(rows)
        rank = table.solid[member] * (3 - table.hidden[member])
        rank = np.maximum(rank, (top == member) | self.holder[top])
        starts = np.flatnonzero(np.diff(top, prepend=-1))
        kept = rank == np.maximum.reduceat(rank, starts).repeat(np.diff(starts, append=len(top)))
        top, member = top[kept], member[kept]
        order = np.lexsort((table.uids[member], -table.area[member].astype(np.float32), top))
        return np.flatnonzero(np.diff(top, prepend=-1)), member[order]

    def _describe_assemblies(self, rows: Ints) -> None:
        table = self.table
        starts, members = self.showing(rows)
        main, counts = members[starts], np.diff(starts, append=len(members))
        level = (table.axes[main, 2, 2] > 0.999) & ~self.holder[rows]
        axes = np.where(level[:, None, None], table.axes[main], table.axes[rows])
        axes[axes[:, 2, 2] < 0.999] = self._tilted(rows, main)[axes[:, 2, 2] < 0.999]
        self.axes[rows] = axes = boxes.upright(axes, table.back[rows])
        self.centre[rows], self.size[rows] = boxes.enclose(
            starts, table.centre[members], table.edges[members], table.round[members], axes
        )
        self.hidden[rows] = np.minimum.reduceat(table.hidden[members], starts)
        self.helper[rows] = self.holder[rows] | (table.helper[rows] & ~table.solid[main])
        area = table.area[members] + 1e-30
        self.lie[rows] = np.add.reduceat(table.lie[members] * area[:, None], starts)
        self.lie[rows] /= np.add.reduceat(area, starts)[:, None]

        main_size = 2 * boxes.reach(table.edges[main], axes, table.round[main])
        alone = (main_size >= 0.85 * self.size[rows] - 1e-9).all(1)
        weights = (area * np.where(self._surrounded(members, starts, counts), INSIDE, 1)).tolist()
        for start in starts.tolist():
            weights[start] *= MAIN
        listed, rgb = members.tolist(), []
        for row, start, count, shaped in zip(
            rows.tolist(), starts.tolist(), counts.tolist(), alone.tolist(), strict=True
        ):
            judged, first = self.judged[row], table.bodies[listed[start]]
            if judged and judged.role != Role.THING:
                rgb.append(NO_COLOUR)
                continue
            some = range(start, start + min(count, MOST_COLOURED))
            rgb.append(dominant(blend([(table.palettes[listed[n]], weights[n]) for n in some])))
            own = table.bodies[row]
            words = [] if own.kind in {"empty", own.form.shape} else [own.kind]
            words += [first.kind] * (shaped and first.kind not in words)
            if judged and not table.labels[row].words:
                words += judged.label.words
            self.kinds[row] = " ".join(filter(None, words)) or own.kind * (
                listed[start] == row and count == 1
            )
            if first.hint not in self.hints[row]:
                self.hints[row] = f"{self.hints[row]} {first.hint}".strip()
        self.rgb[rows] = rgb

    def _tilted(self, rows: Ints, main: Ints) -> Floats:
        """Return axes for assemblies whose root is tilted: its own only if the main part agrees."""
        axes = self.table.axes
        agree = np.abs(axes[rows] @ axes[main].swapaxes(1, 2)).max(2).min(1) > 0.98
        return np.where(agree[:, None, None], axes[rows], np.eye(3))

    def _surrounded(self, inner: Ints, starts: Ints, counts: Ints) -> Bools:
        """Tell which members lie within the roomiest one's box and nearly fill it, as pages do."""
        volume = np.abs(np.linalg.det(self.table.edges[inner])).astype(np.float32)
        outer = inner[np.lexsort((-volume, starts.repeat(counts)))[starts]].repeat(counts)
        a, b = self.table.span[inner], self.table.span[outer]
        extent = b[:, 3:] - b[:, :3]
        slack = 0.02 * extent.max(1, keepdims=True)
        within = ((a[:, :3] >= b[:, :3] - slack) & (a[:, 3:] <= b[:, 3:] + slack)).all(1)
        return within & (inner != outer) & (a[:, 3:] - a[:, :3] > 0.6 * extent).all(1)
