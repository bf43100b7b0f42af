"""The user's own data, and how it finds its piece and its bars again."""
