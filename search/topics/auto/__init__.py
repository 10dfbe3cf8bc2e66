"""The method `auto`: ridge regression on phoneme sequences, with probabilities that allow for no topic at all."""
