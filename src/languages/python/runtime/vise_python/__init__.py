"""The part of vise that runs in Python. It uses the standard library alone."""
