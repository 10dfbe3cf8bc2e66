"""Topic models in an archive: training, describing and applying them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from saidwhen.app.archive.preparing import check_name
from saidwhen.app.archive.topics.describing import Topic, TopicModelDetail, TopicModelSummary, to_reason
from saidwhen.app.archive.topics.labelling import Label, to_labels
from saidwhen.app.archive.topics.scores import current_scores, forget_old_scores
from saidwhen.app.archive.topics.spotting import Spots, resolve, to_spots
from saidwhen.app.jobs.tracking import Jobs
from saidwhen.app.store import recordings
from saidwhen.app.store import topics as store
from saidwhen.app.store.database import Database, generation
from saidwhen.app.store.snapshots import Snapshots
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.search.topics import model, reasons
from saidwhen.search.topics.labels import BACKGROUND
from saidwhen.search.topics.options import Method, Options
from saidwhen.search.topics.speech import Speech, speeches_of
from saidwhen.search.topics.trials import OPEN, Trial, run_trials

# Each takes a thread and much memory.
MOST_TRAININGS = 4


class Topics:
    def __init__(self, database: Database, snapshots: Snapshots, jobs: Jobs) -> None:
        self._database, self._snapshots, self._jobs = database, snapshots, jobs
        self._answers: tuple[int, dict[tuple[str, str], frozenset[str]]] = -1, {}

    def models(self) -> list[TopicModelSummary]:
        with self._database.read() as connection:
            labelled, headers = store.count_labelled(connection), store.headers(connection)
        return [TopicModelSummary(**it._asdict(), labelled=labelled.get(it.name, 0)) for it in headers]

    def describe(self, name: str) -> TopicModelDetail:
        """The reasons are worked out from the examples as they are now, so none outlives its recording."""
        with self._database.read() as connection:
            header = store.require(connection, name)
            trained, labels = store.read_model(connection, header), store.read_labels(connection, name)
        speeches, examples = self._speeches(), defaultdict(list)
        for recording, topic in labels:
            if recording in speeches:
                examples[topic].append(recording)
        topics = []
        for column, topic in enumerate(trained.topics):
            found = reasons.reasons(trained.spotter, column, [speeches[it] for it in examples[topic]])
            topics.append(Topic(name=topic, examples=examples[topic], reasons=list(map(to_reason, found))))
        details = {"topics": topics, "background": examples[BACKGROUND], "labelled": len({it[0] for it in labels})}
        return TopicModelDetail.model_validate(header._asdict() | details)

    def train(self, name: str, given: Iterable[Label], method: Method, options: Options) -> TopicModelDetail:
        """Searches and writes go on meanwhile. An earlier model of this name is replaced only if all goes well."""
        check_name("topic model's name", name)
        if "/" in name or not name.strip("."):
            raise InputError(
                f"A topic model's name is part of a URL, so it can't hold `/` or be only dots: {quoted(name)}"
            )
        with self._jobs.run("train", name, MOST_TRAININGS) as job:
            speeches = self._speeches()
            labels = to_labels(given, speeches)
            trained = model.train(speeches, labels, method, options, job.report)
            row = store.to_row(name, trained, options)
            job.check()
            with self._database.write() as connection:
                store.write(connection, row, labels.pairs(), trained.learned.quotations)
        forget_old_scores(self._database)
        return self.describe(name)

    def delete(self, name: str) -> None:
        with self._database.write() as connection:
            store.remove(connection, name)
        forget_old_scores(self._database)

    def spot(
        self,
        name: str,
        recording: Sequence[str] = (),
        all: bool = False,
        topic: str | None = None,
        page: slice = slice(None),
    ) -> Spots:
        """Recording after recording, each one's best topic first. For one `topic`, its best recording comes first."""
        with self._database.read() as connection:
            store.require(connection, name)
            only = {recordings.require(connection, id)["id"] for id in recording}
        scores = current_scores(self._database, self._speeches, self._jobs, name, only or None)
        return to_spots(name, scores, all, topic, page)

    def recordings_about(self, topic: str) -> frozenset[str]:
        """Those that the model accepts for a topic, and those labelled with it.

        `topic` is MODEL/TOPIC, or just the topic's name if only one model has it.
        """
        with self._database.read() as connection:
            name, topic = resolve(store.headers(connection), topic)
            known = self._answers if self._answers[0] == generation(connection) else (generation(connection), {})
            if (name, topic) in known[1]:
                return known[1][name, topic]
            labelled = {recording for recording, label in store.read_labels(connection, name) if label == topic}
        known[1][name, topic] = frozenset(labelled.union(it.recording for it in self.spot(name, topic=topic).spots))
        self._answers = known
        return known[1][name, topic]

    def evaluate(self, given: Iterable[Label], methods: Mapping[Method, Options], folds: int) -> list[Trial]:
        """Cross-validate each method. The open-set trials come last."""
        speeches, trials = self._speeches(), list[Trial]()
        labels = to_labels(given, speeches)
        for method, options in methods.items():
            with self._jobs.run("evaluate", method) as job:
                trials += run_trials(speeches, labels, method, options, folds, job.report)
        return sorted(trials, key=lambda trial: trial.kind == OPEN)

    def _speeches(self) -> Mapping[str, Speech]:
        return speeches_of(self._snapshots.current().engine.scopes)
