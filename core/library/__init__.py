"""The catalogue of the user's scores: a cache, which never shares a file with her own data."""
