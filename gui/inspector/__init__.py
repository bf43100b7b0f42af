"""The panel beside the score: the piece, its hard passages, and the selected bars."""
