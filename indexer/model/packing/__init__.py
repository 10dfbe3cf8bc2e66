"""Networks and tokens as compressed bytes."""

from saidwhen.indexer.model.packing.networks import PackedNetwork, pack_network, unpack_network
from saidwhen.indexer.model.packing.tokens import pack_tokens, unpack_tokens

__all__ = ["PackedNetwork", "pack_network", "pack_tokens", "unpack_network", "unpack_tokens"]
