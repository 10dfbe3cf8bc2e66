"""Words that the transcripts get wrong again and again: suspect places, grouped by sound."""
