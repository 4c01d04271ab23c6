"""Reading what people type, and telling them what is wrong with it in their language."""
