"""Files as people keep them: their bytes, text and tables, and finding them in folders."""
