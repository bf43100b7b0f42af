"""Trained models and the icon."""
