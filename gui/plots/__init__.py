"""The plots. Importing pyqtgraph is slow, so these load after the first page."""
