"""Reading the Marian models that other tools made."""
