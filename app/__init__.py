"""The Archive, with all that it stands on, and the command line and HTTP service that use it."""
