"""The pages that only the Judge has: links to hand out, house rules, import and downloads."""
