"""Runs a game file for the referee. Internal to `referee`: it may change in any release."""
