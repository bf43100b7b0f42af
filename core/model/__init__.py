"""The Score, and the musical facts that every layer above shares."""
