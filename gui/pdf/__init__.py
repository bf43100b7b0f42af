"""Annotated scores and practice sheets, as PDFs or on a printer."""
