"""Networks and losses for ergo. Text and graph logic stay in libergo."""
