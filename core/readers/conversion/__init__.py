"""Formats that are read by converting them to MusicXML."""
