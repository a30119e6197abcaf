"""The proof kernel: the only code whose word makes a relation certified. Start at `certificate.check`.

It searches for nothing, and reads no clock and no project file.
"""
