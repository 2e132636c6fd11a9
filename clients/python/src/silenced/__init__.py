"""Feeds and queries silenced, the daemon that keeps a gene regulatory network current.

    with silenced.Client() as client:
        client.create("liver", regulators=["Hnf4a", "Cebpa"])
        client.send("liver", counts, genes_in="rows", wait=True)
        edges = client.edges("liver")
"""
from .client import Client
from .cluster import infer_on_cluster
from .errors import Error
from .explanation import Explanation
from .jobs import Analysis, Job
from .mirror import Change, Mirror
from .results import Sent, Status

__all__ = ["Analysis", "Change", "Client", "Error", "Explanation", "Job", "Mirror", "Sent",
           "Status", "infer_on_cluster"]
