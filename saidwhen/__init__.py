"""Find where a word or phrase was spoken, even when every transcript misspells it."""
