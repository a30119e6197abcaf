"""Tries a relation at many points. What it calls false is false, by exact values, balls or a proof.

Where only an estimate is to be had, two methods must agree, and the reading says so.
"""
