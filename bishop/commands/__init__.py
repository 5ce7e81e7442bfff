"""From an utterance to clauses: a verb each, with its values and the things that it names."""
