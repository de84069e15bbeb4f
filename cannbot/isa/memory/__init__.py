"""The memories that instructions act on, with a record of which bytes are undefined."""
