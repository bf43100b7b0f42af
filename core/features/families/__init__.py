"""The declarations of the features, by family."""
