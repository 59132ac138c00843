"""Fonts and other tables that stand in for Unicode, where somebody has written the table down."""
