"""The harnesses: tasks, their questions, statistics and reports."""
