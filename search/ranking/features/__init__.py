"""What the ranker knows of a candidate. Nothing here depends on a recognizer's name."""
