"""Speed and accuracy. Run each module with `python -m benchmarks.NAME`."""
