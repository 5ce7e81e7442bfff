"""Adapts Moonshine's encoder to echo and noise, and writes `speech/moonshine/adapter.npz`.

    uv run --with torch==2.13.0 python -m benchmarks.adapting

The published model hears each clip clean, and the adapted one learns to make the same of it in a
room: the same frames, and the same chances of each token. So it learns little of what is said.
"""

import argparse
import json
import random
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from bishop_voice.speech.audio import RATE, Samples
from bishop_voice.speech.models import ADAPTER, DEFAULT_SIZE, published_moonshine, speech_folder
from bishop_voice.speech.moonshine.cleaning import prepared
from bishop_voice.speech.moonshine.convert import read_weights
from bishop_voice.speech.moonshine.network import END, START
from bishop_voice.tests.support.voices import speak
from torch import Tensor
from tqdm import tqdm

from .network import Network
from .sounds import any_voice, spoiled, texts

BATCH = 6
RATE_OF_LEARNING = 1e-3
FRAMES = 2.0  # the weight of matching the clean frames, beside that of matching the chances
TRUTH = 0.2  # the true token's share of the chances to match
KEPT = 48  # the likeliest tokens at each place


class Batch(NamedTuple):
    """Clips of one length, and what the published model makes of them."""

    sounds: list[Samples]
    tokens: Tensor
    wanted: Tensor
    frames: Tensor
    likeliest: Tensor
    chances: Tensor


def heard(sounds: list[Samples]) -> Tensor:
    """Return sounds as the recogniser gives them to the encoder."""
    return torch.tensor(np.array([prepared(sound) for sound in sounds]))


@torch.no_grad()
def batch(
    clips: list[tuple[list[int], Samples]],
    encoder: Network,
    decoder: Network,
    chance: random.Random,
) -> Batch:
    """Pad clips with silence, and listen to them clean."""
    length = max(len(sound) for _, sound in clips) + round(chance.uniform(0.25, 0.55) * RATE)
    sounds = []
    for _, sound in clips:
        after = round(chance.uniform(0.1, 0.5) * (length - len(sound)))
        sounds.append(np.pad(sound, (length - len(sound) - after, after)))
    rows = [torch.tensor([START, *tokens, END]) for tokens, _ in clips]
    tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
    wanted, frames = tokens[:, 1:] > 0, encoder.encode(heard(sounds))
    chances, likeliest = decoder.decode(tokens[:, :-1], frames, wanted).exp().topk(KEPT)
    likeliest = torch.cat([likeliest, tokens[:, 1:][wanted][:, None]], dim=1)
    chances = torch.cat([(1 - TRUTH) * chances, torch.full((len(chances), 1), TRUTH)], dim=1)
    return Batch(sounds, tokens[:, :-1], wanted, frames.half(), likeliest, chances)


def spelt(text: str, numbers: dict[str, int]) -> list[int]:
    """Return a text's tokens: from its letters, always join the pair that was learned first."""
    pieces = list(text)
    while pairs := [
        (numbers[a + b], at) for at, (a, b) in enumerate(pairwise(pieces)) if a + b in numbers
    ]:
        at = min(pairs)[1]
        pieces[at : at + 2] = [pieces[at] + pieces[at + 1]]
    return [numbers[piece] for piece in pieces]


def spoken(count: int, chance: random.Random) -> list[tuple[list[int], Samples]]:
    """Return the tokens and the sound of each clip, shortest first."""
    vocabulary = json.loads((speech_folder() / "tokens.json").read_bytes())
    numbers, clips = {text: number for number, text in enumerate(vocabulary)}, []
    for text in tqdm(islice(texts(vocabulary, chance), count), "Speaking", count, disable=None):
        tokens = spelt(f" {text.capitalize()}.", numbers)
        clips.append((tokens, speak(text, any_voice(chance))))
    return sorted(clips, key=lambda clip: len(clip[1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--clips", type=int, default=2400)
    parser.add_argument("--steps", type=int, default=1400)
    parser.add_argument("--out", type=Path, default=ADAPTER)
    args = parser.parse_args()
    chance, rng = random.Random(0), np.random.default_rng(0)
    torch.manual_seed(0)
    *networks, _ = published_moonshine(DEFAULT_SIZE)
    encoder, decoder = (Network(read_weights(path)) for path in networks)
    clips = spoken(args.clips, chance)
    starts = tqdm(range(0, len(clips), BATCH), "Listening", disable=None)
    batches = [batch(clips[at : at + BATCH], encoder, decoder, chance) for at in starts]
    talk, factors = [sound for _, sound in clips[len(clips) // 2 :]], encoder.add_adapter()
    optimiser = torch.optim.Adam(factors, RATE_OF_LEARNING, betas=(0.9, 0.98))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 30, 1.4 * (1 - step / args.steps), 1)
    )
    due: list[Batch] = []
    losses = []
    for step in range(1, args.steps + 1):
        due = due or chance.sample(batches, len(batches))
        clean = due.pop()
        frames = encoder.encode(heard([spoiled(sound, talk, rng) for sound in clean.sounds]))
        chances = decoder.decode(clean.tokens, frames, clean.wanted).gather(1, clean.likeliest)
        surprise = -(clean.chances * chances).sum(dim=1).mean()
        distance = (frames - clean.frames).square().mean() / clean.frames.float().var()
        optimiser.zero_grad()
        (surprise + FRAMES * distance).backward()
        torch.nn.utils.clip_grad_norm_(factors, 1.0)
        optimiser.step()
        schedule.step()
        losses.append((surprise.item(), distance.item()))
        if step % 25 == 0 or step == args.steps:
            print("step {}: tokens {:.3f}, frames {:.3f}".format(step, *np.mean(losses[-25:], 0)))
            np.savez(args.out, **encoder.arrays())


if __name__ == "__main__":
    main()
