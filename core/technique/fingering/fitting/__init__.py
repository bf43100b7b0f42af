"""Training the fingering model, and measuring it."""
