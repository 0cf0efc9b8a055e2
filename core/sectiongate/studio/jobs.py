"""One long task at a time, which the page watches and may stop. A browser will not wait hours for a reply."""

from collections.abc import Callable
from threading import Thread

from sectiongate.models.runner import Progress


class Job:
    def __init__(self, title: str, work: Callable[[Progress], object]) -> None:
        self.title, self.done, self.total = title, 0, 0
        self.stopping = False
        self.error: Exception | None = None
        self.thread = Thread(target=self._run, args=(work,), daemon=True)
        self.thread.start()

    def _run(self, work: Callable[[Progress], object]) -> None:
        try:
            work(self._progress)
        except KeyboardInterrupt:
            pass
        except Exception as error:
            self.error = error

    def _progress(self, done: int, total: int) -> None:
        if self.stopping:
            # As Ctrl-C does at the command line, this keeps the finished cases for the next run.
            raise KeyboardInterrupt
        self.done, self.total = done, total
