import numpy
import pytest
import torch
from thinc.api import fix_random_seed

from spacy_stwr.engines.backends.fast_linear import speed_up_frozen_layers
from spacy_stwr.engines.neural.heads.dense import apply_head, make_head
from spacy_stwr.engines.neural.losses import make_trainable
from spacy_stwr.engines.neural.tagger import Tagger


def test_the_tagger_ignores_padding_and_its_export_agrees():
    fix_random_seed(0)
    tagger = Tagger(inputs=6, hidden=8, depth=2, vectors=4)
    tagger.initialize()
    long, short = (numpy.random.randn(length, 6).astype("f") for length in (9, 7))
    alone = tagger.begin_update([short], drop=0.0)[0][0]
    assert numpy.allclose(tagger.begin_update([short, long], drop=0.0)[0][0], alone, atol=1e-5)
    assert numpy.allclose(tagger.predict(short[None])[0], alone, atol=0.1)


def test_a_head_gives_the_same_in_numpy_and_in_torch():
    fix_random_seed(0)
    arrays = make_head("cues", [2, 3], hidden=5, outputs=1)
    own, shared = numpy.random.randn(4, 2).astype("f"), numpy.random.randn(2, 3).astype("f")
    rows = numpy.array([0, 1, 1, 1])
    plain = apply_head(arrays, "cues", [(own, None), (shared, rows)])
    inputs = [(torch.tensor(own), None), (torch.tensor(shared), rows)]
    learning = apply_head(make_trainable(arrays), "cues", inputs, torch.nn.functional.linear)
    assert plain.std() > 0.01
    assert numpy.allclose(learning.detach(), plain, atol=1e-6)


@pytest.fixture
def engines(monkeypatch):
    """Imitate a build of torch that has these quantised engines."""

    def offer(*names):
        monkeypatch.setattr(type(torch.backends.quantized), "supported_engines", [*names, "none"])

    before = torch.backends.quantized.engine
    yield offer
    torch.backends.quantized.engine = before


def test_without_8_bit_arithmetic_the_layers_stay_exact(engines):
    engines()
    layer, inputs = torch.nn.Linear(8, 4).requires_grad_(False), torch.randn(3, 8)
    exact = layer(inputs)
    speed_up_frozen_layers(layer)
    assert layer(inputs).equal(exact)


@pytest.mark.parametrize(
    "offered", [torch.backends.quantized.supported_engines, ["qnnpack"]], ids=["here", "Apple"]
)
def test_8_bit_layers_agree_with_exact_ones_in_both_directions(offered, engines):
    engines(*offered)
    fix_random_seed(0)
    layer = torch.nn.Linear(64, 32).requires_grad_(False)
    inputs, weights = torch.randn(5, 64, requires_grad=True), torch.randn(5, 32)

    def run():
        outputs = layer(inputs)
        return outputs, torch.autograd.grad((outputs * weights).sum(), inputs)[0]

    exact = run()
    speed_up_frozen_layers(layer)
    assert torch.backends.quantized.engine in offered
    for fast, wanted in zip(run(), exact, strict=True):
        assert 0 < (fast - wanted).norm() / wanted.norm() < 0.03
