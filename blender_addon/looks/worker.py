"""The child process that draws and encodes things. It ends when its parent closes the pipe."""

from pathlib import Path

from ...speech.process import messages as m
from ...speech.process.worker import take_pipes


def serve() -> None:
    """Answer each `Depict` with a `Depicted`, in order."""
    jobs, replies = take_pipes()

    def send(message: m.Message) -> None:
        replies.write(m.encode(message))
        replies.flush()

    try:
        from ...bishop.looks.form import read_form
        from .models import load_encoder

        encoder = load_encoder(lambda _, done, total: send(m.Fetching(done / total)))
        for job in map(m.decode, jobs):
            if isinstance(job, m.Depict):
                form = read_form(Path(job.path))
                Path(job.path).unlink()
                vector = encoder.see(form)
                send(
                    m.Depicted(
                        () if vector is None else tuple(vector.astype(float).round(4).tolist())
                    )
                )
    except OSError as error:
        send(m.Fault(str(error)))
    except ImportError as error:
        send(m.Fault(f"Looks need a part that is missing ({error}). Install Bishop again."))
