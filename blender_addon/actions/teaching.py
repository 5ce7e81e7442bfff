"""Teaching prepositions by voice, and asking about their trees."""

import time
from collections.abc import Callable
from functools import wraps
from pathlib import Path

from ...bishop.dialogue.outcome import Step
from ...bishop.learning.teacher import Change
from ...bishop.scene.snapshot import Scene
from .. import session, settings
from ..teaching import watching
from ..teaching.state import LANGUAGE, Pair, memory, redraw, shown, teacher
from .registry import Action, Confirm, Done, Refusal, action


def _teaching(verb: str) -> Callable[[Action], Action]:
    """Mark an action whose faults in words and files are refusals."""

    def mark(function: Action) -> Action:
        @wraps(function)
        def refusing(step: Step, scene: Scene) -> Done:
            try:
                return function(step, scene)
            except (ValueError, OSError) as error:
                raise Refusal(str(error)) from None

        return action(verb)(refusing)

    return mark


def _done(change: Change) -> Done:
    shown.show(change.word, change.message)
    return Done(change.message, revert=change.revert)


def _word(step: Step) -> str:
    """Return the word that was named, else the one whose tree is shown."""
    if step.values.get("language"):
        return LANGUAGE
    return teacher().word(step.values["word"]) if "word" in step.values else shown.word


def _exports() -> Path:
    folder = settings.home() / "exports"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _export_path(name: str, suffix: str) -> Path:
    stem = "".join(letter if letter.isalnum() else "-" for letter in name)
    return _exports() / f"{stem}-{time.strftime('%Y%m%d-%H%M%S')}{suffix}"


@_teaching("learn")
def learn(step: Step, scene: Scene) -> Done:
    """Store an example."""
    figures, ground = scene.rows(step.targets).tolist(), int(scene.rows(step.grounds)[0])
    holds = step.values.get("holds", True)
    change = teacher().learn(step.values["word"], holds, scene, figures, ground)
    shown.spoken = [Pair(change.word, scene, figures[0], ground)]
    return _done(change)


@_teaching("learn_offer")
def learn_offer(step: Step, scene: Scene) -> Done:
    """Store the correction that the user has just made by hand."""
    watching.look_for_correction()
    if (offer := shown.offer) is None:
        raise Refusal("Say what to learn, such as 'learn that the mug is on the table'.")
    shown.spoken = [offer]
    return _done(teacher().learn(offer.word, True, offer.scene, [offer.figure], offer.ground))


@_teaching("forget_example")
def forget_example(step: Step, scene: Scene) -> Done:
    """Remove the latest example, or one by its number in the panel."""
    number = step.values.get("number", 0)
    lessons = teacher().lessons(_word(step) if number or "word" in step.values else "")
    if not lessons or number > len(lessons):
        raise Refusal("There is no such example to forget. The Examples panel lists them.")
    return _done(teacher().forget([lessons[number - 1]]))


@_teaching("forget_word")
def forget_word(step: Step, scene: Scene) -> Done:
    """Remove all of a word's examples, which gives a built-in word its usual meaning again."""
    word = _word(step)
    if word == LANGUAGE or not (lessons := teacher().lessons(word)):
        raise Refusal(f"You have taught me nothing about '{word or 'that'}' in this profile.")
    if len(lessons) > 1 and not step.values.get("confirmed"):
        raise Confirm(f"Forget all {len(lessons)} of your examples of '{word}'?")
    return _done(teacher().forget(lessons))


@_teaching("why")
def why(step: Step, scene: Scene) -> Done:
    """Say how the last description was decided."""
    if shown.spoken:
        pairs = shown.spoken[:2]
        return Done(" ".join(teacher().why(p.word, p.scene, p.figure, p.ground) for p in pairs))
    for outcome in reversed(session.history):
        if outcome.kind == "command" and outcome.targets:
            return Done(f"I understood '{outcome.reading}'. It fitted {outcome.fit:.0%}.")
    raise Refusal("I have not picked anything yet. Describe a thing first.")


@_teaching("show_tree")
def show_tree(step: Step, scene: Scene) -> Done:
    """Turn the panel to a word's tree."""
    word = _word(step)
    if (outline := teacher().outline(word)) is None:
        raise Refusal(f"No tree decides '{word or 'your words'}' yet. Teach an example first.")
    shown.show(word)
    asked = dict.fromkeys(outline.question(node) for node in outline.tree.nodes() if node.asks)
    questions = " ".join(list(asked)[:4]) or "nothing yet"
    return Done(f"The panel shows the tree for '{word or 'all your words'}'. It asks: {questions}")


@_teaching("fold_tree")
def fold_tree(step: Step, scene: Scene) -> Done:
    """Fold or unfold every branch."""
    shown.folds, shown.all_folded = {}, step.values["folded"]
    redraw()
    return Done("Folded the tree" if shown.all_folded else "Unfolded the tree")


@_teaching("use_profile")
def use_profile(step: Step, scene: Scene) -> Done:
    """Switch to another language's or person's lessons."""
    file = memory().file
    before = file.profile
    message = teacher().use_profile(step.values["name"])
    shown.show("on")
    return Done(message, revert=lambda: file.use(before))


@_teaching("export_tree")
def export_tree(step: Step, scene: Scene) -> Done:
    """Save a tree in the exports folder."""
    word = _word(step)
    path = _export_path(f"tree {word}".strip(), ".txt" if step.values.get("as_text") else ".svg")
    teacher().export_tree(word, path, shown.pair.facts.get(word) if shown.pair else None)
    return Done(f"Saved the tree as {path}")


@_teaching("export_lessons")
def export_lessons(step: Step, scene: Scene) -> Done:
    """Save a copy of the profile's lessons in the exports folder."""
    return Done(teacher().export_lessons(_export_path(f"lessons {memory().file.profile}", ".json")))


@_teaching("import_lessons")
def import_lessons(step: Step, scene: Scene) -> Done:
    """Add the newest lesson file in the exports folder."""
    if not (files := list(_exports().glob("*.json"))):
        raise Refusal(f"There are no lessons to import. Put a lesson file in {_exports()}.")
    newest = max(files, key=lambda path: path.stat().st_mtime)
    if not step.values.get("confirmed"):
        raise Confirm(f"Add {newest.name} to the profile '{memory().file.profile}'?")
    return Done(teacher().import_lessons(newest))
