"""How long one more experiment takes to reach the network, with and without a job running."""
import statistics
import time

import numpy as np

from harness import daemon, write_table

ROUNDS = 10

print("regulators x genes\tjob\tmedian ms\tworst ms")
for regulators, count in ((334, 4511), (1639, 20000)):
    genes = [f"g{i}" for i in range(count)]
    values = np.random.default_rng().normal(8, 1, (300 + 3 * ROUNDS, count))
    with daemon() as lab:
        (lab.folder / "list").write_text("\n".join(genes[:regulators]))
        lab.silence("create", "p", "--regulators", lab.folder / "list")
        lab.silence("send", "p", write_table(lab.folder / "t", values[:300], genes), "--wait")
        rows = iter(range(300, len(values)))
        for options in ((), ("--method", "genie3"), ("--bootstrap", "1000")):
            job = options and lab.silence("job", "start", "p", *options)[0].strip()
            times = []
            for _, row in zip(range(ROUNDS), rows):
                table = write_table(lab.folder / "t", values[row:row + 1], genes, row)
                time.sleep(0.3)
                times.append(lab.silence("send", "p", table, "--wait")[1])
            if job:
                lab.silence("job", "cancel", "p", job)
            print(f"{regulators} x {count}\t{' '.join(options) or 'none'}\t"
                  f"{statistics.median(times):.0f}\t{max(times):.0f}", flush=True)
