"""Figures for print. Only these modules import matplotlib."""
