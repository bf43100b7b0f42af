"""Fitting the difficulty models to labelled data, and measuring them."""
