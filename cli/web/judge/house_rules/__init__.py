"""The House rules page: sentences, recipes, every setting, and a trial of a change on the campaign's history."""

from cli.web.judge.house_rules.page import house_rules

__all__ = ["house_rules"]
