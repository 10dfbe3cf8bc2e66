"""Audio: matching it with transcripts, listening to it, a service's queue of it, and queries by example."""
