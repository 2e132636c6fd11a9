"""A client written from the wire contract alone."""
import os

import zmq

from programs import PATIENCE


class RawClient:
    def __init__(self, schema, endpoint, **socket_options):
        self.schema = schema
        self.socket = zmq.Context.instance().socket(zmq.DEALER)
        for name, value in socket_options.items():
            setattr(self.socket, name, value)
        self.socket.linger = 0
        self.socket.rcvtimeo = PATIENCE * 1000
        self.socket.connect(endpoint)

    def request(self, **body):
        return self.schema.Request(**{"version": 1, "id": os.urandom(16), "project": "p", **body})

    def sending(self, frame, **options):
        experiments = [dict(id=name, values=dict(values=row))
                       for name, row in zip(frame.index, frame.to_numpy().tolist())]
        return self.request(send=dict(genes=frame.columns, experiments=experiments, **options))

    def post(self, request):
        self.socket.send(request.SerializeToString())

    def receive(self):
        while len(frames := self.socket.recv_multipart()) > 1:  # an event, after `subscribe`
            pass
        return self.schema.Reply.FromString(frames[0])

    def exchange(self, request):
        self.post(request)
        reply = self.receive()
        assert reply.id == request.id
        return reply

    def ask(self, **body):
        return self.exchange(self.request(**body))

    def send(self, frame, **options):
        reply = self.exchange(self.sending(frame, **options))
        assert reply.HasField("acknowledgement"), reply.error.message
        return reply.acknowledgement

    def settle(self):
        """Waits until every committed change is applied."""
        return self.ask(wait=dict(sequence=self.ask(status={}).status.sequence)).status
