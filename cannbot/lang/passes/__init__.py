"""What is worked out from a whole traced Program: addresses, event ids and synchronisation."""
