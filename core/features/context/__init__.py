"""What a feature looks at: a view of some notes, with their lines and chords."""
