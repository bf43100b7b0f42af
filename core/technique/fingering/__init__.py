"""Fingering for any passage and any hand. `suggest.suggest_fingering` is the way in."""
