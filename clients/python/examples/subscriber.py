"""Reports the targets that a regulator gains and loses: python3 subscriber.py PROJECT REGULATOR"""
import sys

import silenced

project, regulator = sys.argv[1:]
try:
    for change in silenced.Client().changes(project):
        for verb, edges in (("gains", change.entered), ("loses", change.left)):
            for edge in edges[edges["regulator"] == regulator].itertuples():
                print(f"{regulator} {verb} {edge.target} (weight {edge.weight:+.3f})")
        held = change.mirror.edges()
        targets = (held["regulator"] == regulator).sum()
        print(f"# {change.experiments} experiments: {targets} targets", flush=True)
except silenced.Error as error:
    sys.exit(str(error))
except KeyboardInterrupt:
    pass
