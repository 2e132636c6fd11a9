"""A daemon that also listens on a loopback port, and keys for it."""
import os
import socket


class Remote:
    def __init__(self, lab):
        self.lab = lab
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.endpoint = f"tcp://127.0.0.1:{free.getsockname()[1]}"
        self.server = lab.silence("keygen", "daemon.key").stdout.strip()
        self.lines = {}
        self.save()
        self.settings = dict(listen=self.endpoint, key="daemon.key", clients="clients",
                             refresh_interval_ms=1, heartbeat_ms=100)

    def save(self):
        text = "# key role name projects\n" + "".join(self.lines.values())
        self.lab.write(text, "clients.new").replace(self.lab.folder / "clients")
        (self.lab.folder / "clients").chmod(0o600)

    def key(self, name, role=None, projects="*"):
        """Makes a key, lists it if it has a role, and returns the options that use it."""
        public = self.lab.silence("keygen", name, "--server", self.server).stdout.strip()
        if role:
            self.lines[name] = f"{public} {role} {name} {projects}\n"
            self.save()
        return "--endpoint", self.endpoint, "--key", self.lab.folder / name

    def revoke(self, name):
        del self.lines[name]
        self.save()

    def socket_options(self, name):
        keys = dict(line.split() for line in (self.lab.folder / name).read_text().splitlines())
        return dict(routing_id=os.urandom(16).hex().encode(),
                    **{f"curve_{kind}key": bytes.fromhex(key) for kind, key in keys.items()})
