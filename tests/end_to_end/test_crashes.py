"""Concurrent clients and random kills, checked against a model of the guarantees.

SILENCED_CRASHES sets the number of kills, and SILENCED_SEED the seed.
"""
import os
import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

import networks
from programs import PATIENCE, PLAIN, Watcher

CRASHES = int(os.environ.get("SILENCED_CRASHES", 20))
SEED = int(os.environ.get("SILENCED_SEED", 1))
CRASHES_BETWEEN_CHECKS = 10
GENES = [f"g{i}" for i in range(40)]
REGULATORS = GENES[:12]
TOP = 50
STORED, DUPLICATE, REPLACED, RETRACTED = range(4)


def insist(client, request):
    """Sends the same bytes until they are answered, as the protocol asks."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        client.post(request)
        while client.socket.poll(60):
            reply = client.receive()
            if reply.id == request.id and not reply.error.retryable:
                return reply
    raise AssertionError("no answer")


class Sender:
    """Changes its own experiments at random, and knows what each answer must be."""

    def __init__(self, name, client):
        self.name, self.client = name, client
        self.random = random.Random(f"{SEED} {name}")
        self.values = np.random.default_rng(self.random.getrandbits(32))
        self.held, self.retracted = {}, {}  # by ID: values and batch
        self.answered = []  # requests, with their acknowledgements
        self.log = []  # sequence, ID, and what it then was, or None
        self.count = 0

    def change(self, outcomes, effects, **body):
        request = self.client.request(**body)
        reply = insist(self.client, request)
        assert list(reply.acknowledgement.outcomes) == outcomes, (reply.error, body.keys())
        sequence = reply.acknowledgement.sequence
        assert not self.log or sequence >= self.log[-1][0] + len(effects)
        self.answered.append((request, reply))
        for name, state in effects.items():
            self.log.append((sequence, name, state))
            if state is None:
                self.retracted[name] = self.held.pop(name)
            else:
                self.held[name] = state
                self.retracted.pop(name, None)

    def send(self, states, outcome, replace=False):
        experiments = [dict(id=name, values=dict(values=values), labels=dict(batch=batch))
                       for name, (values, batch) in states.items()]
        self.change([outcome] * len(states), states if outcome in (STORED, REPLACED) else {},
                    send=dict(genes=GENES, experiments=experiments, replace=replace))

    def draw(self):
        values = self.values.normal(8, 1, len(GENES)) + self.values.normal()
        if self.random.random() < 0.1:
            values[self.random.randrange(2)] = np.nan
        return values.tolist(), self.random.choice("abc")

    def step(self):
        action = self.random.randrange(8) if len(self.held) > 10 else 0
        if action < 2 and len(self.held) < 150:
            self.count += 3
            names = range(self.count - self.random.randint(1, 3), self.count)
            return self.send({f"{self.name}{i}": self.draw() for i in names}, STORED)
        name = self.random.choice(list(self.held))
        if action < 3:
            self.change([RETRACTED], {name: None}, retract=dict(ids=[name]))
        elif action == 3:
            self.send({name: self.draw()}, REPLACED, replace=True)
        elif action == 4:
            values, batch = self.held[name]
            other = self.random.choice("abc".replace(batch, ""))
            self.change([REPLACED], {name: (values, other)},
                        relabel=dict(ids=[name], labels=[dict(batch=other)]))
        elif action == 5:
            self.send({name: self.held[name]}, DUPLICATE)
        elif action == 6 and self.retracted:
            self.send(dict([self.random.choice(list(self.retracted.items()))]), RETRACTED)
        else:  # A late retry is answered as it was, and changes nothing.
            request, reply = self.random.choice(self.answered)
            assert insist(self.client, request) == reply


def state_at(senders, sequence):
    state = {name: then for sender in senders for when, name, then in sender.log
             if when <= sequence}
    return {name: then for name, then in state.items() if then}


def network_of(state):
    frame = pd.DataFrame([values for values, _ in state.values()], columns=GENES)
    return networks.oracle(frame, REGULATORS, [batch for _, batch in state.values()])


def check(lab, client, senders, watcher):
    status = insist(client, client.request(status={})).status
    insist(client, client.request(wait=dict(sequence=status.sequence)))
    state = state_at(senders, status.sequence)

    # Durable, and once.
    stored, page = [], b""
    while True:
        reply = insist(client, client.request(experiments=dict(with_values=True, page=page)))
        stored += reply.experiments.experiments
        if not (page := reply.experiments.next_page):
            break
    assert sorted(each.id for each in stored) == sorted(state)
    for each in stored:
        np.testing.assert_array_equal(each.values.values, state[each.id][0])
        assert each.labels.batch == state[each.id][1]

    # Reproducible, mirrored and gap-free.
    exact = network_of(state)
    networks.assert_same(lab.edges(), exact)
    watcher.catch_up(lab.status())
    networks.assert_mirrors(watcher.edges, exact, TOP)


def test_random_kills_break_no_guarantee(offline, connect):
    lab, chance = offline, random.Random(SEED)
    settings = dict(refresh_interval_ms=2, heartbeat_ms=20)
    lab.start(**settings)
    lab.create(*PLAIN, *lab.regulators(REGULATORS), "--top", TOP)
    senders = [Sender(name, connect(reconnect_ivl=5)) for name in "xyz"]
    client, watcher = connect(reconnect_ivl=5), Watcher(lab)
    # Its word on each outage would fill the pipe, and stop it.
    threading.Thread(target=watcher.process.stderr.read, daemon=True).start()
    for sender in senders * 10:
        sender.step()

    def work(sender, stop):
        while not stop.is_set():
            sender.step()

    for _ in range(CRASHES // CRASHES_BETWEEN_CHECKS):
        stop, jobs = threading.Event(), []
        with ThreadPoolExecutor(len(senders)) as pool:
            working = [pool.submit(work, sender, stop) for sender in senders]
            try:
                for _ in range(CRASHES_BETWEEN_CHECKS):
                    if chance.random() < 0.3:
                        jobs.append(insist(client, client.request(start_job={})).acknowledgement)
                    time.sleep(chance.uniform(0, 0.08))
                    lab.stop(signal.SIGKILL)
                    if chance.random() < 0.2:  # once more, while it recovers
                        lab.daemon = lab.spawn("silenced", "--data", lab.data)
                        time.sleep(chance.uniform(0, 0.04))
                        lab.stop(signal.SIGKILL)
                    lab.start(**settings)
            finally:
                stop.set()
        for future in working:
            future.result()
        check(lab, client, senders, watcher)
        for job in jobs:
            lab.silence("job", "follow", "p", job.job)
            result = lab.silence("edges", "p", "--job", job.job, "--top", "all").stdout
            networks.assert_same(networks.parse(result),
                                 network_of(state_at(senders, job.sequence)))
        lab.release_ended()
    print(f"{CRASHES} kills, {sum(len(sender.answered) for sender in senders)} changes")
