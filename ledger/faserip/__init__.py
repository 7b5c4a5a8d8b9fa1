"""FASERIP: a module for each topic. docs/rules states the rules, under the numbers cited here."""
