"""The values that everything else passes around: transcripts, networks, recipes, and how they are packed."""
