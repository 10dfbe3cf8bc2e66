"""Find a Whisper model, and put it in CTranslate2's format if it is in the one that OpenAI publishes.

CTranslate2's own converter needs PyTorch, which is many times the size of everything else that we install.
"""

import json
import mmap
import re
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.recognizers.hub import WEIGHTS, Weights, converted, fetch, weight_files

Heads = list[list[int]]
"""Each a layer of the decoder, and a head in it."""

_WANTED = ["*config.json", "tokenizer.json", "vocabulary.*", *WEIGHTS]


def prepare_model(name: str) -> Path:
    """The folder to load, for a Hugging Face name or a folder."""
    source = fetch(name, "Whisper", "openai/whisper-base", _WANTED)
    if not (source / "tokenizer.json").is_file() or not weight_files(source):
        raise InputError(f"{name}: a Whisper model needs tokenizer.json, and model.safetensors or model.bin")
    folder = source if (source / "model.bin").is_file() else converted(source, "Whisper", name, _convert)
    try:
        is_sound = _has_its_heads(folder)
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{name}: not a Whisper model, or a damaged one ({error!r})") from None
    return folder if is_sound else converted(folder, "Whisper", name, _mend_heads, "-mended")


def _has_its_heads(folder: Path) -> bool:
    """A distilled model may name its teacher's layers, and CTranslate2 then crashes as it times the words."""
    last = max((layer for layer, _ in json.loads((folder / "config.json").read_bytes())["alignment_heads"]), default=0)
    with (folder / "model.bin").open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as weights:
        return weights.find(b"decoder/layer_%d/" % last) >= 0


def _mend_heads(source: Path, target: Path) -> None:
    shutil.copytree(source, target, dirs_exist_ok=True, copy_function=shutil.copyfile)
    with (source / "model.bin").open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as weights:
        layers = 1 + max(map(int, re.findall(rb"decoder/layer_(\d+)/", weights)))
        # A variable is its name, its rank, its type, its size and its value.
        heads = re.findall(rb"decoder/num_heads\0\0.\x02\0\0\0(..)", weights, re.DOTALL)[0]
    config = json.loads((source / "config.json").read_bytes())
    config["alignment_heads"] = _later_heads(layers, int.from_bytes(heads, "little"))
    (target / "config.json").write_text(json.dumps(config))


def _later_heads(layers: int, heads: int) -> Heads:
    """Those that Whisper itself takes where none are named."""
    return [[layer, head] for layer in range(layers // 2, layers) for head in range(heads)]


def _convert(source: Path, target: Path) -> None:
    from ctranslate2.specs import WhisperSpec
    from tokenizers import Tokenizer

    config = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    spec = WhisperSpec(config["encoder_layers"], config["encoder_attention_heads"], layers, heads)
    _Filler(source).fill(spec)

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    tokens = [tokenizer.id_to_token(number) for number in range(tokenizer.get_vocab_size())]
    # Older tokenizers leave out the time tokens, which come last, one for every 20 ms.
    spec.register_vocabulary(tokens + [f"<|{step / 50:.2f}|>" for step in range(config["vocab_size"] - len(tokens))])
    spec.config.suppress_ids = generation.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = generation.get("begin_suppress_tokens") or []
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    named = generation.get("alignment_heads") or []
    is_sound = named and all(layer < layers and head < heads for layer, head in named)
    spec.config.alignment_heads = named if is_sound else _later_heads(layers, heads)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(source / name, target / name)


class _Filler:
    def __init__(self, folder: Path) -> None:
        self._weights = Weights(folder, "model.")

    def fill(self, spec: Any) -> None:
        self._set(spec.encoder.conv1, "encoder.conv1")
        self._set(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = spec.decoder.projection.weight = self._weights["decoder.embed_tokens.weight"]
        for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            stack.position_encodings.encodings = self._weights[f"{side}.embed_positions.weight"]
            self._set_norm(stack.layer_norm, f"{side}.layer_norm")
            for number, layer in enumerate(stack.layer):
                name = f"{side}.layers.{number}"
                self._set_attention(layer.self_attention, f"{name}.self_attn", [["q", "k", "v"], ["out"]])
                if side == "decoder":
                    self._set_attention(layer.attention, f"{name}.encoder_attn", [["q"], ["k", "v"], ["out"]])
                self._set(layer.ffn.linear_0, f"{name}.fc1")
                self._set(layer.ffn.linear_1, f"{name}.fc2")
                self._set_norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")

    def _set(self, layer: Any, *names: str) -> None:
        """Several projections of one input are stacked into one. Those of attention keys have no bias."""
        weights = [self._weights[f"{name}.weight"] for name in names]
        no_bias = np.zeros(len(weights[0]), np.float32)
        layer.weight = np.concatenate(weights)
        layer.bias = np.concatenate(
            [no_bias if name.endswith("k_proj") else self._weights[f"{name}.bias"] for name in names]
        )

    def _set_norm(self, layer: Any, name: str) -> None:
        layer.gamma, layer.beta = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _set_attention(self, attention: Any, name: str, groups: list[list[str]]) -> None:
        self._set_norm(attention.layer_norm, f"{name}_layer_norm")
        for linear, group in zip(attention.linear, groups, strict=True):
            self._set(linear, *(f"{name}.{part}_proj" for part in group))
