"""The shared table: its protocol, its server and client, and the browser's files."""
