"""Find a Whisper model, and put it in CTranslate2's format if it is in the one that OpenAI publishes.

CTranslate2's own converter needs PyTorch, which is many times the size of everything else that we install.
"""

import hashlib
import json
import shutil
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from saidwhen.indexer.errors import InputError, NotFoundError, missing_extra, quoted

_WANTED = ["*config.json", "tokenizer.json", "vocabulary.*", "model.bin", "model.safetensors", "model-*.safetensors"]


def prepare_model(name: str) -> Path:
    """The folder to load, for a Hugging Face name or a folder. A conversion is made once, and cached."""
    if not all(map(find_spec, ("faster_whisper", "safetensors", "pocketsphinx"))):
        raise missing_extra("The whisper recognizer", "whisper")
    source = Path(name).absolute() if Path(name).is_dir() else _download(name)
    if not (source / "tokenizer.json").is_file() or not _weight_files(source):
        raise InputError(f"{name}: a Whisper model needs tokenizer.json, and model.safetensors or model.bin")
    if (source / "model.bin").is_file():
        return source
    from safetensors import SafetensorError

    target = user_cache_path("saidwhen") / "whisper" / model_digest(source)
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            with TemporaryDirectory(dir=target.parent) as scratch:
                try:
                    _convert(source, Path(scratch, "model"))
                except (KeyError, TypeError, ValueError, FileNotFoundError, SafetensorError) as error:
                    raise InputError(f"{name}: not a Whisper model, or a damaged one ({error!r})") from None
                Path(scratch, "model").rename(target)
    return target


def model_digest(folder: Path) -> str:
    """From the weights' sizes and times, since they may be gigabytes long."""
    files = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in _weight_files(folder)]
    return hashlib.sha256(repr(files).encode()).hexdigest()[:16]


def _weight_files(folder: Path) -> list[Path]:
    return sorted(path for pattern in _WANTED if pattern.startswith("model") for path in folder.glob(pattern))


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=_WANTED))
    except Exception as error:  # its errors come from several HTTP libraries, with no common base
        raise NotFoundError(
            f"The Whisper model {quoted(name)} is not a folder, and can't be had from Hugging Face "
            f"({type(error).__name__}). Give a folder, or a name such as openai/whisper-base"
        ) from None


def _convert(source: Path, target: Path) -> None:
    from ctranslate2.specs import WhisperSpec
    from tokenizers import Tokenizer

    config = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    spec = WhisperSpec(config["encoder_layers"], config["encoder_attention_heads"], layers, heads)
    _Weights(source).fill(spec)

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    tokens = [tokenizer.id_to_token(number) for number in range(tokenizer.get_vocab_size())]
    # Older tokenizers leave out the time tokens, which come last, one for every 20 ms.
    spec.register_vocabulary(tokens + [f"<|{step / 50:.2f}|>" for step in range(config["vocab_size"] - len(tokens))])
    spec.config.suppress_ids = generation.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = generation.get("begin_suppress_tokens") or []
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    later_heads = [(layer, head) for layer in range(layers // 2, layers) for head in range(heads)]
    spec.config.alignment_heads = generation.get("alignment_heads", later_heads)
    spec.validate()
    spec.optimize(quantization="int8")
    target.mkdir()
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(source / name, target / name)


class _Weights:
    def __init__(self, folder: Path) -> None:
        from safetensors.numpy import load_file

        files = map(load_file, _weight_files(folder))
        self._arrays = {name.removeprefix("model."): array for file in files for name, array in file.items()}

    def fill(self, spec: Any) -> None:
        self._set(spec.encoder.conv1, "encoder.conv1")
        self._set(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = spec.decoder.projection.weight = self._get("decoder.embed_tokens.weight")
        for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            stack.position_encodings.encodings = self._get(f"{side}.embed_positions.weight")
            self._set_norm(stack.layer_norm, f"{side}.layer_norm")
            for number, layer in enumerate(stack.layer):
                name = f"{side}.layers.{number}"
                self._set_attention(layer.self_attention, f"{name}.self_attn", [["q", "k", "v"], ["out"]])
                if side == "decoder":
                    self._set_attention(layer.attention, f"{name}.encoder_attn", [["q"], ["k", "v"], ["out"]])
                self._set(layer.ffn.linear_0, f"{name}.fc1")
                self._set(layer.ffn.linear_1, f"{name}.fc2")
                self._set_norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")

    def _get(self, name: str) -> np.ndarray:
        return self._arrays[name].astype(np.float32, copy=False)

    def _set(self, layer: Any, *names: str) -> None:
        """Several projections of one input are stacked into one. Those of attention keys have no bias."""
        weights = [self._get(f"{name}.weight") for name in names]
        no_bias = np.zeros(len(weights[0]), np.float32)
        layer.weight = np.concatenate(weights)
        layer.bias = np.concatenate(
            [no_bias if name.endswith("k_proj") else self._get(f"{name}.bias") for name in names]
        )

    def _set_norm(self, layer: Any, name: str) -> None:
        layer.gamma, layer.beta = self._get(f"{name}.weight"), self._get(f"{name}.bias")

    def _set_attention(self, attention: Any, name: str, groups: list[list[str]]) -> None:
        self._set_norm(attention.layer_norm, f"{name}_layer_norm")
        for linear, group in zip(attention.linear, groups, strict=True):
            self._set(linear, *(f"{name}.{part}_proj" for part in group))
