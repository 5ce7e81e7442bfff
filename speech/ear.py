"""From a stream of sound to reports of what is being said, timed by the sound's own clock.

A piece of speech runs from its first sound to the first pause of full length. It is recognised
at every shorter pause too, so the words are ready by the time anyone could know that it is over.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from .audio import RATE, Samples
from .detector import FRAME, Detector
from .recogniser import Decoding, Hypothesis, Recogniser, completed

LONGEST = 25.0  # seconds of speech without a pause; more is not decoded
LONGEST_RECORDING = 40.0  # seconds of speech in a recording of one description
BEGINS, GOES_ON = 0.4, 0.25  # the detector's chances that start a piece, and keep it going
FAINT = 32.0  # decibels below a piece's peak, at which sound counts as silence
TRAIL = 0.16  # seconds kept after it stopped, where there is no hurry
HINT = 0.04  # seconds of quiet after which a live stream is decoded, on the chance that it ends
GAP = 0.12  # seconds of quiet after which any stream is
GLIMPSE = 0.45  # seconds between live partial results
STRANGE = 3  # with this many unknown words a piece is likely talk, and waits for its end
_SLICE = FRAME // 4  # the ends of speech are placed to within this many samples
_LEAD_FRAMES = 10  # kept from before the detector fired, which it does late
_IDLE_FRAMES = 4  # between pieces, one report for this many frames


@dataclass(frozen=True)
class Report:
    """The state of the stream at one moment. Times are seconds of sound from its beginning."""

    at: float
    level: float = 0.0  # from 0 (-60 dB) to 1 (full scale)
    start: float = -1.0  # of the latest piece of speech; negative before the first
    end: float = -1.0  # of that piece's last sound so far
    open: bool = False  # more of the piece may follow
    glimpse: str = ""  # words so far, of speech that is still going on
    hypotheses: tuple[Hypothesis, ...] = ()  # new, and for all of the piece up to `end`
    overlong: bool = False  # the piece has ended, and was too long to be decoded


@dataclass
class _Piece:
    frames: list[Samples]
    first: float  # the time of its first frame
    start: float
    end: float
    peak: float
    decoded: float = -1.0  # the `end` that it had when last recognised
    glimpsed: float = 0.0
    words: str = ""
    talk: bool = False
    job: Decoding | None = None
    aim: float | None = None  # the `end` that `job` decodes up to; None for a glimpse


def _frames(rest: Samples, more: Samples) -> tuple[Samples, Samples]:
    """Return the whole frames in `rest` and `more`, and what is left over."""
    samples = np.concatenate((rest, more))
    whole = len(samples) - len(samples) % FRAME
    return samples[:whole].reshape(-1, FRAME), samples[whole:]


def _levels(frame: Samples) -> list[float]:
    """Return each slice's level in decibels, with hum and rumble weighed down."""
    slices = frame.reshape(-1, _SLICE)
    tilted = slices[:, 1:] - 0.9 * slices[:, :-1]
    return (10 * np.log10(tilted.var(axis=1) + 1e-12)).tolist()


class Ear:
    """Cuts a stream into pieces and has them recognised."""

    def __init__(
        self, detector: Detector, recogniser: Recogniser, pause: float = 0.6, window: float = 4.0
    ) -> None:
        self.recogniser = recogniser
        self.attending = True  # False while a push-to-talk key is up
        self._detector = detector
        self.restart(pause, window)

    def restart(self, pause: float, window: float) -> None:
        """Begin a new stream."""
        self.pause, self.window = pause, window
        self._rest = np.zeros(0, np.float32)
        self._lead: deque[Samples] = deque(maxlen=_LEAD_FRAMES)
        self._count = 0
        self._level = 0.0
        self._piece: _Piece | None = None
        self._last = _Piece([], 0.0, -1.0, -1.0, 0.0)
        self._detector.forget()

    @property
    def now(self) -> float:
        """How many seconds of sound have been taken in."""
        return self._count * FRAME / RATE

    def feed(self, samples: Samples) -> Iterator[Report]:
        """Take more sound. The reports depend on the sound alone, not on how it is cut up."""
        frames, self._rest = _frames(self._rest, samples)
        for frame in frames:
            yield from self._take(frame)

    def idle(self, waiting: Callable[[], bool], glimpses: bool = True) -> Iterator[Report]:
        """Get ahead with the decoding of a live stream, until more sound is `waiting`."""
        piece = self._piece
        if piece is None or piece.talk or piece.decoded == piece.end:
            return
        if self.now - piece.end >= HINT:
            self._decoding(piece)
        elif piece.aim is not None:  # what seemed a pause was not one
            piece.job = piece.aim = None
        due = piece.glimpsed + GLIMPSE * (1 + (self.now - piece.start) / 4)
        if glimpses and piece.job is None and self.now >= due:
            piece.job, piece.glimpsed = self.recogniser.glimpse(self._sound(piece)), self.now
        while piece.job and not waiting():
            try:
                next(piece.job)
            except StopIteration as done:
                if piece.aim is not None:
                    yield self._recognised(piece, done.value)
                elif done.value:
                    yield self._report(glimpse=done.value[0].text)
                piece.job = None

    def finish(self) -> Iterator[Report]:
        """End the stream: close the piece in progress, and let every wait run out."""
        yield from self.feed(np.zeros(round(GAP * RATE) + 2 * FRAME, np.float32))
        if self._piece:
            yield from self._close(self._piece)
        yield Report(self.now + self.window + self.pause, 0.0, self._last.start, self._last.end)

    def play(self, blocks: Iterable[Samples]) -> Iterator[Report]:
        """Yield the reports on a recording, as fast as it can be decoded."""
        for block in blocks:
            yield from self.feed(block)
        yield from self.finish()

    def whole(self, blocks: Iterable[Samples]) -> list[Hypothesis]:
        """Return hypotheses for a recording that is known to be one utterance, pauses and all."""
        self._detector.forget()
        kept: list[Samples] = []
        rest, quiet, lead = np.zeros(0, np.float32), math.inf, deque(maxlen=_LEAD_FRAMES)
        for block in chain(blocks, [np.zeros(FRAME, np.float32)]):
            frames, rest = _frames(rest, block)
            for frame in frames:
                lead.append(frame)
                quiet = 0 if self._detector(frame) >= GOES_ON else quiet + FRAME / RATE
                if quiet <= TRAIL:
                    kept += lead
                    lead.clear()
            if len(kept) * FRAME / RATE > LONGEST_RECORDING:
                raise ValueError(
                    f"A description may hold {LONGEST_RECORDING:.0f} s of speech at most."
                )
        self.recogniser.begin("")
        return completed(self.recogniser.recognise(np.concatenate(kept))) if kept else []

    def _report(self, **news: object) -> Report:
        piece = self._piece or self._last
        level, self._level = self._level, 0.0
        return Report(self.now, level, piece.start, piece.end, bool(self._piece), **news)  # pyright: ignore[reportArgumentType]

    def _take(self, frame: Samples) -> Iterator[Report]:
        self._count += 1
        decibels = 20 * math.log10(float(frame.std()) + 1e-9)
        self._level = min(1.0, max(self._level, 1 + decibels / 60))
        chance = self._detector(frame) if self.attending else 0.0
        if self._piece is None:
            self._lead.append(frame)
            if chance < BEGINS:
                if self._count % _IDLE_FRAMES == 0:
                    yield self._report()
                return
            piece = self._piece = self._begin()
        else:
            piece = self._piece
            if self.now - piece.start < LONGEST + self.pause:
                piece.frames.append(frame)
            if chance >= GOES_ON:
                self._extend(piece, _levels(frame))
            piece.talk |= piece.end - piece.start > LONGEST
        quiet = self.now - piece.end
        if quiet >= self.pause or not self.attending:
            yield from self._close(piece)
        elif quiet >= GAP and piece.decoded != piece.end and not piece.talk:
            yield self._recognised(piece, completed(self._decoding(piece)))
        else:
            yield self._report()

    def _begin(self) -> _Piece:
        frames = list(self._lead)
        self._lead.clear()
        first = self.now - len(frames) * FRAME / RATE
        levels = np.array([level for frame in frames for level in _levels(frame)])
        # The speech began where the level last rose from the background.
        peak = float(levels.max())
        low = np.flatnonzero(levels[: levels.argmax()] < max(levels.min() + 6, peak - FAINT))
        start = first + (int(low[-1]) + 1 if len(low) else 0) * _SLICE / RATE
        follows = self._last.end >= 0 and start - self._last.end <= self.window
        self.recogniser.begin(self._last.words if follows else "")
        return _Piece(frames, first, start, self.now, peak, glimpsed=self.now)

    def _extend(self, piece: _Piece, levels: list[float]) -> None:
        piece.peak = max(piece.peak, *levels)
        for later, level in enumerate(reversed(levels)):
            if level > piece.peak - FAINT:
                piece.end = self.now - later * _SLICE / RATE
                return

    def _sound(self, piece: _Piece) -> Samples:
        return np.concatenate(piece.frames)[: round((piece.end + HINT - piece.first) * RATE)]

    def _decoding(self, piece: _Piece) -> Decoding:
        """Return the decoding of the piece up to its present end, which may be under way."""
        if piece.job is None or piece.aim != piece.end:
            piece.job, piece.aim = self.recogniser.recognise(self._sound(piece)), piece.end
        return piece.job

    def _recognised(self, piece: _Piece, found: list[Hypothesis]) -> Report:
        hypotheses, piece.job, piece.aim = found or [Hypothesis("")], None, None
        piece.decoded, piece.glimpsed, piece.words = piece.end, self.now, hypotheses[0].text
        piece.talk = hypotheses[0].strange >= STRANGE
        return self._report(hypotheses=tuple(hypotheses))

    def _close(self, piece: _Piece) -> Iterator[Report]:
        overlong = piece.end - piece.start > LONGEST
        if piece.decoded != piece.end and not overlong:
            yield self._recognised(piece, completed(self._decoding(piece)))
        self._lead.extend(piece.frames[-_LEAD_FRAMES:])
        piece.frames, piece.job = [], None
        self._piece, self._last = None, piece
        self._detector.forget()
        yield self._report(overlong=overlong)
