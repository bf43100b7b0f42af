"""The user's own data, and the catalogue of her scores. The two never share a file."""
