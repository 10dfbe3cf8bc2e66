"""A wav2vec 2.0 or HuBERT model with a CTC head, as a graph for ONNX Runtime.

The usual exporter needs PyTorch, and CTranslate2 lacks the group norm of the base models. It stays in 32 bits: in 8,
it takes a third less time, but one frame in twenty gets another letter.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from saidwhen.indexer.recognizers.hub import Weights

ARCHITECTURES = {"Wav2Vec2ForCTC": "wav2vec2.", "HubertForCTC": "hubert."}
CONTRIB = "com.microsoft"
FEATURE_EPSILON = 1e-5


def write_graph(source: Path, path: Path) -> None:
    """Its input is `samples` and its output `logits`, frame by token."""
    config = json.loads((source / "config.json").read_bytes())
    prefix = next((ARCHITECTURES[it] for it in config["architectures"] if it in ARCHITECTURES), None)
    is_plain = not any(map(config.get, ("add_adapter", "adapter_attn_dim", "conv_pos_batch_norm")))
    if not (prefix and is_plain and config["hidden_act"] == config["feat_extract_activation"] == "gelu"):
        raise ValueError(f"only {' and '.join(ARCHITECTURES)}, with GELU and no adapters, can be run")
    graph = _Graph(Weights(source, prefix), config)
    graph.nodes.append(helper.make_node("Identity", [graph.logits("samples")], ["logits"]))
    samples = helper.make_tensor_value_info("samples", TensorProto.FLOAT, ["samples"])
    logits = helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["frames", "tokens"])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "ctc", [samples], [logits], graph.constants),
        ir_version=8,
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)],
    )
    onnx.save(model, path, save_as_external_data=True, location="model.bin")


class _Graph:
    """Each method adds nodes, and gives the name of their output."""

    def __init__(self, weights: Weights, config: dict[str, Any]) -> None:
        self._weights, self._config = weights, config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def logits(self, samples: str) -> str:
        values = self._features(samples)
        if "feature_projection.layer_norm.weight" in self._weights:
            values = self._norm(values, "feature_projection.layer_norm")
        values = self._linear(values, "feature_projection.projection")
        values = self._add("Add", values, self._positions(values))
        norms_first = self._config["do_stable_layer_norm"]
        values = values if norms_first else self._norm(values, "encoder.layer_norm")
        for number in range(self._config["num_hidden_layers"]):
            name = f"encoder.layers.{number}"
            for part, norm in (self._attention, "layer_norm"), (self._feed_forward, "final_layer_norm"):
                change = part(self._norm(values, f"{name}.{norm}") if norms_first else values, name)
                values = self._add("Add", values, change)
                values = values if norms_first else self._norm(values, f"{name}.{norm}")
        values = self._norm(values, "encoder.layer_norm") if norms_first else values
        return self._add("Squeeze", self._linear(values, "lm_head"), np.array([0]))

    def _features(self, samples: str) -> str:
        values = self._add("Reshape", samples, np.array([1, 1, -1]))
        for number, stride in enumerate(self._config["conv_stride"]):
            name = f"feature_extractor.conv_layers.{number}"
            bias = [self._weights[f"{name}.conv.bias"]] if self._config["conv_bias"] else []
            values = self._add("Conv", values, self._weights[f"{name}.conv.weight"], *bias, strides=[stride])
            if self._config["feat_extract_norm"] == "layer":
                values = self._flip(self._norm(self._flip(values), f"{name}.layer_norm", FEATURE_EPSILON))
            elif not number:  # a group for each channel
                scale, shift = (self._weights[f"{name}.layer_norm.{part}"] for part in ("weight", "bias"))
                values = self._add("InstanceNormalization", values, scale, shift, epsilon=FEATURE_EPSILON)
            values = self._add("Gelu", values, domain=CONTRIB)
        return self._flip(values)

    def _positions(self, values: str) -> str:
        name = "encoder.pos_conv_embed.conv"
        parts = ["weight_g", "weight_v"]
        if f"{name}.weight_g" not in self._weights:
            parts = ["parametrizations.weight.original0", "parametrizations.weight.original1"]
        length, direction = (self._weights[f"{name}.{part}"] for part in parts)
        weight = length * direction / np.sqrt((direction**2).sum(axis=(0, 1), keepdims=True))
        width, groups = weight.shape[2], self._config["num_conv_pos_embedding_groups"]
        inputs = self._flip(values), weight, self._weights[f"{name}.bias"]
        mixed = self._add("Conv", *inputs, group=groups, pads=[width // 2, (width - 1) // 2])
        return self._flip(self._add("Gelu", mixed, domain=CONTRIB))

    def _attention(self, values: str, layer: str) -> str:
        parts = (self._linear(values, f"{layer}.attention.{part}_proj") for part in "qkv")
        mixed = self._add("MultiHeadAttention", *parts, domain=CONTRIB, num_heads=self._config["num_attention_heads"])
        return self._linear(mixed, f"{layer}.attention.out_proj")

    def _feed_forward(self, values: str, layer: str) -> str:
        wide = self._add("Gelu", self._linear(values, f"{layer}.feed_forward.intermediate_dense"), domain=CONTRIB)
        return self._linear(wide, f"{layer}.feed_forward.output_dense")

    def _linear(self, values: str, name: str) -> str:
        product = self._add("MatMul", values, self._weights[f"{name}.weight"].T)
        return self._add("Add", product, self._weights[f"{name}.bias"])

    def _norm(self, values: str, name: str, epsilon: float | None = None) -> str:
        scale, shift = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self._add("LayerNormalization", values, scale, shift, epsilon=epsilon or self._config["layer_norm_eps"])

    def _flip(self, values: str) -> str:
        """Between channels by frames and frames by channels."""
        return self._add("Transpose", values, perm=[0, 2, 1])

    def _add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [it if isinstance(it, str) else self._constant(it) for it in inputs]
        self.nodes.append(helper.make_node(operator, names, [output := f"value{len(self.nodes)}"], **attributes))
        return output

    def _constant(self, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), f"constant{len(self.constants)}"))
        return self.constants[-1].name
