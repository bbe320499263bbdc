"""Screening: trying many changes in the same games."""
