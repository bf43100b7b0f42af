"""One module a format, each giving a Score. Start at `core.readers.read.read_score`."""
