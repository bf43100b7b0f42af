"""Changes a score's own MusicXML tree, so that whatever is not changed is kept."""
