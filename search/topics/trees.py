"""Decision trees whose questions are "is f(c) < k?"."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from saidwhen.indexer.arrays import Bools, Floats, to_offsets
from saidwhen.search.topics.labels import with_background
from saidwhen.search.topics.sequences import SequenceSpotter, Text, gather, repeats
from saidwhen.search.topics.speech import Speech
from saidwhen.search.topics.spotter import Clues, Learned, TrainingSet

LEAST_IN_LEAF = 2
LEAF = -1
NODE_FIELDS = ("questions", "limits", "children", "shares")


def learn(training: TrainingSet) -> Learned:
    """The nodes of one tree, or of a tree for each topic, end to end. A tree scores 0 for the topics of other trees."""
    text, about = Text.of(training.speeches), training.about
    lexicon, counts = gather(text, repeats(text, training.options.longest, training.options.least_count))
    frequencies, topics = counts.frequencies(), about.shape[1]
    trees = []
    if training.options.two_way:
        for topic, inside in enumerate(about.T):
            training.on_progress(topic, topics)
            tree = _grow(frequencies, np.column_stack([inside, ~inside]))
            trees.append(tree | {"shares": tree["shares"][:, :1] * (np.arange(topics) == topic)})
    else:
        tree = _grow(frequencies, with_background(about))
        trees.append(tree | {"shares": tree["shares"][:, :topics]})
    offsets = to_offsets([len(tree["questions"]) for tree in trees])
    nodes = {name: np.concatenate([tree[name] for tree in trees]) for name in trees[0]}
    nodes["children"] += np.repeat(offsets[:-1], np.diff(offsets))[:, None]
    asks = nodes["questions"] != LEAF
    columns, nodes["questions"][asks] = np.unique(nodes["questions"][asks], return_inverse=True)
    return Learned(lexicon.take(columns)._asdict() | nodes | {"roots": offsets[:-1]})


def _grow(frequencies: sparse.csr_array, classes: Bools) -> dict[str, np.ndarray]:
    from sklearn.tree import DecisionTreeClassifier

    rows, columns = np.nonzero(classes)
    samples = frequencies[rows].astype(np.float32)
    samples.indices, samples.indptr = samples.indices.astype(np.int32), samples.indptr.astype(np.int32)
    grown = DecisionTreeClassifier(min_samples_leaf=LEAST_IN_LEAF, random_state=0).fit(samples, columns)
    tree = grown.tree_
    shares = np.zeros((tree.node_count, classes.shape[1]))
    shares[:, grown.classes_] = tree.value[:, 0]
    # One more example, spread as all are, so that a large pure leaf outranks a small one.
    sizes = tree.n_node_samples[:, None]
    return {
        "questions": np.where(tree.children_left < 0, LEAF, tree.feature),
        "limits": tree.threshold,
        "children": np.column_stack([tree.children_left, tree.children_right]),
        "shares": (sizes * shares + shares[0]) / (sizes + 1),
    }


class TreeSpotter(SequenceSpotter):
    def scores(self, speeches: Sequence[Speech]) -> Floats:
        questions, limits, children, shares = map(self.arrays.__getitem__, NODE_FIELDS)
        frequencies = self.frequencies(speeches).toarray()
        scores = np.zeros((len(speeches), shares.shape[1]))
        for root in self.arrays["roots"]:
            nodes = np.full(len(speeches), root)
            while len(rows := np.flatnonzero(questions[nodes] != LEAF)):
                at = nodes[rows]
                is_common = frequencies[rows, questions[at]] > limits[at]
                nodes[rows] = children[at, is_common.astype(np.int64)]
            scores += shares[nodes]
        return scores

    def clues(self, speech: Speech, topic: int) -> Clues:
        """A sequence speaks for a topic by as much as hearing it often raises the topic's share."""
        questions, _, children, shares = map(self.arrays.__getitem__, NODE_FIELDS)
        asks = questions != LEAF
        rare, common = shares[children[asks], topic].T
        weights = np.zeros(self.lexicon)
        np.maximum.at(weights, questions[asks], common - rare)
        return self.weighted_clues(speech, weights)
