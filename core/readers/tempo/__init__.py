"""Working out the tempo from metronome marks and words."""
