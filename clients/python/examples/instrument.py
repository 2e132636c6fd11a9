"""Sends each reading of an instrument as it comes: instrument | python3 instrument.py PROJECT

A reading is a line of JSON: {"well": "A1", "plate": "p7", "signal": {"Alb": 9.4, "Ttr": null}}
"""
import json
import sys

import pandas as pd
import silenced

with silenced.Client(timeout=3600) as client:  # outlasts an hour without the daemon
    for line in sys.stdin:
        reading = json.loads(line)
        name = f"{reading['plate']}-{reading['well']}"
        signal = pd.Series(reading["signal"], name=name, dtype=float)
        try:
            sent = client.send(sys.argv[1], signal, batch=reading["plate"])
            print(name, "stored" if sent.stored else "known", flush=True)
        except silenced.Error as error:
            print(name, "not sent:", error, file=sys.stderr)
