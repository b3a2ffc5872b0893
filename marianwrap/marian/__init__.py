"""The only code that starts Marian or knows its flags."""
