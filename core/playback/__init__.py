"""Turns a Score into sound: for the speaker, or for a WAV or MIDI file."""
