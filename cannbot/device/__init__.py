"""Device profiles, dtypes and number formats."""
