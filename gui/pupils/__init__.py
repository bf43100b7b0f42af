"""Pupils: choosing and describing one, and her list of pieces."""
