"""What any program needs: errors, files, folders and helper processes."""
