"""Writes what the transformers library makes of one sound, with three tiny random models and the default one.

It needs torch and transformers: python -m tests.recognizers.make_references
"""

import json
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).with_name("references")
DEFAULT = "facebook/wav2vec2-base-960h"
TINY = {
    "vocab_size": 6,
    "hidden_size": 16,
    "intermediate_size": 24,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "conv_dim": [6] * 7,
    "num_conv_pos_embedding_groups": 2,
}
VARIANTS = {
    "group": ("Wav2Vec2", {"num_conv_pos_embeddings": 8}),
    "layer": (
        "Wav2Vec2",
        {"feat_extract_norm": "layer", "do_stable_layer_norm": True, "conv_bias": True, "num_conv_pos_embeddings": 7},
    ),
    "hubert": ("Hubert", {"feat_proj_layer_norm": False, "num_conv_pos_embeddings": 8}),
}


def main():
    import torch
    import transformers

    samples, expected = np.load(FOLDER / "sound.npy"), {}
    for name, (family, settings) in VARIANTS.items():
        torch.manual_seed(0)
        model = getattr(transformers, f"{family}ForCTC")(getattr(transformers, f"{family}Config")(**TINY, **settings))
        for parameter in model.parameters():
            parameter.data += 0.3 * torch.randn_like(parameter)
        model.to(torch.bfloat16 if name == "hubert" else torch.float32).save_pretrained(FOLDER / name)
        transformers.Wav2Vec2FeatureExtractor(do_normalize=name != "layer").save_pretrained(FOLDER / name)
        (FOLDER / name / "vocab.json").write_text(json.dumps({it: at for at, it in enumerate(["<pad>", *"|ABÉ'"])}))
    for name, source in [*((it, FOLDER / it) for it in VARIANTS), ("default", DEFAULT)]:
        model = transformers.AutoModelForCTC.from_pretrained(source, dtype=torch.float32).eval()
        extractor = transformers.Wav2Vec2FeatureExtractor.from_pretrained(source)
        values = extractor(samples / 32768, sampling_rate=16_000, return_tensors="pt").input_values
        expected[name] = model(values.float()).logits[0].log_softmax(-1).detach().numpy()
    np.savez_compressed(FOLDER / "expected.npz", **expected)


if __name__ == "__main__":
    main()
