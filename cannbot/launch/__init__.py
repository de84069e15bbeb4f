"""Launching kernels: `OpExec`, and running a user's file in a child process."""
