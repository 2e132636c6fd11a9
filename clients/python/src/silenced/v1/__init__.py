"""The messages of protocol version 1. The build generates `silenced_pb2` here."""
