"""Words, phrases, grammar and fitted parameters, as data."""
