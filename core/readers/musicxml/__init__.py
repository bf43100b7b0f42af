"""Reads MusicXML."""
