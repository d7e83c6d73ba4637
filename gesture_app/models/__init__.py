"""The model folder format, and running the models stored in it."""
