"""Corpus preparation, augmentation and adaptation."""
