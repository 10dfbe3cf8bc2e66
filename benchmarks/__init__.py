"""Commands that reproduce the figures in docs/results.md. Run each as `python -m benchmarks.NAME`."""
