"""The database, whose methods are spread over the classes that it inherits from. Here are those that look after it."""

import os
import tarfile
import tempfile
from urllib.parse import quote

from . import _files, errors
from ._decode import Json, decode
from ._learning import Learning
from ._searching import Searching
from ._surveying import Surveying
from ._values import FilePath
from ._writing import load_report
from .reports import CheckReport, Job, LabelReport, LoadReport, TrainReport


class Database(Searching, Surveying, Learning):
    """An open database, from `simdb.open`.

    Threads may share it, and so may the workers of `multiprocessing`, by fork or by pickle. Ctrl-C cancels a call and
    leaves the database open. `len(db)`, `id in db`, `db[id]` and `for record in db` do what they seem to.
    """

    @property
    def page(self) -> str:
        """The address of the page for a browser. It holds the token."""
        return f"{self.url}/#token={quote(self.token, safe='')}" if self.token else f"{self.url}/"

    def check(self, *, rebuild: bool = False) -> CheckReport:
        """Verifies all that is stored, and returns the problems. With `rebuild`, it first makes the indexes anew."""
        members: Json = {}
        try:
            self._each({"check": {"rebuild": rebuild}}, members.update, write=rebuild)
        except errors.CorruptError as error:
            if "check" not in members:
                raise
            errors.notify(str(error))
        return decode(CheckReport, members["check"])

    def retire(self, node: str) -> None:
        """Moves all the replicas of a cluster off the node with this name."""
        self._all({"retire": node}, write=True)

    def backup(self, folder: FilePath) -> None:
        """Copies the database, as it is at one moment, to a new folder."""
        if os.path.lexists(os.path.expanduser(folder)):
            raise FileExistsError(f"{folder} exists, and a backup needs a new folder")
        with _files.draft_of(folder) as draft, tempfile.TemporaryFile(dir=draft.parent) as file:
            file.writelines(self._open_client().download({"backup": True, "export": "file"}))
            file.seek(0)
            with tarfile.open(fileobj=file) as archive:
                archive.extractall(draft, filter="data")
            for path in draft.iterdir():
                with path.open("rb+") as copy:
                    os.fsync(copy.fileno())

    def jobs(self) -> list[Job]:
        """Returns the jobs that are running, whoever started them, and the last that have ended."""
        return [decode(Job, row["job"]) for row in self._open_client().rows("GET", "/v1/jobs") if "job" in row]

    def job(self, job: Job | str) -> Job:
        """Returns a job as it is now."""
        return self._job("GET", job)

    def cancel(self, job: Job | str) -> Job:
        """Cancels a job, and returns it once it has ended."""
        self._check_writable()
        return self._job("DELETE", job)

    def wait(self, job: Job | str) -> TrainReport | LabelReport | LoadReport | CheckReport | None:
        """Shows the progress of a job, and returns its report or raises its error. Ctrl-C ends only the waiting."""
        rows = list(self._watch(self._open_client().rows("GET", _path(job) + "/rows")))
        last = rows[-1]
        if "train" in last:
            return decode(TrainReport, last["train"])
        if "label" in last:
            return decode(LabelReport, last["label"])
        if "check" in last:
            return decode(CheckReport, last["check"])
        return load_report(rows) if "load" in last else None

    def healthz(self) -> bool:
        """Tells whether the server answers."""
        try:
            list(self._open_client().rows("GET", "/healthz"))
        except (errors.UnreachableError, errors.ClosedError):
            return False
        return True

    def metrics(self) -> str:
        """Returns the metrics of the server, in the text format of Prometheus."""
        return b"".join(self._open_client().content("GET", "/metrics")).decode()

    def _job(self, method: str, job: Job | str) -> Job:
        [row] = self._open_client().rows(method, _path(job))
        return decode(Job, row["job"])


def _path(job: Job | str) -> str:
    return "/v1/jobs/" + quote(job.id if isinstance(job, Job) else job, safe="")
