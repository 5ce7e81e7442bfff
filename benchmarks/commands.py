"""From an utterance to a plan: the time it takes, beside resolving its descriptions alone.

    uv run python -m benchmarks.commands

It says the command reference's examples, and talk that is no command, about a stored room.
"""

import statistics
import time
from pathlib import Path

from bishop_voice.bishop.dialogue.conversation import Conversation
from bishop_voice.bishop.grounding.resolver import Resolver
from bishop_voice.lexicon.verbs import load_grammar
from bishop_voice.tests.support.room import stored_room

TALK = Path(__file__).parents[1] / "tests" / "dialogue" / "talk.txt"
ROUNDS = 5


class Timed(Resolver):
    """A resolver that adds up its calls and their time."""

    calls, seconds = 0, 0.0

    def resolve(self, *args: object, **options: object) -> object:
        start = time.process_time()
        try:
            return super().resolve(*args, **options)
        finally:
            self.calls += 1
            self.seconds += time.process_time() - start


def measure(label: str, dialogues: list[str], open_mic: bool) -> None:
    """Print the figures for the last utterance of each dialogue, from its fastest round."""
    resolver, scene, rows, acted = Timed(), stored_room(), [], 0
    for dialogue in dialogues:
        *earlier, text = dialogue.split(" / ")
        conversation = Conversation(resolver)
        for said in earlier:
            conversation.commit(conversation.interpret(said, scene))
        rounds = []
        for _ in range(ROUNDS):
            resolver.calls, resolver.seconds, start = 0, 0.0, time.process_time()
            outcome = conversation.interpret(text, scene, open_mic=open_mic)
            rounds.append((time.process_time() - start, resolver.seconds, resolver.calls))
        rows.append(min(rounds))
        acted += outcome.kind in ("command", "question")
    whole, resolving, calls = zip(*rows, strict=True)
    print(
        f"{label}: {len(rows)} utterances, {acted} commands or questions; "
        f"median {statistics.median(whole) * 1e3:.1f} ms, "
        f"95th percentile {statistics.quantiles(whole, n=20)[-1] * 1e3:.1f} ms; "
        f"{statistics.mean(calls):.1f} resolves each, and {sum(whole) / sum(resolving):.1f} "
        "times their time"
    )


def main() -> None:
    examples = [example for verb in load_grammar().verbs.values() for example in verb.examples]
    talk = [line for line in TALK.read_text("utf-8").splitlines() if not line.startswith("#")]
    measure("examples", examples, open_mic=False)
    measure("talk", talk, open_mic=True)


if __name__ == "__main__":
    main()
