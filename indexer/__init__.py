"""Recognizer outputs in, a selected confusion network out."""
