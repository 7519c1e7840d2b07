"""The plant ranked by impact: the rows of the plant page, `/api/assets` and the CSV exports."""
