"""BERT as a graph for ONNX Runtime, in 8 bits, made from its weights without torch.

Above its lowest layers, a word's pieces go on as one row, which saves a sixth of the work there.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy
from onnx import ModelProto, TensorProto, helper, numpy_helper

from spacy_stwr.arrays import Floats

# Raise it with any change of the graph, so that no cached one is used.
GRAPH_VERSION = 2
_FUSED = "com.microsoft"
# Seven of the eight bits: processors without VNNI overflow on the full range.
_STEPS = 64
_ROLES = ("query", "key", "value")
# So many layers see each piece. With two, `reported` loses 0.02 on dev.
_PIECE_LAYERS = 4
# The GELU of nothing is further below zero.
_GELU_DEPTH = 0.17


def is_bert(config: Mapping[str, Any]) -> bool:
    """Whether a model's config.json describes the network that this module builds."""
    usual = {"model_type": "bert", "hidden_act": "gelu", "position_embedding_type": "absolute"}
    return all(config.get(key, value) == value for key, value in usual.items())


class _Scaled(NamedTuple):
    """Rows that were each divided by their largest value, and those values."""

    rows: str
    peaks: str


class _Builder:
    """`read` gives a parameter by its name in BertModel. Methods return their output's name."""

    def __init__(self, config: Mapping[str, Any], read: Callable[[str], Floats]) -> None:
        self._config, self._read = config, read
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        self.model = ModelProto(ir_version=8, opset_import=operators)
        self._norm = {"epsilon": config.get("layer_norm_eps", 1e-12)}

    def _constant(self, values: numpy.ndarray) -> str:
        name = f"constant{len(self.model.graph.initializer)}"
        self.model.graph.initializer.append(numpy_helper.from_array(values, name))
        return name

    def add(self, operator: str, *inputs: str, domain: str = "", **attributes: Any) -> str:
        name = f"value{len(self.model.graph.node)}"
        node = helper.make_node(operator, inputs, [name], domain=domain, **attributes)
        self.model.graph.node.append(node)
        return name

    def _scale(self, rows: str, *, depth: float | None = None) -> _Scaled:
        """The runtime quantises all rows alike, so one piece's outliers would drown the others.

        A known `depth` below zero, which no value exceeds, saves a pass.
        """
        peaks = self.add("ReduceMax", rows if depth else self.add("Abs", rows), axes=[-1])
        if depth:
            peaks = self.add("Max", peaks, self._constant(numpy.array(depth, numpy.float32)))
        return _Scaled(self.add("Mul", rows, self.add("Reciprocal", peaks)), peaks)

    def _multiply(self, scaled: _Scaled, layer: str) -> str:
        weight = self._read(f"{layer}.weight").T
        scales = numpy.maximum(abs(weight).max(axis=0), 1e-12) / numpy.float32(_STEPS)
        steps = numpy.rint(weight / scales).astype(numpy.int8)
        constants = map(self._constant, [steps, scales, numpy.zeros(len(scales), numpy.int8)])
        product = self.add("DynamicQuantizeMatMul", scaled.rows, *constants, domain=_FUSED)
        bias = self._constant(self._read(f"{layer}.bias"))
        return self.add("Add", self.add("Mul", product, scaled.peaks), bias)

    def _add_and_normalise(self, rows: str, others: str, layer: str) -> str:
        norm = [self._constant(self._read(f"{layer}.LayerNorm.{n}")) for n in ("weight", "bias")]
        # The runtime would fuse Add with the next step, into an operator that is far slower.
        return self.add("LayerNormalization", self.add("Sum", rows, others), *norm, **self._norm)

    def embed(self, pieces: str) -> str:
        def table(kind: str) -> Floats:
            return self._read(f"embeddings.{kind}_embeddings.weight")

        places = self._constant((table("position") + table("token_type")[0])[None])
        zero, one = (self._constant(numpy.array([n], dtype=numpy.int64)) for n in (0, 1))
        own_places = self.add("Slice", places, zero, self.add("Shape", pieces, start=1), one)
        words = self.add("Gather", self._constant(table("word")), pieces)
        return self._add_and_normalise(words, own_places, "embeddings")

    def merge(self, rows: str, members: str) -> tuple[str, str]:
        """Each word's mean row, and a bias that gets it the attention of all its pieces."""
        sizes = self.add("ReduceSum", members, self._constant(numpy.array([1], numpy.int64)))
        logs = self.add("Log", self.add("Transpose", sizes))
        square = self.add("Expand", logs, self.add("Shape", sizes))
        bias = self.add("Unsqueeze", square, self._constant(numpy.array([0, 1], numpy.int64)))
        return self.add("Div", self.add("MatMul", members, rows), sizes), bias

    def encode(self, rows: str, layer: str, bias: str) -> str:
        scaled, heads = self._scale(rows), self._config["num_attention_heads"]
        roles = [self._multiply(scaled, f"{layer}.attention.self.{role}") for role in _ROLES]
        mixed = self.add("MultiHeadAttention", *roles, "", "", bias, domain=_FUSED, num_heads=heads)
        mixed = self._multiply(self._scale(mixed), f"{layer}.attention.output.dense")
        rows = self._add_and_normalise(mixed, rows, f"{layer}.attention.output")
        wide = self._multiply(self._scale(rows), f"{layer}.intermediate.dense")
        wide = self.add("Gelu", wide, domain=_FUSED)
        narrow = self._multiply(self._scale(wide, depth=_GELU_DEPTH), f"{layer}.output.dense")
        return self._add_and_normalise(narrow, rows, f"{layer}.output")


def build_bert_graph(config: Mapping[str, Any], read: Callable[[str], Floats]) -> bytes:
    """It gives the last layer's vector of each word.

    It takes `inputs`, one row of piece ids, and `members`, words × pieces with a 1 for their own.
    """
    builder, count = _Builder(config, read), config["num_hidden_layers"]
    rows, bias = builder.embed("inputs"), ""
    for number in range(count):
        rows = builder.encode(rows, f"encoder.layer.{number}", bias)
        if number + 1 == min(_PIECE_LAYERS, count):
            rows, bias = builder.merge(rows, "members")
    graph = builder.model.graph
    graph.name = "bert"
    graph.input.append(helper.make_tensor_value_info("inputs", TensorProto.INT64, [1, "length"]))
    graph.input.append(
        helper.make_tensor_value_info("members", TensorProto.FLOAT, ["words", "length"])
    )
    graph.output.append(helper.make_tensor_value_info(rows, TensorProto.FLOAT, None))
    return builder.model.SerializeToString()
