"""Curves, parts and frames in millimetres, and what can be measured on them."""
