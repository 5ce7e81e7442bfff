"""The child process that draws and encodes things. It ends when its parent closes the pipe."""

import sys
from pathlib import Path

from ...speech.process import messages as m


def _send(message: m.Message) -> None:
    sys.stdout.buffer.write(m.encode(message))
    sys.stdout.buffer.flush()


def serve() -> None:
    """Answer each `Depict` with a `Depicted`, in order."""
    try:
        from ...bishop.looks.form import read_form
        from .models import load_encoder

        encoder = load_encoder(lambda _, done, total: _send(m.Fetching(done / total)))
        for job in map(m.decode, sys.stdin.buffer):
            if isinstance(job, m.Depict):
                form = read_form(Path(job.path))
                Path(job.path).unlink()
                vector = encoder.see(form)
                _send(m.Depicted(() if vector is None else tuple(vector.astype(float).round(4))))
    except OSError as error:
        _send(m.Fault(str(error)))
    except ImportError as error:
        _send(m.Fault(f"Looks need a part that is missing ({error}). Install Bishop again."))
