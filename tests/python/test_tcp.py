import pytest

import networks
from remote import Remote


def test_a_key_sends_reads_and_is_revoked(silenced, client, lab):
    remote = Remote(lab)
    lab.restart(**remote.settings)
    frame = networks.generate(30, 20)
    with silenced.Client(remote.endpoint, key=remote.key("mine", "admin", "p")[-1]) as far:
        changes = far.changes("p")
        assert len(next(changes).entered) == 0
        far.send("p", frame, genes_in="columns", wait=True)
        assert len(next(change for change in changes if change.experiments == 30).mirror) == 380
        networks.assert_same(far.edges("p", "all"), networks.oracle(frame))
        with pytest.raises(silenced.Error, match="not allowed the project") as refusal:
            far.create("q")
        assert refusal.value.code == "denied"

        remote.revoke("mine")
        with pytest.raises(silenced.Error, match="this key"):
            next(changes)
    with pytest.raises(silenced.Error, match="does not allow this key"):
        silenced.Client(remote.endpoint, key=lab.folder / "mine").list()
    with pytest.raises(silenced.Error, match="needs a key"):
        silenced.Client(remote.endpoint)
