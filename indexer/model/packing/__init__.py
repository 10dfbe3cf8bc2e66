"""Networks and tokens as compressed bytes."""

from saidwhen.indexer.model.packing.networks import PackedNetwork, pack_network, posterior_bytes, unpack_network
from saidwhen.indexer.model.packing.tokens import pack_tokens, unpack_tokens

__all__ = ["PackedNetwork", "pack_network", "pack_tokens", "posterior_bytes", "unpack_network", "unpack_tokens"]
