"""The back end: the symbols of pages, from either front end, as music."""
