"""To read a live database, and to save the scripts for it."""

from mojiscope.engine.containers.servers.address import Address, LoginError
from mojiscope.engine.containers.servers.container import LiveDatabase, save_scripts, scripts_of, undo_path

__all__ = ["Address", "LiveDatabase", "LoginError", "save_scripts", "scripts_of", "undo_path"]
