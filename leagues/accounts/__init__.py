"""What concerns a whole account across leagues: passwords, export and deletion."""
