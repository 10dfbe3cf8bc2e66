"""The features' names. Model files hold them, so a feature whose meaning changes needs a new one."""

from typing import Any, TypeAlias

import numpy as np

FEATURES = (
    # The query
    *("phonemes", "words", "worth", "reading_rank", "reading_length_ratio"),
    *("rarest_word", "commonest_word", "rarest_word_phonemes"),
    *("rarest_word_fine", "many_words", "takes_forms"),
    # The sound, in the whole network
    *("cost", "cost_per_phoneme", "evidence", "distance", "deletions", "insertions", "misses"),
    *("first_phoneme_cost", "last_phoneme_cost", "worst_phoneme_cost", "first_word_cost", "last_word_cost"),
    *("worst_word_cost", "best_word_cost", "rarest_word_cost", "begins_word", "ends_word", "inner_edges"),
    # The place
    *("voters", "usual_unrest", "unrest", "unrest_at_misses", "unrest_beside", "silent_share", "dropped_share"),
    *("ticks_per_phoneme", "longest_pause", "pause_before", "pause_after"),
    # The sound, on each recognizer's own path
    *("best_path_cost", "best_path_cost_per_phoneme", "mean_path_cost", "pivot_cost", "perfect_paths"),
    # The recognizers' words
    *("best_spelling", "mean_spelling", "pivot_spelling", "spelled_share", "plural_share", "possessive_share"),
    *("shared_start", "least_overhang", "mean_overhang", "extra_words", "agreeing_share"),
    *("words_spelled", "rarest_word_spelled", "commonest_unspelled", "rarest_unspelled", "unspelled_letters"),
    *("rarest_stranger", "mean_rarest_stranger", "surprise", "least_surprise"),
    *("least_confidence", "mean_confidence", "confidence_against_usual", "usual_confidence"),
    *("respaced_commonness", "regrouped_commonness", "form_share", "rival_odds", "written_surprise"),
    *("best_letter_cost", "pivot_letter_cost", "letter_evidence"),
    # How the first recognizer that is present wrote them
    *("word_before", "word_after", "beside_numeral", "numeral_share", "oov_score", "is_undivided"),
    *("rarest_heard", "commonest_heard", "heard_surprise"),
    *("capital_share", "all_capitals_share", "begins_sentence", "inner_sentence_ends"),
)
# The query's other candidates
EVIDENCE = (
    "first_opinion",
    *("best_in_recording", "likely_in_recording", "spelled_in_recording", "rivals_in_recording"),
    *("same_words_in_recording", "opinion_of_same_words"),
    *("best_anywhere", "likely_elsewhere", "spelled_elsewhere", "rivals_anywhere", "same_words_elsewhere"),
    *("archive_size", "overuse", "lead_over_other_words"),
)
# The posteriors
THIRD_FEATURES = (
    *("second_opinion", "letters", "posterior_cost", "posterior_cost_per_letter", "lead_over_pivot"),
    *("rarest_word", "pivot_spelling", "words", "voters"),
)
FORMER_NAMES = {"reference_cost": "pivot_cost", "reference_spelling": "pivot_spelling"}

RECORD = np.dtype([(name, np.float32) for name in FEATURES])
Features: TypeAlias = Any
"""One RECORD. Compiled code has its fields as attributes."""

UNKNOWN = -1.0
"""The value of a feature that is not written."""
