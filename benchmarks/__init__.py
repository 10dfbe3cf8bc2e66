"""Commands that reproduce the figures in docs/. Run each as `python -m benchmarks.NAME`."""
