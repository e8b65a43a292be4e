"""The client of lexent. Offsets count code points, as Python's strings do."""

from lexent import requests
from lexent.aio import AsyncClient
from lexent.client import Client
from lexent.edits import apply
from lexent.errors import LexentError
from lexent.server import LocalClient, local
from lexent.v1.lexent_pb2 import Label, Relation, Verdict

__all__ = [
    "AsyncClient",
    "Client",
    "Label",
    "LexentError",
    "LocalClient",
    "Relation",
    "Verdict",
    "apply",
    "local",
    "requests",
]
