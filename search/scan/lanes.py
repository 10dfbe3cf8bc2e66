"""A 256-bit vector and some single instructions, for kernels. They are defined only when one has to be compiled."""

from functools import partial

from saidwhen.indexer.compiled import intrinsic_in

WORDS = 4
LANES = 64 * WORDS

_instruction = partial(intrinsic_in, "saidwhen.search.scan.instructions")
load, store, no_lanes, any_lane = map(_instruction, ("load", "store", "no_lanes", "any_lane"))
load_word, store_word, prefetch = map(_instruction, ("load_word", "store_word", "prefetch"))
lowest_bit, count_bits = map(_instruction, ("lowest_bit", "count_bits"))
