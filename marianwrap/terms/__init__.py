"""Glossaries and their terms."""
