"""Training IMAGINET on named models. Only `bishop train` and the benchmarks use this."""
