"""The front end for PDFs from notation programs: symbols from the glyphs and paths of a page."""
