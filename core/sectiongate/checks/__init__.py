"""Checks measure and never judge."""
