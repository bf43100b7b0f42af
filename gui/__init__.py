"""The window, the page painter and the PDFs."""
