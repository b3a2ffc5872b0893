"""Words, sentences, masks and subwords."""
