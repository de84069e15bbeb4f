"""The machine: it runs instruction streams on every core, and checks their order and their results."""
