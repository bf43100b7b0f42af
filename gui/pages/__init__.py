"""Pages of music with heat and marks, laid out and painted alike for screen and paper."""
