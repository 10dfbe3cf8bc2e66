"""Long work: where it runs, and how it is followed and cancelled."""
