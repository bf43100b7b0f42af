"""Reading music from pages: PDFs from notation programs, scans and photographs."""
