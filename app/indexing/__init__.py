"""From transcripts to stored recordings. The command line and the routes both come through here."""
