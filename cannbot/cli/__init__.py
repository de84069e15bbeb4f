"""The `cannbot` command. Only this package prints or exits."""
