"""A small service that keeps the stock of a shop."""
