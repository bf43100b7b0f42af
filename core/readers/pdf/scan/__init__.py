"""The front end for scans and photographs: from a grey image to the symbols on the page."""
