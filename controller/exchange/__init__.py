"""Files that users bring and take away: lists, deal records, evidence and tag maps."""
