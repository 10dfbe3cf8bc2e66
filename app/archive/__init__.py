"""The Archive, and a module for each thing that it keeps or does."""
