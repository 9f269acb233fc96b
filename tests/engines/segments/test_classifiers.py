from dataclasses import dataclass, field, replace

import numpy
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC
from spacy.util import registry

from spacy_stwr.engines import storage
from spacy_stwr.engines.segments.balancing import VARIABLE, Augment, Oversample, Smote
from spacy_stwr.engines.segments.forest import Forest
from spacy_stwr.engines.segments.learners import scale
from spacy_stwr.engines.segments.model import Recipe, SegmentModel
from spacy_stwr.engines.segments.perceptron import Perceptron
from spacy_stwr.engines.segments.svm import Svm
from spacy_stwr.engines.segments.table import Rows, Table, find_work
from spacy_stwr.errors import PipelineError
from spacy_stwr.schema import TYPES

RANDOM = numpy.random.default_rng(0)
VALUES = RANDOM.random((600, 5), dtype=numpy.float32)
LABELS = VALUES[:, 2] > 0.75
FOREST = Forest(trees=8, max_depth=10, min_leaf=2, tried_features=3, sample=1.0, seed=0)
SVM = Svm(degree=3, cost=100.0, max_segments=600, seed=0)
LEARNERS = [FOREST, SVM, *(Perceptron([64, 32], name, 40, 0) for name in ("relu", "tanh"))]


def make_table(values=VALUES, labels=LABELS):
    """Six works, with the same labels for every type."""
    by_type = numpy.tile(labels[:, None], len(TYPES))
    parts = zip(numpy.split(values, 6), numpy.split(by_type, 6), "abcdef", strict=True)
    names = list("vwxyz")[: values.shape[1]]
    return Table.join(names, [Rows(v, own, numpy.ones_like(own), work) for v, own, work in parts])


def make_model(history, lookahead=False):
    return SegmentModel(dict.fromkeys(TYPES, Recipe(FOREST, None)), history, lookahead, 2)


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_learner_finds_and_names_the_deciding_feature(learner):
    arrays = learner.fit(*Oversample(0).balance(VALUES[:400], LABELS[:400], [], "direct"))
    assert ((learner.predict(arrays, VALUES[400:]) >= 0.5) == LABELS[400:]).mean() > 0.88
    assert learner.explain(arrays, VALUES[VALUES[:, 2] > 0.9]).mean(axis=0).argmax() == 2
    assert registry.resolve({"learner": learner.config})["learner"] == learner


def test_stored_trees_predict_as_scikit_learn_does():
    noisy = LABELS ^ (VALUES[:, 0] > VALUES[::-1, 1])
    reference = RandomForestClassifier(
        8, max_depth=10, min_samples_leaf=2, max_features=3, random_state=0
    ).fit(VALUES, noisy)
    arrays = FOREST.fit(VALUES, noisy)
    found = FOREST.predict(arrays, VALUES)
    assert found == pytest.approx(reference.predict_proba(VALUES)[:, 1], abs=0.002)
    base = found - FOREST.explain(arrays, VALUES).sum(axis=1)
    assert base == pytest.approx(numpy.full(len(base), base[0]), abs=1e-5)
    assert base[0] == pytest.approx(noisy.mean(), abs=0.03)


def test_the_svm_has_the_papers_kernel():
    arrays = SVM.fit(VALUES, LABELS)
    scaled = scale(arrays, VALUES)
    reference = SVC(C=100, kernel="poly", degree=3, gamma="auto", tol=0.01).fit(scaled, LABELS)
    assert ((SVM.predict(arrays, VALUES) >= 0.5) == reference.predict(scaled)).mean() > 0.99


@pytest.mark.parametrize(("balancer", "copies"), [(Oversample(0), True), (Smote(0), False)])
def test_balancing_evens_the_classes(balancer, copies):
    values, labels = balancer.balance(VALUES, LABELS, [], "direct")
    assert labels.sum() == (~labels).sum() == (~LABELS).sum()
    assert (len(numpy.unique(values, axis=0)) == len(VALUES)) == copies


@pytest.mark.parametrize("name", TYPES)
def test_augmentation_alters_one_to_three_of_a_types_features(name):
    following = ["all_subjunctive", "any_indicative", "all_indicative"]
    names = [*VARIABLE[name], "token_length", "opening_marks", "closing_marks", *following]
    values = numpy.zeros((100, len(names)), dtype=numpy.float32)
    values[:, 3] = 10
    balanced, labels = Augment(0).balance(values, numpy.arange(100) < 5, names, name)
    assert labels.sum() == 95
    assert (balanced[:100] == values).all()
    assert set((balanced[100:, :3] > 0).sum(axis=1)) == {1, 2, 3}
    assert (balanced[:, 3] == 10).all()
    if name == "indirect":
        assert (balanced[:, 0] == balanced[:, names.index("all_subjunctive")]).all()
    if name == "free_indirect":
        assert numpy.unique(balanced[:, 2]) == pytest.approx([0, 0.1, 0.2, 0.3])


def test_balancing_never_sees_the_held_out_work():
    @dataclass
    class Watcher:
        seen: list = field(default_factory=list)

        def balance(self, values, labels, names, name):
            self.seen.append(set(values[:, 0]))
            return values, labels

    table, watcher = make_table(), Watcher()
    Recipe(FOREST, watcher).cross_predict(table, "direct", 3)
    for held_out, seen in zip(table.folds(3), watcher.seen, strict=True):
        assert seen == set(VALUES[~held_out, 0])
        assert not set(table.works[held_out]) & set(table.works[~held_out])


def test_samples_of_one_text_are_one_work():
    names = ["rwk_digbib_1014-1", "rwk_digbib_1014-2", "rwz_sample_digbib_1014-1"]
    assert {find_work(name, {}) for name in names} == {"digbib_1014"}
    assert (find_work("brief-2", {}), find_work("x", {"work": "Effi"})) == ("brief-2", "Effi")


def test_history_helps_where_labels_come_in_blocks():
    labels = numpy.arange(1200) // 25 % 2 == 0
    noise = numpy.random.default_rng(1).normal(size=(2, 1200, 1))
    train, test = (make_table((labels[:, None] + n).astype(numpy.float32), labels) for n in noise)
    right = {
        history: ((make_model(history).fit(train).predict(test) >= 0.5) == test.labels).mean()
        for history in ("none", "predicted", "gold")
    }
    assert right["none"] + 0.05 < right["predicted"] < right["gold"]


def test_predicted_history_reads_no_labels():
    table = make_table()
    model = make_model("predicted", lookahead=True).fit(table)
    assert (model.predict(table) == model.predict(replace(table, labels=~table.labels))).all()


def test_a_type_without_instances_is_never_found():
    table = make_table(labels=numpy.zeros(600, dtype=bool))
    assert not make_model("none").fit(table).predict(table).any()


def test_wrong_settings_are_named():
    learners = dict.fromkeys(TYPES, FOREST)
    build = registry.misc.get("spacy_stwr.SegmentEngine.v1")
    with pytest.raises(PipelineError, match="no gold labels"):
        build(learners, {}, "gold", False, 3, [])
    with pytest.raises(PipelineError, match="a learner for each"):
        build({"direct": FOREST}, {}, "none", False, 3, [])
    with pytest.raises(PipelineError, match="7 folds of 6 works"):
        make_table().folds(7)
    with pytest.raises(PipelineError, match="colour"):
        make_table().without(["colour*"])


@pytest.mark.parametrize("kept", [0, 1000])
def test_damaged_weights_are_named(kept):
    files = storage.read_files(storage.find_weights("features"))
    files["classifiers.npz"] = files["classifiers.npz"][:kept]
    with pytest.raises(PipelineError, match="here: the weights are damaged"):
        storage.load_weights(files, origin="here")


def test_the_shipped_files_are_small():
    files = list(storage.SHIPPED.glob("features/*"))
    assert sum(file.stat().st_size for file in files) < 15_000_000
