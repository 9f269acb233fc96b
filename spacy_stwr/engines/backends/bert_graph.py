"""BERT as a graph for ONNX Runtime, in 8 bits, made from its weights without torch."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy
from onnx import ModelProto, TensorProto, helper, numpy_helper

from spacy_stwr.arrays import Floats

# Raise it with any change of the graph, so that no cached one is used.
GRAPH_VERSION = 1
_FUSED = "com.microsoft"
# Seven of the eight bits: processors without VNNI overflow on the full range.
_STEPS = 64
_ROLES = ("query", "key", "value")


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

    def _scale(self, rows: str) -> _Scaled:
        """The runtime quantises all rows alike, so one piece's outliers would drown the others."""
        peaks = self.add("ReduceMax", self.add("Abs", rows), axes=[-1])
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
        return self.add("LayerNormalization", self.add("Sum", rows, others), *norm, **self._norm)

    def embed(self, pieces: str) -> str:
        def table(kind: str) -> Floats:
            return self._read(f"embeddings.{kind}_embeddings.weight")

        places = self._constant((table("position") + table("token_type")[0])[None])
        zero, one = (self._constant(numpy.array([n], dtype=numpy.int64)) for n in (0, 1))
        own_places = self.add("Slice", places, zero, self.add("Shape", pieces, start=1), one)
        words = self.add("Gather", self._constant(table("word")), pieces)
        return self._add_and_normalise(words, own_places, "embeddings")

    def encode(self, rows: str, layer: str) -> str:
        scaled, heads = self._scale(rows), self._config["num_attention_heads"]
        roles = [self._multiply(scaled, f"{layer}.attention.self.{role}") for role in _ROLES]
        mixed = self.add("MultiHeadAttention", *roles, domain=_FUSED, num_heads=heads)
        mixed = self._multiply(self._scale(mixed), f"{layer}.attention.output.dense")
        rows = self._add_and_normalise(mixed, rows, f"{layer}.attention.output")
        wide = self._multiply(self._scale(rows), f"{layer}.intermediate.dense")
        wide = self.add("Gelu", wide, domain=_FUSED)
        narrow = self._multiply(self._scale(wide), f"{layer}.output.dense")
        return self._add_and_normalise(narrow, rows, f"{layer}.output")


def build_bert_graph(config: Mapping[str, Any], read: Callable[[str], Floats]) -> bytes:
    """It takes `inputs`, one row of piece ids, and gives the last layer's vectors."""
    builder = _Builder(config, read)
    rows = builder.embed("inputs")
    for number in range(config["num_hidden_layers"]):
        rows = builder.encode(rows, f"encoder.layer.{number}")
    graph = builder.model.graph
    graph.name = "bert"
    graph.input.append(helper.make_tensor_value_info("inputs", TensorProto.INT64, [1, "length"]))
    graph.output.append(helper.make_tensor_value_info(rows, TensorProto.FLOAT, None))
    return builder.model.SerializeToString()
